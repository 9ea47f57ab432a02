//! What a person says about a game that was misread.

use serde::{Deserialize, Serialize};
use shakmaty::Position;
use shakmaty::san::San;

use crate::chess::notation::symbols::{fold, tidy};
use crate::chess::notation::{Case, Script};
use crate::chess::search::{Constraints, Pin};
use crate::chess::state::State;
use crate::finding::error::{Error, Result};
use crate::finding::{Game, MoveNumber, Status};
use crate::read::sheet::Scoresheet;

/// A person's word on one ply. Plies count from 0, as in [`Game::moves`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Correction {
    /// This ply is this move. One past the last ply extends the game.
    Set(usize, San),
    /// This move was played before this ply, and is not written.
    Insert(usize, San),
    /// What was read as this ply is no move.
    Delete(usize),
    /// The game ends before this ply.
    End(usize),
}

impl Correction {
    /// `constraints` with this added, for the `game` whose plies stand in `slots`.
    pub(crate) fn applied(
        &self,
        constraints: &Constraints,
        game: &Game,
        slots: &[Option<usize>],
    ) -> Result<Constraints> {
        self.check(game)?;
        let at = self.ply();
        let mut new = constraints.clone();
        // Later corrections were made to a game that this one may undo.
        let later_pins = new.pins.split_off(&at);
        new.settled =
            game.moves[..at].iter().map(|ply| (ply.san.san, ply.status == Status::Sure)).collect();
        new.length = new.length.filter(|&length| length > at);
        match *self {
            Self::Set(_, san) => {
                let is_confirmation = game.moves.get(at).is_some_and(|ply| ply.san.san == san);
                if is_confirmation {
                    new.pins.extend(later_pins);
                }
                let unwritten = is_confirmation && slots.get(at) == Some(&None);
                new.pins.insert(at, Pin { san, unwritten });
            }
            Self::Insert(_, san) => {
                new.pins.insert(at, Pin { san, unwritten: true });
                new.length = None;
            }
            Self::Delete(_) => {
                if let Some(slot) = slots[at] {
                    new.struck.insert(slot);
                }
                new.length = None;
            }
            Self::End(_) => new.length = Some(at),
        }
        Ok(new)
    }

    fn ply(&self) -> usize {
        let (Self::Set(at, _) | Self::Insert(at, _) | Self::Delete(at) | Self::End(at)) = *self;
        at
    }

    /// Refuses a ply that `game` does not have, and a move that cannot be played there.
    fn check(&self, game: &Game) -> Result<()> {
        let length = game.moves.len();
        let is_in_game = match *self {
            Self::Delete(at) => at < length,
            _ => self.ply() <= length,
        };
        if !is_in_game {
            return Err(Error::Invalid(format!("the game has only {length} plies")));
        }
        if let Self::Set(at, san) | Self::Insert(at, san) = *self {
            let state = game.state_before(at);
            if san.to_move(&state.position).is_err() {
                let number = MoveNumber(state.ply());
                return Err(Error::Invalid(format!("{number} {san} is not one legal move there")));
            }
        }
        Ok(())
    }
}

impl Scoresheet {
    /// Applies a correction and searches again, so that what followed from the mistake is mended too.
    ///
    /// # Errors
    ///
    /// If the game has no such ply, or the move cannot be played there. Nothing changes then.
    pub fn correct(&mut self, correction: &Correction) -> Result<()> {
        self.constrain(correction.applied(self.constraints(), self.game(), self.slots())?)
    }
}

impl Game {
    /// The move that `text` means in place of the ply at `index`, in the game's letters or any others.
    ///
    /// ```
    /// let game = scanmate::Scanner::new().text("1. e4 e5").remove(0);
    /// assert_eq!(game.read_move(2, "Sf3")?.to_string(), "Nf3");
    /// # Ok::<(), scanmate::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If it is no legal move there, or could be several.
    pub fn read_move(&self, index: usize, text: &str) -> Result<San> {
        let mut token: Vec<char> = tidy(text).into_iter().map(fold).collect();
        token.retain(|symbol| !matches!(symbol, ' ' | '+' | '#' | '!' | '?'));
        let state = self.state_before(index);
        let mut scripts: Vec<Script> = Script::all(None).collect();
        scripts.sort_by_key(|script| script.code() != self.locale);
        for script in scripts {
            for case in [Case::Strict, Case::Loose] {
                match moves_meant(&token, script, case, &state)[..] {
                    [] => {}
                    [san] => return Ok(san),
                    [first, second, ..] => {
                        return Err(Error::Invalid(format!("{text} could be {first} or {second}")));
                    }
                }
            }
        }
        Err(Error::Invalid(format!("{} {text} is not a legal move", MoveNumber(state.ply()))))
    }
}

/// The legal moves that `token` can stand for in one script.
fn moves_meant(token: &[char], script: Script, case: Case, state: &State) -> Vec<San> {
    let mut patterns = Vec::new();
    if !token.is_empty() {
        script.read(token, case, &mut patterns);
    }
    let mut moves = state.position.legal_moves();
    moves.retain(|played| {
        patterns.iter().any(|pattern| pattern.fits(&state.position, state.wings, *played))
    });
    moves.into_iter().map(|played| San::from_move(&state.position, played)).collect()
}
