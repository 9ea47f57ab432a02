//! Reads diagrams: find each board, classify its squares, read its set, and make a position.

mod assignment;
mod board;
mod classes;
mod classify;
mod detect;
mod familiarity;
mod frame;
mod glyphs;
mod habits;
mod highlight;
mod junctions;
mod lattice;
mod margins;
mod order;
mod paint;
mod position;
mod rules;
mod shared_set;
mod show_through;

use self::board::Outcome;
use self::frame::Frame;
pub(crate) use self::position::{faults, fen};
pub(crate) use self::shared_set::KnownSet;
use crate::finding::error::{Error, Result};
use crate::finding::{Corners, Diagram};
use crate::input::Page;
use crate::read::networks::Networks;
use crate::read::options::Options;

/// On a page with a board narrower than this share of it, an empty board is a blank to draw in.
const SMALL_BOARD: f32 = 0.4;

/// The boards on a page.
#[derive(Default)]
pub(crate) struct Boards {
    /// In reading order.
    pub diagrams: Vec<Diagram>,
    /// Whether the page shows a real board with standing pieces, which gives no position.
    pub has_real_board: bool,
}

pub(crate) fn read_page(networks: &Networks, options: &Options, page: &Page) -> Result<Boards> {
    let mut boards = Boards::default();
    for frame in detect::boards(&networks.junctions, &page.grey)? {
        match board::read_found(networks, options, page, frame)? {
            Outcome::Diagram(diagram) => boards.diagrams.push(*diagram),
            Outcome::RealBoard => boards.has_real_board = true,
            Outcome::NoBoard => {}
        }
    }
    let size = page.grey.size();
    let is_small =
        |diagram: &Diagram| page.quad(&diagram.corners).width() < SMALL_BOARD * size.x.min(size.y);
    if boards.diagrams.iter().any(is_small) {
        boards.diagrams.retain(|diagram| diagram.board().occupied().any());
    }
    KnownSet::default().share(&mut boards.diagrams);
    order::sort(&mut boards.diagrams);
    Ok(boards)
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
    let fit = detect::refined(&networks.junctions, &page.grey, rough)?;
    board::read_given(networks, options, page, fit.map_or(rough, |fit| fit.frame))
}
