//! Turns the ink of header fields into PGN tags. An unsure value is kept apart from the known ones.

use super::page::{Field, RESULTS};
use super::{dates, names};
use crate::finding::{Game, sure};
use crate::nn::ctc::{Alphabet, Lattice};
use crate::read::players::Players;

/// How well ink that is no result, number or date at all would spell one. A value must beat this.
const NO_RESULT: f64 = 0.01;
const NO_NUMBER: f64 = 0.007;
const NO_DATE: f64 = 1e-4;
/// A value that is less likely than this is not even offered as unsure.
const PLAUSIBLE: f64 = 0.4;
/// Nor is a word whose characters are less clear than this on average.
const LEGIBLE: f64 = 0.85;
/// Rounds and boards are numbered below this.
const NUMBER_LIMIT: usize = 1000;
/// Digits that are less likely than this begin no number.
const FAINTEST_NUMBER: f64 = 1e-7;
/// Few events have more rounds than this, and how much rarer each higher number is.
const USUAL_ROUNDS: usize = 14;
const LATE_ROUND: f64 = 0.02;
/// The same for boards.
const USUAL_BOARDS: usize = 99;
const LATE_BOARD: f64 = 0.1;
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

fn value(field: &Field, players: &Players) -> Option<Value> {
    match field.tag.as_str() {
        "Result" => {
            let results =
                RESULTS.map(|(result, spelled)| (result.into(), field.probability(spelled)));
            likeliest(results, NO_RESULT)
        }
        "Round" | "Board" => {
            let numbers = probabilities_of_numbers(field).into_iter().enumerate();
            likeliest(numbers.map(|(number, own)| (number.to_string(), own)), NO_NUMBER)
        }
        "Date" => day(field),
        "White" | "Black" => listed_name(field, players).or_else(|| word(field)),
        "Event" => word(field),
        _ => None,
    }
}

/// The likeliest of some values, against each other and against ink that is `none` of them.
fn likeliest(values: impl IntoIterator<Item = (String, f64)>, none: f64) -> Option<Value> {
    let values: Vec<(String, f64)> = values.into_iter().collect();
    let total = none + values.iter().map(|(_, probability)| probability).sum::<f64>();
    let (text, probability) = values.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
    let share = probability / total;
    log::trace!("a field reads {text} with the probability {share:.3}, of {total:.4}");
    (share > PLAUSIBLE).then_some(Value { text, is_sure: share >= sure::HEADER_FIELD })
}

/// The probability of each number from 0 on, with or without a leading zero. Only numbers compete,
/// since a `1` is easily taken for a stroke or a letter.
pub(super) fn probabilities_of_numbers(field: &Field) -> Vec<f64> {
    let digits = field.as_digits();
    let mut probabilities = vec![0.0; NUMBER_LIMIT];
    for ink in &digits.views {
        let share = 1.0 / digits.views.len() as f64;
        let mut begun = vec![(0, ink.start(0.0)), (0, ink.prefix("0", Alphabet::ink()))];
        probabilities[0] += share * begun[1].1.probability();
        while let Some((number, prefix)) = begun.pop() {
            for (digit, class) in Alphabet::ink().encode("0123456789").into_iter().enumerate() {
                let longer = 10 * number + digit;
                if (1..NUMBER_LIMIT).contains(&longer) && prefix.as_beginning() > FAINTEST_NUMBER {
                    let prefix = ink.extend(&prefix, class);
                    probabilities[longer] += share * prefix.probability();
                    begun.push((longer, prefix));
                }
            }
        }
    }
    let (usual, rarity) =
        if field.tag == "Round" { (USUAL_ROUNDS, LATE_ROUND) } else { (USUAL_BOARDS, LATE_BOARD) };
    for probability in &mut probabilities[usual + 1..] {
        *probability *= rarity;
    }
    probabilities
}

/// The date. If its day and month could be either way round, only its year is known.
fn day(field: &Field) -> Option<Value> {
    let mut days = dates::probabilities(&field.as_digits());
    let best = likeliest(days.clone(), NO_DATE)?;
    let [year, month, day] = best.text.split('.').collect::<Vec<_>>()[..] else { return None };
    let swapped = format!("{year}.{day}.{month}");
    if swapped == best.text || days.get(&swapped).is_none_or(|&own| 2.0 * own < days[&best.text]) {
        return Some(best);
    }
    let both = [&best.text, &swapped].into_iter().filter_map(|date| days.remove(date)).sum();
    days.insert(format!("{year}.??.??"), both);
    likeliest(days, NO_DATE)
}

/// The clearest reading, unless it is a mere guess. The model has one class for `0` and `o`, and
/// one for each letter whose cases look alike.
fn word(field: &Field) -> Option<Value> {
    let clarity = |ink: &&Lattice| ink.clarity(Alphabet::ink());
    let ink = field.views.iter().max_by(|a, b| clarity(a).total_cmp(&clarity(b)))?;
    let text = names::capitalised(&ink.text(Alphabet::ink()).replace('0', "o"));
    let is_legible = text.len() > 1 && clarity(&ink) >= LEGIBLE.powi(text.len() as i32);
    let is_a_word = text.chars().all(|symbol| symbol.is_ascii_alphabetic());
    (is_legible && is_a_word).then_some(Value { text, is_sure: false })
}

/// The listed player whose name explains the ink best. It is sure if no other comes near.
fn listed_name(field: &Field, players: &Players) -> Option<Value> {
    let mut fits: Vec<(f64, &String)> =
        players.names().iter().map(|name| (names::log_odds(field, name), name)).collect();
    fits.sort_by(|a, b| b.0.total_cmp(&a.0));
    let &(odds, name) = fits.first()?;
    let leads = fits.get(1).is_none_or(|&(next, _)| odds - next > NAME_LEAD);
    (odds > PLAUSIBLE_NAME)
        .then(|| Value { text: name.clone(), is_sure: leads && odds > RIGHT_NAME })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn field(tag: &str, text: &str) -> Field {
        Field::new(tag, vec![Lattice::of_text(text, Alphabet::ink())], None)
    }

    fn offered(field: &Field) -> Option<String> {
        value(field, &Players::default()).map(|value| value.text)
    }

    #[test]
    fn an_unreadable_guess_is_not_offered() {
        assert_eq!(offered(&field("Date", "ea1202.22P")), None);
        assert_eq!(offered(&field("White", "Ma4c:S")), None);
        assert_eq!(offered(&field("White", "M0rphy")).unwrap(), "Morphy");
    }

    #[test]
    fn a_date_is_read_as_people_write_it() {
        for text in
            ["28.3.26", "3/28/2026", "28-03-2026", "2026-03-28", "March28th2026", "28mars26"]
        {
            assert_eq!(offered(&field("Date", text)).unwrap(), "2026.03.28", "{text}");
        }
        assert_eq!(offered(&field("Date", "0ct06er24+h1960")).unwrap(), "1960.10.24");
        let either_way = field("Date", "3/4/2026");
        assert_eq!(offered(&either_way).unwrap(), "2026.??.??");
        assert_eq!(offered(&Field { is_day_first: true, ..either_way }).unwrap(), "2026.04.03");
    }
}
