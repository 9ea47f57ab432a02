//! What the words of a caption say: the diagram's number, and who is to move.

use shakmaty::Color;

use crate::chess::notation::words;
use crate::read::text::{Kind, heading, tokens_with_stand_ins};

/// Words that, beside the name of a side, say that it moves.
const MOVES: &[&str] = &[
    "move",
    "moves",
    "play",
    "plays",
    "mates",
    "mate",
    "wins",
    "win",
    "draws",
    "zug",
    "zuge",
    "zieht",
    "gewinnt",
    "trait",
    "jouent",
    "juegan",
    "juguen",
    "mueven",
    "muove",
    "tratto",
    "jogam",
    "zet",
    "speelt",
    "drar",
    "trekket",
    "tahu",
    "ruch",
    "ход",
    "начинают",
];

/// The side in "Black to play and win" or "Trait aux Noirs".
pub(super) fn side_to_move(caption: &str) -> Option<Color> {
    /// A longer line, or one that names a side later, is prose.
    const MOST_WORDS: usize = 9;
    const LATEST_SIDE: usize = 3;
    /// The verb stands within so many words of the side.
    const REACH: usize = 2;
    let words: Vec<String> = words::of(caption).collect();
    let (at, side) =
        words.iter().enumerate().find_map(|(at, word)| Some((at, words::side(word)?)))?;
    let mut near = words.iter().take(at + REACH + 1).skip(at.saturating_sub(REACH));
    let has_verb = near.any(|word| MOVES.contains(&word.as_str()));
    if has_verb && at <= LATEST_SIDE && words.len() <= MOST_WORDS { Some(side) } else { None }
}

/// The number in `12`, `(12)`, `Diagram 12`, `- 12 -` or `12. White to move`.
pub(super) fn number(caption: &str) -> Option<u32> {
    if starts_with_move_number(caption) {
        return None;
    }
    let parts = caption.split(|symbol: char| !symbol.is_alphanumeric());
    let mut parts = parts.filter(|part| !part.is_empty()).peekable();
    let is_titled = parts.next_if(|part| words::titles_diagram(&part.to_lowercase())).is_some();
    let number = parts.next()?.parse().ok()?;
    let is_label = match parts.next() {
        None => true,
        Some(next) if next.parse::<u32>().is_ok() => false,
        Some(_) => is_titled || side_to_move(caption).is_some() || heading::names_players(caption),
    };
    if is_label { Some(number) } else { None }
}

/// Whether the first number in a line is a move's, as in `Solution: 35 Rh4+`.
fn starts_with_move_number(line: &str) -> bool {
    let symbols: Vec<char> = line.chars().collect();
    let tokens = tokens_with_stand_ins(&symbols);
    let mut from_number =
        tokens.iter().skip_while(|token| !symbols[token.span.start].is_ascii_digit());
    let mut kind = || from_number.next().map(|token| &token.kind);
    matches!((kind(), kind()), (Some(Kind::Number(_)), Some(Kind::Move(_))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn captions_give_a_number_and_a_side() {
        assert_eq!(
            (number("12. Black to play and win"), side_to_move("12. Black to play and win")),
            (Some(12), Some(Color::Black))
        );
        assert_eq!(
            (number("Diagramm 7"), side_to_move("Weiß am Zug")),
            (Some(7), Some(Color::White))
        );
        assert_eq!(number("Solution: 35 Rh4+ Qh5"), None);
        assert_eq!(side_to_move("Trait aux Noirs"), Some(Color::Black));
        assert_eq!((number("12. Nf3"), side_to_move("White is better")), (None, None));
    }
}
