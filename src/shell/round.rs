//! A round of a tournament: the order of its games, and which boards are in.

use std::collections::BTreeSet;

use crate::{Finding, Game, Players, Tags};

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
    strays: Vec<String>,
}

impl<'a> Coverage<'a> {
    pub fn new(players: &'a Players) -> Self {
        Self { players, games: vec![Vec::new(); players.pairings().len()], strays: Vec::new() }
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.players);
    }

    pub fn add(&mut self, game: &Game) {
        let Some(source) = game.sources.first().filter(|_| !self.games.is_empty()) else { return };
        match self.players.pairing_of(&game.tags) {
            Some(index) => self.games[index].push(source.to_string()),
            None => self.strays.push(source.to_string()),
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
        lines.extend(self.strays.iter().map(|source| format!("no board: {source}")));
        if expected > 0 {
            lines.push(format!("{present} of {expected} boards are in"));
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
