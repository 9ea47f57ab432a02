//! Reads one page of a scoresheet: which way up it is, and the ink of its cells in move order.

use image::GrayImage;

use super::blocks::Block;
use super::cells::{self, looks_like_a_move};
use super::grid::{self, Grid};
use super::numbers::NumberedBlock;
use super::page::SheetPage;
use super::{header, numbers, passage};
use crate::finding::error::Result;
use crate::input::Page;
use crate::nn::ctc::{Alphabet, Lattice};
use crate::read::networks::Networks;
use crate::read::options::Options;
use crate::vision::Quad;

/// After this many empty rows the rest of a block is not read. Fewer would be faster, and would
/// lose the moves after a gap.
const EMPTY_ROWS: usize = 5;
/// A block is full if it lacks no more rows than this: its two extrapolated ones, and one more.
const SPARE_ROWS: usize = 3;
/// At most this many rows of headings or names are dropped before the first move.
const HEADING_ROWS: usize = 2;
/// A cell that is this likely to be blank counts as empty.
const BLANK: f64 = 0.5;
/// A grid with fewer moves than this is no scoresheet.
const FEWEST_MOVES: usize = 2;

/// If fewer of a grid's cells look like moves than this share, other grids are tried too. That
/// triples the time of such a page, so it must have that many moves.
const GOOD_SHARE: f32 = 0.7;
const WORTH_MORE_LOOKS: usize = 4;
/// The log-odds by which another grid's game must be better. Less would choose by chance.
const FIRST_GRID_LEAD: f32 = 25.0;

/// This many cells are read to tell which way up a page is.
const SAMPLE_CELLS: usize = 16;
/// If this share of them are clear moves, the other way up is not tried.
const CLEARLY_UPRIGHT: f64 = 0.45;
/// The other way up must show this many more clear moves, since most pages come upright.
const TURNING_MARGIN: f64 = 0.5;

/// A cell that has been read.
struct Cell {
    place: Quad,
    ink: Lattice,
}

/// White's cell and Black's.
struct Row([Cell; 2]);

impl Row {
    fn is_empty(&self) -> bool {
        self.0.iter().all(|cell| cell.ink.blank_probability() > BLANK)
    }

    fn move_count(&self) -> usize {
        self.0.iter().filter(|cell| looks_like_a_move(&cell.ink)).count()
    }
}

/// The scoresheet on `page`, if there is one. A person may have marked its `corners`.
pub(crate) fn read(
    networks: &Networks,
    options: &Options,
    page: &Page,
    corners: Option<Quad>,
) -> Result<Option<SheetPage>> {
    let found = match corners {
        Some(corners) => {
            let mut reader = cells::Reader::new(&networks.ink, page.grey());
            let grid = grid::find_within(&networks.grid, page.grey(), &corners)?;
            grid.map_or(Ok(None), |grid| read_grid(networks, page, &mut reader, grid))?
        }
        None => best_grid(networks, options, page)?,
    };
    let Some((mut sheet, grid)) = found else { return Ok(None) };
    sheet.header = header::read(networks, page, &grid, &sheet)?;
    if let Some(second) = &mut sheet.beside {
        let grid = Grid { blocks: grid.beside, beside: grid.blocks };
        second.header = header::read(networks, page, &grid, second)?;
    }
    Ok(Some(sheet))
}

/// The grid whose cells make the best game, and their ink.
fn best_grid(
    networks: &Networks,
    options: &Options,
    page: &Page,
) -> Result<Option<(SheetPage, Grid)>> {
    let mut reader = cells::Reader::new(&networks.ink, page.grey());
    let mut read = |mut grid: Grid| -> Result<Option<(SheetPage, Grid)>> {
        if options.rotation.is_none() {
            grid = upright(&mut reader, grid)?;
        }
        read_grid(networks, page, &mut reader, grid)
    };
    let found = grid::find(&networks.grid, page.grey(), options.rotation)?;
    let first = found.map_or(Ok(None), &mut read)?;
    if first.as_ref().is_some_and(|(sheet, _)| is_good(sheet)) {
        return Ok(first);
    }

    let mut others =
        Vec::from_iter(grid::find_large(&networks.grid, page.grey(), options.rotation)?);
    if let Some((_, grid)) =
        first.as_ref().filter(|(sheet, _)| sheet.move_count() >= WORTH_MORE_LOOKS)
    {
        others.extend(grid::at_other_scales(&networks.grid, page.grey(), grid)?);
    }
    if let Some((_, known)) = &first {
        others.retain(|grid| !grid.is_like(known) && !grid.upside_down().is_like(known));
    }
    let mut best = first;
    let mut odds_to_beat = None;
    for grid in others {
        let Some((sheet, grid)) = read(grid)?.filter(|(sheet, _)| sheet.opens_game) else {
            continue;
        };
        let odds = passage::odds_as_game(&sheet);
        let to_beat = odds_to_beat.get_or_insert_with(|| {
            best.as_ref().map_or(0.0, |(sheet, _)| passage::odds_as_game(sheet)) + FIRST_GRID_LEAD
        });
        if odds > *to_beat {
            log::debug!("{}: another grid gives a better game", page.source());
            *to_beat = odds;
            best = Some((sheet, grid));
        }
    }
    Ok(best)
}

/// Whether a page plainly starts or continues a game, and nearly all its cells are moves.
fn is_good(sheet: &SheetPage) -> bool {
    let has_place =
        sheet.opens_game && sheet.weak_opening.is_none() || sheet.later_number().is_some();
    has_place && sheet.move_count() as f32 >= GOOD_SHARE * sheet.lattices.len() as f32
}

