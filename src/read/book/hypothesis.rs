//! One way to read a book up to some word.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::node::Node;
use super::placement::{Part, Placement};

/// A new variation may branch from this many of the variations before it.
const RECENT_LINES: usize = 10;
/// The most plies in a row that may be supplied where the print has none.
pub(super) const MOST_BRIDGED: usize = 2;

/// The placements so far, the latest first. Hypotheses share what they agree on.
struct Trail {
    placement: Placement,
    earlier: Option<Rc<Trail>>,
}

impl Drop for Trail {
    /// A book's trail is too long to be dropped by recursion.
    fn drop(&mut self) {
        let mut earlier = self.earlier.take();
        while let Some(mut trail) = earlier.and_then(Rc::into_inner) {
            earlier = trail.earlier.take();
        }
    }
}

/// Where the text stands within one level of brackets.
#[derive(Clone)]
pub(super) struct Cursor {
    /// The position after the last move there.
    pub node: Option<Rc<Node>>,
    /// The part that this move played.
    pub part: Part,
    /// Whether prose words have followed it.
    pub is_skipping: bool,
}

#[derive(Clone)]
pub(super) struct Hypothesis {
    pub cost: f32,
    /// The end of the current game's main line.
    pub main: Option<Rc<Node>>,
    /// Whether a result stands after that.
    pub is_over: bool,
    /// The diagram that the current game starts from, and the last that any did.
    pub diagram: Option<usize>,
    pub last_diagram: Option<usize>,
    /// One cursor for the text outside brackets, and one for each open bracket.
    pub cursors: SmallVec<[Cursor; 2]>,
    /// The ends of the current game's latest variations, the latest first.
    pub recent: SmallVec<[Rc<Node>; RECENT_LINES + 1]>,
    /// How many of those the main line has not moved on from.
    pub fresh: usize,
    trail: Option<Rc<Trail>>,
}

impl Hypothesis {
    pub fn new() -> Self {
        Self {
            cost: 0.0,
            main: None,
            is_over: false,
            diagram: None,
            last_diagram: None,
            cursors: smallvec![Cursor { node: None, part: Part::Prose, is_skipping: false }],
            recent: SmallVec::new(),
            fresh: 0,
            trail: None,
        }
    }

    pub fn cursor(&self) -> &Cursor {
        &self.cursors[self.cursors.len() - 1]
    }

    fn cursor_mut(&mut self) -> &mut Cursor {
        let innermost = self.cursors.len() - 1;
        &mut self.cursors[innermost]
    }

    /// Leaves all brackets but `shared_depth`, and enters new ones down to `depth`.
    pub fn move_to_depth(&mut self, shared_depth: usize, depth: usize) {
        self.cursors.truncate(shared_depth + 1);
        self.cursors.resize(depth + 1, Cursor { is_skipping: false, ..self.cursor().clone() });
    }

    /// Lets no further word belong to the current game.
    pub fn close_game(&mut self) {
        self.main = None;
        self.recent.clear();
        self.fresh = 0;
        self.cursors.fill(Cursor { node: None, part: Part::Prose, is_skipping: false });
    }

    /// Puts the cursor of every level at the end of the main line.
    fn return_to_main(&mut self) {
        self.cursors.fill(Cursor { node: self.main.clone(), part: Part::Main, is_skipping: false });
    }

    pub fn skip(&mut self, is_meant_as_move: bool) {
        self.cursor_mut().is_skipping |= is_meant_as_move;
    }

    pub fn place(&mut self, placement: Placement, ends_game: bool) {
        let node = placement.node.clone();
        if placement.starts_game {
            self.close_game();
            self.main = node.ancestors().last().cloned();
            self.is_over = false;
            self.diagram = placement.diagram;
            self.last_diagram = placement.diagram.or(self.last_diagram);
            self.return_to_main();
        }
        match placement.part {
            Part::Main => {
                let goes_on = |end: &Rc<Node>| {
                    node.ancestors().take(MOST_BRIDGED + 2).any(|own| Rc::ptr_eq(own, end))
                };
                // A variation that is promoted changes places with the main line.
                self.recent.retain(|end| !goes_on(end));
                self.recent.extend(self.main.take().filter(|end| !goes_on(end)));
                self.fresh = 0;
                self.main = Some(node.clone());
                self.is_over = ends_game;
                // If the main line goes on inside a bracket, that bracket was misread.
                self.return_to_main();
            }
            Part::Variation => {
                let is_parent = |end: &Rc<Node>| {
                    node.parent.as_ref().is_some_and(|parent| Rc::ptr_eq(parent, end))
                };
                let is_fresh_line = self.recent.iter().take(self.fresh).any(is_parent);
                self.fresh += usize::from(!is_fresh_line);
                self.recent.retain(|end| !is_parent(&*end));
                self.recent.insert(0, node.clone());
                self.recent.truncate(RECENT_LINES);
            }
            Part::Repeat | Part::Prose => {}
        }
        *self.cursor_mut() = Cursor { node: Some(node), part: placement.part, is_skipping: false };
        self.trail = Some(Rc::new(Trail { placement, earlier: self.trail.take() }));
    }

    /// Two hypotheses with the same key have nearly the same future, so only the cheaper is kept.
    pub fn key(&self) -> impl Eq + std::hash::Hash + use<> {
        let place = |node: &Option<Rc<Node>>| node.as_ref().map(|node| (node.hash, node.ply));
        let outer = self.cursors.iter().rev().nth(1).map(|cursor| place(&cursor.node));
        let Cursor { node, part, is_skipping } = self.cursor();
        (place(&self.main), place(node), outer, *part, *is_skipping)
    }

    /// Every placement, in the order of the words.
    pub fn placements(&self) -> Vec<Placement> {
        let trails = std::iter::successors(self.trail.as_deref(), |trail| trail.earlier.as_deref());
        let mut placements: Vec<Placement> = trails.map(|trail| trail.placement.clone()).collect();
        placements.reverse();
        placements.chunk_by_mut(|_, next| !next.starts_game).for_each(settle_parts);
        placements
    }

    /// Whether the current game passes through the position of `node`, at the same ply.
    pub fn has_reached(&self, node: &Node) -> bool {
        let mut ends = self.main.iter().chain(&self.recent);
        ends.any(|end| end.before(node.ply).is_some_and(|own| own.has_same_board(node)))
    }
}

/// After any promotions, a game's main line is the way to its last main move.
fn settle_parts(game: &mut [Placement]) {
    let Some(last) = game.iter().rfind(|placement| placement.part == Part::Main) else { return };
    let main_line: FxHashSet<*const Node> = last.node.ancestors().map(Rc::as_ptr).collect();
    for placement in game.iter_mut().filter(|placement| placement.part != Part::Repeat) {
        let is_main = main_line.contains(&Rc::as_ptr(&placement.node));
        placement.part = if is_main { Part::Main } else { Part::Variation };
    }
}
