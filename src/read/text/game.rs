//! Makes a game of one typed main line and the text around it.

use std::ops::Range;

use shakmaty::fen::Fen;
use shakmaty::{Chess, Color, EnPassantMode, Position};

use super::runs::Run;
use super::score::{Entry, Score};
use super::solve::{self, Solved};
use super::token::Kind;
use super::tree::Tree;
use super::{chain, heading};
use crate::chess::notation::Letters;
use crate::chess::state::State;
use crate::finding::position::{parse_position, parse_standard_position};
use crate::finding::tags::RESULTS;
use crate::finding::{Game, MoveNumber, Reason, Status, Tags, Verdict};
use crate::read::options::Options;

/// No game is longer; more moves than this in one line are left unread.
const MOST_PLIES: usize = 20_000;
/// So many lines above a game are read as its heading.
const HEADING_LINES: usize = 8;
/// Moves that cannot be played, and whose numbers start more plies than this after the position,
/// are of another position.
const LONGEST_GAP: usize = 3;

/// The `Variant` tag in lower case, without spaces and dashes.
fn variant(tags: &Tags) -> String {
    tags.get("Variant").map(|name| name.to_lowercase().replace([' ', '-'], "")).unwrap_or_default()
}

fn is_chess960(tags: &Tags) -> bool {
    matches!(&*variant(tags), "chess960" | "960" | "fischerandom" | "fischerrandom" | "freestyle")
}

/// The position that a game with `tags` starts from.
pub(super) fn start_of(options: &Options, tags: &Tags) -> Result<State, Reason> {
    let Some(fen) = tags.get("FEN") else { return Ok(options.start_state()) };
    let position =
        if is_chess960(tags) { parse_position(fen) } else { parse_standard_position(fen) };
    position
        .map(State::new)
        .map_err(|error| Reason::UnusableFen { fen: fen.clone(), cause: error.to_string() })
}

/// One game's share of the text.
pub(super) struct Part {
    /// The runs of its main line.
    pub runs: Vec<Run>,
    pub start: Result<State, Reason>,
    pub tokens: Range<usize>,
    pub tags: Tags,
}

/// The game in `part`, unless it holds neither moves nor tags.
pub(super) fn game(
    score: &Score,
    options: &Options,
    letters: Option<&[Letters]>,
    part: &Part,
) -> Option<Game> {
    let entries = main_line(score, &part.runs);
    let mut solved = solve_main_line(score, options, letters, part, &entries);
    let first_ply = part.runs.first().and_then(Run::first_ply);
    if solved.plies.is_empty() && first_ply.is_none() && part.tags.is_empty() {
        return None;
    }
    doubt_borrowed_moves(&part.runs, &entries, &mut solved);
    let start = &solved.states[0].position;
    let is_initial = solved.states[0].ply() == 0 && *start == Chess::default();
    let mut game = Game {
        verdict: solved.verdict,
        locale: solved.script.code().into(),
        start: (!is_initial).then(|| Fen::from_position(start, EnPassantMode::Legal)),
        tags: part.tags.clone(),
        other_readings: std::mem::take(&mut solved.other_readings),
        reasons: std::mem::take(&mut solved.reasons),
        ..Game::default()
    };
    let end = solved.states[solved.states.len() - 1].clone();
    let unread = entries.get(solved.stopped_at).map(|entry| first_token(score, entry));
    Tree::grow(
        score,
        solved,
        &entries,
        part.tokens.start..unread.unwrap_or(part.tokens.end),
        &mut game,
    );
    if let Some(unread) = unread {
        let comment = game.moves.last_mut().map_or(&mut game.comment, |ply| &mut ply.comment);
        *comment = format!("{comment} Not read: {}", score.passage(unread..part.tokens.end))
            .trim_start()
            .into();
    }
    let (result, dispute) = result(score, entries.last(), part, &end);
    game.result = result;
    game.reasons.extend(early_result(score, &entries));
    if unread.is_none() {
        game.reasons.extend(dispute);
    }
    set_tags(score, part, &mut game);
    game.tags.extend(options.tags.clone());
    drop_repeated_notes(&mut game);
    Some(game.assessed())
}

