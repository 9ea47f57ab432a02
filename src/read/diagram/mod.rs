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
use crate::input::{Figure, Page};
use crate::read::networks::Networks;
use crate::read::options::Options;
use crate::vision::Quad;

/// On a page with a board narrower than this share of it, an empty board is a blank to draw in.
const SMALL_BOARD: f32 = 0.4;

/// A box that a person draws may be too large or too small on each side by these shares of it.
const MARKED_MARGINS: [f32; 3] = [0.05, -0.06, 0.1];

/// The boards on a page.
#[derive(Default)]
pub(crate) struct Boards {
    /// In reading order.
    pub diagrams: Vec<Diagram>,
    /// Whether the page shows a real board with standing pieces, which gives no position.
    pub has_real_board: bool,
}

impl Boards {
    fn add(
        &mut self,
        networks: &Networks,
        options: &Options,
        page: &Page,
        frames: Vec<Frame>,
    ) -> Result<()> {
        for frame in frames {
            match board::read_found(networks, options, page, frame)? {
                Outcome::Diagram(diagram) => self.diagrams.push(*diagram),
                Outcome::RealBoard => self.has_real_board = true,
                Outcome::NoBoard => {}
            }
        }
        Ok(())
    }
}

pub(crate) fn read_page(networks: &Networks, options: &Options, page: &Page) -> Result<Boards> {
    let mut boards = Boards::default();
    match &page.figures {
        None => boards.add(
            networks,
            options,
            page,
            detect::boards(&networks.junctions, page.grey())?,
        )?,
        Some(figures) => {
            for Figure { bounds, view } in figures {
                // The margin of one figure may show another.
                let own = view.quad(&page.corners(&bounds.quad()));
                let mut frames = detect::boards(&networks.junctions, view.grey())?;
                frames.retain(|frame| own.contains(frame.corners().centre()));
                boards.add(networks, options, view, frames)?;
            }
            for diagram in &mut boards.diagrams {
                diagram.sources = vec![page.source().clone()];
            }
        }
    }
    let size = page.extent();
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
    let marked = page.quad(corners);
    let frame_at = |margin: f32| {
        let inner = Quad::rectangle(margin, margin, 1.0 - margin, 1.0 - margin);
        Frame::from_corners(&inner.map(|at| marked.at(at.x, at.y)))
    };
    let rough = Frame::from_corners(&marked)
        .ok_or_else(|| Error::Invalid("the corners enclose nothing".into()))?;
    for guess in [rough].into_iter().chain(MARKED_MARGINS.into_iter().filter_map(frame_at)) {
        if let Some(fit) = detect::refined(&networks.junctions, page.grey(), guess)? {
            return board::read_given(networks, options, page, fit.frame);
        }
    }
    board::read_given(networks, options, page, rough)
}
