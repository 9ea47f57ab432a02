//! Repairs a written line that no script can play as it stands, and says what was repaired.

use shakmaty::{Board, Position, Role};

use super::solved::Solved;
use crate::chess::notation::{Case, Letters, Script};
use crate::chess::search::typed::{Typed, Word};
use crate::chess::search::{Effort, Reading, search};
use crate::chess::state::State;
use crate::finding::{MoveNumber, Reason, Verdict, sure};

/// Enough to keep every single repair alive until a later move tells.
pub(crate) const REPAIRING: Effort = Effort { width: 2_500, margin: 12.0, steps: 600_000 };
/// A quick look, to choose among scripts.
const TRIAL: Effort = Effort { width: 20, margin: 12.0, steps: 20_000 };
/// For a line that seems to start from another position. A book as plain text has hundreds.
const BRIEF: Effort = Effort { width: 100, margin: 12.0, steps: 10_000 };
const MOST_TRIALS: usize = 5;
const TRIAL_WORDS: usize = 60;
/// More repairs than this, and than one in so many words, could make a game of anything.
const FEW_REPAIRS: usize = 3;
const WORDS_PER_REPAIR: usize = 6;

/// A script that cannot play a line, and the first word that it got no further than.
pub(super) struct Attempt<'a> {
    pub script: Script<'a>,
    pub reached: usize,
}

/// The cheapest repair, in the script that needs the least. With `is_hopeless`, a quick one.
pub(super) fn cheapest<'a>(
    words: &[Word],
    start: &State,
    end: Option<&Board>,
    attempts: &[Attempt<'a>],
    is_hopeless: bool,
) -> Solved<'a> {
    let (script, case) = choose_script(words, start, attempts);
    log::debug!("text: no letters fit as written, so repairing in those of {}", script.code());
    let effort = if is_hopeless {
        TRIAL
    } else if starts_elsewhere(words, script, case, start) {
        BRIEF
    } else {
        REPAIRING
    };
    let reading = search(&mut Typed::exact(words, script, case, end).repairing(), start, effort);
    let reading = reading.unwrap_or_else(|| Reading::empty(start));
    let repairs: Vec<usize> =
        (0..reading.choices.len()).filter(|&index| reading.choices[index].repair).collect();
    let is_lost = repairs.len() > FEW_REPAIRS && repairs.len() * WORDS_PER_REPAIR > words.len();
    let lost_from = if is_lost { repairs[0] } else { usize::MAX };
    let is_sure =
        |index: usize| index < lost_from && is_sure_between_repairs(words, &reading, index);
    let mut solved = Solved::new(script, start, &reading, is_sure);
    solved.verdict = Verdict::Inconsistent;

    let written = |slot: usize| words[slot].text.iter().collect::<String>();
    for index in repairs {
        let choice = &reading.choices[index];
        let ply = MoveNumber(start.ply() + index);
        let san = choice.san.to_string();
        let next_slot = solved.slots.get(index + 1).copied().flatten();
        solved.reasons.push(match choice.slot {
            Some(slot) if slot != index && next_slot.is_some_and(|next| next < slot) => {
                Reason::OutOfTurn { ply, san }
            }
            Some(slot) => Reason::Repaired { ply, written: written(slot), san },
            None => Reason::MissingMove { ply, san },
        });
    }
    for &(slot, _) in &reading.skipped {
        solved.reasons.push(Reason::LeftOut { written: written(slot) });
    }
    if let Some(word) = words.get(reading.stopped_at) {
        let why = why_not(word, script, case, &reading.end);
        let ply = MoveNumber(reading.end.ply());
        solved.reasons.push(Reason::IllegalMove { ply, written: written(reading.stopped_at), why });
    } else if end.is_some_and(|end| end != reading.end.position.board()) {
        solved.reasons.push(Reason::WrongFinalPosition);
    }
    solved
}

