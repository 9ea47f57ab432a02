//! Reads diagrams: detect, rectify, classify, and make a position of it.

mod classify;
mod clues;
mod detect;
mod lattice;
mod position;
mod rules;

use shakmaty::Color;

use self::classify::{Beliefs, piece};
use self::lattice::Frame;
pub(crate) use self::position::{faults, fen};
use self::rules::Reading;
use crate::finding::error::{Error, Result};
use crate::finding::{Candidate, Clue, Corners, Diagram, Doubt, Status, square_at};
use crate::finding::{Reason, sure};
use crate::input::Page;
use crate::read::networks::Networks;
use crate::read::options::Options;
use crate::vision::{Point, Quad};

/// Pieces that favour neither way up by these odds leave the facing in doubt.
const CLEAR_FACING: f32 = 0.75;

/// Every diagram on a page, in reading order.
pub(crate) fn read_page(
    networks: &Networks,
    options: &Options,
    page: &Page,
) -> Result<Vec<Diagram>> {
    let mut diagrams = Vec::new();
    for frame in detect::boards(&networks.junctions, &page.grey)? {
        let diagram = read_board(networks, options, page, frame)?;
        diagrams.push((page.quad(&diagram.corners), diagram));
    }
    // An empty board beside real ones, or on a scoresheet, is a blank to draw in.
    if diagrams
        .iter()
        .any(|(quad, _)| quad.width() < 0.4 * page.grey.size().x.min(page.grey.size().y))
    {
        diagrams.retain(|(_, diagram)| diagram.board().occupied().any());
    }
    Ok(in_reading_order(diagrams))
}

/// The diagram within corners that a person has given.
pub(crate) fn read_at(
    networks: &Networks,
    options: &Options,
    page: &Page,
    corners: &Corners,
) -> Result<Diagram> {
    let rough = Frame::from_corners(&page.quad(corners))
        .ok_or_else(|| Error::Invalid("the corners enclose nothing".into()))?;
    read_board(
        networks,
        options,
        page,
        detect::refined(&networks.junctions, &page.grey, rough)?.map_or(rough, |fit| fit.frame),
    )
}

fn read_board(
    networks: &Networks,
    options: &Options,
    page: &Page,
    mut frame: Frame,
) -> Result<Diagram> {
    if let Some(turns) = options.rotation {
        frame = frame.turned(turns.into());
    }
    let (frame, beliefs) =
        classify::squares(&networks.squares, &page.grey, frame, options.rotation.is_none())?;
    let (reading, confidence, beliefs) = rules::settle(&beliefs);
    let margins = clues::margins(&networks.margins, &page.grey, &frame)?;
    let mut reasons = Vec::new();

    let (white_at_bottom, facing_from) = match (options.bottom, margins.white_at_bottom) {
        (Some(side), _) => (side.is_white(), Clue::Given),
        (None, Some(white)) => (white, Clue::Coordinates),
        (None, None) => {
            let white = position::white_at_bottom(&networks.facing, &reading)?;
            if white.max(1.0 - white) < CLEAR_FACING {
                reasons.push(Reason::UnclearFacing);
            }
            (white >= 0.5, Clue::Pieces)
        }
    };
    let board = rules::board(&reading, white_at_bottom);
    let turns = [
        (options.turn, Clue::Given),
        (position::checked_side(&board), Clue::Check),
        (margins.marker, Clue::Marker),
        (clues::last_mover(page, &frame, &reading).map(Color::other), Clue::Highlight),
    ];
    let (turn, turn_from) = turns
        .into_iter()
        .find_map(|(side, clue)| Some((side?, clue)))
        .unwrap_or((Color::from_white(white_at_bottom), Clue::Bottom));

    let size = page.grey.size();
    let in_view = Quad::rectangle(0.0, 0.0, size.x, size.y);
    if !Quad::rectangle(0.4, 0.4, 7.6, 7.6)
        .0
        .iter()
        .all(|&corner| in_view.contains(frame.place(corner)))
    {
        reasons.push(Reason::BoardCutOff);
    }
    reasons.extend(faults(&board, turn));
    Ok(Diagram {
        sources: vec![page.source().clone()],
        status: Status::Check,
        confidence,
        fen: fen(&board, turn),
        white_at_bottom,
        corners: page.corners(&frame.corners()),
        facing_from,
        turn_from,
        number: None,
        doubts: if confidence < sure::BOARD {
            doubts(&reading, &beliefs, white_at_bottom)
        } else {
            Vec::new()
        },
        notes: Vec::new(),
        reasons,
    }
    .assessed())
}

/// The least certain squares, worst first.
fn doubts(reading: &Reading, beliefs: &Beliefs, white_at_bottom: bool) -> Vec<Doubt> {
    let certainty = |index: usize| beliefs[index][usize::from(reading[index])];
    let mut squares: Vec<usize> = (0..64).collect();
    squares.sort_by(|&a, &b| certainty(a).total_cmp(&certainty(b)));
    let count = squares.iter().filter(|&&index| certainty(index) < 0.98).count().max(1);
    let doubt = |&index: &usize| {
        let mut classes: Vec<usize> =
            (0..13).filter(|&class| beliefs[index][class] > 0.002).collect();
        classes.sort_by(|&a, &b| beliefs[index][b].total_cmp(&beliefs[index][a]));
        let candidates = classes
            .into_iter()
            .take(4)
            .map(|class| Candidate { piece: piece(class), probability: beliefs[index][class] });
        Doubt { square: square_at(index, white_at_bottom), candidates: candidates.collect() }
    };
    squares[..count].iter().map(doubt).collect()
}

/// Rows from the top and each row from the left; or columns, if the boards form no rows.
fn in_reading_order(mut diagrams: Vec<(Quad, Diagram)>) -> Vec<Diagram> {
    let Some(&(first, _)) = diagrams.first() else { return Vec::new() };
    let (across, down) = (first.0[1] - first.0[0], first.0[3] - first.0[0]);
    // A board's place in board widths, along the page's own axes however the page is turned.
    let place = |quad: &Quad, axis: Point| quad.centre().dot(axis) / axis.dot(axis);
    let in_rows = diagrams.iter().all(|(a, _)| {
        diagrams.iter().all(|(b, _)| !(0.3..0.9).contains(&(place(a, down) - place(b, down)).abs()))
    });
    let (outer, inner) = if in_rows { (down, across) } else { (across, down) };
    diagrams.sort_by(|a, b| place(&a.0, outer).total_cmp(&place(&b.0, outer)));
    for line in diagrams.chunk_by_mut(|a, b| place(&b.0, outer) - place(&a.0, outer) < 0.5) {
        line.sort_by(|a, b| place(&a.0, inner).total_cmp(&place(&b.0, inner)));
    }
    diagrams.into_iter().map(|(_, diagram)| diagram).collect()
}
