//! Typed tokens as evidence: a move fits a token exactly, or by a repair at a price.

use shakmaty::{Board, Move, Position};

use super::evidence::{Action, Cursor, Evidence, Step, Swap};
use super::prior;
use crate::chess::notation::{Case, Letters, Pattern, Script, Sign};
use crate::chess::state::State;

/// The prices of repairs. Only their order and rough ratios matter.
mod price {
    pub const FALSE_SIGN: f32 = 2.0;
    pub const LOOK_ALIKE: f32 = 2.0;
    pub const ENGLISH_LETTER: f32 = 3.0;
    pub const DOUBLED: f32 = 4.0;
    pub const CHARACTER: f32 = 7.0;
    pub const SWAP: f32 = 8.0;
    pub const MISSING: f32 = 9.0;
    /// A missing ply where the move numbers show a gap.
    pub const MISSING_BY_NUMBER: f32 = 1.0;
    pub const STRAY: f32 = 10.0;
    pub const UNREADABLE: f32 = 13.0;
    /// A ply that stands under the other side's number.
    pub const WRONG_SIDE: f32 = 0.4;
    /// Giving up, and each token that is then left unread.
    pub const STOP: f32 = 3.0;
    pub const UNREAD: f32 = 2.5;
    pub const WRONG_END: f32 = 30.0;
}

/// No repair of a word costs less.
pub(crate) const CHEAPEST_REPAIR: f32 = price::LOOK_ALIKE;

/// One written move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Word<'a> {
    /// Folded, without check sign or annotation.
    pub text: &'a [char],
    pub sign: Option<Sign>,
    /// The ply that the move numbers give it.
    pub ply: Option<usize>,
}

pub(crate) struct Typed<'a> {
    words: &'a [Word<'a>],
    script: Script<'a>,
    case: Case,
    /// The board after the last move, if it is known.
    end: Option<&'a Board>,
    /// Whether repairs are offered.
    repairs: bool,
    /// The readings of each word so far, and their prices.
    readings: Vec<Vec<(Pattern, f32)>>,
    /// The first word that no reading got past.
    pub reached: usize,
}

