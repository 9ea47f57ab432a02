//! The store as the editing model sees it.

use std::sync::Arc;

use super::database::{OpenSheet, Store};
use super::rows::{self, HAS_PAGE, IS_SHEET};
use crate::edit::action::Library;
use crate::edit::ids::PageId;
use crate::edit::record::Stored;
use crate::finding::error::Result;
use crate::finding::{Game, Source};
use crate::input::Page;
use crate::read::options::Options;
use crate::read::sheet::{Copies, SheetPage};
use crate::scanner::Scanner;

/// So many scoresheets are kept ready for their next correction. Each takes about a megabyte.
const OPEN_SHEETS: usize = 8;

impl Library for Store {
    fn stored(&self, id: i64) -> Result<Stored> {
        self.read(|database| rows::get(database, id))
    }

    fn on_page(&self, page: &PageId) -> Result<Vec<Stored>> {
        self.read(|database| rows::select(database, HAS_PAGE, page.key()))
    }

    fn sheets(&self) -> Result<Vec<Stored>> {
        self.read(|database| rows::select(database, IS_SHEET, []))
    }

    fn source(&self, page: &PageId) -> Result<Source> {
        Ok(Source::new(&self.file_name(page)?, Some(page.page).filter(|&number| number > 0)))
    }

    fn picture(&self, page: &PageId) -> Result<Page> {
        self.page(page)
    }

    fn ink(&self, page: &PageId) -> Result<SheetPage> {
        self.sheet_page(page)
    }

    fn copies(&self, scanner: &Scanner, pages: &[PageId], game: &Game) -> Result<Arc<Copies>> {
        let sheet = {
            let mut open = self.open_sheets();
            let known = open.iter().position(|own| own.pages == pages && own.start == game.start);
            let sheet = known.map(|index| open.remove(index)).unwrap_or_else(|| {
                let (pages, start) = (pages.to_vec(), game.start.clone());
                Arc::new(OpenSheet { pages, start, copies: Default::default() })
            });
            open.insert(0, sheet.clone());
            open.truncate(OPEN_SHEETS);
            sheet
        };
        if let Some(copies) = sheet.copies.get() {
            return Ok(copies.clone());
        }
        let ink = pages.iter().map(|page| self.sheet_page(page)).collect::<Result<Vec<_>>>()?;
        let start = game.start.is_some().then(|| game.position_before(0));
        let options = Options { start, ..scanner.options.clone() };
        Ok(sheet
            .copies
            .get_or_init(|| Copies::new(&options, &ink).numbered_as_given().into())
            .clone())
    }
}
