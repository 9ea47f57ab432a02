//! Takes a page's lines from a PDF's text layer.

use unicode_normalization::UnicodeNormalization;

use super::figurines;
use super::layout;
use super::page::{Item, Symbol, TextLine};
use crate::input::Letter;
use crate::vision::{Bounds, Quad, median};

/// How much wider than the page's usual strokes those of bold type are.
const BOLD: f32 = 1.25;

/// The lines and diagrams of each block, in reading order.
pub(super) fn blocks(letters: &[Letter], diagrams: &[Quad]) -> Vec<Vec<Item>> {
    // A diagram font's letters, and the coordinates around them, are no text.
    let boards: Vec<Quad> = diagrams.iter().map(layout::with_coordinates).collect();
    let letters: Vec<&Letter> = letters
        .iter()
        .filter(|letter| !boards.iter().any(|board| board.contains(letter.bounds.centre())))
        .collect();
    let capital =
        median(letters.iter().map(|letter| letter.bounds.height())).unwrap_or(20.0).max(2.0);
    let usual_stroke = median(letters.iter().map(|letter| letter.stroke)).unwrap_or_default();
    let marks: Vec<Bounds> =
        diagrams.iter().map(Bounds::of).chain(letters.iter().map(|letter| letter.bounds)).collect();
    let item = |mut group: layout::Group| {
        if group.marks[0] < diagrams.len() {
            return Item::Diagram(group.marks[0]);
        }
        group.marks.sort_by(|&a, &b| marks[a].left.total_cmp(&marks[b].left));
        let letters: Vec<&Letter> =
            group.marks.iter().map(|&mark| letters[mark - diagrams.len()]).collect();
        Item::Line(TextLine {
            bounds: group.bounds,
            symbols: symbols(&letters, usual_stroke),
            lattices: Vec::new(),
            certainty: 1.0,
        })
    };
    layout::blocks(&marks, diagrams.len(), capital)
        .into_iter()
        .map(|lines| lines.into_iter().map(item).collect())
        .collect()
}

fn symbols(letters: &[&Letter], usual_stroke: f32) -> Vec<Symbol> {
    let gap = |at: usize| {
        letters.get(at + 1).map_or(f32::MAX, |next| {
            (next.bounds.left - letters[at].bounds.right) / next.bounds.height()
        })
    };
    let mut symbols = Vec::new();
    for (at, letter) in letters.iter().enumerate() {
        let after: String =
            letters[at + 1..].iter().take(4).map(|letter| letter.text.as_str()).collect();
        let promotes = at > 0
            && gap(at - 1) < 0.3
            && matches!(letters[at - 1].text.as_str(), "=" | "8" | "1")
            && letter.is_pictorial;
        let leads = gap(at) < 0.4
            && (letter.is_pictorial
                || !letter
                    .text
                    .starts_with(|symbol: char| symbol.is_ascii() || symbol.is_alphabetic()))
            && figurines::could_follow(&after);
        let is_figurine = (leads || promotes) && !letter.text.starts_with(|symbol| matches!(symbol, '♔'..='♟' | '–' | '—' | '“' | '×' | '.' | '(' | '…' | '0'..='9'));
        let text: String = if is_figurine {
            figurines::unknown(letter.text.chars().next().map_or(letter.code, u32::from)).into()
        } else {
            letter
                .text
                .chars()
                .flat_map(|symbol| {
                    if ('ﬀ'..='ﬆ').contains(&symbol) {
                        symbol.nfkc().collect()
                    } else {
                        vec![symbol]
                    }
                })
                .collect()
        };
        if is_figurine
            && leads
            && !promotes
            && symbols.last().is_some_and(|last: &Symbol| last.symbol.is_alphanumeric())
        {
            symbols.push(Symbol::SPACE);
        }
        symbols.extend(text.chars().map(|symbol| Symbol {
            symbol,
            is_bold: letter.stroke > BOLD * usual_stroke,
            place: letter.bounds.quad(),
        }));
        let spaces = if leads && is_figurine || at + 1 == letters.len() {
            0
        } else {
            usize::from(gap(at) > 0.22) + usize::from(gap(at) > 1.5)
        };
        symbols.extend(std::iter::repeat_n(Symbol::SPACE, spaces));
    }
    symbols
}
