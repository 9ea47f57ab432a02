//! Reads a scoresheet's header: each handwritten field, under the printed label nearest to it.
//!
//! Lengths are in rows of the grid, unless they are said to be pixels.

use std::ops::Range;

use super::cells::{self, looks_like_a_move};
use super::grid::Grid;
use super::page::Field;
use crate::chess::notation::words;
use crate::finding::error::Result;
use crate::input::Page;
use crate::nn::ctc::{Alphabet, Lattice};
use crate::read::networks::Networks;
use crate::read::print;
use crate::vision::{Point, Pyramid, Quad, median};

/// The labels of each field, in lower case. The names of the sides are in `notation::words`.
const LABELS: [(&str, &[&str]); 5] = [
    ("Date", &["date", "datum", "fecha", "data", "dato", "дата"]),
    ("Round", &["round", "runde", "ronde", "ronda", "rond", "runda", "turno", "kolo", "rd", "тур"]),
    (
        "Board",
        &[
            "board",
            "brett",
            "bord",
            "mesa",
            "tablero",
            "taula",
            "tauler",
            "table",
            "tisch",
            "échiquier",
            "scacchiera",
            "tabuleiro",
            "доска",
        ],
    ),
    (
        "Result",
        &[
            "result",
            "ergebnis",
            "resultat",
            "résultat",
            "resultado",
            "risultato",
            "uitslag",
            "результат",
        ],
    ),
    ("Event", &["event", "turnier", "tournament", "torneo", "tournoi", "toernooi", "турнир"]),
];

/// More fields than this are the marks of something other than a header.
const MOST_FIELDS: usize = 16;
/// A result may stand in this many cells after the last move.
const RESULT_CELLS: usize = 6;

/// Ink without a known label is read only if it is wider than this.
const SHORTEST_NAME: f32 = 1.5;
/// Lower ink than this is a line or a speck.
const LOWEST_WORD: f32 = 0.25;
/// Words that are nearer than this, along the line and across it, are one field. A wider gap would
/// join a round with the board beside it.
const WORD_GAP: f32 = 1.1;
const WORD_OFFSET: f32 = 0.4;

/// A label begins before its value, or at most this far after the value's start.
const LABEL_OVERHANG: f32 = 1.0;
/// A value stands this far below its label: beside it, or on the line under it.
const BELOW_LABEL: Range<f32> = -0.7..1.5;
/// A value is level with its label within this much. Beyond it, distance counts that many times
/// more down the page than across, so that a label on the same line wins.
const LEVEL: f32 = 0.3;
const VERTICAL_WEIGHT: f32 = 5.0;
/// A label that is farther away than this belongs to another field.
const FARTHEST_LABEL: f32 = 8.0;

/// The model's maps give only a rough size. So a label is read with capitals of this share of its
/// marked height, and then of each of the usual heights, until it is a known word.
const MARKED_CAPITALS: f32 = 0.8;
const USUAL_CAPITALS: [f32; 2] = [0.28, 0.42];
const LABEL_MARGIN: f32 = 0.2;
/// A value is read as one row, and as large writing: this multiple of its marked height, and at
/// least that many rows.
const LARGE_WRITING: f32 = 1.7;
const LARGE_ROW: f32 = 1.3;
const VALUE_MARGIN: f32 = 0.45;

/// The form's own axes on the page.
struct Axes {
    origin: Point,
    /// The direction of a row, with length 1.
    across: Point,
    /// The height of a row, in pixels.
    row: f32,
}

impl Axes {
    fn of(grid: &Grid) -> Option<Self> {
        let cell = grid.blocks.first()?[0][0];
        let across = cell.at(1.0, 0.5) - cell.at(0.0, 0.5);
        Some(Self {
            origin: cell.centre(),
            across: across * (1.0 / across.length()),
            row: median(grid.blocks.iter().flatten().map(|[white, _]| white.height()))?,
        })
    }

    fn on_form(&self, point: Point) -> Point {
        let offset = point - self.origin;
        Point::new(self.across.dot(offset), self.across.cross(offset)) * (1.0 / self.row)
    }

    fn start_of(&self, word: &Quad) -> Point {
        self.on_form(word.at(0.0, 0.5))
    }

    fn end_of(&self, word: &Quad) -> Point {
        self.on_form(word.at(1.0, 0.5))
    }

    /// How far a value is from a label, if it stands where that label's value could.
    fn distance(&self, label: &Quad, value: &Quad) -> Option<f32> {
        let label_start = self.start_of(label);
        let start = self.start_of(value);
        let down = start.y - label_start.y;
        if label_start.x >= start.x + LABEL_OVERHANG || !BELOW_LABEL.contains(&down) {
            return None;
        }
        let along = (start.x - self.end_of(label).x).max(0.0);
        Some(along + VERTICAL_WEIGHT * (down.abs() - LEVEL).max(0.0))
    }
}

/// A printed word, which is read only once a value is found near it.
struct Label<'a> {
    place: &'a Quad,
    is_read: bool,
    tag: Option<&'static str>,
}