/// The written moves of a main line. Dashes in White's column only say that Black is to move.
fn main_line(score: &Score, runs: &[Run]) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    for run in runs {
        for (at, entry) in run.entries.iter().enumerate() {
            let is_played = entries.last().is_none_or(|last| last.ply >= entry.ply);
            let is_blacks_next =
                |next: &Entry| !next.is_numbered && !score.is_null_move(next.token);
            let is_placeholder = score.is_null_move(entry.token)
                && entry.is_numbered
                && is_played
                && run.entries.get(at + 1).is_some_and(is_blacks_next);
            if !is_placeholder {
                entries.push(*entry);
            }
        }
    }
    entries
}

/// The token of an entry's number if that stands right before it, or else its own.
fn first_token(score: &Score, entry: &Entry) -> usize {
    let has_number =
        entry.is_numbered && matches!(score.tokens[entry.token - 1].kind, Kind::Number(_));
    entry.token - usize::from(has_number)
}

/// Searches as much of the main line as can be a game, and says where its numbers disagree.
fn solve_main_line<'a>(
    score: &Score,
    options: &Options,
    letters: Option<&'a [Letters]>,
    part: &Part,
    entries: &[Entry],
) -> Solved<'a> {
    let start = match &part.start {
        Ok(start) => start,
        Err(reason) => return Solved::unread(&State::new(Chess::default()), reason.clone()),
    };
    let null_move = entries.iter().position(|entry| score.is_null_move(entry.token));
    let playable = &entries[..null_move.unwrap_or(entries.len()).min(MOST_PLIES)];
    let language = score.descriptive_language(playable);
    let mut solved =
        solve::main_line(&score.words(playable), language, start, letters, options.end.as_ref());
    let is_initial = start.ply() == 0 && start.position == Chess::default();
    let first_ply = part.runs.first().and_then(Run::first_ply).unwrap_or(0);
    if is_initial && first_ply > LONGEST_GAP && solved.verdict == Verdict::Inconsistent {
        return Solved::unread(start, Reason::StartNotGiven { ply: MoveNumber(first_ply) });
    }
    if let Some(ply) = late_start(playable).filter(|_| is_initial) {
        solved.reasons.push(Reason::LateFirstNumber { ply: MoveNumber(ply) });
    } else if solved.verdict == Verdict::Unique {
        solved.reasons.extend(skipped_numbers(playable));
    }
    if playable.len() == MOST_PLIES {
        solved.reasons.push(Reason::TooManyPlies { limit: MOST_PLIES });
    } else if null_move.is_some() {
        solved.reasons.push(Reason::NullMove);
    }
    solved
}

/// A move that had to be taken from the prose to bridge a gap may be only a note's.
fn doubt_borrowed_moves(runs: &[Run], entries: &[Entry], solved: &mut Solved) {
    if !chain::is_displayed_as_a_rule(runs.iter()) {
        return;
    }
    let is_borrowed = |slot: usize| {
        runs.iter().any(|run| !run.starts_line && run.tokens.contains(&entries[slot].token))
    };
    for (ply, slot) in solved.plies.iter_mut().zip(&solved.slots) {
        if slot.is_some_and(is_borrowed) {
            ply.status = Status::Check;
        }
    }
}

/// The first move's number, if it and all later ones say that moves came before.
fn late_start(entries: &[Entry]) -> Option<usize> {
    let ply = entries.first()?.ply.filter(|&ply| ply >= 2)?;
    let mut numbered = entries.iter().enumerate().filter(|(_, entry)| entry.is_numbered);
    numbered.all(|(index, entry)| entry.ply >= Some(index + 2)).then_some(ply)
}

/// A wrong number is a slip; numbers that jump ahead and stay ahead may hide a missing move.
fn skipped_numbers(entries: &[Entry]) -> Option<Reason> {
    // For each number: the ply that it names, and how far that is ahead of the count of moves.
    let numbered = entries.iter().enumerate().filter(|(_, entry)| entry.is_numbered);
    let numbers: Vec<(usize, isize)> = numbered
        .filter_map(|(index, entry)| entry.ply.map(|ply| (ply, ply as isize - index as isize)))
        .collect();
    let (&(_, first_lead), &(_, last_lead)) = numbers.first().zip(numbers.last())?;
    let jump = numbers.iter().rposition(|&(_, lead)| lead != last_lead)? + 1;
    (last_lead >= first_lead + 2).then(|| Reason::NumbersJump { ply: MoveNumber(numbers[jump].0) })
}

