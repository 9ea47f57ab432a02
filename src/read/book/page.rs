//! One printed page as text, with what the page knew of each line and move.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::flow::{self, FlowLine};
use super::line::{Block, Item, Style, Symbol, TextLine};
use super::problem_caption::Captions;
use crate::finding::{Corners, Diagram, Source};
use crate::input::Page;
use crate::input::flow::Character;
use crate::nn::ctc::{Alphabet, Lattice};
use crate::read::text::{DIAGRAM, Kind, Token, move_spans, tokens_with_stand_ins};
use crate::vision::{Bounds, Quad, median};

/// Print that is this clear is as good as its text, and its lattice is not kept.
const CERTAIN: f64 = 0.998;
/// A gap above a line of this many times its height starts a paragraph.
const PARAGRAPH_GAP: f32 = 1.6;

/// A word that may be a move.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct PrintedWord {
    /// In characters of the page's text.
    pub span: Range<usize>,
    /// `None` in a document without pages of a fixed size.
    pub corners: Option<Corners>,
    pub style: Style,
    /// Kept only if the print leaves some doubt, so that a long book stays small.
    pub lattice: Option<Lattice>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct PrintedLine {
    /// In characters of the page's text, without the line's end.
    pub span: Range<usize>,
    /// How far down the page it stands, from 0 to 1.
    pub height_on_page: f32,
    /// The height of its type, on any scale that holds for a whole book.
    pub size: f32,
    /// The usual weight of its characters.
    pub weight: f32,
}

