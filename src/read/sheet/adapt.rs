//! Learns a writer's ways from a first reading, for a second one.

use std::collections::BTreeMap;

use shakmaty::Position;

use crate::chess::notation::{Habits, Played};
use crate::chess::search::Reading;
use crate::chess::state::State;
use crate::nn::ctc::{Alphabet, Class, Lattice};
use crate::read::pixels::{Slot, Style};

/// How often something happened, starting from a general rate that counts for a few cases.
#[derive(Default)]
struct Tally {
    hits: f32,
    cases: f32,
}

impl Tally {
    fn add(&mut self, hit: bool) {
        self.hits += f32::from(hit);
        self.cases += 1.0;
    }

    fn rate(&self, usual: f32) -> f32 {
        (self.hits + 2.0 * usual) / (self.cases + 2.0)
    }
}

/// The style of one copy, and its lattices with this hand's confusions taken into account.
pub(super) fn to_writer<'a>(
    copy: usize,
    lattices: &[Lattice],
    style: Style<'a>,
    slots: &[Slot],
    start: &State,
    reading: &Reading,
) -> (Style<'a>, Vec<Lattice>) {
    let alphabet = Alphabet::ink();
    let [mut bare_capture, mut bare_check, mut lower, mut upper, mut long] =
        <[Tally; 5]>::default();
    let mut seen_as: BTreeMap<(Class, Class), f32> = BTreeMap::new();
    let mut state = start.clone();
    for choice in &reading.choices {
        let position = std::mem::replace(&mut state, start.clone());
        state = position.after(choice.played);
        let cell =
            choice.slot.and_then(|slot| slots[slot].cells.iter().find(|cell| cell.0 == copy));
        let Some(&(_, cell, _)) =
            cell.filter(|_| choice.probability > 0.9 && !choice.played.is_castle())
        else {
            continue;
        };
        let text = lattices[cell].text(alphabet);
        let bare = text.trim_end_matches(['+', '#', 't']);
        let spellings = style.script.spell(
            Played::among(
                choice.played,
                position.position.turn(),
                &position.position.legal_moves(),
            ),
            &style.habits,
        );
        let seen = alphabet.encode(bare);
        let differences = |spelling: &str| {
            Some(alphabet.encode(spelling))
                .filter(|meant| meant.len() == seen.len())
                .map(|meant| meant.iter().zip(&seen).filter(|(a, b)| a != b).count())
        };
        let nearest = spellings.iter().filter_map(|(spelling, weight)| {
            Some((
                differences(spelling).filter(|&count| count <= 1)? as f32 * 5.0 - weight.ln(),
                spelling,
            ))
        });
        let Some((_, spelling)) = nearest.min_by(|a, b| a.0.total_cmp(&b.0)) else { continue };

        alphabet
            .encode(spelling)
            .into_iter()
            .zip(seen)
            .for_each(|(meant, seen)| *seen_as.entry((seen, meant)).or_default() += 1.0);
        if choice.played.is_capture() {
            bare_capture.add(!spelling.contains(['x', ':']));
        }
        if choice.san.suffix.is_some() {
            bare_check.add(bare.len() == text.len());
        }
        if choice.played.role() != shakmaty::Role::Pawn {
            lower.add(spelling.starts_with(char::is_lowercase));
        }
        upper.add(!spelling.contains(|symbol: char| symbol.is_lowercase() && symbol != 'x'));
        long.add(
            spelling.matches(|symbol: char| symbol.is_ascii_digit()).count() == 2
                && spelling.chars().count()
                    >= 4 + usize::from(choice.played.role() != shakmaty::Role::Pawn),
        );
    }

    let usual = style.habits;
    let habits = Habits {
        omits_capture: bare_capture.rate(usual.omits_capture),
        lower_case_pieces: lower.rate(usual.lower_case_pieces).max(0.01),
        upper_case_files: upper.rate(usual.upper_case_files),
        long: long.rate(usual.long),
    };
    let times_meant = |class: Class| {
        seen_as
            .iter()
            .filter(|((_, meant), _)| *meant == class)
            .map(|(_, count)| count)
            .sum::<f32>()
    };
    // One confusion may be the first reading's own mistake; only more than that is a habit.
    let confusions: Vec<_> = seen_as
        .iter()
        .filter(|((seen, meant), _)| seen != meant)
        .map(|(&(seen, meant), count)| (seen, meant, (count - 0.95) / (times_meant(meant) + 4.0)))
        .collect();
    (
        Style { habits, omits_check: bare_check.rate(style.omits_check), ..style },
        lattices.iter().map(|lattice| lattice.confused(&confusions)).collect(),
    )
}
