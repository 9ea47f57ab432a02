//! Cuts a text into tokens, knowing nothing yet of its language or position.

mod word;

use super::maybe::settle_maybes;
use super::token::{DIAGRAM, Kind, Token};
use crate::chess::notation::symbols::{nag_at, starts_with};
use crate::finding::tags::is_name_part;

const LONGEST_TAG: usize = 1024;

struct Lexer<'a> {
    text: &'a [char],
    /// `text` with look-alikes folded, character for character.
    folded: &'a [char],
    tokens: Vec<Token>,
    /// The indices of the brackets that are still open.
    open: Vec<usize>,
    is_pgn: bool,
    /// Set once no closing brace is left, so that each opening one is not searched from again.
    braces_spent: bool,
}

pub(super) fn tokens(text: &[char], folded: &[char]) -> Vec<Token> {
    let mut tokens = raw_tokens(text, folded);
    settle_maybes(&mut tokens, folded);
    tokens
}

/// The tokens, each judged without its neighbours.
pub(super) fn raw_tokens(text: &[char], folded: &[char]) -> Vec<Token> {
    let mut lexer = Lexer {
        text,
        folded,
        tokens: Vec::with_capacity(text.len() / 3),
        open: Vec::new(),
        is_pgn: false,
        braces_spent: false,
    };
    let mut at = 0;
    while at < text.len() {
        let (kind, end) = lexer.next(at);
        lexer.push(kind, at..end);
        at = end;
    }
    lexer.forget_brackets();
    lexer.tokens
}

pub(super) fn is_figurine(symbol: char) -> bool {
    ('♔'..='♟').contains(&symbol)
}

impl Lexer<'_> {
    fn char(&self, at: usize) -> char {
        self.folded.get(at).copied().unwrap_or('\n')
    }

    fn skip(&self, at: usize, wanted: impl Fn(char) -> bool) -> usize {
        at + self.folded[at..].iter().take_while(|&&symbol| wanted(symbol)).count()
    }

    fn last(&self) -> Option<&Kind> {
        self.tokens.last().map(|token| &token.kind)
    }

    fn push(&mut self, kind: Option<Kind>, span: std::ops::Range<usize>) {
        let Some(kind) = kind else { return };
        let index = self.tokens.len();
        match kind {
            Kind::Open(_) => self.open.push(index),
            Kind::Close => match self.open.pop() {
                // A variation starts with its moves, and a footnote mark is short. Other brackets are mere punctuation, and if one
                // is a speck on a scan it must not swallow the main line.
                Some(opener)
                    if index - opener <= 3
                        || self.tokens[opener..]
                            .iter()
                            .take(200)
                            .filter(|token| !matches!(token.kind, Kind::Comment(_) | Kind::Line))
                            .take(7)
                            .any(|token| matches!(token.kind, Kind::Move(_) | Kind::Maybe(_))) =>
                {
                    self.tokens[opener].kind = Kind::Open(index)
                }
                Some(opener) => return self.tokens[opener].kind = Kind::Comma,
                None => return,
            },
            // In prose a bracket that a paragraph leaves open is a misprint.
            Kind::Paragraph | Kind::Diagram if !self.is_pgn => self.forget_brackets(),
            Kind::Tag(..) => {
                self.is_pgn = true;
                self.forget_brackets();
            }
            _ => {}
        }
        self.tokens.push(Token { kind, span });
    }

    fn forget_brackets(&mut self) {
        self.open.drain(..).for_each(|opener| self.tokens[opener].kind = Kind::Comma);
    }

    /// The token at `at`, if what stands there is one, and where it ends.
    fn next(&mut self, at: usize) -> (Option<Kind>, usize) {
        let one = |kind: Kind| (Some(kind), at + 1);
        let starts_line = at == 0 || self.char(at - 1) == '\n';
        let rest = &self.folded[at..];
        match rest[0] {
            ' ' | '\t' => (None, at + 1),
            '\n' => {
                let end = self.skip(at, char::is_whitespace);
                (
                    Some(if self.folded[at + 1..end].contains(&'\n') {
                        Kind::Paragraph
                    } else {
                        Kind::Line
                    }),
                    end,
                )
            }
            DIAGRAM => one(Kind::Diagram),
            '{' => self.braced(at),
            '%' if starts_line => (None, self.skip(at, |symbol| symbol != '\n')),
            ';' if self.is_pgn || starts_line => {
                let end = self.skip(at, |symbol| symbol != '\n');
                (Some(Kind::Comment(at + 1..end)), end)
            }
            ',' | ';' => one(Kind::Comma),
            '[' => self.tag(at).unwrap_or(one(Kind::Open(0))),
            '(' if starts_with(rest, "(=)").is_some() => (Some(Kind::Comment(at..at + 3)), at + 3),
            '(' => one(Kind::Open(0)),
            ')' | ']' => one(Kind::Close),
            '$' => {
                let end = self.skip(at + 1, |symbol| symbol.is_ascii_digit());
                (self.text[at + 1..end].iter().collect::<String>().parse().ok().map(Kind::Nag), end)
            }
            // A lone star is a result, but not as a bullet or in Markdown's emphasis.
            '*' if self.char(at + 1).is_whitespace()
                && (self.is_pgn || matches!(self.last(), Some(Kind::Move(_))))
                && at > 0
                && self.char(at - 1).is_whitespace() =>
            {
                one(Kind::Result("*"))
            }
            first if first.is_alphanumeric() || first == '_' || is_figurine(first) => {
                self.wordlike(at)
            }
            _ => match nag_at(rest) {
                Some((nag, length))
                    if matches!(
                        self.last(),
                        Some(Kind::Move(_) | Kind::Maybe(_) | Kind::Nag(_))
                    ) =>
                {
                    (Some(Kind::Nag(nag)), at + length)
                }
                _ => (None, at + 1),
            },
        }
    }

    fn braced(&mut self, at: usize) -> (Option<Kind>, usize) {
        let end =
            if self.braces_spent { self.text.len() } else { self.skip(at, |symbol| symbol != '}') };
        self.braces_spent = end == self.text.len();
        if self.braces_spent { (None, at + 1) } else { (Some(Kind::Comment(at + 1..end)), end + 1) }
    }

    fn tag(&self, at: usize) -> Option<(Option<Kind>, usize)> {
        let is_quote = |symbol: char| matches!(symbol, '"' | '“' | '”' | '„');
        let name = self.skip(at + 1, char::is_whitespace);
        let name = name..self.skip(name, is_name_part);
        let quote = self.skip(name.end, char::is_whitespace);
        if name.is_empty() || !is_quote(self.char(quote)) {
            return None;
        }
        let (mut value, mut next) = (String::new(), quote + 1);
        while next < at + LONGEST_TAG && self.char(next) != '\n' {
            let escaped = self.char(next) == '\\' && matches!(self.char(next + 1), '"' | '\\');
            if is_quote(self.char(next))
                && let after = self.skip(next + 1, char::is_whitespace)
                && self.char(after) == ']'
            {
                return Some((Some(Kind::Tag(self.text[name].iter().collect(), value)), after + 1));
            }
            value.push(self.text[next + usize::from(escaped)]);
            next += 1 + usize::from(escaped);
        }
        None
    }
}
