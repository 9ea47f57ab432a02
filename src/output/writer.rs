//! Writes findings one after another, in any format.

use std::io::{self, Write};

use super::pgn::NullMoves;
use super::printable::printable;
use super::score::Notation;
use super::{anki, json, pgn, position, score, table};
use crate::finding::{Finding, Source, Status};

/// How findings are written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Format {
    /// PGN export format; a diagram is a game with a `FEN` tag.
    Pgn,
    /// One FEN a line; for a game, of its final position.
    Fen,
    /// The same as EPD, named by file, page and number.
    Epd,
    /// JSON Lines.
    Json,
    /// A table with one row a finding.
    Csv,
    /// Links to Lichess's analysis board.
    Lichess,
    /// Boards drawn in text.
    Board,
    /// Scores for people to read.
    Score(Notation),
    /// Puzzles as cards that Anki imports. A game from the initial position makes none.
    Anki,
    /// PGN for a Lichess study, which refuses null moves: a variation with one becomes a comment.
    Study,
}

/// Writes findings one after another.
///
/// ```
/// use scanmate::{Finding, Format, Scanner, Writer};
///
/// let game = Scanner::new().text("1. e4 e5 2. Sf3 Sc6 3. Lb5").remove(0);
/// let mut pgn = Vec::new();
/// Writer::new(&mut pgn, Format::Pgn).write(&Finding::Game(game))?;
/// assert!(String::from_utf8_lossy(&pgn).contains("1. e4 e5 2. Nf3 Nc6 3. Bb5 *"));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct Writer<W> {
    out: W,
    format: Format,
    is_clean: bool,
    /// Whether the heading of a table or a deck has been written.
    has_heading: bool,
    /// The first page of the latest finding.
    page: Option<Source>,
    /// How many findings in a row that page has had.
    count_on_page: usize,
}

impl<W: Write> Writer<W> {
    /// A writer to `out`.
    pub fn new(out: W, format: Format) -> Self {
        Self { out, format, is_clean: false, has_heading: false, page: None, count_on_page: 0 }
    }

    /// The same writer for publishing: PGN and scores then hold none of scanmate's doubts and
    /// remarks. What needs checking can no longer be told from the rest.
    #[must_use]
    pub fn clean(self) -> Self {
        Self { is_clean: true, ..self }
    }

    /// Writes and flushes one finding. Errors appear only in JSON and CSV.
    ///
    /// # Errors
    ///
    /// If the output cannot be written.
    pub fn write(&mut self, finding: &Finding) -> io::Result<()> {
        let is_a_score = matches!(self.format, Format::Pgn | Format::Study | Format::Score(_));
        let cleaned = (self.is_clean && is_a_score).then(|| without_remarks(finding.clone()));
        let finding = cleaned.as_ref().unwrap_or(finding);
        let number = self.number(finding);
        let name = name(finding, number);
        let text = match (&self.format, finding) {
            (Format::Json, _) => json::line(finding)?,
            (Format::Csv, _) => table::row(finding, number)?,
            (_, Finding::Error(_)) => return Ok(()),
            (Format::Pgn, Finding::Game(game)) => pgn::game(game, NullMoves::Written),
            (Format::Study, Finding::Game(game)) => pgn::game(game, NullMoves::InComments),
            (Format::Pgn | Format::Study, Finding::Diagram(diagram)) => {
                pgn::diagram(diagram, &name)
            }
            (Format::Score(notation), Finding::Game(game)) => score::game(game, notation),
            (Format::Fen | Format::Score(_), _) => format!("{}\n", position::of(finding)),
            (Format::Epd, _) => position::epd(finding, &name),
            (Format::Lichess, _) => position::lichess_link(finding) + "\n",
            (Format::Board, _) => position::board(finding, &name),
            (Format::Anki, _) => anki::card(finding, &name).unwrap_or_default(),
        };
        self.send(&text)
    }

    /// In JSON, writes a line that says that `source` gave no finding, and why.
    ///
    /// # Errors
    ///
    /// If the output cannot be written.
    pub fn write_nothing(&mut self, source: &Source, message: &str) -> io::Result<()> {
        #[derive(serde::Serialize)]
        #[serde(tag = "type", rename = "nothing")]
        struct Nothing<'a> {
            sources: [&'a Source; 1],
            message: &'a str,
        }
        if let Format::Json = self.format {
            self.send(&(serde_json::to_string(&Nothing { sources: [source], message })? + "\n"))?;
        }
        Ok(())
    }

    /// Lets what follows stand as a file of its own: a table or a deck gets its heading again.
    pub fn start_file(&mut self) {
        self.has_heading = false;
    }

    /// Gives the output back.
    pub fn into_inner(self) -> W {
        self.out
    }

    /// Writes `text` in one piece, so that an interrupted output ends between two findings.
    fn send(&mut self, text: &str) -> io::Result<()> {
        let heading = match self.format {
            Format::Csv if !self.has_heading => table::HEADING,
            Format::Anki if !self.has_heading => anki::HEADING,
            _ => "",
        };
        self.has_heading = true;
        self.out.write_all([heading, text].concat().as_bytes())?;
        self.out.flush()
    }

    /// Counts a finding, and gives its printed number, or else its count on its page.
    fn number(&mut self, finding: &Finding) -> usize {
        let page = finding.sources().first().cloned().unwrap_or_default();
        if self.page.as_ref() != Some(&page) {
            self.page = Some(page);
            self.count_on_page = 0;
        }
        self.count_on_page += 1;
        match finding {
            Finding::Diagram(diagram) if let Some(number) = diagram.number => number as usize,
            _ => self.count_on_page,
        }
    }
}

fn without_remarks(mut finding: Finding) -> Finding {
    match &mut finding {
        Finding::Diagram(diagram) => diagram.status = Status::Sure,
        Finding::Game(game) => game.remove_remarks(),
        Finding::Error(_) => {}
    }
    finding
}

/// A finding's name: its file, page and number.
fn name(finding: &Finding, number: usize) -> String {
    let source = finding.sources().first().cloned().unwrap_or_default();
    let file = source.file.rsplit(['/', '\\']).next().unwrap_or_default();
    let kind = if let Finding::Diagram(_) = finding { "diagram" } else { "game" };
    printable(&format!("{}, {kind} {number}", Source::new(file, source.page)))
}
