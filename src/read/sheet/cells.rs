//! Cuts cells out of a page as the handwriting model sees them, in training and in use.

use std::ops::Range;

use crate::finding::error::Result;
use crate::nn::ctc::{Alphabet, Lattice};
use crate::read::networks::Network;
use crate::vision::{Plane, Pyramid, Quad};

/// The size of a cell's picture.
const HEIGHT: usize = 48;
const WIDTH: usize = 144;
const NARROWEST: usize = 16;
/// A cell that would be pressed to less than this share of its true shape may be wider.
const TIGHTEST: f32 = 0.85;
const WIDEST_CELL: usize = 256;
/// A header's field, such as a name, may be this wide.
const WIDEST_FIELD: usize = 5 * WIDTH;
/// A picture is filled up to a multiple of this width, as in training.
const PADDED_TO: usize = 8;
/// The margins around a cell, in rows and in cell widths. Ink runs over the lines, but wider
/// margins let the neighbours' ink in.
const ABOVE: f32 = 0.35;
const BELOW: f32 = 0.45;
const BESIDE: f32 = 0.1;
/// How far a narrow cell is stretched towards the full width.
const STRETCH: f32 = 1.25;
/// Any writing in a cell crosses these rows of its picture, and its rules do not.
const BARE_ROWS: Range<usize> = 15..31;
/// Even faint pencil is darker than this share of the paper's tone.
const FAINTEST_INK: f32 = 0.9;
/// A column of those rows holds ink if its darkest tone is under this share of its lightest. A lower
/// share cuts letters out of carbon copies.
const FAINTEST_STROKE: f32 = 0.95;
/// A stroke that fills the whole column is darker than this share of the paper's tone.
const UPRIGHT_STROKE: f32 = 0.8;
/// So many columns are kept on each side of ink.
const ROOM_BESIDE_INK: usize = 6;
/// A text of more characters than this is a name or a remark, and no move.
const LONGEST_MOVE: usize = 8;
/// A signature may look like a move, but not with this probability.
const CLEAR_MOVE: f64 = 0.6;

/// A window at `zoom` times the model's size, and at most `widest` wide.
fn cut_window(page: &Pyramid, window: &Quad, zoom: usize, widest: usize) -> Plane {
    let width = (HEIGHT as f32 * STRETCH * window.width() / window.height()) as usize;
    page.cut(window, width.clamp(NARROWEST, widest) * zoom, HEIGHT * zoom)
}

/// A cell with its margins.
pub(super) fn cut(page: &Pyramid, cell: &Quad, zoom: usize) -> Plane {
    let window =
        Quad::rectangle(-BESIDE, -ABOVE, 1.0 + BESIDE, 1.0 + BELOW).map(|at| cell.at(at.x, at.y));
    let tightest = (HEIGHT as f32 * TIGHTEST * window.width() / window.height()) as usize;
    cut_window(page, &window, zoom, tightest.clamp(WIDTH, WIDEST_CELL))
}

/// Reads the cells of one page, each only once.
pub(super) struct Reader<'a> {
    model: &'a Network,
    page: &'a Pyramid,
    known: Vec<(Quad, Lattice)>,
}

impl<'a> Reader<'a> {
    pub fn new(model: &'a Network, page: &'a Pyramid) -> Self {
        Self { model, page, known: Vec::new() }
    }

    /// What the handwriting model makes of a cell.
    pub fn read(&mut self, cell: &Quad) -> Result<Lattice> {
        if let Some((_, known)) = self.known.iter().find(|(known, _)| known == cell) {
            return Ok(known.clone());
        }
        let picture = cut(self.page, cell, 1);
        let new = if is_bare(&picture) {
            Lattice::of_text("", Alphabet::ink())
        } else {
            lattice(self.model, &without_gaps(picture))?
        };
        self.known.push((*cell, new.clone()));
        Ok(new)
    }
}

fn bare_rows(picture: &Plane) -> impl Iterator<Item = &[f32]> + Clone {
    picture.values.chunks(picture.width).take(BARE_ROWS.end).skip(BARE_ROWS.start)
}

/// Whether the middle of a cell's picture is plain paper, which needs no model to tell.
fn is_bare(picture: &Plane) -> bool {
    let columns = picture.width / 8..picture.width * 7 / 8;
    let tones = bare_rows(picture).flat_map(|row| &row[columns.clone()]).copied();
    let paper = tones.clone().sum::<f32>() / (columns.len() * BARE_ROWS.len()) as f32;
    tones.fold(f32::MAX, f32::min) > FAINTEST_INK * paper
}

/// A cell's picture without the columns that are far from any ink. They are a third of most cells,
/// and would cost the model as much time as the writing.
fn without_gaps(picture: Plane) -> Plane {
    let paper =
        bare_rows(&picture).flatten().sum::<f32>() / (picture.width * BARE_ROWS.len()) as f32;
    let holds_ink = |x: usize| {
        let tones = bare_rows(&picture).map(|row| row[x]);
        let darkest = tones.clone().fold(f32::MAX, f32::min);
        darkest < FAINTEST_STROKE * tones.fold(0.0, f32::max) || darkest < UPRIGHT_STROKE * paper
    };
    let ink: Vec<bool> = (0..picture.width).map(holds_ink).collect();
    let is_near_ink = |&x: &usize| {
        ink[x.saturating_sub(ROOM_BESIDE_INK)..ink.len().min(x + ROOM_BESIDE_INK + 1)]
            .contains(&true)
    };
    let kept: Vec<usize> = (0..picture.width).filter(is_near_ink).collect();
    if kept.len() < NARROWEST {
        return picture;
    }
    let rows = picture.values.chunks(picture.width);
    let values = rows.flat_map(|row| kept.iter().map(|&x| row[x])).collect();
    Plane { width: kept.len(), height: picture.height, values }
}

/// What the handwriting model makes of a window of any length, such as one around a name.
pub(super) fn read_window(model: &Network, page: &Pyramid, window: &Quad) -> Result<Lattice> {
    lattice(model, &cut_window(page, window, 1, WIDEST_FIELD))
}

fn lattice(model: &Network, picture: &Plane) -> Result<Lattice> {
    let output = model.run(&picture.padded(picture.width.next_multiple_of(PADDED_TO)))?;
    Ok(Lattice::from_logits(&output.values, output.shape[2]))
}

pub(super) fn is_a_clear_move(lattice: &Lattice) -> bool {
    looks_like_a_move(lattice) && lattice.clarity(Alphabet::ink()) > CLEAR_MOVE
}

/// Whether the likeliest text is short and holds a square, castling or a descriptive capture.
pub(super) fn looks_like_a_move(lattice: &Lattice) -> bool {
    let text: Vec<char> = lattice.text(Alphabet::ink()).chars().collect();
    let is_square = |pair: &[char]| pair[0].is_alphabetic() && matches!(pair[1], '1'..='8');
    let is_castling = text.starts_with(&['0', '-', '0']);
    let is_capture = matches!(text[..], [a, 'x', b, ..] if a.is_alphabetic() && b.is_alphabetic());
    text.len() <= LONGEST_MOVE && (text.windows(2).any(is_square) || is_castling || is_capture)
}
