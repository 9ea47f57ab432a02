//! PGN tags, and the forms that the standard gives their names and values.

use indexmap::IndexMap;
use time::{Date, Month};

use crate::finding::error::{Error, Result};

/// PGN tags, in the order in which they were met.
pub type Tags = IndexMap<String, String>;

pub(crate) const RESULTS: [&str; 4] = ["1-0", "0-1", "1/2-1/2", "*"];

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

/// A date of three numbers as PGN has it. `None` if the year lacks its century, or the day does not
/// exist. Where day and month could be either way round, both stay unknown.
pub(crate) fn date(text: &str) -> Option<String> {
    let parts: Vec<&str> = text.split(['.', '/', '-']).map(str::trim).collect();
    let numbers: Vec<u16> = parts.iter().map(|part| part.parse().ok()).collect::<Option<_>>()?;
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

/// What is certain of a date that is not a [`standard_date`]: its year, if it has one of four digits.
pub(crate) fn year_only(text: &str) -> String {
    let mut numbers = text.split(|symbol: char| !symbol.is_ascii_digit());
    format!("{}.??.??", numbers.find(|number| number.len() == 4).unwrap_or("????"))
}

/// The day as `YYYY.MM.DD`, if the calendar has it.
fn calendar_date(year: u16, month: u16, day: u16) -> Option<String> {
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
