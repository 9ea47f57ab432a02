//! PGN's markup: tags and comments in braces; and a line that is a bare FEN.

use super::cursor::Lexer;
use crate::finding::tags::is_name_part;
use crate::read::text::token::Kind;

const LONGEST_TAG: usize = 1024;

fn is_quote(symbol: char) -> bool {
    matches!(symbol, '"' | '“' | '”' | '„')
}

impl Lexer<'_> {
    /// The comment that the brace at `at` opens. If another brace opens first, or the next game's
    /// tags start, it has lost its end, and must not swallow the moves that follow.
    pub(super) fn braced(&self, at: usize) -> (Kind, usize) {
        let starts_game = |at: usize| {
            self.char(at) == '\n' && self.char(at + 1) == '[' && self.tag(at + 1).is_some()
        };
        let end = (at + 1..self.text.len())
            .find(|&at| matches!(self.char(at), '{' | '}') || starts_game(at));
        match end.filter(|&end| self.char(end) == '}') {
            Some(end) => (Kind::Comment(at + 1..end), end + 1),
            None => (Kind::UnclosedBrace, at + 1),
        }
    }

    /// The tag that the bracket at `at` opens, if it opens one.
    pub(super) fn tag(&self, at: usize) -> Option<(Kind, usize)> {
        let name_start = self.skip(at + 1, char::is_whitespace);
        let name = name_start..self.skip(name_start, is_name_part);
        let quote = self.skip(name.end, char::is_whitespace);
        if name.is_empty() || !is_quote(self.char(quote)) {
            return None;
        }
        let mut value = String::new();
        let mut next = quote + 1;
        while next < at + LONGEST_TAG && self.char(next) != '\n' {
            if is_quote(self.char(next)) {
                let after = self.skip(next + 1, char::is_whitespace);
                if self.char(after) == ']' {
                    return Some((Kind::Tag(self.text[name].iter().collect(), value), after + 1));
                }
            }
            if self.char(next) == '\\' && matches!(self.char(next + 1), '"' | '\\') {
                next += 1;
            }
            value.push(self.text[next]);
            next += 1;
        }
        None
    }

    /// A FEN at the start of a line, as a `FEN` tag.
    pub(super) fn bare_fen(&self, at: usize) -> Option<(Kind, usize)> {
        const FIELDS: usize = 6;
        let start = self.skip(at, |symbol| symbol == ' ');
        let mut end = self.skip(start, |symbol| "KQRBNPkqrbnp12345678/".contains(symbol));
        if self.folded[start..end].iter().filter(|&&symbol| symbol == '/').count() != 7 {
            return None;
        }
        let text = |end: usize| self.text[start..end].iter().collect::<String>();
        let is_fen = |end: usize| text(end).parse::<shakmaty::fen::Fen>().is_ok();
        for _ in 1..FIELDS {
            let next = self.skip(end + 1, |symbol| !symbol.is_whitespace());
            if self.char(end) != ' ' || next == end + 1 || !is_fen(next) {
                break;
            }
            end = next;
        }
        is_fen(end).then(|| (Kind::Tag("FEN".into(), text(end)), end))
    }
}
