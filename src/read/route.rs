//! Sends a page to the right reader, and says why a page gave nothing.

use super::page_result::PageResult;
use crate::finding::error::Result;
use crate::input::Page;
use crate::read::book;
use crate::read::options::Options;
use crate::read::sheet::SheetPage;
use crate::scanner::Scanner;
use crate::vision::advice;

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

/// `is_alone` says that the page is a picture of its own, and not one of a document's.
pub(crate) fn read(
    scanner: &Scanner,
    kind: Kind,
    page: &Page,
    is_alone: bool,
) -> Result<PageResult> {
    /// With fewer printed moves than this, a picture is not a page of a book.
    const FEWEST_MOVES: usize = 6;
    let nothing = |what: &str| {
        PageResult::Nothing(format!(
            "no {what} found{}",
            advice(&page.grey).map(|advice| format!(": {advice}")).unwrap_or_default()
        ))
    };
    let diagrams = if kind == Kind::Sheet { Vec::new() } else { scanner.diagrams(page)? };
    let size = page.grey.size();
    let is_all_board = is_alone
        && diagrams
            .iter()
            .any(|diagram| page.quad(&diagram.corners).width().powi(2) > 0.18 * size.x * size.y);
    Ok(match kind {
        Kind::Diagram if diagrams.is_empty() => nothing("diagram"),
        Kind::Diagram => PageResult::Diagrams(diagrams),
        Kind::Sheet => {
            scanner.sheet_page(page)?.map_or_else(|| nothing("grid with moves"), PageResult::Sheet)
        }
        Kind::Book => {
            PageResult::Print(book::read_page(&scanner.networks, &scanner.options, page, diagrams)?)
        }
        _ if is_all_board => PageResult::Diagrams(diagrams),
        _ => {
            let sheet = if page.letters.is_some() || diagrams.len() > 1 {
                None
            } else {
                scanner.sheet_page(page)?
            };
            if let Some(sheet) = sheet.filter(SheetPage::holds_moves) {
                // A printed table of moves is a grid too. Of print, most moves read beyond doubt.
                let upright = Options {
                    rotation: scanner.options.rotation.or(Some(0)),
                    ..scanner.options.clone()
                };
                let printed = book::read_page(&scanner.networks, &upright, page, diagrams)?;
                let is_printed =
                    printed.clear_move_count() >= FEWEST_MOVES.max(sheet.move_count() / 2);
                return Ok(if is_printed {
                    PageResult::Print(printed)
                } else {
                    PageResult::Sheet(sheet)
                });
            }
            let printed =
                book::read_page(&scanner.networks, &scanner.options, page, diagrams.clone())?;
            match (is_alone && printed.move_count() < FEWEST_MOVES, diagrams.is_empty()) {
                (false, _) => PageResult::Print(printed),
                (true, false) => PageResult::Diagrams(diagrams),
                (true, true) => nothing("chess"),
            }
        }
    })
}
