//! Finds the script and the moves of one typed line, and says how far they can be trusted.

use shakmaty::{Board, Position, Role};

use crate::chess::notation::{Case, DescriptiveLanguage, Letters, Script};
use crate::chess::search::typed::{Typed, Word};
use crate::chess::search::{Effort, Reading, search};
use crate::chess::state::State;
use crate::finding::MoveNumber;
use crate::finding::{OtherReading, Ply, Status, Verdict};
use crate::finding::{Reason, sure};

/// Room for three unknown plies in a row. Past `steps` the beam narrows, which a note then says.
const EXACT: Effort = Effort { width: 120_000, margin: f32::MAX / 4.0, steps: 3_000_000 };
/// Enough to keep every single repair alive until a later move tells.
pub(crate) const REPAIRING: Effort = Effort { width: 2_500, margin: 12.0, steps: 600_000 };
const TRIAL: Effort = Effort { width: 20, margin: 12.0, steps: 20_000 };

/// A line as it was understood.
pub(crate) struct Solved<'a> {
    pub script: Script<'a>,
    pub plies: Vec<Ply>,
    /// The word that each ply was read from.
    pub slots: Vec<Option<usize>>,
    /// The position before each ply, and after the last.
    pub states: Vec<State>,
    /// The first word that was left unread, or the count of words.
    pub stopped_at: usize,
    pub verdict: Verdict,
    pub other_readings: Vec<OtherReading>,
    pub notes: Vec<Reason>,
}

impl<'a> Solved<'a> {
    pub fn new(
        script: Script<'a>,
        start: &State,
        reading: &Reading,
        is_sure: impl Fn(usize) -> bool,
    ) -> Self {
        let plies: Vec<Ply> = reading
            .choices
            .iter()
            .enumerate()
            .map(|(index, choice)| choice.to_ply(is_sure(index)))
            .collect();
        let mut states = vec![start.clone()];
        reading
            .choices
            .iter()
            .for_each(|choice| states.push(states[states.len() - 1].after(choice.played)));
        let verdict = if reading.choices.iter().any(|choice| choice.repair) {
            Verdict::Inconsistent
        } else if plies.iter().any(|ply| ply.status == Status::Check) {
            Verdict::Ambiguous
        } else {
            Verdict::Unique
        };
        let slots = reading.choices.iter().map(|choice| choice.slot).collect();
        Self {
            script,
            plies,
            slots,
            states,
            stopped_at: reading.stopped_at,
            verdict,
            other_readings: Vec::new(),
            notes: Vec::new(),
        }
    }

    fn exact(script: Script<'a>, start: &State, reading: &Reading) -> Self {
        // A reading that was dropped for want of room may have differed at any earlier fork.
        let is_sure = |index: usize| {
            !(reading.choices[index].contested
                || reading.choices[index].forked && reading.overflowed_at >= Some(index))
        };
        let mut solved = Self::new(script, start, reading, is_sure);
        if reading.overflowed_at.is_some() {
            solved.notes.push(Reason::TooManyReadings { limit: EXACT.width });
        }
        solved
    }
}

/// The scripts that could have given `words`; of those that read them alike, only the first.
fn scripts<'a>(
    words: &[Word],
    language: Option<DescriptiveLanguage>,
    letters: Option<&'a [Letters]>,
    case: Case,
) -> Vec<Script<'a>> {
    let mut capitals: Vec<char> = words.iter().flat_map(|word| word.text).copied().filter(|symbol| !matches!(symbol, 'a'..='h' | 'x' | '0'..='9' | '-' | ':' | '=' | '_' | 'O' | 'o' | 'X' | '(' | ')' | '/' | ' ')).collect();
    capitals.sort_unstable();
    capitals.dedup();
    let has_gaps = words.iter().any(|word| word.text.contains(&'_'));
    let needs_every_set = case == Case::Loose
        || words.iter().any(|word| {
            word.text[0] == 'O'
                && word.text.get(1).is_some_and(|&next| !matches!(next, '-' | 'O' | ' '))
                || word.text[0] == 'X'
        });
    let mut seen = Vec::new();
    let is_new = |script: &Script<'a>| match *script {
        Script::Descriptive(_) => language.is_some(),
        Script::Algebraic(letters) if letters.lacks_its_files(&capitals) => false,
        Script::Algebraic(_) if needs_every_set => true,
        Script::Algebraic(letters) => letters
            .view_of(&capitals, has_gaps)
            .filter(|view| !seen.contains(view))
            .map(|view| seen.push(view))
            .is_some(),
    };
    Script::all(letters).filter(is_new).collect()
}

