//! The pages of a book as one text.

use std::ops::Range;

use super::furniture;
use super::glyphs;
use super::line::Style;
use super::page::{PrintedPage, PrintedWord};
use super::problem::{self, Problem};
use crate::chess::notation::symbols::is_dash;
use crate::chess::state::State;
use crate::finding::Diagram;
use crate::read::text::{DIAGRAM, ILLEGIBLE, move_spans};
use crate::vision::median;

/// Type is bold if its strokes are this much wider than the book's regular ones.
const BOLD_STROKES: f32 = 1.2;
/// A line is set large if its type is this much taller than the book's usual.
const LARGE_TYPE: f32 = 1.15;

/// One line of the book.
#[derive(Clone)]
pub(super) struct BookLine {
    pub span: Range<usize>,
    pub is_bold: bool,
    pub is_large: bool,
    /// Whether it has a long word in capitals, and no word in small letters.
    pub is_in_capitals: bool,
}

/// A word that may be a move, and where it stands in the book.
pub(super) struct BookWord<'a> {
    start: usize,
    pub page: usize,
    pub printed: &'a PrintedWord,
}

pub(super) struct Volume<'a> {
    pub pages: &'a [PrintedPage],
    /// All pages but for their furniture. Positions in a book are indices into this.
    pub text: Vec<char>,
    pub lines: Vec<BookLine>,
    /// Each diagram, and where it stands.
    pub diagrams: Vec<(usize, &'a Diagram)>,
    /// For each diagram, what its caption says if it is a composed problem.
    pub problems: Vec<Option<Problem>>,
    /// The position of each `FEN` tag that is printed, and where it stands.
    pub set_ups: Vec<(usize, State)>,
    words: Vec<BookWord<'a>>,
    page_starts: Vec<usize>,
    /// Where each file starts. A book of photos has a file for each page.
    pub file_starts: Vec<usize>,
    /// The weight of regular type, in a text layer.
    regular_weight: f32,
}

impl<'a> Volume<'a> {
    pub fn new(pages: &'a [PrintedPage]) -> Self {
        let mut volume = Self {
            pages,
            text: Vec::new(),
            lines: Vec::new(),
            diagrams: Vec::new(),
            problems: pages.iter().flat_map(|page| &page.diagrams).map(Problem::of).collect(),
            set_ups: Vec::new(),
            words: Vec::new(),
            page_starts: Vec::new(),
            file_starts: Vec::new(),
            regular_weight: regular_weight(pages),
        };
        let sizes = pages.iter().flat_map(|page| &page.lines).map(|line| line.size);
        let usual_size = median(sizes).unwrap_or_default();
        for (index, furniture) in furniture::find(pages).iter().enumerate() {
            volume.add_page(index, furniture, usual_size);
        }
        let marks = (0..volume.text.len()).filter(|&at| volume.text[at] == DIAGRAM);
        volume.diagrams = marks.zip(pages.iter().flat_map(|page| &page.diagrams)).collect();
        volume
    }

