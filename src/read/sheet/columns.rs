//! Traces columns of moves, and their rows, in the grid model's maps.
//!
//! Lengths are in cells of those maps, in which a row of the form is about four lines high.

use std::f32::consts::TAU;
use std::ops::Range;

use crate::vision::{Plane, Point, Quad, median};

/// The share of a column's width that the model marks as its core, as in `datasets/grids.py`.
const CORE: f32 = 0.72;
/// A narrower run of core is noise.
const NARROWEST_CORE: usize = 3;
/// The height of a row where too few were seen to measure it.
const USUAL_PITCH: f32 = 4.0;

/// A slice continues a column if it is like this many of its latest slices:
const RECENT_SLICES: usize = 9;
/// this far below them, which bridges a shadow or a thumb of seven rows;
const VERTICAL_GAP: Range<f32> = 0.5..28.0;
/// shifted by less than this share of the width, which keeps neighbours apart;
const LARGEST_SHIFT: f32 = 0.45;
/// and within these multiples of their width, which rules out two merged columns.
const WIDTH_RATIO: Range<f32> = 0.55..1.8;
/// A piece of a column with fewer slices is a speck.
const FEWEST_SLICES: usize = 5;
/// At a column's ends, a stretch of fewer slices than this, beyond a gap of that many lines, is a
/// field of the header or the footer.
const SHORTEST_STRETCH: usize = 10;
const STRETCH_GAP: f32 = 3.5;

/// A column's place is smoothed over this many slices. More resists ink, and fewer follows a curl.
const SMOOTHED_SLICES: usize = 30;
/// A row's height and slope are smoothed over this many rows on each side.
const SMOOTHED_ROWS: usize = 2;
/// Hidden rows are filled in by the pitch of this many rows on each side.
const PITCH_ROWS: usize = 5;
/// A gap counts as one more row once it is within this share of a row of holding it.
const ROW_ROUNDING: f32 = 0.4;

/// Where the phase is sampled, in widths from the column's middle: for a row's height, and on each
/// side for its slope.
const MIDDLE: [f32; 3] = [-0.15, 0.0, 0.15];
const LEFT: [f32; 2] = [-0.3, -0.2];
const RIGHT: [f32; 2] = [0.2, 0.3];
/// A larger rise of the phase from line to line, in turns, is its wrapping round and no row.
const LARGEST_PHASE_STEP: f32 = 0.55;
/// A smaller rise would turn noise into a steep slope.
const SMALLEST_PHASE_STEP: f32 = 0.1;
const STEEPEST_ROW: f32 = 0.4;

/// The maps that matter here.
pub(super) struct Maps<'a> {
    /// Positive along the middle of a column of moves.
    pub core: &'a Plane,
    /// Of the phase: an angle that turns once a row, and is zero at a row's middle.
    pub cosine: &'a Plane,
    pub sine: &'a Plane,
}

impl Maps<'_> {
    /// The mean phase, in turns, at some `offsets` across a slice.
    fn phase(&self, slice: Slice, offsets: &[f32]) -> f32 {
        let sum = |map: &Plane| {
            let x = |offset: f32| slice.middle.x + offset * slice.width;
            offsets.iter().map(|&offset| map.at(Point::new(x(offset), slice.middle.y))).sum::<f32>()
        };
        sum(self.sine).atan2(sum(self.cosine)) / TAU
    }
}

/// A column, or its core, on one line of the map.
#[derive(Clone, Copy)]
struct Slice {
    middle: Point,
    width: f32,
}

#[derive(Clone, Copy)]
struct Row {
    /// The height of its middle.
    y: f32,
    slope: f32,
}

pub(super) struct Column {
    /// The core on each line where it was seen, from the top.
    cores: Vec<Slice>,
    rows: Vec<Row>,
}

impl Column {
    pub fn row_count(&self) -> i32 {
        self.rows.len() as i32
    }

