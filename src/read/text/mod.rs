//! Reads scores in text, typed or taken from a printed page.
//!
//! The text is cut into tokens (`lexer`), moves are grouped into runs (`runs`), and the runs that
//! make a main line are chained (`chain`). The search reads that line (`solve`), and everything
//! else is hung on it (`tree`).

mod blocks;
mod chain;
mod game;
mod heading;
mod lexer;
mod maybe;
mod runs;
mod score;
pub(crate) mod solve;
mod token;
mod tree;

use std::ops::Range;

use self::blocks::{blocks, heading_start};
use self::game::{Part, game, start_of};
use self::runs::Entry;
use self::score::Score;
pub(crate) use self::score::{MainLine, Print};
use self::token::Kind;
pub(crate) use self::token::{DIAGRAM, ILLEGIBLE};
use crate::chess::notation::symbols::{fold, tidy};
use crate::chess::state::State;
use crate::finding::error::Result;
use crate::finding::{Game, Tags, Verdict};
use crate::input::decode_text;
use crate::read::options::Options;

/// The games in a text file, in whichever encoding reads best.
pub(crate) fn read_bytes(options: &Options, bytes: &[u8]) -> Result<Vec<Game>> {
    let sure_plies = |games: &[Game]| {
        games
            .iter()
            .flat_map(|game| &game.moves)
            .filter(|ply| ply.status == crate::Status::Sure)
            .count()
    };
    let mut best: Option<Vec<Game>> = None;
    for text in decode_text(bytes)? {
        let games = read(options, &text);
        if !games.is_empty()
            && games.iter().all(|game| game.verdict != Verdict::Inconsistent)
            && best.as_ref().is_none_or(|best| sure_plies(&games) >= sure_plies(best))
        {
            return Ok(games);
        }
        best = best.filter(|best| sure_plies(best) >= sure_plies(&games)).or(Some(games));
    }
    Ok(best.unwrap_or_default())
}

pub(crate) fn read(options: &Options, text: &str) -> Vec<Game> {
    read_score(options, &tidy(text), None).into_iter().map(|(game, _)| game).collect()
}

/// The games in `text`, each with the span of characters that it takes up.
pub(crate) fn read_score(
    options: &Options,
    text: &[char],
    print: Option<&dyn Print>,
) -> Vec<(Game, Range<usize>)> {
    let (score, letters) = (Score::new(text, print), options.letter_sets());
    let mut parts = Vec::new();
    for block in blocks(&score) {
        let tags: Tags = score.tokens[block.clone()]
            .iter()
            .filter_map(|token| {
                if let Kind::Tag(name, value) = &token.kind {
                    Some((name.clone(), value.clone()))
                } else {
                    None
                }
            })
            .collect();
        let start = start_of(options, &tags);
        let runs = runs::find(&score, block.clone());
        let mut chains = chain::games(&score, &runs, start.as_ref().map_or(0, State::ply));
        if chains.is_empty() && !tags.is_empty() {
            chains.push(Vec::new());
        }
        let mut from = block.start;
        for (index, chain) in chains.iter().enumerate() {
            let next = chain.last().zip(chains.get(index + 1)).map(|(&last, next)| {
                heading_start(&score, runs[last].tokens.end..runs[next[0]].tokens.start)
            });
            let tokens = from..next.unwrap_or(block.end);
            from = tokens.end;
            parts.push(Part {
                runs: chain.iter().map(|&at| runs[at].clone()).collect(),
                tokens,
                start: start.clone(),
                tags: if index == 0 { tags.clone() } else { Tags::new() },
            });
        }
    }
    let read = |part: Part| {
        let span = score.span(part.tokens.clone());
        Some((game(&score, options, letters.as_deref(), part)?, span))
    };
    parts.into_iter().filter_map(read).collect()
}

/// The spans of the words in one line of print that may be moves.
pub(crate) fn move_spans(line: &[char]) -> Vec<Range<usize>> {
    let plain: Vec<char> =
        line.iter().map(|&symbol| if symbol > '\u{effff}' { '♔' } else { fold(symbol) }).collect();
    lexer::raw_tokens(&plain, &plain)
        .into_iter()
        .filter(|token| matches!(token.kind, Kind::Move(_) | Kind::Maybe(_)))
        .map(|token| token.span)
        .collect()
}

/// The spans of the moves, without their signs, of each main line that starts at move 1.
pub(crate) fn opening_lines(text: &[char]) -> Vec<Vec<Range<usize>>> {
    let score = Score::new(text, None);
    let span = |entry: &Entry| {
        if let Kind::Move(written) = &score.tokens[entry.token].kind {
            Some(score.tokens[entry.token].span.start..written.end)
        } else {
            None
        }
    };
    let lines_of = |block: Range<usize>| {
        let runs = runs::find(&score, block);
        let chains = chain::games(&score, &runs, 0)
            .into_iter()
            .filter(|chain| runs[chain[0]].first_ply() == Some(0));
        chains
            .map(|chain| chain.iter().flat_map(|&at| &runs[at].entries).filter_map(span).collect())
            .collect::<Vec<_>>()
    };
    blocks(&score).into_iter().flat_map(lines_of).collect()
}