    fn add_page(&mut self, index: usize, furniture: &[usize], usual_size: f32) {
        let page = &self.pages[index];
        let text: Vec<char> = page.text.chars().collect();
        self.page_starts.push(self.text.len());
        if index == 0 || self.pages[index - 1].source.file != page.source.file {
            self.file_starts.push(self.text.len());
        }
        let mut words = page.words.iter().peekable();
        let mut copied = 0;
        for (number, line) in page.lines.iter().enumerate() {
            let between = &text[copied.min(line.span.start)..line.span.start];
            // A paragraph may go on over the end of a page, so the gap under a running head is none.
            if self.text.len() > self.page_starts[index] || between.contains(&DIAGRAM) {
                self.text.extend(between);
            }
            copied = line.span.end + 1;
            if furniture.contains(&number) {
                if between == ['\n'] && self.text.ends_with(&['\n', '\n']) {
                    self.text.pop();
                }
                while words.next_if(|word| word.span.start < line.span.end).is_some() {}
                continue;
            }
            let start = self.text.len();
            while let Some(printed) = words.next_if(|word| word.span.start < line.span.end) {
                let start = start + printed.span.start - line.span.start;
                self.words.push(BookWord { start, page: index, printed });
            }
            self.text.extend(&text[line.span.clone()]);
            self.lines.push(BookLine {
                span: start..self.text.len(),
                is_bold: self.is_bold(index, line.weight),
                is_in_capitals: is_in_capitals(&text[line.span.clone()]),
                is_large: line.size > LARGE_TYPE * usual_size,
            });
            // A move that is broken at its dash goes on in the next line.
            let next = text.get(copied).copied().unwrap_or(' ');
            if !breaks_move(&self.text, next) {
                self.text.push('\n');
            }
        }
        self.text.extend(&text[copied.min(text.len())..]);
    }

    pub fn is_bold(&self, page: usize, weight: f32) -> bool {
        let regular =
            if self.pages[page].is_digital { self.regular_weight } else { Style::REGULAR };
        weight > BOLD_STROKES * regular
    }

    pub fn page_at(&self, at: usize) -> usize {
        self.page_starts.partition_point(|&start| start <= at).saturating_sub(1)
    }

    pub fn file_at(&self, at: usize) -> usize {
        self.file_starts.partition_point(|&start| start <= at).saturating_sub(1)
    }

