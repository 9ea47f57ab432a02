//! Scores the days of the calendar against the ink of a field, as legal moves are against a cell.

use std::collections::BTreeMap;
use std::ops::Range;

use web_time::UNIX_EPOCH;

use super::names::capitalised;
use super::page::Field;
use crate::finding::tags::calendar_date;
use crate::nn::ctc::{Alphabet, Lattice, Prefix};

/// The years that are looked for. Two digits stand for one of the `RECENT` ones, or a century earlier.
const YEARS: Range<u16> = 1850..2040;
const RECENT: Range<u16> = 2000..2040;
/// A sheet of so many years ago is half as likely as one of this year.
const HALF_AS_LIKELY: f64 = 4.0;
/// The weight of a year that is still to come. A writer may slip, and a clock may be wrong.
const FUTURE_YEAR: f64 = 0.01;
/// A clock that shows an earlier year than this has not been set.
const EARLIEST_PRESENT: u16 = 2026;
/// An upright slash looks like these, and this share of each counts for it.
const LIKE_A_SLASH: [(char, char); 4] = [('1', '/'), ('l', '/'), (')', '/'), ('(', '/')];
/// The same for the letters of a month, and of `th`.
const LIKE_A_LETTER: [(char, char); 5] =
    [('+', 't'), ('6', 'b'), ('1', 'l'), ('9', 'g'), ('5', 's')];
const LETTER_SEEN_OTHERWISE: f32 = 0.5;
const SLASH_SEEN_OTHERWISE: f32 = 0.1;
/// Ink without a label is a date if it has so many digits, and spells one with this probability.
const FEWEST_DIGITS: usize = 4;
const PLAIN_DATE: f64 = 0.1;
/// The weight of other ink before a date, such as the end of its label.
const INK_BEFORE: f64 = 0.01;
/// A beginning that is less likely than this is not followed further.
const HOPELESS: f64 = 1e-7;

const MONTHS: [&str; 12] = [
    "january januar enero janvier gennaio janeiro",
    "february februar febrero février febbraio fevereiro",
    "march märz marzo mars março maart",
    "april abril avril aprile",
    "may mai mayo maggio maio mei",
    "june juni junio juin giugno junho",
    "july juli julio juillet luglio julho",
    "august agosto août",
    "september sept septiembre septembre settembre setembro",
    "october oktober octubre octobre ottobre outubro",
    "november noviembre novembre novembro",
    "december dezember diciembre décembre dicembre dezembro",
];
const BESIDE_A_NAME: &[&str] = &["", ".", ",", "-", "/", "de", "th", "th,", "st", "nd", "rd"];

#[derive(Clone, Copy)]
enum Part {
    Day,
    Month,
    MonthName,
    Year,
    FullYear,
    Between(&'static [&'static str]),
}

/// The ways to write a date. A missing full stop is allowed for only before the year.
fn formats(is_day_first: bool) -> Vec<[Part; 5]> {
    use Part::{Between, Day, FullYear, Month, MonthName, Year};
    const ANY: Part = Between(&[".", "/", "-"]);
    const NO_STOP: Part = Between(&["/", "-"]);
    let mut formats = vec![
        [Day, ANY, Month, ANY, Year],
        [Day, ANY, Month, Between(&[""]), FullYear],
        [FullYear, ANY, Month, ANY, Day],
        [Day, Between(BESIDE_A_NAME), MonthName, Between(BESIDE_A_NAME), Year],
        [MonthName, Between(BESIDE_A_NAME), Day, Between(BESIDE_A_NAME), FullYear],
    ];
    if !is_day_first {
        // Those who write the month first do not use full stops.
        formats.push([Month, NO_STOP, Day, NO_STOP, Year]);
        formats.push([Month, NO_STOP, Day, Between(&[""]), FullYear]);
    }
    formats
}

impl Part {
    /// Each way to write it, and the number that this means.
    fn spellings(self) -> Vec<(String, u16)> {
        let numbers = |last: u16| {
            let plain = (1..=last).map(|number| (number.to_string(), number));
            plain.chain((1..10).map(|number| (format!("0{number}"), number))).collect()
        };
        let full_years = YEARS.map(|year| (year.to_string(), year));
        match self {
            Self::Day => numbers(31),
            Self::Month => numbers(12),
            Self::MonthName => month_names(),
            Self::FullYear => full_years.collect(),
            Self::Year => {
                let last_century = RECENT.end - 100..RECENT.end;
                let short = last_century.map(|year| (format!("{:02}", year % 100), year));
                full_years.chain(short).collect()
            }
            Self::Between(texts) => texts.iter().map(|&text| (text.into(), 0)).collect(),
        }
    }
}