/// What one printed page says. It holds no pixels.
///
/// Its serialised form is for the [`Store`](crate::Store), and may change between versions.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PrintedPage {
    pub(crate) source: Source,
    pub(super) text: String,
    pub(super) lines: Vec<PrintedLine>,
    pub(super) words: Vec<PrintedWord>,
    /// In the order of their marks in the text.
    #[serde(with = "crate::finding::with_glyphs")]
    pub(crate) diagrams: Vec<Diagram>,
    /// Whether the text is the document's own, and so not in doubt.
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
        for diagram in &mut self.diagrams {
            diagram.sources = vec![source.clone()];
        }
    }

    pub(crate) fn move_count(&self) -> usize {
        self.words.len()
    }

    /// How many of those words are printed beyond doubt.
    pub(crate) fn clear_move_count(&self) -> usize {
        self.words.iter().filter(|word| word.lattice.is_none()).count()
    }

    /// The page that `blocks` make, whose items name its `diagrams`.
    pub(super) fn compose(page: &Page, blocks: Vec<Block>, diagrams: &[Diagram]) -> Self {
        let mut printed = Self {
            source: page.source().clone(),
            is_digital: page.letters.is_some(),
            ..Self::default()
        };
        let mut text: Vec<char> = Vec::new();
        let captions = Captions::of(diagrams);
        for block in blocks {
            let mut above: Option<Bounds> = None;
            for item in block {
                match item {
                    Item::Diagram(index) => {
                        text.extend([DIAGRAM, '\n']);
                        printed.diagrams.push(diagrams[index].clone());
                        above = None;
                    }
                    Item::Line(line) if line.symbols.iter().all(|own| own.symbol == ' ') => {}
                    Item::Line(line) if captions.hold(&line) => {}
                    Item::Line(line) => {
                        let gap = above.map_or(0.0, |above| line.bounds.top - above.bottom);
                        if gap > PARAGRAPH_GAP * line.bounds.height() {
                            text.push('\n');
                        }
                        above = Some(line.bounds);
                        printed.add_line(page, &line, text.len());
                        text.extend(line.text());
                        text.push('\n');
                    }
                }
            }
        }
        printed.text = text.into_iter().collect();
        printed
    }

    /// A page of nothing but `diagrams`.
    pub(crate) fn of_diagrams(page: &Page, diagrams: &[Diagram]) -> Self {
        Self::compose(page, vec![(0..diagrams.len()).map(Item::Diagram).collect()], diagrams)
    }

    /// A stretch of an e-book's text.
    pub(super) fn of_flow(page: &Page, text: &[Character]) -> Self {
        let mut printed =
            Self { source: page.source().clone(), is_digital: true, ..Self::default() };
        let mut offset = 0;
        for FlowLine { symbols, size } in flow::lines(text) {
            let line: Vec<char> = symbols.iter().map(|own| own.symbol).collect();
            let ink = symbols.iter().filter(|own| own.symbol != ' ');
            if let Some(weight) = median(ink.map(|own| own.style.weight)) {
                // Half-way down, nothing is taken for a running head.
                let span = offset..offset + line.len();
                printed.lines.push(PrintedLine { span, height_on_page: 0.5, size, weight });
            }
            printed.words.extend(move_spans(&line).into_iter().map(|span| PrintedWord {
                style: usual_style(&symbols[span.clone()]),
                span: offset + span.start..offset + span.end,
                corners: None,
                lattice: None,
            }));
            offset += line.len() + 1;
            printed.text.extend(line.into_iter().chain(['\n']));
        }
        printed
    }

    /// Whether a move stands right after a move number, as no coordinate or stray mark does.
    pub(crate) fn has_numbered_move(&self) -> bool {
        !self.numbered_plies().is_empty()
    }

    /// Whether the first numbered move on the page is a game's first.
    pub(super) fn has_first_move(&self) -> bool {
        self.numbered_plies().first() == Some(&0)
    }

    /// The ply of each move that stands right after its number.
    fn numbered_plies(&self) -> Vec<usize> {
        let tokens = tokens_with_stand_ins(&self.text.chars().collect::<Vec<_>>());
        let ply = |pair: &[Token]| match (&pair[0].kind, &pair[1].kind) {
            (&Kind::Number(ply), Kind::Move(_)) => Some(ply),
            _ => None,
        };
        tokens.windows(2).filter_map(ply).collect()
    }

    /// Records a line that starts at the character `offset`, and its words.
    fn add_line(&mut self, page: &Page, line: &TextLine, offset: usize) {
        let ink = || line.symbols.iter().filter(|symbol| symbol.symbol != ' ');
        let middle = |value: fn(&Symbol) -> f32| median(ink().map(value)).unwrap_or_default();
        self.lines.push(PrintedLine {
            span: offset..offset + line.symbols.len(),
            height_on_page: middle(|symbol| symbol.place.centre().y) / page.extent().y,
            size: middle(|symbol| symbol.place.height()),
            weight: middle(|symbol| symbol.style.weight),
        });
        for span in move_spans(&line.text()) {
            let symbols = &line.symbols[span.clone()];
            let [top_left, .., bottom_left] = symbols[0].place.0;
            let [_, top_right, bottom_right, _] = symbols[symbols.len() - 1].place.0;
            let lattice = line.lattices.iter().find(|(own, _)| *own == span);
            self.words.push(PrintedWord {
                corners: Some(page.corners(&Quad([
                    top_left,
                    top_right,
                    bottom_right,
                    bottom_left,
                ]))),
                style: usual_style(symbols),
                lattice: lattice.map(|(_, own)| own).filter(|own| clarity(own) < CERTAIN).cloned(),
                span: offset + span.start..offset + span.end,
            });
        }
    }
}

/// The probability of a lattice's likeliest text.
pub(super) fn clarity(lattice: &Lattice) -> f64 {
    lattice.probability(&lattice.text(Alphabet::print()), Alphabet::print())
}

/// The style of a word's letters and digits. Figurines and signs are of fonts of their own.
fn usual_style(word: &[Symbol]) -> Style {
    let mut styles: Vec<Style> =
        word.iter().filter(|own| own.symbol.is_alphanumeric()).map(|own| own.style).collect();
    // Of two middle values this takes the lighter.
    styles.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    styles.get(styles.len() / 2).copied().unwrap_or_default()
}
