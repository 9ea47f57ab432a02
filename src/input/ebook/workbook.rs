//! The cells of a spreadsheet, XLSX or ODS, as text.

use std::sync::Arc;

use super::files::Files;
use super::markup::{self, Element, Node};
use crate::finding::error::{Error, Result};

/// Cells further to the right are left out. An empty one may be said to repeat thousands of times.
const MOST_COLUMNS: usize = 64;
/// A longer text is cut, since any number of cells may share it.
const LONGEST_CELL: usize = 300;

type Row = Vec<String>;

/// The rows of all sheets, one sheet after another. A date in XLSX is its count of days.
pub(crate) fn workbook_rows(bytes: &[u8]) -> Result<Vec<Row>> {
    let files = Files::in_archive(Arc::new(bytes.into()))?;
    let mut names = files.names();
    names.sort_by(|a, b| natord::compare(a, b));
    let has = |name: &str| names.iter().any(|own| own == name);
    if has("content.xml") {
        let content = markup::xml(&files.markup("content.xml")?)?;
        return content.all("table-row").into_iter().map(|row| ods_row(&files, row)).collect();
    }
    if !has("xl/workbook.xml") {
        return Err(Error::Unreadable("it is an archive, but no XLSX or ODS file".into()));
    }
    let mut shared = Vec::new();
    if has("xl/sharedStrings.xml") {
        let strings = markup::xml(&files.markup("xl/sharedStrings.xml")?)?;
        shared.extend(strings.all("si").into_iter().map(cell_text));
    }
    let mut rows = Vec::new();
    for name in &names {
        if name.starts_with("xl/worksheets/") && name.ends_with(".xml") {
            for row in markup::xml(&files.markup(name)?)?.all("row") {
                rows.push(counted(&files, xlsx_row(row, &shared))?);
            }
        }
    }
    Ok(rows)
}

/// Counts a row's memory towards the document's limit.
fn counted(files: &Files, mut row: Row) -> Result<Row> {
    while row.last().is_some_and(String::is_empty) {
        row.pop();
    }
    row.shrink_to_fit();
    files.spend(row.iter().map(|cell| size_of::<String>() + cell.len()).sum())?;
    Ok(row)
}

fn xlsx_row(row: &Element, shared: &[String]) -> Row {
    let mut cells = Row::new();
    for cell in row.all("c") {
        let column = cell.attribute("r").and_then(column_index).unwrap_or(cells.len());
        if column >= MOST_COLUMNS {
            break;
        }
        let value = cell.child("v").or(cell.child("is")).map(cell_text).unwrap_or_default();
        cells.resize(column, String::new());
        cells.push(if cell.attribute("t") == Some("s") {
            let text = value.trim().parse().ok().and_then(|index: usize| shared.get(index));
            text.cloned().unwrap_or_default()
        } else {
            value
        });
    }
    cells
}

/// 0 for `A7`, and 27 for `AB7`.
fn column_index(reference: &str) -> Option<usize> {
    let letters = reference.bytes().take_while(u8::is_ascii_uppercase).take(3);
    letters.fold(0, |index, letter| 26 * index + usize::from(letter - b'A') + 1).checked_sub(1)
}

fn ods_row(files: &Files, row: &Element) -> Result<Row> {
    let mut cells = Row::new();
    for cell in row.elements() {
        let date = cell.attribute("date-value").and_then(|moment| moment.get(..10));
        let text = date.map_or_else(|| cell_text(cell), String::from);
        let repeats = cell.attribute("number-columns-repeated");
        let count: usize = repeats.and_then(|count| count.parse().ok()).unwrap_or(1);
        cells.extend(std::iter::repeat_n(text, count.min(MOST_COLUMNS - cells.len())));
    }
    counted(files, cells)
}

fn cell_text(element: &Element) -> String {
    let part = |node: &Node| match node {
        Node::Text(text) => text.clone(),
        // Notes, and the spelling of Japanese, are not what the cell shows.
        Node::Element(inner) if matches!(inner.name.as_str(), "annotation" | "rPh") => "".into(),
        Node::Element(inner) if inner.name == "s" => " ".into(),
        Node::Element(inner) => cell_text(inner),
    };
    element.children.iter().map(part).collect::<String>().chars().take(LONGEST_CELL).collect()
}
