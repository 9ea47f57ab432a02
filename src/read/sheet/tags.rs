//! Turns the ink of header fields into PGN tags. An unsure value is kept apart from the known ones.

use super::names;
use super::page::Field;
use crate::finding::tags::date;
use crate::finding::{Game, sure};
use crate::nn::ctc::{Alphabet, Lattice};
use crate::read::players::Players;

pub(super) const RESULTS: [(&str, &[&str]); 3] = [
    ("1-0", &["1-0", "1:0"]),
    ("0-1", &["0-1", "0:1"]),
    ("1/2-1/2", &["1/2", "1/2-1/2", "1/2:1/2", "Draw", "draw", "Remis", "Remise", "Tablas"]),
];
/// A result or a number that is less likely than this is not even offered as unsure.
const PLAUSIBLE_RESULT: f64 = 0.3;
const PLAUSIBLE_NUMBER: f64 = 0.02;
/// Nor is a word or a date whose characters are less clear than this on average.
const LEGIBLE: f64 = 0.85;
/// Rounds and boards are numbered below this.
pub(super) const NUMBER_LIMIT: u32 = 1000;
/// The log-odds from which a listed name is offered, and taken. Less would match unlisted players.
const PLAUSIBLE_NAME: f64 = 0.0;
const RIGHT_NAME: f64 = 4.5;
/// How far the right name's log-odds must lead the next one's: about a thousand to one.
const NAME_LEAD: f64 = 7.0;

/// What a field says.
struct Value {
    text: String,
    is_sure: bool,
}

/// Adds what `fields` say to `game`. Copies that disagree leave a value unsure.
pub(crate) fn add<'a>(game: &mut Game, fields: impl Iterator<Item = &'a Field>, players: &Players) {
    let mut values: Vec<(&str, Value)> =
        fields.filter_map(|field| Some((field.tag.as_str(), value(field, players)?))).collect();
    values.sort_by_key(|(_, value)| !value.is_sure);
    for &(tag, ref value) in &values {
        let is_disputed = values.iter().any(|(other_tag, other)| {
            *other_tag == tag && other.is_sure && other.text != value.text
        });
        let is_result = tag == "Result";
        if is_result && game.result != "*" || game.tags.contains_key(tag) {
            continue;
        }
        if !value.is_sure || is_disputed {
            game.unsure_tags.entry(tag.into()).or_insert_with(|| value.text.clone());
        } else if is_result {
            game.result.clone_from(&value.text);
        } else {
            game.tags.insert(tag.into(), value.text.clone());
        }
    }
    game.unsure_tags.retain(|tag, _| !game.tags.contains_key(tag));
}

/// The result that `fields` plainly give, or `*`.
pub(super) fn written_result<'a>(fields: impl Iterator<Item = &'a Field>) -> String {
    let mut game = Game { result: "*".into(), ..Game::default() };
    add(&mut game, fields.filter(|field| field.tag == "Result"), &Players::default());
    game.result
}

fn value(Field { tag, ink, .. }: &Field, players: &Players) -> Option<Value> {
    match tag.as_str() {
        "Result" => result(ink),
        "Round" | "Board" => number(ink),
        "Date" => day(ink),
        "White" | "Black" => listed_name(ink, players).or_else(|| word(ink)),
        "Event" => word(ink),
        _ => None,
    }
}

pub(super) fn probability_of_any(ink: &Lattice, spellings: &[&str]) -> f64 {
    spellings.iter().map(|spelling| ink.probability(spelling, Alphabet::ink())).sum()
}

fn result(ink: &Lattice) -> Option<Value> {
    for (result, spellings) in RESULTS {
        let probability = probability_of_any(ink, spellings);
        if probability > PLAUSIBLE_RESULT {
            return Some(Value { text: result.into(), is_sure: probability >= sure::HEADER_FIELD });
        }
    }
    None
}

/// The probability that `ink` spells each number from 1 on, with or without a leading zero.
pub(super) fn probabilities_of_numbers(ink: &Lattice) -> Vec<f64> {
    let spelled = |number| probability_of_any(ink, &[&format!("{number}"), &format!("0{number}")]);
    (1..NUMBER_LIMIT).map(spelled).collect()
}

/// The likeliest number. Only numbers compete, since a `1` is easily taken for a stroke or a letter.
fn number(ink: &Lattice) -> Option<Value> {
    let probabilities = probabilities_of_numbers(ink);
    let total: f64 = probabilities.iter().sum();
    let (probability, best) =
        probabilities.into_iter().zip(1..).max_by(|a, b| a.0.total_cmp(&b.0))?;
    let is_sure = probability / (total + PLAUSIBLE_NUMBER) >= sure::HEADER_FIELD;
    (probability > PLAUSIBLE_NUMBER).then(|| Value { text: u32::to_string(&best), is_sure })
}

/// The likeliest text, unless it is a mere guess.
fn legible_text(ink: &Lattice) -> Option<String> {
    let text = ink.text(Alphabet::ink());
    let length = text.chars().count() as i32;
    (length > 1 && ink.clarity(Alphabet::ink()) >= LEGIBLE.powi(length)).then_some(text)
}

fn day(ink: &Lattice) -> Option<Value> {
    let text = legible_text(ink)?;
    if let Some(date) = date(&text) {
        return Some(Value {
            text: date,
            is_sure: ink.clarity(Alphabet::ink()) >= sure::HEADER_FIELD,
        });
    }
    let numbers: Option<Vec<u8>> =
        text.split(['.', '/', '-']).map(|part| part.parse().ok()).collect();
    // A year of two digits leaves the century open.
    (numbers?.len() == 3).then_some(Value { text, is_sure: false })
}

/// The model has one class for `0` and `o`, and one for each letter whose cases look alike.
fn word(ink: &Lattice) -> Option<Value> {
    let text = names::capitalised(&legible_text(ink)?.replace('0', "o"));
    text.chars()
        .all(|symbol| symbol.is_ascii_alphabetic())
        .then_some(Value { text, is_sure: false })
}

/// The listed player whose name explains the ink best. It is sure if no other comes near.
fn listed_name(ink: &Lattice, players: &Players) -> Option<Value> {
    let mut fits: Vec<(f64, &String)> =
        players.names().iter().map(|name| (names::log_odds(ink, name), name)).collect();
    fits.sort_by(|a, b| b.0.total_cmp(&a.0));
    let &(odds, name) = fits.first()?;
    let leads = fits.get(1).is_none_or(|&(next, _)| odds - next > NAME_LEAD);
    (odds > PLAUSIBLE_NAME)
        .then(|| Value { text: name.clone(), is_sure: leads && odds > RIGHT_NAME })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unreadable_guess_is_not_offered() {
        let offered = |tag: &str, text: &str| {
            let ink = Lattice::of_text(text, Alphabet::ink());
            let field = Field { tag: tag.into(), ink, corners: None };
            value(&field, &Players::default()).map(|value| value.text)
        };
        assert_eq!(offered("Date", "ea1202.22P"), None);
        assert_eq!(offered("White", "Ma4c:S"), None);
        assert_eq!(offered("Date", "3-3-24").as_deref(), Some("3-3-24"));
        assert_eq!(offered("White", "M0rphy").as_deref(), Some("Morphy"));
    }
}
