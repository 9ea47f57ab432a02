//! A round of a tournament: which games are in, and in what order they are published.

use scanmate::{Entry, Finding, Options, Players, Summary, Tags};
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
        tags.retain(|name, value| Options::default().set_tag(name, value).is_ok());
        json!({ "tags": tags, "entries": entries })
    };
    let pairings: Value = players.pairings().iter().zip(games).map(pairing).collect();
    json!({ "names": players.names(), "pairings": pairings })
}

/// Puts the games that have a board first, by round and board. The rest keep their order.
pub fn sort(entries: &mut [Entry]) {
    entries.sort_by_cached_key(|entry| {
        let Finding::Game(game) = &entry.finding else { return (true, None) };
        let numbers = |name: &str| -> Option<Vec<u32>> {
            game.tags.get(name)?.split('.').map(|part| part.parse().ok()).collect()
        };
        let place = numbers("Board").map(|board| (numbers("Round"), board));
        (place.is_none(), place)
    });
}
