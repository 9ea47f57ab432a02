//! Where one game's share of a text ends and the next begins.

use std::ops::Range;

use super::token::Kind;
use super::{Score, heading};

/// The ranges of tokens that tags and results mark off. No game spans two of them.
pub(super) fn blocks(score: &Score) -> Vec<Range<usize>> {
    let (mut starts, mut last_move, mut at) = (vec![0], None, 0);
    let mut tag_names: Vec<&str> = Vec::new();
    while let Some(token) = score.tokens.get(at) {
        let end = match &token.kind {
            Kind::Open(close) => {
                last_move = last_move.map(|last: usize| last + close + 1 - at);
                at = *close;
                None
            }
            Kind::Move(_) => last_move.replace(at).and(None),
            Kind::Tag(name, _) => {
                (last_move.is_some() || tag_names.contains(&name.as_str())).then_some(at)
            }
            Kind::Result(result) => (ends_a_game(score, last_move, at)
                || (last_move.is_none() && !tag_names.is_empty())
                || *result == "*")
                .then_some(at + 1),
            _ => None,
        };
        if let Some(end) = end {
            starts.push(end);
            last_move = None;
            tag_names.clear();
        }
        if let Kind::Tag(name, _) = &token.kind {
            tag_names.extend((tag_names.len() < 100).then_some(name.as_str()));
        }
        at += 1;
    }
    starts.push(score.tokens.len());
    starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// A result ends a game if it comes right after moves that do not go on.
fn ends_a_game(score: &Score, last_move: Option<usize>, result: usize) -> bool {
    let words_between = |last: usize| {
        score.tokens[last.max(result.saturating_sub(40))..result]
            .iter()
            .filter(|token| token.kind == Kind::Word)
            .count()
    };
    let is_cited = score
        .tokens
        .get(result + 1)
        .is_some_and(|next| matches!(next.kind, Kind::Comma | Kind::Close));
    let next_number = score.tokens[result..]
        .iter()
        .take(60)
        .find_map(|token| if let Kind::Number(ply) = token.kind { Some(ply) } else { None });
    let heads_a_game = || {
        let line = (result.saturating_sub(40)..result).rfind(|&at| score.tokens[at].is_break());
        line.is_some_and(|at| heading::opponents(&score.passage(at + 1..result)).is_some())
    };
    last_move.is_some_and(|last| words_between(last) <= 4)
        && !is_cited
        && !(next_number == Some(0) && heads_a_game())
        && (next_number.is_none_or(|ply| ply < 2)
            || score
                .tokens
                .get(result + 1)
                .is_none_or(|next| next.kind == Kind::Paragraph && !score.is_print()))
}

/// Where the short lines that head the next game begin, among the tokens between two games.
pub(super) fn heading_start(score: &Score, between: Range<usize>) -> usize {
    const LONGEST_LINE: usize = 70;
    const MOST_LINES: usize = 8;
    let breaks: Vec<usize> = between.clone().filter(|&at| score.tokens[at].is_break()).collect();
    let is_heading = |pair: &&[usize]| {
        let line = score.passage(pair[0] + 1..pair[1]);
        // `Smith - Jones, 0-1` heads the next game, and `and White won, 1-0` ends the last.
        let names_players = heading::opponents(&line).is_some();
        line.chars().count() <= LONGEST_LINE
            && (names_players
                || !score.announces_result(pair[0])
                    && !score.tokens[pair[0]..pair[1]].iter().any(|token| {
                        matches!(token.kind, Kind::Result(_) | Kind::Open(_) | Kind::Close)
                            && !line.starts_with('(')
                    }))
    };
    let heading = breaks
        .windows(2)
        .rev()
        .take(MOST_LINES)
        .take_while(is_heading)
        .last()
        .map_or(breaks.last().copied().unwrap_or(between.end), |pair| pair[0]);
    let diagram = between.rev().find(|&at| score.tokens[at].kind == Kind::Diagram);
    diagram.map_or(heading, |diagram| diagram.min(heading))
}
