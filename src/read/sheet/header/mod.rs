//! Reads what a scoresheet says besides its moves: the handwriting at each label, and the result.
//!
//! Lengths are in rows of the grid.

mod labels;
mod layout;
mod lines;
mod results;

use std::f32::consts::FRAC_PI_2;

use shakmaty::Color;

use self::labels::{Kind, Label};
use self::lines::{Form, Line};
use super::blocks::Block;
use super::cells::is_a_clear_move;
use super::dates;
use super::grid::Grid;
use super::page::{Field, SheetPage};
use crate::finding::error::Result;
use crate::input::Page;
use crate::nn::ctc::{Alphabet, Lattice};
use crate::read::networks::Networks;
use crate::vision::{Point, Quad, median};

/// Fields are looked for this far around the grid. A scorebook has some on the facing page.
const REACH: f32 = 14.0;
/// Sideways fields are looked for in a margin of this width, if the page has at least that much on
/// the left, where the numbers stand, or on the right.
const MARGIN: f32 = 3.5;
const NARROWEST_MARGINS: [f32; 2] = [2.0, 1.0];
/// So many rows under the grid are looked at again if they are turned by more than this sine.
const FOOT: f32 = 5.0;
const ASKEW: f32 = 0.06;
/// The form's direction and size are those of this many first rows, which are next to the header.
const FIRST_ROWS: usize = 6;
/// The middle of a column's heading is at most this far above its first cell.
const HEADING: f32 = 1.0;
/// More lines than this are something other than a form, such as a newspaper under it. Those
/// values are read that are nearest to the grid, and those labels that are nearest to a value.
const MOST_VALUES: usize = 32;
const MOST_LABELS: usize = 64;
/// Ink without a known label may be a name only if it is wider than this.
const SHORTEST_NAME: f32 = 1.5;
/// Ink that is read with this probability is not read at other sizes.
const CLEAR_INK: f64 = 0.9;

/// The fields on the `page` of a `sheet` whose moves have been read from `grid`.
pub(super) fn read(
    networks: &Networks,
    page: &Page,
    grid: &Grid,
    sheet: &SheetPage,
) -> Result<Vec<Field>> {
    let first_rows = grid.blocks.iter().flat_map(|block| block.iter().take(FIRST_ROWS)).flatten();
    let Some(row) = median(first_rows.clone().map(Quad::height)) else { return Ok(Vec::new()) };
    let across = direction(first_rows);
    let angle = across.y.atan2(across.x);
    let area = grid.surroundings(REACH * row, page.extent());
    let form = Form::find(networks, page.grey(), area, angle, row)?;

    let reader = Reader { page, grid, sheet };
    let mut fields = reader.fields(&form)?;
    let mut in_table = reader.results_in_table(&form)?;
    // A lone `1/2` may be a piece of a signature, so it does not dispute the header.
    if fields.iter().any(|field| field.tag == "Result") {
        in_table.retain(Field::may_be_a_whole_result);
    }
    fields.extend(in_table);
    let mut further = Vec::from_iter(foot(grid, across, row));
    for margin in margins(grid, across * row, page.extent()) {
        further.extend([-FRAC_PI_2, FRAC_PI_2].map(|turn| (margin.clone(), angle + turn)));
    }
    for (area, angle) in further {
        let mut found = reader.fields(&Form::find(networks, page.grey(), area, angle, row)?)?;
        found.retain(|new| new.is_labelled() && fields.iter().all(|known| known.tag != new.tag));
        fields.extend(found);
    }
    fields.extend(results::after_the_moves(&sheet.lattices));
    Ok(fields)
}

/// The way that `cells` run, with length 1.
fn direction<'a>(cells: impl Iterator<Item = &'a Quad>) -> Point {
    let sum = cells.fold(Point::default(), |sum, cell| sum + cell.at(1.0, 0.5) - cell.at(0.0, 0.5));
    sum * (1.0 / sum.length())
}

