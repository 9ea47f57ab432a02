//! The pieces that a score's text is cut into.

use std::ops::Range;

use crate::chess::notation::{DescriptiveLanguage, Sign};

/// Stands in a book's text where a diagram stands on the page.
pub(crate) const DIAGRAM: char = '\u{fffc}';
/// Stands in a book's text for a line of print that could not be read.
pub(crate) const ILLEGIBLE: char = '\u{fffd}';

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    /// A move number, as the ply that it names.
    Number(usize),
    Move(Written),
    /// A word that is a move only if moves stand around it: `ed`, `5254`, a misprint.
    Maybe(Written),
    Nag(u8),
    Result(&'static str),
    /// A comment in braces or after a semicolon, and the span of its words.
    Comment(Range<usize>),
    Tag(String, String),
    /// An opening bracket, and the index of the token that closes it.
    Open(usize),
    Close,
    Word,
    Comma,
    Line,
    Paragraph,
    Diagram,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Written {
    /// Where the move itself ends, before any sign.
    pub end: usize,
    pub sign: Option<Sign>,
    /// The language in which it reads as descriptive notation.
    pub language: Option<DescriptiveLanguage>,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub span: Range<usize>,
}

impl Token {
    pub fn is_break(&self) -> bool {
        matches!(self.kind, Kind::Line | Kind::Paragraph)
    }
}
