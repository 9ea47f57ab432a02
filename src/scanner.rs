//! The one engine type, whose methods are the stages.

use std::borrow::Cow;
use std::sync::Arc;

use image::GrayImage;

#[cfg(not(target_family = "wasm"))]
use crate::batch::runtime::backend;
use crate::edit::scoresheet::Scoresheet;
use crate::finding::error::{Error, Result};
use crate::finding::{Corners, Diagram, Finding, Game};
use crate::input::Page;
use crate::read::book::{self, PrintedPage};
use crate::read::networks::Networks;
use crate::read::options::Options;
use crate::read::page_result::PageResult;
use crate::read::route::{Kind, Router};
use crate::read::sheet::{self, SheetPage};
use crate::read::{diagram, text};

/// Reads chess from pages and text. It is `Send + Sync`, and cheap to make and to clone.
///
/// ```
/// use scanmate::{Document, Scanner};
///
/// let page = Document::open("tests/fixtures/diagram.png")?.page(1)?;
/// let diagrams = Scanner::new().diagrams(&page)?;
/// assert_eq!(diagrams[0].board().occupied().count(), 25);
/// # Ok::<(), scanmate::Error>(())
/// ```
#[derive(Clone)]
pub struct Scanner {
    pub(crate) networks: Arc<Networks>,
    pub(crate) options: Options,
}

#[cfg(target_family = "wasm")]
fn backend() -> Arc<dyn crate::nn::model::Backend> {
    Arc::new(crate::nn::engine::BuiltIn)
}

impl Default for Scanner {
    fn default() -> Self {
        Self::new()
    }
}

impl Scanner {
    /// A scanner with the built-in models, each loaded when it is first needed.
    pub fn new() -> Self {
        Self { networks: Arc::new(Networks::built_in(backend())), options: Options::default() }
    }

    /// A scanner that asks `supply` for each model by its file name, until it gets it. The `version`
    /// must change with any of them.
    #[doc(hidden)]
    pub fn with_supply(supply: fn(&str) -> Option<Vec<u8>>, version: &str) -> Self {
        let networks = Arc::new(Networks::supplied(backend(), supply, version));
        Self { networks, options: Options::default() }
    }

    /// The same scanner with other options.
    #[must_use]
    pub fn with_options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Its options.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// What a page holds. With [`Kind::Any`], that also decides which reader it goes to.
    ///
    /// Diagrams are findings already. Pages of a book go on to [`Self::book`], and pages of
    /// scoresheets to [`Self::group_sheets`] and [`Self::scoresheet`].
    ///
    /// ```
    /// use scanmate::{Document, Kind, PageResult, Scanner};
    ///
    /// let page = Document::open("tests/fixtures/sheet.jpg")?.page(1)?;
    /// assert!(matches!(Scanner::new().read_page(&page, Kind::Any)?, PageResult::Sheet(_)));
    /// # Ok::<(), scanmate::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `kind` is [`Kind::Text`] and the page is no e-book's, or if a model fails.
    pub fn read_page(&self, page: &Page, kind: Kind) -> Result<PageResult> {
        self.router(page).read(kind)
    }

    fn router<'a>(&'a self, page: &'a Page) -> Router<'a> {
        Router { networks: &self.networks, options: &self.options, page }
    }

    /// Every diagram on a page, in reading order.
    ///
    /// # Errors
    ///
    /// If a model fails.
    pub fn diagrams(&self, page: &Page) -> Result<Vec<Diagram>> {
        Ok(self.router(page).boards_in_play()?.diagrams)
    }

    /// The diagrams on a page without reading any print, which is quick enough for a live camera.
    #[doc(hidden)]
    pub fn bare_diagrams(&self, page: &Page) -> Result<Vec<Diagram>> {
        Ok(diagram::read_page(&self.networks, &self.options, page)?.diagrams)
    }

    /// The diagram within `corners`, for a board that was missed.
    ///
    /// # Errors
    ///
    /// If the corners enclose nothing, or a model fails.
    pub fn diagram_at(&self, page: &Page, corners: &Corners) -> Result<Diagram> {
        diagram::read_at(&self.networks, &self.options, page, corners)
    }

    /// The ink on one page of a scoresheet, or `None` if the page has no grid with moves in it.
    ///
    /// # Errors
    ///
    /// If a model fails.
    pub fn sheet_page(&self, page: &Page) -> Result<Option<SheetPage>> {
        sheet::read_page(&self.networks, &self.options, page, None)
    }

