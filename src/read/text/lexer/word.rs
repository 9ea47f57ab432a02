//! Tells what a word is: a move with its signs, a move number, a result, or prose.

use super::{Lexer, is_figurine};
use crate::chess::notation::symbols::{nag_at, result_at, starts_with};
use crate::chess::notation::{DescriptiveLanguage, Sign, looks_algebraic, read_descriptive, words};
use crate::read::text::maybe::could_be_a_move;
use crate::read::text::token::{Kind, Written};

/// No move, with all its suffixes, is longer.
const LONGEST_WORD: usize = 24;

impl Lexer<'_> {
    pub(super) fn wordlike(&self, at: usize) -> (Option<Kind>, usize) {
        let rest = &self.folded[at..];
        if rest[0].is_numeric()
            && let Some((result, length)) = result_at(rest)
        {
            return (Some(Kind::Result(result)), at + length);
        }
        // OCR drops spaces: "would be3...Nh6".
        let letters = self.skip(at, char::is_lowercase);
        if letters > at + 1 && self.char(at + 1) != 'x' && self.is_glued_number(letters) {
            return (Some(Kind::Word), letters);
        }
        if let Some((kind, end)) = self
            .descriptive(at)
            .or_else(|| self.spaced_castling(at))
            .or_else(|| self.algebraic(at))
            .or_else(|| self.number(at))
        {
            return (Some(kind), end);
        }
        let end = self.skip(at, |symbol| {
            symbol.is_alphanumeric() || matches!(symbol, '_' | '\'') || is_figurine(symbol)
        });
        let end = if self.char(end) == '-' && self.char(end + 1).is_alphanumeric() {
            self.skip(end + 1, char::is_alphanumeric)
        } else {
            end
        };
        if could_be_a_move(&self.folded[at..end]) {
            let promotes = self.char(end) == '='
                && (self.char(end + 1).is_alphabetic() || is_figurine(self.char(end + 1)));
            let end = if promotes { self.skip(end + 2, char::is_alphabetic) } else { end };
            let (sign, after) = self.signs(end);
            return (Some(Kind::Maybe(Written { end, sign, language: None })), after);
        }
        (Some(Kind::Word), end)
    }

    /// Whether a move number, with its move right after it, starts at `at` though no space comes before.
    fn is_glued_number(&self, at: usize) -> bool {
        let digits = at
            + self.folded[at..].iter().take(3).take_while(|symbol| symbol.is_ascii_digit()).count();
        let dots = self.skip(digits, |symbol| symbol == '.');
        digits > at
            && matches!(dots - digits, 1 | 3)
            && (self.char(dots).is_alphabetic() || is_figurine(self.char(dots)))
    }

    fn descriptive(&self, at: usize) -> Option<(Kind, usize)> {
        let rest = &self.folded[at..];
        let is_worth_trying = match rest {
            ['C' | 'c', 'a', 's', ..] | ['E' | 'e', 'n', 'r', ..] => true,
            [first, second, ..] => first.is_ascii_uppercase() && !matches!(second, 'a'..='h'),
            _ => false,
        };
        let readings = [DescriptiveLanguage::English, DescriptiveLanguage::Spanish]
            .into_iter()
            .filter(|_| is_worth_trying)
            .filter_map(|language| Some((language, read_descriptive(rest, language)?.1)));
        let (language, length) = readings.rev().max_by_key(|&(_, length)| length)?;
        let (sign, end) = self.signs(at + length);
        (!self.char(end).is_alphanumeric() || !self.char(end - 1).is_alphanumeric()).then_some((
            Kind::Move(Written { end: at + length, sign, language: Some(language) }),
            end,
        ))
    }

    /// `O - O`, as old books set it.
    fn spaced_castling(&self, at: usize) -> Option<(Kind, usize)> {
        let rest =
            Some(&self.folded[at..]).filter(|rest| matches!(rest, ['O' | '0', ' ', '-', ..]))?;
        let end = at
            + ["O - O - O", "0 - 0 - 0", "O - O", "0 - 0"]
                .into_iter()
                .find_map(|castling| starts_with(rest, castling))?;
        let (sign, after) = self.signs(end);
        Some((Kind::Move(Written { end, sign, language: None }), after))
    }

    /// The shortest start of the word that is a move, with nothing but signs after it.
    fn algebraic(&self, at: usize) -> Option<(Kind, usize)> {
        let is_part = |symbol: &&char| {
            symbol.is_alphanumeric()
                || matches!(symbol, '_' | '-' | ':' | '=' | '/')
                || is_figurine(**symbol)
        };
        let mut word_end =
            at + self.folded[at..].iter().take(LONGEST_WORD).take_while(is_part).count();
        if self.char(word_end) == '('
            && matches!(self.char(word_end - 1), '1' | '8')
            && (self.char(word_end + 1).is_uppercase() || is_figurine(self.char(word_end + 1)))
        {
            word_end += (2..4)
                .find(|length| self.char(word_end + length) == ')')
                .map_or(0, |length| length + 1);
        }
        (at + 1..=word_end).find_map(|end| {
            let meets_a_number = self.char(end - 1).is_ascii_digit() && self.is_glued_number(end);
            let goes_on = (self.char(end).is_ascii_digit() && !meets_a_number)
                || (end - at < 2 && end < word_end);
            if goes_on || !looks_algebraic(&self.folded[at..end]) {
                return None;
            }
            let (sign, after) = self.signs(end);
            let meets_a_figurine = is_figurine(self.char(after))
                && !matches!(self.char(after - 1), '1' | '8' | '=' | '/' | '(');
            let is_all = meets_a_figurine
                || meets_a_number
                || after >= word_end
                || self.folded[after..word_end]
                    .iter()
                    .all(|symbol| matches!(symbol, '=' | '-' | '/'));
            is_all.then_some((Kind::Move(Written { end, sign, language: None }), after))
        })
    }

    /// Check and mate signs, their words and `e.p.` after a move, and where they end.
    fn signs(&self, mut at: usize) -> (Option<Sign>, usize) {
        let mut sign = None;
        loop {
            let spaced = at + usize::from(self.char(at) == ' ');
            if self.char(spaced).is_ascii_digit()
                || self.char(spaced + 1).is_ascii_digit()
                    && self.char(spaced).is_alphabetic()
                    && spaced > at
            {
                return (sign, at);
            }
            let is_evaluation = nag_at(&self.folded[spaced.min(self.folded.len())..]).is_some();
            let (new, end) = match self.char(spaced) {
                '+' if !is_evaluation => (Some(Sign::Check), spaced + 1),
                '#' => (Some(Sign::Mate), spaced + 1),
                'X' | 'x' if spaced == at && !self.char(at + 1).is_alphanumeric() => (None, at + 1),
                _ => match self.sign_word(at, true) {
                    Some(found) => found,
                    None => return (sign, at),
                },
            };
            (sign, at) = (sign.max(new), end);
        }
    }

    /// A bracket may hold two words, as in `(dis ch)`, but no further bracket.
    fn sign_word(&self, at: usize, may_open: bool) -> Option<(Option<Sign>, usize)> {
        let start = at
            + self.folded[at..]
                .iter()
                .take(3)
                .take_while(|symbol| matches!(symbol, ' ' | '.' | '('))
                .count();
        let bracketed = self.folded[at..start].contains(&'(');
        let passant = ["e.p.", "e. p.", "e.p", "ep", "en passant", "a.p.", "i.p."]
            .into_iter()
            .find_map(|word| starts_with(&self.folded[start..], word));
        let end =
            passant.map_or_else(|| self.skip(start, char::is_alphabetic), |length| start + length);
        if end == start
            || bracketed && !may_open
            || self.char(end).is_alphanumeric() && self.char(end - 1) != '.'
        {
            return None;
        }
        let sign = if passant.is_some() {
            None
        } else {
            Some(words::sign(&self.text[start..end].iter().collect::<String>().to_lowercase())?)
        };
        let mut after = end + usize::from(self.char(end) == '.');
        if bracketed {
            after = self.sign_word(after, false).map_or(after, |(_, end)| end);
            return (self.char(after) == ')').then_some((sign, after + 1));
        }
        // In "Qh5 mate in two" the word belongs to the prose.
        let prose_follows = start > at
            && sign == Some(Sign::Mate)
            && self.char(end) == ' '
            && self.char(end + 1).is_lowercase();
        (!prose_follows).then_some((sign, end))
    }

    /// `17.`, `17`, `17)`, `17...`, `17. ...`; OCR's `l7` too.
    fn number(&self, at: usize) -> Option<(Kind, usize)> {
        let digits = self.skip(at, |symbol| symbol.is_ascii_digit() || symbol == 'l');
        let value = |symbol: &char| symbol.to_digit(10).unwrap_or(1) as usize;
        let number = self.folded[at..digits]
            .iter()
            .take(5)
            .fold(0, |number, symbol| number * 10 + value(symbol));
        let is_marked = matches!(self.char(digits), '.' | '\\' | '…');
        let is_glued = self.char(digits).is_alphanumeric() && self.algebraic(digits).is_none();
        if number == 0
            || digits - at > 3 + usize::from(is_marked && number < 1400)
            || is_glued
            || self.folded[at..digits] == ['l'] && !is_marked
        {
            return None;
        }
        let after = digits
            + usize::from(
                self.char(digits) == ')' && self.open.is_empty()
                    || self.char(digits) == ','
                        && self.descriptive((digits + 2).min(self.text.len())).is_some(),
            );
        let end = self.skip(after, |symbol| {
            matches!(symbol, '.' | '…' | '\\' | ' ' | '\t' | '-' | '·' | '|')
        });
        let dots: usize = self.folded[after..end]
            .iter()
            .map(|symbol| match symbol {
                '.' | '·' => 1,
                '…' | '-' => 2,
                _ => 0,
            })
            .sum();
        let is_hyphen = self.char(after) == '-' || (dots == 3 && self.char(after + 1) == '-');
        Some((Kind::Number(2 * (number - 1) + usize::from(dots > 1 && !is_hyphen)), end))
    }
}
