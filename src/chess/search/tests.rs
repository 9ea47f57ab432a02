//! The beam and the posteriors, on evidence that is small enough to work out on paper.

use shakmaty::Chess;
use shakmaty::san::San;

use super::{
    Action, Constrained, Cursor, Effort, Evidence, Item, Pin, Reading, Step, Swap, search,
};
use crate::chess::state::State;

const WIDE: Effort = Effort { width: 100, margin: 50.0, steps: 100_000 };

/// For each slot, the moves that it may hold and their likelihoods. An empty move is a slot that
/// holds none.
struct Toy(Vec<Vec<(&'static str, f32)>>);

impl Evidence for Toy {
    fn slot_count(&self) -> usize {
        self.0.len()
    }

    fn steps(&mut self, cursor: Cursor, out: &mut Vec<Step>) {
        let Some(options) = self.0.get(cursor.slot) else {
            out.push(Step { action: Action::Stop, cost: 0.0, repair: false });
            return;
        };
        for &(text, likelihood) in options {
            let played =
                text.parse::<San>().ok().and_then(|san| san.to_move(&cursor.state.position).ok());
            let action = match played {
                Some(played) => {
                    Action::Play { played, reads: cursor.slot as u32, swap: Swap::None }
                }
                None if text.is_empty() => Action::Skip,
                None => continue,
            };
            out.push(Step { action, cost: -likelihood.ln(), repair: false });
        }
    }
}

fn start() -> State {
    State::new(Chess::default())
}

fn moves(reading: &Reading) -> String {
    reading.choices.iter().map(|choice| choice.san.to_string()).collect::<Vec<_>>().join(" ")
}

fn assert_near(value: f32, expected: f32) {
    assert!((value - expected).abs() < 1e-4, "{value} is not {expected}");
}

/// `d4` looks likelier, but only `e4` lets the bishop out.
fn settled_later() -> Toy {
    Toy(vec![vec![("d4", 0.9), ("e4", 0.1)], vec![("e5", 1.0)], vec![("Bc4", 1.0)]])
}

#[test]
fn a_later_move_settles_an_earlier_doubt() {
    let reading = search(&mut settled_later(), &start(), WIDE).unwrap();
    assert_eq!(moves(&reading), "e4 e5 Bc4");
    assert_near(reading.cost, -0.1_f32.ln());
    let first = &reading.choices[0];
    assert_near(first.probability, 1.0);
    assert!(first.forked && !first.contested && first.alternatives.is_empty());
}

#[test]
fn a_narrow_beam_or_margin_loses_the_reading_that_started_badly() {
    assert!(search(&mut settled_later(), &start(), Effort { width: 1, ..WIDE }).is_none());
    assert!(search(&mut settled_later(), &start(), Effort { margin: 2.0, ..WIDE }).is_none());
}

#[test]
fn an_overflow_is_reported_with_its_slot() {
    let mut toy = Toy(vec![vec![("e4", 1.0)], vec![("e5", 0.5), ("c5", 0.3), ("e6", 0.2)]]);
    assert_eq!(search(&mut toy, &start(), WIDE).unwrap().overflowed_at, None);
    assert_eq!(
        search(&mut toy, &start(), Effort { width: 2, ..WIDE }).unwrap().overflowed_at,
        Some(1)
    );
}

#[test]
fn a_probability_sums_over_all_complete_readings() {
    // After e4 both bishop moves are legal (0.3 × 1), after d4 none, and after e3 both (0.1 × 1).
    let first = vec![("d4", 0.6), ("e4", 0.3), ("e3", 0.1)];
    let mut toy = Toy(vec![first, vec![("e5", 1.0)], vec![("Bc4", 0.8), ("Be2", 0.2)]]);
    let reading = search(&mut toy, &start(), WIDE).unwrap();
    assert_eq!(moves(&reading), "e4 e5 Bc4");
    for (choice, expected) in reading.choices.iter().zip([0.75, 1.0, 0.8]) {
        assert_near(choice.probability, expected);
    }
    let [(other, probability)] = reading.choices[0].alternatives[..] else {
        panic!("one alternative")
    };
    assert_eq!(other.to_string(), "e3");
    assert_near(probability, 0.25);
}

#[test]
fn transpositions_merge_and_keep_their_probability() {
    let knights = || vec![("Nf3", 0.6), ("Nc3", 0.4)];
    let mut toy =
        Toy(vec![knights(), vec![("e6", 1.0)], knights(), vec![("d5", 0.5), ("d6", 0.4)]]);
    // Unmerged, the last slot would need four places.
    let reading = search(&mut toy, &start(), Effort { width: 2, ..WIDE }).unwrap();
    assert_eq!(reading.overflowed_at, None);
    assert_near(reading.choices[0].probability, 0.5);
    assert_near(reading.choices[3].probability, 5.0 / 9.0);
}

#[test]
fn a_slot_that_holds_no_ply_is_skipped() {
    let mut toy = Toy(vec![vec![("e4", 1.0)], vec![("e4", 0.9), ("", 0.1)], vec![("e5", 1.0)]]);
    let reading = search(&mut toy, &start(), WIDE).unwrap();
    assert_eq!(moves(&reading), "e4 e5");
    assert_eq!(reading.skipped, [(1, false)]);
    assert_eq!(reading.choices[1].slot, Some(2));
}

#[test]
fn a_pin_changes_the_moves_that_depend_on_it() {
    let mut toy = Toy(vec![
        vec![("e4", 0.9), ("d4", 0.1)],
        vec![("e6", 1.0)],
        vec![("Bc4", 0.5), ("Bf4", 0.5)],
    ]);
    let pin = Pin { side: shakmaty::Color::White, san: "d4".parse().unwrap(), from: None };
    let open = |slot| Item::Open { slot, earlier: None };
    let row = &[Item::Pinned { slot: Some(0), pin }, open(1), open(2)];
    let mut constrained = Constrained {
        evidence: &mut toy,
        row,
        given: None,
        deleted: &[],
        change_cost: 0.0,
        keeps_sides: false,
    };
    assert_eq!(moves(&search(&mut constrained, &start(), WIDE).unwrap()), "d4 e6 Bf4");
}
