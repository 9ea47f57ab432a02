//! Tells main lines from the moves in notes, and one game from the next.
//!
//! The main line is the chain of runs whose move numbers follow on, and that look most like a
//! main line. Each run gains by its plies, and each odd link between runs has a cost.

use rustc_hash::FxHashMap;

use super::runs::Run;
use super::score::Score;
use super::token::Kind;

/// What a ply gains, by how its run is set: alone on its lines, at the start of one, or in prose.
const DISPLAYED: f32 = 1.0;
const LEADING: f32 = 0.4;
const INLINE: f32 = 0.2;
/// What a link costs: to a new game, over a few plies, and to any number at all.
const NEW_GAME: f32 = 0.3;
const SMALL_GAP: f32 = 0.9;
const ANY_JUMP: f32 = 2.5;
/// Going on after a resignation.
const AFTER_THE_END: f32 = 8.0;
/// Each ply that the chain has already, which is more than it could gain again.
const REPEATED_PLY: f32 = 1.8;
/// Each ply of a paragraph without numbers, in a score that has them elsewhere.
const UNNUMBERED_PLY: f32 = 0.5;

/// The most plies in a small gap.
const GAP_PLIES: usize = 3;
/// In prose, a run needs so many plies to start a game, to follow any jump, or to do without numbers.
const PLIES_TO_START: usize = 6;
const PLIES_TO_JUMP: usize = 13;
const PLIES_WITHOUT_NUMBERS: usize = 4;

/// The best chain that ends in some run.
#[derive(Clone, Copy)]
struct Link {
    merit: f32,
    before: Option<usize>,
    starts_game: bool,
    /// The ply after the run's last.
    end: usize,
}

/// One way to link a run to the chain that ends in the run `before`.
struct Way {
    before: Option<usize>,
    cost: f32,
    starts_game: bool,
}

impl Way {
    fn after(before: usize, cost: f32) -> Self {
        Self { before: Some(before), cost, starts_game: false }
    }
}

struct Chains<'a> {
    score: &'a Score<'a>,
    runs: &'a [Run],
    first_ply: usize,
    has_numbers: bool,
    links: Vec<Option<Link>>,
    /// For each ply, the run that ends the best chain before it.
    by_end: FxHashMap<usize, usize>,
    best: Option<usize>,
}

fn gain_per_ply(run: &Run) -> f32 {
    if run.is_displayed() {
        DISPLAYED
    } else if run.starts_line {
        LEADING
    } else {
        INLINE
    }
}

/// The games among `runs`, each as the indices of its main line's runs.
pub(super) fn games(score: &Score, runs: &[Run], first_ply: usize) -> Vec<Vec<usize>> {
    let has_numbers = runs.iter().any(|run| run.first_ply().is_some());
    let mut chains = Chains {
        score,
        runs,
        first_ply,
        has_numbers,
        links: Vec::new(),
        by_end: FxHashMap::default(),
        best: None,
    };
    for at in 0..runs.len() {
        chains.add(at);
    }
    let links = &chains.links;
    let mut chain: Vec<usize> =
        std::iter::successors(chains.best, |&at| links[at]?.before).collect();
    chain.reverse();
    let games = chain.chunk_by(|_, &next| links[next].is_some_and(|link| !link.starts_game));
    games.map(|game| without_last_notes(score, runs, game)).collect()
}

