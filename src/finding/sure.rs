//! What `sure` means, for each kind of thing that is read. No other file sets such a threshold.
//!
//! | what | is `sure` when |
//! |---|---|
//! | a diagram | all its squares together reach [`BOARD`], and it has no other doubt |
//! | a ply in ink or print | it reaches [`PLY_IN_PIXELS`], is written as it was played, and the search had not lost the game there |
//! | a ply of a printed variation | it is the only legal move that its word can be, and that word is as clear as [`PLY_OF_PRINTED_VARIATION`] |
//! | a typed ply | no other legal game fits the text; in a repaired game, it is no repair and reaches [`PLY_BETWEEN_REPAIRS`] |
//! | a game | every ply of its main line is, and it has no other doubt |
//! | a header field | it reaches [`HEADER_FIELD`] |
//! | a game's pairing | it reaches [`PAIRING`], with each board used once |
//!
//! Raising a threshold lets fewer errors through, and asks a person to look at more that is right.

use super::diagram::Diagram;
use super::game::Game;
use super::reason::Reason;
use super::status::Status;

/// The least probability that all 64 squares are right.
pub(crate) const BOARD: f32 = 0.94;
/// The least probability of a ply that was read from pixels.
pub(crate) const PLY_IN_PIXELS: f32 = 0.99;
/// The least probability of the text of a word in a variation, which no search weighs.
pub(crate) const PLY_OF_PRINTED_VARIATION: f32 = 0.9;
/// The least probability of a typed ply with rivals. It is reached if they all need a further repair.
pub(crate) const PLY_BETWEEN_REPAIRS: f32 = 0.995;
/// The least probability that the ink of a header field spells its value.
pub(crate) const HEADER_FIELD: f64 = 0.9;
/// The least probability that a scoresheet is the game of a pairing.
pub(crate) const PAIRING: f64 = 0.99;

impl Diagram {
    /// Sets `status` and `notes` from the doubtful squares and the `reasons`.
    pub(crate) fn assessed(mut self) -> Self {
        self.reasons.retain(|reason| !reason.is_summary());
        self.notes = notes(&self.reasons);
        if !self.doubts.is_empty() {
            self.reasons.insert(0, Reason::DoubtfulSquares { count: self.doubts.len() });
        }
        self.status = status(&self.reasons);
        self
    }
}

impl Game {
    /// Sets `status` and `notes` from the moves and the `reasons`.
    pub(crate) fn assessed(mut self) -> Self {
        self.reasons.retain(|reason| !reason.is_summary());
        self.notes = notes(&self.reasons);
        let count = self.moves.iter().filter(|ply| ply.status == Status::Check).count();
        if count > 0 {
            self.reasons.insert(0, Reason::DoubtfulMoves { count });
        }
        for (tag, value) in &self.unsure_tags {
            self.reasons.push(Reason::UnsureTag { tag: tag.clone(), value: value.clone() });
        }
        self.status = status(&self.reasons);
        self
    }
}

fn notes(reasons: &[Reason]) -> Vec<String> {
    reasons.iter().filter(|reason| reason.is_doubt()).map(Reason::to_string).collect()
}

fn status(reasons: &[Reason]) -> Status {
    Status::sure_if(!reasons.iter().any(Reason::is_doubt))
}
