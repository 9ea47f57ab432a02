//! Words that are moves or move numbers only in the right company.

use super::lexer::is_figurine;
use super::token::{Kind, Token};

/// Whether a word that is no proper move might be an abbreviated or misprinted one.
pub(super) fn could_be_a_move(word: &[char]) -> bool {
    let file = |symbol: &char| matches!(symbol, 'a'..='h');
    match word {
        [a, b] | [a, 'x', b] if file(a) && file(b) => (*a as u32).abs_diff(*b as u32) == 1,
        [a, 'x', b] => a.is_uppercase() && b.is_uppercase(),
        [a, 'l'] | [_, a, 'l'] | [_, _, a, 'l'] if file(a) => {
            word.len() == 2 || word[0].is_uppercase() || word[1] == 'x'
        }
        [first, rest @ ..]
            if first.is_ascii_uppercase()
                && rest.len() < 7
                && rest
                    .windows(2)
                    .any(|pair| matches!(pair[0], '-' | 'x') && pair[1].is_ascii_uppercase()) =>
        {
            true
        }
        _ if word.iter().all(char::is_ascii_digit) => {
            matches!(word.len(), 4 | 5) && word.iter().all(|digit| matches!(digit, '1'..='8'))
        }
        _ => {
            (2..=7).contains(&word.len())
                && (word.iter().any(|&symbol| is_figurine(symbol))
                    || !word[0].is_ascii_digit() && word.iter().any(char::is_ascii_digit))
        }
    }
}

/// Decides, by their neighbours, which doubtful words are moves and which figures are move numbers.
pub(super) fn settle_maybes(tokens: &mut [Token], folded: &[char]) {
    let is_numeral = |token: &Token| {
        matches!(token.kind, Kind::Maybe(_)) && folded[token.span.start].is_ascii_digit()
    };
    let is_iccf = tokens.iter().filter(|token| is_numeral(token)).count()
        > tokens.iter().filter(|token| matches!(token.kind, Kind::Move(_))).count().max(1);
    for at in 0..tokens.len() {
        let Kind::Maybe(written) = tokens[at].kind.clone() else { continue };
        let before = tokens[..at].iter().rev().take(4).find(|token| {
            !matches!(token.kind, Kind::Nag(_) | Kind::Line | Kind::Comma | Kind::Comment(_))
        });
        let follows_moves =
            before.is_some_and(|token| matches!(token.kind, Kind::Number(_) | Kind::Move(_)));
        let prose_follows = tokens.get(at + 1).is_some_and(|token| token.kind == Kind::Word);
        let is_move =
            if is_numeral(&tokens[at]) { is_iccf } else { follows_moves && !prose_follows };
        tokens[at].kind = if is_move { Kind::Move(written) } else { Kind::Word };
    }
    for at in (0..tokens.len()).rev() {
        let next = tokens[at + 1..]
            .iter()
            .take(4)
            .find(|token| !token.is_break() && !matches!(token.kind, Kind::Comment(_)));
        let is_marked = folded[tokens[at].span.clone()].contains(&'.');
        let on_its_line = tokens.get(at + 1).is_some_and(|token| token.kind != Kind::Paragraph);
        let leads_a_move = next.is_some_and(|next| {
            matches!(next.kind, Kind::Move(_)) && (is_marked || on_its_line)
                || is_marked && matches!(next.kind, Kind::Number(_) | Kind::Result(_))
        });
        if matches!(tokens[at].kind, Kind::Number(_)) && !leads_a_move {
            tokens[at].kind = Kind::Word;
        }
    }
}
