//! Turns the search's reading of a scoresheet into a game, with every doubt about it.

use std::ops::RangeInclusive;

use shakmaty::{Chess, Move, Position};

use super::ink::Ink;
use super::page::{SheetPage, result_spellings};
use super::{last_move, round, tags};
use crate::chess::search::{Choice, Reading};
use crate::chess::state::State;
use crate::finding::remark::{COPIES_DIFFER, NOT_ON_THE_SHEET};
use crate::finding::{Game, MoveNumber, Place, Ply, Reason, Status, Verdict};
use crate::read::options::{Options, Pairing};
use crate::read::pixels::{self, HOLDS_A_MOVE, Pixels};

/// A copy that plainly shows a move, and spells the chosen one with less probability than this,
/// says something else.
const DISSENT: f32 = 1e-5;
/// An unread cell that is this likely to be a move is reported. Less would report signatures.
const UNREAD_MOVE: f32 = 0.3;
/// In the cell that the next ply would have, any ink of so many characters is reported.
const LENGTH_OF_A_MOVE: RangeInclusive<usize> = 2..=4;
/// A note quotes at most this many unread cells.
const MOST_QUOTED: usize = 8;

/// All that a reading is made from.
pub(crate) struct Description<'a> {
    pub(super) options: &'a Options,
    pub(super) copies: &'a [Vec<SheetPage>],
    /// How many of their pages have a picture of their own. The rest lie beside one of those.
    pub(super) pictures: usize,
    pub(super) ink: &'a Ink,
    /// For each slot, where its cells are.
    pub places: &'a [Vec<Place>],
    pub evidence: Pixels<'a>,
}

impl<'a> Description<'a> {
    pub(super) fn into_game(mut self, mut reading: Reading) -> Game {
        if self.may_lack_a_mate(&reading) {
            last_move::add_mate(&mut reading);
        }
        let mut game = Game {
            sources: self.pages().take(self.pictures).map(|page| page.source.clone()).collect(),
            locale: self.evidence.copies[0].style.script.code().into(),
            start: self.options.start_fen(),
            tags: self.options.tags.clone(),
            moves: self.plies(&self.options.start_state(), &reading.choices),
            ..Game::default()
        };
        for (ply, choice) in game.moves.iter().zip(&reading.choices) {
            if ply.status != Status::Sure {
                let verdict =
                    if choice.repair { Verdict::Inconsistent } else { Verdict::Ambiguous };
                game.verdict = game.verdict.max(verdict);
            }
        }
        game.reasons.extend(reading.skipped.iter().filter_map(|&(slot, _)| self.left_out(slot)));
        if let Some(unread) = self.unread(reading.stopped_at..self.places.len(), &reading.end) {
            game.reasons.push(unread);
            game.verdict = Verdict::Inconsistent;
        }
        game.result = game.outcome().unwrap_or_else(|| "*".into());
        tags::add(&mut game, self.pages().flat_map(|page| &page.header), &self.options.players);
        self.add_missing_parts(&mut game, &reading);
        self.add_pairing(&mut game);
        game.assessed()
    }

    fn pages(&self) -> impl Iterator<Item = &'a SheetPage> + use<'a> {
        self.copies.iter().flatten()
    }

    /// Whether the moves of every copy run to its last row.
    fn is_full(&self) -> bool {
        self.copies.iter().all(|pages| pages.last().is_some_and(|page| page.is_full))
    }

    /// Whether the score plainly ends where `reading` does, and either its result or ink in the
    /// next cell says that the side to move went on to win.
    fn may_lack_a_mate(&mut self, reading: &Reading) -> bool {
        let win = reading.end.position.turn().fold_wb("1-0", "0-1");
        let next = reading.stopped_at;
        let is_scribbled = next < self.places.len() && self.text(next).chars().count() > 1;
        let result = self.written_result();
        reading.choices.last().is_some_and(|last| !last.repair)
            && !self.is_full()
            && !(next..self.places.len()).any(|slot| self.looks_like_a_move(slot))
            && (result == win || result == "*" && is_scribbled)
    }

    /// The plies of `choices`, which are played from `start`.
    pub fn plies(&mut self, start: &State, choices: &[Choice]) -> Vec<Ply> {
        let mut plies = Vec::new();
        let mut state = start.clone();
        for (index, choice) in choices.iter().enumerate() {
            let mut ply = choice.to_ply(pixels::is_sure(choices, index, self.copies.len()));
            if let Some(slot) = choice.slot {
                ply.places.clone_from(&self.places[slot]);
                if self.copies_differ(slot, &state.position, choice.played) {
                    let cells = &self.evidence.slots()[slot].cells;
                    let texts: Vec<String> = cells.iter().map(|&at| self.ink.text(at)).collect();
                    ply.comment = format!("{COPIES_DIFFER}{}.", texts.join(" and "));
                    ply.status = Status::Check;
                }
            } else {
                ply.comment = NOT_ON_THE_SHEET.into();
            }
            plies.push(ply);
            state = state.after(choice.played);
        }
        plies
    }

    /// Whether one of several copies plainly shows another move than `played`.
    fn copies_differ(&mut self, slot: usize, position: &Chess, played: Move) -> bool {
        let cells = self.evidence.slots()[slot].cells.clone();
        let supports = self.evidence.support(slot, position, played);
        cells.len() > 1
            && cells.iter().zip(supports).any(|(at, support)| {
                support < DISSENT && self.evidence.copies[at.copy].glance(at.cell).is_plain
            })
    }

