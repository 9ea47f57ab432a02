//! PGN tags, and the forms that the standard gives their names and values.

use indexmap::IndexMap;

use crate::finding::error::{Error, Result};

/// PGN tags, in the order in which they were met.
pub type Tags = IndexMap<String, String>;

pub(crate) const RESULTS: [&str; 4] = ["1-0", "0-1", "1/2-1/2", "*"];

pub(crate) fn is_name_part(symbol: char) -> bool {
    symbol.is_ascii_alphanumeric() || symbol == '_'
}

/// `value` as it is kept, if a person may give it to the tag `name`.
pub(crate) fn checked(name: &str, value: &str) -> Result<String> {
    let value = value.trim();
    let refuse =
        |cause: &str| Err(Error::Invalid(format!("{name} cannot be set to {value:?}: {cause}")));
    match name {
        _ if name.is_empty() || name.starts_with('_') || !name.chars().all(is_name_part) => {
            refuse("a tag's name is letters and digits")
        }
        "FEN" | "SetUp" => refuse("it comes from the start position"),
        "Result" if !RESULTS.contains(&value) => refuse("a result is 1-0, 0-1, 1/2-1/2 or *"),
        "Date" if !value.is_empty() => {
            standard_date(value).map_or_else(|| refuse("write a date as 2026.04.23"), Ok)
        }
        _ if value.chars().count() > 255 => refuse("a value has at most 255 characters"),
        _ => Ok(value.into()),
    }
}

/// `text` as `YYYY.MM.DD`, with `?` for unknown digits, if that loses nothing.
pub(crate) fn standard_date(text: &str) -> Option<String> {
    let shape = text.replace(|symbol: char| symbol.is_ascii_digit(), "?");
    match shape.as_str() {
        "????.??.??" => Some(text.into()),
        "????" => Some(format!("{text}.??.??")),
        _ => date(text).filter(|date| !date.contains('?')),
    }
}

/// A date as PGN has it. Where day and month could be either way round, both stay unknown.
pub(crate) fn date(text: &str) -> Option<String> {
    let parts: Vec<u32> =
        text.split(['.', '/', '-']).map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let (year, month, day) = match parts[..] {
        [year @ 1900..2100, month, day] => (year, month, day),
        [day, month, year] if text.contains('.') || day > 12 || day == month => (year, month, day),
        [month, day @ 13..=31, year] => (year, month, day),
        [1..=12, 1..=12, year] => return Some(format!("{}.??.??", full_year(year)?)),
        _ => return None,
    };
    ((1..=12).contains(&month) && (1..=31).contains(&day))
        .then_some(format!("{}.{month:02}.{day:02}", full_year(year)?))
}

fn full_year(year: u32) -> Option<u32> {
    match year {
        0..50 => Some(2000 + year),
        50..100 => Some(1900 + year),
        1900..2100 => Some(year),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::date;

    #[test]
    fn a_date_claims_only_what_its_order_proves() {
        assert_eq!(date("3.4.26").as_deref(), Some("2026.04.03"));
        assert_eq!(date("4/23/2019").as_deref(), Some("2019.04.23"));
        assert_eq!(date("2024-01-02").as_deref(), Some("2024.01.02"));
        assert_eq!(date("3/4/26").as_deref(), Some("2026.??.??"));
        assert_eq!(date("33.4.26"), None);
    }
}
