//! Reads scores in text, typed or taken from a printed page.
//!
//! The text is cut into tokens (`lexer`), moves are grouped into runs (`runs`), and the runs that
//! make a main line are chained (`chain`). The search reads that line (`solve`), and everything
//! else is hung on it (`tree`).

mod chain;
mod heading;
mod lexer;
mod revise;
mod runs;
mod score;
pub(crate) mod solve;
mod token;
mod tree;

use std::ops::Range;

use shakmaty::fen::Fen;
use shakmaty::{Chess, EnPassantMode, Position};

pub(crate) use self::revise::revise;
use self::runs::{Entry, Run};
use self::score::Score;
pub(crate) use self::score::{MainLine, Print};
pub(crate) use self::token::DIAGRAM;
use self::token::Kind;
use self::tree::Tree;
use crate::correction::lenient_position;
use crate::error::{Error, Result};
use crate::finding::{Game, Tags, Verdict};
use crate::input::decode_text;
use crate::notation::Letters;
use crate::notation::symbols::{fold, tidy};
use crate::options::Options;
use crate::search::{State, move_label};

/// No game is longer; more moves than this in one line are left unread.
const MOST_PLIES: usize = 20_000;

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
    let mut games = Vec::new();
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
            let part = Part {
                runs: chain.iter().map(|&at| &runs[at]).collect(),
                tokens: tokens.clone(),
                tags: if index == 0 { tags.clone() } else { Tags::new() },
            };
            games.extend(
                game(&score, options, letters.as_deref(), part, &start)
                    .map(|game| (game, score.span(tokens))),
            );
        }
    }
    games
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

/// The ranges of tokens that tags and results mark off. No game spans two of them.
fn blocks(score: &Score) -> Vec<Range<usize>> {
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
    last_move.is_some_and(|last| words_between(last) <= 4)
        && !is_cited
        && (next_number.is_none_or(|ply| ply < 2)
            || score
                .tokens
                .get(result + 1)
                .is_none_or(|next| next.kind == Kind::Paragraph && !score.is_print()))
}

/// Where the short lines that head the next game begin, among the tokens between two games.
fn heading_start(score: &Score, between: Range<usize>) -> usize {
    const LONGEST_LINE: usize = 70;
    const MOST_LINES: usize = 8;
    let breaks: Vec<usize> = between.clone().filter(|&at| score.tokens[at].is_break()).collect();
    let is_heading = |pair: &&[usize]| {
        let line = score.passage(pair[0] + 1..pair[1]);
        line.chars().count() <= LONGEST_LINE
            && !score.announces_result(pair[0])
            && !score.tokens[pair[0]..pair[1]].iter().any(|token| {
                matches!(token.kind, Kind::Result(_) | Kind::Open(_) | Kind::Close)
                    && !line.starts_with('(')
            })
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

fn start_of(options: &Options, tags: &Tags) -> Result<State> {
    let Some(fen) = tags.get("FEN") else { return Ok(options.start_state()) };
    let position = fen
        .trim()
        .parse::<Fen>()
        .map_err(|error| Error::Invalid(error.to_string()))
        .and_then(lenient_position);
    position
        .map(State::new)
        .map_err(|error| Error::Invalid(format!("the FEN tag \"{fen}\" cannot be used: {error}")))
}

/// One game's share of the text.
struct Part<'a> {
    runs: Vec<&'a Run>,
    tokens: Range<usize>,
    tags: Tags,
}

fn game(
    score: &Score,
    options: &Options,
    letters: Option<&[Letters]>,
    Part { runs, tokens, mut tags }: Part,
    start: &Result<State>,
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
            line.tongue,
            &line.start,
            letters,
            options.end.as_ref(),
        ),
    };
    let (begin, end) = (solved.states[0].clone(), solved.states[solved.states.len() - 1].clone());
    let mut notes = std::mem::take(&mut solved.notes);
    if let Err(error) = start {
        (notes, solved.verdict) = (vec![error.to_string()], Verdict::Inconsistent);
    } else if let Some(ply) = line.first_ply.filter(|&ply| {
        ply > begin.ply() + 3
            && begin.ply() == 0
            && solved.verdict == Verdict::Inconsistent
            && begin.position == Chess::default()
    }) {
        solved = solve::main_line(&[], None, &begin, letters, None);
        (notes, solved.verdict) = (
            vec![format!(
                "the moves start at {} and the position before it is not given",
                move_label(ply)
            )],
            Verdict::Inconsistent,
        );
    } else if solved.verdict == Verdict::Unique {
        notes.extend(skipped_numbers(&entries));
    }
    if entries.last().is_some_and(|last| score.has_null_move_after(last.token)) {
        notes.push("a null move (--) at the end was left out".into());
    }
    if entries.len() == MOST_PLIES {
        notes.push(format!("a game is read up to {MOST_PLIES} plies"));
    }
    if solved.plies.is_empty() && line.first_ply.is_none() && tags.is_empty() {
        return None;
    }

    // A move that had to be taken from the prose to bridge a gap may be only a note's.
    if chain::has_the_habit(score, runs.iter().copied()) {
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
    let result = result(score, entries.last(), tokens, &end, stated.as_deref());
    let start = (begin.position != Chess::default() || begin.ply() > 0)
        .then(|| Fen::from_position(&begin.position, EnPassantMode::Legal));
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
            notes,
            ..Game::default()
        }
        .assessed(),
    )
}

/// A wrong number is a slip; numbers that jump ahead and stay ahead may hide a missing move.
fn skipped_numbers(entries: &[Entry]) -> Option<String> {
    let leads: Vec<(usize, usize)> = entries
        .iter()
        .enumerate()
        .filter(|(_, entry)| entry.is_numbered)
        .filter_map(|(index, entry)| Some((index, entry.ply?)))
        .collect();
    let lead = |&(index, ply): &(usize, usize)| ply as isize - index as isize;
    let jump =
        leads.iter().rposition(|numbered| lead(numbered) != leads.last().map_or(0, lead))? + 1;
    (lead(&leads[jump]) >= lead(&leads[0]) + 2 && leads.len() - jump >= 2).then(|| {
        format!("the numbers jump to {}: a move may be missing", move_label(leads[jump].1))
    })
}

fn result(
    score: &Score,
    last: Option<&Entry>,
    tokens: Range<usize>,
    end: &State,
    stated: Option<&str>,
) -> String {
    let after = last.map_or(tokens.start, |entry| entry.token);
    let in_figures = score.tokens[after..tokens.end]
        .iter()
        .rev()
        .find_map(|token| if let Kind::Result(result) = token.kind { Some(result) } else { None });
    let in_words = last.and_then(|entry| score.announced_result(entry.token, end.position.turn()));
    let by_rule =
        Some(end.position.outcome().as_str()).filter(|_| end.position.legal_moves().is_empty());
    let known = [in_figures, stated, in_words, by_rule]
        .into_iter()
        .flatten()
        .find(|result| ["1-0", "0-1", "1/2-1/2"].contains(result));
    known.unwrap_or("*").to_owned()
}
