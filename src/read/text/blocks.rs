//! Where one game's share of a text ends and the next begins.

use std::ops::Range;

use super::heading;
use super::score::Score;
use super::token::Kind;

/// A result's surroundings are looked at for so many tokens before it, and after it.
const LOOK_BACK: usize = 40;
const LOOK_AHEAD: usize = 60;
/// A result ends a game only if no more words than this part it from the last move.
const WORDS_BEFORE_RESULT: usize = 4;
/// So many tags of a game are remembered, to notice when one comes again.
const MOST_TAGS: usize = 100;

/// The ranges of tokens that tags and results mark off. No game spans two of them.
pub(super) fn blocks(score: &Score) -> Vec<Range<usize>> {
    let mut starts = vec![0];
    let mut last_move: Option<usize> = None;
    let mut tag_names: Vec<&str> = Vec::new();
    let mut at = 0;
    while let Some(token) = score.tokens.get(at) {
        let mut next_block = None;
        match &token.kind {
            &Kind::Open(close) => {
                // A bracket does not part a result from the move before it.
                last_move = last_move.map(|last| last + close + 1 - at);
                at = close;
            }
            Kind::Move(_) => last_move = Some(at),
            Kind::Tag(name, _) if last_move.is_some() || tag_names.contains(&name.as_str()) => {
                next_block = Some(at)
            }
            Kind::Result(result) => {
                let ends_empty_game = last_move.is_none() && !tag_names.is_empty();
                if *result == "*" && !moves_go_on(score, at)
                    || ends_empty_game
                    || last_move.is_some_and(|last| ends_game(score, last, at))
                {
                    next_block = Some(at + 1);
                }
            }
            _ => {}
        }
        if let Some(start) = next_block {
            starts.push(start);
            last_move = None;
            tag_names.clear();
        }
        if let Kind::Tag(name, _) = &token.kind
            && tag_names.len() < MOST_TAGS
        {
            tag_names.push(name);
        }
        at += 1;
    }
    starts.push(score.tokens.len());
    starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// Whether the next number after the token `at`, within its paragraph, is past the first move.
fn moves_go_on(score: &Score, at: usize) -> bool {
    let ahead = score.tokens[at..].iter().take(LOOK_AHEAD).map(|token| &token.kind);
    let mut paragraph = ahead.take_while(|kind| !matches!(kind, Kind::Paragraph | Kind::Tag(..)));
    let number = paragraph.find(|kind| matches!(kind, Kind::Number(_)));
    matches!(number, Some(Kind::Number(2..)))
}

/// A result ends a game if it comes right after moves that do not go on.
fn ends_game(score: &Score, last_move: usize, result: usize) -> bool {
    let tokens = &score.tokens;
    let earliest = result.saturating_sub(LOOK_BACK);
    let words =
        tokens[last_move.max(earliest)..result].iter().filter(|token| token.is_prose()).count();
    let next = tokens.get(result + 1).map(|token| &token.kind);
    let is_cited = matches!(next, Some(Kind::Comma | Kind::Close));
    if words > WORDS_BEFORE_RESULT || is_cited {
        return false;
    }
    let next_number = tokens[result..].iter().take(LOOK_AHEAD).find_map(|token| match token.kind {
        Kind::Number(ply) => Some(ply),
        _ => None,
    });
    let line_break = (earliest..result).rfind(|&at| tokens[at].is_break());
    let heads_next_game = next_number == Some(0)
        && line_break.is_some_and(|at| heading::names_players(&score.passage(at + 1..result)));
    let ends_paragraph = matches!(next, None | Some(Kind::Paragraph));
    !heads_next_game && (next_number.is_none_or(|ply| ply < 2) || ends_paragraph)
}

/// Where the short lines that head the next game begin, among the tokens between two games.
pub(super) fn heading_start(score: &Score, between: Range<usize>) -> usize {
    const MOST_LINES: usize = 8;
    let breaks: Vec<usize> = between.clone().filter(|&at| score.tokens[at].is_break()).collect();
    let lines = breaks.windows(2).rev().take(MOST_LINES);
    match lines.take_while(|pair| may_be_heading(score, pair[0], pair[1])).last() {
        Some(first_line) => first_line[0],
        None => breaks.last().copied().unwrap_or(between.end),
    }
}

/// Whether the line between the breaks `start` and `end` may head a game. `Smith - Jones, 0-1`
/// heads the next game, and `and White won, 1-0` ends the last.
fn may_be_heading(score: &Score, start: usize, end: usize) -> bool {
    const LONGEST_LINE: usize = 70;
    let line = score.passage(start + 1..end);
    let mut kinds = score.tokens[start..end].iter().map(|token| &token.kind);
    let is_of_last_game = score.announces_result(start)
        || !line.starts_with('(')
            && kinds.any(|kind| matches!(kind, Kind::Result(_) | Kind::Open(_) | Kind::Close));
    line.chars().count() <= LONGEST_LINE && (heading::names_players(&line) || !is_of_last_game)
}
