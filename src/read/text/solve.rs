//! Finds the script and the moves of one written line, and says how far they can be trusted.

use shakmaty::san::{San, SanPlus};
use shakmaty::{Board, Position, Role};

use super::plain;
use super::repair::{self, Attempt};
pub(crate) use super::solved::Solved;
use crate::chess::notation::{Case, DescriptiveLanguage, Letters, Script};
use crate::chess::search::typed::{Typed, Word};
use crate::chess::search::{Effort, Reading, search};
use crate::chess::state::State;
use crate::finding::{OtherReading, Ply, Reason, Status, Verdict};

/// Room for three unknown plies in a row. Past `steps` the beam narrows, which a reason then says.
const EXACT: Effort = Effort { width: 120_000, margin: f32::MAX / 4.0, steps: 3_000_000 };
/// For a line with more unknown plies than any beam could follow. It ends as `check` anyway.
const HOPELESS: Effort = Effort { width: 1_000, steps: 40_000, ..EXACT };
const VARIATION: Effort = Effort { steps: 100_000, ..EXACT };
/// So many unknown plies, among twice as many in a row, are too many to fill exhaustively.
const TOO_MANY_GAPS: usize = 5;
/// So many of a rival reading's alternatives are passed on.
const RIVAL_ALTERNATIVES: usize = 4;

/// A reading that needs no repair.
fn exact<'a>(script: Script<'a>, start: &State, reading: &Reading, effort: Effort) -> Solved<'a> {
    // A reading that was dropped for want of room may have differed at any earlier fork.
    let is_sure = |index: usize| {
        let choice = &reading.choices[index];
        !(choice.contested || choice.forked && reading.overflowed_at >= Some(index))
    };
    let mut solved = Solved::new(script, start, reading, is_sure);
    if reading.overflowed_at.is_some() {
        solved.reasons.push(Reason::TooManyReadings { limit: effort.width });
    }
    solved
}

/// The scripts that could have given `words`; of those that read them alike, only the first.
fn scripts<'a>(
    words: &[Word],
    language: Option<DescriptiveLanguage>,
    letters: Option<&'a [Letters]>,
    case: Case,
) -> Vec<Script<'a>> {
    let is_universal = |symbol: &char| {
        matches!(symbol, 'a'..='h' | '0'..='9' | 'x' | 'X' | 'O' | 'o')
            || matches!(symbol, '-' | ':' | '=' | '_' | '(' | ')' | '/' | ' ' | '.')
    };
    let mut used: Vec<char> = Vec::new();
    for symbol in words.iter().flat_map(|word| word.text) {
        if !is_universal(symbol) && !used.contains(symbol) {
            used.push(*symbol);
        }
    }
    let has_gaps = words.iter().any(|word| word.text.contains(&'_'));
    // In some languages O and X are pieces.
    let may_be_piece = |word: &Word| match word.text {
        ['O', next, ..] => !matches!(next, '-' | 'O' | ' '),
        text => text[0] == 'X',
    };
    let needs_every_set = case == Case::Loose || words.iter().any(may_be_piece);
    let has_file_x = words.iter().any(|word| matches!(word.text, [.., 'x', '1'..='8']));
    let mut views = Vec::new();
    let mut scripts = Vec::new();
    for script in Script::all(letters) {
        let is_new = match script {
            Script::Descriptive(_) => language.is_some(),
            Script::Algebraic(letters) if letters.lacks_its_files(&used) && !has_file_x => false,
            Script::Algebraic(_) if needs_every_set => true,
            Script::Algebraic(letters) => match letters.view_of(&used, has_gaps) {
                Some(view) if !views.contains(&view) => {
                    views.push(view);
                    true
                }
                _ => false,
            },
        };
        if is_new {
            scripts.push(script);
        }
    }
    scripts
}

/// Reads a variation in the script of its game; `None` unless all of it fits as written.
pub(super) fn variation<'a>(
    words: &[Word],
    start: &State,
    script: Script<'a>,
) -> Option<Solved<'a>> {
    if let Some(solved) = plain::line(words, script, start) {
        return Some(solved);
    }
    let mut solved = Solved::new(script, start, &Reading::empty(start), |_| true);
    for (index, part) in
        words.split(|word| matches!(word.text, ['-', '-'] | ['Z', '0'])).enumerate()
    {
        if index > 0 {
            let passed = solved.end().after_null_move()?;
            solved.plies.push(Ply::new(
                SanPlus { san: San::Null, suffix: None },
                Status::Sure,
                1.0,
                Vec::new(),
            ));
            solved.slots.push(Some(solved.stopped_at));
            solved.states.push(passed);
            solved.stopped_at += 1;
        }
        let start = solved.end();
        let read = |case| search(&mut Typed::exact(part, script, case, None), start, VARIATION);
        let reading = read(Case::Strict).or_else(|| read(Case::Loose))?;
        solved.append(exact(script, start, &reading, VARIATION));
    }
    Some(solved)
}

