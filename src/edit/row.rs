//! Lays a line's moves out among the slots of its evidence, as the row that is searched.

use super::work::Loose;
use crate::chess::search::Item;

#[derive(Default)]
pub(super) struct Row {
    pub items: Vec<Item>,
    /// For each item, the index of the line's ply that it held.
    pub owners: Vec<Option<usize>>,
    /// Whether the line's first ply has no item, and may take any slot or none.
    pub is_first_afloat: bool,
}

impl Row {
    /// The confirmed plies of `line` are pinned, and the other slots of `open` are read anew.
    /// `slots` has the slot of each ply, and `open` is in rising order.
    pub fn new(line: &[Loose], slots: &[Option<usize>], open: &[usize]) -> Self {
        let owner = |slot: usize| slots.iter().position(|&own| own == Some(slot));
        let is_pinned = |slot: usize| {
            line.iter().zip(slots).any(|(loose, &own)| loose.ply.confirmed && own == Some(slot))
        };
        let mut open = open.iter().copied().filter(|&slot| !is_pinned(slot)).peekable();
        let mut row = Self::default();
        let read_anew = |row: &mut Self, slot: usize| {
            let earlier = owner(slot).map(|index| line[index].pin());
            row.push(Item::Open { slot, earlier }, owner(slot));
        };
        for (index, loose) in line.iter().enumerate().filter(|(_, loose)| loose.ply.confirmed) {
            // Nothing comes between two confirmed plies, or before one that begins the line.
            let follows_pin = index == 0 || line[index - 1].ply.confirmed;
            let limit = first_slot_after(index, slots);
            while let Some(slot) = open.next_if(|&slot| slot < limit) {
                if !follows_pin {
                    read_anew(&mut row, slot);
                }
            }
            row.push(Item::Pinned { slot: slots[index], pin: loose.pin() }, Some(index));
        }
        for slot in open {
            read_anew(&mut row, slot);
        }
        row
    }

    /// The same for a line whose first ply a person has just given. That the old move was wrong may
    /// mean that its slot was too: a row may be missing there, or a cell hold no move.
    pub fn with_first_afloat(line: &[Loose], slots: &[Option<usize>], open: &[usize]) -> Self {
        let mut row = Self::new(&line[1..], &slots[1..], open);
        for owner in row.owners.iter_mut().flatten() {
            *owner += 1;
        }
        Self { is_first_afloat: true, ..row }
    }

    fn push(&mut self, item: Item, owner: Option<usize>) {
        self.items.push(item);
        self.owners.push(owner);
    }
}

/// The slots below this one come before the ply at `index`. A ply that has no slot, or is written
/// out of turn, stands right after the plies before it.
fn first_slot_after(index: usize, slots: &[Option<usize>]) -> usize {
    let after_earlier = slots[..index].iter().flatten().max().map_or(0, |last| last + 1);
    let first_later = slots[index + 1..].iter().flatten().min().copied().unwrap_or(usize::MAX);
    slots[index].filter(|own| (after_earlier..first_later).contains(own)).unwrap_or(after_earlier)
}
