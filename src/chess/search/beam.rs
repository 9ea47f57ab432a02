//! The beam: follows the cheapest readings slot by slot, merging those that meet.

use rustc_hash::FxHashMap;
use shakmaty::zobrist::Zobrist64;
use shakmaty::{EnPassantMode, Position};

use super::posterior::{Edge, Graph, Reading};
use super::{Action, Cursor, Evidence, State, Step, Swap};

/// The most plies in a row that may be unwritten.
const LONGEST_GAP: usize = 3;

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

struct Node {
    id: u32,
    state: State,
    swap: Swap,
    cost: f32,
}

/// A step that waits to be followed.
struct Offer {
    total: f32,
    parent: u32,
    step: Step,
}

/// The cheapest offers so far.
struct Offers {
    list: Vec<Offer>,
    limit: f32,
    width: usize,
    margin: f32,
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
            self.limit = self
                .list
                .select_nth_unstable_by(self.width, |a, b| a.total.total_cmp(&b.total))
                .1
                .total;
            self.list.truncate(self.width);
            self.overflowed = true;
        }
    }
}

struct Beam<'a, E> {
    evidence: &'a mut E,
    graph: Graph,
    steps: Vec<Step>,
    known: FxHashMap<(Zobrist64, usize, Swap), usize>,
}

/// The best reading from `start`, if the evidence lets any come to a stop.
pub(crate) fn search(
    evidence: &mut impl Evidence,
    start: &State,
    effort: Effort,
) -> Option<Reading> {
    // A fuzzer needs many runs more than good readings.
    let effort =
        if cfg!(fuzzing) { Effort { width: effort.width.min(3), ..effort } } else { effort };
    let slots = evidence.slot_count();
    let mut beam =
        Beam { evidence, graph: Graph::default(), steps: Vec::new(), known: FxHashMap::default() };
    let mut nodes = vec![Node { id: 0, state: start.clone(), swap: Swap::None, cost: 0.0 }];
    let mut spare = Vec::new();
    let mut onward = Offers::new(effort.width, effort.margin, f32::MAX);
    for slot in 0..=slots {
        let width = match beam.graph.edges.len() / effort.steps {
            0 => effort.width,
            1 => effort.width.div_ceil(100),
            _ => effort.width.div_ceil(100).min(12),
        };
        (onward.limit, onward.width) = (f32::MAX, width);
        let mut from = 0;
        for gap in 0..=LONGEST_GAP {
            let limit = if gap < LONGEST_GAP { nodes[0].cost + effort.margin } else { f32::MIN };
            let mut unwritten = Offers::new(width.div_ceil(4), effort.margin, limit);
            for (index, node) in nodes.iter().enumerate().skip(from) {
                beam.expand(slot, index, node, &mut onward, &mut unwritten);
            }
            from = nodes.len();
            unwritten.limit = unwritten.limit.min(onward.limit);
            beam.follow(slot, &mut unwritten, &nodes, &mut spare);
            if spare.is_empty() {
                break;
            }
            nodes.append(&mut spare);
        }
        beam.follow(slot, &mut onward, &nodes, &mut spare);
        if std::mem::take(&mut onward.overflowed) {
            beam.graph.overflowed_at = Some(slot);
        }
        nodes.clear();
        std::mem::swap(&mut nodes, &mut spare);
        if nodes.is_empty() {
            break;
        }
    }
    beam.graph.reading(start)
}

impl<E: Evidence> Beam<'_, E> {
    fn expand(
        &mut self,
        slot: usize,
        index: usize,
        node: &Node,
        onward: &mut Offers,
        unwritten: &mut Offers,
    ) {
        if node.cost > onward.limit {
            return;
        }
        let cursor =
            Cursor { state: &node.state, slot, swap: node.swap, budget: onward.limit - node.cost };
        self.evidence.steps(cursor, &mut self.steps);
        for step in self.steps.drain(..) {
            let offer = Offer { total: node.cost + step.cost, parent: index as u32, step };
            match step.action {
                Action::Stop => self.graph.stop(
                    Edge {
                        from: node.id,
                        to: 0,
                        slot: slot as u32,
                        turn: node.state.position.turn(),
                        step,
                    },
                    offer.total,
                ),
                Action::Unwritten(_) => unwritten.push(offer),
                Action::Play { .. } | Action::Skip => onward.push(offer),
            }
        }
    }

    /// Makes nodes of the best offers, cheapest first.
    fn follow(
        &mut self,
        slot: usize,
        offers: &mut Offers,
        parents: &[Node],
        children: &mut Vec<Node>,
    ) {
        if offers.list.is_empty() {
            return;
        }
        offers.trim();
        offers.list.sort_by(|a, b| a.total.total_cmp(&b.total));
        let may_merge = offers.list.len() > 1;
        self.known.clear();
        for Offer { total, parent, step } in offers.list.drain(..) {
            let parent = &parents[parent as usize];
            let state = step
                .action
                .played()
                .map_or_else(|| parent.state.clone(), |played| parent.state.after(played));
            let swap = if let Action::Play { swap, .. } = step.action { swap } else { Swap::None };
            let mut index = children.len();
            if may_merge {
                index = *self
                    .known
                    .entry((state.position.zobrist_hash(EnPassantMode::Legal), state.ply(), swap))
                    .or_insert(index);
            }
            if index == children.len() {
                children.push(Node { id: self.graph.new_node(), state, swap, cost: total });
            }
            self.graph.edges.push(Edge {
                from: parent.id,
                to: children[index].id,
                slot: slot as u32,
                turn: parent.state.position.turn(),
                step,
            });
        }
    }
}
