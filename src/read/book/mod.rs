//! Reads books: the lines of each page, and then the games that their words make.
//!
//! | step | files |
//! |---|---|
//! | a page's lines, from a text layer or from pixels | `layer`, `flow`, `order`, `scan`, `lines`, `layout`, `page` |
//! | what stands around a diagram | `caption`, `caption_words`, `problem_caption`, `problem`, `material` |
//! | all pages as one text, and its words that may be moves | `volume`, `furniture`, `words`, `brackets`, `runs` |
//! | the assembly of the words into games | `assembly`, `anchors`, `starts`, `piece_list`, `fits`, `language`, `habits` |
//! | a finding for each game | `section`, `tree`, `main_line`, `doubts`, `diagrams`, `comments`, `game`, `findings` |

mod anchors;
mod assembly;
mod brackets;
mod builder;
mod caption;
mod caption_words;
mod comments;
mod diagrams;
mod doubts;
mod findings;
mod fits;
mod flow;
mod furniture;
mod game;
mod glyphs;
mod gutter;
mod habits;
mod hypothesis;
mod language;
mod layer;
mod layout;
mod line;
mod lines;
mod main_line;
mod material;
mod node;
mod order;
mod page;
mod piece_list;
mod placement;
mod problem;
mod problem_caption;
mod runs;
mod scan;
mod section;
mod starts;
mod trace;
mod tree;
mod volume;
mod witness;
mod word;
mod words;

use self::assembly::{Assembler, Beam};
use self::builder::Book;
pub(crate) use self::caption::apply as read_captions;
pub(crate) use self::flow::apply_captions;
pub use self::page::PrintedPage;
use self::starts::Starts;
use self::volume::Volume;
use super::networks::Networks;
use super::options::Options;
use crate::chess::notation::Letters;
use crate::finding::error::Result;
use crate::finding::{Diagram, Finding};
use crate::input::Page;
use crate::input::flow::Flow;
use crate::vision::Quad;

/// Reads the print around `diagrams`, which were found on the same page.
pub(crate) fn read_page(
    networks: &Networks,
    options: &Options,
    page: &Page,
    diagrams: Vec<Diagram>,
) -> Result<PrintedPage> {
    if let Some(Flow::Text(text)) = &page.flow {
        return Ok(PrintedPage::of_flow(page, text));
    }
    let boards: Vec<Quad> = diagrams.iter().map(|diagram| page.quad(&diagram.corners)).collect();
    let blocks = match &page.letters {
        Some(letters) => layer::blocks(letters, &boards),
        None => scan::blocks(&networks.print, page, &boards, options.rotation)?,
    };
    Ok(PrintedPage::compose(page, blocks, &diagrams))
}

/// The games in `pages`, and the diagrams that belong to none, in reading order.
pub(crate) fn read(options: &Options, pages: &[PrintedPage]) -> Vec<Finding> {
    let mut volume = Volume::new(pages);
    let mut notation = words::find(&volume);
    volume.set_ups = notation.set_ups();
    let given_letters = options.letter_sets();
    let choices = given_letters.as_deref().unwrap_or(Letters::distinct());

    let starts = Starts::new(&volume, options.start_state());
    let (language, letters) = language::find(&volume, &starts, &notation.words, choices);
    piece_list::mark(&volume, &language, &mut notation.words);
    let words = &notation.words;
    let mut assembler =
        Assembler { volume: &volume, starts: &starts, language: &language, beam: Beam::TRIAL };
    let first = assembler.assemble(words, &habits::first_guess(words));
    let main_odds = habits::learned(words, &first.placements);
    assembler.beam = Beam::FULL;
    let placements = assembler.assemble(words, &main_odds).placements;

    for symbol in &mut volume.text {
        *symbol = language.figurine(*symbol).unwrap_or(*symbol);
    }
    if log::log_enabled!(log::Level::Trace) {
        for line in trace::annotated(&volume, words, &placements, &main_odds).lines() {
            log::trace!("book: {line}");
        }
    }
    let games = findings::games(words, &placements);
    let is_placed = findings::placed_words(words, &games);
    let book = Book {
        volume: &volume,
        notation: &notation,
        language: &language,
        letters: &letters,
        main_odds: &main_odds,
        is_placed: &is_placed,
    };
    findings::collect(&book, &games, &options.tags)
}
