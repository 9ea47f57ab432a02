//! Words that are moves or move numbers only in the right company.

use crate::chess::notation::symbols::is_figurine;
use crate::read::text::token::{Kind, Token};

/// A word's company is looked for among so many tokens on each side.
const REACH: usize = 4;

/// Whether a word that is no proper move might be an abbreviated or misprinted one.
pub(super) fn could_be_a_move(word: &[char]) -> bool {
    let is_file = |symbol: &char| matches!(symbol, 'a'..='h');
    let has_link = |pair: &[char]| matches!(pair[0], '-' | 'x') && pair[1].is_ascii_uppercase();
    match word {
        // `ed`, `exd`
        [a, b] | [a, 'x', b] if is_file(a) && is_file(b) => (*a as u32).abs_diff(*b as u32) == 1,
        // `BxN`
        [a, 'x', b] => a.is_uppercase() && b.is_uppercase(),
        // `Rel`, with OCR's l for 1
        [a, 'l'] | [_, a, 'l'] | [_, _, a, 'l'] if is_file(a) => {
            word.len() == 2 || word[0].is_uppercase() || word[1] == 'x'
        }
        // A garbled descriptive move
        [first, rest @ ..]
            if first.is_ascii_uppercase() && rest.len() < 7 && rest.windows(2).any(has_link) =>
        {
            true
        }
        // `5254`
        _ if word.iter().all(char::is_ascii_digit) => {
            matches!(word.len(), 4 | 5) && word.iter().all(|digit| matches!(digit, '1'..='8'))
        }
        _ => {
            let has_digit = !word[0].is_ascii_digit() && word.iter().any(char::is_ascii_digit);
            (2..=7).contains(&word.len())
                && (has_digit || word.iter().any(|&symbol| is_figurine(symbol)))
        }
    }
}

/// Makes each doubtful word a move or prose.
pub(super) fn settle_maybes(tokens: &mut [Token], folded: &[char]) {
    let is_numeral = |token: &Token| {
        matches!(token.kind, Kind::Maybe(_)) && folded[token.span.start].is_ascii_digit()
    };
    let moves = tokens.iter().filter(|token| matches!(token.kind, Kind::Move(_))).count();
    let is_iccf = tokens.iter().filter(|token| is_numeral(token)).count() > moves.max(1);
    for at in 0..tokens.len() {
        let Kind::Maybe(written) = &tokens[at].kind else { continue };
        let written = written.clone();
        let is_filler = |token: &&Token| {
            matches!(token.kind, Kind::Nag(_) | Kind::Line | Kind::Comma | Kind::Comment(_))
        };
        let before = tokens[..at].iter().rev().take(REACH).find(|token| !is_filler(token));
        let follows_moves =
            before.is_some_and(|token| matches!(token.kind, Kind::Number(_) | Kind::Move(_)));
        let prose_follows = tokens.get(at + 1).is_some_and(|token| token.kind == Kind::Word);
        let is_move =
            if is_numeral(&tokens[at]) { is_iccf } else { follows_moves && !prose_follows };
        tokens[at].kind = if is_move { Kind::Move(written) } else { Kind::Word };
    }
}

/// Takes their meaning from the numbers that lead no move.
pub(super) fn settle_numbers(tokens: &mut [Token], folded: &[char]) {
    for at in (0..tokens.len()).rev() {
        let Kind::Number(ply) = tokens[at].kind else { continue };
        let is_filler = |token: &&Token| token.is_break() || matches!(token.kind, Kind::Comment(_));
        let next = tokens[at + 1..].iter().take(REACH).find(|token| !is_filler(token));
        let is_marked = folded[tokens[at].span.clone()].contains(&'.');
        let ends_paragraph = tokens.get(at + 1).is_none_or(|token| token.kind == Kind::Paragraph);
        let leads_a_move = match next.map(|next| &next.kind) {
            Some(Kind::Move(_)) => is_marked || !ends_paragraph,
            Some(Kind::Number(_) | Kind::Result(_)) => is_marked,
            _ => false,
        };
        if !leads_a_move {
            tokens[at].kind = if is_marked { Kind::LoneNumber(ply) } else { Kind::Word };
        }
    }
}
