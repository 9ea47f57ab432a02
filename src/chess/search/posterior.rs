//! From the readings that the beam visited to the best one, and the probability of each ply.

use shakmaty::san::{San, SanPlus};
use shakmaty::{Color, Move, MoveList, Position};

use super::evidence::{Action, Step};
use crate::chess::state::State;
use crate::finding::{Ply, Status};

/// One step between two nodes. Node 0 is the start.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub from: u32,
    pub to: u32,
    pub slot: u32,
    pub turn: Color,
    pub step: Step,
}

impl Edge {
    /// The slot that its move is written in.
    fn slot_read(&self) -> Option<usize> {
        match self.step.action {
            Action::Play { reads, .. } => Some(reads as usize),
            _ => None,
        }
    }
}

/// Edges come in slot order, each after all edges into its origin; the first into a node is its cheapest.
#[derive(Default)]
pub(super) struct Graph {
    pub edges: Vec<Edge>,
    /// For each node but the start, its cheapest edge.
    best_edges: Vec<u32>,
    stops: Vec<Edge>,
    best_stop: Option<(f32, Edge)>,
    /// The last slot at which readings were dropped for want of room.
    pub overflowed_at: Option<usize>,
}

/// The best reading of a score.
#[derive(Clone)]
pub(crate) struct Reading {
    pub choices: Vec<Choice>,
    /// Slots that hold no ply, and whether that goes against what is written.
    pub skipped: Vec<(usize, bool)>,
    /// The first slot that was left unread, or the count of slots.
    pub stopped_at: usize,
    pub cost: f32,
    /// The last slot at which readings were dropped for want of room.
    pub overflowed_at: Option<usize>,
    pub end: State,
}

impl Reading {
    /// The reading that explains nothing.
    pub fn empty(start: &State) -> Self {
        Self {
            choices: Vec::new(),
            skipped: Vec::new(),
            stopped_at: 0,
            cost: 0.0,
            overflowed_at: None,
            end: start.clone(),
        }
    }
}

/// One ply of a reading.
#[derive(Clone)]
pub(crate) struct Choice {
    pub played: Move,
    pub san: SanPlus,
    /// The slot that holds it, unless it is unwritten.
    pub slot: Option<usize>,
    pub cost: f32,
    pub repair: bool,
    pub probability: f32,
    /// Whether any complete reading has something else here.
    pub contested: bool,
    /// Whether the beam tried anything else here, complete or not.
    pub forked: bool,
    /// Other moves that are legal here and occur in a complete reading, likeliest first.
    pub alternatives: Vec<(SanPlus, f32)>,
}

impl Choice {
    pub fn to_ply(&self, sure: bool) -> Ply {
        const MOST_ALTERNATIVES: usize = 8;
        let shown = self.alternatives.iter().take(if sure { 0 } else { MOST_ALTERNATIVES });
        Ply::new(
            self.san,
            Status::sure_if(sure),
            self.probability,
            shown.map(|&(san, _)| san).collect(),
        )
    }
}

/// Adds a probability to another, both as logarithms.
fn add_logs(sum: &mut f64, term: f64) {
    let (low, high) = (sum.min(term), sum.max(term));
    *sum = if low == f64::NEG_INFINITY { high } else { high + (low - high).exp().ln_1p() };
}

impl Graph {
    /// Numbers a node, whose cheapest edge must be pushed next.
    pub fn new_node(&mut self) -> u32 {
        self.best_edges.push(self.edges.len() as u32);
        self.best_edges.len() as u32
    }

    /// Records that a reading can end with `edge`, at the cost `total`.
    pub fn stop(&mut self, edge: Edge, total: f32) {
        /// A repair that costs this much more than the best reading adds nothing to any probability.
        const NEGLIGIBLE: f32 = 40.0;
        let best = self.best_stop.map_or(f32::MAX, |(best, _)| best);
        if total < best {
            self.best_stop = Some((total, edge));
        }
        if total - NEGLIGIBLE < best || !edge.step.repair {
            self.stops.push(edge);
        }
    }

    /// The log-probability that the true reading takes each edge.
    fn edge_posteriors(&self) -> Vec<f64> {
        let mut forward = vec![f64::NEG_INFINITY; self.best_edges.len() + 1];
        let mut backward = forward.clone();
        forward[0] = 0.0;
        for edge in &self.edges {
            let term = forward[edge.from as usize] - f64::from(edge.step.cost);
            add_logs(&mut forward[edge.to as usize], term);
        }
        for edge in &self.stops {
            add_logs(&mut backward[edge.from as usize], -f64::from(edge.step.cost));
        }
        for edge in self.edges.iter().rev() {
            let term = backward[edge.to as usize] - f64::from(edge.step.cost);
            add_logs(&mut backward[edge.from as usize], term);
        }
        let posterior = |edge: &Edge| {
            let through = forward[edge.from as usize] - f64::from(edge.step.cost)
                + backward[edge.to as usize];
            through - backward[0]
        };
        self.edges.iter().map(posterior).collect()
    }

