//! Makes a game of one main line and the text around it.

use std::ops::Range;

use shakmaty::fen::Fen;
use shakmaty::{Chess, EnPassantMode, Position};

use super::runs::{Entry, Run};
use super::token::Kind;
use super::tree::Tree;
use super::{Score, chain, heading, solve};
use crate::chess::notation::Letters;
use crate::chess::state::State;
use crate::finding::MoveNumber;
use crate::finding::Reason;
use crate::finding::position::parse_position;
use crate::finding::tags::RESULTS;
use crate::finding::{Game, Tags, Verdict};
use crate::read::options::Options;

/// No game is longer; more moves than this in one line are left unread.
const MOST_PLIES: usize = 20_000;

pub(super) fn start_of(options: &Options, tags: &Tags) -> Result<State, Reason> {
    let Some(fen) = tags.get("FEN") else { return Ok(options.start_state()) };
    parse_position(fen)
        .map(State::new)
        .map_err(|error| Reason::UnusableFen { fen: fen.clone(), cause: error.to_string() })
}

/// One game's share of the text.
pub(super) struct Part {
    pub runs: Vec<Run>,
    pub start: Result<State, Reason>,
    pub tokens: Range<usize>,
    pub tags: Tags,
}

pub(super) fn game(
    score: &Score,
    options: &Options,
    letters: Option<&[Letters]>,
    Part { runs, start, tokens, mut tags }: Part,
) -> Option<Game> {
    let entries: Vec<Entry> =
        runs.iter().flat_map(|run| &run.entries).take(MOST_PLIES).copied().collect();
    let first = runs.first().map_or(tokens.end, |run| run.tokens.start);
    let line = score.main_line(
        &entries,
        runs.first().and_then(|run| run.first_ply()),
        start.as_ref().cloned().unwrap_or_else(|_| State::new(Chess::default())),
        score.span(tokens.clone()).end,
    );
    let mut solved = match score.print {
        Some(print) => print.main_line(&line, score.span(tokens.start..first), letters)?,
        None => solve::main_line(
            if start.is_ok() { &line.words } else { &[] },
            line.language,
            &line.start,
            letters,
            options.end.as_ref(),
        ),
    };
    let (begin, end) = (solved.states[0].clone(), solved.states[solved.states.len() - 1].clone());
    let is_initial = begin.ply() == 0 && begin.position == Chess::default();
    let mut notes = std::mem::take(&mut solved.notes);
    if let Err(error) = start {
        (notes, solved.verdict) = (vec![error], Verdict::Inconsistent);
    } else if let Some(ply) = line.first_ply.filter(|&ply| {
        ply > begin.ply() + 3 && is_initial && solved.verdict == Verdict::Inconsistent
    }) {
        solved = solve::main_line(&[], None, &begin, letters, None);
        (notes, solved.verdict) =
            (vec![Reason::StartNotGiven { ply: MoveNumber(ply) }], Verdict::Inconsistent);
    } else if let Some(ply) = late_start(&entries).filter(|_| is_initial) {
        notes.push(Reason::LateFirstNumber { ply: MoveNumber(ply) });
    } else if solved.verdict == Verdict::Unique {
        notes.extend(skipped_numbers(&entries));
    }
    if entries.last().is_some_and(|last| score.has_null_move_after(last.token)) {
        notes.push(Reason::NullMove);
    }
    if entries.len() == MOST_PLIES {
        notes.push(Reason::TooManyPlies { limit: MOST_PLIES });
    }
    if solved.plies.is_empty() && line.first_ply.is_none() && tags.is_empty() {
        return None;
    }

    // A move that had to be taken from the prose to bridge a gap may be only a note's.
    if chain::has_the_habit(score, runs.iter()) {
        let is_borrowed = |token: usize| {
            runs.iter().any(|run| {
                !run.leads && run.tokens.contains(&token) && !chain::is_set_apart(score, run)
            })
        };
        let borrowed = solved
            .plies
            .iter_mut()
            .zip(&solved.slots)
            .filter(|(_, slot)| slot.is_some_and(|slot| is_borrowed(entries[slot].token)));
        borrowed.for_each(|(ply, _)| ply.status = crate::Status::Check);
    }

    // What could not be read is kept as it was written.
    let unread = entries.get(solved.stopped_at).map(|entry| {
        entry.token
            - usize::from(
                entry.is_numbered && matches!(score.tokens[entry.token - 1].kind, Kind::Number(_)),
            )
    });
    let (locale, verdict, other_readings) = (
        solved.script.code().to_owned(),
        solved.verdict,
        std::mem::take(&mut solved.other_readings),
    );
    let (mut main, tree_notes) =
        Tree::grow(score, solved, &entries, tokens.start..unread.unwrap_or(tokens.end));
    if let Some(unread) = unread {
        let comment = main.moves.last_mut().map_or(&mut main.comment, |ply| &mut ply.comment);
        *comment = format!("{comment} Not read: {}", score.passage(unread..tokens.end))
            .trim_start()
            .into();
    }
    notes.extend(tree_notes);

    let stated = tags.shift_remove("Result");
    tags.retain(|name, _| name != "FEN" && name != "SetUp");
    if tags.is_empty() {
        let heading = score.tokens[tokens.start..first]
            .split(|token| token.is_break())
            .filter_map(|line| Some(score.phrase(line.first()?.span.start..line.last()?.span.end)));
        tags = heading::tags(
            &heading.rev().take(8).collect::<Vec<_>>().into_iter().rev().collect::<Vec<_>>(),
        );
    }
    tags.extend(options.tags.clone());
    let (result, dispute) = result(score, entries.last(), tokens.clone(), &end, stated.as_deref());
    notes.extend(dispute.filter(|_| unread.is_none()));
    if result == "*"
        && entries.last().is_some_and(|last| score.has_illegible(last.token..tokens.end))
    {
        notes.push(Reason::IllegibleLine);
    }
    let start = (!is_initial).then(|| Fen::from_position(&begin.position, EnPassantMode::Legal));
    Some(
        Game {
            verdict,
            locale,
            start,
            tags,
            result,
            comment: main.comment,
            moves: main.moves,
            other_readings,
            reasons: notes,
            ..Game::default()
        }
        .assessed(),
    )
}

