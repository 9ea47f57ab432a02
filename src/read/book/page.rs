//! One printed page as text, with what the pixels knew of each move.

use std::f32::consts::FRAC_PI_2;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::layer;
use super::lines::Marks;
use crate::finding::error::Result;
use crate::finding::{Corners, Diagram, Source};
use crate::input::Page;
use crate::nn::ctc::{Alphabet, Lattice};
use crate::read::networks::Networks;
use crate::read::options::Options;
use crate::read::text::{DIAGRAM, ILLEGIBLE, move_spans};
use crate::vision::{Bounds, Quad, View, dominant_angle};

/// Print is searched for at no larger size than this.
const LONGEST_SIDE: f32 = 4400.0;
/// A line that is read with less certainty than this is a picture or handwriting.
const LEGIBLE: f32 = 0.72;

#[derive(Clone, Copy)]
pub(super) struct Symbol {
    pub symbol: char,
    pub is_bold: bool,
    pub place: Quad,
}

impl Symbol {
    pub const SPACE: Self =
        Self { symbol: ' ', is_bold: false, place: Quad([crate::vision::Point::new(0.0, 0.0); 4]) };
}

pub(super) struct TextLine {
    pub bounds: Bounds,
    pub symbols: Vec<Symbol>,
    /// The lattice of each span of symbols that may be a move; none from a text layer.
    pub lattices: Vec<(Range<usize>, Lattice)>,
    pub certainty: f32,
}

impl TextLine {
    pub fn text(&self) -> Vec<char> {
        self.symbols.iter().map(|symbol| symbol.symbol).collect()
    }
}

pub(super) enum Item {
    Line(TextLine),
    /// An index into the page's diagrams.
    Diagram(usize),
}

/// A word that may be a move.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct PrintedWord {
    /// In characters of the page's text.
    pub span: Range<usize>,
    pub corners: Corners,
    pub is_bold: bool,
    /// Kept only if the print leaves some doubt, so that a long book stays small.
    pub lattice: Option<Lattice>,
}

/// What one printed page says. It holds no pixels.
///
/// Its serialised form is for the [`Store`](crate::Store), and may change between versions.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PrintedPage {
    pub(crate) source: Source,
    pub(super) text: String,
    pub(super) words: Vec<PrintedWord>,
    /// In the order of their marks in the text.
    #[serde(with = "crate::finding::with_glyphs")]
    pub(crate) diagrams: Vec<Diagram>,
    /// Whether the text is a PDF's own, and so not in doubt.
    pub(super) is_digital: bool,
}

impl PrintedPage {
    /// The page's text in reading order, with U+FFFC where a diagram stands and U+FFFD for a
    /// line that could not be read.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn set_source(&mut self, source: &Source) {
        self.source = source.clone();
        self.diagrams.iter_mut().for_each(|diagram| diagram.sources = vec![source.clone()]);
    }

    pub(crate) fn move_count(&self) -> usize {
        self.words.len()
    }

    /// How many of those words are printed beyond doubt.
    pub(crate) fn clear_move_count(&self) -> usize {
        self.words.iter().filter(|word| word.lattice.is_none()).count()
    }

    fn add_line(&mut self, page: &Page, line: TextLine, length: &mut usize) {
        /// Print that is this clear is as good as its text.
        const CERTAIN: f64 = 0.998;
        let text = line.text();
        for span in move_spans(&text) {
            let symbols = &line.symbols[span.clone()];
            let ([top_left, .., bottom_left], [_, top_right, bottom_right, _]) =
                (symbols[0].place.0, symbols[symbols.len() - 1].place.0);
            let is_doubtful = |lattice: &Lattice| {
                lattice.probability(&lattice.text(Alphabet::print()), Alphabet::print()) < CERTAIN
            };
            self.words.push(PrintedWord {
                corners: page.corners(&Quad([top_left, top_right, bottom_right, bottom_left])),
                is_bold: 2 * symbols.iter().filter(|symbol| symbol.is_bold).count()
                    > symbols.iter().filter(|symbol| symbol.symbol != ' ').count(),
                lattice: line
                    .lattices
                    .iter()
                    .find(|(own, _)| *own == span)
                    .map(|(_, lattice)| lattice.clone())
                    .filter(is_doubtful),
                span: *length + span.start..*length + span.end,
            });
        }
        *length += text.len();
        self.text.extend(text);
    }
}

