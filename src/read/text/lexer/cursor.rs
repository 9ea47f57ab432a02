//! What the lexer knows as it goes through a text.

use crate::read::text::token::{Kind, Token};

/// What a text was taken from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Medium {
    Typed,
    /// Print loses spaces and brackets, and has no comments that start with `;` or `%`.
    Print,
}

pub(super) struct Lexer<'a> {
    pub text: &'a [char],
    /// `text` with look-alikes folded, character for character.
    pub folded: &'a [char],
    pub medium: Medium,
    pub tokens: Vec<Token>,
    /// The indices of the brackets that are still open.
    pub open: Vec<usize>,
    /// Whether a tag has been seen, so that PGN's rules hold.
    pub is_pgn: bool,
    /// The last move number, as it is written.
    pub last_number: usize,
}

impl Lexer<'_> {
    /// The folded character at `at`; past the end, a line's end.
    pub fn char(&self, at: usize) -> char {
        self.folded.get(at).copied().unwrap_or('\n')
    }

    /// Where the run of `wanted` characters that starts at `at` ends.
    pub fn skip(&self, at: usize, wanted: impl Fn(char) -> bool) -> usize {
        at + self.rest(at).iter().take_while(|&&symbol| wanted(symbol)).count()
    }

    pub fn rest(&self, at: usize) -> &[char] {
        self.folded.get(at..).unwrap_or_default()
    }

    pub fn last(&self) -> Option<&Kind> {
        self.tokens.last().map(|token| &token.kind)
    }

    pub fn follows_number(&self) -> bool {
        matches!(self.last(), Some(Kind::Number(_)))
    }

    pub fn follows_move(&self) -> bool {
        matches!(self.last(), Some(Kind::Move(_) | Kind::Maybe(_) | Kind::Nag(_)))
    }
}
