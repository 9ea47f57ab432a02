//! The beam: follows the cheapest readings slot by slot, merging those that meet.

use rustc_hash::FxHashMap;
use shakmaty::zobrist::Zobrist64;
use shakmaty::{EnPassantMode, Position};

use super::evidence::{Action, Cursor, Evidence, Step, Swap};
use super::posterior::{Edge, Graph, Reading};
use crate::chess::state::State;

/// The most plies in a row that may be unwritten.
const LONGEST_GAP: usize = 3;
/// Readings with an unwritten ply get one place in this many, since every legal move makes one.
const UNWRITTEN_SHARE: usize = 4;
/// At most this many readings lead at a slot, and only those within this cost of the best.
const LEADERS: usize = 12;
const LEAD: f32 = 9.0;

/// How hard to search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort {
    /// The most readings that are kept at a slot.
    pub width: usize,
    /// How much dearer than the best a reading may be.
    pub margin: f32,
    /// Once this many steps have been followed, the beam narrows to a hundredth; after twice
    /// as many, to a dozen.
    pub steps: usize,
}

impl Effort {
    /// The width of the beam once `followed` steps have been followed.
    fn width_after(self, followed: usize) -> usize {
        const NARROWING: usize = 100;
        const NARROWEST: usize = 12;
        match followed / self.steps {
            0 => self.width,
            1 => self.width.div_ceil(NARROWING),
            _ => self.width.div_ceil(NARROWING).min(NARROWEST),
        }
    }
}

/// A position that some readings have reached, at the cost of the cheapest.
struct Node {
    id: u32,
    state: State,
    swap: Swap,
    cost: f32,
}

impl Node {
    fn edge(&self, slot: usize, step: Step, to: u32) -> Edge {
        Edge { from: self.id, to, slot: slot as u32, turn: self.state.position.turn(), step }
    }
}

/// A step that waits to be followed.
struct Offer {
    total: f32,
    /// The index of the node that it starts from.
    parent: u32,
    step: Step,
}

impl Offer {
    fn by_total(&self, other: &Self) -> std::cmp::Ordering {
        self.total.total_cmp(&other.total)
    }
}

/// The cheapest offers so far.
struct Offers {
    list: Vec<Offer>,
    /// The highest total that is still of interest.
    limit: f32,
    width: usize,
    margin: f32,
    /// Whether offers within the margin were dropped for want of room.
    overflowed: bool,
}

impl Offers {
    fn new(width: usize, margin: f32, limit: f32) -> Self {
        Self { list: Vec::new(), limit, width, margin, overflowed: false }
    }

    fn push(&mut self, offer: Offer) {
        if offer.total <= self.limit {
            self.limit = self.limit.min(offer.total + self.margin);
            self.list.push(offer);
            if self.list.len() > 2 * self.width {
                self.trim();
            }
        }
    }

    fn trim(&mut self) {
        self.list.retain(|offer| offer.total <= self.limit);
        if self.list.len() > self.width {
            let (_, first_dropped, _) =
                self.list.select_nth_unstable_by(self.width, Offer::by_total);
            self.limit = first_dropped.total;
            self.list.truncate(self.width);
            self.overflowed = true;
        }
    }
}

struct Beam<'a, E> {
    evidence: &'a mut E,
    graph: Graph,
    /// The nodes at the current slot, the cheapest first.
    nodes: Vec<Node>,
    /// The offers that lead to the next slot.
    onward: Offers,
    // These three are scratch space, kept to save allocations.
    children: Vec<Node>,
    steps: Vec<Step>,
    child_of: FxHashMap<(Zobrist64, usize, Swap), usize>,
}

/// The best reading from `start`, if the evidence lets any come to a stop.
pub(crate) fn search(
    evidence: &mut impl Evidence,
    start: &State,
    effort: Effort,
) -> Option<Reading> {
    search_by_slot(evidence, start, |_| effort)
}

