//! A line of print, whether it was read from pixels or taken from a PDF's text layer.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::nn::ctc::Lattice;
use crate::vision::{Bounds, Quad};

/// How a character is set.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Style {
    /// The width of its strokes, on any scale that holds for a whole book.
    pub weight: f32,
    pub is_underlined: bool,
    pub is_coloured: bool,
}

impl Style {
    /// The weights of print whose boldness is known, but not its strokes.
    pub const REGULAR: f32 = 1.0;
    pub const BOLD: f32 = 2.0;
}

#[derive(Clone, Copy, Default)]
pub(super) struct Symbol {
    pub symbol: char,
    pub style: Style,
    /// Where it stands on the page.
    pub place: Quad,
}

impl Symbol {
    pub fn space() -> Self {
        Self { symbol: ' ', ..Self::default() }
    }
}

pub(super) struct TextLine {
    /// Where it stands once the page is level.
    pub bounds: Bounds,
    /// Two spaces in a row stand for a wide gap.
    pub symbols: Vec<Symbol>,
    /// The lattice of each span of symbols that may be a move; none from a text layer.
    pub lattices: Vec<(Range<usize>, Lattice)>,
    /// The mean probability of its characters.
    pub certainty: f32,
}

impl TextLine {
    pub fn text(&self) -> Vec<char> {
        self.symbols.iter().map(|symbol| symbol.symbol).collect()
    }

    /// Its stretches between wide gaps.
    pub fn parts(&self) -> impl Iterator<Item = &[Symbol]> {
        self.symbols.chunk_by(|a, b| a.symbol != ' ' || b.symbol != ' ')
    }
}

pub(super) enum Item {
    Line(TextLine),
    /// An index into the page's diagrams.
    Diagram(usize),
}

impl Item {
    pub fn into_line(self) -> Option<TextLine> {
        match self {
            Self::Line(line) => Some(line),
            Self::Diagram(_) => None,
        }
    }
}

/// Lines and diagrams that stand one below the other.
pub(super) type Block = Vec<Item>;
