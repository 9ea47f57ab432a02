//! What a person changes in a finding.

use serde::{Deserialize, Serialize};
use shakmaty::fen::Fen;

use super::correction::Correction;
use super::revise::revise;
use crate::chess::search::Constraints;
use crate::finding::error::{Error, Result};
use crate::finding::{Clue, Diagram, Finding, Game, Reason, Tags, Verdict, tags};
use crate::read::diagram::faults;
use crate::read::sheet::Scoresheet;

/// One change to a stored finding.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Edit {
    /// Corrects a game's moves.
    Moves(Correction),
    /// Sets a game's tag, `Result` included. An empty value removes it.
    Tag(String, String),
    /// Sets a diagram's position, and whether White is at the bottom.
    Position(Fen, bool),
    /// Says that the finding is right as it stands.
    Approve,
}

/// A diagram as a person has set it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GivenPosition {
    pub fen: Fen,
    pub white_at_bottom: bool,
}

/// The sum of all edits so far. It does not depend on the reading that it was made on.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Edits {
    pub constraints: Constraints,
    pub tags: Tags,
    pub position: Option<GivenPosition>,
    pub is_approved: bool,
}

/// A finding under some edits.
pub(crate) struct Edited {
    pub finding: Finding,
    /// For each ply of a game, the cell or the original ply that it stands for.
    pub slots: Vec<Option<usize>>,
}

impl Edits {
    /// These edits and one more, which was made on `current`.
    pub fn with(&self, edit: &Edit, current: &Edited) -> Result<Self> {
        let mut edits = self.clone();
        match (edit, &current.finding) {
            (Edit::Moves(correction), Finding::Game(game)) => {
                edits.constraints = correction.applied(&self.constraints, game, &current.slots)?;
                edits.is_approved = false;
            }
            (Edit::Tag(name, value), Finding::Game(_)) => {
                edits.tags.insert(name.clone(), tags::checked(name, value)?);
            }
            (&Edit::Position(ref fen, white_at_bottom), Finding::Diagram(_)) => {
                edits.position = Some(GivenPosition { fen: fen.clone(), white_at_bottom });
            }
            (Edit::Approve, Finding::Game(game)) => {
                let plies = game.moves.iter().zip(&current.slots);
                edits.constraints.fix(plies.map(|(ply, slot)| (ply.san.san, slot.is_none())));
                edits.is_approved = true;
            }
            (Edit::Approve, Finding::Diagram(diagram)) => {
                edits.position = Some(GivenPosition::of(diagram));
                edits.is_approved = true;
            }
            _ => {
                let message = "that edit does not apply to this kind of finding";
                return Err(Error::Invalid(message.into()));
            }
        }
        Ok(edits)
    }

    /// Applies them to a finding that has no ink behind it.
    pub fn apply(&self, scanned: &Finding) -> Result<Edited> {
        let Finding::Game(game) = scanned else {
            return Ok(Edited { finding: self.over(scanned.clone()), slots: Vec::new() });
        };
        let (game, slots) = revise(game, &self.constraints)?;
        Ok(Edited { finding: self.over(Finding::Game(game)), slots })
    }

    /// Applies them to the `sheet` on which `scanned` was found, by searching it again.
    pub fn apply_to_sheet(&self, sheet: &mut Scoresheet, scanned: &Game) -> Result<Edited> {
        sheet.constrain(self.constraints.clone())?;
        // The tags were read, or given, when the sheet was imported.
        let game = Game {
            tags: scanned.tags.clone(),
            unsure_tags: scanned.unsure_tags.clone(),
            ..sheet.game().clone()
        };
        Ok(Edited { finding: self.over(Finding::Game(game)), slots: sheet.slots().to_vec() })
    }

    /// `finding`, whose moves already follow the constraints, with the other edits laid over it.
    pub fn over(&self, finding: Finding) -> Finding {
        match finding {
            Finding::Game(game) => Finding::Game(self.over_game(game)),
            Finding::Diagram(diagram) => Finding::Diagram(self.over_diagram(diagram)),
            failure => failure,
        }
    }

    /// An edit settles only what it changes: the other doubts stay, and turn with the board.
    fn over_diagram(&self, mut diagram: Diagram) -> Diagram {
        let Some(GivenPosition { fen, white_at_bottom }) = self.position.clone() else {
            return diagram;
        };
        let old = diagram.fen.as_setup();
        let new = fen.as_setup();
        let is_flipped = diagram.white_at_bottom != white_at_bottom;
        diagram.doubts.retain_mut(|doubt| {
            let seen = old.board.piece_at(doubt.square);
            if is_flipped {
                doubt.square = doubt.square.rotate_180();
            }
            seen == new.board.piece_at(doubt.square)
        });
        let old_faults = faults(&old.board, old.turn);
        diagram.reasons.retain(|reason| !old_faults.contains(reason));
        if is_flipped {
            diagram.reasons.retain(|reason| *reason != Reason::UnclearFacing);
        }
        diagram.reasons.extend(faults(&new.board, new.turn));
        if self.is_approved {
            diagram.doubts.clear();
            diagram.reasons.clear();
        }
        diagram.fen = fen;
        diagram.white_at_bottom = white_at_bottom;
        diagram.turn_from = Clue::Given;
        diagram.facing_from = Clue::Given;
        diagram.assessed()
    }

    fn over_game(&self, mut game: Game) -> Game {
        for (name, value) in &self.tags {
            game.unsure_tags.shift_remove(name);
            if name == "Result" {
                game.result.clone_from(value);
            } else if value.is_empty() {
                game.tags.shift_remove(name);
            } else {
                game.tags.insert(name.clone(), value.clone());
            }
        }
        if self.is_approved {
            game.reasons.clear();
            game.other_readings.clear();
            game.verdict = Verdict::Unique;
        }
        game.assessed()
    }
}

impl GivenPosition {
    pub fn of(diagram: &Diagram) -> Self {
        Self { fen: diagram.fen.clone(), white_at_bottom: diagram.white_at_bottom }
    }
}
