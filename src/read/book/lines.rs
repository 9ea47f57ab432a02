//! Finds the lines of print in pixels, and reads them.

use std::ops::Range;

use super::layout::{self, Group};
use super::line::{Item, Style, Symbol, TextLine};
use crate::chess::notation::symbols::is_figurine;
use crate::finding::error::Result;
use crate::read::networks::Network;
use crate::read::print::{self, PrintedLine};
use crate::read::text::move_spans;
use crate::vision::{Bounds, Point, Pyramid, Quad, View, blots, median};

/// A wider gap than this many capitals is skipped, not read.
const WIDE_GAP: f32 = 2.5;
/// More blots than this are a photograph's grain, not print.
const MOST_MARKS: usize = 60_000;
/// In pixels: a smaller blot is dust, and a lower one tells nothing of the size of the type.
const SMALLEST_AREA: u32 = 4;
const LOWEST_LETTER: f32 = 6.0;
/// In pixels: the height of capitals on a page without letters.
const USUAL_CAPITAL: f32 = 16.0;
/// This share of a page's letters, or of a line's, is lower than its capitals.
const BELOW_CAPITALS: f32 = 0.75;
const BELOW_CAPITALS_IN_LINE: f32 = 0.7;
/// In capitals: a lower mark is punctuation, and a lone one must be higher than that to be print.
const LOWEST_SMALL_LETTER: f32 = 0.4;
const LOWEST_LONE_LETTER: f32 = 0.7;
/// In capitals. More would reach into the column before.
const FIGURINE_WIDTH: f32 = 1.2;
/// An underline is this many times as long as high, and at least as long as so many half capitals.
const RULE_ASPECT: f32 = 6.0;
/// In capitals: how far it may lie from a character's foot. More reaches the rules of a table.
const UNDERLINE_REACH: f32 = 0.6;
/// In capitals: letters that are nearer tell nothing of a line's slope.
const SHORTEST_SLOPE: f32 = 6.0;
/// Descenders hang below the baseline and nothing floats above it, so only this share of feet is higher.
const ABOVE_BASELINE: f32 = 0.4;
/// As shares of a line's window: where a character's top, foot and bottom are.
const CHARACTER_TOP: f32 = 0.12;
const CHARACTER_FOOT: f32 = 0.85;
const CHARACTER_BOTTOM: f32 = 0.9;

/// The blots of ink in a view of a page, and the diagrams among them.
pub(super) struct Marks {
    view: View,
    /// The diagrams come first.
    bounds: Vec<Bounds>,
    diagrams: usize,
    /// Underlines, with any letters that touch them.
    rules: Vec<Bounds>,
    /// The height of the page's capitals.
    capital: f32,
}

/// Whether a blot has the size of a letter, a stop or a few letters that have run together.
fn is_type(blot: &Bounds, capital: f32) -> bool {
    // In capitals, as width and height. Looser bounds would keep rules, and tighter ones drop titles.
    const TALLEST_TYPE: f32 = 3.5;
    const SMALLEST_BANNER: (f32, f32) = (14.0, 2.0);
    const LEVEL_RULE: (f32, f32) = (3.0, 0.4);
    const UPRIGHT_RULE: (f32, f32) = (0.3, 1.55);
    let (width, height) = (blot.width() / capital, blot.height() / capital);
    let is_picture =
        height >= TALLEST_TYPE || width >= SMALLEST_BANNER.0 && height > SMALLEST_BANNER.1;
    let is_level_rule = width >= LEVEL_RULE.0 && height <= LEVEL_RULE.1;
    let is_upright_rule = width <= UPRIGHT_RULE.0 && height >= UPRIGHT_RULE.1;
    !(is_picture || is_level_rule || is_upright_rule)
}

/// The value that the share `rank` of `values` lies below.
fn quantile(mut values: Vec<f32>, rank: f32) -> Option<f32> {
    values.sort_by(f32::total_cmp);
    values.get((values.len() as f32 * rank) as usize).copied()
}

