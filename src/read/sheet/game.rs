//! The game on a scoresheet, from one copy or both, and a person's corrections to it.

use std::sync::Arc;

use shakmaty::Position;

use super::ink::Ink;
use super::page::SheetPage;
use super::{group, tags};
use crate::chess::search::{Constraints, Reading};
use crate::chess::state::State;
use crate::edit::correction::Correction;
use crate::finding::MoveNumber;
use crate::finding::Reason;
use crate::finding::error::{Error, Result};
use crate::finding::{Game, Place, Status, Verdict};
use crate::read::options::Options;
use crate::read::pixels::{self, Pixels, THOROUGH};

/// The answer to a correction keeps about this many readings, summed over the plies that are still open.
const PROMPT: usize = 4500;

/// The pages of one game, and the game that they show.
///
/// It keeps what the models saw, so a [`Correction`] searches again without reading any pixels.
#[derive(Clone)]
pub struct Scoresheet {
    options: Options,
    /// Each copy's pages, in playing order.
    copies: Vec<Vec<SheetPage>>,
    ink: Arc<Ink>,
    constraints: Constraints,
    game: Game,
    /// The slot that holds each ply of `game`.
    slots: Vec<Option<usize>>,
}

impl Scoresheet {
    /// Reads `pages`, in any order, as one game.
    pub(crate) fn new(
        options: &Options,
        pages: Vec<SheetPage>,
        constraints: Constraints,
    ) -> Result<Self> {
        let copies = group::into_copies(pages)?;
        let mut sheet = Self {
            ink: Arc::new(Ink::new(&copies, &options.start_state(), options.letter_sets())),
            options: options.clone(),
            copies,
            constraints,
            game: Game::default(),
            slots: Vec::new(),
        };
        sheet.search(THOROUGH)?;
        Ok(sheet)
    }

    /// The best reading under all corrections so far.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Applies a correction and searches again, so that what followed from the mistake is mended too.
    ///
    /// # Errors
    ///
    /// If the game has no such ply, or the move cannot be played there. Nothing changes then.
    pub fn correct(&mut self, correction: &Correction) -> Result<()> {
        self.constrain(correction.applied(&self.constraints, &self.game, &self.slots)?)
    }

    pub(crate) fn slots(&self) -> &[Option<usize>] {
        &self.slots
    }

    pub(crate) fn constrain(&mut self, constraints: Constraints) -> Result<()> {
        if constraints == self.constraints {
            return Ok(());
        }
        let before = std::mem::replace(&mut self.constraints, constraints);
        let open = self.ink.slot_count().saturating_sub(self.constraints.settled.len());
        self.search(&[(PROMPT / (open + 1)).clamp(32, 120)])
            .or_else(|_| self.search(THOROUGH))
            .inspect_err(|_| self.constraints = before)
    }

    fn search(&mut self, widths: &[usize]) -> Result<()> {
        let start = self.options.start_state();
        let mut evidence = self.ink.evidence();
        let reading = pixels::solve(&mut evidence, &start, &self.constraints, widths)
            .ok_or_else(|| Error::Invalid("no legal game fits these corrections".into()))?;
        self.game = self.describe(&mut evidence, &start, &reading);
        self.slots = reading.choices.iter().map(|choice| choice.slot).collect();
        Ok(())
    }

    fn describe(&self, pixels: &mut Pixels, start: &State, reading: &Reading) -> Game {
        let pages = || self.copies.iter().flatten();
        let mut places = self.copies.iter().map(|_| Vec::new()).collect::<Vec<Vec<Place>>>();
        let copy_of_page = self
            .copies
            .iter()
            .enumerate()
            .flat_map(|(copy, pages)| pages.iter().map(move |_| copy));
        for ((source, page), copy) in pages().enumerate().zip(copy_of_page) {
            places[copy].extend(page.corners.iter().map(|&corners| Place { source, corners }));
        }
        let text = |&(copy, cell, _): &(usize, usize, _)| self.ink.text(copy, cell);

        let mut game = Game {
            sources: pages().map(|page| page.source.clone()).collect(),
            locale: pixels.copies[0].style.script.code().into(),
            start: self.options.start_fen(),
            ..Game::default()
        };
        let mut state = start.clone();
        for (index, choice) in reading.choices.iter().enumerate() {
            let pinned = self.constraints.pins.contains_key(&index);
            let mut ply = choice.to_ply(
                pinned
                    || (pixels::is_sure(&reading.choices, index)
                        && !self.constraints.leaves_in_doubt(index)),
            );
            if let Some(slot) = choice.slot {
                let cells = pixels.slots()[slot].cells.clone();
                ply.places = cells.iter().map(|&(copy, cell, _)| places[copy][cell]).collect();
                let support = pixels.support(slot, &state.position, choice.played);
                let dissents = |(&(copy, cell, _), &support): (&(usize, usize, _), &f32)| {
                    support < 1e-3 && pixels.copies[copy].glance(cell).is_plain()
                };
                if !pinned && cells.len() > 1 && cells.iter().zip(&support).any(dissents) {
                    ply.comment = format!(
                        "The copies differ: {}.",
                        cells.iter().map(text).collect::<Vec<_>>().join(" and ")
                    );
                    ply.status = Status::Check;
                }
            } else if !pinned {
                ply.comment = "Not on the sheet.".into();
            }
            let verdict = if ply.status == Status::Sure {
                Verdict::Unique
            } else if choice.repair {
                Verdict::Inconsistent
            } else {
                Verdict::Ambiguous
            };
            game.verdict = game.verdict.max(verdict);
            game.moves.push(ply);
            state = state.after(choice.played);
        }

        let strays = reading
            .skipped
            .iter()
            .filter(|&&(_, repair)| repair)
            .map(|&(slot, _)| text(&pixels.slots()[slot].cells[0]));
        game.reasons.extend(strays.map(|written| Reason::CellLeftOut { written }));
        let unread: Vec<usize> = (reading.stopped_at..pixels.slots().len())
            .filter(|&slot| pixels.move_like(slot) > 0.3)
            .collect();
        if !unread.is_empty() && self.constraints.length.is_none() {
            let texts: Vec<String> =
                unread.iter().map(|&slot| text(&pixels.slots()[slot].cells[0])).collect();
            game.reasons.push(Reason::UnreadCells {
                ply: MoveNumber(state.ply()),
                written: texts.join(" "),
            });
            game.verdict = Verdict::Inconsistent;
        }
        let first = &self.copies[0][0];
        if let Some(number) =
            first.later_number().filter(|_| !first.opens_game && game.start.is_none())
        {
            game.reasons = vec![Reason::EarlierPageMissing { number }];
            // Read from the initial position, its moves would be made up.
            game.moves.truncate(self.constraints.pins.keys().last().map_or(0, |last| last + 1));
        }
        if pages().any(|page| page.is_cut_off) {
            game.reasons.push(Reason::GridCutOff);
        }
        game.result = reading.end.position.outcome().to_string();
        game.tags = self.options.tags.clone();
        tags::add(&mut game, pages().flat_map(|page| &page.header), &self.options.players);
        let all_full =
            self.copies.iter().all(|pages| pages.last().is_some_and(|page| page.is_full));
        if all_full && game.result == "*" && reading.stopped_at == pixels.slots().len() {
            game.reasons.push(Reason::FurtherPageMissing);
        }
        game.assessed()
    }
}
