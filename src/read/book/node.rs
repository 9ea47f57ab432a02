//! A position in a game tree, which many hypotheses of the assembly can share.

use std::cell::OnceCell;
use std::rc::Rc;

use shakmaty::zobrist::Zobrist64;
use shakmaty::{EnPassantMode, Move, Position};

use crate::chess::search::prior;
use crate::chess::state::State;

pub(super) struct Node {
    /// `None` at the start of a game.
    pub parent: Option<Rc<Node>>,
    /// The move that led here; `None` for a null move, and at the start.
    pub played: Option<Move>,
    pub state: State,
    /// The next ply as the book numbers it. In a helpmate, Black's are the even ones.
    pub ply: usize,
    pub hash: u64,
    likely_moves: OnceCell<Vec<(Move, f32)>>,
}

impl Node {
    pub fn root(state: State) -> Rc<Self> {
        Self::root_at(state.ply(), state)
    }

    /// The start of a game whose first move the book numbers as `ply`.
    pub fn root_at(ply: usize, state: State) -> Rc<Self> {
        Self::new(None, None, ply, state)
    }

    fn new(parent: Option<Rc<Self>>, played: Option<Move>, ply: usize, state: State) -> Rc<Self> {
        let Zobrist64(hash) = state.position.zobrist_hash(EnPassantMode::Legal);
        Rc::new(Self { parent, played, ply, state, hash, likely_moves: OnceCell::new() })
    }

    pub fn after(self: &Rc<Self>, played: Move) -> Rc<Self> {
        Self::new(Some(self.clone()), Some(played), self.ply + 1, self.state.after(played))
    }

    /// The position if the side to move could pass, as a threat supposes. None can in check.
    pub fn after_null_move(self: &Rc<Self>) -> Option<Rc<Self>> {
        Some(Self::new(Some(self.clone()), None, self.ply + 1, self.state.after_null_move()?))
    }

    /// The legal moves, likeliest first, each with the negative log of its prior.
    pub fn likely_moves(&self) -> &[(Move, f32)] {
        self.likely_moves.get_or_init(|| {
            let legal = self.state.position.legal_moves();
            let surprises = prior::policy(&self.state, &legal).into_iter().map(|share| -share.ln());
            let mut moves: Vec<_> = legal.iter().copied().zip(surprises).collect();
            moves.sort_by(|a, b| a.1.total_cmp(&b.1));
            moves
        })
    }

    pub fn has_same_board(&self, other: &Self) -> bool {
        self.state.position.board() == other.state.position.board()
    }

    /// This node and all before it, back to the start of the game.
    pub fn ancestors(self: &Rc<Self>) -> impl Iterator<Item = &Rc<Self>> {
        std::iter::successors(Some(self), |node| node.parent.as_ref())
    }

    /// The ply at which this node's line leaves that of `other`, unless a null move follows on it.
    pub fn fork_from(self: &Rc<Self>, other: &Rc<Self>) -> Option<usize> {
        let mut theirs = other;
        for own in self.ancestors() {
            theirs = theirs.before(own.ply).unwrap_or(theirs);
            if Rc::ptr_eq(own, theirs) {
                return Some(own.ply);
            }
            own.played?;
        }
        None
    }

    /// The node on the way to this one from which `ply` was played, or this one if `ply` is next.
    pub fn before(self: &Rc<Self>, ply: usize) -> Option<&Rc<Self>> {
        let mut node = self;
        while node.ply > ply {
            node = node.parent.as_ref()?;
        }
        (node.ply == ply).then_some(node)
    }
}
