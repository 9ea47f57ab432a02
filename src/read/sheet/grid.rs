//! Finds the grid of moves on a page, whatever its form and however it lies.

use std::f32::consts::FRAC_PI_2;
use std::ops::Range;

use super::blocks::{self, Block};
use super::columns::{self, Maps};
use crate::finding::error::Result;
use crate::read::networks::Network;
use crate::vision::{Homography, Plane, Point, Pyramid, Quad, View, dominant_angle, median};

/// Pixels of the input for each cell of the model's maps.
const STRIDE: f32 = 4.0;
/// The model's input has sides that are multiples of this.
const INPUT_STEP: usize = 32;
/// The row height, in pixels, at which the model sees best.
const BEST_PITCH: f32 = 17.0;
/// Rows within these multiples of that height are seen well enough to spare a second look.
const GOOD_PITCH: Range<f32> = 0.88..1.3;
/// A second look takes in this many rows around the grid, for those that the first missed.
const SURROUNDING_ROWS: f32 = 12.0;

/// The longer side at which a page's skew is measured.
const SKEW_SIDE: f32 = 400.0;
/// The longer sides at which a grid is looked for. The larger costs three times as much, and is
/// needed only where the sheet is small in the picture.
const SEARCH_SIDES: [f32; 2] = [608.0, 1088.0];
/// A close crop has eight to sixteen rows, which this side brings near the best height.
const CROP_SIDE: f32 = 224.0;
/// Smaller rows show the model more of the columns around, and larger ones more of their rules.
const OTHER_PITCHES: [f32; 2] = [12.5, 22.0];
/// Fewer cells than this are not a scoresheet.
const FEWEST_CELLS: usize = 10;
/// With this many cells no larger size is tried, and with that many no other turn either.
const ENOUGH_CELLS: usize = 20;
const PLENTY_OF_CELLS: usize = 60;

/// A grid that a person has marked is tried at these heights, since its count of rows is unknown.
const MARKED_HEIGHTS: [usize; 3] = [416, 608, 800];
const MARKED_WIDTHS: Range<usize> = 96..1600;
/// The pixels around it that the model sees too.
const MARKED_MARGIN: f32 = 24.0;

/// Two grids are alike if this share of their cells have their ends within this share of a row.
const SAME_SHARE: f32 = 0.85;
const SAME_PLACE: f32 = 0.35;

/// The share of a cell's width that a move number takes before it.
const NUMBER_WIDTH: f32 = 0.35;

#[derive(Clone, Default)]
pub(super) struct Grid {
    /// Left to right.
    pub blocks: Vec<Block>,
    /// Those of another sheet in the picture, once the two have been told apart.
    pub beside: Vec<Block>,
}

impl Grid {
    /// The cells in move order, without those of the extrapolated rows.
    pub fn cells(&self) -> impl Iterator<Item = &Quad> {
        self.blocks.iter().flat_map(|block| block[1..block.len() - 1].iter().flatten())
    }

    fn cell_count(&self) -> usize {
        self.cells().count()
    }

    /// Whether it has nearly all the cells of `other` and few more, so that it would read the same.
    pub fn is_like(&self, other: &Self) -> bool {
        let is_same = |own: &Quad, theirs: &Quad| {
            let is_near = |x: f32| {
                let step = theirs.at(x, 0.5) - own.at(x, 0.5);
                step.length() < SAME_PLACE * own.height()
            };
            is_near(0.0) && is_near(1.0)
        };
        let shared = self.cells().filter(|own| other.cells().any(|theirs| is_same(own, theirs)));
        shared.count() as f32 >= SAME_SHARE * self.cell_count().max(other.cell_count()) as f32
    }

    /// Whether a point lies in one of its rows, whose numbers count too.
    pub fn covers(&self, point: Point) -> bool {
        let mut rows = self.blocks.iter().flat_map(|block| &block[1..block.len() - 1]);
        rows.any(|[white, black]| {
            let before = white.at(0.0, 0.0).lerp(white.at(1.0, 0.0), -NUMBER_WIDTH) - white.0[0];
            Quad([white.0[0] + before, black.0[1], black.0[2], white.0[3] + before]).contains(point)
        })
    }

    /// Points that enclose everything within `reach` of the grid, on a page of the given `size`.
    pub fn surroundings(&self, reach: f32, size: Point) -> Vec<Point> {
        let mut points = Vec::new();
        for &corner in self.cells().flat_map(|cell| &cell.0) {
            for direction in Quad::rectangle(-1.0, -1.0, 1.0, 1.0).0 {
                let point = corner + direction * reach;
                points.push(Point::new(point.x.clamp(0.0, size.x), point.y.clamp(0.0, size.y)));
            }
        }
        points
    }

    /// The same grid, on a page that is the other way up.
    pub fn upside_down(&self) -> Self {
        let row = |[white, black]: &[Quad; 2]| [black.upside_down(), white.upside_down()];
        let block = |rows: &Block| rows.iter().rev().map(row).collect();
        Self { blocks: self.blocks.iter().rev().map(block).collect(), beside: Vec::new() }
    }
}

/// A grid, and the view of the page in which it was found.
#[derive(Default)]
struct Sighting {
    grid: Grid,
    angle: f32,
    zoom: f32,
}