impl Marks {
    pub fn find(page: &Pyramid, view: View, diagrams: &[Quad]) -> Self {
        let blobs = blots(page, &view).into_iter().filter(|blob| blob.area >= SMALLEST_AREA);
        let mut blots: Vec<Bounds> = blobs.take(MOST_MARKS).map(|blob| blob.bounds()).collect();
        let boards: Vec<Quad> =
            diagrams.iter().map(|board| board.map(|corner| view.find(corner))).collect();
        let mut is_of_board = layout::of_boards(&blots, &boards).into_iter();
        blots.retain(|_| is_of_board.next() == Some(false));
        let heights = blots.iter().map(Bounds::height).filter(|&height| height >= LOWEST_LETTER);
        let capital = quantile(heights.collect(), BELOW_CAPITALS).unwrap_or(USUAL_CAPITAL);
        let is_rule =
            |blot: &&Bounds| blot.width() > RULE_ASPECT * blot.height().max(capital / 2.0);
        let rules = blots.iter().filter(is_rule).copied().collect();
        let mut bounds: Vec<Bounds> = boards.iter().map(Bounds::of).collect();
        bounds.extend(blots.into_iter().filter(|blot| is_type(blot, capital)));
        Self { view, bounds, diagrams: diagrams.len(), rules, capital }
    }

    /// Forgets the marks inside `area` of the view.
    pub fn erase(&mut self, area: &Bounds) {
        let blots = self.bounds.split_off(self.diagrams);
        self.bounds.extend(blots.into_iter().filter(|blot| !area.quad().contains(blot.centre())));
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
        let stretches = stretches(&marks, capital);
        let mark_count: usize = stretches.iter().map(|stretch| stretch.len()).sum();
        let bounds = line.bounds;
        let mut text =
            TextLine { bounds, symbols: Vec::new(), lattices: Vec::new(), certainty: 0.0 };
        for stretch in stretches {
            let (read, window) = self.read_band(model, page, capitals(stretch, &marks, capital))?;
            text.certainty += read.certainty() * stretch.len() as f32 / mark_count as f32;
            append(&mut text, &read, &window);
        }
        for symbol in &mut text.symbols {
            symbol.style.is_underlined |= self.is_underlined(&symbol.place);
        }
        Ok(Item::Line(text))
    }

    /// What is printed in `band`, and the window that it was read in. A figurine in thin outline may
    /// be too faint for a mark, so one is looked for before what seems a pawn's move.
    fn read_band(
        &self,
        model: &Network,
        page: &Pyramid,
        band: Quad,
    ) -> Result<(PrintedLine, Quad)> {
        let read = |band: Quad| -> Result<(PrintedLine, Quad)> {
            let window = print::window(&band.map(|corner| self.view.place(corner)));
            Ok((print::read_line(model, page, &window)?, window))
        };
        let plain = read(band)?;
        let text = plain.0.text();
        if !matches!(text.as_bytes(), [b'a'..=b'h', b'1'..=b'8', ..] | [b'x', b'a'..=b'h', ..]) {
            return Ok(plain);
        }
        let room = FIGURINE_WIDTH * band.height() / band.width();
        let wider = read(Quad::rectangle(-room, 0.0, 1.0, 1.0).map(|at| band.at(at.x, at.y)))?;
        let has_figurine = wider.0.text().trim_start().starts_with(is_figurine);
        Ok(if has_figurine { wider } else { plain })
    }

    /// Whether a rule passes under the character at `place`.
    fn is_underlined(&self, place: &Quad) -> bool {
        let foot = self.view.find(place.at(0.5, CHARACTER_FOOT));
        self.rules.iter().any(|rule| {
            (rule.left..rule.right).contains(&foot.x)
                && (rule.bottom - foot.y).abs() < UNDERLINE_REACH * self.capital
        })
    }

    /// A line has the page's size of type unless it plainly differs: it may have no capitals.
    fn capital_of(&self, marks: &[Bounds]) -> f32 {
        const SAME_SIZE: Range<f32> = 0.65..1.3;
        let heights = marks
            .iter()
            .map(Bounds::height)
            .filter(|&height| height > LOWEST_SMALL_LETTER * self.capital);
        let own = quantile(heights.collect(), BELOW_CAPITALS_IN_LINE).unwrap_or(self.capital);
        if SAME_SIZE.contains(&(own / self.capital)) {
            (own + 2.0 * self.capital) / 3.0
        } else {
            own
        }
    }
}

