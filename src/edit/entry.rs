//! A finding under review, whole and in short.

use serde::{Deserialize, Serialize};
use shakmaty::san::SanPlus;

use super::ids::{PageId, Target};
use super::record::{Record, Stored};
use crate::finding::{Diagram, Finding, Status, Tags};

/// The tags by which a game is looked for, and matched with its pairing.
const LISTED_TAGS: [&str; 5] = ["White", "Black", "Round", "Board", "Event"];

/// A stored finding.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Entry {
    /// Its number, which stays the same through edits and rescans.
    pub id: i64,
    /// A number that is new after each change of the entry.
    pub revision: i64,
    /// The finding with all edits.
    pub finding: Finding,
    /// The page behind each of its sources.
    pub pages: Vec<PageId>,
    /// Whether it is a handwritten scoresheet, which can be joined and split.
    pub is_sheet: bool,
    /// Whether a person has removed it.
    pub is_removed: bool,
    /// How many edits can be undone.
    pub edits: usize,
    /// The plies that the latest correction changed besides its own, and what each was.
    #[serde(skip)]
    pub(super) changed: Vec<(usize, Option<SanPlus>)>,
}

impl Entry {
    pub(crate) fn new(Stored { id, revision, record }: Stored, edits: usize) -> Self {
        Self {
            id,
            revision,
            is_sheet: record.is_sheet(),
            is_removed: record.work.is_removed,
            edits,
            finding: record.current,
            pages: record.pages,
            changed: record.work.changed,
        }
    }

    /// The entry as it is here, for an [`Action`](crate::Action) on it.
    pub fn target(&self) -> Target {
        Target { id: self.id, revision: Some(self.revision) }
    }

    /// Its line in a list.
    #[doc(hidden)]
    pub fn summary(&self) -> Summary {
        Summary { id: self.id, ..Summary::new(&self.finding, self.is_sheet, self.is_removed) }
    }
}

/// What a list shows of an entry. It serves the review page.
#[doc(hidden)]
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    pub id: i64,
    /// The players, or else the file and page.
    pub title: String,
    pub kind: String,
    /// The file and page.
    pub source: String,
    pub status: Status,
    /// How many moves or squares are in doubt.
    pub doubts: usize,
    pub is_game: bool,
    pub is_sheet: bool,
    pub is_removed: bool,
    pub tags: Tags,
}

impl Summary {
    pub(crate) fn of(record: &Record) -> Self {
        Self::new(&record.current, record.is_sheet(), record.work.is_removed)
    }

    fn new(finding: &Finding, is_sheet: bool, is_removed: bool) -> Self {
        let path = finding.sources().first().cloned().unwrap_or_default().to_string();
        let source: String = path.rsplit(['/', '\\']).next().unwrap_or_default().into();
        let mut summary = Self {
            id: 0,
            title: source.clone(),
            kind: "Diagram".into(),
            source,
            status: finding.status().unwrap_or_default(),
            doubts: 0,
            is_game: false,
            is_sheet,
            is_removed,
            tags: Tags::new(),
        };
        match finding {
            Finding::Game(game) => {
                let known = |name: &str| game.tags.get(name).filter(|value| *value != "?");
                match (known("White"), known("Black")) {
                    (None, None) => {
                        summary.title = known("ChapterName").cloned().unwrap_or(summary.title);
                    }
                    (white, black) => {
                        let [white, black] =
                            [white, black].map(|name| name.map_or("?", String::as_str));
                        summary.title = format!("{white} – {black}");
                    }
                }
                summary.kind = match game.moves.len().div_ceil(2) {
                    1 => "Game, 1 move".into(),
                    moves => format!("Game, {moves} moves"),
                };
                summary.doubts =
                    game.moves.iter().filter(|ply| ply.status == Status::Check).count();
                summary.is_game = true;
                for name in LISTED_TAGS {
                    summary.tags.extend(known(name).map(|value| (name.to_owned(), value.clone())));
                }
            }
            Finding::Diagram(Diagram { number, doubts, .. }) => {
                if let Some(number) = number {
                    summary.kind = format!("Diagram {number}");
                }
                summary.doubts = doubts.len();
            }
            Finding::Error(_) => {}
        }
        summary
    }
}
