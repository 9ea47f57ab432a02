//! A round of a tournament: its pairings and their games, for the page.

use crate::{Players, Summary, Tags};
use serde_json::{Value, json};

/// The names, and each pairing with the entries that are its game.
pub fn view(players: &Players, entries: &[Summary]) -> Value {
    let mut games = vec![Vec::new(); players.pairings().len()];
    for entry in entries.iter().filter(|entry| !entry.is_removed) {
        if let Some(index) = players.pairing_of(&entry.tags) {
            games[index].push(entry.id);
        }
    }
    let pairing = |(tags, entries): (&Tags, Vec<i64>)| {
        let mut tags = tags.clone();
        let result = tags.shift_remove("Result");
        json!({ "tags": tags, "result": result, "entries": entries })
    };
    let pairings: Value = players.pairings().iter().zip(games).map(pairing).collect();
    json!({ "names": players.names(), "pairings": pairings })
}
