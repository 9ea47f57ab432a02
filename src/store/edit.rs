//! What a person changes in a finding.

use serde::{Deserialize, Serialize};
use shakmaty::fen::Fen;

use crate::correction::Correction;
use crate::error::{Error, Result};
use crate::finding::{Clue, Finding, Game, Status, Tags};
use crate::search::Constraints;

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

/// The sum of all edits so far. It does not depend on the reading that it was made on.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Edits {
    pub constraints: Constraints,
    tags: Tags,
    position: Option<(Fen, bool)>,
    is_approved: bool,
}

impl Edits {
    /// These edits and one more, made on `current`, whose plies stand in `slots`.
    pub fn with(&self, edit: &Edit, current: &Finding, slots: &[Option<usize>]) -> Result<Self> {
        let mut edits = self.clone();
        match (edit, current) {
            (Edit::Moves(correction), Finding::Game(game)) => {
                (edits.constraints, edits.is_approved) =
                    (correction.applied(&self.constraints, game, slots)?, false)
            }
            (Edit::Tag(name, value), Finding::Game(_)) => {
                let is_name = !name.is_empty()
                    && name.chars().all(|symbol| symbol.is_ascii_alphanumeric() || symbol == '_')
                    && name != "FEN"
                    && name != "SetUp";
                if !is_name
                    || (name == "Result"
                        && !["1-0", "0-1", "1/2-1/2", "*"].contains(&value.as_str()))
                {
                    return Err(Error::Invalid(format!("{name} cannot be set to {value:?}")));
                }
                edits.tags.insert(name.clone(), value.trim().into());
            }
            (Edit::Position(fen, white_at_bottom), Finding::Diagram(_)) => {
                edits.position = Some((fen.clone(), *white_at_bottom))
            }
            (Edit::Approve, Finding::Game(game)) => {
                edits.constraints.fix(
                    game.moves.iter().zip(slots).map(|(ply, slot)| (ply.san.san, slot.is_none())),
                );
                edits.is_approved = true;
            }
            (Edit::Approve, Finding::Diagram(diagram)) => {
                (edits.position, edits.is_approved) =
                    (Some((diagram.fen.clone(), diagram.white_at_bottom)), true)
            }
            _ => {
                return Err(Error::Invalid(
                    "that edit does not apply to this kind of finding".into(),
                ));
            }
        }
        Ok(edits)
    }

    /// `finding`, whose moves already follow the constraints, with the other edits laid over it.
    pub fn over(&self, finding: Finding) -> Finding {
        match finding {
            Finding::Game(game) => Finding::Game(self.over_game(game)),
            Finding::Diagram(mut diagram) => {
                if let Some((fen, white_at_bottom)) = self.position.clone() {
                    let setup = fen.as_setup();
                    diagram.doubts.retain(|doubt| {
                        !self.is_approved
                            && diagram.fen.as_setup().board.piece_at(doubt.square)
                                == setup.board.piece_at(doubt.square)
                            && diagram.white_at_bottom == white_at_bottom
                    });
                    diagram.notes = if self.is_approved {
                        Vec::new()
                    } else {
                        crate::diagram::faults(&setup.board, setup.turn)
                    };
                    diagram.status =
                        Status::sure_if(diagram.doubts.is_empty() && diagram.notes.is_empty());
                    (
                        diagram.fen,
                        diagram.white_at_bottom,
                        diagram.turn_from,
                        diagram.facing_from,
                    ) = (fen, white_at_bottom, Clue::Given, Clue::Given);
                }
                Finding::Diagram(diagram)
            }
            failure => failure,
        }
    }

    fn over_game(&self, mut game: Game) -> Game {
        for (name, value) in &self.tags {
            game.unsure_tags.shift_remove(name);
            match (name.as_str(), value.as_str()) {
                ("Result", _) => game.result.clone_from(value),
                (_, "") => drop(game.tags.shift_remove(name)),
                _ => drop(game.tags.insert(name.clone(), value.clone())),
            }
        }
        if self.is_approved {
            (game.notes, game.other_readings, game.verdict) = Default::default();
        }
        game.assessed()
    }
}
