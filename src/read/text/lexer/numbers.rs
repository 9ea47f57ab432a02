//! Move numbers.

use super::cursor::Lexer;
use crate::chess::notation::symbols::is_figurine;
use crate::read::text::token::Kind;

/// A number from here on is a year, unless the moves have counted up to it.
const FIRST_YEAR: usize = 1400;

impl Lexer<'_> {
    /// Where the digits at `at` end, if they may be a move number. OCR writes `l` for 1.
    pub(super) fn digits_end(&self, at: usize) -> usize {
        self.skip(at, |symbol| symbol.is_ascii_digit() || symbol == 'l')
    }

    /// The number whose digits stand from `at` to `digits`, and whose dots start at `after`:
    /// `17.`, `17`, `17)`, `17...`, `17. ...`.
    pub(super) fn number(&self, at: usize, digits: usize, after: usize) -> Option<(Kind, usize)> {
        const MOST_DIGITS: usize = 5;
        if digits - at > MOST_DIGITS {
            return None;
        }
        let value = |symbol: &char| symbol.to_digit(10).unwrap_or(1) as usize;
        let number =
            self.folded[at..digits].iter().fold(0, |number, symbol| number * 10 + value(symbol));
        let is_marked = matches!(self.char(digits), '.' | '\\' | '…');
        let counts_on = number.abs_diff(self.last_number) <= 1;
        let is_in_range = digits - at <= 3 || is_marked && (number < FIRST_YEAR || counts_on);
        let is_letter = self.folded[at..digits] == ['l'] && !is_marked;
        if number == 0 || !is_in_range || is_letter {
            return None;
        }
        let mut end = after;
        let mut dots = 0;
        while !self.is_two_dashes(end) {
            dots += match self.char(end) {
                '.' | '·' => 1,
                '…' | '-' => 2,
                '\\' | ' ' | '\t' | '|' => 0,
                _ => break,
            };
            end += 1;
        }
        let is_hyphen = self.char(after) == '-' || (dots == 3 && self.char(after + 1) == '-');
        let is_blacks = dots > 1 && !is_hyphen;
        Some((Kind::Number(2 * (number - 1) + usize::from(is_blacks)), end))
    }

    /// Whether PGN's null move, `--`, stands at `at` as a word of its own.
    pub(super) fn is_two_dashes(&self, at: usize) -> bool {
        self.text.get(at..at + 2) == Some(&['-', '-'])
            && self.char(at.wrapping_sub(1)) != '-'
            && (self.char(at + 2).is_whitespace() || self.char(at + 2) == ')')
    }

    /// Whether a move number, with its move right after it, starts at `at` though no space comes before.
    pub(super) fn is_glued_number(&self, at: usize) -> bool {
        let digits =
            at + self.rest(at).iter().take(3).take_while(|symbol| symbol.is_ascii_digit()).count();
        let dots = self.skip(digits, |symbol| symbol == '.');
        digits > at
            && matches!(dots - digits, 1 | 3)
            && (self.char(dots).is_alphabetic() || is_figurine(self.char(dots)))
    }
}
