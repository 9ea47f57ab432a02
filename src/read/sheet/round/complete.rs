//! Fills in a game's tags and result from its pairing.

use shakmaty::Position;

use crate::finding::{Game, Reason, Tags};
use crate::read::players::{Assigned, Players};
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
    if let Some(listed) = pairing.get("Result").filter(|_| !given.contains_key("Result")) {
        set_result(game, listed, pages);
    }
}

/// The pairings' result is the official one. Only a mate or a stalemate on the board overrules it.
fn set_result(game: &mut Game, listed: &str, pages: &[&SheetPage]) {
    let on_board = game.position_before(game.moves.len()).outcome().to_string();
    let own = if on_board == "*" {
        game.result = listed.into();
        tags::written_result(pages.iter().flat_map(|page| &page.header))
    } else {
        on_board
    };
    if own != "*" && own != listed {
        game.reasons.push(Reason::ResultDiffers { sheet: own, pairings: listed.into() });
    }
}
