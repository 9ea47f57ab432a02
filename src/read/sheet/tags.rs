//! Turns the ink of header fields into PGN tags. An unsure value is kept apart from the known ones.

use super::header::Field;
use crate::finding::Game;
use crate::finding::sure;
use crate::finding::tags::date;
use crate::nn::ctc::{Alphabet, Lattice};
use crate::read::players::Players;

const RESULTS: [(&str, &[&str]); 3] = [
    ("1-0", &["1-0", "1:0"]),
    ("0-1", &["0-1", "0:1"]),
    ("1/2-1/2", &["1/2", "1/2-1/2", "1/2:1/2", "Draw", "draw", "Remis", "Remise", "Tablas"]),
];

/// Adds what `fields` say to `game`. Copies that disagree leave a value unsure.
pub(super) fn add<'a>(game: &mut Game, fields: impl Iterator<Item = &'a Field>, players: &Players) {
    let mut values: Vec<(&str, String, bool)> = fields
        .filter_map(|field| {
            value(field, players).map(|(value, sure)| (field.tag.as_str(), value, sure))
        })
        .collect();
    values.sort_by_key(|&(.., sure)| !sure);
    for (tag, value, sure) in &values {
        let disputed = values.iter().any(|(other_tag, other, other_sure)| {
            other_tag == tag && other != value && *other_sure
        });
        if *tag == "Result" && game.result != "*" {
            continue;
        } else if *tag == "Result" && *sure && !disputed {
            game.result.clone_from(value);
        } else if !game.tags.contains_key(*tag) {
            if *sure && !disputed { &mut game.tags } else { &mut game.unsure_tags }
                .entry((*tag).into())
                .or_insert_with(|| value.clone());
        }
    }
    players.complete(&mut game.tags);
    game.unsure_tags.retain(|tag, _| !game.tags.contains_key(tag));
}

fn value(Field { tag, ink }: &Field, players: &Players) -> Option<(String, bool)> {
    let alphabet = Alphabet::ink();
    let text = Some(ink.text(alphabet)).filter(|text| !text.is_empty())?;
    let is_clear = ink.probability(&text, alphabet) >= sure::HEADER_FIELD;
    match tag.as_str() {
        "Result" => {
            let odds = RESULTS.map(|(result, spellings)| {
                (
                    result,
                    spellings
                        .iter()
                        .map(|spelling| ink.probability(spelling, alphabet))
                        .sum::<f64>(),
                )
            });
            odds.into_iter()
                .find(|&(_, probability)| probability > 0.3)
                .map(|(result, probability)| (result.into(), probability >= sure::HEADER_FIELD))
        }
        "Round" | "Board" => number(ink),
        "Date" => Some(date(&text).filter(|_| is_clear).map_or((text, false), |date| (date, true))),
        "White" | "Black" => Some(
            listed_name(ink, players).map_or_else(|| (as_words(&text), false), |name| (name, true)),
        ),
        _ => Some((as_words(&text), false)),
    }
}

/// The likeliest number. Only numbers compete, since a `1` is easily taken for a stroke or a letter.
fn number(ink: &Lattice) -> Option<(String, bool)> {
    const PLAUSIBLE: f64 = 0.02;
    let odds: Vec<(String, f64)> = (1..300)
        .map(|number| number.to_string())
        .map(|text| (text.clone(), ink.probability(&text, Alphabet::ink())))
        .collect();
    let total: f64 = odds.iter().map(|(_, probability)| probability).sum();
    let (best, probability) = odds.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
    (probability > PLAUSIBLE)
        .then_some((best, probability / (total + PLAUSIBLE) >= sure::HEADER_FIELD))
}

/// The model has one class for `0` and `o`, and for letters whose cases look alike.
fn as_words(text: &str) -> String {
    text.chars()
        .enumerate()
        .flat_map(|(at, symbol)| {
            let letter = if symbol == '0' { 'o' } else { symbol };
            if at == 0 {
                letter.to_uppercase().collect::<Vec<_>>()
            } else {
                letter.to_lowercase().collect()
            }
        })
        .collect()
}

/// The listed player whose name explains the ink far better than any other's.
fn listed_name(ink: &Lattice, players: &Players) -> Option<String> {
    /// The most that a letter of the right name may cost on average, and its lead over the next name.
    const DEAREST: f64 = 2.6;
    const LEAD: f64 = 7.0;
    let fit = |name: &String| {
        let parts: Vec<&str> = name.split([' ', ',']).filter(|part| !part.is_empty()).collect();
        let turned = |by: usize| [&parts[by..], &parts[..by]].concat().concat();
        let forms = (0..parts.len()).map(turned).chain(
            parts.iter().filter(|part| part.chars().count() > 3).map(|&part| part.to_owned()),
        );
        let costs = forms
            .flat_map(|form| [form.to_uppercase(), form])
            .map(|form| (-ink.probability(&form, Alphabet::ink()).ln(), form.chars().count()));
        costs.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((f64::INFINITY, 0))
    };
    let mut fits: Vec<_> = players.names().iter().map(|name| (fit(name), name)).collect();
    fits.sort_by(|a, b| a.0.0.total_cmp(&b.0.0));
    let &((cost, length), name) = fits.first()?;
    (cost < DEAREST * length as f64 && fits.get(1).is_none_or(|((next, _), _)| next - cost > LEAD))
        .then(|| name.clone())
}
