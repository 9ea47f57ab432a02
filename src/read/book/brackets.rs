//! Pairs the brackets of a book. Print loses some, and `a)` closes none.

use std::ops::Range;

use crate::read::text::{Kind, Token};

/// Round brackets that stay open over this many characters have lost their partner.
const LONGEST_ROUND: usize = 2500;
/// Brackets nest no deeper than this; older ones are then taken to have lost their partner.
const DEEPEST: usize = 24;

/// The positions of each opening bracket and its closing one, by the first.
pub(super) fn pairs(
    text: &[char],
    tokens: &[Token],
    is_scanned: impl Fn(usize) -> bool,
) -> Vec<Range<usize>> {
    let mut pairs = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    let leads_move = |index: usize| {
        let next = tokens.get(index + 1).map(|next| &next.kind);
        matches!(next, Some(Kind::Number(_) | Kind::Move(_)))
    };
    for (index, token) in tokens.iter().enumerate() {
        let at = token.span.start;
        // A bracket that stands alone is a misread bar or rule.
        let is_space = |at: usize| text.get(at).is_none_or(|symbol| symbol.is_whitespace());
        if is_scanned(at)
            && text[at] == '['
            && is_space(at.wrapping_sub(1))
            && is_space(at + 1)
            && !leads_move(index)
        {
            continue;
        }
        match token.kind {
            Kind::Open(_) => {
                if open.len() == DEEPEST {
                    open.remove(0);
                }
                open.push(at);
            }
            Kind::Close if text[at] == ']' => {
                if let Some(index) = open.iter().rposition(|&opener| text[opener] == '[') {
                    pairs.push(open[index]..at);
                    open.truncate(index);
                }
            }
            Kind::Close if !ends_label(text, at) => {
                let is_partner =
                    |opener: &mut usize| text[*opener] == '(' && at - *opener < LONGEST_ROUND;
                if let Some(opener) = open.pop_if(is_partner) {
                    pairs.push(opener..at);
                }
            }
            _ => {}
        }
    }
    pairs.sort_by_key(|pair| pair.start);
    pairs
}

/// Whether the bracket at `at` ends the label of an outline, such as `a)` or `B12)`, that starts a line.
fn ends_label(text: &[char], at: usize) -> bool {
    let length =
        text[..at].iter().rev().take_while(|symbol| symbol.is_ascii_alphanumeric()).count();
    let starts_line = at == length || text[at - length - 1] == '\n';
    let is_square = matches!(text[at - length..at], [.., 'a'..='h', '3'..='8']);
    (1..=3).contains(&length)
        && starts_line
        && !is_square
        && text.get(at + 1) == Some(&' ')
        && text[at - length..at].iter().skip(1).all(char::is_ascii_digit)
}