/// Whether the first words of a line fit `start` hardly better than any words would.
fn starts_elsewhere(words: &[Word], script: Script, case: Case, start: &State) -> bool {
    const OPENING_WORDS: usize = 8;
    /// A little less than it costs to leave a word unread.
    const COST_A_WORD: f32 = 2.0;
    let opening = &words[..words.len().min(OPENING_WORDS)];
    let reading = search(&mut Typed::exact(opening, script, case, None).repairing(), start, TRIAL);
    reading.is_none_or(|reading| reading.cost > COST_A_WORD * opening.len() as f32)
}

/// Of the scripts that read the most words and play the furthest, the one whose repairs cost least.
fn choose_script<'a>(
    words: &[Word],
    start: &State,
    attempts: &[Attempt<'a>],
) -> (Script<'a>, Case) {
    /// So many words are tested for being readable, and so many plies count as played.
    const READ_WORDS: usize = 200;
    const PLAYED_PLIES: usize = 40;
    /// A strict reading is preferred, unless ignoring case reads clearly more words.
    const STRICT_BONUS: usize = 5;
    let merit = |attempt: &Attempt, case: Case| {
        let is_readable = |word: &&Word| {
            let mut patterns = Vec::new();
            attempt.script.read(word.text, case, &mut patterns);
            !patterns.is_empty()
        };
        let readable = words.iter().take(READ_WORDS).filter(is_readable).count();
        2 * readable
            + attempt.reached.min(PLAYED_PLIES)
            + if case == Case::Strict { STRICT_BONUS } else { 0 }
    };
    let cases = [Case::Strict, Case::Loose].into_iter();
    let mut candidates: Vec<_> =
        cases.flat_map(|case| attempts.iter().map(move |attempt| (attempt, case))).collect();
    candidates.sort_by_cached_key(|&(attempt, case)| std::cmp::Reverse(merit(attempt, case)));
    let trial_cost = |&(script, case): &(Script, Case)| {
        let mut evidence =
            Typed::exact(&words[..words.len().min(TRIAL_WORDS)], script, case, None).repairing();
        search(&mut evidence, start, TRIAL).map_or(u32::MAX, |reading| reading.cost as u32)
    };
    let trials =
        candidates.into_iter().take(MOST_TRIALS).map(|(attempt, case)| (attempt.script, case));
    trials.min_by_key(trial_cost).unwrap_or((Script::Algebraic(Letters::english()), Case::Strict))
}

fn is_sure_between_repairs(words: &[Word], reading: &Reading, index: usize) -> bool {
    let choice = &reading.choices[index];
    let Some(slot) = choice.slot.filter(|_| !choice.repair) else { return false };
    let follows_a_skip = reading.skipped.iter().any(|&(skipped, _)| skipped + 1 == slot);
    let is_guess = choice.contested
        && (choice.probability < sure::PLY_BETWEEN_REPAIRS || words[slot].text.contains(&'_'));
    !follows_a_skip && !is_guess
}

/// Why `word` cannot be played.
fn why_not(word: &Word, script: Script, case: Case, state: &State) -> String {
    let position = &state.position;
    let mut patterns = Vec::new();
    script.read(word.text, case, &mut patterns);
    let Some(pattern) = patterns.first() else {
        return format!("not a move in the letters of {}", script.code());
    };
    let piece = pattern.role.map_or("piece", |role| {
        ["pawn", "knight", "bishop", "rook", "queen", "king"]
            [usize::from(role) - usize::from(Role::Pawn)]
    });
    let target = pattern.oriented(pattern.to, position.turn()).single_square();
    match target {
        _ if position.legal_moves().is_empty() => "the game is already over".into(),
        _ if position.legal_moves().iter().any(|&own| pattern.fits(position, state.wings, own)) => {
            "it does not give the check or mate that is written".into()
        }
        _ if pattern.castles == Some(true) => "castling is not allowed here".into(),
        _ if position.is_check() => "it does not answer the check".into(),
        Some(square) if pattern.captures == Some(true) && !position.them().contains(square) => {
            format!("there is nothing to capture on {square}")
        }
        Some(square) => format!("no {piece} reaches {square}"),
        None => format!("no {piece} can do that"),
    }
}
