//! What is remembered of a person's work, beyond the finding itself.
//!
//! These types are part of the store's format. A field may be added with a default.

use serde::{Deserialize, Serialize};
use shakmaty::san::{San, SanPlus};
use shakmaty::uci::UciMove;
use shakmaty::{Color, Move};

use super::ids::PageId;
use crate::chess::search::Pin;
use crate::chess::state::State;
use crate::finding::remark::without_cell_remark;
use crate::finding::{Game, Line, MoveNumber, Place, Ply, Status, Tags};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Work {
    /// Whether a person has done anything to the entry.
    pub is_edited: bool,
    /// Whether that was more than tags. Then a new reading of the same pages does not replace it.
    pub is_corrected: bool,
    pub is_removed: bool,
    /// The tags that a person has set. An empty value removes its tag.
    pub tags: Tags,
    /// The squares of a diagram that a person has set, as a bitboard.
    pub squares: u64,
    /// Whether a person has said where the game ends.
    pub is_ended: bool,
    pub deleted: Vec<Deleted>,
    /// The end of the main line that no longer fits.
    pub leftover: Option<Quoted<Vec<Loose>>>,
    /// The variations that no longer fit.
    pub misfits: Vec<Quoted<Line>>,
    /// The plies that the latest correction changed besides its own, and what each was.
    pub changed: Vec<(usize, Option<SanPlus>)>,
    /// The edited games that some of a scoresheet's pages were before they were joined, oldest first.
    pub parts: Vec<Part>,
}

/// A move that a person has deleted from the main line.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Deleted {
    pub number: MoveNumber,
    pub san: San,
    pub places: Vec<Place>,
}

/// Moves that have left a game's tree for one of its comments.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Quoted<T> {
    /// The words in the comment. Once a person has changed them, the moves do not come back.
    pub quote: String,
    /// The words in the warning.
    pub warning: String,
    pub moves: T,
}

/// The game on some pages, with the work on it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Part {
    pub pages: Vec<PageId>,
    pub game: Game,
    /// How many plies it was read with.
    pub scanned_length: usize,
    pub work: Work,
}

/// A ply outside its line, with what is needed to find it again in another position.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Loose {
    pub ply: Ply,
    pub number: MoveNumber,
    pub squares: UciMove,
}

impl Loose {
    /// The `plies` of a line that is played from `start`.
    pub fn all(plies: &[Ply], start: &State) -> Vec<Self> {
        let mut state = start.clone();
        let mut all = Vec::new();
        for ply in plies {
            let played = ply.san.san.to_move(&state.position);
            let squares = played.map_or(UciMove::Null, UciMove::from_chess960);
            all.push(Self { ply: ply.clone(), number: MoveNumber(state.ply()), squares });
            state = state.after_san(ply.san.san).unwrap_or(state);
        }
        all
    }

    /// A move that a person gives.
    pub fn given(played: Move, state: &State) -> Self {
        let san = SanPlus::from_move(state.position.clone(), played);
        let mut ply = Ply::new(san, Status::Sure, 1.0, Vec::new());
        ply.confirm();
        Self { ply, number: MoveNumber(state.ply()), squares: UciMove::from_chess960(played) }
    }

    pub fn pin(&self) -> Pin {
        let side = Color::from_white(self.number.0.is_multiple_of(2));
        Pin { side, san: self.ply.san.san, from: self.squares.from() }
    }
}

impl Ply {
    pub(crate) fn confirm(&mut self) {
        self.confirmed = true;
        self.status = Status::Sure;
        self.confidence = 1.0;
        self.alternatives.clear();
        self.comment = without_cell_remark(&self.comment).into();
    }

    pub(super) fn is_annotated(&self) -> bool {
        let has_words = !without_cell_remark(&self.comment).is_empty();
        has_words || !self.nags.is_empty() || !self.variations.is_empty()
    }

    /// Whether a scoresheet's ply holds more than the ink would give again.
    pub(super) fn is_personal(&self) -> bool {
        self.confirmed || self.is_annotated()
    }

    /// Takes over the words, signs and variations of `other`.
    pub(super) fn annotate_like(&mut self, other: &Self) {
        let words = without_cell_remark(&other.comment);
        self.comment = crate::finding::remark::joined(&self.comment, words);
        self.nags.clone_from(&other.nags);
        self.variations.clone_from(&other.variations);
    }
}

/// Renumbers the sources of `places`, and drops those for which `new_source` has none.
pub(super) fn renumber(places: &mut Vec<Place>, new_source: &impl Fn(usize) -> Option<usize>) {
    places.retain_mut(|place| new_source(place.source).map(|new| place.source = new).is_some());
}

/// Calls `visit` with every ply of a line and of its variations.
pub(super) fn for_each_ply(plies: &mut [Ply], visit: &mut impl FnMut(&mut Ply)) {
    for ply in plies {
        visit(ply);
        for line in &mut ply.variations {
            for_each_ply(&mut line.moves, visit);
        }
    }
}
