//! Gives each diagram of a page the short lines above or below it that are its own.
//!
//! A line between two boards may be either's. Where the page's first board has such a line above
//! it and the last has none below, captions precede their boards, and the other way round.

use shakmaty::Color;

use super::caption_words::{number, side_to_move};
use super::layer;
use super::line::{Item, Symbol, TextLine};
use super::lines::Marks;
use super::problem::Problem;
use super::problem_caption::{self, Part};
use crate::chess::notation::symbols::is_figurine;
use crate::finding::error::Result;
use crate::finding::{Clue, Diagram, Reason};
use crate::input::Page;
use crate::read::diagram::{faults, fen};
use crate::read::networks::Networks;
use crate::read::text::move_spans;
use crate::vision::{Bounds, Point, Quad, View, blots};

/// In sides of a board: how far above and below it a caption may stand, and how far it may stick out.
const ABOVE: f32 = 0.24;
const BELOW: f32 = 0.3;
const BESIDE: f32 = 0.2;
/// In pixels: the size of a board at which its captions are read.
const BOARD: f32 = 400.0;
/// A caption is read with at least this certainty, and has no more characters than that.
const LEGIBLE: f32 = 0.88;
const LONGEST: usize = 60;

/// What a line says. Books place each kind in their own way: a number above, and a hint below.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Number,
    Side,
    Other,
}

/// A line near a board.
#[derive(Clone)]
struct Line {
    text: String,
    kind: Kind,
    centre: Point,
}

/// What stands around one board.
struct Surroundings {
    board: Quad,
    above: Vec<Line>,
    below: Vec<Line>,
    /// All that is printed near it, whether it reads as a caption or not.
    parts: Vec<Part>,
    marker: Option<Color>,
}

/// Lets the captions on `page` number each diagram and set its side to move.
pub(crate) fn apply(networks: &Networks, page: &Page, diagrams: &mut [Diagram]) -> Result<()> {
    let boards: Vec<Quad> = diagrams.iter().map(|diagram| page.quad(&diagram.corners)).collect();
    if boards.is_empty() {
        return Ok(());
    }
    let layer = page.letters.as_ref().map(|letters| layer::blocks(letters, &boards));
    let layer: Option<Vec<TextLine>> =
        layer.map(|blocks| blocks.into_iter().flatten().filter_map(Item::into_line).collect());
    let mut all = Vec::new();
    for &board in &boards {
        let mut around = Surroundings {
            board,
            above: Vec::new(),
            below: Vec::new(),
            parts: Vec::new(),
            marker: None,
        };
        match &layer {
            Some(lines) => around.add(lines),
            None => around.scan(networks, page, &boards)?,
        }
        all.push(around);
    }
    for (index, diagram) in diagrams.iter_mut().enumerate() {
        if let Some(lines) = problem_caption::lines(&all[index].parts) {
            diagram.caption = Some(lines.join("\n"));
            describe_problem(diagram);
            continue;
        }
        let lines: Vec<String> = [Kind::Number, Kind::Other, Kind::Side]
            .into_iter()
            .flat_map(|kind| own_lines(&all, index, kind))
            .map(|line| line.text)
            .collect();
        describe(diagram, &lines, all[index].marker);
    }
    Ok(())
}

/// Gives a diagram the `lines` of its caption, and the side that a `marker` beside it shows.
pub(super) fn describe(diagram: &mut Diagram, lines: &[String], marker: Option<Color>) {
    if !lines.is_empty() {
        diagram.caption = Some(lines.join("\n"));
    }
    diagram.number = lines.iter().find_map(|line| number(line));
    let by_words = lines.iter().find_map(|line| side_to_move(line));
    let (side, clue) = match (by_words, marker, diagram.turn_from) {
        (.., Clue::Given | Clue::Check) => return,
        (Some(side), ..) => (side, Clue::Caption),
        (None, Some(side), Clue::Bottom) => (side, Clue::Marker),
        _ => return,
    };
    diagram.fen = fen(diagram.board(), side);
    diagram.turn_from = clue;
}

