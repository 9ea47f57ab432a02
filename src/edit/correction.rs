//! What a person says about a game that was misread.

use serde::{Deserialize, Serialize};
use shakmaty::Position;
use shakmaty::san::San;

use crate::chess::notation::symbols::{fold, tidy};
use crate::chess::notation::{Case, Script};
use crate::chess::search::{Constraints, Pin};
use crate::finding::MoveNumber;
use crate::finding::error::{Error, Result};
use crate::finding::{Game, Status};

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
        let (Self::Set(at, _) | Self::Insert(at, _) | Self::Delete(at) | Self::End(at)) = *self;
        if at.saturating_add(matches!(self, Self::Delete(_)).into()) > game.moves.len() {
            return Err(Error::Invalid(format!("the game has only {} plies", game.moves.len())));
        }
        if let Self::Set(_, san) | Self::Insert(_, san) = self {
            let state = game.state_before(at);
            san.to_move(&state.position).map_err(|_| {
                Error::Invalid(format!(
                    "{} {san} is not one legal move there",
                    MoveNumber(state.ply())
                ))
            })?;
        }
        let mut new = constraints.clone();
        let later = new.pins.split_off(&at);
        new.settled =
            game.moves[..at].iter().map(|ply| (ply.san.san, ply.status == Status::Sure)).collect();
        new.length = new.length.filter(|&length| length > at);
        match *self {
            Self::Set(_, san) => {
                // Later corrections were made to a game that this one may undo.
                let is_confirmation = game.moves.get(at).is_some_and(|ply| ply.san.san == san);
                new.pins.extend(later.into_iter().filter(|_| is_confirmation));
                let unwritten = slots.get(at) == Some(&None) && is_confirmation;
                new.pins.insert(at, Pin { san, unwritten });
            }
            Self::Insert(_, san) => {
                new.pins.insert(at, Pin { san, unwritten: true });
                new.length = None;
            }
            Self::Delete(_) => {
                new.struck.extend(slots[at]);
                new.length = None;
            }
            Self::End(_) => new.length = Some(at),
        }
        Ok(new)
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
        let token: Vec<char> = tidy(text)
            .into_iter()
            .map(fold)
            .filter(|symbol| !matches!(symbol, ' ' | '+' | '#' | '!' | '?'))
            .collect();
        let state = self.state_before(index);
        let (own, others): (Vec<Script>, Vec<Script>) =
            Script::all(None).partition(|script| script.code() == self.locale);
        for (script, case) in own
            .into_iter()
            .chain(others)
            .flat_map(|script| [(script, Case::Strict), (script, Case::Loose)])
            .filter(|_| !token.is_empty())
        {
            let mut patterns = Vec::new();
            script.read(&token, case, &mut patterns);
            let fitting = state.position.legal_moves().into_iter().filter(|&played| {
                patterns.iter().any(|pattern| pattern.fits(&state.position, state.wings, played))
            });
            match fitting.map(|played| San::from_move(&state.position, played)).collect::<Vec<_>>()
                [..]
            {
                [] => {}
                [san] => return Ok(san),
                [first, second, ..] => {
                    return Err(Error::Invalid(format!("{text} could be {first} or {second}")));
                }
            }
        }
        Err(Error::Invalid(format!("{} {text} is not a legal move", MoveNumber(state.ply()))))
    }
}