impl<'a> Typed<'a> {
    pub fn exact(
        words: &'a [Word<'a>],
        script: Script<'a>,
        case: Case,
        end: Option<&'a Board>,
    ) -> Self {
        Self { words, script, case, end, repairs: false, readings: Vec::new(), reached: 0 }
    }

    pub fn repairing(self) -> Self {
        Self { repairs: true, readings: Vec::new(), ..self }
    }

    /// Works out the readings of all words up to `slot`.
    fn read_up_to(&mut self, slot: usize) {
        while self.readings.len() <= slot {
            let text = self.words[self.readings.len()].text;
            self.readings.push(if self.repairs {
                repaired_readings(text, self.script, self.case)
            } else {
                exact_readings(text, self.script, self.case)
            });
        }
    }

    /// Calls `found` with each move that the word at `slot` can be, and its lowest price.
    fn fits(&mut self, state: &State, slot: usize, budget: f32, mut found: impl FnMut(Move, f32)) {
        self.read_up_to(slot);
        let position = &state.position;
        let sign = self.words[slot].sign;
        let sign_holds = |played: Move| sign.is_none_or(|sign| sign.holds(position, played));
        // The usual case needs no list of all legal moves.
        if !self.repairs
            && let [(pattern, _)] = &self.readings[slot][..]
        {
            pattern.for_each_move(position, state.wings, |played| {
                if sign_holds(played) {
                    found(played, 0.0);
                }
            });
            return;
        }
        let may_be_anything = self.repairs && budget >= price::UNREADABLE;
        for played in position.legal_moves() {
            let mut affordable =
                self.readings[slot].iter().take_while(|(_, price)| *price <= budget);
            let price =
                match affordable.find(|(pattern, _)| pattern.fits(position, state.wings, played)) {
                    Some(&(_, price)) => price,
                    None if may_be_anything => price::UNREADABLE,
                    None => continue,
                };
            if sign_holds(played) {
                found(played, price);
            } else if self.repairs {
                found(played, price + price::FALSE_SIGN);
            }
        }
    }

    /// Stopping after the last word.
    fn last_step(&self, state: &State, out: &mut Vec<Step>) {
        if self.end.is_none_or(|end| end == state.position.board()) {
            out.push(Step { action: Action::Stop, cost: 0.0, repair: false });
        } else if self.repairs {
            out.push(repair(Action::Stop, price::WRONG_END));
        }
    }

    /// Playing the word that is next.
    fn play_steps(
        &mut self,
        Cursor { state, slot, swap, budget, .. }: Cursor,
        out: &mut Vec<Step>,
    ) {
        let (reads, next) = swap.reads(slot);
        let is_on_wrong_side =
            self.repairs && self.words[slot].ply.is_some_and(|ply| ply % 2 != state.ply() % 2);
        let extra = if is_on_wrong_side { price::WRONG_SIDE } else { 0.0 };
        self.fits(state, reads, budget, |played, price| {
            out.push(Step {
                action: Action::Play { played, reads: reads as u32, swap: next },
                cost: price + extra,
                repair: price > 0.0 || reads != slot,
            });
        });
        favour_the_usual(state, out);
    }

    /// Giving up at the word that is next, and passing over it.
    fn skip_steps(&self, slot: usize, out: &mut Vec<Step>) {
        let unread = price::UNREAD * (self.words.len() - slot) as f32;
        let wrong_end = if self.end.is_some() { price::WRONG_END } else { 0.0 };
        out.push(repair(Action::Stop, price::STOP + unread + wrong_end));
        let just_before = &self.words[slot.saturating_sub(2)..slot];
        let is_doubled = just_before.iter().any(|earlier| earlier.text == self.words[slot].text);
        out.push(repair(Action::Skip, if is_doubled { price::DOUBLED } else { price::STRAY }));
    }

    /// Supplying a ply that is not written.
    fn missing_steps(&self, Cursor { state, slot, budget, .. }: Cursor, out: &mut Vec<Step>) {
        /// How much the prior counts in the choice of that ply.
        const PRIOR_WEIGHT: f32 = 0.5;
        let previous = slot.checked_sub(1).and_then(|before| self.words[before].ply);
        let numbers_skip = match (previous, self.words[slot].ply) {
            (Some(previous), Some(own)) => own > previous + 1 && own > state.ply(),
            _ => false,
        };
        let price = if numbers_skip { price::MISSING_BY_NUMBER } else { price::MISSING };
        if price > budget {
            return;
        }
        let legal = state.position.legal_moves();
        for (&played, share) in legal.iter().zip(prior::policy(state, &legal)) {
            out.push(repair(Action::Unwritten(played), price - PRIOR_WEIGHT * share.ln()));
        }
    }

    /// Playing one of the next two words first.
    fn swap_steps(&mut self, Cursor { state, slot, budget, .. }: Cursor, out: &mut Vec<Step>) {
        for (reads, swap) in [(slot + 1, Swap::BackOne), (slot + 2, Swap::Between)] {
            if price::SWAP <= budget && reads < self.words.len() {
                self.fits(state, reads, 0.0, |played, price| {
                    let action = Action::Play { played, reads: reads as u32, swap };
                    out.push(repair(action, price + price::SWAP));
                });
            }
        }
    }
}

fn repair(action: Action, cost: f32) -> Step {
    Step { action, cost, repair: true }
}

impl Evidence for Typed<'_> {
    fn slot_count(&self) -> usize {
        self.words.len()
    }

    fn steps(&mut self, cursor: Cursor, out: &mut Vec<Step>) {
        self.reached = cursor.slot;
        if cursor.slot == self.words.len() {
            self.last_step(cursor.state, out);
            return;
        }
        self.play_steps(cursor, out);
        if self.repairs && cursor.swap == Swap::None {
            self.skip_steps(cursor.slot, out);
            self.missing_steps(cursor, out);
            self.swap_steps(cursor, out);
        }
    }
}