/// Applies the customs of composers to a diagram that has a problem's caption: White plays up the
/// board, and the stipulation says who begins.
fn describe_problem(diagram: &mut Diagram) {
    let Some(problem) = Problem::of(diagram) else { return };
    let label = problem.label.as_deref().unwrap_or_default();
    diagram.number = label.trim_matches(char::is_alphabetic).parse().ok();
    let mut board = diagram.board().clone();
    let mut turn = diagram.fen.as_setup().turn;
    let old_faults = faults(&board, turn);
    if diagram.facing_from == Clue::Pieces {
        if !diagram.white_at_bottom {
            board.rotate_180();
            for doubt in &mut diagram.doubts {
                doubt.square = doubt.square.rotate_180();
            }
        }
        (diagram.white_at_bottom, diagram.facing_from) = (true, Clue::Caption);
        diagram.reasons.retain(|reason| *reason != Reason::UnclearFacing);
    }
    match (diagram.turn_from, problem.first_mover()) {
        (Clue::Given, _) => {}
        (_, Some(side)) => (turn, diagram.turn_from) = (side, Clue::Caption),
        (Clue::Bottom, None) => turn = Color::from_white(diagram.white_at_bottom),
        (_, None) => {}
    }
    diagram.reasons.retain(|reason| !old_faults.contains(reason));
    diagram.reasons.extend(faults(&board, turn));
    if problem.is_fairy {
        diagram.reasons.push(Reason::FairyChess);
    }
    diagram.fen = fen(&board, turn);
    *diagram = diagram.clone().assessed();
}

/// The lines of one `kind` that belong to the board at `index`.
fn own_lines(all: &[Surroundings], index: usize, kind: Kind) -> Vec<Line> {
    let of_kind = |lines: &[Line]| -> Vec<Line> {
        lines.iter().filter(|line| line.kind == kind).cloned().collect()
    };
    let order = column_order(all);
    let first_has_one = !of_kind(&all[order[0]].above).is_empty();
    let last_has_one = !of_kind(&all[order[order.len() - 1]].below).is_empty();
    let own = &all[index];
    if first_has_one && !last_has_one {
        return of_kind(&own.above);
    }
    if last_has_one && !first_has_one {
        let below = of_kind(&own.below);
        // The caption of a column's last board may have run over to the head of the next.
        let next = order.iter().skip_while(|&&other| other != index).nth(1).map(|&next| &all[next]);
        return match next {
            Some(next) if below.is_empty() && !next.shares_column(own) => of_kind(&next.above),
            _ => below,
        };
    }
    let mut lines = [of_kind(&own.above), of_kind(&own.below)].concat();
    lines.retain(|line| all.iter().all(|other| other.distance(line) >= own.distance(line)));
    lines.sort_by(|a, b| own.distance(a).total_cmp(&own.distance(b)));
    lines
}

/// The indices of the boards, down each column in turn.
fn column_order(all: &[Surroundings]) -> Vec<usize> {
    let key = |&index: &usize| {
        let column = all.iter().filter(|other| other.shares_column(&all[index]));
        let left = column.map(|other| other.board.centre().x).fold(f32::MAX, f32::min);
        (left as i64, all[index].board.centre().y as i64)
    };
    let mut order: Vec<usize> = (0..all.len()).collect();
    order.sort_by_key(key);
    order
}

impl Surroundings {
    fn shares_column(&self, other: &Self) -> bool {
        (self.board.centre().x - other.board.centre().x).abs() < self.board.width() / 2.0
    }

    fn distance(&self, line: &Line) -> f32 {
        self.board
            .at(0.5, 0.0)
            .distance(line.centre)
            .min(self.board.at(0.5, 1.0).distance(line.centre))
    }

    /// An area that is given in sides of the board.
    fn area(&self, top: f32, bottom: f32, beside: f32) -> Quad {
        Quad::rectangle(-beside, top, 1.0 + beside, bottom).map(|at| self.board.at(at.x, at.y))
    }

    /// Takes those parts of `lines` that may be captions. Wide gaps part the captions of a row.
    fn add(&mut self, lines: &[TextLine]) {
        for line in lines.iter().filter(|line| line.certainty > LEGIBLE) {
            for part in line.parts() {
                self.parts.extend(Part::near(&self.board, part));
                self.add_part(part);
            }
        }
    }

    fn add_part(&mut self, symbols: &[Symbol]) {
        let mut places =
            symbols.iter().filter(|own| own.symbol != ' ').map(|own| own.place.centre());
        let Some(first) = places.next() else { return };
        let last = places.next_back().unwrap_or(first);
        let Some(line) = Line::new(symbols, (first + last) * 0.5) else { return };
        let holds = |area: Quad| area.contains(first) && area.contains(last);
        if holds(self.area(-ABOVE, 0.0, BESIDE)) {
            self.above.push(line);
        } else if holds(self.area(1.0, 1.0 + BELOW, BESIDE)) {
            self.below.push(line);
        }
    }

