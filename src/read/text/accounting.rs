//! Finds what looks like chess in a game's prose. A game with such a leftover is not `sure`.

use std::ops::Range;

use super::score::Score;
use super::token::Kind;
use crate::chess::notation::words;

/// A lone word of at most this many characters, where a move would stand, may be a damaged one.
const LONGEST_MOVE: usize = 8;
/// Damage may have broken a move into so many words.
const MOST_PIECES: usize = 3;

/// The first of `tokens` that may be a move, or the number of one. They are the prose before `next_ply`.
pub(super) fn first_leftover(
    score: &Score,
    tokens: Range<usize>,
    next_ply: usize,
) -> Option<usize> {
    let is_word = |at: usize| score.tokens.get(at).is_some_and(|token| token.is_prose());
    let is_leftover = |&at: &usize| {
        let follows_word = is_word(at.wrapping_sub(1));
        match score.tokens[at].kind {
            // Prose names squares all the time: "the d5 square".
            Kind::Move(_) => score.chars(at).len() > 2 || !follows_word || !is_word(at + 1),
            Kind::LoneNumber(ply) => {
                next_ply > 0 && (!follows_word || ply / 2 == next_ply.div_ceil(2))
            }
            // An empty row: the next number follows at once.
            Kind::Number(ply) if next_ply > 0 && ply / 2 == next_ply.div_ceil(2) => {
                let next = score.tokens[at + 1..].iter().find(|token| !token.is_break());
                next.is_some_and(|next| matches!(next.kind, Kind::Number(later) if later > ply + 1))
            }
            Kind::Word => next_ply > 0 && stands_for_move(score, at, tokens.start),
            _ => false,
        }
    };
    tokens.clone().find(is_leftover)
}

/// Whether the word at `at` is among a few that stand right after a move and before the next number or
/// the result, and do not read as words.
fn stands_for_move(score: &Score, at: usize, prose_start: usize) -> bool {
    let is_filler = |token: &usize| {
        matches!(
            score.tokens[*token].kind,
            Kind::Line | Kind::Paragraph | Kind::Comment(_) | Kind::Nag(_)
        )
    };
    let mut ahead = (at..score.tokens.len()).filter(|token| !is_filler(token)).peekable();
    let next_word = || ahead.next_if(|&token| score.tokens[token].is_prose());
    let words: Vec<usize> = std::iter::from_fn(next_word).take(MOST_PIECES + 1).collect();
    let after = ahead.next().map(|token| &score.tokens[token].kind);
    let is_before_moves =
        matches!(after, None | Some(Kind::Result(_) | Kind::Number(_) | Kind::Tag(..)));
    let text: String = words.iter().flat_map(|&token| score.chars(token)).collect();
    let vowels = text
        .chars()
        .filter(|&letter| "aeiouyAEIOUY".contains(letter) || !letter.is_ascii())
        .count();
    let reads_as_word =
        text.chars().all(char::is_alphabetic) && text.chars().count() > 3 && vowels > 0;
    at == prose_start
        && words.len() <= MOST_PIECES
        && is_before_moves
        && text.chars().count() <= LONGEST_MOVE
        && !reads_as_word
        && words::sign(&text.to_lowercase()).is_none()
}