/// Reads a variation in the script of its game; `None` unless all of it fits as written.
pub(super) fn variation<'a>(
    words: &[Word],
    start: &State,
    script: Script<'a>,
) -> Option<Solved<'a>> {
    let mut readings = [Case::Strict, Case::Loose].into_iter().filter_map(|case| {
        search(
            &mut Typed::exact(words, script, case, None),
            start,
            Effort { steps: 100_000, ..EXACT },
        )
    });
    readings.next().map(|reading| Solved::exact(script, start, &reading))
}

/// Reads a main line. `language` is set if some of its words look descriptive.
pub(crate) fn main_line<'a>(
    words: &[Word],
    language: Option<DescriptiveLanguage>,
    start: &State,
    letters: Option<&'a [Letters]>,
    end: Option<&Board>,
) -> Solved<'a> {
    let mut failures: Vec<(usize, Script, Case)> = Vec::new();
    for case in [Case::Strict, Case::Loose] {
        let mut fits: Vec<(Script, Reading)> = Vec::new();
        for script in scripts(words, language, letters, case) {
            let mut evidence = Typed::exact(words, script, case, end);
            match search(&mut evidence, start, EXACT) {
                Some(reading) => fits.push((script, reading)),
                None => failures.push((evidence.reached, script, case)),
            }
        }
        if !fits.iter().all(|(script, reading)| names_some_pawns(words, *script, reading)) {
            fits.retain(|(script, reading)| !names_some_pawns(words, *script, reading));
        }
        if let Some((script, reading)) = fits.first() {
            let mut solved = Solved::exact(*script, start, reading);
            fits[1..]
                .iter()
                .for_each(|(other, reading)| add_rival(&mut solved, other.code(), reading));
            return solved;
        }
    }
    repaired(words, start, end, failures)
}

/// Whether a reading has the writer give some pawns a letter and others none, as Finnish makes of
/// German `e4` and `Sf3`. That is no rival to a reading in which the writer keeps to one way.
fn names_some_pawns(words: &[Word], script: Script, reading: &Reading) -> bool {
    let Script::Algebraic(letters) = script else { return false };
    let pawn_words = || {
        reading
            .choices
            .iter()
            .zip(words)
            .filter(|(choice, _)| choice.played.role() == Role::Pawn)
            .map(|(_, word)| word.text)
    };
    let is_named = |text: &[char]| letters.starts_with_pawn(text);
    pawn_words().any(is_named) && !pawn_words().all(is_named)
}

/// Marks where another letter set gives another legal game.
fn add_rival(solved: &mut Solved, locale: &str, rival: &Reading) {
    let mut differs = false;
    for (index, (ply, other)) in solved
        .plies
        .iter_mut()
        .zip(&rival.choices)
        .enumerate()
        .filter(|(_, (ply, other))| ply.san != other.san || other.contested)
    {
        let is_legal_here =
            |san: &shakmaty::san::SanPlus| san.san.to_move(&solved.states[index].position).is_ok();
        let new: Vec<_> = std::iter::once(other.san)
            .chain(other.alternatives.iter().take(4).map(|&(san, _)| san))
            .filter(|san| *san != ply.san && !ply.alternatives.contains(san) && is_legal_here(san))
            .collect();
        differs |= ply.san != other.san;
        (ply.status, ply.confidence) = (Status::Check, ply.confidence.min(0.5));
        ply.alternatives.extend(new);
        solved.verdict = Verdict::Ambiguous;
    }
    let moves: Vec<_> = rival.choices.iter().map(|choice| choice.san).collect();
    if differs && solved.other_readings.iter().all(|known| known.moves != moves) {
        solved.notes.push(Reason::OtherLetters {
            other: locale.into(),
            chosen: solved.script.code().into(),
        });
        solved.other_readings.push(OtherReading { locale: locale.into(), moves });
    }
}

