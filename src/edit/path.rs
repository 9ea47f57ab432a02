//! The address of a move in a game's tree.

use serde::{Deserialize, Serialize};

use crate::chess::state::State;
use crate::finding::error::{Error, Result};
use crate::finding::{Game, Line, Ply};

/// A ply of the main line or of a variation. One past a line's last ply is that line's end.
///
/// It serialises as its indices, which count from 0: `[8]` is the ninth ply, and `[8, 0, 2]` the
/// third ply of that one's first variation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<usize>", into = "Vec<usize>")]
pub struct MovePath {
    /// Each ply at which the path branches off, and the variation that it takes.
    branches: Vec<[usize; 2]>,
    pub(super) ply: usize,
}

/// A line of a game, to be changed.
pub(super) struct LineMut<'a> {
    pub moves: &'a mut Vec<Ply>,
    /// The words before its first move.
    pub preface: &'a mut String,
}

fn no_such_move() -> Error {
    Error::Invalid("the game has no such move".into())
}

impl MovePath {
    /// The ply at `index` in the main line.
    pub fn main(index: usize) -> Self {
        Self { branches: Vec::new(), ply: index }
    }

    /// The ply at `index` in one of this ply's variations.
    #[must_use]
    pub fn variation(&self, variation: usize, index: usize) -> Self {
        Self { branches: [&self.branches[..], &[[self.ply, variation]]].concat(), ply: index }
    }

    pub(super) fn is_main(&self) -> bool {
        self.branches.is_empty()
    }

    /// The ply of which its line is a variation, and which one.
    pub(super) fn parent(&self) -> Option<(Self, usize)> {
        let (&[ply, variation], branches) = self.branches.split_last()?;
        Some((Self { branches: branches.to_vec(), ply }, variation))
    }

    /// The state before its ply, and that ply unless it is the end of a line.
    pub(super) fn find<'a>(&self, game: &'a Game) -> Result<(State, Option<&'a Ply>)> {
        let after = |state: State, plies: Option<&[Ply]>| {
            plies?.iter().try_fold(state, |state, ply| state.after_san(ply.san.san))
        };
        let (mut state, mut moves) = (game.state_before(0), &game.moves);
        for &[ply, variation] in &self.branches {
            state = after(state, moves.get(..ply)).ok_or_else(no_such_move)?;
            let line = moves.get(ply).and_then(|ply| ply.variations.get(variation));
            moves = &line.ok_or_else(no_such_move)?.moves;
        }
        let too_short = || Error::Invalid(format!("the line has only {} plies", moves.len()));
        Ok((after(state, moves.get(..self.ply)).ok_or_else(too_short)?, moves.get(self.ply)))
    }

    pub(super) fn line_mut<'a>(&self, game: &'a mut Game) -> Result<LineMut<'a>> {
        let mut line = LineMut { moves: &mut game.moves, preface: &mut game.comment };
        for &[ply, variation] in &self.branches {
            let inner = line.moves.get_mut(ply).and_then(|ply| ply.variations.get_mut(variation));
            line = LineMut::of(inner.ok_or_else(no_such_move)?);
        }
        Ok(line)
    }

    pub(super) fn ply_mut<'a>(&self, game: &'a mut Game) -> Result<&'a mut Ply> {
        self.line_mut(game)?.moves.get_mut(self.ply).ok_or_else(no_such_move)
    }
}

impl<'a> LineMut<'a> {
    pub fn main(game: &'a mut Game) -> Self {
        Self { moves: &mut game.moves, preface: &mut game.comment }
    }

    pub fn of(line: &'a mut Line) -> Self {
        Self { moves: &mut line.moves, preface: &mut line.comment }
    }

    /// The comment that stands before the ply at `index`.
    pub fn comment_before(&mut self, index: usize) -> &mut String {
        match index.checked_sub(1) {
            Some(previous) => &mut self.moves[previous].comment,
            None => self.preface,
        }
    }

    pub fn last_comment(&mut self) -> &mut String {
        self.comment_before(self.moves.len())
    }
}

impl TryFrom<Vec<usize>> for MovePath {
    type Error = Error;

    fn try_from(indices: Vec<usize>) -> Result<Self> {
        match indices.as_chunks() {
            (branches, &[ply]) => Ok(Self { branches: branches.to_vec(), ply }),
            _ => Err(Error::Invalid("a move's path has an odd count of indices".into())),
        }
    }
}

impl From<MovePath> for Vec<usize> {
    fn from(path: MovePath) -> Self {
        path.branches.into_iter().flatten().chain([path.ply]).collect()
    }
}
