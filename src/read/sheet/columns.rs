//! Traces columns of moves, and their rows, in the grid model's maps.

use std::f32::consts::TAU;
use std::ops::Range;

use crate::vision::{Plane, Point, Quad, median};

/// The share of a column's width that the model marks as its core, as in `datasets/grids.py`.
const CORE: f32 = 0.72;

/// The maps that matter here.
pub(super) struct Maps<'a> {
    /// Positive along the middle of a column of moves.
    pub core: &'a Plane,
    /// The cosine and sine of an angle that turns once a row and is zero at a row's middle.
    pub phase: [&'a Plane; 2],
}

/// One column, in the maps' coordinates.
pub(super) struct Column {
    /// The core on each line of the map where it was seen: its middle and its width.
    slices: Vec<(Point, f32)>,
    /// The height of each row's middle, and the row's slope.
    rows: Vec<(f32, f32)>,
}

impl Column {
    pub fn row_count(&self) -> i32 {
        self.rows.len() as i32
    }

    /// The middle and the width of the column at height `y`, from the slices nearest to it.
    fn slice(&self, y: f32) -> (f32, f32) {
        const NEAR: usize = 30;
        let at = self.slices.partition_point(|(middle, _)| middle.y < y);
        let start = at.saturating_sub(NEAR / 2).min(self.slices.len().saturating_sub(NEAR));
        let near = &self.slices[start..self.slices.len().min(start + NEAR)];
        let steps = near.iter().zip(&near[near.len() / 2..]).map(|(a, b)| b.0 - a.0);
        let lean = median(steps.map(|step| step.x / step.y.max(1.0))).unwrap_or_default();
        let x = median(near.iter().map(|(middle, _)| middle.x + lean * (y - middle.y)));
        (
            x.unwrap_or_default(),
            median(near.iter().map(|(_, width)| width / CORE)).unwrap_or_default(),
        )
    }

    /// The height of the rows around `row`.
    fn pitch(&self, row: usize) -> f32 {
        median(self.near(row).windows(2).map(|pair| pair[1].0 - pair[0].0)).unwrap_or(4.0)
    }

    fn near(&self, row: usize) -> &[(f32, f32)] {
        &self.rows[row.saturating_sub(2)..self.rows.len().min(row + 3)]
    }

    /// The cell in `row`. Rows before the first and after the last are extrapolated.
    pub fn cell(&self, row: i32) -> Quad {
        let known = row.clamp(0, self.row_count() - 1);
        let pitch = self.pitch(known as usize);
        let y = self.rows[known as usize].0 + (row - known) as f32 * pitch;
        let slope =
            median(self.near(known as usize).iter().map(|&(_, slope)| slope)).unwrap_or_default();
        let (x, width) = self.slice(y);
        Quad::rectangle(-width / 2.0, -pitch / 2.0, width / 2.0, pitch / 2.0)
            .map(|at| Point::new(x + at.x, y + at.y + at.x * slope))
    }

    fn span(&self) -> Range<f32> {
        self.slices[0].0.y..self.slices[self.slices.len() - 1].0.y
    }

    fn find_rows(&mut self, maps: &Maps) {
        let span = self.span();
        let heights: Vec<f32> = (0..(span.end - span.start) as usize + 3)
            .map(|line| span.start - 1.0 + line as f32)
            .collect();
        let slices: Vec<(f32, f32)> = heights.iter().map(|&y| self.slice(y)).collect();
        let phase = |line: usize, shares: &[f32]| {
            let ((x, width), y) = (slices[line], heights[line]);
            let [cos, sin] = maps.phase.map(|map| {
                shares.iter().map(|share| map.at(Point::new(x + share * width, y))).sum::<f32>()
            });
            sin.atan2(cos) / TAU
        };
        let mut crossings: Vec<(f32, f32)> = Vec::new();
        for line in 0..heights.len() - 1 {
            let [here, next] = [line, line + 1].map(|line| phase(line, &[-0.15, 0.0, 0.15]));
            if here <= 0.0 && next > 0.0 && next - here < 0.55 {
                let twist = phase(line, &[-0.3, -0.2]) - phase(line, &[0.2, 0.3]);
                let slope =
                    (twist - twist.round()) / (next - here).max(0.1) / (0.5 * slices[line].1);
                crossings.push((heights[line] - here / (next - here), slope.clamp(-0.4, 0.4)));
            }
        }
        // Heavy ink can hide a row or feign one; the rows around it tell which.
        let gaps: Vec<f32> = crossings.windows(2).map(|pair| pair[1].0 - pair[0].0).collect();
        for (at, &(y, slope)) in crossings.iter().enumerate() {
            let pitch = median(gaps[at.saturating_sub(5)..gaps.len().min(at + 5)].iter().copied())
                .unwrap_or(4.0);
            let last = self.rows.last().map_or(y - pitch, |&(last, _)| last);
            let steps = ((y - last) / pitch + 0.4).floor();
            self.rows.extend(
                (1..=steps as usize).map(|step| (last + (y - last) * step as f32 / steps, slope)),
            );
        }
    }
}

