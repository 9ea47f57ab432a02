//! PGN tags, and the forms that the standard gives their names and values.

use indexmap::IndexMap;
use time::{Date, Month};

use crate::finding::error::{Error, Result};

/// PGN tags, in the order in which they were met.
pub type Tags = IndexMap<String, String>;

pub(crate) const RESULTS: [&str; 4] = ["1-0", "0-1", "1/2-1/2", "*"];

/// How the months' names begin in the main languages.
const MONTHS: [&str; 12] = [
    "jan jän ene gen янв",
    "feb fév fev фев",
    "mar mär maa mrt мар",
    "apr avr abr апр",
    "may mai mag mei мая май",
    "jun juin giu июн",
    "jul juil lug июл",
    "aug aoû ago авг",
    "sep set сен",
    "oct okt ott out окт",
    "nov ноя",
    "dec dez déc dic дек",
];

/// The standard's limit on a tag's value.
const LONGEST_VALUE: usize = 255;

pub(crate) fn is_name_part(symbol: char) -> bool {
    symbol.is_ascii_alphanumeric() || symbol == '_'
}

/// `value` as it is kept, if a person may give it to the tag `name`.
pub(crate) fn checked(name: &str, value: &str) -> Result<String> {
    let value = value.trim();
    let refusal =
        |cause: &str| Error::Invalid(format!("{name} cannot be set to {value:?}: {cause}"));
    if name.is_empty() || name.starts_with('_') || !name.chars().all(is_name_part) {
        return Err(refusal("a tag's name is letters and digits"));
    }
    match name {
        "FEN" | "SetUp" => Err(refusal("it comes from the start position")),
        "Result" if !RESULTS.contains(&value) => Err(refusal("a result is 1-0, 0-1, 1/2-1/2 or *")),
        "Date" if !value.is_empty() => standard_date(value)
            .ok_or_else(|| refusal("write a day of the calendar, such as 2026.04.23")),
        _ if value.chars().count() > LONGEST_VALUE => {
            Err(refusal(&format!("a value has at most {LONGEST_VALUE} characters")))
        }
        _ => Ok(value.into()),
    }
}

/// `text` as `YYYY.MM.DD`, with `?` for unknown digits, if that loses nothing and the day exists.
pub(crate) fn standard_date(text: &str) -> Option<String> {
    let shape = text.replace(|symbol: char| symbol.is_ascii_digit(), "?");
    match shape.as_str() {
        "????" => Some(format!("{text}.??.??")),
        "????.??.??" => {
            // An unknown part is taken at its most generous: a leap year, a long month, its first day.
            let year = text[..4].parse().unwrap_or(2000);
            let month = text[5..7].parse().unwrap_or(1);
            let day = text[8..].parse().unwrap_or(1);
            calendar_date(year, month, day).map(|_| text.into())
        }
        _ => date(text).filter(|date| !date.contains('?')),
    }
}

/// A date as PGN has it. `None` if the year lacks its century, or the day does not
/// exist. Where day and month could be either way round, both stay unknown.
pub(crate) fn date(text: &str) -> Option<String> {
    if text.contains(char::is_alphabetic) {
        return date_with_letters(text);
    }
    let parts: Vec<&str> = text.split(['.', '/', '-']).map(str::trim).collect();
    let numbers: Vec<_> =
        parts.iter().map(|part| part.parse::<u16>().ok()).collect::<Option<_>>()?;
    let [first, second, third] = numbers[..] else { return None };
    if parts[0].len() == 4 {
        return calendar_date(first, second, third);
    }
    if parts[2].len() != 4 {
        return None;
    }
    let day_first = calendar_date(third, second, first);
    // Those who write the month first do not use full stops.
    let month_first = if text.contains('.') { None } else { calendar_date(third, first, second) };
    match (day_first, month_first) {
        (Some(one), Some(other)) if one != other => Some(format!("{third:04}.??.??")),
        (day_first, month_first) => day_first.or(month_first),
    }
}

/// `12 May 1936`, `May 12th, 1936` or `1936-05-12T10:00`.
fn date_with_letters(text: &str) -> Option<String> {
    if let Some((day, "T")) = text.get(..10).zip(text.get(10..11))
        && !day.contains(char::is_alphabetic)
    {
        return date(day);
    }
    let text = text.to_lowercase();
    let month_of = |word: &str| {
        MONTHS.iter().position(|starts| starts.split(' ').any(|start| word.starts_with(start)))
    };
    let months: Vec<usize> =
        text.split(|symbol: char| !symbol.is_alphabetic()).filter_map(month_of).collect();
    let numbers =
        text.split(|symbol: char| !symbol.is_ascii_digit()).filter(|part| !part.is_empty());
    let mut numbers: Vec<&str> = numbers.collect();
    numbers.sort_by_key(|number| number.len());
    match (&months[..], &numbers[..]) {
        (&[month], &[day, year]) if year.len() == 4 => {
            calendar_date(year.parse().ok()?, month as u16 + 1, day.parse().ok()?)
        }
        _ => None,
    }
}

/// What is certain of a date that is not a [`standard_date`]: its year, if it has one of four digits.
pub(crate) fn year_only(text: &str) -> String {
    let mut numbers = text.split(|symbol: char| !symbol.is_ascii_digit());
    format!("{}.??.??", numbers.find(|number| number.len() == 4).unwrap_or("????"))
}

/// The day as `YYYY.MM.DD`, if the calendar has it.
pub(crate) fn calendar_date(year: u16, month: u16, day: u16) -> Option<String> {
    let named_month = Month::try_from(u8::try_from(month).ok()?).ok()?;
    Date::from_calendar_date(year.into(), named_month, day.try_into().ok()?).ok()?;
    Some(format!("{year:04}.{month:02}.{day:02}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_claims_only_what_its_order_proves() {
        assert_eq!(date("3.4.2026").as_deref(), Some("2026.04.03"));
        assert_eq!(date("4/23/2019").as_deref(), Some("2019.04.23"));
        assert_eq!(date("23/4/2019").as_deref(), Some("2019.04.23"));
        for text in ["12 May 1936", "May 12th, 1936", "12. Mai 1936", "1936-05-12T10:00"] {
            assert_eq!(date(text).as_deref(), Some("1936.05.12"), "{text}");
        }
        assert_eq!(date("3/4/2026").as_deref(), Some("2026.??.??"));
    }

    #[test]
    fn no_century_is_invented_and_no_impossible_day_accepted() {
        for text in ["12.5.36", "24.01.02", "2026.99.99", "31.2.2026", "1900.02.29", "????.04.31"] {
            assert_eq!(standard_date(text), None, "{text}");
        }
        assert_eq!(standard_date("1858-11-02").as_deref(), Some("1858.11.02"));
        for text in ["2024.02.29", "????.02.29", "19??.??.31", "????.??.??"] {
            assert_eq!(standard_date(text).as_deref(), Some(text));
        }
    }
}