/// The strip under the grid and its angle, if perspective turns it away from the direction of the `head`.
fn foot(grid: &Grid, head: Point, row: f32) -> Option<(Vec<Point>, f32)> {
    let last_rows = grid.blocks.iter().filter_map(|block| block.last()).flatten();
    let across = direction(last_rows.clone());
    let down = Point::new(-across.y, across.x) * (FOOT * row);
    let corners = last_rows.flat_map(|cell| cell.0);
    let area = corners.flat_map(|at| [at - across * (MARGIN * row), at + down]).collect();
    (head.cross(across).abs() > ASKEW).then(|| (area, across.y.atan2(across.x)))
}

/// The strips to the left and the right of the grid. `across` is one row's height along a row.
fn margins(grid: &Grid, across: Point, size: Point) -> Vec<Vec<Point>> {
    let picture = Quad::rectangle(0.0, 0.0, size.x, size.y);
    let mut strips = Vec::new();
    for (block, side) in [(grid.blocks.first(), 0), (grid.blocks.last(), 1)] {
        let outwards = if side == 0 { across * -1.0 } else { across };
        let rows = block.into_iter().flatten();
        let edge: Vec<Point> = rows.map(|row| row[side].at(side as f32, 0.5)).collect();
        if edge.iter().any(|&point| picture.contains(point + outwards * NARROWEST_MARGINS[side])) {
            strips.push(edge.iter().flat_map(|&at| [at, at + outwards * MARGIN]).collect());
        }
    }
    strips
}

struct Reader<'a> {
    page: &'a Page,
    grid: &'a Grid,
    sheet: &'a SheetPage,
}