    /// The cell in `row`. Rows before the first and after the last are extrapolated.
    pub fn cell(&self, row: i32) -> Quad {
        let known = row.clamp(0, self.row_count() - 1);
        let index = known as usize;
        let end = self.rows.len().min(index + SMOOTHED_ROWS + 1);
        let near = &self.rows[index.saturating_sub(SMOOTHED_ROWS)..end];
        let pitch =
            median(near.windows(2).map(|pair| pair[1].y - pair[0].y)).unwrap_or(USUAL_PITCH);
        let slope = median(near.iter().map(|row| row.slope)).unwrap_or_default();
        let Slice { middle, width } = self.at(self.rows[index].y + (row - known) as f32 * pitch);
        Quad::rectangle(-width / 2.0, -pitch / 2.0, width / 2.0, pitch / 2.0)
            .map(|at| Point::new(middle.x + at.x, middle.y + at.y + at.x * slope))
    }

    /// The whole column at height `y`, from the cores nearest to it.
    fn at(&self, y: f32) -> Slice {
        let count = self.cores.len();
        let above = self.cores.partition_point(|core| core.middle.y < y);
        let start =
            above.saturating_sub(SMOOTHED_SLICES / 2).min(count.saturating_sub(SMOOTHED_SLICES));
        let near = &self.cores[start..count.min(start + SMOOTHED_SLICES)];
        let steps = near.iter().zip(&near[near.len() / 2..]).map(|(a, b)| b.middle - a.middle);
        let lean = median(steps.map(|step| step.x / step.y.max(1.0))).unwrap_or_default();
        let x = median(near.iter().map(|core| core.middle.x + lean * (y - core.middle.y)));
        let width = median(near.iter().map(|core| core.width / CORE));
        Slice { middle: Point::new(x.unwrap_or_default(), y), width: width.unwrap_or_default() }
    }

    fn top(&self) -> f32 {
        self.cores[0].middle.y
    }

    fn bottom(&self) -> f32 {
        self.cores[self.cores.len() - 1].middle.y
    }

    fn is_continued_by(&self, core: Slice) -> bool {
        let recent = || self.cores.iter().rev().take(RECENT_SLICES);
        let x = median(recent().map(|core| core.middle.x)).unwrap_or_default();
        let width = median(recent().map(|core| core.width)).unwrap_or_default();
        VERTICAL_GAP.contains(&(core.middle.y - self.bottom()))
            && (core.middle.x - x).abs() < LARGEST_SHIFT * width.max(core.width)
            && WIDTH_RATIO.contains(&(core.width / width))
    }

    fn contains_horizontally(&self, point: Point) -> bool {
        let slice = self.at(point.y);
        (slice.middle.x - point.x).abs() < slice.width / 2.0
    }

    /// Takes over the parts of `piece` that lie above and below this column.
    fn absorb(&mut self, piece: Self) {
        let covered = self.top()..=self.bottom();
        self.cores.extend(piece.cores.into_iter().filter(|core| !covered.contains(&core.middle.y)));
        self.cores.sort_by(|a, b| a.middle.y.total_cmp(&b.middle.y));
    }

    fn drop_stray_ends(&mut self) {
        let stretches: Vec<&[Slice]> =
            self.cores.chunk_by(|a, b| b.middle.y - a.middle.y < STRETCH_GAP).collect();
        let is_solid = |stretch: &&[Slice]| stretch.len() >= SHORTEST_STRETCH;
        if let Some(first) = stretches.iter().position(is_solid)
            && let Some(last) = stretches.iter().rposition(is_solid)
        {
            self.cores = stretches[first..=last].concat();
        }
    }