/// A line's `marks`, from the left, cut at its wide gaps. Lone specks are left out.
fn stretches(marks: &[Bounds], capital: f32) -> Vec<&[Bounds]> {
    let mut reach = f32::MIN;
    let is_close = |one: &Bounds, next: &Bounds| {
        reach = reach.max(one.right);
        next.left - reach < WIDE_GAP * capital
    };
    let is_print = |stretch: &&[Bounds]| {
        stretch.len() > 2 || stretch.iter().any(|mark| mark.height() > LOWEST_LONE_LETTER * capital)
    };
    marks.chunk_by(is_close).filter(is_print).collect()
}

/// The band that the capitals of `stretch`, a part of `line`, fill.
fn capitals(stretch: &[Bounds], line: &[Bounds], capital: f32) -> Quad {
    /// With fewer letters, a stretch takes the baseline of its whole line.
    const FEWEST_FEET: usize = 5;
    let feet_of = |marks: &[Bounds]| -> Vec<Point> {
        let letters = marks.iter().filter(|mark| layout::is_solid(mark, capital));
        letters.map(|mark| Point::new(mark.centre().x, mark.bottom)).collect()
    };
    let mut feet = feet_of(stretch);
    if feet.len() < FEWEST_FEET {
        feet = feet_of(line);
    }
    let steps = feet.iter().zip(&feet[feet.len() / 2..]).map(|(&near, &far)| far - near);
    let slopes = steps.filter(|step| step.x > SHORTEST_SLOPE * capital).map(|step| step.y / step.x);
    let slope = median(slopes).unwrap_or_default();
    let Bounds { left, right, bottom, .. } = Bounds::around(stretch.iter().copied());
    let levels = feet.iter().map(|foot| foot.y - slope * (foot.x - left));
    let baseline = quantile(levels.collect(), ABOVE_BASELINE).unwrap_or(bottom);
    Quad::rectangle(left, baseline - capital, right, baseline)
        .map(|corner| Point::new(corner.x, corner.y + slope * (corner.x - left)))
}

/// Adds what was `read` in `window` to a line.
fn append(line: &mut TextLine, read: &PrintedLine, window: &Quad) {
    let is_ink = |(symbol, _): &(char, Range<usize>)| *symbol != ' ';
    let Some(first) = read.symbols.iter().position(is_ink) else { return };
    let last = read.symbols.iter().rposition(is_ink).unwrap_or(first);
    let symbols = &read.symbols[first..=last];
    if !line.symbols.is_empty() {
        line.symbols.extend([Symbol::space(); 2]);
    }
    // A character owns the frames up to half-way to its neighbours.
    let edge = |at: usize| match (at.checked_sub(1), symbols.get(at)) {
        (Some(before), Some(after)) => (symbols[before].1.end + after.1.start).div_ceil(2),
        (None, _) => 0,
        (_, None) => read.frame_count(),
    };
    let offset = line.symbols.len();
    let text: Vec<char> = symbols.iter().map(|&(symbol, _)| symbol).collect();
    for span in move_spans(&text) {
        let lattice = read.lattice(edge(span.start)..edge(span.end));
        line.lattices.push((offset + span.start..offset + span.end, lattice));
    }
    for (at, (symbol, frames)) in symbols.iter().enumerate() {
        let [left, right] = [at, at + 1].map(|at| edge(at) as f32 / read.frame_count() as f32);
        let weight = if read.is_bold(frames.start) { Style::BOLD } else { Style::REGULAR };
        line.symbols.push(Symbol {
            symbol: *symbol,
            style: Style {
                weight,
                is_underlined: read.is_underlined(frames.start),
                ..Style::default()
            },
            place: Quad::rectangle(left, CHARACTER_TOP, right, CHARACTER_BOTTOM)
                .map(|at| window.at(at.x, at.y)),
        });
    }
}
