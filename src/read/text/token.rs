//! The pieces that a score's text is cut into.

use std::ops::Range;

use crate::chess::notation::{DescriptiveLanguage, Sign};

/// Stands in a book's text where a diagram stands on the page.
pub(crate) const DIAGRAM: char = '\u{fffc}';
/// Stands in a book's text for a line of print that could not be read.
pub(crate) const ILLEGIBLE: char = '\u{fffd}';

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    /// A move number, as the ply that it names.
    Number(usize),
    /// A number with a full stop that no move follows.
    LoneNumber(usize),
    Move(Written),
    /// A word that is a move only if moves stand around it: `ed`, `5254`, a misprint.
    Maybe(Written),
    Nag(u8),
    Result(&'static str),
    /// A comment in braces or after a semicolon, and the span of its words.
    Comment(Range<usize>),
    /// A brace that opens a comment and is never closed.
    UnclosedBrace,
    Tag(String, String),
    /// An opening bracket, and the index of the token that closes it.
    Open(usize),
    Close,
    Word,
    Comma,
    Line,
    Paragraph,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Written {
    /// Where the move itself ends, before any sign.
    pub end: usize,
    pub sign: Option<Sign>,
    /// The language in which it reads as descriptive notation.
    pub language: Option<DescriptiveLanguage>,
}

#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    pub span: Range<usize>,
}

impl Token {
    pub fn is_break(&self) -> bool {
        matches!(self.kind, Kind::Line | Kind::Paragraph)
    }

    /// Whether it is a word or a number of the prose.
    pub fn is_prose(&self) -> bool {
        matches!(self.kind, Kind::Word | Kind::LoneNumber(_))
    }
}
