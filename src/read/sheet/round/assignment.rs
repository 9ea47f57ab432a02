//! Gives each game at most one pairing and each pairing at most one game, and says how sure that is.

use crate::finding::sure;
use crate::read::players::Assigned;

/// The share of the pairings that have a sheet, at most.
const HANDED_IN: f64 = 0.9;
/// The share of the games that belong to no pairing, and how many such there are in any batch.
const STRAY_SHARE: f64 = 0.05;
const FEWEST_STRAYS: f64 = 0.1;
/// A pairing that is less likely than this is not given. It is under a half, because two copies
/// that were not joined share their board's probability.
const LIKELY: f64 = 0.4;
/// Nor is one against which the game's own clues have these log-odds, though no other is left.
const CONTRADICTED: f32 = -1.0;
/// Log-odds that differ by less than this are equal but for rounding.
const SAME_ODDS: f64 = 1e-6;

/// `log_odds` has, for each game and pairing, how much better that explains the game's clues than
/// no pairing does.
pub(crate) fn assign(log_odds: &[Vec<f32>]) -> Vec<Option<Assigned>> {
    let mut matching = Matching::new(log_odds);
    let mut games: Vec<usize> = (0..log_odds.len()).collect();
    let best = |game: usize| log_odds[game].iter().copied().fold(f32::MIN, f32::max);
    games.sort_by(|&a, &b| best(b).total_cmp(&best(a)));
    for &game in &games {
        matching.give(game, matching.fallback(game).best);
    }
    loop {
        let fallbacks: Vec<Fallback> = (0..games.len()).map(|at| matching.fallback(at)).collect();
        let changes = games.iter().flat_map(|&game| matching.changes(game, &fallbacks));
        match changes.max_by(|a, b| a.gain.total_cmp(&b.gain)) {
            Some(change) if change.gain > SAME_ODDS => matching.make(&change),
            _ => return (0..games.len()).map(|at| matching.assigned(at, &fallbacks)).collect(),
        }
    }
}

struct Matching<'a> {
    log_odds: &'a [Vec<f32>],
    /// The log-odds of any one pairing against none, before a game's clues are seen.
    prior: f64,
    pairing_of: Vec<Option<usize>>,
    game_of: Vec<Option<usize>>,
}

/// What a game can have without taking it from another.
struct Fallback {
    best: Option<usize>,
    /// The odds of all those pairings, and of none, together.
    odds: f64,
}

/// A game takes another pairing, or none. A game that had that one takes what is left.
struct Change {
    game: usize,
    takes: Option<usize>,
    displaced: Option<(usize, Option<usize>)>,
    /// The log-odds of the matching after it against the one before.
    gain: f64,
    /// The same as odds, over all that the displaced game could take.
    odds: f64,
}

impl<'a> Matching<'a> {
    fn new(log_odds: &'a [Vec<f32>]) -> Self {
        let (games, pairings) = (log_odds.len(), log_odds.first().map_or(0, Vec::len));
        let handed_in = (games as f64 / pairings as f64).min(HANDED_IN);
        let strays = FEWEST_STRAYS + STRAY_SHARE * games as f64;
        Self {
            log_odds,
            prior: (handed_in / (1.0 - handed_in) / strays).ln(),
            pairing_of: vec![None; games],
            game_of: vec![None; pairings],
        }
    }

    fn weight(&self, game: usize, pairing: Option<usize>) -> f64 {
        pairing.map_or(0.0, |pairing| self.prior + f64::from(self.log_odds[game][pairing]))
    }

    fn give(&mut self, game: usize, pairing: Option<usize>) {
        if let Some(old) = self.pairing_of[game].filter(|&old| self.game_of[old] == Some(game)) {
            self.game_of[old] = None;
        }
        self.pairing_of[game] = pairing;
        if let Some(new) = pairing {
            self.game_of[new] = Some(game);
        }
    }

    fn make(&mut self, change: &Change) {
        self.give(change.game, change.takes);
        if let Some((other, takes)) = change.displaced {
            self.give(other, takes);
        }
    }

    fn fallback(&self, game: usize) -> Fallback {
        let mut fallback = Fallback { best: None, odds: 1.0 };
        for free in (0..self.game_of.len()).filter(|&at| self.game_of[at].is_none()).map(Some) {
            fallback.odds += self.weight(game, free).exp();
            if self.weight(game, free) > self.weight(game, fallback.best) {
                fallback.best = free;
            }
        }
        fallback
    }

    /// Every way in which `game` could have something else than it has.
    fn changes(&self, game: usize, fallbacks: &[Fallback]) -> impl Iterator<Item = Change> {
        let own = self.pairing_of[game];
        let choices = (0..self.game_of.len()).map(Some).chain([None]);
        choices.filter(move |&takes| takes != own).map(move |takes| {
            let gain = self.weight(game, takes) - self.weight(game, own);
            let Some(other) = takes.and_then(|pairing| self.game_of[pairing]) else {
                return Change { game, takes, displaced: None, gain, odds: gain.exp() };
            };
            let Fallback { best, mut odds } = fallbacks[other];
            if own.is_some() {
                odds += self.weight(other, own).exp();
            }
            let left = if self.weight(other, own) > self.weight(other, best) { own } else { best };
            let shared = gain - self.weight(other, takes);
            Change {
                game,
                takes,
                displaced: Some((other, left)),
                gain: shared + self.weight(other, left),
                odds: shared.exp() * odds,
            }
        })
    }

    fn assigned(&self, game: usize, fallbacks: &[Fallback]) -> Option<Assigned> {
        let pairing =
            self.pairing_of[game].filter(|&own| self.log_odds[game][own] > CONTRADICTED)?;
        let mut against: f64 = self.changes(game, fallbacks).map(|change| change.odds).sum();
        // A game without a pairing may also take this one's place.
        for other in (0..self.pairing_of.len()).filter(|&at| self.pairing_of[at].is_none()) {
            let gain = self.weight(other, Some(pairing)) - self.weight(game, Some(pairing));
            against += gain.exp() * fallbacks[game].odds;
        }
        let probability = 1.0 / (1.0 + against);
        (probability >= LIKELY)
            .then_some(Assigned { pairing, is_sure: probability >= sure::PAIRING })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assigned<const N: usize>(games: &[[f32; N]]) -> Vec<Option<(usize, bool)>> {
        let games: Vec<Vec<f32>> = games.iter().map(|odds| odds.to_vec()).collect();
        assign(&games).into_iter().map(|own| own.map(|own| (own.pairing, own.is_sure))).collect()
    }

    #[test]
    fn a_clear_game_settles_the_one_that_could_be_either() {
        let games = [[20.0, 19.0, -9.0], [15.0, -9.0, -9.0]];
        assert_eq!(assigned(&games), [Some((1, true)), Some((0, true))]);
    }

    #[test]
    fn games_that_could_change_places_are_not_sure() {
        assert_eq!(assigned(&[[20.0, 19.0], [19.0, 20.0]]), [Some((0, false)), Some((1, false))]);
    }

    #[test]
    fn the_last_board_goes_to_the_last_game_but_not_for_sure() {
        assert_eq!(assigned(&[[20.0, -9.0], [0.0, 0.0]]), [Some((0, true)), Some((1, false))]);
    }

    #[test]
    fn a_board_is_used_once_and_a_stranger_gets_none() {
        let games = [[20.0, -9.0, -9.0], [19.0, -9.0, -9.0], [-9.0, -9.0, -9.0]];
        assert_eq!(assigned(&games), [Some((0, false)), None, None]);
    }
}
