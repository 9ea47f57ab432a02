//! Sends a page to the right reader, and says why a page gave nothing.

use super::diagram::Boards;
use super::networks::Networks;
use super::options::Options;
use super::page_result::PageResult;
use super::sheet::{self, SheetPage};
use super::{book, diagram};
use crate::finding::Diagram;
use crate::finding::error::{Error, Result};
use crate::input::Page;
use crate::vision::advice;

/// With fewer printed moves than this, a picture of its own is not a page of a book. Fewer would
/// take coordinates and captions for moves.
const FEWEST_MOVES: usize = 6;
/// A picture of which one board covers this share is a picture of that board, and its print is not
/// read. That saves most of the time on photos and screenshots.
const BOARD_SHARE: f32 = 0.18;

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
        match kind {
            Kind::Any => self.read_anything(),
            Kind::Diagram => Ok(self.diagrams_or_nothing(self.boards()?, "diagram")),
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
        let mut boards = diagram::read_page(self.networks, self.options, self.page)?;
        book::read_captions(self.networks, self.page, &mut boards.diagrams)?;
        Ok(boards)
    }

    fn sheet(&self) -> Result<Option<SheetPage>> {
        sheet::read_page(self.networks, self.options, self.page, None)
    }

    fn print(&self, options: &Options, diagrams: Vec<Diagram>) -> Result<book::PrintedPage> {
        book::read_page(self.networks, options, self.page, diagrams)
    }

    fn read_anything(&self) -> Result<PageResult> {
        let Boards { diagrams, has_real_board } = self.boards()?;
        if self.page.is_alone && diagrams.iter().any(|diagram| self.fills_the_picture(diagram)) {
            self.log("diagram: a board fills the picture");
            return Ok(PageResult::Diagrams(diagrams));
        }
        // A scoresheet has no text layer, and at most the diagram of an adjourned game.
        if self.page.letters.is_none()
            && diagrams.len() <= 1
            && let Some(sheet) = self.sheet()?.filter(SheetPage::holds_moves)
        {
            return self.sheet_or_table(sheet, diagrams);
        }
        let printed = self.print(self.options, diagrams.clone())?;
        let moves = printed.move_count();
        if self.page.is_alone && moves < FEWEST_MOVES {
            self.log(&format!(
                "diagram: {} boards, and only {moves} printed moves",
                diagrams.len()
            ));
            return Ok(self.diagrams_or_nothing(Boards { diagrams, has_real_board }, "chess"));
        }
        self.log(&format!("book: {moves} printed moves and {} boards", diagrams.len()));
        Ok(PageResult::Print(printed))
    }

    fn fills_the_picture(&self, diagram: &Diagram) -> bool {
        let size = self.page.grey.size();
        self.page.quad(&diagram.corners).width().powi(2) > BOARD_SHARE * size.x * size.y
    }

    /// A printed table of moves is a grid too. In print, most of its moves read beyond doubt.
    fn sheet_or_table(&self, sheet: SheetPage, diagrams: Vec<Diagram>) -> Result<PageResult> {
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
        PageResult::Nothing(match advice(&self.page.grey) {
            Some(advice) => format!("no {sought} found: {advice}"),
            None => format!("no {sought} found"),
        })
    }

    fn log(&self, decision: &str) {
        log::debug!("{}: routed to {decision}", self.page.source());
    }
}
