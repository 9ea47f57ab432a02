//! Finds the grid of moves on a page, whatever its form and however it lies.

use std::f32::consts::FRAC_PI_2;

use super::columns::{self, Column, Maps};
use crate::finding::error::Result;
use crate::read::networks::Network;
use crate::vision::{Homography, Plane, Point, Pyramid, Quad, View, dominant_angle, median};

/// Pixels of the input for each cell of the model's maps.
const STRIDE: f32 = 4.0;
/// The row height, in pixels, at which the model sees best.
const PITCH: f32 = 17.0;
/// Fewer rows than this are not a scoresheet.
const FEWEST_ROWS: usize = 5;

/// White's and Black's cells in one block of rows, with one extrapolated row at each end.
///
/// The extra rows are read too, so that ink can overrule the model on where a block ends.
pub(super) type Block = Vec<[Quad; 2]>;

#[derive(Clone, Default)]
pub(crate) struct Grid {
    /// Left to right.
    pub(super) blocks: Vec<Block>,
    /// Print and handwriting outside the blocks.
    pub(super) printed: Vec<Quad>,
    pub(super) written: Vec<Quad>,
}

impl Grid {
    pub(super) fn cells(&self) -> impl Iterator<Item = &Quad> {
        self.blocks.iter().flat_map(|block| block[1..block.len() - 1].iter().flatten())
    }

    /// The same grid, on a page that is the other way up.
    pub(super) fn upside_down(&self) -> Self {
        let block = |rows: &Block| {
            rows.iter()
                .rev()
                .map(|[white, black]| [black.upside_down(), white.upside_down()])
                .collect()
        };
        let turned = |quads: &[Quad]| quads.iter().map(|quad| quad.upside_down()).collect();
        Self {
            blocks: self.blocks.iter().rev().map(block).collect(),
            printed: turned(&self.printed),
            written: turned(&self.written),
        }
    }
}

/// The grid on `page`, upright or upside down. `rotation` is in quarter turns, if it is known.
pub(super) fn find(model: &Network, page: &Pyramid, rotation: Option<u8>) -> Result<Option<Grid>> {
    let skew = dominant_angle(&page.view(&View::whole(page.size(), 0.0, 400.0)));
    let turns = rotation.map_or(vec![0, 1], |turns| vec![turns]);
    let (mut grid, mut angle, mut zoom) = (Grid::default(), 0.0, 0.0);
    'search: for side in [608.0, 1088.0] {
        for tried in turns.iter().map(|&turns| skew - f32::from(turns) * FRAC_PI_2) {
            let found = look(model, page, &View::whole(page.size(), tried, side))?;
            if found.cells().count() > grid.cells().count() {
                (grid, angle, zoom) = (found, tried, side / page.size().x.max(page.size().y));
            }
            if grid.cells().count() >= 60 {
                break 'search;
            }
        }
        if grid.cells().count() >= 4 * FEWEST_ROWS {
            break;
        }
    }
    let Some(pitch) = median(grid.cells().map(Quad::height)) else { return Ok(None) };
    if !(0.88..1.3).contains(&(pitch * zoom / PITCH)) {
        let size = page.size();
        let around = |&corner: &Point| {
            Quad::rectangle(-1.0, -1.0, 1.0, 1.0).0.map(|step| corner + step * (12.0 * pitch))
        };
        let points = grid
            .cells()
            .flat_map(|cell| &cell.0)
            .flat_map(around)
            .map(|point| Point::new(point.x.clamp(0.0, size.x), point.y.clamp(0.0, size.y)));
        let closer = look(model, page, &View::around(points, angle, PITCH / pitch))?;
        if closer.cells().count() * 3 >= grid.cells().count() * 2 {
            grid = closer;
        }
    }
    Ok((grid.cells().count() >= 2 * FEWEST_ROWS).then_some(grid))
}

