//! The names and pairings that a file has given so far.

use super::values::{self, Outcome};
use crate::finding::{Tags, tags};

#[derive(Default)]
pub(super) struct Roll {
    pub names: Vec<String>,
    pub pairings: Vec<Tags>,
}

impl Roll {
    /// Adds a game, unless it was not played. Values that PGN does not allow are left out.
    pub fn add_pairing(&mut self, mut tags: Tags, outcome: Outcome) {
        tags.retain(|name, value| {
            let is_unknown = value.is_empty() || value.starts_with('?') || value == "-";
            let is_bye =
                matches!(name.as_str(), "White" | "Black") && values::person(value).is_none();
            !is_unknown && !is_bye && name != "Result" && tags::checked(name, value).is_ok()
        });
        self.names.extend(["White", "Black"].iter().filter_map(|side| tags.get(*side)).cloned());
        // The round 3.12 is the twelfth board of the third round.
        if let Some(board) = tags.get("Round").and_then(|round| round.split('.').nth(1))
            && let Ok(board) = board.parse::<u16>()
        {
            tags.entry("Board".into()).or_insert(board.to_string());
        }
        if let Outcome::Played(result) = outcome {
            tags.insert("Result".into(), result.into());
        }
        if outcome != Outcome::Forfeit && tags.contains_key("White") && tags.contains_key("Black") {
            self.pairings.push(tags);
        }
    }
}
