//! Fills in a game's tags and result from its pairing.

use crate::finding::{Game, Reason, Tags};
use crate::read::players::{Assigned, IDENTIFYING, Players, identifying};
use crate::read::sheet::page::SheetPage;
use crate::read::sheet::tags;

/// A pairing gives these only to a game that has none.
const DEFAULTS: [&str; 2] = ["Event", "Site"];
/// Tags of a PGN of pairings that are about the moves that it had, if any.
const ABOUT_MOVES: [&str; 5] = ["PlyCount", "ECO", "Opening", "Variation", "Annotator"];

/// Gives `game`, which stands on `pages`, what its pairing says. `given` tags are a person's, and stay.
pub(crate) fn complete(
    game: &mut Game,
    players: &Players,
    assigned: Assigned,
    pages: &[&SheetPage],
    given: &Tags,
) {
    let pairing = &players.pairings()[assigned.pairing];
    let is_about_the_result =
        |reason: &Reason| matches!(reason, Reason::PairingDiffers { tag, .. } if tag == "Result");
    let had_disputed_result = game.reasons.iter().any(is_about_the_result);
    game.reasons.retain(|reason| !reason.is_about_the_pairing());
    for side in ["White", "Black"] {
        // The rating and the title of an earlier pairing's player go with that name.
        if !given.contains_key(side) && game.tags.get(side) != pairing.get(side) {
            game.tags.retain(|name, _| !name.starts_with(side) || given.contains_key(name));
        }
    }
    for (name, value) in pairing {
        let is_kept = DEFAULTS.contains(&name.as_str()) && game.tags.contains_key(name);
        let is_a_tag = name != "Result" && !ABOUT_MOVES.contains(&name.as_str());
        if is_a_tag && !is_kept && !given.contains_key(name) {
            game.tags.insert(name.clone(), value.clone());
        }
    }
    game.unsure_tags.retain(|name, _| !pairing.contains_key(name));
    if !assigned.is_sure {
        let [white, black] = ["White", "Black"].map(|side| pairing[side].clone());
        game.reasons.push(Reason::UnclearPairing { white, black });
    }
    let own = on_sheet(game, players, pages);
    // The pairings' result is the official one. Only a mate or a stalemate overrules it.
    if let Some(listed) = pairing.get("Result").filter(|_| !given.contains_key("Result")) {
        game.result = game.outcome().unwrap_or_else(|| listed.clone());
    } else if had_disputed_result && !given.contains_key("Result") {
        // It came from earlier pairings, which no longer vouch for it.
        game.result = own.get("Result").map_or("*", String::as_str).into();
    }
    for tag in IDENTIFYING.into_iter().chain(["Result"]).filter(|&tag| !given.contains_key(tag)) {
        if let Some((sheet, listed)) = identifying(&own, tag).zip(identifying(pairing, tag))
            && sheet != listed
        {
            let (tag, sheet, pairings) = (tag.into(), sheet.into(), listed.into());
            game.reasons.push(Reason::PairingDiffers { tag, sheet, pairings });
        }
    }
}

/// Takes back what a pairing has given, if that was not sure.
pub(crate) fn withdraw(game: &mut Game, players: &Players, pages: &[&SheetPage], given: &Tags) {
    if !game.reasons.iter().any(|reason| matches!(reason, Reason::UnclearPairing { .. })) {
        return;
    }
    game.reasons.retain(|reason| !reason.is_about_the_pairing());
    let is_of_the_pairing =
        |name: &str| IDENTIFYING.iter().chain(&["Date"]).any(|start| name.starts_with(start));
    game.tags.retain(|name, _| given.contains_key(name) || !is_of_the_pairing(name));
    let mut own = on_sheet(game, players, pages);
    let result = own.shift_remove("Result").unwrap_or("*".into());
    if !given.contains_key("Result") {
        game.result = result;
    }
    game.tags.extend(own.into_iter().filter(|(name, _)| !given.contains_key(name)));
}

/// The tags and the result that the sheet itself plainly gives.
fn on_sheet(game: &Game, players: &Players, pages: &[&SheetPage]) -> Tags {
    let mut own = Game { result: game.outcome().unwrap_or("*".into()), ..Game::default() };
    tags::add(&mut own, pages.iter().flat_map(|page| &page.header), players);
    if own.result != "*" {
        own.tags.insert("Result".into(), own.result);
    }
    own.tags
}
