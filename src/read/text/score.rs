//! A typed text with its tokens.

use std::ops::Range;

use shakmaty::Color;

use super::lexer;
use super::token::{Kind, Token};
use crate::chess::notation::symbols::fold;
use crate::chess::notation::{DescriptiveLanguage, words};
use crate::chess::search::typed::Word;

/// One written move.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    /// The index of its token.
    pub token: usize,
    /// The ply that the move numbers give it.
    pub ply: Option<usize>,
    /// Whether a number stands right before it.
    pub is_numbered: bool,
}

pub(super) struct Score<'a> {
    text: &'a [char],
    folded: Vec<char>,
    pub tokens: Vec<Token>,
}

impl<'a> Score<'a> {
    pub fn new(text: &'a [char]) -> Self {
        let folded: Vec<char> = text.iter().map(|&symbol| fold(symbol)).collect();
        Self { text, tokens: lexer::tokens(text, &folded), folded }
    }

    /// A token's characters, folded.
    pub fn chars(&self, token: usize) -> &[char] {
        &self.folded[self.tokens[token].span.clone()]
    }

    /// Whether a token is a number, of a move or of anything else.
    pub fn is_figure(&self, token: usize) -> bool {
        matches!(self.tokens[token].kind, Kind::Number(_) | Kind::LoneNumber(_) | Kind::Word)
            && self.chars(token)[0].is_ascii_digit()
    }

    pub fn is_null_move(&self, token: usize) -> bool {
        matches!(self.chars(token), ['-', '-', ..] | ['Z', '0', ..])
    }

    /// The characters from the end of the token before `tokens` to the start of the one after.
    fn span(&self, tokens: Range<usize>) -> Range<usize> {
        let start = tokens.start.checked_sub(1).map_or(0, |before| self.tokens[before].span.end);
        let end = self.tokens.get(tokens.end).map_or(self.text.len(), |after| after.span.start);
        start..end.max(start)
    }

    /// Some characters, on one line.
    pub fn phrase(&self, span: Range<usize>) -> String {
        let parts =
            self.text[span].split(|symbol| symbol.is_whitespace()).filter(|part| !part.is_empty());
        parts.map(String::from_iter).collect::<Vec<_>>().join(" ")
    }

    /// The text of some tokens, with its punctuation.
    pub fn passage(&self, tokens: Range<usize>) -> String {
        let phrase = self.phrase(self.span(tokens));
        phrase
            .trim_start_matches(['.', ',', ';', ':', '*', '\\', ' '])
            .trim_end_matches(['*', ' '])
            .to_owned()
    }

    /// The start of a passage, for a message.
    pub fn excerpt(&self, tokens: Range<usize>) -> String {
        const LONGEST: usize = 30;
        let span = self.span(tokens);
        let ellipsis = if span.len() > LONGEST { "…" } else { "" };
        self.phrase(span.start..span.end.min(span.start + LONGEST)) + ellipsis
    }

    /// Whether no words stand among some tokens, outside brackets.
    pub fn is_prose_free(&self, tokens: Range<usize>) -> bool {
        let mut at = tokens.start;
        while at < tokens.end {
            match self.tokens[at].kind {
                Kind::Word | Kind::LoneNumber(_) | Kind::Result(_) => return false,
                Kind::Open(close) => at = close + 1,
                _ => at += 1,
            }
        }
        true
    }

    /// The result that the words after a move announce.
    pub fn announced_result(&self, token: usize, to_move: Color) -> Option<&'static str> {
        const LONGEST_SENTENCE: usize = 120;
        let start = self.tokens[token].span.end;
        let sentence: String = self.text[start..].iter().take(LONGEST_SENTENCE).collect();
        words::announced_result(sentence.trim_start().split("\n\n").next()?, to_move)
    }

    pub fn announces_result(&self, token: usize) -> bool {
        self.announced_result(token, Color::White).is_some()
    }

    /// The moves of `entries`, ready for the search.
    pub fn words(&self, entries: &[Entry]) -> Vec<Word<'_>> {
        let word = |entry: &Entry| {
            let Token { kind: Kind::Move(written), span } = &self.tokens[entry.token] else {
                return None;
            };
            Some(Word {
                text: &self.folded[span.start..written.end],
                sign: written.sign,
                ply: entry.ply,
            })
        };
        entries.iter().filter_map(word).collect()
    }

    /// The language of the first of `entries` that looks descriptive.
    pub fn descriptive_language(&self, entries: &[Entry]) -> Option<DescriptiveLanguage> {
        entries.iter().find_map(|entry| match &self.tokens[entry.token].kind {
            Kind::Move(written) => written.language,
            _ => None,
        })
    }
}