    /// What a slot looks like in the first copy that has it.
    fn text(&self, slot: usize) -> String {
        self.ink.text(self.evidence.slots()[slot].cells[0])
    }

    /// The doubt about a slot within the game that holds no ply, if it looks like a move.
    pub fn left_out(&mut self, slot: usize) -> Option<Reason> {
        let is_a_move = self.evidence.move_like(slot) > HOLDS_A_MOVE;
        is_a_move.then(|| Reason::CellLeftOut { written: self.text(slot) })
    }

    fn looks_like_a_move(&mut self, slot: usize) -> bool {
        // One character is a printed number or a stroke.
        self.evidence.move_like(slot) > UNREAD_MOVE && self.text(slot).chars().count() > 1
    }

    /// Whether the first slot after the game's `end` may hold a further, badly written move.
    fn may_continue(&self, slot: usize, end: &State) -> bool {
        let text = self.text(slot);
        LENGTH_OF_A_MOVE.contains(&text.chars().count())
            && !result_spellings().any(|result| result == text)
            && !end.position.is_game_over()
    }

    /// The doubt about the `slots` after the game's `end`, if any looks like a move.
    pub fn unread(&mut self, slots: impl Iterator<Item = usize>, end: &State) -> Option<Reason> {
        let mut texts = Vec::new();
        for (index, slot) in slots.enumerate() {
            if self.looks_like_a_move(slot) || index == 0 && self.may_continue(slot, end) {
                texts.push(self.text(slot));
            }
        }
        if texts.len() > MOST_QUOTED {
            texts.truncate(MOST_QUOTED);
            texts.push("…".into());
        }
        let ply = MoveNumber(end.ply());
        (!texts.is_empty()).then(|| Reason::UnreadCells { ply, written: texts.join(" ") })
    }

    /// The result as the sheet gives it, whatever the moves are.
    pub fn written_result(&self) -> String {
        tags::written_result(self.pages().flat_map(|page| &page.header))
    }

    fn add_pairing(&self, game: &mut Game) {
        let Options { players, tags, pairing, .. } = self.options;
        let pages: Vec<&SheetPage> = self.pages().collect();
        let assigned = match *pairing {
            Pairing::Open => round::assign(&[round::log_odds(players, &pages, tags)])[0],
            Pairing::Settled(assigned) => assigned,
        };
        if let Some(assigned) = assigned {
            round::complete(game, players, assigned, &pages, tags);
        }
    }

    /// Reports the pages, and the parts of pages, that were not photographed.
    fn add_missing_parts(&self, game: &mut Game, reading: &Reading) {
        let first = &self.copies[0][0];
        if let Some(number) = first.later_number()
            && !first.opens_game
            && game.start.is_none()
        {
            game.reasons = vec![Reason::EarlierPageMissing { number }];
            // Read from the initial position, its moves would be made up.
            game.moves.clear();
        }
        if self.pages().any(|page| page.is_cut_off) {
            game.reasons.push(Reason::GridCutOff);
        }
        let sheets_beside = self.pages().filter(|page| page.beside.is_some()).count();
        if self.pictures + sheets_beside > self.pages().count() {
            game.reasons.push(Reason::OtherSheet);
        }
        let is_read_to_the_end = reading.stopped_at == self.places.len();
        if self.is_full() && is_read_to_the_end && game.result == "*" {
            game.reasons.push(Reason::FurtherPageMissing);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::Copies;
    use super::*;
    use crate::nn::ctc::{Alphabet, Lattice};

    /// The game on a sheet whose cells plainly hold these words.
    fn game_of(words: &str) -> Game {
        let cells = words.split(' ').map(|word| Lattice::of_text(word, Alphabet::ink()));
        let lattices: Vec<Lattice> = cells.collect();
        let page = SheetPage {
            source: Default::default(),
            corners: vec![Default::default(); lattices.len()],
            lattices,
            first_number: None,
            is_full: false,
            opens_game: true,
            weak_opening: None,
            is_cut_off: false,
            header: Vec::new(),
            beside: None,
        };
        Copies::new(&Options::default(), &[page]).first_reading()
    }

    #[test]
    fn a_scribble_in_the_next_cell_is_reported_and_a_result_is_not() {
        let scribbled = game_of("e4 e5 Nf3 Nc6 Bb5 a6 EEE");
        assert_eq!((scribbled.moves.len(), scribbled.status), (6, Status::Check));
        assert!(scribbled.notes[0].ends_with("it looks like: EEE"), "{:?}", scribbled.notes);
        assert_eq!(game_of("e4 e5 Nf3 Nc6 Bb5 a6 1-0").status, Status::Sure);
    }

    #[test]
    fn a_doubtful_mate_gives_no_result_if_the_sheet_goes_on() {
        let doubted = |words: &str| {
            let mut game = game_of(words);
            assert_eq!((game.moves.len(), game.result.as_str()), (7, "1-0"));
            game.moves[6].status = Status::Check;
            game.outcome()
        };
        assert_eq!(doubted("e4 e5 Qh5 Nc6 Bc4 Nf6 Qxf7#").unwrap(), "1-0");
        assert_eq!(doubted("e4 e5 Qh5 Nc6 Bc4 Nf6 Qxf7# Rh4"), None);
    }

    #[test]
    fn a_scribble_where_a_mate_could_be_is_that_mate_in_doubt() {
        let game = game_of("e4 e5 Qh5 Nc6 Bc4 Nf6 EEE");
        let last = game.moves.last().unwrap();
        assert_eq!((last.san.to_string().as_str(), last.status), ("Qxf7#", Status::Check));
    }
}
