//! A book's findings in order: its games, the moves that fit no position, and lone diagrams.

use std::ops::Range;

use shakmaty::Position;

use super::builder::Book;
use super::game::BookGame;
use super::placement::{Part, Placement};
use super::section::{self, Section};
use super::word::Word;
use crate::chess::notation::Sign;
use crate::finding::{Finding, Game, Reason, Tags, Verdict};

/// From the initial position, a line in a sentence is a game only if it has this many plies.
const FEWEST_PLIES_IN_PROSE: usize = 8;
/// A run of this many moves that fits no position is reported, so that it does not vanish.
const FEWEST_LOST_PLIES: usize = 6;
/// So is a shorter one that is set out as a solution, if it has this many moves or ends in mate.
const FEWEST_PLIES_OF_SOLUTION: usize = 3;
/// A second game from one diagram has at least this many moves that need no repair.
const FEWEST_PLIES_OF_RIVAL: usize = 4;
/// Shorter lines with the same moves may be two lessons in one opening.
const FEWEST_PLIES_OF_COPY: usize = 20;

/// The placements of each game. A sentence that names an opening's first moves is none.
pub(super) fn games<'a>(words: &[Word], placements: &'a [Placement]) -> Vec<&'a [Placement]> {
    let is_game = |game: &&[Placement]| {
        let first = &words[game[0].word];
        let plies = game.iter().filter(|placement| placement.part == Part::Main).count();
        let stands_out = first.follows_heading || first.looks.is_displayed || first.looks.is_bold;
        let is_listed = !first.piece_list.is_empty()
            && game[0].node.state.position.board().occupied().count() < 32;
        let repairs = game.iter().filter(|placement| placement.is_repair).count();
        game[0].diagram.is_some() && 2 * repairs < game.len()
            || plies >= FEWEST_PLIES_IN_PROSE
            || plies >= 2 && game.len() >= 2 * FEWEST_PLIES_IN_PROSE
            || stands_out && plies >= 2 && !game[0].is_repair
            || is_listed && game.len() >= 2 && 2 * repairs < game.len()
    };
    let games: Vec<&[Placement]> =
        placements.chunk_by(|_, next| !next.starts_game).filter(is_game).collect();
    games.iter().copied().filter(|game| !is_chance_fit(game, &games)).collect()
}

/// Whether `game` is a few moves that happen to be legal in a diagram which a longer one of `games`
/// starts from.
fn is_chance_fit(game: &[Placement], games: &[&[Placement]]) -> bool {
    let root = |game: &[Placement]| game[0].node.ancestors().last().cloned();
    let is_rival = |other: &&[Placement]| {
        other[0].diagram == game[0].diagram
            && other.len() > game.len()
            && root(other).zip(root(game)).is_some_and(|(a, b)| a.has_same_board(&b))
    };
    let as_printed = game.iter().filter(|placement| !placement.is_repair).count();
    game[0].diagram.is_some() && as_printed < FEWEST_PLIES_OF_RIVAL && games.iter().any(is_rival)
}

/// Whether `table` only lists the moves of the annotated `game` again.
fn is_bare_copy(table: &Game, game: &Game) -> bool {
    let notes = |game: &Game| {
        game.moves
            .iter()
            .filter(|ply| !ply.comment.is_empty() || !ply.variations.is_empty())
            .count()
    };
    let has_same_moves =
        table.moves.iter().map(|ply| ply.san).eq(game.moves.iter().map(|ply| ply.san));
    has_same_moves
        && table.start == game.start
        && table.moves.len() >= FEWEST_PLIES_OF_COPY
        && table.moves.iter().all(|ply| ply.variations.is_empty())
        && 2 * notes(table) < notes(game)
}

/// Leaves out the bare copies that stand next to their games. Their tags stay.
fn drop_copies(found: &mut Vec<Found>) {
    found.dedup_by(|later, earlier| {
        let (Finding::Game(second), Finding::Game(first)) =
            (&mut later.finding, &mut earlier.finding)
        else {
            return false;
        };
        if is_bare_copy(first, second) {
            std::mem::swap(first, second);
        } else if !is_bare_copy(second, first) {
            return false;
        }
        for (name, value) in &second.tags {
            first.tags.entry(name.clone()).or_insert_with(|| value.clone());
        }
        true
    });
}

/// For each word, whether it is a move of one of `games`.
pub(super) fn placed_words(words: &[Word], games: &[&[Placement]]) -> Vec<bool> {
    let mut is_placed = vec![false; words.len()];
    for placement in games.iter().copied().flatten() {
        is_placed[placement.word] = true;
    }
    let meant = || words.iter().zip(&is_placed).filter(|(word, _)| word.is_meant());
    let placed = meant().filter(|(_, is_placed)| **is_placed).count();
    log::debug!("book: {placed} of {} printed moves are in a tree", meant().count());
    is_placed
}

/// A finding, and where it stands among the others.
struct Found {
    at: usize,
    /// The printed number of its diagram.
    number: Option<u32>,
    finding: Finding,
}

