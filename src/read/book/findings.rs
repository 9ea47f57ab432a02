//! A book's findings in order: its games, the moves that fit no position, and lone diagrams.

use std::ops::Range;

use shakmaty::Position;

use super::builder::Book;
use super::game::BookGame;
use super::placement::{Part, Placement};
use super::section::{self, Section};
use super::word::Word;
use crate::finding::{Finding, Game, Reason, Tags, Verdict};

/// From the initial position, a line in a sentence is a game only if it has this many plies.
const FEWEST_PLIES_IN_PROSE: usize = 8;
/// A run of this many moves that fits no position is reported, so that it does not vanish.
const FEWEST_LOST_PLIES: usize = 6;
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
            || (stands_out || is_listed) && plies >= 2
    };
    placements.chunk_by(|_, next| !next.starts_game).filter(is_game).collect()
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
        if page.iter().all(|found| found.number.is_some()) {
            page.sort_by_key(|found| found.number);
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

/// A game without moves that holds the runs in `gap` as its comment, if any is long.
fn lost_moves(book: &Book, gap: Range<usize>) -> Option<Game> {
    let Book { volume, notation, is_placed, .. } = *book;
    let mut runs = notation.unplaced_runs(is_placed, gap);
    runs.retain(|run| notation.words[run.start].depth == 0);
    if runs.iter().all(|run| run.len() < FEWEST_LOST_PLIES) {
        return None;
    }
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