    /// The cheapest edges from the start to `node`.
    fn path_to(&self, node: u32) -> Vec<&Edge> {
        let edge_into = |node: u32| {
            let best = self.best_edges[node.checked_sub(1)? as usize];
            Some(&self.edges[best as usize])
        };
        let mut path: Vec<&Edge> =
            std::iter::successors(edge_into(node), |edge| edge_into(edge.from)).collect();
        path.reverse();
        path
    }

    /// The cheapest reading that comes to a stop.
    pub fn reading(&self, start: &State) -> Option<Reading> {
        let (cost, stop) = self.best_stop?;
        let path = self.path_to(stop.from);
        let is_alone = path.len() == self.edges.len() && self.stops.len() == 1;
        let posteriors = if is_alone { vec![0.0; path.len()] } else { self.edge_posteriors() };

        let mut reading = Reading {
            stopped_at: stop.slot as usize,
            cost,
            overflowed_at: self.overflowed_at,
            ..Reading::empty(start)
        };
        // The first edge at the slot of the path's current one.
        let mut first = 0;
        for edge in path {
            let Some(played) = edge.step.action.played() else {
                reading.skipped.push((edge.slot as usize, edge.step.repair));
                continue;
            };
            first += self.edges[first..].iter().take_while(|other| other.slot < edge.slot).count();
            let rivals = self.edges[first..]
                .iter()
                .zip(&posteriors[first..])
                .take_while(|(other, _)| other.slot == edge.slot);
            let after = reading.end.after(played);
            let san = San::from_move(&reading.end.position, played);
            let san = SanPlus { san, suffix: after.suffix() };
            reading.choices.push(choice(&reading.end, edge, (played, san), rivals));
            reading.end = after;
        }
        Some(reading)
    }
}

/// Weighs the move on `edge` against the `rivals`: all edges at its slot, with their posteriors.
fn choice<'a>(
    state: &State,
    edge: &Edge,
    (played, san): (Move, SanPlus),
    rivals: impl Iterator<Item = (&'a Edge, &'a f64)>,
) -> Choice {
    let mut choice = Choice {
        played,
        san,
        slot: edge.slot_read(),
        cost: edge.step.cost,
        repair: edge.step.repair,
        probability: 0.0,
        contested: false,
        forked: false,
        alternatives: Vec::new(),
    };
    let mut others: Vec<(Move, f64)> = Vec::new();
    for (rival, &posterior) in rivals {
        let Some(other) = rival.step.action.played() else { continue };
        // A written ply competes with written ones, and an unwritten one with unwritten ones.
        if rival.slot_read().is_some() != choice.slot.is_some() {
            continue;
        }
        // The same SAN from another square, after an earlier doubt, is the same ply to a reader.
        let reads_alike = choice.san.san.matches(other) && rival.from != edge.from;
        if rival.turn == edge.turn && (other == played || reads_alike) {
            choice.probability += posterior.exp() as f32;
            continue;
        }
        choice.forked = true;
        if posterior > f64::NEG_INFINITY {
            choice.contested = true;
            match others.iter_mut().find(|(known, _)| *known == other) {
                Some((_, sum)) => *sum += posterior.exp(),
                None => others.push((other, posterior.exp())),
            }
        }
    }
    choice.probability = choice.probability.min(1.0);
    if !others.is_empty() {
        choice.alternatives = alternatives(state, played, others);
    }
    choice
}

/// Those of the `others` that can be played in `state` in place of `played`, likeliest first.
fn alternatives(state: &State, played: Move, mut others: Vec<(Move, f64)>) -> Vec<(SanPlus, f32)> {
    let legal = state.position.legal_moves();
    others.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut found: Vec<(SanPlus, f32)> = Vec::new();
    for (other, probability) in others {
        // A move of another reading may start from another square in this one.
        let here = if legal.contains(&other) {
            Some(other)
        } else {
            San::disambiguate(other, &MoveList::new()).find_move(&legal).ok().copied()
        };
        let Some(here) = here.filter(|&here| here != played) else { continue };
        let san = SanPlus::from_move(state.position.clone(), here);
        if found.iter().all(|(known, _)| *known != san) {
            found.push((san, probability as f32));
        }
    }
    found
}