impl Reader<'_> {
    /// The fields around the table of moves.
    fn fields(&self, form: &Form) -> Result<Vec<Field>> {
        let mut around = self.by_place(form, &form.written).1;
        if around.is_empty() && form.marks.is_empty() {
            return Ok(Vec::new());
        }
        around.truncate(MOST_VALUES);
        let mut printed = self.by_place(form, &form.printed).1;
        layout::nearest_first(&mut printed, &around, &form.marks);
        let labels = printed.iter().take(MOST_LABELS).map(|line| Label::read(form, line));
        let mut labels = labels.collect::<Result<Vec<_>>>()?;
        let is_day_first = labels::is_day_first(&labels);
        self.drop_headings(form, &mut labels);
        layout::give_sides_to_players(&mut labels);
        let has_colours = labels.iter().all(|label| label.kind != Some(Kind::Opponent));

        let mut values = Vec::new();
        for (line, label) in layout::values(&around, &labels) {
            let label = label.map(|index| &labels[index]);
            let kind = label.and_then(|label| label.kind);
            let mut field = Field { is_day_first, ..self.field(form, &line, tag(kind))? };
            if !field.is_labelled() && dates::is_plainly_written(&field) {
                field.tag = "Date".into();
            }
            log::trace!(
                "{:?} is written at the label {:?}, {line:?}",
                field.views[0].text(Alphabet::ink()),
                label.map_or("", |label| &label.text),
            );
            values.push((line, field));
        }

        let may_be_points = |field: &Field| field.tag == "Result" || !field.is_labelled();
        let points = values.iter().filter(|(_, field)| has_colours && may_be_points(field));
        let mut fields = results::in_two_boxes(points);
        fields.extend(results::chosen(&form.marks, &labels));
        for (line, mut field) in values {
            if !field.is_labelled() && has_colours && field.may_be_a_whole_result() {
                field.tag = "Result".into();
            }
            if field.is_labelled() || line.width() > SHORTEST_NAME {
                fields.push(field);
            }
        }
        fields.retain(|field| field.tag != "Result" || field.may_be_a_result());
        Ok(fields)
    }

    /// The results that are written across the empty rows, where signatures stand too.
    fn results_in_table(&self, form: &Form) -> Result<Vec<Field>> {
        let mut lines = self.after_the_game(form, self.by_place(form, &form.written).0);
        lines.truncate(MOST_VALUES);
        let read = |line: Line| {
            let field = self.field(form, &line, "Result")?;
            log::trace!(
                "{:?} is written in the table, {line:?}",
                field.views[0].text(Alphabet::ink())
            );
            Ok((line, field))
        };
        let mut values = lines.into_iter().map(read).collect::<Result<Vec<_>>>()?;
        for line in results::spread_out(&values) {
            values.push(read(line)?);
        }
        let mut fields = results::in_two_boxes(&values);
        fields.extend(values.into_iter().map(|(_, field)| field));
        fields.retain(Field::is_likely_a_result);
        Ok(fields)
    }

    fn field(&self, form: &Form, line: &Line, tag: &str) -> Result<Field> {
        let is_open = |ink: &Lattice| match tag {
            Field::UNLABELLED | "Event" => false,
            "Result" if !Field::new(tag, vec![ink.clone()], None).hints_at_a_result() => false,
            _ => ink.clarity(Alphabet::ink()) < CLEAR_INK,
        };
        let corners = self.page.corners(&form.place_of(line));
        Ok(Field::new(tag, form.read_ink(line, is_open)?, Some(corners)))
    }

    /// Removes "White" and "Black" where they head the two columns of a block.
    fn drop_headings(&self, form: &Form, labels: &mut Vec<Label>) {
        for first_row in self.grid.blocks.iter().map(|block| &block[1]) {
            let heads = |label: &Label, side: Color| {
                let cell = first_row[usize::from(side.is_black())];
                let above = Quad::rectangle(0.0, -HEADING, 1.0, 0.0).map(|at| cell.at(at.x, at.y));
                label.kind == Some(Kind::Side(side))
                    && above.contains(form.on_page(label.line.centre()))
            };
            if Color::ALL.iter().all(|&side| labels.iter().any(|label| heads(label, side))) {
                labels.retain(|label| !Color::ALL.iter().any(|&side| heads(label, side)));
            }
        }
    }

    /// The `lines` within the table of moves, and the others on its sheet from the nearest to the farthest.
    fn by_place(&self, form: &Form, lines: &[Line]) -> (Vec<Line>, Vec<Line>) {
        let distance = |line: &Line, blocks: &[Block]| {
            let centre = form.on_page(line.centre());
            let cells = blocks.iter().flatten().flatten();
            cells.map(|cell| cell.centre().distance(centre) as u32).min().unwrap_or(u32::MAX)
        };
        let (inside, mut outside): (Vec<Line>, Vec<Line>) =
            lines.iter().partition(|line| self.grid.covers(form.on_page(line.centre())));
        outside
            .retain(|line| distance(line, &self.grid.blocks) < distance(line, &self.grid.beside));
        outside.sort_by_cached_key(|line| distance(line, &self.grid.blocks));
        (inside, outside)
    }

    /// Those `lines` of the table that are in none of the game's cells.
    fn after_the_game(&self, form: &Form, mut lines: Vec<Line>) -> Vec<Line> {
        let moves =
            self.sheet.lattices.iter().rposition(is_a_clear_move).map_or(0, |last| last + 1);
        let cells: Vec<Quad> =
            self.sheet.corners[..moves].iter().map(|corners| self.page.quad(corners)).collect();
        lines.retain(|line| !cells.iter().any(|cell| cell.contains(form.on_page(line.centre()))));
        lines
    }
}

/// The tag that a label asks for.
fn tag(kind: Option<Kind>) -> &'static str {
    match kind {
        Some(Kind::Date) => "Date",
        Some(Kind::Round) => "Round",
        Some(Kind::Board) => "Board",
        Some(Kind::Result) => "Result",
        Some(Kind::Event) => "Event",
        Some(Kind::Side(side)) => side.fold_wb("White", "Black"),
        Some(Kind::Player | Kind::Opponent | Kind::Draw | Kind::Other) | None => Field::UNLABELLED,
    }
}