/// The ink in the cells of `grid`, if that holds any moves.
fn read_grid(
    networks: &Networks,
    page: &Page,
    reader: &mut cells::Reader,
    grid: Grid,
) -> Result<Option<(SheetPage, Grid)>> {
    let blocks = numbers::in_order(networks, page.grey(), &grid.blocks)?;

    for split in 1..blocks.len() {
        if blocks[split].first_number.is_some_and(|number| number > 1) {
            continue;
        }
        // Without its printed number, only a clear opening tells a second sheet from a later block.
        let starts_anew = |sheet: &SheetPage| {
            sheet.opens_game && (sheet.first_number.is_some() || sheet.weak_opening.is_none())
        };
        if let Some(second) = read_blocks(page, reader, &blocks[split..])?.filter(starts_anew)
            && let Some(mut first) = read_blocks(page, reader, &blocks[..split])?
        {
            first.beside = Some(Box::new(second));
            let rows =
                |blocks: &[NumberedBlock]| blocks.iter().map(|own| own.rows.clone()).collect();
            let grid = Grid { blocks: rows(&blocks[..split]), beside: rows(&blocks[split..]) };
            return Ok(Some((first, grid)));
        }
    }
    Ok(read_blocks(page, reader, &blocks)?.map(|sheet| (sheet, grid)))
}

/// The sheet that consists of `blocks`, if they hold any moves.
fn read_blocks(
    page: &Page,
    reader: &mut cells::Reader,
    blocks: &[NumberedBlock],
) -> Result<Option<SheetPage>> {
    let mut cells: Vec<Cell> = Vec::new();
    let mut is_full = false;
    for block in blocks {
        let mut rows = written_rows(reader, block.rows)?;
        is_full = rows.len() + SPARE_ROWS >= block.rows.len();
        if cells.is_empty() {
            let headings = rows.iter().take_while(|row| row.move_count() == 0).count();
            rows.drain(..headings.min(HEADING_ROWS));
        }
        cells.extend(rows.into_iter().flat_map(|row| row.0));
    }

    let size = page.extent();
    let picture = Quad::rectangle(0.0, 0.0, size.x, size.y);
    let is_cut_off = cells.iter().any(|cell| !picture.contains(cell.place.centre()));
    let corners = cells.iter().map(|cell| page.corners(&cell.place)).collect();
    let lattices: Vec<Lattice> = cells.into_iter().map(|cell| cell.ink).collect();
    let mut sheet = SheetPage {
        source: page.source().clone(),
        header: Vec::new(),
        lattices,
        corners,
        first_number: blocks.first().and_then(|block| block.first_number),
        is_full,
        opens_game: false,
        weak_opening: None,
        is_cut_off,
        beside: None,
    };
    if sheet.move_count() < FEWEST_MOVES {
        return Ok(None);
    }
    passage::try_as_opening(&mut sheet);
    Ok(Some(sheet))
}

/// Every cell of the grid in move order, at twice the size that the handwriting model sees.
pub(crate) fn cut_cells(networks: &Networks, page: &Page) -> Result<Vec<GrayImage>> {
    let grid = match best_grid(networks, &Options::default(), page)? {
        Some((_, grid)) => grid,
        None => grid::find(&networks.grid, page.grey(), None)?.unwrap_or_default(),
    };
    Ok(grid.cells().map(|cell| cells::cut(page.grey(), cell, 2).to_image()).collect())
}

/// The grid or its half turn, whichever has moves in its first rows.
fn upright(reader: &mut cells::Reader, grid: Grid) -> Result<Grid> {
    let as_found = clear_moves_at_start(reader, &grid)?;
    if as_found > CLEARLY_UPRIGHT * SAMPLE_CELLS as f64 {
        return Ok(grid);
    }
    let turned = grid.upside_down();
    let is_better = clear_moves_at_start(reader, &turned)? > as_found + TURNING_MARGIN;
    Ok(if is_better { turned } else { grid })
}

/// How many of a grid's first cells are moves, each counted by how clearly it reads.
fn clear_moves_at_start(reader: &mut cells::Reader, grid: &Grid) -> Result<f64> {
    let cells = grid.blocks.iter().flat_map(|block| block[1..].iter().flatten());
    let mut count = 0.0;
    for cell in cells.take(SAMPLE_CELLS) {
        let ink = reader.read(cell)?;
        if looks_like_a_move(&ink) {
            count += ink.clarity(Alphabet::ink());
        }
    }
    Ok(count)
}

/// The rows of a block, from the first that holds ink to the last.
fn written_rows(reader: &mut cells::Reader, block: &Block) -> Result<Vec<Row>> {
    let mut rows: Vec<Row> = Vec::new();
    for &[white, black] in block {
        let white = Cell { place: white, ink: reader.read(&white)? };
        let black = Cell { place: black, ink: reader.read(&black)? };
        rows.push(Row([white, black]));
        if rows.iter().rev().take_while(|row| row.is_empty()).count() >= EMPTY_ROWS {
            break;
        }
    }
    // The extrapolated row at each end counts only if both its cells hold moves.
    if rows.len() == block.len() && rows[rows.len() - 1].move_count() < 2 {
        rows.pop();
    }
    if rows[0].move_count() < 2 {
        rows.remove(0);
    }
    while rows.last().is_some_and(Row::is_empty) {
        rows.pop();
    }
    let empty_at_start = rows.iter().take_while(|row| row.is_empty()).count();
    Ok(rows.split_off(empty_at_start))
}
