//! Typed tokens as evidence: a move fits a token exactly, or by a repair at a price.

use shakmaty::{Board, Move, Position};

use super::{Action, Cursor, Evidence, State, Step, Swap, prior};
use crate::chess::notation::{Case, Letters, Pattern, Script, Sign};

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

    fn readings_of(&self, text: &[char]) -> Vec<(Pattern, f32)> {
        let (mut readings, mut patterns) = (Vec::<(Pattern, f32)>::new(), Vec::new());
        let mut add = |text: &[char], script: Script, case: Case, price: f32| {
            script.read(text, case, &mut patterns);
            for pattern in patterns.drain(..) {
                if readings.iter().all(|(known, _)| *known != pattern) {
                    readings.push((pattern, price));
                }
            }
        };
        add(text, self.script, self.case, 0.0);
        if self.repairs {
            let unconfused: Vec<char> = text.iter().map(|&symbol| look_alike(symbol)).collect();
            let last_unconfused = [&text[..text.len() - 1], &unconfused[text.len() - 1..]].concat();
            [text, &last_unconfused, &unconfused]
                .into_iter()
                .for_each(|text| add(text, self.script, Case::Loose, price::LOOK_ALIKE));
            add(text, Script::Algebraic(Letters::english()), Case::Strict, price::ENGLISH_LETTER);
            edits(text, self.script)
                .for_each(|edited| add(&edited, self.script, Case::Strict, price::CHARACTER));
        }
        readings
    }

    /// The moves that the word at `slot` can be, each at its lowest price.
    fn fits(&mut self, state: &State, slot: usize, budget: f32, mut found: impl FnMut(Move, f32)) {
        while self.readings.len() <= slot {
            self.readings.push(self.readings_of(self.words[self.readings.len()].text));
        }
        let (word, position) = (self.words[slot], &state.position);
        let sign_holds = |played: Move| word.sign.is_none_or(|sign| sign.holds(position, played));
        if let (false, [(pattern, _)]) = (self.repairs, &self.readings[slot][..]) {
            return pattern
                .moves(position, state.wings)
                .into_iter()
                .filter(|&played| sign_holds(played))
                .for_each(|played| found(played, 0.0));
        }
        for played in position.legal_moves() {
            let fitting = self.readings[slot]
                .iter()
                .take_while(|(_, price)| *price <= budget)
                .find(|(pattern, _)| pattern.fits(position, state.wings, played));
            match fitting
                .map(|&(_, price)| price)
                .or((self.repairs && budget >= price::UNREADABLE).then_some(price::UNREADABLE))
            {
                Some(price) if sign_holds(played) => found(played, price),
                Some(price) if self.repairs => found(played, price + price::FALSE_SIGN),
                _ => {}
            }
        }
    }

    fn repair_steps(&mut self, Cursor { state, slot, budget, .. }: Cursor, out: &mut Vec<Step>) {
        let (words, repair) =
            (self.words, |action: Action, cost: f32| Step { action, cost, repair: true });
        let word = words[slot];
        out.push(repair(
            Action::Stop,
            price::STOP
                + price::UNREAD * (words.len() - slot) as f32
                + self.end.map_or(0.0, |_| price::WRONG_END),
        ));
        let is_doubled =
            words[slot.saturating_sub(2)..slot].iter().any(|earlier| earlier.text == word.text);
        out.push(repair(Action::Skip, if is_doubled { price::DOUBLED } else { price::STRAY }));
        let numbers_skip = slot > 0
            && word
                .ply
                .zip(words[slot - 1].ply)
                .is_some_and(|(own, before)| own > before + 1 && own > state.ply());
        let missing = if numbers_skip { price::MISSING_BY_NUMBER } else { price::MISSING };
        if missing <= budget {
            let legal = state.position.legal_moves();
            out.extend(legal.iter().zip(prior::policy(state, &legal)).map(|(&played, share)| {
                repair(Action::Unwritten(played), missing - 0.5 * share.ln())
            }));
        }
        for (reads, swap) in [(slot + 1, Swap::BackOne), (slot + 2, Swap::Between)] {
            if price::SWAP <= budget && reads < words.len() {
                self.fits(state, reads, 0.0, |played, price| {
                    out.push(repair(
                        Action::Play { played, reads: reads as u32, swap },
                        price + price::SWAP,
                    ))
                });
            }
        }
    }
}

impl Evidence for Typed<'_> {
    fn slot_count(&self) -> usize {
        self.words.len()
    }

    fn steps(&mut self, cursor: Cursor, out: &mut Vec<Step>) {
        let Cursor { state, slot, swap, budget } = cursor;
        if slot == self.words.len() {
            let repair = self.end.is_some_and(|end| end != state.position.board());
            if self.repairs || !repair {
                out.push(Step {
                    action: Action::Stop,
                    cost: if repair { price::WRONG_END } else { 0.0 },
                    repair,
                });
            }
        } else {
            let (reads, next) = swap.reads(slot);
            let wrong_side =
                self.repairs && self.words[slot].ply.is_some_and(|ply| ply % 2 != state.ply() % 2);
            let extra = if wrong_side { price::WRONG_SIDE } else { 0.0 };
            self.fits(state, reads, budget, |played, price| {
                out.push(Step {
                    action: Action::Play { played, reads: reads as u32, swap: next },
                    cost: price + extra,
                    repair: price > 0.0 || reads != slot,
                });
            });
            favour_the_usual(state, out);
            if self.repairs && swap == Swap::None {
                self.repair_steps(cursor, out);
            }
        }
        self.reached = slot;
    }
}

/// Among equal readings the likelier move comes first. This never makes a move `sure`.
fn favour_the_usual(state: &State, steps: &mut [Step]) {
    const WEIGHT: f32 = 0.3;
    let least = steps.iter().map(|step| step.cost).fold(f32::MAX, f32::min);
    if steps.iter().filter(|step| step.cost == least).count() > 1 {
        let legal = state.position.legal_moves();
        let policy = prior::policy(state, &legal);
        let share = |step: &Step| {
            legal
                .iter()
                .position(|&played| Some(played) == step.action.played())
                .map_or(1.0, |at| policy[at])
        };
        let likeliest =
            steps.iter().filter(|step| step.cost == least).map(share).fold(0.0, f32::max);
        steps
            .iter_mut()
            .for_each(|step| step.cost += WEIGHT * (likeliest / share(step)).ln().max(0.0));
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
fn edits<'a>(text: &'a [char], script: Script) -> impl Iterator<Item = Vec<char>> + 'a {
    let fillers: &[char] = match script {
        Script::Algebraic(_) => &['_'],
        Script::Descriptive(_) => {
            &['_', 'K', 'Q', 'R', 'B', 'N', 'P', 'D', 'T', 'A', 'C', '-', 'x']
        }
    };
    let spliced = move |at: usize, length: usize, new: &[char]| {
        Some([&text[..at], new, text.get(at + length..)?].concat())
    };
    let at_each = move |at: usize| {
        let transposed = text.get(at..at + 2).and_then(|pair| spliced(at, 2, &[pair[1], pair[0]]));
        let filled = fillers
            .iter()
            .flat_map(move |&filler| [spliced(at, 1, &[filler]), spliced(at, 0, &[filler])]);
        filled.chain([spliced(at, 1, &[]), transposed]).flatten()
    };
    (0..=text.len()).flat_map(at_each).filter(|edited| edited.len() > 1)
}