    /// The same for a grid that was missed, and lies upright within `corners`.
    ///
    /// # Errors
    ///
    /// If a model fails.
    pub fn sheet_page_at(&self, page: &Page, corners: &Corners) -> Result<Option<SheetPage>> {
        sheet::read_page(&self.networks, &self.options, page, Some(page.quad(corners)))
    }

    /// Sorts pages of scoresheets into games. Each game is a list of indices into `pages`, and
    /// holds the continuations and both copies. Games come in the order of their first pages.
    ///
    /// ```
    /// use scanmate::{Document, Scanner};
    ///
    /// let scanner = Scanner::new();
    /// let mut pages = Vec::new();
    /// for name in ["long-2.jpg", "sheet.jpg", "long-1.jpg"] {
    ///     let page = Document::open(format!("tests/fixtures/{name}"))?.page(1)?;
    ///     pages.extend(scanner.sheet_page(&page)?);
    /// }
    /// assert_eq!(scanner.group_sheets(&pages), [vec![0, 2], vec![1]]);
    /// # Ok::<(), scanmate::Error>(())
    /// ```
    pub fn group_sheets(&self, pages: &[SheetPage]) -> Vec<Vec<usize>> {
        let all: Vec<usize> = (0..pages.len()).collect();
        sheet::pile::in_memory(pages, |pile| sheet::into_games(pile, &all))
    }

    /// The game on `pages`: all of one game, of one copy or both, in any order.
    ///
    /// ```
    /// use scanmate::{Correction, Document, Scanner};
    ///
    /// let scanner = Scanner::new();
    /// let page = Document::open("tests/fixtures/sheet.jpg")?.page(1)?;
    /// let mut sheet = scanner.scoresheet(scanner.sheet_page(&page)?.into_iter().collect())?;
    /// sheet.correct(&Correction::End(10))?;
    /// assert_eq!(sheet.game().moves.len(), 10);
    /// # Ok::<(), scanmate::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there are no pages.
    pub fn scoresheet(&self, pages: Vec<SheetPage>) -> Result<Scoresheet> {
        if pages.is_empty() {
            return Err(Error::Invalid("a scoresheet needs at least one page".into()));
        }
        Ok(Scoresheet::new(&self.options, &pages))
    }

    /// The cells of a page's grid in move order, at twice the size that the handwriting model
    /// sees. This is how its training data is cut.
    ///
    /// # Errors
    ///
    /// If a model fails.
    #[doc(hidden)]
    pub fn cells(&self, page: &Page) -> Result<Vec<GrayImage>> {
        sheet::cut_cells(&self.networks, page)
    }

    /// The print and the diagrams on one page of a book.
    ///
    /// # Errors
    ///
    /// If a model fails.
    pub fn printed_page(&self, page: &Page) -> Result<PrintedPage> {
        let router = self.router(page);
        router.print(&self.options, router.diagrams()?)
    }

    /// The games on consecutive pages, and the diagrams that belong to none.
    ///
    /// ```
    /// use scanmate::{Document, Finding, Scanner};
    ///
    /// let (scanner, book) = (Scanner::new(), Document::open("tests/fixtures/book.png")?);
    /// let pages = (1..=book.page_count()).map(|number| scanner.printed_page(&book.page(number)?));
    /// let found = scanner.book(&pages.collect::<Result<Vec<_>, _>>()?);
    /// assert!(matches!(&found[..], [Finding::Game(game)] if game.tags["White"] == "Morphy"));
    /// # Ok::<(), scanmate::Error>(())
    /// ```
    pub fn book(&self, pages: &[PrintedPage]) -> Vec<Finding> {
        let mut pages = Cow::Borrowed(pages);
        if pages.iter().flat_map(|page| &page.diagrams).any(|diagram| !diagram.doubts.is_empty()) {
            let diagrams = pages.to_mut().iter_mut().flat_map(|page| &mut page.diagrams);
            diagram::KnownSet::default().share(diagrams);
        }
        book::read(&self.options, &pages)
    }

    /// The games in a text, in any notation.
    ///
    /// ```
    /// let games = scanmate::Scanner::new().text("1. P-K4 P-K4 2. Kt-KB3 Kt-QB3 3. B-Kt5");
    /// assert_eq!(games[0].moves[4].san.to_string(), "Bb5");
    /// ```
    pub fn text(&self, text: &str) -> Vec<Game> {
        text::read(&self.options, text)
    }

    /// The same for a file's content, in UTF-8, a code page, or UTF-16 with a byte-order mark.
    ///
    /// # Errors
    ///
    /// If it is empty, too large, or not text.
    pub fn text_file(&self, bytes: &[u8]) -> Result<Vec<Game>> {
        text::read_bytes(&self.options, bytes)
    }
}