/// Every finding of `book`. Each game gets `given_tags` too.
pub(super) fn collect(book: &Book, games: &[&[Placement]], given_tags: &Tags) -> Vec<Finding> {
    let volume = book.volume;
    let sections = section::sections(volume, book.notation, games);
    let mut found = Vec::new();
    let mut is_claimed = vec![false; volume.diagrams.len()];
    let finished = |mut game: Game| {
        game.tags.extend(given_tags.clone());
        Finding::Game(game.assessed())
    };
    for (index, section) in sections.iter().enumerate() {
        let reach_end = sections.get(index + 1).map_or(volume.text.len(), |next| next.moves.end);
        let BookGame { game, diagrams } = book.game(section, section.span.start..reach_end);
        for diagram in diagrams {
            is_claimed[diagram] = true;
        }
        // A solution stands where its puzzle does.
        let start = section.placements[0].diagram.map(|diagram| volume.diagrams[diagram]);
        let at = start.map_or(section.span.start, |(at, _)| at);
        found.push(Found {
            at,
            number: start.and_then(|(_, diagram)| diagram.number),
            finding: finished(game),
        });
    }
    for gap in gaps(&sections, volume.text.len()) {
        let at = gap.start;
        found.extend(lost_moves(book, gap).map(|game| Found {
            at,
            number: None,
            finding: finished(game),
        }));
    }
    for (&(at, diagram), _) in
        volume.diagrams.iter().zip(is_claimed).filter(|(_, is_claimed)| !is_claimed)
    {
        found.push(Found {
            at,
            number: diagram.number,
            finding: Finding::Diagram(diagram.clone()),
        });
    }
    found.sort_by_key(|found| found.at);
    drop_copies(&mut found);
    // Puzzles may run across a page that is read down its columns.
    for page in found.chunk_by_mut(|a, b| volume.page_at(a.at) == volume.page_at(b.at)) {
        let is_lost =
            |found: &Found| matches!(&found.finding, Finding::Game(game) if game.moves.is_empty());
        if page.iter().all(|found| found.number.is_some() || is_lost(found)) {
            page.sort_by_key(|found| found.number.unwrap_or(u32::MAX));
        }
    }
    found.into_iter().map(|found| found.finding).collect()
}

/// The text that belongs to no section.
fn gaps(sections: &[Section], length: usize) -> Vec<Range<usize>> {
    let starts = std::iter::once(0).chain(sections.iter().map(|section| section.span.end));
    let ends = sections.iter().map(|section| section.moves.start).chain([length]);
    starts.zip(ends).map(|(start, end)| start..end.max(start)).collect()
}

/// Whether a short run is set out as a puzzle's solution is, and is no mention in a sentence.
fn is_solution(run: &[Word]) -> bool {
    let first = &run[0];
    let is_set_apart = first.starts_line || first.looks.is_bold;
    let ends_in_mate = run.last().is_some_and(|last| last.sign == Some(Sign::Mate));
    let is_labelled = !first.labels.is_empty() && first.number.is_some_and(|ply| ply < 2);
    first.number.is_some()
        && !first.is_malformed
        && (is_set_apart && first.looks.is_displayed || is_labelled)
        && (ends_in_mate || is_labelled && is_set_apart || run.len() >= FEWEST_PLIES_OF_SOLUTION)
}

/// A game without moves that holds the runs in `gap` as its comment, if any is long or is
/// a solution.
fn lost_moves(book: &Book, gap: Range<usize>) -> Option<Game> {
    let Book { volume, notation, is_placed, .. } = *book;
    let mut runs = notation.unplaced_runs(is_placed, gap);
    runs.retain(|run| notation.words[run.start].depth == 0);
    let is_worth_reporting = |run: &Range<usize>| {
        run.len() >= FEWEST_LOST_PLIES || is_solution(&notation.words[run.clone()])
    };
    if !runs.iter().any(is_worth_reporting) {
        return None;
    }
    // Postcodes and the like.
    runs.retain(|run| run.len() > 1 || !notation.words[run.start].is_malformed);
    let spans = runs
        .iter()
        .map(|run| notation.words[run.start].extent.start..notation.words[run.end - 1].extent.end);
    let spans: Vec<Range<usize>> = spans.collect();
    let source = volume.pages[volume.page_at(spans.first()?.start)].source.clone();
    let texts: Vec<String> = spans.into_iter().map(|span| volume.prose(span)).collect();
    let name = format!("Page {}: moves without a position", source.page.unwrap_or(1));
    Some(Game {
        sources: vec![source],
        verdict: Verdict::Inconsistent,
        locale: book.language.letters[0].code().into(),
        tags: Tags::from([("ChapterName".into(), name)]),
        result: "*".into(),
        comment: format!("Not read: {}", texts.join(" … ")),
        reasons: vec![Reason::NoStartPosition],
        ..Game::default()
    })
}
