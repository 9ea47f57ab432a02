//! Plays a line in which every word is exactly one legal move. Most typed lines are, and they need no beam.

use shakmaty::san::{San, SanPlus, Suffix};
use shakmaty::{Move, Position};

use super::solved::Solved;
use crate::chess::notation::{Case, Pattern, Script, Sign};
use crate::chess::search::typed::Word;
use crate::chess::state::State;
use crate::finding::{Ply, Status, Verdict};

/// The line that `words` give from `start`, unless one of them leaves a choice or does not fit.
pub(super) fn line<'a>(words: &[Word], script: Script<'a>, start: &State) -> Option<Solved<'a>> {
    let mut plies = Vec::with_capacity(words.len());
    let mut states = Vec::with_capacity(words.len() + 1);
    states.push(start.clone());
    let mut patterns = Vec::new();
    for (index, word) in words.iter().enumerate() {
        patterns.clear();
        script.read(word.text, Case::Strict, &mut patterns);
        let (played, san) = only_move(&patterns, &states[index])?;
        states.push(states[index].after(played));
        let suffix = states[index + 1].suffix();
        let sign = suffix.map(|own| if own == Suffix::Check { Sign::Check } else { Sign::Mate });
        if word.sign > sign {
            return None;
        }
        plies.push(Ply::new(SanPlus { san, suffix }, Status::Sure, 1.0, Vec::new()));
    }
    Some(Solved {
        script,
        plies,
        slots: (0..words.len()).map(Some).collect(),
        states,
        stopped_at: words.len(),
        verdict: Verdict::Unique,
        other_readings: Vec::new(),
        reasons: Vec::new(),
    })
}

/// The legal move that fits any of the `patterns`, if there is just one.
fn only_move(patterns: &[Pattern], State { position, wings, .. }: &State) -> Option<(Move, San)> {
    let named = if let [only] = patterns { only.role_and_target(position.turn()) } else { None };
    let moves = match named {
        Some((role, to)) => &position.san_candidates(role, to),
        None => &position.legal_moves(),
    };
    let fits = |played: &&Move| patterns.iter().any(|own| own.fits(position, *wings, **played));
    let mut fitting = moves.iter().filter(fits);
    match (fitting.next(), fitting.next()) {
        (Some(&played), None) => Some((played, San::disambiguate(played, moves))),
        _ => None,
    }
}