/// The columns, left to right.
pub(super) fn trace(maps: &Maps) -> Vec<Column> {
    const LONGEST_GAP: f32 = 28.0;
    let mut columns: Vec<Column> = Vec::new();
    for (y, line) in maps.core.values.chunks(maps.core.width).enumerate() {
        let mut x = 0.0;
        for run in line.chunk_by(|a, b| (*a > 0.0) == (*b > 0.0)) {
            let (middle, width) =
                (Point::new(x + run.len() as f32 / 2.0, y as f32 + 0.5), run.len() as f32);
            x += width;
            if run[0] <= 0.0 || run.len() < 3 {
                continue;
            }
            let continues = |column: &&mut Column| {
                let recent = || column.slices.iter().rev().take(9);
                let usual_x = median(recent().map(|(middle, _)| middle.x)).unwrap_or_default();
                let usual_width = median(recent().map(|&(_, width)| width)).unwrap_or_default();
                (0.5..LONGEST_GAP).contains(&(middle.y - column.span().end))
                    && (middle.x - usual_x).abs() < 0.45 * usual_width.max(width)
                    && (0.55..1.8).contains(&(width / usual_width))
            };
            match columns.iter_mut().filter(continues).max_by_key(|column| column.slices.len()) {
                Some(column) => column.slices.push((middle, width)),
                None => columns.push(Column { slices: vec![(middle, width)], rows: Vec::new() }),
            }
        }
    }
    let mut columns = joined(columns);
    for column in &mut columns {
        drop_stray_ends(&mut column.slices);
        column.find_rows(maps);
    }
    columns.retain(|column| column.rows.len() >= 2);
    let level =
        median(columns.iter().flat_map(|column| column.slices.iter().map(|(middle, _)| middle.y)))
            .unwrap_or_default();
    columns.sort_by(|a, b| a.slice(level).0.total_cmp(&b.slice(level).0));
    columns
}

/// Joins the pieces of a broken column, and drops specks and duplicates.
fn joined(mut pieces: Vec<Column>) -> Vec<Column> {
    pieces.retain(|piece| piece.slices.len() >= 5);
    pieces.sort_by_key(|piece| std::cmp::Reverse(piece.slices.len()));
    let mut columns: Vec<Column> = Vec::new();
    for piece in pieces {
        let middle = piece.slices[piece.slices.len() / 2].0;
        let in_line = |column: &&mut Column| {
            let (x, width) = column.slice(middle.y);
            (x - middle.x).abs() < 0.5 * width
        };
        match columns.iter_mut().find(in_line) {
            Some(column) => {
                let span = column.span();
                column.slices.extend(
                    piece
                        .slices
                        .into_iter()
                        .filter(|(middle, _)| middle.y < span.start || middle.y > span.end),
                );
                column.slices.sort_by(|a, b| a.0.y.total_cmp(&b.0.y));
            }
            None => columns.push(piece),
        }
    }
    columns
}

/// A short stretch beyond a gap is a field of the header or the footer.
fn drop_stray_ends(slices: &mut Vec<(Point, f32)>) {
    let stretches: Vec<&[(Point, f32)]> = slices.chunk_by(|a, b| b.0.y - a.0.y < 3.5).collect();
    let solid = |stretch: &&[(Point, f32)]| stretch.len() >= 10;
    if let (Some(first), Some(last)) =
        (stretches.iter().position(solid), stretches.iter().rposition(solid))
    {
        *slices = stretches[first..=last].concat();
    }
}
