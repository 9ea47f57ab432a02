//! Tells what a word is: a move with its signs, a move number, a result, or prose.

use super::context::could_be_a_move;
use super::cursor::{Lexer, Medium};
use crate::chess::notation::symbols::{is_figurine, result_at, starts_with};
use crate::chess::notation::{DescriptiveLanguage, looks_algebraic, read_descriptive};
use crate::read::text::token::{Kind, Token, Written};

/// No move, with all its suffixes, is longer.
const LONGEST_WORD: usize = 24;

impl Lexer<'_> {
    /// The word that starts at `at`, and where it ends.
    pub(super) fn word(&self, at: usize) -> (Kind, usize) {
        if let Some(usual) = self.usual_word(at) {
            return usual;
        }
        if (self.folded[at].is_numeric() || self.folded[at] == 'O' && self.medium == Medium::Print)
            && let Some((result, length)) = result_at(self.rest(at))
        {
            return (Kind::Result(result), at + length);
        }
        if let Some(end) = self.word_before_number(at) {
            return (Kind::Word, end);
        }
        self.descriptive(at)
            .or_else(|| self.spaced_castling(at))
            .or_else(|| self.spaced_link(at))
            .or_else(|| self.spaced_piece(at))
            .or_else(|| self.pawn_from_rank(at))
            .or_else(|| self.algebraic(at))
            .or_else(|| self.move_number(at))
            .unwrap_or_else(|| self.other_word(at))
    }

    /// `12.`, `e4`, `Nxf3` and the like, before a space. They are most of a score, and can be
    /// nothing else.
    fn usual_word(&self, at: usize) -> Option<(Kind, usize)> {
        let digits = self.skip(at, |symbol| symbol.is_ascii_digit());
        if (1..=3).contains(&(digits - at)) {
            let is_number = matches!(self.rest(digits), ['.', ' ' | '\n', ..]);
            return is_number.then(|| self.number(at, digits, digits))?;
        }
        let square = match self.rest(at) {
            ['A'..='N' | 'P'..='Z' | 'a'..='h', 'x', ..] => at + 2,
            ['A'..='N' | 'P'..='Z', ..] => at + 1,
            _ => at,
        };
        match self.rest(square) {
            ['a'..='h', '1'..='8', ' ', '-' | 'x', ..] => None,
            ['a'..='h', '1'..='8', ' ' | '\n', ..]
            | ['a'..='h', '1'..='8', '+', ' ' | '\n', ..] => Some(self.plain_move(square + 2)),
            _ => None,
        }
    }

    /// The algebraic move that ends at `end`, with the signs after it.
    pub(super) fn plain_move(&self, end: usize) -> (Kind, usize) {
        let (sign, after) = self.signs(end);
        (Kind::Move(Written { end, sign, language: None }), after)
    }

    /// Whether `--` or `Z0` stands at `at` in place of a move. In prose, two dashes are a dash.
    pub(super) fn is_null_move(&self, at: usize) -> bool {
        let is_chessbase =
            starts_with(self.rest(at), "Z0").is_some() && !self.char(at + 2).is_alphanumeric();
        let is_dashes = self.medium != Medium::Print && self.is_two_dashes(at);
        if !is_chessbase && !is_dashes {
            return false;
        }
        let next = self.char(self.skip(at + 2, char::is_whitespace));
        let is_among_moves = self.follows_move() || matches!(self.last(), Some(Kind::Open(_)));
        self.follows_number() || is_among_moves && (self.is_pgn || !next.is_alphabetic())
    }

    /// Where a word ends that has lost the space before a move number, as in `would be3...Nh6`.
    fn word_before_number(&self, at: usize) -> Option<usize> {
        let rest_start = at + usize::from(self.medium == Medium::Print);
        let letters = self.skip(rest_start, char::is_lowercase);
        if letters <= at + 1 || self.char(at + 1) == 'x' || !self.char(at).is_alphabetic() {
            return None;
        }
        let is_long =
            letters >= at + 4 || letters >= at + 2 && !matches!(self.char(letters - 1), 'a'..='h');
        let meets_digit = self.char(letters).is_ascii_digit();
        if self.medium == Medium::Print
            && is_long
            && meets_digit
            && !looks_algebraic(&self.folded[at..=letters])
        {
            return Some(letters);
        }
        (self.char(at).is_lowercase() && self.is_glued_number(letters)).then_some(letters)
    }

    fn move_number(&self, at: usize) -> Option<(Kind, usize)> {
        let digits = self.digits_end(at);
        if self.char(digits).is_alphanumeric() && self.algebraic(digits).is_none() {
            return None;
        }
        let is_marked =
            self.char(digits) == ')' && self.open.is_empty() && self.medium == Medium::Typed
                || self.char(digits) == ',' && self.descriptive(digits + 2).is_some();
        self.number(at, digits, digits + usize::from(is_marked))
    }

    /// Prose, or a word that may be an abbreviated or misprinted move.
    fn other_word(&self, at: usize) -> (Kind, usize) {
        let is_part = |symbol: char| {
            symbol.is_alphanumeric() || matches!(symbol, '_' | '\'' | '@') || is_figurine(symbol)
        };
        let mut end = self.skip(at, is_part);
        if self.char(end) == '-' && self.char(end + 1).is_alphanumeric() {
            end = self.skip(end + 1, char::is_alphanumeric);
        }
        if !could_be_a_move(&self.folded[at..end]) {
            return (Kind::Word, end);
        }
        let promoted = self.char(end + 1);
        if self.char(end) == '=' && (promoted.is_alphabetic() || is_figurine(promoted)) {
            end = self.skip(end + 2, char::is_alphabetic);
        }
        let (sign, after) = self.signs(end);
        (Kind::Maybe(Written { end, sign, language: None }), after)
    }

    fn descriptive(&self, at: usize) -> Option<(Kind, usize)> {
        let rest = self.rest(at);
        let is_worth_trying = match rest {
            ['C' | 'c', 'a', 's', ..] | ['E' | 'e', 'n', 'r', ..] => true,
            [first, second, ..] => first.is_ascii_uppercase() && !matches!(second, 'a'..='h'),
            _ => false,
        };
        if !is_worth_trying {
            return None;
        }
        // Of two readings of one length, the last is taken.
        let languages = [DescriptiveLanguage::Spanish, DescriptiveLanguage::English].into_iter();
        let readings =
            languages.filter_map(|language| Some((language, read_descriptive(rest, language)?.1)));
        let (language, length) = readings.max_by_key(|&(_, length)| length)?;
        let (sign, after) = self.signs(at + length);
        let runs_on = self.char(after).is_alphanumeric() && self.char(after - 1).is_alphanumeric();
        (!runs_on).then_some((
            Kind::Move(Written { end: at + length, sign, language: Some(language) }),
            after,
        ))
    }

    /// `O - O`, as old books set it.
    fn spaced_castling(&self, at: usize) -> Option<(Kind, usize)> {
        const SPELLINGS: [&str; 4] = ["O - O - O", "0 - 0 - 0", "O - O", "0 - 0"];
        let rest = self.rest(at);
        if !matches!(rest, ['O' | '0', ' ', '-', ..]) {
            return None;
        }
        Some(self.plain_move(
            at + SPELLINGS.into_iter().find_map(|castling| starts_with(rest, castling))?,
        ))
    }

    /// `B x c6` or `e2 - e4`. A dash may also part White's move from Black's, so it joins two
    /// squares only if the next move or one of the last is written so too.
    fn spaced_link(&self, at: usize) -> Option<(Kind, usize)> {
        /// The last two moves lie within so many tokens, with their signs and a number.
        const RECENT_TOKENS: usize = 5;
        let (link, kind, after) = self.linked_squares(at)?;
        let next = self.skip(after, |symbol| symbol == ' ');
        let is_spaced = |token: &Token| {
            matches!(token.kind, Kind::Move(_))
                && matches!(
                    self.folded[token.span.clone()],
                    [.., '1'..='8', ' ', '-' | 'x', ' ', _, _]
                )
        };
        let is_one_move = link != '-'
            || self.linked_squares(next).is_some()
            || self.tokens.iter().rev().take(RECENT_TOKENS).any(is_spaced);
        let is_among_moves = self.follows_number() || self.follows_move();
        (is_one_move && is_among_moves && self.medium == Medium::Typed).then_some((kind, after))
    }

    /// The link in a move whose origin stands at `at`, apart from its target; and that move.
    fn linked_squares(&self, at: usize) -> Option<(char, Kind, usize)> {
        let is_piece = self.char(at).is_uppercase() || is_figurine(self.char(at));
        let origin = at + usize::from(is_piece);
        let (link, target) = match *self.rest(origin) {
            ['a'..='h', '1'..='8', ' ', link @ ('-' | 'x'), ' ', ..] => (link, origin + 5),
            ['a'..='h', ' ', 'x', ' ', ..] => ('x', origin + 4),
            [' ', 'x', ' ', ..] if is_piece => ('x', origin + 3),
            _ => return None,
        };
        let is_square = matches!(self.rest(target), ['a'..='h', '1'..='8', ..]);
        let (kind, after) = self.algebraic(target).filter(|_| is_square)?;
        Some((link, kind, after))
    }

    /// `♘ f3`, `N f3` or `S.f3`: a piece that is set apart from its square.
    fn spaced_piece(&self, at: usize) -> Option<(Kind, usize)> {
        let piece = self.char(at);
        let is_piece = is_figurine(piece) || piece.is_uppercase();
        if !is_piece || !matches!(self.rest(at + 1), [' ' | '.', 'a'..='h' | 'x' | ':', ..]) {
            return None;
        }
        let (kind, after) = self.algebraic(at + 2)?;
        // "A b4 break" is prose.
        let next_word = self.skip(after, |symbol| symbol == ' ');
        let prose_follows =
            self.char(next_word).is_lowercase() && self.algebraic(next_word).is_none();
        let is_move =
            is_figurine(piece) || self.follows_number() || self.follows_move() && !prose_follows;
        is_move.then_some((kind, after))
    }

    /// `7e5`: a pawn's move with the rank that it leaves, where that figure is no move number.
    fn pawn_from_rank(&self, at: usize) -> Option<(Kind, usize)> {
        let [from @ '2'..='7', 'a'..='h', to @ '1'..='8', ..] = *self.rest(at) else { return None };
        let is_next_number =
            from.to_digit(10) == Some(self.last_number as u32 + 1) && !self.follows_number();
        let is_step = matches!((from as u32).abs_diff(to as u32), 1 | 2);
        let is_among_moves = self.follows_number() || self.follows_move();
        (is_step && is_among_moves && !is_next_number && self.medium == Medium::Typed)
            .then(|| self.algebraic(at + 1))?
    }

    /// The shortest start of the word that is a move, with nothing but signs after it.
    fn algebraic(&self, at: usize) -> Option<(Kind, usize)> {
        let word_end = self.algebraic_word_end(at);
        (at + 1..=word_end).find_map(|end| {
            let meets_number = self.char(end - 1).is_ascii_digit() && self.starts_glued_number(end);
            let goes_on = (self.char(end).is_ascii_digit() && !meets_number)
                || (end - at < 2 && end < word_end);
            if goes_on || !looks_algebraic(&self.folded[at..end]) {
                return None;
            }
            let (kind, after) = self.plain_move(end);
            let is_filler = |symbol: &char| matches!(symbol, '=' | '-' | '/');
            let is_whole = meets_number
                || after >= word_end
                || self.folded[after..word_end].iter().all(is_filler)
                || self.starts_glued_move(after);
            is_whole.then_some((kind, after))
        })
    }

    fn algebraic_word_end(&self, at: usize) -> usize {
        let is_part = |symbol: &&char| {
            symbol.is_alphanumeric()
                || matches!(symbol, '_' | '-' | ':' | '=' | '/')
                || is_figurine(**symbol)
        };
        let mut end = at + self.rest(at).iter().take(LONGEST_WORD).take_while(is_part).count();
        // A figurine after a dash starts the next move, where print has lost a space.
        let starts_move =
            |next: &usize| self.char(next - 1) == '-' && is_figurine(self.char(*next));
        end = (at + 1..end).find(starts_move).unwrap_or(end);
        // `a8(Q)`
        let piece = self.char(end + 1);
        let promotes = self.char(end) == '('
            && matches!(self.char(end.wrapping_sub(1)), '1' | '8')
            && (piece.is_uppercase() || is_figurine(piece));
        let close = (end + 2..end + 4).find(|&at| promotes && self.char(at) == ')');
        close.map_or(end, |close| close + 1)
    }

    /// The same as [`Self::is_glued_number`]; but in print the number may lack its dot.
    fn starts_glued_number(&self, at: usize) -> bool {
        let counts_on = || {
            let digits = self.skip(at, |symbol| symbol.is_ascii_digit());
            let number: String = self.rest(at)[..digits - at].iter().collect();
            number.parse() == Ok(self.last_number + 1)
        };
        self.is_glued_number(at) || self.medium == Medium::Print && counts_on()
    }

    /// Whether the next move starts at `at` with no space before it, or a novelty's `N` stands there.
    fn starts_glued_move(&self, at: usize) -> bool {
        let may_promote = matches!(self.char(at - 1), '1' | '8' | '=' | '/' | '(');
        if is_figurine(self.char(at)) && !may_promote {
            return true;
        }
        let is_piece = self.char(at).is_uppercase() || is_figurine(self.char(at));
        let is_move = is_piece
            && matches!(self.rest(at + 1), ['a'..='h' | 'x', 'a'..='h' | '1'..='8' | 'x', ..]);
        let is_novelty =
            self.char(at) == 'N' && !self.char(at + 1).is_alphanumeric() && !may_promote;
        self.medium == Medium::Print && self.char(at - 1) != '-' && (is_move || is_novelty)
    }
}
