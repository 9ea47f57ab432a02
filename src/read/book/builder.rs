//! What the steps that make a game of a section share.

use std::ops::Range;

use super::fits::Language;
use super::problem::Problem;
use super::section::Section;
use super::tree::Tree;
use super::volume::Volume;
use super::word::Notation;
use crate::chess::notation::Letters;
use crate::finding::Game;

/// A book that has been assembled.
pub(super) struct Book<'a> {
    pub volume: &'a Volume<'a>,
    pub notation: &'a Notation,
    pub language: &'a Language<'a>,
    /// For each file, the letter sets that it may be in.
    pub letters: &'a [Vec<Letters>],
    /// For each word, the log-odds by its looks that it is of a main line.
    pub main_odds: &'a [f32],
    /// For each word, whether it is a move of some game.
    pub is_placed: &'a [bool],
}

/// A game while it is being made of its section.
pub(super) struct Builder<'a> {
    pub book: &'a Book<'a>,
    pub section: &'a Section<'a>,
    pub tree: Tree,
    pub game: Game,
    pub diagrams: Vec<usize>,
    /// The text that is no comment: headings, captions and the result.
    pub omitted: Vec<Range<usize>>,
}

impl<'a> Builder<'a> {
    /// The composed problem that it solves.
    pub fn problem(&self) -> Option<&'a Problem> {
        self.book.volume.problems[self.section.placements[0].diagram?].as_ref()
    }

    /// The indices of the pages that its moves stand on.
    pub fn pages(&self) -> Range<usize> {
        let Range { start, end } = self.section.moves;
        self.book.volume.page_at(start)..self.book.volume.page_at(end - 1) + 1
    }
}
