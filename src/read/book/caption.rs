//! Reads the words above and below a diagram: its number, and who is to move.

use shakmaty::Color;

use super::lines::Marks;
use super::page::Item;
use crate::chess::notation::words;
use crate::finding::error::Result;
use crate::finding::{Clue, Diagram};
use crate::input::Page;
use crate::read::networks::Networks;
use crate::vision::{Quad, View};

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
const TITLES: &[&str] = &[
    "diagram",
    "diagramm",
    "diagramme",
    "diagrama",
    "diagramma",
    "no",
    "nr",
    "position",
    "problem",
    "puzzle",
    "exercise",
    "aufgabe",
    "example",
    "диаграмма",
];

fn side_to_move(caption: &str) -> Option<Color> {
    let words: Vec<String> = words::of(caption).collect();
    let at = words
        .iter()
        .position(|word| words::side(word).is_some())
        .filter(|&at| at < 4 && words.len() < 10)?;
    words[at.saturating_sub(2)..]
        .iter()
        .take(5)
        .any(|word| MOVES.contains(&word.as_str()))
        .then(|| words::side(&words[at]))?
}

/// The number in `12`, `(12)`, `Diagram 12` or `12. White to move`.
fn number(caption: &str) -> Option<u32> {
    let mut parts = caption
        .split(|symbol: char| !symbol.is_alphanumeric())
        .filter(|part| !part.is_empty())
        .peekable();
    let is_titled = parts.next_if(|part| TITLES.contains(&part.to_lowercase().as_str())).is_some();
    let number = parts.next()?.parse().ok()?;
    let next = parts.next();
    (next.is_none()
        || side_to_move(caption).is_some()
        || is_titled && next.is_some_and(|next| next.parse::<u32>().is_err()))
    .then_some(number)
}

/// Lets the captions on `page` number each diagram and set its side to move.
pub(crate) fn apply(networks: &Networks, page: &Page, diagrams: &mut [Diagram]) -> Result<()> {
    /// The size of a board at which its captions are searched for.
    const BOARD: f32 = 400.0;
    let boards: Vec<Quad> = diagrams.iter().map(|diagram| page.quad(&diagram.corners)).collect();
    let size = page.grey.size();
    for (diagram, board) in diagrams.iter_mut().zip(&boards) {
        let mut captions: Vec<(f32, String)> = Vec::new();
        for (top, bottom, edge) in [(-0.22, 0.0, 0.0), (1.0, 1.3, 1.0)] {
            let (strip, across) = (
                Quad::rectangle(-0.1, top, 1.1, bottom).map(|at| board.at(at.x, at.y)),
                board.at(1.0, edge) - board.at(0.0, edge),
            );
            if !Quad::rectangle(0.0, 0.0, size.x, size.y).contains(strip.at(0.5, 0.6 - 0.2 * edge))
            {
                continue;
            }
            let view = View::around(strip.0, across.y.atan2(across.x), BOARD / board.width());
            let marks = Marks::find(&page.grey, view, &boards);
            for line in marks.blocks().iter().flatten().filter(|line| line.marks.len() < 50) {
                let centre = view.place(line.bounds.centre());
                let distance = |board: &Quad| {
                    board.at(0.5, 0.0).distance(centre).min(board.at(0.5, 1.0).distance(centre))
                };
                // A caption between two boards belongs to the nearer.
                if boards.iter().all(|other| distance(other) >= distance(board))
                    && let Item::Line(read) = marks.read(&networks.print, &page.grey, line)?
                    && read.certainty > 0.9
                {
                    captions.push((distance(board), read.text().into_iter().collect()));
                }
            }
        }
        captions.sort_by(|a, b| a.0.total_cmp(&b.0));
        diagram.number = captions.iter().find_map(|(_, caption)| number(caption));
        if let Some(side) = captions
            .iter()
            .find_map(|(_, caption)| side_to_move(caption))
            .filter(|_| !matches!(diagram.turn_from, Clue::Given | Clue::Check))
        {
            (diagram.fen, diagram.turn_from) =
                (crate::read::diagram::fen(diagram.board(), side), Clue::Caption);
        }
    }
    Ok(())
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
        assert_eq!(side_to_move("Trait aux Noirs"), Some(Color::Black));
        assert_eq!((number("12. Nf3"), side_to_move("White is better")), (None, None));
    }
}