    /// The word that overlaps `span`.
    pub fn word(&self, span: &Range<usize>) -> Option<&BookWord<'a>> {
        let before = self.words.partition_point(|word| word.start < span.end);
        self.words[..before].last().filter(|word| word.start + word.printed.span.len() > span.start)
    }

    /// The indices of the diagrams that stand in `span`.
    pub fn diagrams_in(&self, span: Range<usize>) -> Range<usize> {
        let before = |end: usize| self.diagrams.partition_point(|&(at, _)| at < end);
        before(span.start)..before(span.end.max(span.start))
    }

    /// The lines that start in `span`.
    pub fn lines_in(&self, span: Range<usize>) -> &[BookLine] {
        let before = |end: usize| self.lines.partition_point(|line| line.span.start < end);
        &self.lines[before(span.start)..before(span.end.max(span.start))]
    }

    /// The line that holds the position `at`.
    pub fn line_at(&self, at: usize) -> Option<&BookLine> {
        self.lines_in(0..at + 1).last()
    }

    /// The position of the `FEN` tag that stands just before `at`, if one does.
    pub fn set_up_before(&self, at: usize) -> Option<State> {
        /// Further tags and a first comment may stand between.
        const REACH: usize = 1000;
        let (end, state) =
            self.set_ups[..self.set_ups.partition_point(|&(end, _)| end <= at)].last()?;
        (at - end < REACH).then(|| state.clone())
    }

    /// Whether a line is set as a title is: large, or short and in bold or capitals.
    pub fn is_title(&self, line: &BookLine) -> bool {
        const LONGEST_BOLD_TITLE: usize = 50;
        const FEWEST_LETTERS: usize = 4;
        let text = &self.text[line.span.clone()];
        let letters = text.iter().filter(|symbol| symbol.is_alphabetic()).count();
        letters >= FEWEST_LETTERS
            && (line.is_large
                || (line.is_bold || line.is_in_capitals) && text.len() < LONGEST_BOLD_TITLE)
    }

    /// The last title before `at`, if it is on the same page or the one before.
    pub fn title_over(&self, at: usize) -> Option<String> {
        let start = self.page_starts[self.page_at(at).saturating_sub(1)];
        let is_title = |line: &&BookLine| {
            let text = &self.text[line.span.clone()];
            (line.is_large || line.is_in_capitals)
                && self.is_title(line)
                && text.first().is_some_and(|first| first.is_uppercase())
                && text.last().is_some_and(|last| last.is_alphanumeric())
                && move_spans(text).is_empty()
        };
        Some(self.prose(self.lines_in(start..at).iter().rfind(is_title)?.span.clone()))
    }

    /// The serial number that heads the solution in which `at` stands, as in `H1124 Smith 1.Bb4`.
    pub fn solution_label(&self, at: usize) -> Option<String> {
        /// In characters: no solution is longer.
        const REACH: usize = 3000;
        let last_diagram = self.diagrams_in(0..at).last().map_or(0, |index| self.diagrams[index].0);
        let label = |line: &BookLine| {
            let text = self.line_text(line);
            let (first, rest) = text.split_once(' ')?;
            let is_serial = first.len() >= problem::SHORTEST_SERIAL_NUMBER
                && first.ends_with(char::is_alphanumeric)
                && rest.trim_start().starts_with(char::is_uppercase);
            problem::label(first).filter(|label| is_serial && label == first)
        };
        self.lines_in(at.saturating_sub(REACH).max(last_diagram)..at).iter().rev().find_map(label)
    }

    pub fn line_text(&self, line: &BookLine) -> String {
        self.text[line.span.clone()].iter().collect()
    }

    /// Some of the text as its author wrote it: on one line, and with broken words joined.
    pub fn prose(&self, span: Range<usize>) -> String {
        let text = &self.text[span.start..span.end.max(span.start)];
        let mut prose = String::new();
        for (at, &symbol) in text.iter().enumerate() {
            let is_broken_word = matches!(
                (&text[..=at], text.get(at + 1)),
                ([.., letter, dash, '\n'], Some(next))
                    if letter.is_lowercase() && is_dash(*dash) && next.is_lowercase()
            );
            if is_broken_word {
                prose.pop();
            } else if symbol == DIAGRAM || symbol == ILLEGIBLE {
                prose.push(' ');
            } else if symbol == '†' && prose.ends_with(char::is_lowercase) {
                // A typewriter's t, misread. A check sign follows a figure.
                prose.push('t');
            } else if glyphs::behind_stand_in(symbol).is_none() {
                prose.push(symbol);
            }
        }
        prose.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

fn is_in_capitals(line: &[char]) -> bool {
    /// Shorter words in capitals are moves, titles and initials; shorter ones in small letters are moves.
    const LONG_WORD: usize = 5;
    const SMALL_WORD: usize = 3;
    let mut words = line.split(|symbol| !symbol.is_alphabetic());
    let has_long_word =
        words.any(|word| word.len() >= LONG_WORD && word.iter().all(|own| own.is_uppercase()));
    has_long_word && !line.windows(SMALL_WORD).any(|part| part.iter().all(|own| own.is_lowercase()))
}

/// Whether `text` ends in the first half of a move such as `Ng1-f3` or `O-O`, which `next` goes on.
fn breaks_move(text: &[char], next: char) -> bool {
    let [.., earlier, before, dash] = *text else { return false };
    let is_first_half = matches!((earlier, before), (_, '0'..='8' | 'A'..='Z') | ('K', 't'));
    is_dash(dash) && is_first_half && next.is_alphanumeric()
}

/// The weight of the lighter type in a book's text layer. Much of a book may be bold.
fn regular_weight(pages: &[PrintedPage]) -> f32 {
    /// This share of all characters may be lighter still, such as italics and thin signs.
    const LIGHTER: f32 = 0.15;
    let digital = pages.iter().filter(|page| page.is_digital);
    let mut lines: Vec<_> = digital.flat_map(|page| &page.lines).collect();
    lines.sort_by(|a, b| a.weight.total_cmp(&b.weight));
    let mut left = LIGHTER * lines.iter().map(|line| line.span.len()).sum::<usize>() as f32;
    for line in lines {
        left -= line.span.len() as f32;
        if left <= 0.0 {
            return line.weight;
        }
    }
    Style::REGULAR
}