/// The cheapest repair, in the script that needs the least.
fn repaired<'a>(
    words: &[Word],
    start: &State,
    end: Option<&Board>,
    mut failures: Vec<(usize, Script<'a>, Case)>,
) -> Solved<'a> {
    const TRIALS: usize = 5;
    let parsed = |script: Script, case: Case| {
        let mut patterns = Vec::new();
        words
            .iter()
            .take(200)
            .filter(|word| {
                patterns.clear();
                script.read(word.text, case, &mut patterns);
                !patterns.is_empty()
            })
            .count()
    };
    // A strict reading is preferred, unless ignoring case explains clearly more.
    let strict: Vec<_> = failures
        .iter()
        .filter(|failure| failure.2 == Case::Loose)
        .map(|&(reached, script, _)| (reached, script, Case::Strict))
        .collect();
    failures.retain(|failure| failure.2 == Case::Loose);
    failures.splice(..0, strict);
    failures.sort_by_cached_key(|&(reached, script, case)| {
        std::cmp::Reverse(
            2 * parsed(script, case) + reached.min(40) + 5 * usize::from(case == Case::Strict),
        )
    });
    let trial_cost = |&&(_, script, case): &&(usize, Script, Case)| {
        search(
            &mut Typed::exact(&words[..words.len().min(60)], script, case, None).repairing(),
            start,
            TRIAL,
        )
        .map_or(u32::MAX, |reading| reading.cost as u32)
    };
    let (_, script, case) = failures
        .iter()
        .take(TRIALS)
        .min_by_key(trial_cost)
        .copied()
        .unwrap_or((0, Script::Algebraic(Letters::english()), Case::Strict));

    let reading = search(&mut Typed::exact(words, script, case, end).repairing(), start, REPAIRING)
        .unwrap_or_else(|| Reading::empty(start));
    let repairs: Vec<usize> =
        (0..reading.choices.len()).filter(|&index| reading.choices[index].repair).collect();
    // So many repairs could make a game of anything.
    let lost_from = repairs
        .first()
        .copied()
        .filter(|_| repairs.len() > 3 && repairs.len() * 6 > words.len())
        .unwrap_or(usize::MAX);
    let mut solved = Solved::new(script, start, &reading, |index| {
        let choice = &reading.choices[index];
        let follows_a_skip = choice
            .slot
            .is_some_and(|slot| reading.skipped.iter().any(|&(skipped, _)| skipped + 1 == slot));
        let is_guess = choice.contested
            && (choice.probability < sure::PLY_BETWEEN_REPAIRS
                || choice.slot.is_some_and(|slot| words[slot].text.contains(&'_')));
        !choice.repair && !follows_a_skip && !is_guess && index < lost_from
    });
    solved.verdict = Verdict::Inconsistent;
    let text = |slot: usize| words[slot].text.iter().collect::<String>();
    for index in repairs {
        let choice = &reading.choices[index];
        let (ply, san) = (MoveNumber(start.ply() + index), choice.san.to_string());
        solved.notes.push(match choice.slot {
            Some(slot)
                if slot != index
                    && solved
                        .slots
                        .get(index + 1)
                        .is_some_and(|&next| next.is_some_and(|next| next < slot)) =>
            {
                Reason::OutOfTurn { ply, san }
            }
            Some(slot) => Reason::Repaired { ply, written: text(slot), san },
            None => Reason::MissingMove { ply, san },
        });
    }
    solved
        .notes
        .extend(reading.skipped.iter().map(|&(slot, _)| Reason::LeftOut { written: text(slot) }));
    if let Some(word) = words.get(reading.stopped_at) {
        solved.notes.push(Reason::IllegalMove {
            ply: MoveNumber(reading.end.ply()),
            written: text(reading.stopped_at),
            why: why_not(word, script, case, &reading.end),
        });
    } else if end.is_some_and(|end| end != reading.end.position.board()) {
        solved.notes.push(Reason::WrongFinalPosition);
    }
    solved
}

/// Why `word` cannot be played.
fn why_not(word: &Word, script: Script, case: Case, state: &State) -> String {
    let (mut patterns, position) = (Vec::new(), &state.position);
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
        _ if !pattern.moves(position, state.wings).is_empty() => {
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
