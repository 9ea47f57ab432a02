//! Sends a page to the right reader, and says why a page gave nothing.

use shakmaty::{Board, Color, Position};

use super::book::PrintedPage;
use super::diagram::Boards;
use super::networks::Networks;
use super::options::Options;
use super::page_result::PageResult;
use super::sheet::{self, SheetPage};
use super::{book, diagram};
use crate::finding::error::{Error, Result};
use crate::finding::{Clue, Diagram, Finding, Status};
use crate::input::Page;
use crate::input::flow::Flow;
use crate::vision::advice;

/// A picture with fewer printed moves than this is a page of a book only if one has its number.
/// Fewer would take coordinates and captions for moves.
const FEWEST_MOVES: usize = 6;
/// A board that covers this share of a picture leaves room for no more than its coordinates, so no
/// print is looked for.
const BOARD_SHARE: f32 = 0.8;
/// The diagram on a scoresheet covers less of the picture than this.
const SHEET_BOARD_SHARE: f32 = 0.18;
/// Where only diagrams are asked for, moves are looked for beside a board that covers less than
/// this. A higher share would slow down photos and screenshots of one board.
const PAGE_BOARD_SHARE: f32 = 0.3;

/// What the inputs hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// Anything: each page is sent to the right reader.
    #[default]
    Any,
    /// Diagrams.
    Diagram,
    /// Handwritten scoresheets.
    Sheet,
    /// Printed pages.
    Book,
    /// Typed scores.
    Text,
}

/// One page, and what reads it.
pub(crate) struct Router<'a> {
    pub networks: &'a Networks,
    pub options: &'a Options,
    pub page: &'a Page,
}

