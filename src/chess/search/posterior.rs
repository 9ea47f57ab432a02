//! From the readings that the beam visited to the best one, and the probability of each ply.

use shakmaty::san::{San, SanPlus};
use shakmaty::{Color, Move, Position};

use super::{Action, State, Step};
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
        const MOST: usize = 8;
        let shown = self.alternatives.iter().take(if sure { 0 } else { MOST });
        Ply::new(
            self.san,
            Status::sure_if(sure),
            self.probability,
            shown.map(|&(san, _)| san).collect(),
        )
    }
}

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

    pub fn stop(&mut self, edge: Edge, total: f32) {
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
        self.edges
            .iter()
            .map(|edge| {
                forward[edge.from as usize] - f64::from(edge.step.cost) + backward[edge.to as usize]
                    - backward[0]
            })
            .collect()
    }

    pub fn reading(&self, start: &State) -> Option<Reading> {
        let (cost, stop) = self.best_stop?;
        let before = |node: u32| {
            node.checked_sub(1).map(|node| &self.edges[self.best_edges[node as usize] as usize])
        };
        let mut path: Vec<&Edge> =
            std::iter::successors(before(stop.from), |edge| before(edge.from)).collect();
        path.reverse();
        let is_alone = path.len() == self.edges.len() && self.stops.len() == 1;
        let posteriors = if is_alone { vec![0.0; path.len()] } else { self.edge_posteriors() };

        let mut reading = Reading {
            stopped_at: stop.slot as usize,
            cost,
            overflowed_at: self.overflowed_at,
            ..Reading::empty(start)
        };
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
            reading.choices.push(choice(&reading.end, edge, played, rivals));
            reading.end = reading.end.after(played);
        }
        Some(reading)
    }
}

/// Weighs the move on `edge` against the other edges at its slot.
fn choice<'a>(
    state: &State,
    edge: &Edge,
    played: Move,
    rivals: impl Iterator<Item = (&'a Edge, &'a f64)>,
) -> Choice {
    let san_of = |played: Move| SanPlus::from_move(state.position.clone(), played);
    let slot_of = |edge: &Edge| {
        if let Action::Play { reads, .. } = edge.step.action { Some(reads as usize) } else { None }
    };
    let mut choice = Choice {
        played,
        san: san_of(played),
        slot: slot_of(edge),
        cost: edge.step.cost,
        repair: edge.step.repair,
        probability: 0.0,
        contested: false,
        forked: false,
        alternatives: Vec::new(),
    };
    let mut others: Vec<(Move, f64)> = Vec::new();
    for (rival, &posterior) in
        rivals.filter(|(rival, _)| slot_of(rival).is_some() == slot_of(edge).is_some())
    {
        let Some(other) = rival.step.action.played() else { continue };
        // The same SAN from another square, after an earlier doubt, is the same ply to a reader.
        if rival.turn == edge.turn
            && (other == played || (choice.san.san.matches(other) && rival.from != edge.from))
        {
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
        let legal = state.position.legal_moves();
        others.sort_by(|a, b| b.1.total_cmp(&a.1));
        for (other, probability) in others {
            let here = if legal.contains(&other) {
                Some(other)
            } else {
                San::disambiguate(other, &Default::default()).find_move(&legal).ok().copied()
            };
            let new = here
                .filter(|&here| here != played)
                .map(san_of)
                .filter(|san| choice.alternatives.iter().all(|(known, _)| known != san));
            choice.alternatives.extend(new.map(|san| (san, probability as f32)));
        }
    }
    choice
}
