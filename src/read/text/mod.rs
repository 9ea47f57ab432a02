//! Reads typed scores, and lends its lexer, headings and search to the book reader.
//!
//! The text is cut into tokens (`lexer`), moves are grouped into runs (`runs`), and the runs that
//! make a main line are chained (`chain`). The search reads that line (`solve`), and everything
//! else is hung on it (`tree`).

mod accounting;
mod blocks;
mod chain;
mod game;
pub(crate) mod heading;
mod lexer;
pub(crate) mod names;
mod plain;
mod remarks;
mod repair;
mod runs;
mod score;
pub(crate) mod solve;
mod solved;
mod spreadsheet;
mod token;
mod tree;

use std::ops::Range;

use self::game::Part;
pub(crate) use self::lexer::print_tokens;
use self::score::Score;
pub(crate) use self::token::{DIAGRAM, ILLEGIBLE, Kind, Token, Written};
pub(crate) use self::tree::DEEPEST;
use super::options::Options;
use crate::chess::notation::symbols::tidy;
use crate::chess::state::State;
use crate::finding::error::Result;
use crate::finding::{Game, Tags, Verdict};
use crate::input::decode_text;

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

/// The games in `text`.
pub(crate) fn read(options: &Options, text: &str) -> Vec<Game> {
    let mut text = tidy(text);
    spreadsheet::blank_separators(&mut text);
    let score = Score::new(&text);
    let letters = options.letter_sets();
    let parts = blocks::blocks(&score).into_iter().flat_map(|block| parts(&score, options, block));
    parts.filter_map(|part| game::game(&score, options, letters.as_deref(), &part)).collect()
}

/// Each game's share of a block of tokens. The block's tags are the first game's.
fn parts(score: &Score, options: &Options, block: Range<usize>) -> Vec<Part> {
    let mut tags = Tags::new();
    for token in &score.tokens[block.clone()] {
        if let Kind::Tag(name, value) = &token.kind {
            tags.insert(name.clone(), value.clone());
        }
    }
    let start = game::start_of(options, &tags);
    let runs = runs::find(score, block.clone());
    let mut chains = chain::games(score, &runs, start.as_ref().map_or(0, State::ply));
    if chains.is_empty() && !tags.is_empty() {
        chains.push(Vec::new());
    }
    let mut parts: Vec<Part> = Vec::new();
    for (index, chain) in chains.iter().enumerate() {
        let first_token = parts.last().map_or(block.start, |previous| previous.tokens.end);
        let end = match chain.last().zip(chains.get(index + 1)) {
            Some((&last, next)) => {
                blocks::heading_start(score, runs[last].tokens.end..runs[next[0]].tokens.start)
            }
            None => block.end,
        };
        parts.push(Part {
            runs: chain.iter().map(|&at| runs[at].clone()).collect(),
            tokens: first_token..end,
            start: start.clone(),
            tags: std::mem::take(&mut tags),
        });
    }
    parts
}

/// The tokens of some print, in which a font's figurines may not have been solved yet.
pub(crate) fn tokens_with_stand_ins(print: &[char]) -> Vec<Token> {
    const LAST_ORDINARY: char = '\u{effff}';
    let plain = |&symbol: &char| match symbol {
        '{' | '}' => ' ',
        _ if symbol > LAST_ORDINARY => '♔',
        _ => symbol,
    };
    print_tokens(&print.iter().map(plain).collect::<Vec<_>>())
}

/// The spans of the words in one line of print that may be moves.
pub(crate) fn move_spans(line: &[char]) -> Vec<Range<usize>> {
    let tokens = tokens_with_stand_ins(line).into_iter();
    tokens
        .filter(|token| matches!(token.kind, Kind::Move(_) | Kind::Maybe(_)))
        .map(|token| token.span)
        .collect()
}

/// How many moves in some print have a number that follows on from the moves before them.
pub(crate) fn following_numbers(print: &[char]) -> usize {
    let mut next_ply = 0;
    let mut count = 0;
    let tokens = tokens_with_stand_ins(print);
    for pair in tokens.windows(2).filter(|pair| matches!(pair[1].kind, Kind::Move(_))) {
        if let Kind::Number(ply) = pair[0].kind {
            count += usize::from(ply == next_ply);
            next_ply = ply;
        }
        next_ply += 1;
    }
    count
}