/// The grid that lies upright within `corners`.
pub(super) fn find_within(model: &Network, page: &Pyramid, corners: &Quad) -> Result<Option<Grid>> {
    const MARGIN: f32 = 24.0;
    let mut best = Grid::default();
    for height in [416, 608, 800] {
        let width = ((height as f32 * corners.width() / corners.height()) as usize)
            .clamp(96, 1600)
            .next_multiple_of(32);
        let inner = Quad::rectangle(MARGIN, MARGIN, width as f32 - MARGIN, height as f32 - MARGIN);
        let Some(map) = Homography::fit(&inner.0.into_iter().zip(corners.0).collect::<Vec<_>>())
        else {
            break;
        };
        let grid = read_maps(model, page.warp(width, height, |point| map.apply(point)), |point| {
            map.apply(point)
        })?;
        best = std::cmp::max_by_key(grid, best, |grid| grid.cells().count());
    }
    Ok((!best.blocks.is_empty()).then_some(best))
}

fn look(model: &Network, page: &Pyramid, view: &View) -> Result<Grid> {
    read_maps(model, page.view(view), |point| view.place(point))
}

/// The grid in `picture`, whose points `place` takes to the page.
fn read_maps(model: &Network, picture: Plane, place: impl Fn(Point) -> Point) -> Result<Grid> {
    let maps = model.run(&picture)?.planes();
    let on_page = |quad: Quad| quad.map(|point| place(point * STRIDE));
    let columns = columns::trace(&Maps { core: &maps[1], phase: [&maps[2], &maps[3]] });
    let blocks = paired(&columns)
        .1
        .into_iter()
        .map(|block| block.into_iter().map(|row| row.map(on_page)).collect());
    let words = |map: &Plane| {
        let blobs = map.blobs(-0.5).into_iter().filter(|blob| blob.area >= 3);
        blobs.map(|blob| on_page(blob.bounds().quad())).collect()
    };
    Ok(Grid { blocks: blocks.collect(), printed: words(&maps[4]), written: words(&maps[5]) })
}

/// The best way to pair neighbouring columns as White's and Black's, and how good it is.
fn paired(columns: &[Column]) -> (f32, Vec<Block>) {
    let mut best: Vec<(f32, Vec<Block>)> = vec![(0.0, Vec::new()); 2];
    for (at, pair) in columns.windows(2).enumerate() {
        let (merit, block) = block(&pair[0], &pair[1]);
        // Of an odd number of columns, the one that a picture cuts off is rarely the first.
        let merit = if at == 0 { 1.5 * merit } else { merit };
        let with = (best[at].0 + merit, [&best[at].1[..], &[block]].concat());
        best.push(if with.0 > best[at + 1].0 { with } else { best[at + 1].clone() });
    }
    best.pop().unwrap_or_default()
}

/// Two columns side by side, and how much they look like one block.
fn block(white: &Column, black: &Column) -> (f32, Block) {
    let level_with = |row: i32| {
        let miss = |other: i32| {
            let (left, right) = (white.cell(row), black.cell(other));
            let reach = (right.at(0.0, 0.5).x - left.at(0.0, 0.5).x) / left.width();
            (left.at(reach, 0.5).y - right.at(0.0, 0.5).y).abs()
        };
        let near = ((white.cell(row).centre().y - black.cell(0).centre().y)
            / black.cell(black.row_count() / 2).height()) as i32;
        (near - 4..=near + 4).min_by(|&a, &b| miss(a).total_cmp(&miss(b))).unwrap_or(row)
    };
    let offsets =
        (1..8).map(|part| white.row_count() * part / 8).map(|row| (level_with(row) - row) as f32);
    let offset = median(offsets).unwrap_or_default() as i32;
    let (first, end) = (0.min(-offset), white.row_count().max(black.row_count() - offset));
    let shared = white.row_count().min(black.row_count() - offset) - 0.max(-offset);
    let rows: Block =
        (first - 1..=end).map(|row| [white.cell(row), black.cell(row + offset)]).collect();

    let [left, right] = rows[rows.len() / 2];
    let gap = (right.at(0.0, 0.5).x - left.at(1.0, 0.5).x) / left.width();
    let likeness = left.width().min(right.width()) / left.width().max(right.width());
    let plausible = gap < 1.2 && shared >= 3 && left.width() > 1.1 * left.height();
    (if plausible { shared as f32 * likeness * (1.0 - 0.3 * gap.abs()) } else { -1.0 }, rows)
}