    /// Reads the strips above and below the board from their pixels.
    fn scan(&mut self, networks: &Networks, page: &Page, boards: &[Quad]) -> Result<()> {
        /// A strip is read a little further, so that a line which is too long shows as that.
        const OVERREACH: f32 = 0.1;
        /// A strip is not read if the picture ends this near the board.
        const NEAREST: f32 = 0.08;
        const MOST_MARKS: usize = 70;
        let size = page.extent();
        for (top, bottom, near) in
            [(-ABOVE - OVERREACH / 2.0, 0.0, -NEAREST), (1.0, 1.0 + BELOW, 1.0 + NEAREST)]
        {
            if !Quad::rectangle(0.0, 0.0, size.x, size.y).contains(self.board.at(0.5, near)) {
                continue;
            }
            let strip = self.area(top, bottom, BESIDE + OVERREACH);
            let across = strip.0[1] - strip.0[0];
            let view = View::around(strip.0, across.y.atan2(across.x), BOARD / self.board.width());
            let mut marks = Marks::find(page.grey(), view, boards);
            if top < 0.0
                && let Some((side, bounds)) = self.find_marker(page, &view, boards)
            {
                self.marker = Some(side);
                marks.erase(&bounds);
            }
            let mut lines = Vec::new();
            for group in
                marks.blocks().iter().flatten().filter(|line| line.marks.len() < MOST_MARKS)
            {
                lines.extend(marks.read(&networks.print, page.grey(), group)?.into_line());
            }
            self.add(&lines);
        }
        Ok(())
    }

    /// A ring or a disc that stands alone over the board, perhaps with a figure in it.
    fn find_marker(&self, page: &Page, view: &View, boards: &[Quad]) -> Option<(Color, Bounds)> {
        /// In sides of the board.
        const SIZES: std::ops::Range<f32> = 0.045..0.13;
        /// Width over height. Letters and figures are narrower.
        const ROUND: std::ops::Range<f32> = 0.9..1.12;
        /// The share of its bounds that a ring's ink covers at most, and a disc's at least.
        const RING: f32 = 0.3;
        const DISC: f32 = 0.56;
        let blobs: Vec<(Bounds, u32)> =
            blots(page.grey(), view).iter().map(|blob| (blob.bounds(), blob.area)).collect();
        let own_strip = self.area(-ABOVE, 0.0, 0.05);
        let marker = |&(bounds, area): &(Bounds, u32)| {
            let centre = view.place(bounds.centre());
            let size = bounds.height();
            let is_alone = blobs.iter().all(|(other, _)| {
                let gap = (other.left - bounds.right).max(bounds.left - other.right);
                gap < 0.0
                    || gap > size
                    || other.level_with(&bounds) < 0.5
                    || other.height() < size / 3.0
            });
            let is_shaped =
                SIZES.contains(&(size / BOARD)) && ROUND.contains(&(bounds.width() / size));
            if !is_shaped
                || !is_alone
                || !own_strip.contains(centre)
                || boards.iter().any(|board| board.contains(centre))
            {
                return None;
            }
            match area as f32 / (size * bounds.width()) {
                ..RING => Some((Color::White, bounds)),
                DISC.. => Some((Color::Black, bounds)),
                _ => None,
            }
        };
        blobs.iter().find_map(marker)
    }
}

impl Line {
    /// `None` for what is no caption: coordinates, moves, or a piece of a sentence.
    fn new(symbols: &[Symbol], centre: Point) -> Option<Self> {
        let symbols: Vec<char> = symbols.iter().map(|symbol| symbol.symbol).collect();
        let text = String::from_iter(&symbols).trim().to_owned();
        let is_title = text.starts_with(|first: char| {
            first.is_uppercase() || first.is_ascii_digit() || is_figurine(first)
        }) && text.chars().filter(|symbol| symbol.is_alphanumeric()).count() > 3
            && symbols.len() <= LONGEST
            && move_spans(&symbols).is_empty();
        let kind = if side_to_move(&text).is_some() {
            Kind::Side
        } else if number(&text).is_some() {
            Kind::Number
        } else if is_title {
            Kind::Other
        } else {
            return None;
        };
        Some(Self { text, kind, centre })
    }
}
