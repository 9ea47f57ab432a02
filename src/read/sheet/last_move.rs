//! The mate that was played and never written down.
//!
//! Players resign when it is their turn. So if a score ends with a move that allows a mate, that
//! mate was most likely played, and both put down their pens.

use shakmaty::Position;
use shakmaty::san::SanPlus;

use crate::chess::notation::Sign;
use crate::chess::search::{Choice, Reading};

/// About how often that is so.
const WAS_PLAYED: f32 = 0.8;

/// Adds such a mate to `reading`, as a ply that is not on the sheet.
pub(super) fn add_mate(reading: &mut Reading) {
    let position = &reading.end.position;
    let mut mates = position.legal_moves();
    mates.retain(|&mut played| Sign::Mate.holds(position, played));
    let Some((&played, others)) = mates.split_first() else { return };
    let probability = WAS_PLAYED / mates.len() as f32;
    let san = |&played| SanPlus::from_move(position.clone(), played);
    reading.choices.push(Choice {
        played,
        san: san(&played),
        slot: None,
        cost: -probability.ln(),
        repair: false,
        probability,
        contested: true,
        forked: true,
        alternatives: others.iter().map(|other| (san(other), probability)).collect(),
    });
    reading.end = reading.end.after(played);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::state::State;

    fn ending_with(moves: &str) -> Reading {
        let play = |state: State, san: &str| state.after_san(san.parse().unwrap()).unwrap();
        let end = moves.split(' ').fold(State::new(Default::default()), play);
        let mut reading = Reading::empty(&end);
        add_mate(&mut reading);
        reading
    }

    #[test]
    fn a_mate_is_added_as_unwritten_and_in_doubt() {
        let reading = ending_with("f3 e5 g4");
        let [mate] = &reading.choices[..] else { panic!("one ply is added") };
        assert_eq!((mate.san.to_string().as_str(), mate.slot), ("Qh4#", None));
        assert!(!crate::read::pixels::is_sure(&reading.choices, 0, 1));
        assert!(ending_with("f3 e5 g3").choices.is_empty());
    }
}
