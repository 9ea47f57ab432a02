//! Reads a scoresheet's header: each handwritten field, under the printed label nearest to it.

use serde::{Deserialize, Serialize};

use super::cells;
use super::grid::Grid;
use super::page::looks_like_a_move;
use crate::chess::notation::words;
use crate::finding::error::Result;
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

/// A tag's name and the ink that gives its value.
pub(super) type Header = Vec<Field>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Field {
    pub tag: String,
    pub ink: Lattice,
}

fn tag_of(label: &str) -> Option<&'static str> {
    words::of(label).find_map(|word| {
        words::side(&word).map(|side| side.fold_wb("White", "Black")).or_else(|| {
            LABELS.iter().find(|(_, labels)| labels.contains(&word.as_str())).map(|&(tag, _)| tag)
        })
    })
}

/// `written` is the ink of the move cells, whose last ones may hold the result.
pub(super) fn read(
    networks: &Networks,
    page: &Pyramid,
    grid: &Grid,
    written: &[Lattice],
) -> Result<Header> {
    let row = median(grid.blocks.iter().flatten().map(|[cell, _]| cell.height())).unwrap_or(1.0);
    let (across, origin) = grid.blocks.first().map_or_else(Default::default, |block| {
        (block[0][0].at(1.0, 0.5) - block[0][0].at(0.0, 0.5), block[0][0].centre())
    });
    let across = across * (1.0 / across.length());
    // A place in rows, along the form's own axes.
    let on_form = |point: Point| {
        Point::new(across.dot(point - origin), across.cross(point - origin)) * (1.0 / row)
    };

    let mut labels: Vec<(&Quad, Option<Option<&str>>)> =
        grid.printed.iter().map(|quad| (quad, None)).collect();
    let mut header = Header::new();
    for ink in joined(&grid.written, row, on_form).iter().take(MOST_FIELDS) {
        let start = on_form(ink.at(0.0, 0.5));
        let distance = |label: &Quad| {
            let (left, right) = (on_form(label.at(0.0, 0.5)), on_form(label.at(1.0, 0.5)));
            let down = start.y - left.y;
            (left.x < start.x + 1.0 && (-0.7..1.5).contains(&down))
                .then(|| (start.x - right.x).max(0.0) + 5.0 * (down.abs() - 0.3).max(0.0))
        };
        labels.sort_by(|a, b| {
            distance(a.0).unwrap_or(f32::MAX).total_cmp(&distance(b.0).unwrap_or(f32::MAX))
        });
        let Some((label, tag)) = labels
            .first_mut()
            .filter(|(label, _)| distance(label).is_some_and(|distance| distance < 8.0))
        else {
            continue;
        };
        if tag.is_none() {
            *tag = Some(read_label(networks, page, label, row)?);
        }
        if let Some(tag) = tag.flatten().filter(|tag| header.iter().all(|field| field.tag != *tag))
        {
            header.extend(
                read_value(networks, page, ink, row)?.map(|ink| Field { tag: tag.into(), ink }),
            );
        }
    }
    let after_the_moves =
        written.iter().rev().take(6).take_while(|lattice| !looks_like_a_move(lattice));
    header.extend(
        after_the_moves
            .filter(|ink| !ink.text(Alphabet::ink()).is_empty())
            .map(|ink| Field { tag: "Result".into(), ink: ink.clone() }),
    );
    Ok(header)
}

/// `area` at another `height`, and `margin` wider on each side. The model's maps give only a rough size.
fn resized(area: &Quad, height: f32, margin: f32) -> Quad {
    let (side, half) = (margin / area.width(), 0.5 * height / area.height());
    Quad::rectangle(-side, 0.5 - half, 1.0 + side, 0.5 + half).map(|at| area.at(at.x, at.y))
}

fn read_label(
    networks: &Networks,
    page: &Pyramid,
    label: &Quad,
    row: f32,
) -> Result<Option<&'static str>> {
    for height in [0.8 * label.height(), 0.28 * row, 0.42 * row] {
        let window = print::window(&resized(label, height, 0.2 * row));
        if let Some(tag) = tag_of(&print::read_line(&networks.print, page, &window)?.text()) {
            return Ok(Some(tag));
        }
    }
    Ok(None)
}

/// The ink of a field, at the size at which it reads most clearly.
fn read_value(
    networks: &Networks,
    page: &Pyramid,
    ink: &Quad,
    row: f32,
) -> Result<Option<Lattice>> {
    let mut readings = Vec::new();
    for height in [row, (1.7 * ink.height()).max(1.3 * row)] {
        let lattice = cells::read_field(&networks.ink, page, &resized(ink, height, 0.45 * row))?;
        let text = lattice.text(Alphabet::ink());
        let clarity = lattice.probability(&text, Alphabet::ink()).powf(1.0 / text.len() as f64);
        readings.extend((!text.is_empty()).then_some((clarity, lattice)));
    }
    Ok(readings.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, lattice)| lattice))
}

/// Joins the words of one field.
fn joined(words: &[Quad], row: f32, on_form: impl Fn(Point) -> Point) -> Vec<Quad> {
    let mut words: Vec<Quad> =
        words.iter().filter(|word| word.height() > 0.25 * row).copied().collect();
    words.sort_by(|a, b| on_form(a.0[0]).x.total_cmp(&on_form(b.0[0]).x));
    let mut fields: Vec<Quad> = Vec::new();
    for word in words {
        let step = |field: &Quad| on_form(word.at(0.0, 0.5)) - on_form(field.at(1.0, 0.5));
        match fields.iter_mut().find(|field| step(field).x.abs() < 1.1 && step(field).y.abs() < 0.4)
        {
            Some(field) => (field.0[1], field.0[2]) = (word.0[1], word.0[2]),
            None => fields.push(word),
        }
    }
    fields
}
