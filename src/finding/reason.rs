//! Why a finding needs a look, and remarks that only inform.

use serde::{Deserialize, Serialize, Serializer};

use super::position::MoveNumber;

/// A doubt about a finding, or a remark on it.
///
/// Each variant is documented by the sentence that it displays. Sentences may be reworded in a
/// later version; a [`code`](Self::code) never changes.
#[derive(
    Clone, Debug, PartialEq, Serialize, Deserialize, displaydoc::Display, strum::IntoStaticStr,
)]
#[serde(tag = "code", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each sentence shows what the fields mean")]
pub enum Reason {
    // Diagrams.
    /// {count} of the squares may be misread
    #[non_exhaustive]
    DoubtfulSquares { count: usize },
    /// it is unclear which side is at the bottom
    UnclearFacing,
    /// the picture may be a negative, in which White and Black are swapped
    UnclearColours,
    /// the two sides differ only in hue, so either may be White
    UnclearSides,
    /// the board is cut off by the edge of the picture
    BoardCutOff,
    /// {side} has no king
    #[non_exhaustive]
    NoKing { side: String },
    /// {side} has {count} kings
    #[non_exhaustive]
    SeveralKings { side: String, count: usize },
    /// a pawn stands on {square}
    #[non_exhaustive]
    PawnOnBackRank { square: String },
    /// {side} has more material than a game allows
    #[non_exhaustive]
    TooMuchMaterial { side: String },
    /// the side that is not to move is in check
    OppositeCheck,
    /// it is a problem of fairy chess, whose pieces or rules are not read
    FairyChess,

    // Any game.
    /// {count} of the moves may be misread
    #[non_exhaustive]
    DoubtfulMoves { count: usize },
    /// {written} fits nowhere, and was left out
    #[non_exhaustive]
    LeftOut { written: String },
    /// {ply} {written}: {why}
    #[non_exhaustive]
    IllegalMove { ply: MoveNumber, written: String, why: String },
    /// these moves no longer fit: {moves}
    #[non_exhaustive]
    NoLongerFits { moves: String },

    // Scoresheets.
    /// a cell that reads {written} fits nowhere, and was left out
    #[non_exhaustive]
    CellLeftOut { written: String },
    /// from {ply} on, the sheet could not be read; it looks like: {written}
    #[non_exhaustive]
    UnreadCells { ply: MoveNumber, written: String },
    /// the sheet starts at move {number}: an earlier page is missing
    #[non_exhaustive]
    EarlierPageMissing { number: usize },
    /// the moves fill the sheet: a further page may be missing
    FurtherPageMissing,
    /// the grid is cut off by the edge of the picture
    GridCutOff,
    /// the sheet of another game is in the picture, and was not read: photograph it alone
    OtherSheet,
    /// {tag} may be {value}
    #[non_exhaustive]
    UnsureTag { tag: String, value: String },
    /// it is not certain that this is the game {white} – {black}
    #[non_exhaustive]
    UnclearPairing { white: String, black: String },
    /// {tag} is {sheet} on the sheet, but {pairings} in the pairings
    #[non_exhaustive]
    PairingDiffers { tag: String, sheet: String, pairings: String },

    // Typed and printed scores.
    /// {ply} {written}: read as {san}
    #[non_exhaustive]
    Repaired { ply: MoveNumber, written: String, san: String },
    /// {ply} {san}: written out of turn
    #[non_exhaustive]
    OutOfTurn { ply: MoveNumber, san: String },
    /// {ply} is missing: {san} would fit
    #[non_exhaustive]
    MissingMove { ply: MoveNumber, san: String },
    /// the letters of {other} give another legal game than those of {chosen}
    #[non_exhaustive]
    OtherLetters { other: String, chosen: String },
    /// more than {limit} readings were open at once, and only the likeliest were followed
    #[non_exhaustive]
    TooManyReadings { limit: usize },
    /// a game is read up to {limit} plies
    #[non_exhaustive]
    TooManyPlies { limit: usize },
    /// variations nested deeper than {limit} were kept as comments
    #[non_exhaustive]
    NestedTooDeep { limit: usize },
    /// the moves do not lead to the given final position
    WrongFinalPosition,
    /// the FEN tag "{fen}" cannot be used: {cause}
    #[non_exhaustive]
    UnusableFen { fen: String, cause: String },
    /// the moves start at {ply} and the position before it is not given
    #[non_exhaustive]
    StartNotGiven { ply: MoveNumber },
    /// the moves start at {ply}, but were played from the initial position
    #[non_exhaustive]
    LateFirstNumber { ply: MoveNumber },
    /// the numbers jump to {ply}: a move may be missing
    #[non_exhaustive]
    NumbersJump { ply: MoveNumber },
    /// the main line is read up to its null move (--)
    NullMove,
    /// a comment is opened and never closed
    UnclosedComment,
    /// the game is of the variant {name}, and was read as chess
    #[non_exhaustive]
    UnknownVariant { name: String },
    /// the result is given as {given}, but may be {other}
    #[non_exhaustive]
    DisputedResult { given: String, other: String },
    /// the variation "{written}" cannot be played, and was kept as a comment
    #[non_exhaustive]
    IllegalVariation { written: String },
    /// "{written}" could not be attached, and was kept as a comment
    #[non_exhaustive]
    UnattachedMoves { written: String },

    // Books.
    /// no known position lets these moves be played
    NoStartPosition,
    /// no line is marked as the main one, so the first was taken
    NoMainLine,
    /// the moves fit only if the diagram is read otherwise than it looks
    StartChanged,
    /// "{written}" is mentioned in a comment, and is no variation
    #[non_exhaustive]
    MentionedMoves { written: String },
    /// it is unclear where the main line ends and a note begins
    UnclearEnd,
    /// a line of print after the last move could not be read
    IllegibleLine,
    /// in the diagram, {doubts}
    #[non_exhaustive]
    DoubtfulStart { doubts: String },
    /// the diagram before {ply} differs from the game on one square
    #[non_exhaustive]
    DiagramDiffers { ply: MoveNumber },

    // Findings that an earlier version stored, or that were read back from PGN.
    /// {note}
    #[non_exhaustive]
    EarlierNote { note: String },
}

impl Reason {
    /// Its stable name, such as `unclear_facing`: the variant's name in snake case.
    pub fn code(&self) -> &'static str {
        self.into()
    }

    /// Whether it makes its finding `check`. Otherwise it only informs.
    pub fn is_doubt(&self) -> bool {
        !matches!(self, Self::UnsureTag { .. } | Self::MentionedMoves { .. })
    }

    pub(crate) fn is_about_the_pairing(&self) -> bool {
        matches!(self, Self::UnclearPairing { .. } | Self::PairingDiffers { .. })
    }

    /// Whether it only sums up what other fields of its finding say.
    pub(crate) fn is_summary(&self) -> bool {
        matches!(
            self,
            Self::DoubtfulSquares { .. } | Self::DoubtfulMoves { .. } | Self::UnsureTag { .. }
        )
    }
}

/// Writes each reason with its sentence, and with whether it is a doubt.
pub(super) fn serialize_all<S: Serializer>(
    reasons: &[Reason],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Described<'a> {
        #[serde(flatten)]
        reason: &'a Reason,
        message: String,
        doubt: bool,
    }
    serializer.collect_seq(reasons.iter().map(|reason| Described {
        reason,
        message: reason.to_string(),
        doubt: reason.is_doubt(),
    }))
}
