//! Reads one page of a scoresheet: which way up it is, and the ink of its cells in move order.

use shakmaty::Color;

use super::grid::{self, Block, Grid};
use super::header::{self, Header};
use super::{cells, chain, numbers};
use crate::finding::error::Result;
use crate::finding::{Corners, Source};
use crate::input::Page;
use crate::nn::ctc::{Alphabet, Lattice};
use crate::read::networks::Networks;
use crate::read::options::Options;
use crate::vision::Quad;

/// After this many empty rows, the rest of a block is not read.
const EMPTY_ROWS: usize = 6;

/// What one page of a scoresheet shows. It holds no pixels, only what the models made of them.
///
/// Its serialised form is for the [`Store`](crate::Store), and may change between versions.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct SheetPage {
    pub(crate) source: Source,
    /// White's and Black's cells in turn, up to the last that holds ink.
    pub(super) lattices: Vec<Lattice>,
    pub(super) corners: Vec<Corners>,
    /// The printed number of the first row.
    pub(super) first_number: Option<usize>,
    /// Whether the moves run to the last row, so that another page may follow.
    pub(super) is_full: bool,
    /// Whether its first rows read as the start of a game.
    pub(crate) opens_game: bool,
    /// The log-odds of that, if they are low enough to be chance.
    #[serde(default)]
    pub(super) weak_opening: Option<f32>,
    /// Whether written cells run off the picture.
    pub(super) is_cut_off: bool,
    pub(super) header: Header,
}

impl SheetPage {
    pub(super) fn column(cell: usize) -> Color {
        Color::from_white(cell.is_multiple_of(2))
    }

    /// The number of the first row, if it is too high for a game's first page.
    pub(super) fn later_number(&self) -> Option<usize> {
        self.first_number.filter(|&number| number > 10)
    }

    /// Whether the cells hold a game, or at least mostly moves, and not a table of something else.
    pub(crate) fn holds_moves(&self) -> bool {
        // A game may end just after its second page begins.
        let goes_on = self.later_number().is_some() && self.moves_among(6) >= 3;
        self.opens_game
            || goes_on
            || (self.move_count() >= 4 && 3 * self.move_count() > self.lattices.len())
    }

    /// How many cells look like moves.
    pub(crate) fn move_count(&self) -> usize {
        self.moves_among(self.lattices.len())
    }

    /// The same of the first `cells`.
    fn moves_among(&self, cells: usize) -> usize {
        self.lattices.iter().take(cells).filter(|lattice| looks_like_a_move(lattice)).count()
    }
}

/// Whether the likeliest text is short and holds a square, castling or a descriptive capture.
pub(super) fn looks_like_a_move(lattice: &Lattice) -> bool {
    let text: Vec<char> = lattice.text(Alphabet::ink()).chars().collect();
    let is_square = |pair: &[char]| pair[0].is_alphabetic() && matches!(pair[1], '1'..='8');
    text.len() <= 8
        && (text.windows(2).any(is_square)
            || text.starts_with(&['0', '-', '0'])
            || matches!(text[..], [a, 'x', b, ..] if a.is_alphabetic() && b.is_alphabetic()))
}

fn is_blank(lattice: &Lattice) -> bool {
    lattice.start(0.0).probability() > 0.5
}