/// A result that stands right after a move of the main line, which goes on.
fn early_result(score: &Score, entries: &[Entry]) -> Option<Reason> {
    entries.windows(2).find_map(|pair| {
        let between = score.tokens.get(pair[0].token + 1..pair[1].token)?;
        match between.iter().find(|token| !matches!(token.kind, Kind::Nag(_)))?.kind {
            Kind::Result(result) if result != "*" => {
                Some(Reason::LeftOut { written: result.into() })
            }
            _ => None,
        }
    })
}

/// The result, and a doubt if the tag, the text after the moves and the board disagree on it.
fn result(
    score: &Score,
    last: Option<&Entry>,
    part: &Part,
    end: &State,
) -> (String, Option<Reason>) {
    let after_moves = last.map_or(part.tokens.start, |entry| entry.token)..part.tokens.end;
    let in_figures = score.tokens[after_moves].iter().rev().find_map(|token| match token.kind {
        Kind::Result(result) => Some(result),
        _ => None,
    });
    let in_tag = part.tags.get("Result").map(String::as_str);
    let by_rule = end.position.legal_moves().is_empty().then(|| end.position.outcome().as_str());
    let is_decided = |result: &&str| *result != "*" && RESULTS.contains(result);
    let mut claims = [in_figures, in_tag, by_rule].into_iter().flatten().filter(is_decided);
    if let Some(given) = claims.next() {
        // Words that name no side may be about either.
        let by_side = Color::ALL.map(|side| score.announced_result(last?.token, side));
        let in_plain_words = by_side[0].filter(|_| by_side[0] == by_side[1]);
        let other = claims.chain(in_plain_words).find(|&other| other != given);
        return (
            given.into(),
            other.map(|other| Reason::DisputedResult { given: given.into(), other: other.into() }),
        );
    }
    let is_left_open = in_figures == Some("*") && in_tag == Some("*");
    let in_words = last.and_then(|entry| score.announced_result(entry.token, end.position.turn()));
    (in_words.filter(|_| !is_left_open).unwrap_or("*").into(), None)
}

/// Keeps the tags that a finding has no field for, or else reads some from the heading.
fn set_tags(score: &Score, part: &Part, game: &mut Game) {
    let is_chess = matches!(
        &*variant(&part.tags),
        "" | "?" | "standard" | "normal" | "chess" | "fromposition"
    );
    if !is_chess && !is_chess960(&part.tags) {
        game.reasons.push(Reason::UnknownVariant { name: part.tags["Variant"].clone() });
    }
    game.tags.retain(|name, _| !matches!(name.as_str(), "Result" | "FEN" | "SetUp"));
    if !game.tags.is_empty() {
        return;
    }
    let first_move = part.runs.first().map_or(part.tokens.end, |run| run.tokens.start);
    let lines = score.tokens[part.tokens.start..first_move].split(|token| token.is_break());
    let texts = lines
        .rev()
        .filter_map(|line| Some(score.phrase(line.first()?.span.start..line.last()?.span.end)));
    let mut lines: Vec<_> =
        texts.take(HEADING_LINES).map(|text| heading::Line { text, stands_out: false }).collect();
    lines.reverse();
    game.tags = heading::last(&lines).map(|heading| heading.tags).unwrap_or_default();
}

/// A game that is read from scanmate's own PGN may give again what its remarks already say.
fn drop_repeated_notes(game: &mut Game) {
    let is_earlier = |reason: &Reason| matches!(reason, Reason::EarlierNote { .. });
    if game.reasons.iter().any(is_earlier) {
        let mut seen = std::collections::HashSet::new();
        game.reasons.retain(|reason| seen.insert(reason.to_string()));
        let mut seen = std::collections::HashSet::new();
        game.other_readings.retain(|other| seen.insert(other.locale.clone()));
    }
}
