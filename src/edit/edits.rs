//! What a person changes in a finding.

use serde::{Deserialize, Serialize};
use shakmaty::fen::Fen;

use crate::chess::search::Constraints;
use crate::edit::correction::Correction;
use crate::finding::error::{Error, Result};
use crate::finding::{Clue, Diagram, Finding, Game, Reason, Tags, tags};
use crate::read::diagram::faults;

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
pub(crate) struct Edits {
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
                edits.tags.insert(name.clone(), tags::checked(name, value)?);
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

    /// Lets go of what held only for the pages that a game had, which gave `scanned` plies: the
    /// numbers of its slots, the word that it was complete, and all from the ply `lost` on.
    pub fn fit_other_pages(&mut self, lost: Option<usize>, scanned: usize) {
        let (Constraints { pins, settled, struck, length }, lost) =
            (&mut self.constraints, lost.unwrap_or(usize::MAX));
        pins.retain(|&ply, _| ply < lost);
        settled.truncate(lost);
        struck.clear();
        length.take_if(|length| *length >= scanned.min(lost));
        self.is_approved = false;
    }

    /// These edits with the tags and moves that only `other` sets, if there are any.
    pub fn joined_with(mut self, other: &Self) -> Result<Option<Self>> {
        let before = self.tags.len() + self.constraints.pins.len();
        for (name, value) in &other.tags {
            self.tags.entry(name.clone()).or_insert_with(|| value.clone());
        }
        for (&ply, &pin) in &other.constraints.pins {
            let own = self.constraints.pins.entry(ply).or_insert(pin).san;
            if own != pin.san {
                return Err(Error::Invalid(format!(
                    "one was corrected to {own} where the other has {}; undo either first",
                    pin.san
                )));
            }
            self.constraints.settled.clear();
        }
        Ok((self.tags.len() + self.constraints.pins.len() > before).then_some(self))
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
        let Some((fen, white_at_bottom)) = self.position.clone() else { return diagram };
        let (old, new) = (diagram.fen.as_setup(), fen.as_setup());
        let is_flipped = diagram.white_at_bottom != white_at_bottom;
        diagram.doubts.retain_mut(|doubt| {
            let seen = old.board.piece_at(doubt.square);
            doubt.square = if is_flipped { doubt.square.rotate_180() } else { doubt.square };
            seen == new.board.piece_at(doubt.square)
        });
        let old_faults = faults(&old.board, old.turn);
        diagram.reasons.retain(|reason| {
            !(old_faults.contains(reason) || is_flipped && *reason == Reason::UnclearFacing)
        });
        diagram.reasons.extend(faults(&new.board, new.turn));
        if self.is_approved {
            (diagram.doubts, diagram.reasons) = Default::default();
        }
        Diagram {
            fen,
            white_at_bottom,
            turn_from: Clue::Given,
            facing_from: Clue::Given,
            ..diagram
        }
        .assessed()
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
            (game.reasons, game.other_readings, game.verdict) = Default::default();
        }
        game.assessed()
    }
}