    /// The rows that show in the maps: the places where the phase rises through zero.
    fn visible_rows(&self, maps: &Maps) -> Vec<Row> {
        // One more line is looked at above the column, and one below.
        let line_count = (self.bottom() - self.top()) as usize + 3;
        let slices: Vec<Slice> =
            (0..line_count).map(|line| self.at(self.top() - 1.0 + line as f32)).collect();
        let mut rows = Vec::new();
        for pair in slices.windows(2) {
            let slice = pair[0];
            let phase = maps.phase(slice, &MIDDLE);
            let next_phase = maps.phase(pair[1], &MIDDLE);
            let step = next_phase - phase;
            if phase <= 0.0 && next_phase > 0.0 && step < LARGEST_PHASE_STEP {
                let twist = maps.phase(slice, &LEFT) - maps.phase(slice, &RIGHT);
                let drop = (twist - twist.round()) / step.max(SMALLEST_PHASE_STEP);
                let slope = (drop / (slice.width / 2.0)).clamp(-STEEPEST_ROW, STEEPEST_ROW);
                rows.push(Row { y: slice.middle.y - phase / step, slope });
            }
        }
        rows
    }
}

/// Heavy ink can hide a row or feign one. This adds and drops rows to fit the pitch around them.
fn evenly_spaced(visible: &[Row]) -> Vec<Row> {
    let gaps: Vec<f32> = visible.windows(2).map(|pair| pair[1].y - pair[0].y).collect();
    let mut rows: Vec<Row> = Vec::new();
    for (index, row) in visible.iter().enumerate() {
        let near = &gaps[index.saturating_sub(PITCH_ROWS)..gaps.len().min(index + PITCH_ROWS)];
        let pitch = median(near.iter().copied()).unwrap_or(USUAL_PITCH);
        let last = rows.last().map_or(row.y - pitch, |last| last.y);
        let count = ((row.y - last) / pitch + ROW_ROUNDING).floor();
        for step in 1..=count as usize {
            rows.push(Row { y: last + (row.y - last) * step as f32 / count, slope: row.slope });
        }
    }
    rows
}

/// The columns, left to right.
pub(super) fn trace(maps: &Maps) -> Vec<Column> {
    let mut columns = joined(pieces(maps.core));
    for column in &mut columns {
        column.drop_stray_ends();
        column.rows = evenly_spaced(&column.visible_rows(maps));
    }
    columns.retain(|column| column.rows.len() >= 2);
    let heights = columns.iter().flat_map(|column| &column.cores).map(|core| core.middle.y);
    let level = median(heights).unwrap_or_default();
    columns.sort_by(|a, b| a.at(level).middle.x.total_cmp(&b.at(level).middle.x));
    columns
}

/// Goes down the map, and adds each run of core to the longest piece that it continues.
fn pieces(map: &Plane) -> Vec<Column> {
    let mut pieces: Vec<Column> = Vec::new();
    for (y, line) in map.values.chunks(map.width).enumerate() {
        for core in cores_on(line, y as f32 + 0.5) {
            let continued = pieces.iter_mut().filter(|piece| piece.is_continued_by(core));
            match continued.max_by_key(|piece| piece.cores.len()) {
                Some(piece) => piece.cores.push(core),
                None => pieces.push(Column { cores: vec![core], rows: Vec::new() }),
            }
        }
    }
    pieces
}

fn cores_on(line: &[f32], y: f32) -> Vec<Slice> {
    let mut cores = Vec::new();
    let mut left = 0.0;
    for run in line.chunk_by(|a, b| (*a > 0.0) == (*b > 0.0)) {
        let width = run.len() as f32;
        if run[0] > 0.0 && run.len() >= NARROWEST_CORE {
            cores.push(Slice { middle: Point::new(left + width / 2.0, y), width });
        }
        left += width;
    }
    cores
}

/// Joins the pieces of a broken column, and drops specks and duplicates.
fn joined(mut pieces: Vec<Column>) -> Vec<Column> {
    pieces.retain(|piece| piece.cores.len() >= FEWEST_SLICES);
    pieces.sort_by_key(|piece| std::cmp::Reverse(piece.cores.len()));
    let mut columns: Vec<Column> = Vec::new();
    for piece in pieces {
        let middle = piece.cores[piece.cores.len() / 2].middle;
        match columns.iter_mut().find(|column| column.contains_horizontally(middle)) {
            Some(column) => column.absorb(piece),
            None => columns.push(piece),
        }
    }
    columns
}
