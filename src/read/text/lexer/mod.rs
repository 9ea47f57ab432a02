//! Cuts a text into tokens, knowing nothing yet of its language or position.

mod context;
mod cursor;
mod markup;
mod numbers;
mod signs;
mod words;

use std::ops::Range;

use self::cursor::{Lexer, Medium};
use super::token::{DIAGRAM, Kind, Token};
use crate::chess::notation::symbols::{fold, is_figurine, nag_at, starts_with};

/// The tokens of a typed text, with its brackets paired.
pub(super) fn tokens(text: &[char], folded: &[char]) -> Vec<Token> {
    let mut tokens = lex(text, folded, Medium::Typed);
    context::settle_maybes(&mut tokens, folded);
    context::settle_numbers(&mut tokens, folded);
    tokens
}

/// The tokens of print, each judged without its neighbours. Brackets are not paired.
pub(crate) fn print_tokens(text: &[char]) -> Vec<Token> {
    let folded: Vec<char> = text.iter().map(|&symbol| fold(symbol)).collect();
    lex(text, &folded, Medium::Print)
}

fn lex(text: &[char], folded: &[char], medium: Medium) -> Vec<Token> {
    let tokens = Vec::with_capacity(text.len() / 3);
    let mut lexer =
        Lexer { text, folded, medium, tokens, open: Vec::new(), is_pgn: false, last_number: 0 };
    let mut at = 0;
    while at < text.len() {
        let (kind, end) = lexer.next(at);
        if let Some(kind) = kind {
            lexer.push(kind, at..end);
        }
        at = end;
    }
    lexer.forget_brackets();
    lexer.tokens
}

impl Lexer<'_> {
    fn push(&mut self, kind: Kind, span: Range<usize>) {
        let is_typed = self.medium == Medium::Typed;
        match kind {
            Kind::Open(_) if is_typed => self.open.push(self.tokens.len()),
            Kind::Close if is_typed && !self.close_bracket() => return,
            // In prose a bracket that a paragraph leaves open is a misprint.
            Kind::Paragraph if !self.is_pgn => self.forget_brackets(),
            Kind::Tag(..) => {
                self.is_pgn = true;
                self.forget_brackets();
            }
            Kind::Number(ply) => self.last_number = ply / 2 + 1,
            _ => {}
        }
        self.tokens.push(Token { kind, span });
    }

    /// Pairs the innermost open bracket with the token that comes next, if it holds a variation
    /// or a footnote's mark. Other brackets are mere punctuation.
    fn close_bracket(&mut self) -> bool {
        const LONGEST_MARK: usize = 3;
        /// A variation's first move stands among so many tokens, not counting comments.
        const LEAD_IN: usize = 7;
        const MOST_COMMENTS: usize = 200;
        let Some(opener) = self.open.pop() else { return false };
        let inside = self.tokens[opener..].iter().take(MOST_COMMENTS);
        let mut lead_in = inside
            .filter(|token| !matches!(token.kind, Kind::Comment(_) | Kind::Line))
            .take(LEAD_IN);
        let is_paired = self.tokens.len() - opener <= LONGEST_MARK
            || lead_in.any(|token| matches!(token.kind, Kind::Move(_) | Kind::Maybe(_)));
        self.tokens[opener].kind =
            if is_paired { Kind::Open(self.tokens.len()) } else { Kind::Comma };
        is_paired
    }

    fn forget_brackets(&mut self) {
        for opener in self.open.drain(..) {
            self.tokens[opener].kind = Kind::Comma;
        }
    }

    /// The token at `at`, if what stands there is one, and where it ends.
    fn next(&self, at: usize) -> (Option<Kind>, usize) {
        let one = |kind: Kind| (Some(kind), at + 1);
        let some = |(kind, end): (Kind, usize)| (Some(kind), end);
        let starts_line = at == 0 || self.char(at - 1) == '\n';
        let is_typed = self.medium == Medium::Typed;
        let line_end = || self.skip(at, |symbol| symbol != '\n');
        if starts_line && let Some(found) = self.bare_fen(at) {
            return some(found);
        }
        match self.folded[at] {
            ' ' | '\t' => (None, at + 1),
            '\n' => {
                let end = self.skip(at, char::is_whitespace);
                let is_paragraph = self.folded[at + 1..end].contains(&'\n');
                (Some(if is_paragraph { Kind::Paragraph } else { Kind::Line }), end)
            }
            DIAGRAM => one(Kind::Paragraph),
            '{' => some(self.braced(at)),
            '%' if starts_line && is_typed => (None, line_end()),
            ';' if is_typed && (self.is_pgn || starts_line) => {
                (Some(Kind::Comment(at + 1..line_end())), line_end())
            }
            ',' | ';' => one(Kind::Comma),
            '[' => self.tag(at).map_or(one(Kind::Open(0)), some),
            '(' if starts_with(self.rest(at), "(=)").is_some() => {
                some((Kind::Comment(at..at + 3), at + 3))
            }
            '(' => one(Kind::Open(0)),
            ')' | ']' => one(Kind::Close),
            '$' => {
                let end = self.skip(at + 1, |symbol| symbol.is_ascii_digit());
                let digits: String = self.text[at + 1..end].iter().collect();
                (digits.parse().ok().map(Kind::Nag), end)
            }
            '*' if self.is_open_result(at) => one(Kind::Result("*")),
            '?' if is_typed && self.is_unknown_move(at) => {
                (Some(Kind::Word), self.skip(at, |symbol| symbol == '?'))
            }
            '-' | 'Z' if self.is_null_move(at) => some(self.plain_move(at + 2)),
            first
                if first.is_alphanumeric() || matches!(first, '_' | '@') || is_figurine(first) =>
            {
                some(self.word(at))
            }
            _ => match nag_at(self.rest(at)).filter(|_| self.follows_move()) {
                Some((nag, length)) => some((Kind::Nag(nag), at + length)),
                None => (None, at + 1),
            },
        }
    }

    /// Whether question marks stand for a move that the writer could not read, and are no sign.
    fn is_unknown_move(&self, at: usize) -> bool {
        let stands_apart = self.char(at.wrapping_sub(1)).is_whitespace();
        self.follows_number() || stands_apart && self.rest(at).starts_with(&['?'; 3])
    }

    /// A lone star is a result, but not as a bullet or in Markdown's emphasis.
    fn is_open_result(&self, at: usize) -> bool {
        at > 0
            && self.char(at - 1).is_whitespace()
            && self.char(at + 1).is_whitespace()
            && (self.is_pgn || matches!(self.last(), Some(Kind::Move(_))))
    }
}
