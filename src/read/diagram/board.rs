//! Makes a diagram of one board.

use log::debug;
use shakmaty::{Board, Color};

use super::assignment::{Assignment, assign};
use super::classes::{self, Reading};
use super::classify::{self, Squares};
use super::frame::Frame;
use super::paint::Paints;
use super::position::{self, checked_side, faults, fen};
use super::{glyphs, highlight, margins, rules, show_through};
use crate::finding::error::Result;
use crate::finding::{Clue, Diagram, Glyph, Reason, Status, sure};
use crate::input::Page;
use crate::read::networks::Networks;
use crate::read::options::Options;
use crate::vision::Quad;

/// Pieces that favour neither way up by this probability leave the facing in doubt.
const CLEAR_FACING: f32 = 0.75;
/// The log-odds from which a board is taken for a real one. They are low because real boards
/// were rare in training; diagrams, even in raised sets, stay below -5.
const REAL_BOARD: f32 = -3.0;
/// An unshaded grid with a legal position on it is a diagram from this confidence on.
const LEAST_UNSHADED: f32 = 0.01;
/// So much of a square may lie outside the picture before the board counts as cut off.
const MOST_CUT_OFF: f32 = 0.4;

/// What a grid of eight by eight turns out to be.
pub(super) enum Outcome {
    Diagram(Box<Diagram>),
    RealBoard,
    NoBoard,
}

/// Reads a board that the detector has found, unless it is something else.
pub(super) fn read_found(
    networks: &Networks,
    options: &Options,
    page: &Page,
    frame: Frame,
) -> Result<Outcome> {
    let squares = classified(networks, options, page, frame)?;
    if show_through::is_show_through(page, &squares) {
        debug!("a faint board is taken to show through from the back of the page");
        return Ok(Outcome::NoBoard);
    }
    let is_shaded = squares.has_dark_corner.is_some();
    if is_shaded && squares.real_board > REAL_BOARD {
        debug!("a board is taken for a real one, by log-odds of {:.1}", squares.real_board);
        return Ok(Outcome::RealBoard);
    }
    let diagram = diagram(networks, options, page, &squares)?;
    if !is_shaded && !holds_chess(&diagram) {
        debug!("an unshaded grid holds no chess, and is taken for a table");
        return Ok(Outcome::NoBoard);
    }
    Ok(Outcome::Diagram(Box::new(diagram)))
}

/// Reads whatever lies within a frame that a person has given.
pub(super) fn read_given(
    networks: &Networks,
    options: &Options,
    page: &Page,
    frame: Frame,
) -> Result<Diagram> {
    diagram(networks, options, page, &classified(networks, options, page, frame)?)
}

fn classified(
    networks: &Networks,
    options: &Options,
    page: &Page,
    frame: Frame,
) -> Result<Squares> {
    let frame = frame.turned(options.rotation.unwrap_or_default().into());
    classify::squares(&networks.squares, page, frame, options.rotation.is_none())
}

/// Whether there is a position such as games have, or else several pieces beyond doubt.
fn holds_chess(diagram: &Diagram) -> bool {
    let is_legal = rules::breaches(diagram.board()).is_empty();
    let needed = if is_legal { LEAST_UNSHADED } else { sure::BOARD };
    diagram.board().occupied().more_than_one() && diagram.confidence >= needed
}

