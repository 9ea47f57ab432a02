//! Reads the pages of a book together, and joins a file of puzzles with a file of their solutions.

use super::guard::guarded;
use super::jobs::Label;
use super::ordered;
use super::settings::Settings;
use crate::finding::error::Result;
use crate::finding::{Finding, Game, Reason};
use crate::read::book::PrintedPage;

/// Pages that were read as one book.
pub(super) struct Book {
    pub labels: Vec<Label>,
    pages: Vec<PrintedPage>,
    pub findings: Vec<Finding>,
}

impl Book {
    pub fn read(settings: &Settings, labels: Vec<Label>, pages: Vec<PrintedPage>) -> Result<Self> {
        let findings = findings_in(settings, &pages)?;
        Ok(Self { labels, pages, findings })
    }

    /// Whether it may be the puzzles or the solutions of the next book, and so must wait for that.
    pub fn may_be_half(&self) -> bool {
        self.unsolved() > 0 || self.has_loose_moves()
    }

    /// Takes in the `next` book if either solves the other's puzzles, and else gives it back.
    pub fn join(&mut self, settings: &Settings, next: Self) -> Option<Self> {
        let orders = [(&*self, &next), (&next, &*self)];
        let Some(both) = orders.into_iter().find_map(|(one, other)| one.solved_by(settings, other))
        else {
            return Some(next);
        };
        *self = both;
        None
    }

    /// Both as one book, if at least half of the diagrams without moves then have some.
    fn solved_by(&self, settings: &Settings, solutions: &Self) -> Option<Self> {
        if self.unsolved() <= solutions.unsolved() || !solutions.has_loose_moves() {
            return None;
        }
        let labels = [&self.labels[..], &solutions.labels].concat();
        let both =
            Self::read(settings, labels, [&self.pages[..], &solutions.pages].concat()).ok()?;
        let solved = (self.unsolved() + solutions.unsolved()).saturating_sub(both.unsolved());
        let (puzzles, answers) = (&self.labels[0].source.file, &solutions.labels[0].source.file);
        log::debug!("{answers} solves {solved} of the {} puzzles in {puzzles}", self.unsolved());
        let gains_moves = both.played() > self.played() + solutions.played();
        (2 * solved >= self.unsolved() && gains_moves).then_some(both)
    }

    fn unsolved(&self) -> usize {
        self.findings.iter().filter(|finding| matches!(finding, Finding::Diagram(_))).count()
    }

    fn games(&self) -> impl Iterator<Item = &Game> {
        self.findings.iter().filter_map(|finding| match finding {
            Finding::Game(game) => Some(game),
            _ => None,
        })
    }

    /// The plies of all main lines.
    fn played(&self) -> usize {
        self.games().map(|game| game.moves.len()).sum()
    }

    /// Whether it prints moves that it has no position for.
    fn has_loose_moves(&self) -> bool {
        /// Even in a book with long notes, the main lines hold more than this share of the moves.
        const LEAST_PLAYED: f32 = 0.1;
        let printed: usize = self.pages.iter().map(PrintedPage::move_count).sum();
        (self.played() as f32) < LEAST_PLAYED * printed as f32
            || self.games().any(|game| game.reasons.contains(&Reason::NoStartPosition))
    }
}

fn findings_in(settings: &Settings, pages: &[PrintedPage]) -> Result<Vec<Finding>> {
    guarded(|| ordered::on_deep_stack(|| settings.scanner.book(pages)))
}
