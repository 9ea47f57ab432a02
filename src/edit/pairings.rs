//! Matches stored scoresheets with players and pairings that have come later.

use super::game::settle_pairing;
use super::ids::PageId;
use super::main_line::assess;
use super::record::{Record, Stored, Write};
use crate::finding::error::Result;
use crate::finding::{Finding, Game, Tags};
use crate::read::options::Options;
use crate::read::players::Assigned;
use crate::read::sheet::{SheetPage, round, tags};

/// The changes to `sheets`, whose pages `ink` gives.
pub(super) fn match_all(
    options: &Options,
    sheets: &[Stored],
    ink: &dyn Fn(&PageId) -> Result<SheetPage>,
) -> Result<Vec<Write>> {
    let pages_of = |old: &Stored| old.record.pages.iter().map(ink).collect::<Result<Vec<_>>>();
    let mut log_odds = Vec::new();
    for old in sheets {
        let given = given_tags(options, &old.record);
        let pages = pages_of(old)?;
        log_odds.push(round::log_odds(&options.players, &Vec::from_iter(&pages), &given));
    }
    let mut writes = Vec::new();
    for (old, assigned) in sheets.iter().zip(round::assign(&log_odds)) {
        let record = matched(options, &old.record, &Vec::from_iter(&pages_of(old)?), assigned);
        if record.game().map(header) != old.record.game().map(header) {
            writes.push(old.replaced_by(record));
        }
    }
    Ok(writes)
}

/// All that a pairing may change.
fn header(game: &Game) -> (&Tags, &str, Vec<String>) {
    let doubts = game.reasons.iter().filter(|reason| reason.is_about_the_pairing());
    (&game.tags, &game.result, doubts.map(ToString::to_string).collect())
}

fn given_tags(options: &Options, record: &Record) -> Tags {
    options.tags.clone().into_iter().chain(record.work.tags.clone()).collect()
}

/// The record as it would be, had its pages been read with these players.
fn matched(
    options: &Options,
    old: &Record,
    pages: &[&SheetPage],
    assigned: Option<Assigned>,
) -> Record {
    let given = given_tags(options, old);
    let mut record = old.clone();
    for finding in [&mut record.scanned, &mut record.current] {
        let Finding::Game(game) = finding else { continue };
        let before = game.clone();
        let fields = pages.iter().flat_map(|page| &page.header);
        let is_open = |tag: &str| matches!(tag, "White" | "Black") && !given.contains_key(tag);
        tags::add(game, fields.filter(|field| is_open(&field.tag)), &options.players);
        match assigned {
            Some(assigned) => round::complete(game, &options.players, assigned, pages, &given),
            None => round::withdraw(game, &options.players, pages, &given),
        }
        // A doubt that a person has dismissed does not come back with the same pairing.
        if game.tags == before.tags && game.result == before.result {
            game.reasons.retain(|own| !own.is_about_the_pairing() || before.reasons.contains(own));
        }
        settle_pairing(game, &old.work);
        assess(game);
    }
    record
}
