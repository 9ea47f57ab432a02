//! Reads a table of players or pairings, with the titles above it and between its rounds.

use shakmaty::Color;

use super::columns::{self, Column, Content};
use super::roll::Roll;
use super::rows::Row;
use super::values::{self, Outcome, Person};
use crate::chess::notation::words;
use crate::finding::Tags;
use crate::finding::error::{Error, Result};

/// Titles that begin so are the exporting program's, and name no event.
const BANNERS: [&str; 4] = ["from the tournament", "aus der turnier", "de la base", "sep="];
/// A title has no more cells than this, unless a separator within it has cut it up.
const MOST_TITLE_CELLS: usize = 2;

pub(super) fn read(rows: &[Row]) -> Result<Roll> {
    let mut roll = Roll::default();
    let mut columns = Vec::new();
    let mut first_title = None;
    // What the titles say of all the rows under them.
    let mut common = Tags::new();
    for row in rows {
        if let Some(heading) = columns::of_heading(row) {
            columns = heading;
            continue;
        }
        let filled: Vec<&str> =
            row.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty()).collect();
        let text = values::tidy(&filled.join(" "));
        let may_be_title = columns.is_empty() || filled.len() <= MOST_TITLE_CELLS;
        if may_be_title && let Some(round) = round_in(&text) {
            common = Tags::from([("Round".into(), round)]);
            common.extend(values::day(&text).map(|day| ("Date".into(), day)));
            // Programs put the event above the round. Any other title may say anything.
            common.extend(first_title.clone().map(|event| ("Event".into(), event)));
        } else if !columns.is_empty() {
            Cells { columns: &columns, row }.add_to(&mut roll, &common);
        } else if first_title.is_none() && !is_banner(&text) {
            first_title = Some(text);
        }
    }
    if columns.is_empty() {
        return Err(Error::Unreadable("it has no heading such as Name, or White and Black".into()));
    }
    Ok(roll)
}

/// The round in a title such as `Round 3 on 2026/03/15` or `3. Runde`.
fn round_in(title: &str) -> Option<String> {
    let parts: Vec<&str> = title.split([' ', ':']).filter(|part| !part.is_empty()).collect();
    let is_round =
        |part: &str| words::of(part).any(|word| Content::of(&word) == Some(Content::Round));
    let at = parts.iter().position(|part| is_round(part))?;
    let number =
        |at: usize| parts.get(at)?.trim_matches(['.', ',', 'ª', '°', ')']).parse::<u8>().ok();
    number(at + 1).or_else(|| number(at.checked_sub(1)?)).map(|round| round.to_string())
}

/// Whether a title is empty, or says where the list comes from or what kind it is.
fn is_banner(title: &str) -> bool {
    let title = title.to_lowercase();
    let is_about_the_list =
        ["chess-results", "pairings", "paarung", "emparejamientos", "appariements"];
    !title.contains(char::is_alphabetic)
        || BANNERS.iter().any(|banner| title.starts_with(banner))
        || is_about_the_list.iter().any(|word| title.contains(word))
}

/// One row under its heading.
struct Cells<'a> {
    columns: &'a [Option<Column>],
    row: &'a Row,
}

impl Cells<'_> {
    fn index(&self, content: Content, side: Option<Color>) -> Option<usize> {
        self.columns.iter().position(|&column| column == Some(Column { content, side }))
    }

    fn get(&self, content: Content, side: Option<Color>) -> Option<String> {
        let text = values::tidy(self.row.get(self.index(content, side)?)?);
        (!text.is_empty()).then_some(text)
    }

    fn person(&self, side: Option<Color>) -> Option<Person> {
        let parts = [Content::LastName, Content::Name, Content::FirstName];
        let parts: Vec<String> =
            parts.into_iter().filter_map(|part| self.get(part, side)).collect();
        let mut person = values::person(&parts.join(", "))?;
        // A title often stands before the name, in a column without a heading.
        let before = self.index(Content::Name, side).and_then(|index| index.checked_sub(1));
        let unheaded = before.filter(|&index| self.columns[index].is_none());
        let title = self.get(Content::Title, side).or_else(|| self.row.get(unheaded?).cloned());
        person.title = title.and_then(|title| values::title(&title)).or(person.title);
        let rating = self.get(Content::Rating, side);
        person.rating = rating.and_then(|text| values::positive_number(&text)).or(person.rating);
        Some(person)
    }

    /// A result may be spread over the cells that follow its own, or over a column for each side.
    fn outcome(&self) -> Outcome {
        let Some(first) = self.index(Content::Result, None) else { return Outcome::Unknown };
        let is_result =
            |column: &Option<Column>| column.is_some_and(|own| own.content == Content::Result);
        if let Some(second) = self.columns.iter().rposition(is_result).filter(|&last| last > first)
        {
            let cell = |index: usize| self.row.get(index).map_or("", String::as_str);
            return values::outcome(&format!("{}-{}", cell(first), cell(second)));
        }
        let joined = |count| self.row.iter().skip(first).take(count).cloned().collect::<String>();
        match values::outcome(&joined(1)) {
            Outcome::Unknown => values::outcome(&joined(3)),
            known => known,
        }
    }

    fn add_to(&self, roll: &mut Roll, common: &Tags) {
        let sides = Color::ALL.map(|side| self.person(Some(side)));
        let alone = self.person(None);
        roll.names.extend(sides.iter().chain([&alone]).flatten().map(|own| own.name.clone()));
        let [Some(white), Some(black)] = sides else { return };
        let mut tags = common.clone();
        let mut set = |name: &str, value: Option<String>| {
            tags.extend(value.map(|value| (name.into(), value)));
        };
        set("Event", self.get(Content::Event, None));
        set("Site", self.get(Content::Site, None));
        set("Date", self.get(Content::Date, None).and_then(|text| values::day(&text)));
        set("Round", self.get(Content::Round, None).map(|text| values::count(&text)));
        set("Board", self.get(Content::Board, None).map(|text| values::count(&text)));
        for (side, person) in [(Color::White, white), (Color::Black, black)] {
            let tag = |ending: &str| format!("{}{ending}", side.fold_wb("White", "Black"));
            let id = self.get(Content::FideId, Some(side));
            set(&tag(""), Some(person.name));
            set(&tag("Elo"), person.rating);
            set(&tag("Title"), person.title.map(String::from));
            set(&tag("FideId"), id.and_then(|text| values::positive_number(&text)));
            set(&tag("Team"), self.get(Content::Team, Some(side)));
        }
        roll.add_pairing(tags, self.outcome());
    }
}