/// The first move's number, if it and all later ones say that moves came before.
fn late_start(entries: &[Entry]) -> Option<usize> {
    let mut numbered = entries.iter().enumerate().filter(|(_, entry)| entry.is_numbered);
    entries
        .first()?
        .ply
        .filter(|&ply| ply >= 2 && numbered.all(|(index, entry)| entry.ply >= Some(index + 2)))
}

/// A wrong number is a slip; numbers that jump ahead and stay ahead may hide a missing move.
fn skipped_numbers(entries: &[Entry]) -> Option<Reason> {
    let leads: Vec<(usize, usize)> = entries
        .iter()
        .enumerate()
        .filter(|(_, entry)| entry.is_numbered)
        .filter_map(|(index, entry)| Some((index, entry.ply?)))
        .collect();
    let lead = |&(index, ply): &(usize, usize)| ply as isize - index as isize;
    let jump =
        leads.iter().rposition(|numbered| lead(numbered) != leads.last().map_or(0, lead))? + 1;
    (lead(&leads[jump]) >= lead(&leads[0]) + 2 && leads.len() - jump >= 2)
        .then(|| Reason::NumbersJump { ply: MoveNumber(leads[jump].1) })
}

/// The result, and a note if the tag, the figures after the moves and the board disagree on it.
fn result(
    score: &Score,
    last: Option<&Entry>,
    tokens: Range<usize>,
    end: &State,
    stated: Option<&str>,
) -> (String, Option<Reason>) {
    let after = last.map_or(tokens.start, |entry| entry.token);
    let in_figures = score.tokens[after..tokens.end]
        .iter()
        .rev()
        .find_map(|token| if let Kind::Result(result) = token.kind { Some(result) } else { None });
    let in_words = last.and_then(|entry| score.announced_result(entry.token, end.position.turn()));
    let by_rule =
        Some(end.position.outcome().as_str()).filter(|_| end.position.legal_moves().is_empty());
    let is_decided = |result: &&str| RESULTS[..3].contains(result);
    let mut claims = [in_figures, stated, by_rule].into_iter().flatten().filter(is_decided);
    let dispute = claims.next().and_then(|first| {
        let other = claims.find(|&other| other != first)?;
        Some(Reason::DisputedResult { given: first.into(), other: other.into() })
    });
    let in_words = in_words.filter(|_| (in_figures, stated) != (Some("*"), Some("*")));
    let known = [in_figures, stated, by_rule, in_words].into_iter().flatten().find(is_decided);
    (known.unwrap_or("*").to_owned(), dispute)
}