/// Reads the print around `diagrams`, which were found on the same page.
pub(crate) fn read(
    networks: &Networks,
    options: &Options,
    page: &Page,
    diagrams: Vec<Diagram>,
) -> Result<PrintedPage> {
    let boards: Vec<Quad> = diagrams.iter().map(|diagram| page.quad(&diagram.corners)).collect();
    let mut blocks = match &page.letters {
        Some(letters) => layer::blocks(letters, &boards),
        None => from_pixels(networks, options, page, &boards)?,
    };
    drop_furniture(&mut blocks, page.grey.size().y);

    let (mut printed, mut length) = (
        PrintedPage {
            source: page.source().clone(),
            is_digital: page.letters.is_some(),
            ..PrintedPage::default()
        },
        0,
    );
    for block in blocks {
        let mut above: Option<Bounds> = None;
        for item in block {
            match item {
                Item::Diagram(index) => {
                    printed.text.push(DIAGRAM);
                    printed.diagrams.push(diagrams[index].clone());
                    (length, above) = (length + 1, None);
                }
                Item::Line(line) => {
                    if above.replace(line.bounds).is_some_and(|above| {
                        line.bounds.top - above.bottom > 1.6 * line.bounds.height()
                    }) {
                        printed.text.push('\n');
                        length += 1;
                    }
                    printed.add_line(page, line, &mut length);
                }
            }
            printed.text.push('\n');
            length += 1;
        }
    }
    Ok(printed)
}

fn from_pixels(
    networks: &Networks,
    options: &Options,
    page: &Page,
    boards: &[Quad],
) -> Result<Vec<Vec<Item>>> {
    const SAMPLE: usize = 5;
    let (grey, size) = (&page.grey, page.grey.size());
    let side = size.x.max(size.y).clamp(1400.0, LONGEST_SIDE);
    let rough = dominant_angle(&grey.view(&View::whole(size, 0.0, 700.0)));
    let mut best: Option<(f32, Marks)> = None;
    // A diagram has already shown which way is up.
    let by_board = boards
        .first()
        .map(|board| board.0[1] - board.0[0])
        .map(|top| (((rough - top.y.atan2(top.x)) / FRAC_PI_2).round() as i32).rem_euclid(4) as u8);
    for turns in options.rotation.or(by_board).map_or(vec![0, 1, 3, 2], |turns| vec![turns]) {
        let angle = crate::vision::line_angle(grey, rough - f32::from(turns) * FRAC_PI_2);
        let marks = Marks::find(grey, View::whole(size, angle, side), boards);
        let mut lines: Vec<_> = marks.blocks().into_iter().flatten().collect();
        lines.sort_by_key(|line| std::cmp::Reverse(line.marks.len().min(30)));
        let mut certainty = 0.0;
        for line in lines.iter().take(SAMPLE) {
            certainty += if let Item::Line(line) = marks.read(&networks.print, grey, line)? {
                line.certainty
            } else {
                1.0
            } / lines.len().min(SAMPLE) as f32;
        }
        let is_upright = certainty > 0.93 || marks.count() < 10;
        best = best.filter(|(known, _)| *known + 0.03 > certainty).or(Some((certainty, marks)));
        if is_upright {
            break;
        }
    }
    let Some((_, marks)) = best else { return Ok(Vec::new()) };
    let read_block = |lines: Vec<_>| {
        let items = lines.iter().map(|line| marks.read(&networks.print, grey, line));
        items.filter_map(|item| item.map(legible).transpose()).collect()
    };
    marks.blocks().into_iter().map(read_block).collect()
}

/// Drops what cannot be read, but leaves a mark where that may have been a line of moves.
fn legible(item: Item) -> Option<Item> {
    match item {
        Item::Line(line) if line.certainty < LEGIBLE || line.symbols.is_empty() => {
            let has_figures =
                line.text().iter().filter(|symbol| symbol.is_ascii_digit()).count() > 1;
            let symbols = vec![Symbol { symbol: ILLEGIBLE, ..*line.symbols.first()? }];
            has_figures.then(|| Item::Line(TextLine { symbols, lattices: Vec::new(), ..line }))
        }
        other => Some(other),
    }
}

/// Drops running heads and page numbers: lines without moves that stand apart at the top or foot.
fn drop_furniture(blocks: &mut [Vec<Item>], height: f32) {
    let places = |item: &Item| {
        if let Item::Line(line) = item {
            Some(Bounds::of(&line.symbols.first()?.place))
        } else {
            None
        }
    };
    let all: Vec<Bounds> = blocks.iter().flatten().filter_map(places).collect();
    let is_furniture = |item: &Item| {
        let (Item::Line(line), Some(own)) = (item, places(item)) else { return false };
        let others = || all.iter().filter(|other| other.level_with(&own) < 0.3);
        let is_head = own.bottom < 0.085 * height
            && others().all(|other| other.top > own.bottom + 0.8 * own.height());
        let is_foot = own.top > 0.85 * height
            && others().all(|other| other.bottom < own.top)
            && line.symbols.iter().all(|symbol| symbol.symbol.is_ascii_digit());
        is_foot || is_head && move_spans(&line.text()).is_empty()
    };
    blocks.iter_mut().for_each(|block| block.retain(|item| !is_furniture(item)));
}