/// The grid on `page`, upright or upside down. `rotation` is in quarter turns, if it is known.
pub(super) fn find(model: &Network, page: &Pyramid, rotation: Option<u8>) -> Result<Option<Grid>> {
    focused(model, page, search(model, page, rotation, &SEARCH_SIDES)?)
}

/// The same for a close crop, whose few rows fill the picture.
pub(super) fn find_large(
    model: &Network,
    page: &Pyramid,
    rotation: Option<u8>,
) -> Result<Option<Grid>> {
    focused(model, page, search(model, page, rotation, &[CROP_SIDE])?)
}

/// What the model makes of the place of `grid` at other scales.
pub(super) fn at_other_scales(model: &Network, page: &Pyramid, grid: &Grid) -> Result<Vec<Grid>> {
    let rows = grid.cells().map(|cell| cell.at(1.0, 0.5) - cell.at(0.0, 0.5));
    let across = rows.fold(Point::new(0.0, 0.0), |sum, row| sum + row);
    let Some(pitch) = median(grid.cells().map(Quad::height)) else { return Ok(Vec::new()) };
    let area = grid.surroundings(SURROUNDING_ROWS * pitch, page.size());
    let view = |wanted: f32| View::around(area.clone(), across.y.atan2(across.x), wanted / pitch);
    OTHER_PITCHES.into_iter().map(|wanted| look(model, page, &view(wanted))).collect()
}

/// The grid of a sighting, looked at again if its rows were seen too small or too large.
fn focused(model: &Network, page: &Pyramid, sighting: Sighting) -> Result<Option<Grid>> {
    let Sighting { mut grid, angle, zoom } = sighting;
    let Some(pitch) = median(grid.cells().map(Quad::height)) else { return Ok(None) };
    if !GOOD_PITCH.contains(&(pitch * zoom / BEST_PITCH)) {
        let area = grid.surroundings(SURROUNDING_ROWS * pitch, page.size());
        let closer = look(model, page, &View::around(area, angle, BEST_PITCH / pitch))?;
        // The closer look is more exact, so it wins unless it loses a third of the cells.
        if 3 * closer.cell_count() >= 2 * grid.cell_count() {
            grid = closer;
        }
    }
    Ok((grid.cell_count() >= FEWEST_CELLS).then_some(grid))
}

/// Looks at the whole page, straight and on its side, for the grid with the most cells.
fn search(
    model: &Network,
    page: &Pyramid,
    rotation: Option<u8>,
    sides: &[f32],
) -> Result<Sighting> {
    let size = page.size();
    let skew = dominant_angle(&page.view(&View::whole(size, 0.0, SKEW_SIDE)));
    let quarter_turns = rotation.map_or(vec![0, 1], |turns| vec![turns]);
    let mut best = Sighting::default();
    for &side in sides {
        for &turns in &quarter_turns {
            let angle = skew - f32::from(turns) * FRAC_PI_2;
            let grid = look(model, page, &View::whole(size, angle, side))?;
            if grid.cell_count() > best.grid.cell_count() {
                best = Sighting { grid, angle, zoom: side / size.x.max(size.y) };
            }
            if best.grid.cell_count() >= PLENTY_OF_CELLS {
                return Ok(best);
            }
        }
        if best.grid.cell_count() >= ENOUGH_CELLS {
            break;
        }
    }
    Ok(best)
}

/// The grid that lies upright within `corners`.
pub(super) fn find_within(model: &Network, page: &Pyramid, corners: &Quad) -> Result<Option<Grid>> {
    let mut best = Grid::default();
    for height in MARKED_HEIGHTS {
        let width = (height as f32 * corners.width() / corners.height()) as usize;
        let width =
            width.clamp(MARKED_WIDTHS.start, MARKED_WIDTHS.end).next_multiple_of(INPUT_STEP);
        let (right, bottom) = (width as f32 - MARKED_MARGIN, height as f32 - MARKED_MARGIN);
        let inner = Quad::rectangle(MARKED_MARGIN, MARKED_MARGIN, right, bottom);
        let pairs: Vec<_> = inner.0.into_iter().zip(corners.0).collect();
        let Some(homography) = Homography::fit(&pairs) else { break };
        let to_page = |point| homography.apply(point);
        let grid = read_maps(model, &page.warp(width, height, to_page), to_page)?;
        if grid.cell_count() > best.cell_count() {
            best = grid;
        }
    }
    Ok((!best.blocks.is_empty()).then_some(best))
}

fn look(model: &Network, page: &Pyramid, view: &View) -> Result<Grid> {
    read_maps(model, &page.view(view), |point| view.place(point))
}

/// The grid in `picture`, whose points `to_page` takes to the page.
fn read_maps(model: &Network, picture: &Plane, to_page: impl Fn(Point) -> Point) -> Result<Grid> {
    let maps = model.run(picture)?.planes();
    let [_, core, cosine, sine, _, _] = &maps[..] else {
        return Err(model.error("it must give six maps"));
    };
    let on_page = |quad: Quad| quad.map(|point| to_page(point * STRIDE));
    let mut blocks = blocks::pair(&columns::trace(&Maps { core, cosine, sine }));
    for cell in blocks.iter_mut().flatten().flatten() {
        *cell = on_page(*cell);
    }
    Ok(Grid { blocks, beside: Vec::new() })
}
