//! A round of a tournament: the order of its games, and which boards are in.

use std::collections::BTreeSet;

use crate::{Finding, Game, Players, Reason, Tags};

/// Sorts games by round and board. What lacks either comes after what has it.
pub fn place(finding: &Finding) -> impl Ord + use<> {
    let numbers = |name: &str| -> Option<Vec<u32>> {
        let Finding::Game(game) = finding else { return None };
        game.tags.get(name)?.split('.').map(|part| part.parse().ok()).collect()
    };
    let (round, board) = (numbers("Round"), numbers("Board"));
    let whole_round = round.as_ref().and_then(|numbers| numbers.first().copied());
    (round.is_none(), whole_round, board.is_none(), board, round)
}

/// Which pairings the games so far are.
pub struct Coverage<'a> {
    players: &'a Players,
    /// For each pairing, the files of its games.
    games: Vec<Vec<String>>,
    /// The pairings that a game has, but not for certain.
    uncertain: BTreeSet<usize>,
    strays: Vec<String>,
}

impl<'a> Coverage<'a> {
    pub fn new(players: &'a Players) -> Self {
        let games = vec![Vec::new(); players.pairings().len()];
        Self { players, games, uncertain: BTreeSet::new(), strays: Vec::new() }
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.players);
    }

    pub fn add(&mut self, game: &Game) {
        let Some(source) = game.sources.first().filter(|_| !self.games.is_empty()) else { return };
        let Some(index) = self.players.pairing_of(&game.tags) else {
            self.strays.push(source.to_string());
            return;
        };
        self.games[index].push(source.to_string());
        if game.reasons.iter().any(|reason| matches!(reason, Reason::UnclearPairing { .. })) {
            self.uncertain.insert(index);
        }
    }

    /// What an organiser has to look for. Of several rounds, only those count that have a game.
    pub fn summary(&self) -> Vec<String> {
        let round = |tags: &'a Tags| tags.get("Round").and_then(|round| round.split('.').next());
        let boards = || self.players.pairings().iter().zip(&self.games);
        let rounds: BTreeSet<_> =
            boards().filter(|(_, games)| !games.is_empty()).map(|(tags, _)| round(tags)).collect();
        let mut lines = Vec::new();
        let (mut expected, mut present) = (0, 0);
        for (tags, games) in boards().filter(|(tags, _)| rounds.contains(&round(tags))) {
            expected += 1;
            present += usize::from(!games.is_empty());
            match &games[..] {
                [] => lines.push(format!("no sheet: {}", name(tags))),
                [_] => {}
                _ => lines.push(format!("several games: {}: {}", name(tags), games.join("; "))),
            }
        }
        for &index in &self.uncertain {
            let board = name(&self.players.pairings()[index]);
            lines.push(format!("not certain: {board}: {}", self.games[index].join("; ")));
        }
        lines.extend(self.strays.iter().map(|source| format!("no board: {source}")));
        if expected > 0 {
            let mut count = format!("{present} of {expected} boards are in");
            if !self.uncertain.is_empty() {
                count += &format!(", {} of them not for certain", self.uncertain.len());
            }
            lines.push(count);
        }
        lines
    }
}

/// Such as `round 3, board 12, Morphy – Isouard`.
fn name(tags: &Tags) -> String {
    let mut name = String::new();
    for tag in ["Round", "Board"] {
        if let Some(value) = tags.get(tag) {
            name += &format!("{} {value}, ", tag.to_lowercase());
        }
    }
    format!("{name}{} – {}", tags["White"], tags["Black"])
}