impl Router<'_> {
    pub fn read(&self, kind: Kind) -> Result<PageResult> {
        let is_text = matches!(self.page.flow, Some(Flow::Text(_)));
        match kind {
            Kind::Diagram | Kind::Sheet if is_text => Ok(PageResult::Diagrams(Vec::new())),
            _ if is_text => Ok(PageResult::Print(self.print(self.options, Vec::new())?)),
            Kind::Text if self.page.flow.is_some() => self.read(Kind::Book),
            Kind::Any => self.read_anything(),
            Kind::Diagram => Ok(self.diagrams_or_nothing(self.boards_in_play()?, "diagram")),
            Kind::Sheet => {
                Ok(self.sheet()?.map_or_else(|| self.nothing("grid with moves"), PageResult::Sheet))
            }
            Kind::Book => Ok(PageResult::Print(self.print(self.options, self.diagrams()?)?)),
            Kind::Text => Err(Error::Unreadable("it is a picture or a PDF, not a text".into())),
        }
    }

    /// The diagrams, with what their captions say.
    pub fn diagrams(&self) -> Result<Vec<Diagram>> {
        Ok(self.boards()?.diagrams)
    }

    fn boards(&self) -> Result<Boards> {
        if let Some(Flow::Text(_)) = self.page.flow {
            return Ok(Boards { diagrams: Vec::new(), has_real_board: false });
        }
        let mut boards = diagram::read_page(self.networks, self.options, self.page)?;
        book::read_captions(self.networks, self.page, &mut boards.diagrams)?;
        if let (Some(Flow::Picture(around)), [only]) = (&self.page.flow, &mut boards.diagrams[..]) {
            book::apply_captions(around, only);
        }
        Ok(boards)
    }

    /// The same, but where nothing at a diagram says who is to move, the page's moves may.
    pub fn boards_in_play(&self) -> Result<Boards> {
        let mut boards = self.boards()?;
        let is_open = |diagram: &Diagram| {
            diagram.turn_from == Clue::Bottom && self.share_of(diagram) < PAGE_BOARD_SHARE
        };
        if !boards.diagrams.iter().any(is_open) {
            return Ok(boards);
        }
        let printed = self.print(self.options, boards.diagrams.clone())?;
        if !has_moves(&printed) {
            return Ok(boards);
        }
        let findings = book::read(self.options, &[printed]);
        for diagram in boards.diagrams.iter_mut().filter(|diagram| is_open(diagram)) {
            if let Some(side) = side_to_move(diagram.board(), &findings) {
                diagram.fen = diagram::fen(diagram.board(), side);
                diagram.turn_from = Clue::Moves;
            }
        }
        Ok(boards)
    }

    fn sheet(&self) -> Result<Option<SheetPage>> {
        sheet::read_page(self.networks, self.options, self.page, None)
    }

    pub fn print(&self, options: &Options, diagrams: Vec<Diagram>) -> Result<PrintedPage> {
        let printed = book::read_page(self.networks, options, self.page, diagrams)?;
        // What is read in an e-book's photos and ornaments would only litter its comments.
        if matches!(self.page.flow, Some(Flow::Picture(_))) && !has_moves(&printed) {
            return Ok(PrintedPage::of_diagrams(self.page, &printed.diagrams));
        }
        Ok(printed)
    }

    fn read_anything(&self) -> Result<PageResult> {
        let Boards { diagrams, has_real_board } = self.boards()?;
        let is_alone = self.page.is_alone && self.page.flow.is_none();
        if is_alone && diagrams.iter().any(|diagram| self.share_of(diagram) > BOARD_SHARE) {
            self.log("diagram: a board fills the picture");
            return Ok(PageResult::Diagrams(diagrams));
        }
        // A scoresheet has no text layer, and at most the diagram of an adjourned game.
        if self.page.letters.is_none()
            && diagrams.len() <= 1
            && !diagrams.iter().any(|diagram| self.share_of(diagram) > SHEET_BOARD_SHARE)
            && let Some(sheet) = self.sheet()?.filter(SheetPage::holds_moves)
        {
            return self.sheet_or_table(sheet, diagrams);
        }
        let printed = self.print(self.options, diagrams.clone())?;
        let moves = printed.move_count();
        // A page of numbered puzzles may have its solutions in a later picture.
        let are_puzzles = diagrams.iter().any(|diagram| diagram.number.is_some());
        if is_alone && !has_moves(&printed) && !are_puzzles {
            self.log(&format!(
                "diagram: {} boards, and only {moves} printed moves",
                diagrams.len()
            ));
            return Ok(self.diagrams_or_nothing(Boards { diagrams, has_real_board }, "chess"));
        }
        self.log(&format!("book: {moves} printed moves and {} boards", diagrams.len()));
        Ok(PageResult::Print(printed))
    }

    /// How much of the picture a board covers.
    fn share_of(&self, diagram: &Diagram) -> f32 {
        let size = self.page.extent();
        self.page.quad(&diagram.corners).width().powi(2) / (size.x * size.y)
    }

    /// A printed table of moves is a grid too. In print, most of its moves read beyond doubt.
    fn sheet_or_table(&self, sheet: SheetPage, diagrams: Vec<Diagram>) -> Result<PageResult> {
        if !sheet::may_be_typeset(self.networks, self.page, &sheet)? {
            self.log(&format!("sheet: a grid of {} handwritten moves", sheet.move_count()));
            return Ok(PageResult::Sheet(sheet));
        }
        let mut upright = self.options.clone();
        upright.rotation.get_or_insert(0);
        let printed = self.print(&upright, diagrams)?;
        let clear = printed.clear_move_count();
        let cells = sheet.move_count();
        let finding = format!("a grid of {cells} moves, of which {clear} are clear print");
        if clear >= FEWEST_MOVES.max(cells / 2) {
            self.log(&format!("book: {finding}"));
            Ok(PageResult::Print(printed))
        } else {
            self.log(&format!("sheet: {finding}"));
            Ok(PageResult::Sheet(sheet))
        }
    }

    fn diagrams_or_nothing(&self, boards: Boards, sought: &str) -> PageResult {
        if !boards.diagrams.is_empty() {
            PageResult::Diagrams(boards.diagrams)
        } else if boards.has_real_board {
            let cause = "this is a photo of a real board, which is not read";
            PageResult::Nothing(format!("no {sought} found: {cause}"))
        } else {
            self.nothing(sought)
        }
    }

    fn nothing(&self, sought: &str) -> PageResult {
        PageResult::Nothing(match advice(self.page.grey()) {
            Some(advice) => format!("no {sought} found: {advice}"),
            None => format!("no {sought} found"),
        })
    }

    fn log(&self, decision: &str) {
        log::debug!("{}: routed to {decision}", self.page.source());
    }
}

fn has_moves(printed: &PrintedPage) -> bool {
    printed.move_count() >= FEWEST_MOVES || printed.has_numbered_move()
}

/// The side that plays a sure move from `board` in one of the games, if only one does.
fn side_to_move(board: &Board, findings: &[Finding]) -> Option<Color> {
    let mut sides = Vec::new();
    for finding in findings {
        let Finding::Game(game) = finding else { continue };
        for (position, ply) in game.positions().zip(&game.moves) {
            if position.board() == board && ply.status == Status::Sure {
                sides.push(position.turn());
            }
        }
    }
    sides.first().copied().filter(|first| sides.iter().all(|side| side == first))
}