fn diagram(
    networks: &Networks,
    options: &Options,
    page: &Page,
    squares: &Squares,
) -> Result<Diagram> {
    let frame = &squares.pose.frame;
    let mut beliefs = squares.beliefs;
    let paints = Paints::find(page, frame, &beliefs);
    if let Some(paints) = &paints {
        debug!("the sides are told apart by hue");
        paints.inform(&mut beliefs);
    }
    let sides = paints.as_ref().map_or([None; 64], |paints| paints.sides);
    let glyphs = glyphs::group(&squares.picture, &beliefs, &sides);
    let assignment = assign(&glyphs);
    log_set(&glyphs, &assignment);
    let margins = margins::read(&networks.margins, page, &squares.pose)?;
    let facing = facing(networks, options, margins.white_at_bottom, &assignment.reading)?;
    debug!("White is at the bottom: {}, from {:?}", facing.white_at_bottom, facing.clue);
    let board = classes::board(&assignment.reading, facing.white_at_bottom);
    let last_mover = highlight::last_mover(page, frame, &assignment.reading);
    let (turn, turn_from) = turn(options, &board, margins.marker, last_mover)
        .unwrap_or((Color::from_white(facing.white_at_bottom), Clue::Bottom));

    let mut reasons = Vec::new();
    if !facing.is_clear {
        reasons.push(Reason::UnclearFacing);
    }
    if !squares.has_clear_colours {
        reasons.push(Reason::UnclearColours);
    }
    if paints.is_some_and(|paints| !paints.is_clear) {
        reasons.push(Reason::UnclearSides);
    }
    if is_cut_off(page, frame) {
        reasons.push(Reason::BoardCutOff);
    }
    reasons.extend(faults(&board, turn));
    let diagram = Diagram {
        sources: vec![page.source().clone()],
        status: Status::Check,
        confidence: assignment.confidence,
        fen: fen(&board, turn),
        white_at_bottom: facing.white_at_bottom,
        corners: page.corners(&frame.corners()),
        facing_from: facing.clue,
        turn_from,
        number: None,
        caption: None,
        doubts: position::doubts(&assignment, facing.white_at_bottom),
        notes: Vec::new(),
        reasons,
        glyphs,
    };
    Ok(diagram.assessed())
}

/// Logs where the set and the rules have overruled the model.
fn log_set(glyphs: &[Glyph], assignment: &Assignment) {
    for glyph in glyphs {
        let class = assignment.reading[glyph.squares[0]];
        if glyph.belief[class] < classes::certainty(&glyph.belief) {
            debug!(
                "the glyph on the squares {:?} is read as {:?}, which the model gives {:.4}",
                glyph.squares,
                classes::piece(class).map_or('.', |piece| piece.char()),
                glyph.belief[class],
            );
        }
    }
}

struct Facing {
    white_at_bottom: bool,
    clue: Clue,
    is_clear: bool,
}

fn facing(
    networks: &Networks,
    options: &Options,
    by_coordinates: Option<bool>,
    reading: &Reading,
) -> Result<Facing> {
    if let Some(side) = options.bottom {
        return Ok(Facing { white_at_bottom: side.is_white(), clue: Clue::Given, is_clear: true });
    }
    if let Some(white_at_bottom) = by_coordinates {
        return Ok(Facing { white_at_bottom, clue: Clue::Coordinates, is_clear: true });
    }
    let white = position::white_at_bottom(&networks.facing, reading)?;
    let is_clear = white.max(1.0 - white) >= CLEAR_FACING;
    Ok(Facing { white_at_bottom: white >= 0.5, clue: Clue::Pieces, is_clear })
}

/// The side to move by the best clue, if there is any.
fn turn(
    options: &Options,
    board: &Board,
    marker: Option<Color>,
    last_mover: Option<Color>,
) -> Option<(Color, Clue)> {
    let clues = [
        (options.turn, Clue::Given),
        (checked_side(board), Clue::Check),
        (marker, Clue::Marker),
        (last_mover.map(Color::other), Clue::Highlight),
    ];
    clues.into_iter().find_map(|(side, clue)| Some((side?, clue)))
}

fn is_cut_off(page: &Page, frame: &Frame) -> bool {
    let in_view = Quad::rectangle(0.0, 0.0, page.extent().x, page.extent().y);
    let needed =
        Quad::rectangle(MOST_CUT_OFF, MOST_CUT_OFF, 8.0 - MOST_CUT_OFF, 8.0 - MOST_CUT_OFF);
    needed.0.into_iter().any(|corner| !in_view.contains(frame.place(corner)))
}
