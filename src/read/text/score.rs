//! A text with its tokens, and what a printed page knows beyond the characters.

use std::ops::Range;

use shakmaty::Color;

use super::lexer;
use super::runs::Entry;
use super::solve::Solved;
use super::token::{DIAGRAM, ILLEGIBLE, Kind, Token};
use crate::chess::notation::symbols::fold;
use crate::chess::notation::{DescriptiveLanguage, Letters, words};
use crate::chess::search::typed::Word;
use crate::chess::state::State;
use crate::finding::Ply;

/// The pages behind a text that was read from print. Places in it are spans of characters.
pub(crate) trait Print: Sync {
    fn is_bold(&self, span: Range<usize>) -> bool;

    /// Says where `ply` stands, and doubts it if its print is poor and no search has weighed that.
    fn locate(&self, span: Range<usize>, ply: &mut Ply, is_searched: bool);

    /// Reads a main line, given each word's span. `heading` is the text that leads up to it.
    fn main_line<'a>(
        &self,
        line: &MainLine,
        heading: Range<usize>,
        letters: Option<&'a [Letters]>,
    ) -> Option<Solved<'a>>;
}

/// The words of a main line, ready for the search.
pub(crate) struct MainLine<'a> {
    pub words: Vec<Word<'a>>,
    pub spans: Vec<Range<usize>>,
    /// Where the game's share of the text ends.
    pub end: usize,
    /// Set if some words look descriptive.
    pub language: Option<DescriptiveLanguage>,
    /// The ply of the first word, by its number.
    pub first_ply: Option<usize>,
    /// The start that the options or the tags give.
    pub start: State,
}

pub(super) struct Score<'a> {
    text: &'a [char],
    folded: Vec<char>,
    pub tokens: Vec<Token>,
    pub print: Option<&'a dyn Print>,
}

impl<'a> Score<'a> {
    pub fn new(text: &'a [char], print: Option<&'a dyn Print>) -> Self {
        let folded: Vec<char> = text.iter().map(|&symbol| fold(symbol)).collect();
        Self { text, tokens: lexer::tokens(text, &folded), folded, print }
    }

    pub fn is_print(&self) -> bool {
        self.print.is_some()
    }

    /// Whether a token is a number, of a move or of anything else.
    pub fn is_figure(&self, token: usize) -> bool {
        matches!(self.tokens[token].kind, Kind::Number(_) | Kind::Word)
            && self.text[self.tokens[token].span.start].is_ascii_digit()
    }

    /// Whether a token is set in bold.
    pub fn is_bold(&self, token: usize) -> bool {
        self.print.is_some_and(|print| print.is_bold(self.tokens[token].span.clone()))
    }

    pub fn locate(&self, token: usize, ply: &mut Ply, is_searched: bool) {
        self.print.inspect(|print| print.locate(self.tokens[token].span.clone(), ply, is_searched));
    }

    /// The characters from the end of the token before `tokens` to the start of the one after.
    pub fn span(&self, tokens: Range<usize>) -> Range<usize> {
        let start = tokens.start.checked_sub(1).map_or(0, |before| self.tokens[before].span.end);
        start
            ..self
                .tokens
                .get(tokens.end)
                .map_or(self.text.len(), |after| after.span.start)
                .max(start)
    }

    /// Some characters, on one line.
    pub fn phrase(&self, span: Range<usize>) -> String {
        let parts = self.text[span]
            .split(|&symbol| {
                symbol.is_whitespace()
                    || symbol == DIAGRAM
                    || symbol == ILLEGIBLE && self.is_print()
            })
            .filter(|part| !part.is_empty());
        parts.map(String::from_iter).collect::<Vec<_>>().join(" ")
    }

    /// The text of some tokens, with its punctuation.
    pub fn passage(&self, tokens: Range<usize>) -> String {
        self.phrase(self.span(tokens))
            .trim_start_matches(['.', ',', ';', ':', '*', '\\', ' '])
            .trim_end_matches(['*', ' '])
            .to_owned()
    }

    /// Whether print that could not be read stands among some tokens.
    pub fn has_illegible(&self, tokens: Range<usize>) -> bool {
        self.is_print() && self.text[self.span(tokens)].contains(&ILLEGIBLE)
    }

    /// The start of a passage, for a message.
    pub fn excerpt(&self, tokens: Range<usize>) -> String {
        const LONGEST: usize = 30;
        let span = self.span(tokens);
        self.phrase(span.start..span.end.min(span.start + LONGEST))
            + if span.len() > LONGEST { "…" } else { "" }
    }

    /// Whether no words stand among some tokens, outside brackets.
    pub fn prose_free(&self, tokens: Range<usize>) -> bool {
        let after = |&at: &usize| {
            Some(if let Kind::Open(close) = self.tokens.get(at)?.kind { close + 1 } else { at + 1 })
        };
        std::iter::successors(Some(tokens.start), after)
            .take_while(|&at| at < tokens.end)
            .all(|at| !matches!(self.tokens[at].kind, Kind::Word | Kind::Result(_)))
    }

    /// The result that the words after a move announce.
    pub fn announced_result(&self, token: usize, to_move: Color) -> Option<&'static str> {
        let start = self.tokens[token].span.end;
        let sentence: String = self.text[start..].iter().take(120).collect();
        words::announced_result(sentence.trim_start().split("\n\n").next()?, to_move)
    }

    /// Whether the next move number after a token stands before `--`, PGN's pass, and then the result.
    pub fn has_null_move_after(&self, token: usize) -> bool {
        let rest = self.tokens[token + 1..].iter().filter(|token| {
            !token.is_break() && !matches!(token.kind, Kind::Comment(_) | Kind::Nag(_))
        });
        matches!(rest.take(2).collect::<Vec<_>>()[..], [number, Token { kind: Kind::Result(_), .. }] if self.phrase(number.span.clone()).ends_with("--"))
    }

    pub fn announces_result(&self, token: usize) -> bool {
        self.announced_result(token, Color::White).is_some()
    }

    pub fn words(&self, entries: &[Entry]) -> Vec<Word<'_>> {
        let word = |entry: &Entry| match &self.tokens[entry.token] {
            Token { kind: Kind::Move(written), span } => Some(Word {
                text: &self.folded[span.start..written.end],
                sign: written.sign,
                ply: entry.ply,
            }),
            _ => None,
        };
        entries.iter().filter_map(word).collect()
    }

    pub fn main_line(
        &self,
        entries: &[Entry],
        first_ply: Option<usize>,
        start: State,
        end: usize,
    ) -> MainLine<'_> {
        let language = entries.iter().find_map(|entry| {
            if let Kind::Move(written) = &self.tokens[entry.token].kind {
                written.language
            } else {
                None
            }
        });
        let spans = entries
            .iter()
            .filter(|_| self.is_print())
            .map(|entry| self.tokens[entry.token].span.clone())
            .collect();
        MainLine { words: self.words(entries), spans, end, language, first_ply, start }
    }
}