/// Adds the readings of `text` that `readings` does not have yet, at `price`.
fn add_readings(
    readings: &mut Vec<(Pattern, f32)>,
    text: &[char],
    script: Script,
    case: Case,
    price: f32,
) {
    let mut patterns = Vec::new();
    script.read(text, case, &mut patterns);
    for pattern in patterns {
        if readings.iter().all(|(known, _)| *known != pattern) {
            readings.push((pattern, price));
        }
    }
}

fn exact_readings(text: &[char], script: Script, case: Case) -> Vec<(Pattern, f32)> {
    let mut readings = Vec::new();
    add_readings(&mut readings, text, script, case, 0.0);
    readings
}

/// The readings of `text` as it is written and after each small repair, cheapest first.
pub(crate) fn repaired_readings(text: &[char], script: Script, case: Case) -> Vec<(Pattern, f32)> {
    let mut readings = exact_readings(text, script, case);
    let all_replaced: Vec<char> = text.iter().map(|&symbol| look_alike(symbol)).collect();
    let last = text.len() - 1;
    let last_replaced = [&text[..last], &all_replaced[last..]].concat();
    for text in [text, &last_replaced, &all_replaced] {
        add_readings(&mut readings, text, script, Case::Loose, price::LOOK_ALIKE);
    }
    let english = Script::Algebraic(Letters::english());
    add_readings(&mut readings, text, english, Case::Strict, price::ENGLISH_LETTER);
    for edited in edits(text, script) {
        add_readings(&mut readings, &edited, script, Case::Strict, price::CHARACTER);
    }
    readings
}

/// Among equal readings the likelier move comes first. This never makes a move `sure`.
fn favour_the_usual(state: &State, steps: &mut [Step]) {
    /// Small, so that the prior never outweighs a repair.
    const PRIOR_WEIGHT: f32 = 0.3;
    let least = steps.iter().map(|step| step.cost).fold(f32::MAX, f32::min);
    if steps.iter().filter(|step| step.cost == least).count() < 2 {
        return;
    }
    let legal = state.position.legal_moves();
    let policy = prior::policy(state, &legal);
    let share = |step: &Step| {
        let index = legal.iter().position(|&played| Some(played) == step.action.played());
        index.map_or(1.0, |index| policy[index])
    };
    let likeliest = steps.iter().filter(|step| step.cost == least).map(share).fold(0.0, f32::max);
    for step in steps {
        step.cost += PRIOR_WEIGHT * (likeliest / share(step)).ln().max(0.0);
    }
}

/// What OCR and typists put for a rank's digit.
fn look_alike(symbol: char) -> char {
    match symbol {
        'l' | 'I' | 'i' | '|' => '1',
        'Z' | 'z' => '2',
        'З' | 'з' => '3',
        'S' | 's' => '5',
        'б' => '6',
        'B' => '8',
        _ => symbol,
    }
}

/// Every text that is one character away: replaced, dropped, added or transposed.
fn edits(text: &[char], script: Script) -> Vec<Vec<char>> {
    let fillers: &[char] = match script {
        Script::Algebraic(_) => &['_'],
        Script::Descriptive(_) => {
            &['_', 'K', 'Q', 'R', 'B', 'N', 'P', 'D', 'T', 'A', 'C', '-', 'x']
        }
    };
    let mut edited = Vec::new();
    let mut splice = |at: usize, length: usize, new: &[char]| {
        if let Some(rest) = text.get(at + length..) {
            edited.push([&text[..at], new, rest].concat());
        }
    };
    for at in 0..=text.len() {
        for &filler in fillers {
            splice(at, 1, &[filler]);
            splice(at, 0, &[filler]);
        }
        splice(at, 1, &[]);
        if let Some(&[first, second]) = text.get(at..at + 2) {
            splice(at, 2, &[second, first]);
        }
    }
    edited.retain(|text| text.len() > 1);
    edited
}
