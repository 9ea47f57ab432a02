//! How often one writer puts other ink beside a move: a false start, or the time on the clock.

use crate::nn::ctc::{Alphabet, Lattice};

/// The chance of such ink for most writers.
const RARELY_BEFORE: f64 = 3e-4;
const RARELY_AFTER: f64 = 2e-3;
/// The same for one who notes the clock. More would also pass over the letter of a piece.
const AS_A_HABIT: f64 = 0.1;
/// A writer has that habit if this share of the cells, and at least so many, plainly show a time.
const HABITUAL_SHARE: f64 = 0.15;
const FEWEST_TIMES: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct StrayInk {
    pub before: f64,
    pub after: f64,
}

impl StrayInk {
    pub fn of(cells: &[Lattice], alphabet: &Alphabet) -> Self {
        let texts: Vec<Vec<char>> =
            cells.iter().map(|cell| cell.text(alphabet).chars().collect()).collect();
        let chance = |has_time: fn(&[char]) -> bool, otherwise: f64| {
            let count = texts.iter().filter(|text| has_time(text)).count();
            let is_habit =
                count >= FEWEST_TIMES && count as f64 > HABITUAL_SHARE * cells.len() as f64;
            if is_habit { AS_A_HABIT } else { otherwise }
        };
        Self {
            before: chance(has_time_before, RARELY_BEFORE),
            after: chance(has_time_after, RARELY_AFTER),
        }
    }
}

fn is_square(pair: &[char]) -> bool {
    matches!(pair, ['a'..='h', '1'..='8'])
}

/// Two digits, or a dash for no change, and later a square.
fn has_time_before(text: &[char]) -> bool {
    match text {
        ['0'..='9', '0'..='9' | ':' | '.', rest @ ..] | ['-', rest @ ..] => {
            rest.windows(2).any(is_square)
        }
        _ => false,
    }
}

fn has_time_after(text: &[char]) -> bool {
    match text {
        [rest @ .., '0'..='9', '0'..='9'] | [rest @ .., '0'..='9', ')'] => {
            rest.windows(2).any(is_square)
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_writer_who_notes_the_clock_is_expected_to() {
        let habits = |cells: &str| {
            let lattice = |text| Lattice::of_text(text, Alphabet::ink());
            let stray =
                StrayInk::of(&Vec::from_iter(cells.split(' ').map(lattice)), Alphabet::ink());
            (stray.before == AS_A_HABIT, stray.after == AS_A_HABIT)
        };
        assert_eq!(habits("e4 e5 0-0 0-0 R1e2 Nf3"), (false, false));
        assert_eq!(habits("1:29e4 -e5 58Nf3 Nc6"), (true, false));
        assert_eq!(habits("e459 e5(58) Nf31:20 Nc6"), (false, true));
    }
}
