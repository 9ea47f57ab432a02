//! Turns the search's reading of a scoresheet into a game, with every doubt about it.

use shakmaty::{Chess, Move, Position};

use super::ink::Ink;
use super::page::SheetPage;
use super::tags;
use crate::chess::search::{Constraints, Reading};
use crate::finding::{Game, MoveNumber, Place, Ply, Reason, Status, Verdict};
use crate::read::options::Options;
use crate::read::pixels::{self, Pixels};

/// A copy that plainly shows a move, and spells the chosen one with less probability than this,
/// says something else.
const DISSENT: f32 = 1e-3;
/// An unread cell that is this likely to be a move is reported. Less would report signatures.
const UNREAD_MOVE: f32 = 0.3;

/// A reading, and all that it was made from.
pub(super) struct Description<'a> {
    pub options: &'a Options,
    pub copies: &'a [Vec<SheetPage>],
    pub ink: &'a Ink,
    pub constraints: &'a Constraints,
    pub reading: &'a Reading,
    pub evidence: Pixels<'a>,
}

impl<'a> Description<'a> {
    pub fn into_game(mut self) -> Game {
        let mut game = Game {
            sources: self.pages().map(|page| page.source.clone()).collect(),
            locale: self.evidence.copies[0].style.script.code().into(),
            start: self.options.start_fen(),
            result: self.reading.end.position.outcome().to_string(),
            tags: self.options.tags.clone(),
            ..Game::default()
        };
        self.add_moves(&mut game);
        self.add_cells_left_out(&mut game);
        self.add_unread_cells(&mut game);
        tags::add(&mut game, self.pages().flat_map(|page| &page.header), &self.options.players);
        self.add_missing_parts(&mut game);
        game.assessed()
    }

    fn pages(&self) -> impl Iterator<Item = &'a SheetPage> + use<'a> {
        self.copies.iter().flatten()
    }

    /// For each copy, where each of its cells is.
    fn places(&self) -> Vec<Vec<Place>> {
        let mut places = Vec::new();
        let mut source = 0;
        for pages in self.copies {
            let mut own = Vec::new();
            for page in pages {
                own.extend(page.corners.iter().map(|&corners| Place { source, corners }));
                source += 1;
            }
            places.push(own);
        }
        places
    }

    fn add_moves(&mut self, game: &mut Game) {
        let places = self.places();
        let mut state = self.options.start_state();
        for (index, choice) in self.reading.choices.iter().enumerate() {
            let mut ply = self.ply(index, &state.position);
            if let Some(slot) = choice.slot {
                let cells = &self.evidence.slots()[slot].cells;
                ply.places = cells.iter().map(|at| places[at.copy][at.cell]).collect();
            }
            if ply.status != Status::Sure {
                let verdict =
                    if choice.repair { Verdict::Inconsistent } else { Verdict::Ambiguous };
                game.verdict = game.verdict.max(verdict);
            }
            game.moves.push(ply);
            state = state.after(choice.played);
        }
    }

    /// The ply at `index`, which is played in `position`.
    fn ply(&mut self, index: usize, position: &Chess) -> Ply {
        let choice = &self.reading.choices[index];
        if self.constraints.pins.contains_key(&index) {
            return choice.to_ply(true);
        }
        let is_sure = pixels::is_sure(&self.reading.choices, index)
            && !self.constraints.leaves_in_doubt(index);
        let mut ply = choice.to_ply(is_sure);
        match choice.slot {
            None => ply.comment = "Not on the sheet.".into(),
            Some(slot) if self.copies_differ(slot, position, choice.played) => {
                let cells = &self.evidence.slots()[slot].cells;
                let texts: Vec<String> = cells.iter().map(|&at| self.ink.text(at)).collect();
                ply.comment = format!("The copies differ: {}.", texts.join(" and "));
                ply.status = Status::Check;
            }
            Some(_) => {}
        }
        ply
    }

    /// Whether one of several copies plainly shows another move than `played`.
    fn copies_differ(&mut self, slot: usize, position: &Chess, played: Move) -> bool {
        let cells = self.evidence.slots()[slot].cells.clone();
        let supports = self.evidence.support(slot, position, played);
        cells.len() > 1
            && cells.iter().zip(supports).any(|(at, support)| {
                support < DISSENT && self.evidence.copies[at.copy].glance(at.cell).is_plain()
            })
    }

    /// What a slot looks like in the first copy that has it.
    fn text(&self, slot: usize) -> String {
        self.ink.text(self.evidence.slots()[slot].cells[0])
    }

    fn add_cells_left_out(&self, game: &mut Game) {
        for &(slot, is_repair) in &self.reading.skipped {
            if is_repair {
                game.reasons.push(Reason::CellLeftOut { written: self.text(slot) });
            }
        }
    }

    fn add_unread_cells(&mut self, game: &mut Game) {
        let is_ended_by_hand = self.constraints.length.is_some();
        let mut texts = Vec::new();
        for slot in self.reading.stopped_at..self.evidence.slots().len() {
            if self.evidence.move_like(slot) > UNREAD_MOVE {
                texts.push(self.text(slot));
            }
        }
        if !texts.is_empty() && !is_ended_by_hand {
            let ply = MoveNumber(self.reading.end.ply());
            game.reasons.push(Reason::UnreadCells { ply, written: texts.join(" ") });
            game.verdict = Verdict::Inconsistent;
        }
    }

    /// Reports the pages, and the parts of pages, that were not photographed.
    fn add_missing_parts(&self, game: &mut Game) {
        let first = &self.copies[0][0];
        if let Some(number) = first.later_number()
            && !first.opens_game
            && game.start.is_none()
        {
            game.reasons = vec![Reason::EarlierPageMissing { number }];
            // Read from the initial position, its moves would be made up. Only a person's stay.
            let last_pinned = self.constraints.pins.keys().last();
            game.moves.truncate(last_pinned.map_or(0, |last| last + 1));
        }
        if self.pages().any(|page| page.is_cut_off) {
            game.reasons.push(Reason::GridCutOff);
        }
        let all_are_full =
            self.copies.iter().all(|pages| pages.last().is_some_and(|page| page.is_full));
        let is_read_to_the_end = self.reading.stopped_at == self.evidence.slots().len();
        if all_are_full && is_read_to_the_end && game.result == "*" {
            game.reasons.push(Reason::FurtherPageMissing);
        }
    }
}
