//! The cells of a list of pairings, in the forms that PGN gives their values.

use time::{Date, Duration, Month};
use unicode_normalization::UnicodeNormalization;

use crate::finding::tags::{date, standard_date};
use crate::read::text::names::TITLES;

/// What stands in place of an opponent, in lower case.
const NOBODY: &str = "bye|not paired|unpaired|no opponent|spielfrei|nicht ausgelost|freilos|\
    exempt|non apparié|descanso|descansa|libre|no emparejado|sin emparejar|não emparceirado|\
    riposo|non abbinato|vrij|oneven|pauza|без пары|отдых";
/// A spreadsheet counts days from the end of 1899. These counts are the years 1954 to 2064.
const SPREADSHEET_DAYS: std::ops::Range<f64> = 20_000.0..60_000.0;

/// `text` with single ordinary spaces, and without invisible characters.
pub(super) fn tidy(text: &str) -> String {
    let visible =
        text.replace(['\u{200b}', '\u{feff}', '\u{ad}'], "").replace(char::is_control, " ");
    let spaced = visible.split_whitespace().collect::<Vec<_>>().join(" ");
    spaced.trim_matches(['"', '\'']).nfc().collect()
}

/// A number as it is written on a sheet: `3` for a spreadsheet's `03` or `3.0`.
pub(super) fn count(text: &str) -> String {
    let text: String = tidy(text).nfkc().collect();
    match text.replace(',', ".").parse::<f64>() {
        Ok(number) if number.fract() == 0.0 => number.to_string(),
        _ => text,
    }
}

/// A rating or an ID. Programs write 0 for none.
pub(super) fn positive_number(text: &str) -> Option<String> {
    let text = tidy(text.trim_matches(['(', ')', ' ']));
    let groups: Vec<&str> = text.split([',', '.', '\'', ' ']).collect();
    let has_thousands = groups[1..].iter().all(|group| group.len() == 3);
    let number = count(&if has_thousands { groups.concat() } else { text });
    number.parse::<u64>().is_ok_and(|number| number > 0).then_some(number)
}

pub(super) fn title(text: &str) -> Option<&'static str> {
    TITLES.into_iter().find(|title| title.eq_ignore_ascii_case(text.trim()))
}

/// A player as a cell names them: `GM Tal, Mikhail (2700)`.
pub(super) struct Person {
    pub name: String,
    pub title: Option<&'static str>,
    pub rating: Option<String>,
}

/// `None` if the cell is empty, or stands for a bye.
pub(super) fn person(text: &str) -> Option<Person> {
    let text = tidy(text);
    let first_word = text.split(' ').next().unwrap_or_default();
    let title = TITLES.into_iter().find(|&title| title == first_word);
    // Swiss-Manager marks a fixed board with `*)`.
    let mut name = text[title.map_or(0, str::len)..].trim_end_matches("*)").trim();
    let mut rating = None;
    // In brackets stand a rating, points or a starting number.
    while let Some((before, inside)) = name.strip_suffix(')').and_then(|rest| rest.rsplit_once('('))
        && inside.contains(|symbol: char| symbol.is_ascii_digit())
    {
        let first = inside.split_whitespace().next().and_then(positive_number);
        rating = rating.or(first.filter(|number| number.len() == 4));
        name = before.trim_end();
    }
    let bare = name.trim_matches(|symbol: char| !symbol.is_alphabetic()).to_lowercase();
    let is_somebody = !bare.is_empty() && NOBODY.split('|').all(|nobody| nobody != bare);
    is_somebody.then(|| Person { name: name.into(), title, rating })
}

/// What a list says of a game's end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Outcome {
    Played(&'static str),
    /// The game was not played, so it has no sheet.
    Forfeit,
    Unknown,
}

pub(super) fn outcome(text: &str) -> Outcome {
    let text = tidy(text).to_lowercase().replace(' ', "").replace([':', '–', '—', '−'], "-");
    match text.replace("1/2", "½").replace("0.5", "½").replace("0,5", "½").as_str() {
        "1-0" => Outcome::Played("1-0"),
        "0-1" => Outcome::Played("0-1"),
        "½-½" | "½" | "=" | "=-=" | "x-x" | "draw" | "remis" | "remise" | "tablas" => {
            Outcome::Played("1/2-1/2")
        }
        "+--" | "--+" | "+-" | "-+" | "+/-" | "-/+" | "1f-0f" | "0f-1f" | "0f-0f" | "1-0f"
        | "0-1f" | "1-f" | "f-1" => Outcome::Forfeit,
        _ => Outcome::Unknown,
    }
}

/// A day as PGN has it. Where day and month could be either way round, only the year is known.
pub(super) fn day(text: &str) -> Option<String> {
    let text = tidy(text);
    if let Some(days) = text.parse::<f64>().ok().filter(|days| SPREADSHEET_DAYS.contains(days)) {
        let day =
            Date::from_calendar_date(1899, Month::December, 30).ok()? + Duration::days(days as i64);
        return Some(format!("{}.{:02}.{:02}", day.year(), u8::from(day.month()), day.day()));
    }
    let mut words = text.split([' ', 'T', ',', '(', ')']).filter(|word| word.len() > 4);
    date(&text).or_else(|| words.find_map(|word| standard_date(word).or_else(|| date(word))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_loses_what_stands_around_it() {
        let Person { name, title, rating } = person("GM  Tal, Mikhail (2700) (3½) *)").unwrap();
        assert_eq!((&*name, title, rating.as_deref()), ("Tal, Mikhail", Some("GM"), Some("2700")));
        assert_eq!(person("Im, Hana").unwrap().name, "Im, Hana");
        assert!(["", "BYE", "- spielfrei -", "0"].iter().all(|text| person(text).is_none()));
    }

    #[test]
    fn days_come_in_any_spelling() {
        for text in ["2026/03/15", "15.3.2026", "46096", "2026-03-15T10:00", "on 3/15/2026 at 9"] {
            assert_eq!(day(text).as_deref(), Some("2026.03.15"), "{text}");
        }
        assert_eq!(day("3/4/2026").as_deref(), Some("2026.??.??"));
    }
}