/// The months' names, whole and cut to three letters, in each case.
fn month_names() -> Vec<(String, u16)> {
    let mut names = BTreeMap::new();
    for (listed, month) in MONTHS.iter().zip(1..) {
        for name in listed.split(' ') {
            for name in [name.to_string(), name.chars().take(3).collect()] {
                for written in [capitalised(&name), name.to_uppercase(), name] {
                    names.insert(Alphabet::ink().encode(&written), (written, month));
                }
            }
        }
    }
    names.into_values().collect()
}

/// The beginning of a date, as the ink may spell it.
#[derive(Clone)]
struct Begun {
    prefix: Prefix,
    year: u16,
    month: u16,
    day: u16,
}

/// Each day that `field` may name, as `YYYY.MM.DD`, and the probability that its ink spells it.
pub(super) fn probabilities(field: &Field) -> BTreeMap<String, f64> {
    let mut days = BTreeMap::new();
    let this_year = this_year();
    let field = field.confused(&LIKE_A_SLASH, SLASH_SEEN_OTHERWISE);
    for ink in &field.confused(&LIKE_A_LETTER, LETTER_SEEN_OTHERWISE).views {
        for format in formats(field.is_day_first) {
            let start = Begun { prefix: ink.start(INK_BEFORE), year: 0, month: 0, day: 0 };
            let whole =
                format.into_iter().fold(vec![start], |begun, part| continued(ink, &begun, part));
            for Begun { prefix, year, month, day } in whole {
                let weight = match this_year.checked_sub(year) {
                    Some(age) => HALF_AS_LIKELY / (HALF_AS_LIKELY + f64::from(age)),
                    None => FUTURE_YEAR,
                };
                if let Some(date) = calendar_date(year, month, day) {
                    *days.entry(date).or_default() +=
                        weight * prefix.probability() / field.views.len() as f64;
                }
            }
        }
    }
    days
}

/// Whether ink that has no label is a date all the same.
pub(super) fn is_plainly_written(field: &Field) -> bool {
    let text = field.views[0].text(Alphabet::ink());
    text.chars().filter(char::is_ascii_digit).count() >= FEWEST_DIGITS
        && probabilities(field).values().sum::<f64>() > PLAIN_DATE
}

/// The year by the computer's clock.
fn this_year() -> u16 {
    let now = time::UtcDateTime::UNIX_EPOCH + UNIX_EPOCH.elapsed().unwrap_or_default();
    (now.year() as u16).max(EARLIEST_PRESENT)
}

/// Every way to go on from the `begun` dates with `part` that the ink allows.
fn continued(ink: &Lattice, begun: &[Begun], part: Part) -> Vec<Begun> {
    let mut longer = Vec::new();
    if begun.is_empty() {
        return longer;
    }
    let occurrences = ink.occurrences();
    for (text, number) in part.spellings() {
        let classes = Alphabet::ink().encode(&text);
        let at_most: f32 = classes.iter().map(|&class| occurrences[usize::from(class)]).product();
        for old in begun {
            if f64::from(at_most) * old.prefix.as_beginning() < HOPELESS {
                continue;
            }
            let prefix = classes.iter().try_fold(old.prefix.clone(), |prefix, &class| {
                Some(ink.extend(&prefix, class)).filter(|own| own.as_beginning() > HOPELESS)
            });
            let Some(prefix) = prefix else { continue };
            let mut new = Begun { prefix, ..*old };
            match part {
                Part::Day => new.day = number,
                Part::Month | Part::MonthName => new.month = number,
                Part::Year | Part::FullYear => new.year = number,
                Part::Between(_) => {}
            }
            longer.push(new);
        }
    }
    longer
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_date_needs_no_label() {
        for (text, is_a_date) in
            [("14.3.2024", true), ("May21,1996", true), ("1850", false), ("93-309-65", false)]
        {
            let ink = Lattice::of_text(text, Alphabet::ink());
            let field = Field::new(Field::UNLABELLED, vec![ink], None);
            assert_eq!(is_plainly_written(&field), is_a_date, "{text}");
        }
    }
}
