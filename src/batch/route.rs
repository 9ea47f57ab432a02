//! Sends a page to the right reader, and says why a page gave nothing.

use serde::{Deserialize, Serialize};

use super::Kind;
use crate::book::{self, PrintedPage};
use crate::error::Result;
use crate::finding::{Diagram, Game, Source};
use crate::input::Page;
use crate::options::Options;
use crate::scanner::Scanner;
use crate::sheet::SheetPage;
use crate::vision::{Plane, View};

/// What one page or text showed. This is what the store keeps, so that nothing is read twice.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Seen {
    Diagrams(Vec<Diagram>),
    Sheet(SheetPage),
    Print(PrintedPage),
    Games(Vec<Game>),
    /// No chess, and advice on why.
    Nothing(String),
}

impl Seen {
    /// The same, as it came from `source`.
    pub fn from(self, source: &Source) -> Self {
        let (sources, page) = (vec![source.clone()], source.page.unwrap_or(1));
        match self {
            Self::Diagrams(diagrams) => Self::Diagrams(
                diagrams
                    .into_iter()
                    .map(|diagram| Diagram { sources: sources.clone(), ..diagram })
                    .collect(),
            ),
            Self::Games(games) => Self::Games(
                games.into_iter().map(|game| Game { sources: sources.clone(), ..game }).collect(),
            ),
            Self::Sheet(sheet) => Self::Sheet(sheet.from_source(&source.file, page)),
            Self::Print(printed) => Self::Print(printed.from_source(&source.file, page)),
            nothing @ Self::Nothing(_) => nothing,
        }
    }
}

/// `is_alone` says that the page is a picture of its own, and not one of a document's.
pub(super) fn read(scanner: &Scanner, kind: Kind, page: &Page, is_alone: bool) -> Result<Seen> {
    /// With fewer printed moves than this, a picture is not a page of a book.
    const FEWEST_MOVES: usize = 6;
    let nothing = |what: &str| {
        Seen::Nothing(format!(
            "no {what} found{}",
            advice(page).map(|advice| format!(": {advice}")).unwrap_or_default()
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
        Kind::Diagram => Seen::Diagrams(diagrams),
        Kind::Sheet => {
            scanner.sheet_page(page)?.map_or_else(|| nothing("grid with moves"), Seen::Sheet)
        }
        Kind::Book => {
            Seen::Print(book::read_page(&scanner.models, &scanner.options, page, diagrams)?)
        }
        _ if is_all_board => Seen::Diagrams(diagrams),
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
                let printed = book::read_page(&scanner.models, &upright, page, diagrams)?;
                let is_printed =
                    printed.clear_move_count() >= FEWEST_MOVES.max(sheet.move_count() / 2);
                return Ok(if is_printed { Seen::Print(printed) } else { Seen::Sheet(sheet) });
            }
            let printed =
                book::read_page(&scanner.models, &scanner.options, page, diagrams.clone())?;
            match (is_alone && printed.move_count() < FEWEST_MOVES, diagrams.is_empty()) {
                (false, _) => Seen::Print(printed),
                (true, false) => Seen::Diagrams(diagrams),
                (true, true) => nothing("chess"),
            }
        }
    })
}

/// What is wrong with the picture itself, if anything plainly is.
fn advice(page: &Page) -> Option<&'static str> {
    let size = page.grey.size();
    let [fine, coarse] = [768.0, 192.0].map(|side| page.grey.view(&View::whole(size, 0.0, side)));
    // The steepest edges of a sharp picture are as steep, pixel for pixel, at any size.
    let steepness = |picture: &Plane| {
        let mut steps: Vec<f32> =
            picture.values.windows(2).map(|pair| (pair[1] - pair[0]).abs()).collect();
        let rank = steps.len() * 995 / 1000;
        *steps.select_nth_unstable_by(rank, f32::total_cmp).1
    };
    if size.x.min(size.y) < 100.0 {
        Some("the picture is too small")
    } else if coarse.mean() < 0.12 {
        Some("the picture is too dark")
    } else if steepness(&coarse) < 0.02 {
        Some("the picture is blank")
    } else if size.x.max(size.y) > 700.0 && steepness(&fine) < 0.5 * steepness(&coarse) {
        Some("the picture is blurred; hold still and let the camera focus")
    } else {
        None
    }
}
