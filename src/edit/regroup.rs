//! Keeps corrections and tags with their own pages when scoresheets are joined or split.
//!
//! A joined game remembers the games that its pages were. When they part, each gets its own work
//! back. What was done in between goes to the pages that show the same game as the joined one.

use std::cmp::Reverse;

use super::game::set_tag;
use super::ids::PageId;
use super::main_line::{MainLine, assess};
use super::quote;
use super::record::{Origin, Record, Stored, Write};
use super::transfer::shared_plies;
use super::work::{Loose, Part, Work, renumber};
use crate::finding::error::{Error, Result};
use crate::finding::{Finding, Game, Ply};
use crate::read::options::Options;
use crate::read::sheet::{Copies, SheetPage};

/// The width of the beam when corrections are carried over. Nobody waits for it between two keys.
const WIDTH: usize = 300;
/// In a joined game, a move may stand this many plies from where one of its parts had it.
const LARGEST_SHIFT: usize = 4;

/// The pages of one game.
pub(crate) type Group = Vec<(PageId, SheetPage)>;

/// The game on a group of pages, as the ink alone has it.
struct Fresh {
    /// In the order of the game's sources.
    pages: Vec<PageId>,
    /// Those that open a game.
    first_pages: Vec<PageId>,
    copies: Copies,
    game: Game,
}

impl Fresh {
    fn read(options: &Options, mut group: Group) -> Self {
        group.sort_by(|(a, _), (b, _)| a.cmp(b));
        group.dedup_by(|(a, _), (b, _)| a == b);
        let openings = group.iter().filter(|(_, page)| page.opens_game);
        let first_pages = openings.map(|(id, _)| id.clone()).collect();
        let (ids, pages): (Vec<PageId>, Vec<SheetPage>) = group.into_iter().unzip();
        let copies = Copies::new(options, &pages);
        let pages = copies.order().iter().map(|&index| ids[index].clone()).collect();
        Self { pages, first_pages, game: copies.first_reading(), copies }
    }

    /// Whether two thirds of the shorter game are the same.
    fn is_like(&self, other: &Game) -> bool {
        let shorter = self.game.moves.len().min(other.moves.len());
        shorter > 0 && 3 * shared_plies(&self.game, other) >= 2 * shorter
    }
}

/// The game on a `group` of pages that nobody has worked on.
pub(crate) fn read(options: &Options, group: Group, origin: Origin) -> Record {
    let Fresh { pages, game, .. } = Fresh::read(options, group);
    Record::new(origin, pages, Finding::Game(game))
}

/// Puts a game for each of `groups`, in their order, in place of the `earlier` entries that had
/// those pages. It fails if two games of one group were corrected to different moves.
pub(crate) fn regroup(
    options: &Options,
    earlier: &[Stored],
    groups: Vec<Group>,
    origin: Origin,
) -> Result<Vec<Write>> {
    let parts: Vec<Part> = earlier.iter().flat_map(|stored| parts_of(&stored.record)).collect();
    let read = |group: Group| {
        let has = |page: &PageId| group.iter().any(|(id, _)| id == page);
        let started = parts.iter().rfind(|part| part.game.start.is_some() && has(&part.pages[0]));
        let start = started.map(|part| part.game.position_before(0)).or(options.start.clone());
        Fresh::read(&Options { start, ..options.clone() }, group)
    };
    let readings: Vec<Fresh> = groups.into_iter().map(read).collect();

    let mut unclaimed: Vec<&Stored> = earlier.iter().collect();
    unclaimed.sort_by_key(|stored| (!stored.record.work.is_edited, stored.id));
    let mut writes = Vec::new();
    for fresh in &readings {
        let inheritance = Inheritance::new(fresh, &readings, &parts);
        let record = inheritance.into_record(origin, earlier.len() == 1 && readings.len() == 1)?;
        let heir_of = unclaimed.iter().position(|old| fresh.pages.contains(&old.record.pages[0]));
        let target = heir_of.map(|index| unclaimed.remove(index).target());
        writes.push(Write { target, record: Some(record) });
    }
    writes.extend(unclaimed.iter().map(|old| Write { target: Some(old.target()), record: None }));
    Ok(writes)
}

