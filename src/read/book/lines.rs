//! Finds the lines of print in pixels, and reads them.

use std::ops::Range;

use super::layout::{self, Group};
use super::page::{Item, Symbol, TextLine};
use crate::finding::error::Result;
use crate::read::networks::Network;
use crate::read::print::{self, PrintedLine};
use crate::read::text::move_spans;
use crate::vision::{Bounds, Point, Pyramid, Quad, View, blots, median};

/// A wider gap than this many capitals is skipped, not read.
const WIDE_GAP: f32 = 2.5;
/// More blots than this are a photograph's grain, not print.
const MOST_MARKS: usize = 60_000;

/// The blots of ink in a view of a page, and the diagrams among them.
pub(super) struct Marks {
    view: View,
    /// The diagrams come first.
    bounds: Vec<Bounds>,
    diagrams: usize,
    pub capital: f32,
}

impl Marks {
    pub fn find(page: &Pyramid, view: View, diagrams: &[Quad]) -> Self {
        let boards: Vec<Quad> = diagrams.iter().map(layout::with_coordinates).collect();
        let blots: Vec<Bounds> = (blots(page, &view)
            .into_iter()
            .filter(|blob| blob.area >= 4)
            .take(MOST_MARKS)
            .map(|blob| blob.bounds()))
        .filter(|blot| !boards.iter().any(|board| board.contains(view.place(blot.centre()))))
        .collect();
        let mut heights: Vec<f32> =
            blots.iter().map(Bounds::height).filter(|&height| height >= 6.0).collect();
        heights.sort_by(f32::total_cmp);
        let capital = heights.get(heights.len() * 3 / 4).copied().unwrap_or(16.0);
        let is_type = |blot: &Bounds| {
            blot.height() < 3.5 * capital
                && blot.width() < 14.0 * capital
                && (blot.height() > 0.4 * capital || blot.width() < 3.0 * capital)
                && (blot.height() < 1.55 * capital || blot.width() > 0.3 * capital)
        };
        let bounds = diagrams
            .iter()
            .map(|board| Bounds::of(&board.map(|corner| view.find(corner))))
            .chain(blots.into_iter().filter(is_type))
            .collect();
        Self { view, bounds, diagrams: diagrams.len(), capital }
    }

    pub fn count(&self) -> usize {
        self.bounds.len() - self.diagrams
    }

    /// The lines and diagrams of each block, in reading order.
    pub fn blocks(&self) -> Vec<Vec<Group>> {
        layout::blocks(&self.bounds, self.diagrams, self.capital)
    }

    pub fn read(&self, model: &Network, page: &Pyramid, line: &Group) -> Result<Item> {
        if line.marks[0] < self.diagrams {
            return Ok(Item::Diagram(line.marks[0]));
        }
        let mut marks: Vec<Bounds> = line.marks.iter().map(|&mark| self.bounds[mark]).collect();
        marks.sort_by(|a, b| a.left.total_cmp(&b.left));
        let capital = self.capital_of(&marks);
        let mut text = TextLine {
            bounds: line.bounds,
            symbols: Vec::new(),
            lattices: Vec::new(),
            certainty: 0.0,
        };
        let mut reach = f32::MIN;
        let stretches: Vec<&[Bounds]> = marks
            .chunk_by(|a, b| {
                reach = reach.max(a.right);
                b.left - reach < WIDE_GAP * capital
            })
            .collect();
        let is_print = |stretch: &&&[Bounds]| {
            stretch.len() > 2 || stretch.iter().any(|mark| mark.height() > 0.7 * capital)
        };
        for stretch in stretches.iter().filter(is_print) {
            let window = print::window(
                &capitals(stretch, &marks, capital).map(|corner| self.view.place(corner)),
            );
            let read = print::read_line(model, page, &window)?;
            text.certainty += read.certainty() * stretch.len() as f32
                / stretches.iter().filter(is_print).map(|stretch| stretch.len()).sum::<usize>()
                    as f32;
            append(&mut text, &read, &window);
        }
        Ok(Item::Line(text))
    }

    /// A line has the page's size of type unless it plainly differs: it may have no capitals.
    fn capital_of(&self, marks: &[Bounds]) -> f32 {
        let mut heights: Vec<f32> = marks
            .iter()
            .map(Bounds::height)
            .filter(|&height| height > 0.4 * self.capital)
            .collect();
        heights.sort_by(f32::total_cmp);
        let own = heights.get(heights.len() * 7 / 10).copied().unwrap_or(self.capital);
        if (0.65..1.3).contains(&(own / self.capital)) {
            (own + 2.0 * self.capital) / 3.0
        } else {
            own
        }
    }
}

/// The band that the capitals of `stretch`, a part of `line`, fill.
fn capitals(stretch: &[Bounds], line: &[Bounds], capital: f32) -> Quad {
    let feet = |marks: &[Bounds]| {
        marks
            .iter()
            .filter(|mark| layout::is_solid(mark, capital))
            .map(|mark| Point::new(mark.centre().x, mark.bottom))
            .collect::<Vec<_>>()
    };
    let feet = Some(feet(stretch)).filter(|own| own.len() >= 5).unwrap_or_else(|| feet(line));
    let steps = feet
        .iter()
        .zip(&feet[feet.len() / 2..])
        .map(|(&a, &b)| b - a)
        .filter(|step| step.x > 6.0 * capital);
    let slope = median(steps.map(|step| step.y / step.x)).unwrap_or_default();
    let Bounds { left, right, bottom, .. } = Bounds::around(stretch.iter().copied());
    // Descenders hang below the baseline, and nothing floats above it, so it lies above the median.
    let mut levels: Vec<f32> = feet.iter().map(|foot| foot.y - slope * (foot.x - left)).collect();
    levels.sort_by(f32::total_cmp);
    let baseline = levels.get(levels.len() * 2 / 5).copied().unwrap_or(bottom);
    Quad::rectangle(left, baseline - capital, right, baseline)
        .map(|corner| Point::new(corner.x, corner.y + slope * (corner.x - left)))
}

fn append(line: &mut TextLine, read: &PrintedLine, window: &Quad) {
    let is_ink = |(symbol, _): &(char, Range<usize>)| *symbol != ' ';
    let (Some(first), Some(last)) =
        (read.symbols.iter().position(is_ink), read.symbols.iter().rposition(is_ink))
    else {
        return;
    };
    let symbols = &read.symbols[first..=last];
    if !line.symbols.is_empty() {
        line.symbols.extend([Symbol::SPACE; 2]);
    }
    // A character owns the frames up to half-way to its neighbours.
    let edge = |at: usize| match (at.checked_sub(1), symbols.get(at)) {
        (Some(before), Some(after)) => (symbols[before].1.end + after.1.start).div_ceil(2),
        (None, _) => 0,
        (_, None) => read.frame_count(),
    };
    let offset = line.symbols.len();
    let text: Vec<char> = symbols.iter().map(|&(symbol, _)| symbol).collect();
    line.lattices.extend(move_spans(&text).into_iter().map(|span| {
        (offset + span.start..offset + span.end, read.lattice(edge(span.start)..edge(span.end)))
    }));
    for (at, (symbol, frames)) in symbols.iter().enumerate() {
        let [left, right] =
            [edge(at), edge(at + 1)].map(|frame| frame as f32 / read.frame_count() as f32);
        line.symbols.push(Symbol {
            symbol: *symbol,
            is_bold: read.is_bold(frames.start),
            place: Quad::rectangle(left, 0.12, right, 0.9).map(|at| window.at(at.x, at.y)),
        });
    }
}
