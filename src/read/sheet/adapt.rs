//! Learns a writer's ways from a first reading, for a second one.

use shakmaty::{Chess, Position, Role};

use super::shapes::{Exemplar, Shapes};
use crate::chess::notation::{Habits, Played};
use crate::chess::search::{Choice, Reading};
use crate::chess::state::State;
use crate::nn::ctc::{Alphabet, Class, Lattice};
use crate::read::pixels::{Slot, Style};

/// Only plies that are this likely are learnt from. Less would teach the first reading's mistakes.
const TRUSTED: f32 = 0.9;
/// The usual rate of a habit counts as this many observations of the writer.
const USUAL_CASES: f32 = 2.0;
/// A writer who has used only capitals for pieces may still use a small letter this often.
const RAREST_LOWER_CASE: f32 = 0.01;
/// What one misread character costs, when the ink is matched with a move's spellings.
const MISREAD_CHARACTER: f32 = 5.0;

/// How often something happened.
#[derive(Default)]
struct Tally {
    hits: f32,
    cases: f32,
}

impl Tally {
    fn add(&mut self, hit: bool) {
        self.hits += f32::from(hit);
        self.cases += 1.0;
    }

    fn rate(&self, usual: f32) -> f32 {
        (self.hits + USUAL_CASES * usual) / (self.cases + USUAL_CASES)
    }
}

/// What has been seen of one writer.
#[derive(Default)]
struct Observations {
    omits_capture: Tally,
    omits_check: Tally,
    lower_case_pieces: Tally,
    upper_case_files: Tally,
    long: Tally,
    exemplars: Vec<Exemplar>,
}

impl Observations {
    /// Learns from a `cell` whose `ink` holds `choice`, which was played in `position`.
    fn add(&mut self, cell: usize, ink: &Lattice, choice: &Choice, position: &Chess, style: Style) {
        let alphabet = Alphabet::ink();
        let text = ink.text(alphabet);
        let without_sign = text.trim_end_matches(['+', '#', 't']);
        let seen = alphabet.encode(without_sign);
        let played = Played::among(choice.played, position.turn(), &position.legal_moves());
        let Some(spelling) = nearest_spelling(&seen, played, style) else { return };
        for (peak, meant) in ink.peaks().into_iter().zip(alphabet.encode(&spelling)) {
            self.exemplars.push(Exemplar { cell, frame: peak.frame, class: meant });
        }

        let is_piece = choice.played.role() != Role::Pawn;
        if choice.played.is_capture() {
            self.omits_capture.add(!spelling.contains(['x', ':']));
        }
        if choice.san.suffix.is_some() {
            self.omits_check.add(without_sign.len() == text.len());
        }
        if is_piece {
            self.lower_case_pieces.add(spelling.starts_with(char::is_lowercase));
        }
        let is_small = |symbol: char| symbol.is_lowercase() && symbol != 'x';
        self.upper_case_files.add(!spelling.contains(is_small));
        let has_two_ranks = spelling.chars().filter(char::is_ascii_digit).count() == 2;
        let shortest_long_form = if is_piece { "Ng1f3" } else { "e2e4" };
        self.long.add(has_two_ranks && spelling.chars().count() >= shortest_long_form.len());
    }

    fn style<'a>(&self, usual: Style<'a>) -> Style<'a> {
        let lower_case_pieces = self.lower_case_pieces.rate(usual.habits.lower_case_pieces);
        let habits = Habits {
            omits_capture: self.omits_capture.rate(usual.habits.omits_capture),
            lower_case_pieces: lower_case_pieces.max(RAREST_LOWER_CASE),
            upper_case_files: self.upper_case_files.rate(usual.habits.upper_case_files),
            long: self.long.rate(usual.habits.long),
        };
        Style { habits, omits_check: self.omits_check.rate(usual.omits_check), ..usual }
    }
}

/// The likeliest spelling of `played` that differs from `seen` in at most one character.
fn nearest_spelling(seen: &[Class], played: Played, style: Style) -> Option<String> {
    let mut nearest = None;
    let mut least_cost = f32::INFINITY;
    for (spelling, weight) in style.script.spell(played, &style.habits) {
        let meant = Alphabet::ink().encode(&spelling);
        let misread = meant.iter().zip(seen).filter(|(meant, seen)| meant != seen).count();
        let cost = misread as f32 * MISREAD_CHARACTER - weight.ln();
        if meant.len() == seen.len() && misread <= 1 && cost < least_cost {
            nearest = Some(spelling);
            least_cost = cost;
        }
    }
    nearest
}

/// A first reading of all copies, from `start`.
pub(super) struct FirstReading<'a> {
    pub reading: &'a Reading,
    pub slots: &'a [Slot],
    pub start: &'a State,
}

/// The style of one copy, and its lattices with the shapes of this hand taken into account.
pub(super) fn to_writer<'a>(
    first: &FirstReading,
    copy: usize,
    lattices: &[Lattice],
    style: Style<'a>,
) -> (Style<'a>, Vec<Lattice>) {
    let mut observations = Observations::default();
    let mut state = first.start.clone();
    for choice in &first.reading.choices {
        if choice.probability > TRUSTED
            && !choice.played.is_castle()
            && let Some(slot) = choice.slot
            && let Some(own) = first.slots[slot].cells.iter().find(|at| at.copy == copy)
        {
            observations.add(own.cell, &lattices[own.cell], choice, &state.position, style);
        }
        state = state.after(choice.played);
    }
    let style = observations.style(style);
    let mut adapted = lattices.to_vec();
    if let Some(shapes) = Shapes::learn(lattices, observations.exemplars) {
        for (cell, lattice) in adapted.iter_mut().enumerate() {
            *lattice = shapes.reweigh(cell, lattice);
        }
    }
    (style, adapted)
}
