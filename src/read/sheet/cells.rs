//! Cuts cells out of a page as the handwriting model sees them, in training and in use.

use crate::finding::error::Result;
use crate::nn::ctc::Lattice;
use crate::read::networks::Network;
use crate::vision::{Plane, Pyramid, Quad};

const HEIGHT: usize = 48;
const WIDTH: usize = 144;
/// The margins around a cell, in rows and in cell widths: ink runs over the lines.
const ABOVE: f32 = 0.35;
const BELOW: f32 = 0.45;
const BESIDE: f32 = 0.1;
/// How far a narrow cell is stretched towards the full width.
const STRETCH: f32 = 1.25;

/// A cell with its margins, at `zoom` times the model's size and at most `widest` wide.
fn cut_within(page: &Pyramid, cell: &Quad, zoom: usize, widest: usize) -> Plane {
    let window =
        Quad::rectangle(-BESIDE, -ABOVE, 1.0 + BESIDE, 1.0 + BELOW).map(|at| cell.at(at.x, at.y));
    let width = (HEIGHT as f32 * STRETCH * window.width() / window.height()) as usize;
    page.cut(&window, width.clamp(16, widest) * zoom, HEIGHT * zoom)
}

pub(super) fn cut(page: &Pyramid, cell: &Quad, zoom: usize) -> Plane {
    cut_within(page, cell, zoom, WIDTH)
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

    /// What the handwriting model makes of each cell.
    pub fn read(&mut self, cells: &[Quad]) -> Result<Vec<Lattice>> {
        let read = |cell: &Quad| {
            if let Some((_, known)) = self.known.iter().find(|(known, _)| known == cell) {
                return Ok(known.clone());
            }
            let new = lattice(self.model, &cut(self.page, cell, 1))?;
            self.known.push((*cell, new.clone()));
            Ok(new)
        };
        cells.iter().map(read).collect()
    }
}

/// The same for a field of any length, such as a name.
pub(super) fn read_field(model: &Network, page: &Pyramid, field: &Quad) -> Result<Lattice> {
    lattice(model, &cut_within(page, field, 1, 5 * WIDTH))
}

fn lattice(model: &Network, picture: &Plane) -> Result<Lattice> {
    let output = model.run(&picture.padded(picture.width.next_multiple_of(4).max(WIDTH)))?;
    Ok(Lattice::from_logits(&output.values, output.shape[2]))
}
