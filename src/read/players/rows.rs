//! Cuts a text into the cells of a table, in each of the ways that programs and people set one out.

use std::ops::Range;

use super::columns;
use crate::finding::error::{Error, Result};

const VERSUS: [&str; 6] = [" - ", " – ", " — ", " vs ", " vs. ", " v "];
const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// A name may be broken once. A longer cell has swallowed the rows after it.
const MOST_LINES_IN_A_CELL: usize = 2;
/// The heading is looked for in this many lines.
const MOST_TITLE_LINES: usize = 200;
const MOST_COLUMNS: usize = 64;

pub(super) type Row = Vec<String>;

/// The rows of `text`, cut in the way that gives the most known headings. `None` without a heading.
pub(super) fn of_table(text: &str) -> Option<Result<Vec<Row>>> {
    let head: String = text.split_inclusive('\n').take(MOST_TITLE_LINES).collect();
    let quality = |rows: &[Row]| {
        let columns = rows.iter().find_map(|row| columns::of_heading(row))?;
        Some((columns.iter().flatten().count(), columns.len()))
    };
    let by_delimiter = |delimiter| {
        let rows: Vec<Row> = records(&head, delimiter).map(|(_, row)| row).collect();
        (quality(&rows), delimiter)
    };
    let (best, delimiter) =
        DELIMITERS.into_iter().rev().map(by_delimiter).max_by_key(|own| own.0)?;
    if quality(&aligned(&head)) > best {
        return Some(Ok(aligned(text)));
    }
    best.map(|_| delimited(text, delimiter))
}

/// The rows of a list of games such as `3. Tal - Euwe 1-0`, under a heading that is made for them.
/// `None` if most lines are something else.
pub(super) fn of_games(text: &str) -> Option<Vec<Row>> {
    let mut rows = vec![["Board", "White", "Black", "Result"].map(String::from).to_vec()];
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    rows.extend(lines.map(|line| game_in(line).unwrap_or_else(|| vec![line.into()])));
    let games = rows[1..].iter().filter(|row| row.len() > 1).count();
    (2 * games >= rows.len() - 1 && games > 0).then_some(rows)
}

fn game_in(line: &str) -> Option<Row> {
    let first_letter = line.find(char::is_alphabetic)?;
    let board = line[..first_letter].trim_matches(|symbol: char| !symbol.is_ascii_digit());
    let rest = line[first_letter..]
        .trim_end_matches(|symbol: char| !symbol.is_alphabetic() && !matches!(symbol, ')' | '.'));
    let result = &line[first_letter + rest.len()..];
    let (white, black) = VERSUS.into_iter().find_map(|versus| rest.split_once(versus))?;
    Some([board, white, black, result].map(String::from).to_vec())
}

/// Each row with the number of its line.
fn records(text: &str, delimiter: u8) -> impl Iterator<Item = (u64, Row)> {
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder.delimiter(delimiter).has_headers(false).flexible(true);
    reader.from_reader(text.as_bytes()).into_records().flatten().map(|record| {
        let line = record.position().map_or(0, csv::Position::line);
        (line, record.iter().take(MOST_COLUMNS).map(String::from).collect())
    })
}

fn delimited(text: &str, delimiter: u8) -> Result<Vec<Row>> {
    let checked = |(line, row): (u64, Row)| {
        if row.iter().any(|cell| cell.lines().count() > MOST_LINES_IN_A_CELL) {
            return Err(Error::Unreadable(format!(
                "a quotation mark on line {line} is never closed"
            )));
        }
        Ok(row)
    };
    records(text, delimiter).map(checked).collect()
}

/// The rows of a table that is lined up with spaces. Each cell goes under the nearest heading.
fn aligned(text: &str) -> Vec<Row> {
    let mut headings: Vec<Range<usize>> = Vec::new();
    let mut rows = Vec::new();
    for line in text.lines() {
        let (spans, cells): (Vec<Range<usize>>, Row) = cells_of(line).into_iter().unzip();
        if columns::of_heading(&cells).is_some() {
            headings = spans;
            rows.push(cells);
        } else if cells.len() < 2 || headings.is_empty() {
            rows.push(cells);
        } else {
            let mut row = vec![String::new(); headings.len()];
            for (span, cell) in spans.iter().zip(cells) {
                row[nearest(&headings, span)] += &format!(" {cell}");
            }
            rows.push(row);
        }
    }
    rows
}

/// The index of the heading that overlaps `span` most, or else is nearest to it.
fn nearest(headings: &[Range<usize>], span: &Range<usize>) -> usize {
    let gap = |heading: &Range<usize>| {
        heading.start.max(span.start) as isize - heading.end.min(span.end) as isize
    };
    (0..headings.len()).min_by_key(|&index| gap(&headings[index])).unwrap_or(0)
}

/// The parts of a line that two spaces or more keep apart, each with its span in characters.
fn cells_of(line: &str) -> Vec<(Range<usize>, String)> {
    let mut cells = Vec::new();
    let mut at = 0;
    for part in line.replace('\u{a0}', " ").split("  ") {
        let cell = part.trim();
        if !cell.is_empty() && cells.len() < MOST_COLUMNS {
            let start = at + usize::from(part.starts_with(' '));
            cells.push((start..start + cell.chars().count(), cell.into()));
        }
        at += part.chars().count() + 2;
    }
    cells
}
