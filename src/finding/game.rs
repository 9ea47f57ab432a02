//! A game read from ink, print or text.

use serde::{Deserialize, Serialize};
use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::uci::UciMove;
use shakmaty::{Chess, Position};

use super::position::{MoveNumber, lenient_position};
use super::reason::{self, Reason};
use super::source::{Corners, Source};
use super::status::{Status, rounded};
use super::tags::Tags;

/// The comment on a ply that no cell holds.
pub(crate) const NOT_ON_THE_SHEET: &str = "Not on the sheet.";

/// A game read from ink, print or text.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Game {
    /// The pages that it came from; for scoresheets, copy by copy in playing order.
    pub sources: Vec<Source>,
    /// `Sure` only if every move of the main line is, and nothing was left unread.
    pub status: Status,
    /// How well the writing and the rules agree.
    pub verdict: Verdict,
    /// The code of the letter set, such as `de`.
    pub locale: String,
    /// The position before the first move; `None` for the initial one.
    pub start: Option<Fen>,
    /// The tags that are known, but for `Result`, `FEN` and `SetUp`.
    pub tags: Tags,
    /// Header values that were read without certainty, and so are not tags.
    #[serde(default, skip_serializing_if = "Tags::is_empty")]
    pub unsure_tags: Tags,
    /// `1-0`, `0-1`, `1/2-1/2` or `*`.
    pub result: String,
    /// Words before the first move.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub comment: String,
    /// The main line, always legal from `start`.
    pub moves: Vec<Ply>,
    /// Other legal games that the same writing gives in other letter sets.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_readings: Vec<OtherReading>,
    /// What was repaired, disputed or left unread.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// Every doubt and remark, for a program to act on. `notes` has the doubts in words.
    #[serde(
        default,
        skip_serializing_if = "Vec::is_empty",
        serialize_with = "reason::serialize_all"
    )]
    pub reasons: Vec<Reason>,
}

impl Game {
    /// The position before each ply of the main line, and then the one after the last.
    pub fn positions(&self) -> impl Iterator<Item = Chess> {
        let start = self.start.clone().and_then(|fen| lenient_position(fen).ok());
        let mut plies = self.moves.iter();
        std::iter::successors(Some(start.unwrap_or_default()), move |before| {
            before.clone().play(plies.next()?.san.san.to_move(before).ok()?).ok()
        })
    }

    /// The position before the ply at `index`, or after the last one.
    pub fn position_before(&self, index: usize) -> Chess {
        self.positions().take(index.saturating_add(1)).last().unwrap_or_default()
    }

    /// The result that the last position decides, if it does. A doubtful move after which the
    /// sheet goes on decides nothing: a search that has lost the game may end anywhere.
    pub(crate) fn outcome(&self) -> Option<String> {
        let goes_on = self.reasons.iter().any(|own| matches!(own, Reason::UnreadCells { .. }));
        if goes_on && self.moves.last().is_some_and(|last| last.status == Status::Check) {
            return None;
        }
        let outcome = self.position_before(self.moves.len()).outcome();
        outcome.known().map(|known| known.to_string())
    }

    /// Why it needs a look, in words; empty if it is sure.
    pub fn reasons(&self) -> Vec<String> {
        const MOST: usize = 6;
        let doubtful = self
            .moves
            .iter()
            .zip(MoveNumber::of(&self.position_before(0)).0..)
            .filter(|(ply, _)| ply.status == Status::Check);
        let mut moves = Vec::new();
        for (ply, number) in doubtful {
            let is_unwritten = ply.comment.starts_with(NOT_ON_THE_SHEET);
            let remark = if is_unwritten { " (not on the sheet)" } else { "" };
            moves.push(format!("{} {}{remark}", MoveNumber(number), ply.san));
        }
        if moves.len() > MOST {
            moves[MOST - 1] = format!("and {} more", moves.len() + 1 - MOST);
            moves.truncate(MOST);
        }
        Some(moves.join(", "))
            .filter(|moves| !moves.is_empty())
            .into_iter()
            .chain(self.notes.iter().cloned())
            .collect()
    }
}

/// How well the writing and the rules agree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// One reading fits.
    #[default]
    Unique,
    /// Several readings fit.
    Ambiguous,
    /// None fits as written: the game was repaired or cut short.
    Inconsistent,
}

/// One side's move.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ply {
    /// The move in English SAN.
    pub san: SanPlus,
    /// Its squares. They follow from the moves before it, so only the JSON output fills them in.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub(crate) uci: Option<UciMove>,
    /// Whether it needs a look.
    pub status: Status,
    /// The probability that it is right.
    #[serde(serialize_with = "rounded")]
    pub confidence: f32,
    /// What else it may be, likeliest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub alternatives: Vec<SanPlus>,
    /// Annotation glyphs, such as 1 for `!`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub nags: Vec<u8>,
    /// Words after the move.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub comment: String,
    /// Lines that could have been played in its place.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub variations: Vec<Line>,
    /// Where it is written; once for each copy of a scoresheet.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub places: Vec<Place>,
    /// Whether a person has set or confirmed it. Then no correction of another move changes it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub confirmed: bool,
}

impl Ply {
    pub(crate) fn new(
        san: SanPlus,
        status: Status,
        confidence: f32,
        alternatives: Vec<SanPlus>,
    ) -> Self {
        Self {
            san,
            uci: None,
            status,
            confidence,
            alternatives,
            nags: Vec::new(),
            comment: String::new(),
            variations: Vec::new(),
            places: Vec::new(),
            confirmed: false,
        }
    }
}

/// A variation.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Line {
    /// Words before its first move.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub comment: String,
    /// Its moves.
    pub moves: Vec<Ply>,
}

/// Where a move is written.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Place {
    /// An index into the game's `sources`.
    pub source: usize,
    /// The cell or word.
    pub corners: Corners,
}

/// The game that another letter set gives.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OtherReading {
    /// The code of that letter set.
    pub locale: String,
    /// Its main line.
    pub moves: Vec<SanPlus>,
}
