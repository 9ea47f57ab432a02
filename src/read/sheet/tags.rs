//! Turns the ink of header fields into PGN tags. An unsure value is kept apart from the known ones.

use super::page::Field;
use crate::finding::tags::date;
use crate::finding::{Game, sure};
use crate::nn::ctc::{Alphabet, Lattice};
use crate::read::players::Players;

const RESULTS: [(&str, &[&str]); 3] = [
    ("1-0", &["1-0", "1:0"]),
    ("0-1", &["0-1", "0:1"]),
    ("1/2-1/2", &["1/2", "1/2-1/2", "1/2:1/2", "Draw", "draw", "Remis", "Remise", "Tablas"]),
];
/// A result or a number that is less likely than this is not even offered as unsure.
const PLAUSIBLE_RESULT: f64 = 0.3;
const PLAUSIBLE_NUMBER: f64 = 0.02;
/// Rounds and boards are numbered below this.
const NUMBER_LIMIT: u32 = 300;
/// The most that a letter of the right name may cost on average. More would match unlisted players.
const DEAREST_LETTER: f64 = 2.6;
/// How much less the right name must cost than the next: odds of about a thousand to one.
const NAME_LEAD: f64 = 7.0;
/// A part of a name that is shorter than this matches too much to stand for the whole.
const SHORTEST_NAME_PART: usize = 4;

/// What a field says.
struct Value {
    text: String,
    is_sure: bool,
}

impl Value {
    fn sure(text: String) -> Self {
        Self { text, is_sure: true }
    }

    fn unsure(text: String) -> Self {
        Self { text, is_sure: false }
    }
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
    players.complete(&mut game.tags);
    game.unsure_tags.retain(|tag, _| !game.tags.contains_key(tag));
}

fn value(Field { tag, ink, .. }: &Field, players: &Players) -> Option<Value> {
    let text = ink.text(Alphabet::ink());
    if text.is_empty() {
        return None;
    }
    match tag.as_str() {
        "Result" => result(ink),
        "Round" | "Board" => number(ink),
        "Date" => match date(&text) {
            Some(date) if ink.clarity(Alphabet::ink()) >= sure::HEADER_FIELD => {
                Some(Value::sure(date))
            }
            _ => Some(Value::unsure(text)),
        },
        "White" | "Black" => match listed_name(ink, players) {
            Some(name) => Some(Value::sure(name.into())),
            None => Some(Value::unsure(as_word(&text))),
        },
        _ => Some(Value::unsure(as_word(&text))),
    }
}

fn result(ink: &Lattice) -> Option<Value> {
    for (result, spellings) in RESULTS {
        let probability: f64 =
            spellings.iter().map(|spelling| ink.probability(spelling, Alphabet::ink())).sum();
        if probability > PLAUSIBLE_RESULT {
            return Some(Value { text: result.into(), is_sure: probability >= sure::HEADER_FIELD });
        }
    }
    None
}

/// The likeliest number. Only numbers compete, since a `1` is easily taken for a stroke or a letter.
fn number(ink: &Lattice) -> Option<Value> {
    let odds: Vec<(u32, f64)> = (1..NUMBER_LIMIT)
        .map(|number| (number, ink.probability(&number.to_string(), Alphabet::ink())))
        .collect();
    let total: f64 = odds.iter().map(|(_, probability)| probability).sum();
    let (best, probability) = odds.into_iter().max_by(|(_, a), (_, b)| a.total_cmp(b))?;
    if probability <= PLAUSIBLE_NUMBER {
        return None;
    }
    let share = probability / (total + PLAUSIBLE_NUMBER);
    Some(Value { text: best.to_string(), is_sure: share >= sure::HEADER_FIELD })
}

/// `text` as a capitalised word. The model has one class for `0` and `o`, and one for each letter
/// whose cases look alike.
fn as_word(text: &str) -> String {
    let text = text.replace('0', "o");
    let mut letters = text.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters.flat_map(char::to_lowercase)).collect()
}

/// How well a listed name explains some ink, in the form that explains it best.
struct NameFit<'a> {
    name: &'a str,
    cost: f64,
    letters: usize,
}

/// The listed player whose name explains the ink far better than any other's.
fn listed_name<'a>(ink: &Lattice, players: &'a Players) -> Option<&'a str> {
    let mut fits: Vec<NameFit> = players.names().iter().map(|name| name_fit(ink, name)).collect();
    fits.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let best = fits.first()?;
    let leads = fits.get(1).is_none_or(|next| next.cost - best.cost > NAME_LEAD);
    (leads && best.cost < DEAREST_LETTER * best.letters as f64).then_some(best.name)
}

fn name_fit<'a>(ink: &Lattice, name: &'a str) -> NameFit<'a> {
    let mut best = NameFit { name, cost: f64::INFINITY, letters: 0 };
    for form in written_forms(name).into_iter().flat_map(|form| [form.to_uppercase(), form]) {
        let cost = -ink.probability(&form, Alphabet::ink()).ln();
        if cost < best.cost {
            best = NameFit { name, cost, letters: form.chars().count() };
        }
    }
    best
}

/// How a name may be written, without spaces: whole and starting at any part, or one part alone.
fn written_forms(name: &str) -> Vec<String> {
    let parts: Vec<&str> = name.split([' ', ',']).filter(|part| !part.is_empty()).collect();
    let whole = (0..parts.len()).map(|first| parts[first..].concat() + &parts[..first].concat());
    let alone = parts.iter().filter(|part| part.chars().count() >= SHORTEST_NAME_PART);
    whole.chain(alone.map(|&part| part.to_owned())).collect()
}