/// The scoresheet on `page`, if there is one. A person may have marked its `corners`.
pub(crate) fn read(
    networks: &Networks,
    options: &Options,
    page: &Page,
    corners: Option<Quad>,
) -> Result<Option<SheetPage>> {
    let found = match corners {
        Some(corners) => grid::find_within(&networks.grid, &page.grey, &corners)?,
        None => grid::find(&networks.grid, &page.grey, options.rotation)?,
    };
    let Some(grid) = found else { return Ok(None) };
    let mut ink = cells::Reader::new(&networks.ink, &page.grey);
    let grid = if options.rotation.is_some() || corners.is_some() {
        grid
    } else {
        upright(&mut ink, grid)?
    };
    let (blocks, first_number) = numbers::in_order(networks, &page.grey, &grid.blocks)?;
    let mut cells: Vec<(Quad, Lattice)> = Vec::new();
    let mut is_full = false;
    for block in blocks {
        let mut rows = written_rows(&mut ink, block)?;
        is_full = rows.len() + 3 >= block.len();
        if cells.is_empty() {
            // Before the first move stand headings and names.
            let first = rows
                .iter()
                .position(|row| row.iter().any(|(_, lattice)| looks_like_a_move(lattice)));
            rows.drain(..first.unwrap_or(rows.len()).min(2));
        }
        cells.extend(rows.into_iter().flatten());
    }
    let (quads, lattices): (Vec<Quad>, Vec<Lattice>) = cells.into_iter().unzip();
    let header = header::read(networks, &page.grey, &grid, &lattices)?;
    let corners = quads.iter().map(|quad| page.corners(quad)).collect();
    let size = page.grey.size();
    let is_cut_off =
        quads.iter().any(|cell| !Quad::rectangle(0.0, 0.0, size.x, size.y).contains(cell.centre()));
    let mut sheet = SheetPage {
        source: page.source().clone(),
        lattices,
        corners,
        first_number,
        is_full,
        opens_game: false,
        weak_opening: None,
        is_cut_off,
        header,
    };
    chain::try_as_opening(&mut sheet);
    Ok((sheet.move_count() >= 2).then_some(sheet))
}

/// The grid or its half turn, whichever has moves in its first rows.
fn upright(ink: &mut cells::Reader, grid: Grid) -> Result<Grid> {
    const SAMPLE: usize = 16;
    let mut legibility = |grid: &Grid| -> Result<f64> {
        let first: Vec<Quad> = grid
            .blocks
            .iter()
            .flat_map(|block| block[1..].iter().flatten())
            .take(SAMPLE)
            .copied()
            .collect();
        let lattices = ink.read(&first)?;
        Ok(lattices
            .iter()
            .filter(|lattice| looks_like_a_move(lattice))
            .map(|lattice| lattice.probability(&lattice.text(Alphabet::ink()), Alphabet::ink()))
            .sum())
    };
    let as_found = legibility(&grid)?;
    if as_found > 0.45 * SAMPLE as f64 {
        return Ok(grid);
    }
    let turned = grid.upside_down();
    Ok(if legibility(&turned)? > as_found + 0.5 { turned } else { grid })
}

/// The rows of a block from the first that holds ink to the last.
fn written_rows(ink: &mut cells::Reader, block: &Block) -> Result<Vec<[(Quad, Lattice); 2]>> {
    let mut rows: Vec<[(Quad, Lattice); 2]> = Vec::new();
    let is_empty = |row: &[(Quad, Lattice); 2]| row.iter().all(|(_, lattice)| is_blank(lattice));
    for part in block.chunks(EMPTY_ROWS) {
        let lattices = ink.read(part.as_flattened())?;
        rows.extend(
            part.iter()
                .zip(lattices.chunks(2))
                .map(|(quads, read)| [0, 1].map(|side| (quads[side], read[side].clone()))),
        );
        if rows[rows.len() - part.len()..].iter().all(is_empty) {
            break;
        }
    }
    // The rows that were added at each end count only if they plainly hold moves.
    let holds_moves =
        |row: &[(Quad, Lattice); 2]| row.iter().all(|(_, lattice)| looks_like_a_move(lattice));
    if rows.len() == block.len() && !holds_moves(&rows[rows.len() - 1]) {
        rows.pop();
    }
    if !holds_moves(&rows[0]) {
        rows.remove(0);
    }
    rows.truncate(rows.iter().rposition(|row| !is_empty(row)).map_or(0, |last| last + 1));
    rows.drain(..rows.iter().take_while(|row| is_empty(row)).count());
    Ok(rows)
}