/// The edited games that a record's pages have been, oldest first, and then the record itself.
fn parts_of(record: &Record) -> Vec<Part> {
    let mut work = record.work.clone();
    let mut parts = std::mem::take(&mut work.parts);
    if let (Finding::Game(scanned), Finding::Game(game)) = (&record.scanned, &record.current)
        && (work.is_corrected || !work.tags.is_empty())
    {
        let (pages, scanned_length) = (record.pages.clone(), scanned.moves.len());
        parts.push(Part { pages, game: game.clone(), scanned_length, work });
    }
    parts
}

fn is_within(pages: &[PageId], others: &[PageId]) -> bool {
    pages.iter().all(|page| others.contains(page))
}

/// The work that passes to one new game.
struct Inheritance<'a> {
    fresh: &'a Fresh,
    /// The latest games that had only pages of this one, the most corrected first.
    own: Vec<Part>,
    /// What was done while these pages were joined with others, oldest first.
    later: Vec<Part>,
    /// What the new game remembers.
    remembered: Vec<Part>,
}

impl<'a> Inheritance<'a> {
    fn new(fresh: &'a Fresh, all: &[Fresh], parts: &[Part]) -> Self {
        let mut inheritance =
            Self { fresh, own: Vec::new(), later: Vec::new(), remembered: Vec::new() };
        for (index, part) in parts.iter().enumerate() {
            if is_within(&part.pages, &fresh.pages) {
                inheritance.own.retain(|older| !is_within(&older.pages, &part.pages));
                inheritance.own.push(part.clone());
                if part.pages.len() < fresh.pages.len() {
                    inheritance.remembered.push(part.clone());
                }
            } else if part.pages.iter().any(|page| fresh.pages.contains(page)) {
                let is_like_none = !all.iter().any(|any| any.is_like(&part.game));
                if fresh.is_like(&part.game) || is_like_none && fresh.pages.contains(&part.pages[0])
                {
                    inheritance.later.push(without_earlier_work(part, &parts[..index]));
                }
            }
        }
        let confirmed = |part: &Part| part.game.moves.iter().filter(|ply| ply.confirmed).count();
        inheritance.own.sort_by_key(|part| Reverse(confirmed(part)));
        inheritance
    }

    fn into_record(self, origin: Origin, is_ink_new: bool) -> Result<Record> {
        let Fresh { pages, game: scanned, .. } = self.fresh;
        let mut record = Record::new(origin, pages.clone(), Finding::Game(scanned.clone()));
        let has_later_moves =
            self.later.iter().any(|part| part.game.moves.iter().any(Ply::is_personal));
        let (mut game, mut work) = match &self.own[..] {
            [same] if same.pages == *pages && !has_later_moves && !is_ink_new => {
                (same.game.clone(), same.work.clone())
            }
            _ => self.corrected()?,
        };
        for part in self.own.iter().rev().chain(&self.later) {
            work.tags.extend(part.work.tags.clone());
        }
        for (name, value) in &work.tags {
            set_tag(&mut game, name, value);
        }
        assess(&mut game);
        work.is_edited = !self.own.is_empty() || !self.later.is_empty();
        work.is_removed = false;
        record.work = Work { parts: self.remembered, ..work };
        record.current = Finding::Game(game);
        Ok(record)
    }

    /// The fresh game under all corrections that hold for it.
    fn corrected(&self) -> Result<(Game, Work)> {
        let (mut game, mut work) = (self.fresh.game.clone(), Work::default());
        let mut line: Vec<Loose> = Vec::new();
        for (index, part) in self.own.iter().chain(&self.later).enumerate() {
            // Corrections count from the first move, so those made without its page mean nothing.
            let first_pages = &self.fresh.first_pages;
            let had_the_start =
                first_pages.is_empty() || part.pages.iter().any(|page| first_pages.contains(page));
            if !had_the_start || !part.work.is_corrected {
                continue;
            }
            let own_line = self.line_of(part, &mut work);
            if work.is_corrected {
                overlay(&mut line, own_line, index >= self.own.len())?;
            } else {
                // An end that only confirmed the last written move must not shut out a further page.
                work.is_ended = part.work.is_ended
                    && own_line.len() >= part.game.moves.len()
                    && part.game.moves.len() < part.scanned_length;
                work.is_corrected = true;
                line = own_line;
            }
        }
        let is_read_so = |(index, loose): (usize, &Loose)| {
            let own = game.moves.get(index);
            !loose.ply.is_personal() || own.is_some_and(|own| own.san == loose.ply.san)
        };
        if line.iter().enumerate().all(is_read_so) && !work.is_ended && work.deleted.is_empty() {
            for (ply, Loose { ply: old, .. }) in game.moves.iter_mut().zip(&line) {
                ply.annotate_like(old);
                if old.confirmed {
                    ply.confirm();
                }
            }
        } else {
            for (Loose { ply: old, .. }, ply) in line.iter_mut().zip(&game.moves) {
                if old.places.is_empty() && old.san == ply.san {
                    old.places.clone_from(&ply.places);
                }
            }
            let copies = Some(&self.fresh.copies);
            MainLine { game: &mut game, work: &mut work, copies, width: Some(WIDTH) }
                .refit(0, &line);
        }
        quote::check_variations(&mut game, &mut work);
        Ok((game, work))
    }

