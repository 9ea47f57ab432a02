//! Reads books: layout, lines and print for each page; then the games, with their diagrams.

mod caption;
mod figurines;
mod layer;
mod layout;
mod lines;
mod page;
mod volume;
mod witness;

use shakmaty::{Board, Position};

pub(crate) use self::caption::apply as read_captions;
pub use self::page::PrintedPage;
pub(crate) use self::page::read as read_page;
use self::volume::Volume;
use crate::finding::MoveNumber;
use crate::finding::Reason;
use crate::finding::{Diagram, Finding, Game, Ply};
use crate::read::options::Options;
use crate::read::text;

/// The annotation glyph that puts a diagram after a move.
const DIAGRAM_NAG: u8 = 201;

/// The games in `pages`, and the diagrams that belong to none, in reading order.
pub(crate) fn read(options: &Options, pages: &[PrintedPage]) -> Vec<Finding> {
    let volume = Volume::new(pages);
    let mut findings: Vec<(usize, Finding)> = Vec::new();
    for (mut game, span) in text::read_score(options, &volume.text, Some(&volume)) {
        let mut claimed = volume.claimed();
        let shown = volume.diagrams.iter().enumerate().filter(|(_, (at, _))| span.contains(at));
        let boards: Vec<Board> =
            game.positions().map(|position| position.board().clone()).collect();
        for (index, (_, diagram)) in shown {
            if !claimed.contains(&index) && place_diagram(&mut game, &boards, diagram) {
                claimed.insert(index);
            }
        }
        let used = |pick: fn(usize, usize) -> usize| {
            game.moves.iter().flat_map(|ply| &ply.places).map(|place| place.source).reduce(pick)
        };
        let (first, mut last) =
            (used(usize::min).unwrap_or(volume.page_at(span.start)), used(usize::max).unwrap_or(0));
        last = last.max(first);
        renumber(&mut game.moves, first, &mut last);
        game.sources = pages[first..=last].iter().map(|page| page.source.clone()).collect();
        findings.push((span.start, Finding::Game(game.assessed())));
    }
    let claimed = volume.claimed();
    let alone = volume.diagrams.iter().enumerate().filter(|(index, _)| !claimed.contains(index));
    findings.extend(alone.map(|(_, &(at, diagram))| (at, Finding::Diagram(diagram.clone()))));
    findings.sort_by_key(|&(at, _)| at);
    findings.into_iter().map(|(_, finding)| finding).collect()
}

/// Marks the move after which `diagram` stands, if it shows this game. The moves settle its doubtful squares.
fn place_diagram(game: &mut Game, boards: &[Board], diagram: &Diagram) -> bool {
    let mut turned = diagram.board().clone();
    turned.rotate_180();
    let distance = |board: &Board| {
        witness::distance(board, diagram.board()).min(witness::distance(board, &turned))
    };
    let Some((index, board)) = boards
        .iter()
        .enumerate()
        .min_by_key(|(_, board)| distance(board))
        .filter(|_| !game.moves.is_empty())
    else {
        return false;
    };
    let is_settled = |square| {
        board.piece_at(square) == diagram.board().piece_at(square)
            || diagram.doubts.iter().any(|doubt| doubt.square == square)
    };
    let agrees = distance(board) == 0 || shakmaty::Square::ALL.into_iter().all(is_settled);
    if agrees {
        index
            .checked_sub(1)
            .map(|ply| &mut game.moves[ply].nags)
            .filter(|nags| !nags.contains(&DIAGRAM_NAG))
            .into_iter()
            .for_each(|nags| nags.push(DIAGRAM_NAG));
    } else if distance(board) == 1 {
        game.reasons
            .push(Reason::DiagramDiffers { ply: MoveNumber(game.state_before(0).ply() + index) });
    }
    agrees
}

/// Makes places count from the game's first page, and finds the last page that they reach.
fn renumber(moves: &mut [Ply], first: usize, last: &mut usize) {
    for ply in moves {
        ply.places.retain(|place| place.source >= first);
        for place in &mut ply.places {
            *last = place.source.max(*last);
            place.source -= first;
        }
        ply.variations.iter_mut().for_each(|line| renumber(&mut line.moves, first, last));
    }
}
