//! Running heads, running feet and page numbers, which are no part of a book's text.

use rustc_hash::FxHashMap;

use super::page::{PrintedLine, PrintedPage};
use crate::read::text::heading;
use crate::vision::median;

/// Furniture stands within this share of the page's height from its top or its foot.
const MARGIN: f32 = 0.2;
/// A line this close to the edge is furniture even if no other page repeats it.
const EDGE: f32 = 0.075;
/// Lines whose heights on the page differ by less stand in one row.
const SAME_ROW: f32 = 0.006;
/// A row is set apart if it stands this many of the page's usual steps from the next.
const APART: f32 = 1.4;
/// A longer step, as a share of the page, is the gap over a diagram and not that between lines.
const LONGEST_STEP: f32 = 0.05;
/// A running head is no larger than this, against the page's usual type. A heading usually is.
const LARGEST_TYPE: f32 = 1.05;
/// A running head repeats one of so many pages before it: left and right pages have their own.
const RUNNING_REACH: usize = 2;

/// For each page, the indices of the lines that are furniture.
pub(super) fn find(pages: &[PrintedPage]) -> Vec<Vec<usize>> {
    let outer_lines: Vec<Vec<OuterLine>> = pages.iter().map(outer_lines).collect();
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    for line in outer_lines.iter().flatten() {
        *counts.entry(&line.letters).or_default() += 1;
    }
    let is_furniture = |line: &&OuterLine| {
        let is_repeated = counts[line.letters.as_str()] > 1 && line.letters.len() > 3;
        line.is_page_number || line.is_apart && (is_repeated || line.is_at_edge && !line.has_moves)
    };
    let of_page = |(page, lines): (usize, &Vec<OuterLine>)| {
        let earlier = &outer_lines[page.saturating_sub(RUNNING_REACH)..page];
        // A game's heading may run on as the head of its later pages.
        let runs_on = |line: &OuterLine| {
            !line.has_moves
                && line.letters.len() > 3
                && earlier.iter().flatten().any(|other| other.text == line.text)
                && (!pages[page].has_first_move() || !heading::names_players(&line.text))
        };
        lines
            .iter()
            .filter(|line| is_furniture(line) || runs_on(line))
            .map(|line| line.index)
            .collect()
    };
    outer_lines.iter().enumerate().map(of_page).collect()
}

/// A line in the first or last row of its page.
struct OuterLine {
    index: usize,
    text: String,
    /// Its letters alone, which stay the same from page to page.
    letters: String,
    is_page_number: bool,
    is_apart: bool,
    is_at_edge: bool,
    has_moves: bool,
}

fn outer_lines(page: &PrintedPage) -> Vec<OuterLine> {
    let text: Vec<char> = page.text.chars().collect();
    let mut found = Vec::new();
    for is_head in [true, false] {
        let depth = |line: &PrintedLine| {
            if is_head { line.height_on_page } else { 1.0 - line.height_on_page }
        };
        let outermost = page.lines.iter().map(depth).fold(MARGIN, f32::min);
        let is_outer = |line: &PrintedLine| depth(line) < MARGIN.min(outermost + SAME_ROW);
        let next_row =
            page.lines.iter().filter(|line| !is_outer(line)).map(depth).fold(1.0, f32::min);
        for (index, line) in page.lines.iter().enumerate().filter(|(_, line)| is_outer(line)) {
            let own = &text[line.span.clone()];
            let letters: String = own.iter().filter(|symbol| symbol.is_alphabetic()).collect();
            let is_figure =
                |symbol: &char| symbol.is_ascii_digit() || matches!(symbol, ' ' | '-' | '–');
            let numbers = own.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
            let is_one_number = numbers.filter(|part| part[0].is_ascii_digit()).count() == 1;
            let is_number = is_one_number && (own.iter().all(is_figure)) || letters == "of";
            found.push(OuterLine {
                index,
                text: own.iter().collect(),
                is_page_number: is_number && (!is_head || outermost < EDGE),
                is_apart: next_row - outermost > APART * usual_step(page),
                is_at_edge: outermost < EDGE && line.size <= LARGEST_TYPE * usual_size(page),
                has_moves: page.words.iter().any(|word| line.span.contains(&word.span.start)),
                letters,
            });
        }
    }
    found
}

fn usual_size(page: &PrintedPage) -> f32 {
    median(page.lines.iter().map(|line| line.size)).unwrap_or_default()
}

/// The usual distance from one line down to the next.
fn usual_step(page: &PrintedPage) -> f32 {
    let steps = page.lines.windows(2).map(|pair| pair[1].height_on_page - pair[0].height_on_page);
    median(steps.filter(|&step| step > SAME_ROW)).unwrap_or_default().min(LONGEST_STEP)
}
