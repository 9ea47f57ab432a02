//! What the assembly decides about a word.

use std::rc::Rc;

use super::node::Node;

/// The part that a word plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Part {
    Main,
    Variation,
    /// It names a move that the tree already has, as a caption does.
    Repeat,
    /// It is no move of any game.
    Prose,
}

/// A word that is a move of a game.
#[derive(Clone)]
pub(super) struct Placement {
    pub word: usize,
    pub part: Part,
    /// The position after the move.
    pub node: Rc<Node>,
    /// Whether the move, or a ply that had to be supplied before it, goes against the print.
    pub is_repair: bool,
    /// Whether the word could be another move there.
    pub is_ambiguous: bool,
    pub starts_game: bool,
    /// The diagram that its game starts from.
    pub diagram: Option<usize>,
}