    /// The moves of `part` up to the first that is written only on other pages, with their places
    /// on these. Its deleted moves are added to `work`.
    fn line_of(&self, part: &Part, work: &mut Work) -> Vec<Loose> {
        let new_source = |source: usize| {
            self.fresh.pages.iter().position(|page| Some(page) == part.pages.get(source))
        };
        let (mut game, mut own) = (part.game.clone(), part.work.clone());
        let leftover = quote::take_leftover(&mut game, &mut own);
        let mut line = [Loose::all(&game.moves, &game.state_before(0)), leftover].concat();
        let is_lost = |ply: &Ply| {
            !ply.places.is_empty() && ply.places.iter().all(|at| new_source(at.source).is_none())
        };
        line.truncate(line.iter().position(|loose| is_lost(&loose.ply)).unwrap_or(line.len()));
        for loose in &mut line {
            renumber(&mut loose.ply.places, &new_source);
        }
        for mut deleted in own.deleted {
            renumber(&mut deleted.places, &new_source);
            work.deleted.push(deleted);
        }
        line
    }
}

/// `part` without what it has only taken over from the `earlier` games on some of its pages.
fn without_earlier_work(part: &Part, earlier: &[Part]) -> Part {
    let mut part = part.clone();
    for inner in earlier.iter().filter(|inner| is_within(&inner.pages, &part.pages)) {
        part.work.tags.retain(|name, value| inner.work.tags.get(name) != Some(value));
        let was_deleted = |san| inner.work.deleted.iter().any(|deleted| deleted.san == san);
        part.work.deleted.retain(|deleted| !was_deleted(deleted.san));
        part.work.is_ended &= !inner.work.is_ended;
        part.work.leftover = None;
        for (index, ply) in part.game.moves.iter_mut().enumerate() {
            let nearby = inner.game.moves.iter().take(index + LARGEST_SHIFT + 1);
            for old in nearby.skip(index.saturating_sub(LARGEST_SHIFT)) {
                if old.san.san == ply.san.san {
                    ply.confirmed &= !old.confirmed;
                    if old.is_annotated() && old.comment == ply.comment {
                        (ply.comment, ply.nags, ply.variations) = Default::default();
                    }
                }
            }
        }
    }
    part
}

/// Lays the moves that a person has worked on in `other` over `line`.
fn overlay(line: &mut Vec<Loose>, other: Vec<Loose>, is_later: bool) -> Result<()> {
    let count = other.iter().rposition(|loose| loose.ply.is_personal()).map_or(0, |last| last + 1);
    for (index, theirs) in other.into_iter().take(count).enumerate() {
        let Some(own) = line.get_mut(index) else {
            line.push(theirs);
            continue;
        };
        let differs = own.ply.san.san != theirs.ply.san.san;
        if theirs.ply.confirmed && differs {
            if own.ply.confirmed && !is_later {
                return Err(Error::Invalid(format!(
                    "one was corrected to {} {} where the other has {}; undo either first",
                    own.number, own.ply.san, theirs.ply.san
                )));
            }
            (own.ply.san, own.squares) = (theirs.ply.san, theirs.squares);
        }
        if theirs.ply.confirmed {
            own.ply.confirm();
        }
        if theirs.ply.is_annotated() && own.ply.comment != theirs.ply.comment {
            own.ply.annotate_like(&theirs.ply);
        }
    }
    Ok(())
}