/// Reads a main line. `language` is set if some of its words look descriptive, and `end` is the
/// board after it, if that is known.
pub(crate) fn main_line<'a>(
    words: &[Word],
    language: Option<DescriptiveLanguage>,
    start: &State,
    letters: Option<&'a [Letters]>,
    end: Option<&Board>,
) -> Solved<'a> {
    if let [script] = scripts(words, language, letters, Case::Strict)[..]
        && let Some(solved) = plain::line(words, script, start)
        && end.is_none_or(|end| end == solved.end().position.board())
    {
        log::debug!("text: the letters of {} fit, and no other sets", script.code());
        return solved;
    }
    let gaps_in = |words: &[Word]| {
        words.iter().filter(|word| word.text.iter().all(|&own| own == '_')).count()
    };
    let is_hopeless = words
        .windows(words.len().clamp(1, 2 * TOO_MANY_GAPS))
        .any(|near| gaps_in(near) >= TOO_MANY_GAPS);
    let effort = if is_hopeless { HOPELESS } else { EXACT };
    let mut failures = Vec::new();
    for case in [Case::Strict, Case::Loose] {
        let mut fits: Vec<(Script, Reading)> = Vec::new();
        let most_scripts = if is_hopeless { 1 } else { usize::MAX };
        for script in scripts(words, language, letters, case).into_iter().take(most_scripts) {
            let mut evidence = Typed::exact(words, script, case, end);
            match search(&mut evidence, start, effort) {
                Some(reading) => fits.push((script, reading)),
                None if case == Case::Loose => {
                    failures.push(Attempt { script, reached: evidence.reached })
                }
                None => {}
            }
        }
        if !fits.iter().all(|(script, reading)| names_some_pawns(words, *script, reading)) {
            fits.retain(|(script, reading)| !names_some_pawns(words, *script, reading));
        }
        if let Some(((script, reading), rivals)) = fits.split_first() {
            log::debug!(
                "text: the letters of {} fit, and {} other sets",
                script.code(),
                rivals.len()
            );
            let mut solved = exact(*script, start, reading, effort);
            for (other, reading) in rivals {
                add_rival(&mut solved, other.code(), reading);
            }
            return solved;
        }
    }
    repair::cheapest(words, start, end, &failures, is_hopeless)
}

/// Whether a reading has the writer give some pawns a letter and others none, as Finnish makes of
/// German `e4` and `Sf3`. That is no rival to a reading in which the writer keeps to one way.
fn names_some_pawns(words: &[Word], script: Script, reading: &Reading) -> bool {
    let Script::Algebraic(letters) = script else { return false };
    let pawn_moves =
        reading.choices.iter().zip(words).filter(|(choice, _)| choice.played.role() == Role::Pawn);
    let mut are_named = pawn_moves.map(|(_, word)| letters.starts_with_pawn(word.text));
    are_named.next().is_some_and(|first| are_named.any(|other| other != first))
}

/// Marks where another letter set gives another legal game.
fn add_rival(solved: &mut Solved, locale: &str, rival: &Reading) {
    let mut differs = false;
    for ((ply, state), other) in solved.plies.iter_mut().zip(&solved.states).zip(&rival.choices) {
        if ply.san == other.san && !other.contested {
            continue;
        }
        differs |= ply.san != other.san;
        let its_alternatives =
            other.alternatives.iter().take(RIVAL_ALTERNATIVES).map(|&(san, _)| san);
        for san in std::iter::once(other.san).chain(its_alternatives) {
            if san != ply.san
                && !ply.alternatives.contains(&san)
                && san.san.to_move(&state.position).is_ok()
            {
                ply.alternatives.push(san);
            }
        }
        ply.status = Status::Check;
        ply.confidence = ply.confidence.min(0.5);
        solved.verdict = Verdict::Ambiguous;
    }
    let moves: Vec<SanPlus> = rival.choices.iter().map(|choice| choice.san).collect();
    if differs && solved.other_readings.iter().all(|known| known.moves != moves) {
        solved.reasons.push(Reason::OtherLetters {
            other: locale.into(),
            chosen: solved.script.code().into(),
        });
        solved.other_readings.push(OtherReading { locale: locale.into(), moves });
    }
}
