//! Turns the search's reading of a scoresheet into a game, with every doubt about it.

use shakmaty::{Chess, Move, Position};

use super::ink::Ink;
use super::page::SheetPage;
use super::{last_move, round, tags};
use crate::chess::search::{Choice, Reading};
use crate::chess::state::State;
use crate::finding::remark::{COPIES_DIFFER, NOT_ON_THE_SHEET};
use crate::finding::{Game, MoveNumber, Place, Ply, Reason, Status, Verdict};
use crate::read::options::{Options, Pairing};
use crate::read::pixels::{self, HOLDS_A_MOVE, Pixels};

/// A copy that plainly shows a move, and spells the chosen one with less probability than this,
/// says something else.
const DISSENT: f32 = 1e-3;
/// An unread cell that is this likely to be a move is reported. Less would report signatures.
const UNREAD_MOVE: f32 = 0.3;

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
            result: reading.end.position.outcome().to_string(),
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
            && self.unread(reading.stopped_at..self.places.len(), &reading.end).is_none()
            && (result == win || result == "*" && is_scribbled)
    }

    /// The plies of `choices`, which are played from `start`.
    pub fn plies(&mut self, start: &State, choices: &[Choice]) -> Vec<Ply> {
        let mut plies = Vec::new();
        let mut state = start.clone();
        for (index, choice) in choices.iter().enumerate() {
            let mut ply = choice.to_ply(pixels::is_sure(choices, index));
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

    /// The doubt about the `slots` after the game's `end`, if any looks like a move.
    pub fn unread(&mut self, slots: impl Iterator<Item = usize>, end: &State) -> Option<Reason> {
        let mut texts = Vec::new();
        for slot in slots {
            // One character is a printed number or a stroke.
            if self.evidence.move_like(slot) > UNREAD_MOVE && self.text(slot).chars().count() > 1 {
                texts.push(self.text(slot));
            }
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