impl Chains<'_> {
    fn add(&mut self, at: usize) {
        let adjacent = self.adjacent(at);
        let ways = match self.runs[at].first_ply() {
            Some(ply) => self.numbered_ways(at, ply, adjacent),
            None => Vec::from_iter(self.unnumbered_way(at, adjacent)),
        };
        // Of equal ways the first is taken.
        let links = ways.iter().rev().map(|way| self.link(at, way, adjacent));
        let link = links.max_by(|a, b| a.merit.total_cmp(&b.merit));
        self.links.push(link);
        let Some(link) = link else { return };
        // Of two equal chains the later wins: a note comes before the move that was played.
        let beats = |other: Option<usize>| {
            other
                .and_then(|other| self.links[other])
                .is_none_or(|other| link.merit >= other.merit - 1e-3)
        };
        if beats(self.by_end.get(&link.end).copied()) {
            self.by_end.insert(link.end, at);
        }
        if beats(self.best) {
            self.best = Some(at);
        }
    }

    /// The run before `at`, if it is in some chain and only a line's end parts the two.
    fn adjacent(&self, at: usize) -> Option<usize> {
        let before = at.checked_sub(1)?;
        let between = self.runs[before].tokens.end..self.runs[at].tokens.start;
        let is_adjacent = self.links[before].is_some()
            && self.runs[before].ends_line
            && self.score.is_prose_free(between);
        is_adjacent.then_some(before)
    }

    fn numbered_ways(&self, at: usize, ply: usize, adjacent: Option<usize>) -> Vec<Way> {
        let run = &self.runs[at];
        let ending_at = |end: usize| self.by_end.get(&end).copied();
        let is_first_move = ply == self.first_ply;
        let mut ways = Vec::from_iter(ending_at(ply).map(|before| Way::after(before, 0.0)));
        if self.best.is_none() {
            ways.push(Way {
                before: None,
                cost: if is_first_move { 0.0 } else { ANY_JUMP },
                starts_game: true,
            });
        } else if is_first_move && (run.starts_line || run.entries.len() >= PLIES_TO_START) {
            ways.push(Way { before: self.best, cost: NEW_GAME, starts_game: true });
        }
        if is_first_move {
            ways.push(Way { before: None, cost: 0.0, starts_game: true });
            return ways;
        }
        // A displayed move may be Black's without its dots.
        let near = ply.saturating_sub(GAP_PLIES)..=ply + usize::from(run.is_displayed());
        ways.extend(near.filter_map(ending_at).map(|before| Way::after(before, SMALL_GAP)));
        if let Some(before) = adjacent.filter(|_| run.starts_line) {
            ways.push(Way::after(before, NEW_GAME));
        }
        if let Some(before) =
            self.best.filter(|_| run.is_displayed() || run.entries.len() >= PLIES_TO_JUMP)
        {
            ways.push(Way::after(before, ANY_JUMP));
        }
        ways
    }

    fn unnumbered_way(&self, at: usize, adjacent: Option<usize>) -> Option<Way> {
        let run = &self.runs[at];
        let plies = run.entries.len();
        if self.has_numbers {
            let token_before =
                run.tokens.start.checked_sub(1).map(|token| &self.score.tokens[token].kind);
            let is_paragraph = run.is_displayed() && token_before == Some(&Kind::Paragraph);
            let before = adjacent.or(self.best).filter(|_| is_paragraph)?;
            return Some(Way::after(before, UNNUMBERED_PLY * plies as f32));
        }
        let is_score = run.is_displayed()
            || plies >= PLIES_WITHOUT_NUMBERS
            || self.runs.len() == 1 && plies > 1;
        is_score.then_some(Way { before: self.best, cost: 0.0, starts_game: self.best.is_none() })
    }

    fn link(&self, at: usize, way: &Way, adjacent: Option<usize>) -> Link {
        let run = &self.runs[at];
        let before = way.before.and_then(|before| self.links[before]);
        let (mut merit, end) = before.map_or((0.0, self.first_ply), |link| (link.merit, link.end));
        merit -= way.cost;
        if let Some(before) = way.before.filter(|_| !way.starts_game) {
            let is_misnumbered =
                run.is_displayed() && adjacent == Some(before) && self.runs[before].is_displayed();
            if let Some(ply) = run.first_ply().filter(|_| !is_misnumbered) {
                merit -=
                    REPEATED_PLY * end.saturating_sub(ply + usize::from(run.is_displayed())) as f32;
            }
            if self.score.announces_result(self.runs[before].tokens.end - 1) {
                merit -= AFTER_THE_END;
            }
        }
        Link {
            merit: merit + gain_per_ply(run) * run.entries.len() as f32,
            before: way.before,
            starts_game: way.starts_game,
            end: run.end_ply().unwrap_or(end + run.entries.len()),
        }
    }
}

/// Whether a game's main line, which is `runs`, stands on lines of its own as a rule.
pub(super) fn is_displayed_as_a_rule<'a>(runs: impl Iterator<Item = &'a Run>) -> bool {
    let (displayed, inline): (Vec<&Run>, Vec<&Run>) = runs.partition(|run| run.is_displayed());
    let plies = |runs: &[&Run]| runs.iter().map(|run| run.entries.len()).sum::<usize>();
    displayed.len() >= 2 && plies(&displayed) >= 2 * plies(&inline)
}

/// Where a main line is displayed, moves in the prose after its end are a note on it.
fn without_last_notes(score: &Score, runs: &[Run], game: &[usize]) -> Vec<usize> {
    let is_main = |&at: &usize| {
        let run = &runs[at];
        let opens_paragraph =
            run.tokens.start > 0 && score.tokens[run.tokens.start - 1].kind == Kind::Paragraph;
        run.is_displayed() || opens_paragraph && run.entries.len() >= PLIES_WITHOUT_NUMBERS
    };
    match game.iter().rposition(is_main) {
        Some(last) if is_displayed_as_a_rule(game.iter().map(|&at| &runs[at])) => {
            game[..=last].to_vec()
        }
        _ => game.to_vec(),
    }
}