/// The same, with another effort at each slot.
pub(crate) fn search_by_slot(
    evidence: &mut impl Evidence,
    start: &State,
    effort_at: impl Fn(usize) -> Effort,
) -> Option<Reading> {
    let slots = evidence.slot_count();
    let mut beam = Beam {
        evidence,
        graph: Graph::default(),
        nodes: vec![Node { id: 0, state: start.clone(), swap: Swap::None, cost: 0.0 }],
        onward: Offers::new(0, 0.0, f32::MAX),
        children: Vec::new(),
        steps: Vec::new(),
        child_of: FxHashMap::default(),
    };
    for slot in 0..=slots {
        let effort = effort_at(slot);
        beam.onward.limit = f32::MAX;
        beam.onward.margin = effort.margin;
        beam.onward.width = effort.width_after(beam.graph.edges.len());
        beam.collect_offers(slot);
        beam.advance(slot);
        if beam.nodes.is_empty() {
            break;
        }
    }
    beam.graph.reading(start)
}

impl<E: Evidence> Beam<'_, E> {
    /// Asks for the steps from every node at `slot`. An unwritten ply makes a further node at the
    /// same slot, which is asked in its turn.
    fn collect_offers(&mut self, slot: usize) {
        let Offers { width, margin, .. } = self.onward;
        let mut first_new = 0;
        for gap in 0..=LONGEST_GAP {
            let limit = if gap < LONGEST_GAP { self.nodes[0].cost + margin } else { f32::MIN };
            let mut unwritten = Offers::new(width.div_ceil(UNWRITTEN_SHARE), margin, limit);
            for index in first_new..self.nodes.len() {
                self.expand(slot, index, &mut unwritten);
            }
            first_new = self.nodes.len();
            unwritten.limit = unwritten.limit.min(self.onward.limit);
            self.follow(slot, &mut unwritten);
            if self.children.is_empty() {
                break;
            }
            self.nodes.append(&mut self.children);
        }
    }

    /// Replaces the nodes of `slot` by those of the next.
    fn advance(&mut self, slot: usize) {
        let list = std::mem::take(&mut self.onward.list);
        let mut offers = Offers { list, ..self.onward };
        self.follow(slot, &mut offers);
        if offers.overflowed {
            self.graph.overflowed_at = Some(slot);
        }
        self.onward = Offers { overflowed: false, ..offers };
        self.nodes.clear();
        std::mem::swap(&mut self.nodes, &mut self.children);
    }

    fn expand(&mut self, slot: usize, index: usize, unwritten: &mut Offers) {
        let node = &self.nodes[index];
        if node.cost > self.onward.limit {
            return;
        }
        let budget = self.onward.limit - node.cost;
        let is_leading = index < LEADERS && node.cost < self.nodes[0].cost + LEAD;
        let cursor = Cursor { state: &node.state, slot, swap: node.swap, budget, is_leading };
        self.evidence.steps(cursor, &mut self.steps);
        for step in self.steps.drain(..) {
            let offer = Offer { total: node.cost + step.cost, parent: index as u32, step };
            match step.action {
                Action::Stop => self.graph.stop(node.edge(slot, step, 0), offer.total),
                Action::Unwritten(_) => unwritten.push(offer),
                Action::Play { .. } | Action::Skip => self.onward.push(offer),
            }
        }
    }

    /// Makes `children` of the best offers, cheapest first. Offers that transpose share a child.
    fn follow(&mut self, slot: usize, offers: &mut Offers) {
        if offers.list.is_empty() {
            return;
        }
        offers.trim();
        offers.list.sort_by(Offer::by_total);
        let may_merge = offers.list.len() > 1;
        self.child_of.clear();
        for Offer { total, parent, step } in offers.list.drain(..) {
            let parent = &self.nodes[parent as usize];
            let state = match step.action.played() {
                Some(played) => parent.state.after(played),
                None => parent.state.clone(),
            };
            let swap = if let Action::Play { swap, .. } = step.action { swap } else { Swap::None };
            let mut index = self.children.len();
            if may_merge {
                let key = (state.position.zobrist_hash(EnPassantMode::Legal), state.ply(), swap);
                index = *self.child_of.entry(key).or_insert(index);
            }
            if index == self.children.len() {
                self.children.push(Node { id: self.graph.new_node(), state, swap, cost: total });
            }
            self.graph.edges.push(parent.edge(slot, step, self.children[index].id));
        }
    }
}