/// The fields of the header. `moves` is the ink of the move cells, whose last may hold the result.
pub(super) fn read(
    networks: &Networks,
    page: &Page,
    grid: &Grid,
    moves: &[Lattice],
) -> Result<Vec<Field>> {
    let Some(axes) = Axes::of(grid) else { return Ok(Vec::new()) };
    let mut labels: Vec<Label> =
        grid.printed.iter().map(|place| Label { place, is_read: false, tag: None }).collect();
    let mut fields: Vec<Field> = Vec::new();
    for value in joined(&grid.written, &axes).iter().take(MOST_FIELDS) {
        let mut tag = None;
        if let Some(label) = nearest_label(&mut labels, value, &axes) {
            if !label.is_read {
                label.tag = read_label(networks, &page.grey, label.place, axes.row)?;
                label.is_read = true;
            }
            tag = label.tag.filter(|&tag| fields.iter().all(|field| field.tag != tag));
        }
        let may_be_a_name = value.width() > SHORTEST_NAME * axes.row;
        if (tag.is_some() || may_be_a_name)
            && let Some(ink) = read_value(networks, &page.grey, value, axes.row)?
        {
            let tag = tag.unwrap_or(Field::UNLABELLED).into();
            fields.push(Field { tag, ink, corners: Some(page.corners(value)) });
        }
    }
    for ink in moves.iter().rev().take(RESULT_CELLS).take_while(|ink| !looks_like_a_move(ink)) {
        if !ink.text(Alphabet::ink()).is_empty() {
            fields.push(Field { tag: "Result".into(), ink: ink.clone(), corners: None });
        }
    }
    Ok(fields)
}

fn nearest_label<'a, 'b>(
    labels: &'a mut [Label<'b>],
    value: &Quad,
    axes: &Axes,
) -> Option<&'a mut Label<'b>> {
    let distance = |label: &Label| axes.distance(label.place, value).unwrap_or(f32::MAX);
    labels.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    labels.first_mut().filter(|label| distance(label) < FARTHEST_LABEL)
}

/// Joins the words of each field.
fn joined(words: &[Quad], axes: &Axes) -> Vec<Quad> {
    let mut words = words.to_vec();
    words.retain(|word| word.height() > LOWEST_WORD * axes.row);
    words.sort_by(|a, b| axes.on_form(a.0[0]).x.total_cmp(&axes.on_form(b.0[0]).x));
    let mut fields: Vec<Quad> = Vec::new();
    for word in words {
        let is_continued = |field: &&mut Quad| {
            let step = axes.start_of(&word) - axes.end_of(field);
            step.x.abs() < WORD_GAP && step.y.abs() < WORD_OFFSET
        };
        match fields.iter_mut().find(is_continued) {
            Some(field) => *field = Quad([field.0[0], word.0[1], word.0[2], field.0[3]]),
            None => fields.push(word),
        }
    }
    fields
}

/// `area` at another `height`, and `margin` wider on each side, both in pixels.
fn resized(area: &Quad, height: f32, margin: f32) -> Quad {
    let side = margin / area.width();
    let half = 0.5 * height / area.height();
    Quad::rectangle(-side, 0.5 - half, 1.0 + side, 0.5 + half).map(|at| area.at(at.x, at.y))
}

/// The tag that a printed label stands for.
fn read_label(
    networks: &Networks,
    page: &Pyramid,
    label: &Quad,
    row: f32,
) -> Result<Option<&'static str>> {
    let usual = USUAL_CAPITALS.map(|height| height * row);
    for height in std::iter::once(MARKED_CAPITALS * label.height()).chain(usual) {
        let window = print::window(&resized(label, height, LABEL_MARGIN * row));
        let text = print::read_line(&networks.print, page, &window)?.text();
        if let Some(tag) = words::of(&text).find_map(|word| tag_of(&word)) {
            return Ok(Some(tag));
        }
    }
    Ok(None)
}

fn tag_of(word: &str) -> Option<&'static str> {
    match words::side(word) {
        Some(side) => Some(side.fold_wb("White", "Black")),
        None => LABELS.iter().find(|(_, labels)| labels.contains(&word)).map(|&(tag, _)| tag),
    }
}

/// The ink of a value, at the size at which its characters read most clearly.
fn read_value(
    networks: &Networks,
    page: &Pyramid,
    value: &Quad,
    row: f32,
) -> Result<Option<Lattice>> {
    let mut best = None;
    let mut best_clarity = 0.0;
    for height in [row, (LARGE_WRITING * value.height()).max(LARGE_ROW * row)] {
        let window = resized(value, height, VALUE_MARGIN * row);
        let ink = cells::read_field(&networks.ink, page, &window)?;
        let length = ink.text(Alphabet::ink()).len();
        let clarity = ink.clarity(Alphabet::ink()).powf(1.0 / length as f64);
        if length > 0 && clarity >= best_clarity {
            best = Some(ink);
            best_clarity = clarity;
        }
    }
    Ok(best)
}
