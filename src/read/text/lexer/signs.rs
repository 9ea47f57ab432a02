//! What may follow a move: signs and words for check and mate, and `e.p.`.

use super::cursor::Lexer;
use crate::chess::notation::symbols::{nag_at, starts_with};
use crate::chess::notation::{Sign, words};

const EN_PASSANT: [&str; 7] = ["e.p.", "e. p.", "e.p", "ep", "en passant", "a.p.", "i.p."];

impl Lexer<'_> {
    /// The strongest sign after the move that ends at `at`, and where the signs end.
    pub(super) fn signs(&self, mut at: usize) -> (Option<Sign>, usize) {
        let mut strongest = None;
        while let Some((sign, end)) = self.sign(at) {
            strongest = strongest.max(sign);
            at = end;
        }
        (strongest, at)
    }

    fn sign(&self, at: usize) -> Option<(Option<Sign>, usize)> {
        let is_spaced = self.char(at) == ' ';
        let start = at + usize::from(is_spaced);
        let is_next_move = is_spaced
            && match self.rest(start) {
                ['A'..='Z', 'a'..='h', '1'..='8', ..] | [_, 'x', 'a'..='h', '1'..='8', ..] => {
                    self.char(start).is_alphabetic()
                }
                [first, '0'..='9', ..] => first.is_alphabetic(),
                _ => false,
            };
        if self.char(start).is_ascii_digit() || self.char(start) == '\n' || is_next_move {
            return None;
        }
        match self.char(start) {
            '+' if nag_at(self.rest(start)).is_none() => Some((Some(Sign::Check), start + 1)),
            '#' => Some((Some(Sign::Mate), start + 1)),
            'X' | 'x' if !is_spaced && !self.char(at + 1).is_alphanumeric() => Some((None, at + 1)),
            _ => self.sign_word(at, true),
        }
    }

    /// A bracket may hold two words, as in `(dis ch)`, but no further bracket.
    fn sign_word(&self, at: usize, may_open: bool) -> Option<(Option<Sign>, usize)> {
        let lead =
            self.rest(at).iter().take(3).take_while(|symbol| matches!(symbol, ' ' | '.' | '('));
        let start = at + lead.count();
        let is_bracketed = self.rest(at)[..start - at].contains(&'(');
        let en_passant =
            EN_PASSANT.into_iter().find_map(|word| starts_with(self.rest(start), word));
        let end = match en_passant {
            Some(length) => start + length,
            None => self.skip(start, char::is_alphabetic),
        };
        let runs_on = self.char(end).is_alphanumeric() && self.char(end.wrapping_sub(1)) != '.';
        if end == start || is_bracketed && !may_open || runs_on {
            return None;
        }
        let mut sign = None;
        if en_passant.is_none() {
            sign = Some(words::sign(
                &self.text[start..end].iter().collect::<String>().to_lowercase(),
            )?);
        }
        if is_bracketed {
            let after = end + usize::from(self.char(end) == '.');
            let after = self.sign_word(after, false).map_or(after, |(_, end)| end);
            return (self.char(after) == ')').then_some((sign, after + 1));
        }
        // In "Qh5 mate in two" the word belongs to the prose.
        let prose_follows = start > at
            && sign == Some(Sign::Mate)
            && self.char(end) == ' '
            && self.char(end + 1).is_lowercase();
        (!prose_follows).then_some((sign, end))
    }
}
