//! The players of an event, against which handwritten names are matched.

use std::collections::BTreeMap;

use csv::StringRecord;
use unicode_normalization::UnicodeNormalization;

use crate::chess::notation::words;
use crate::finding::Tags;
use crate::finding::error::{Error, Result};
use crate::input::decode_text;

/// The columns that hold a name, in the order in which they are joined.
const NAME_COLUMNS: [&str; 3] = ["Name", "Last name", "First name"];
/// The headings of each column but White's and Black's, in lower case and without spaces or signs.
const HEADINGS: [(&str, &str); 5] = [
    ("Name", "name player playername fullname spieler nom nombre naam nome"),
    ("Last name", "lastname surname familyname nachname apellidos cognome"),
    ("First name", "firstname givenname forename vorname prénom"),
    ("Round", "round roundno rd rnd runde ronde ronda turno"),
    ("Board", "board boardno bo bd table brett tisch mesa bord"),
];
const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// A name may be broken once. A longer cell has swallowed the rows after it.
const MOST_LINES_IN_A_CELL: usize = 2;
/// The tags that tell one pairing from another.
const PAIRING_TAGS: [&str; 4] = ["White", "Black", "Round", "Board"];

/// A list of players, and perhaps their pairings.
///
/// ```
/// let mut options = scanmate::Options::default();
/// options.players = scanmate::Players::parse(b"Round,Board,White,Black\n3,12,Morphy,Isouard")?.into();
/// # Ok::<(), scanmate::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Players {
    names: Vec<String>,
    pairings: Vec<Tags>,
}

impl Players {
    /// Reads a file with one name a line, a CSV with a heading such as `Name`, `Player`, `White`
    /// or `Black`, or a PGN of pairings.
    ///
    /// # Errors
    ///
    /// If it is not text, holds no names, or is a table whose columns cannot be told.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let text = decode_text(bytes)?.next().unwrap_or_default();
        let text: String = text.replace("\r\n", "\n").replace('\r', "\n").nfc().collect();
        let mut players = if text.contains("[White ") {
            Self::from_pgn(&text)
        } else if let Some(table) = Table::find(&text) {
            Self::from_table(&table)?
        } else {
            Self::from_list(&text)?
        };
        players.collect_names();
        if players.names.is_empty() {
            return Err(Error::Unreadable("it holds no names".into()));
        }
        log::debug!("players: {}", players.names.join("; "));
        for pairing in &players.pairings {
            log::debug!("pairing: {:?}", pairing.iter().collect::<BTreeMap<_, _>>());
        }
        Ok(players)
    }

    fn from_list(text: &str) -> Result<Self> {
        let mut names = Vec::new();
        let is_name = |line: &str| !line.starts_with("```") && !line.starts_with("sep=");
        for (line, number) in text.lines().zip(1..).filter(|(line, _)| is_name(line)) {
            // A place, a rating or a spreadsheet's quotes may stand around the name.
            let name = line.trim_matches(|symbol: char| !symbol.is_alphabetic() && symbol != '.');
            let name = name.trim_start_matches(|symbol: char| !symbol.is_alphabetic());
            if name.contains([';', '\t', '|'])
                || name.matches(',').count() > 1 && !name.ends_with('.')
                || name.contains("   ")
            {
                return Err(Error::Unreadable(format!(
                    "line {number} has several columns; save it as a CSV with a heading such as \
                    Name, or White and Black"
                )));
            }
            names.push(tidy(&name.replace('"', "").replace(',', ", ")));
        }
        Ok(Self { names, pairings: Vec::new() })
    }

    /// A tag that a pairing already has begins the next one.
    fn from_pgn(text: &str) -> Self {
        let mut pairings = Vec::new();
        let mut tags = Tags::new();
        let pairs = text.lines().flat_map(|line| line.split_inclusive("\"]"));
        for (name, value) in pairs.filter_map(tag_pair) {
            if tags.contains_key(name) {
                pairings.push(std::mem::take(&mut tags));
            }
            tags.insert(name.into(), tidy(&value.replace("\\\"", "\"")));
        }
        pairings.push(tags);
        for tags in &mut pairings {
            tags.retain(|name, value| {
                !matches!(name.as_str(), "Result" | "FEN" | "SetUp") && !value.starts_with('?')
            });
        }
        Self { names: Vec::new(), pairings }
    }

    fn from_table(table: &Table) -> Result<Self> {
        let mut players = Self::default();
        for row in table.rows.iter().filter(|row| columns(row) != table.columns) {
            let mut tags = Tags::new();
            for (column, value) in table.columns.iter().zip(row) {
                let Some(column) = *column else { continue };
                if value.lines().count() > MOST_LINES_IN_A_CELL {
                    let line = row.position().map_or(0, csv::Position::line);
                    let cause = format!("a quotation mark on line {line} is never closed");
                    return Err(Error::Unreadable(cause));
                }
                let value =
                    if matches!(column, "Round" | "Board") { count(value) } else { tidy(value) };
                if !value.is_empty() {
                    tags.insert(column.into(), value);
                }
            }
            let name_parts: Vec<String> =
                NAME_COLUMNS.into_iter().filter_map(|column| tags.shift_remove(column)).collect();
            players.names.push(name_parts.join(", "));
            if tags.len() >= 2 && (tags.contains_key("White") || tags.contains_key("Black")) {
                players.pairings.push(tags);
            } else {
                players.names.extend(
                    ["White", "Black"].into_iter().filter_map(|side| tags.shift_remove(side)),
                );
            }
        }
        Ok(players)
    }

    /// Adds the names in the pairings, and leaves each name once.
    fn collect_names(&mut self) {
        for tags in &self.pairings {
            self.names
                .extend(["White", "Black"].iter().filter_map(|side| tags.get(*side)).cloned());
        }
        self.names.retain(|name| name.chars().any(char::is_alphabetic));
        self.names.sort();
        self.names.dedup();
    }

    /// Every name once, in alphabetical order.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The tags of each pairing, in the order of the file.
    pub fn pairings(&self) -> &[Tags] {
        &self.pairings
    }

    /// The index of the pairing that a game with these `tags` is, if two of White, Black, round and
    /// board single one out.
    pub fn pairing_of(&self, tags: &Tags) -> Option<usize> {
        let mut agreeing = (0..self.pairings.len()).filter(|&at| agrees(&self.pairings[at], tags));
        agreeing.next().filter(|_| agreeing.next().is_none())
    }

    /// Adds the other tags of the pairing that `tags` single out.
    pub(crate) fn complete(&self, tags: &mut Tags) {
        if let Some(index) = self.pairing_of(tags) {
            for (name, value) in &self.pairings[index] {
                tags.entry(name.clone()).or_insert_with(|| value.clone());
            }
        }
    }
}

/// The name and the value in a line such as `[White "Tal"]`.
fn tag_pair(line: &str) -> Option<(&str, &str)> {
    line.trim().strip_prefix('[')?.strip_suffix("\"]")?.split_once(" \"")
}

/// The rows under a heading.
struct Table {
    columns: Vec<Option<&'static str>>,
    rows: Vec<StringRecord>,
}

impl Table {
    /// The table under the row, and with the delimiter, that give the most known headings.
    fn find(text: &str) -> Option<Self> {
        let tables =
            DELIMITERS.into_iter().rev().filter_map(|delimiter| Self::delimited(text, delimiter));
        tables.max_by_key(|table| (table.columns.iter().flatten().count(), table.columns.len()))
    }

    fn delimited(text: &str, delimiter: u8) -> Option<Self> {
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        let mut rows = reader.records().flatten();
        let columns =
            rows.by_ref().map(|row| columns(&row)).find(|columns| names_players(columns))?;
        Some(Self { columns, rows: rows.collect() })
    }
}

/// Whether these are the columns of a heading. One side alone may be somebody's surname.
fn names_players(columns: &[Option<&str>]) -> bool {
    let has = |column: &str| columns.contains(&Some(column));
    has("Name") || has("Last name") || has("White") && has("Black")
}

/// The column that each cell of a row would be the heading of.
fn columns(row: &StringRecord) -> Vec<Option<&'static str>> {
    let mut columns: Vec<_> = row.iter().map(column).collect();
    // Pairing programs print both sides under one heading, White first.
    let mut names: Vec<_> = columns.iter_mut().filter(|own| **own == Some("Name")).collect();
    if let [white, black] = &mut names[..] {
        **white = Some("White");
        **black = Some("Black");
    }
    columns
}

fn column(heading: &str) -> Option<&'static str> {
    let letters = heading.to_lowercase().replace(|symbol: char| !symbol.is_alphabetic(), "");
    let side = letters.trim_end_matches("name").trim_end_matches("player");
    if let Some(side) = words::of(side).next().and_then(|word| words::side(&word)) {
        return Some(side.fold_wb("White", "Black"));
    }
    let is_listed = |headings: &str| headings.split(' ').any(|known| known == letters);
    HEADINGS.into_iter().find(|(_, headings)| is_listed(headings)).map(|(column, _)| column)
}

/// `text` with single ordinary spaces, and without invisible characters.
fn tidy(text: &str) -> String {
    let visible =
        text.replace(['\u{200b}', '\u{feff}', '\u{ad}'], "").replace(char::is_control, " ");
    visible.split_whitespace().collect::<Vec<_>>().join(" ").trim_matches(['"', '\'']).into()
}

/// A round or a board as it is written on a sheet: `3` for a spreadsheet's `03` or `3.0`.
fn count(text: &str) -> String {
    let text: String = tidy(text).nfkc().collect();
    match text.replace(',', ".").parse::<f32>() {
        Ok(number) if number.fract() == 0.0 => number.to_string(),
        _ => text,
    }
}

/// Whether both have at least two of the [`PAIRING_TAGS`], and differ in none.
fn agrees(pairing: &Tags, tags: &Tags) -> bool {
    let shared: Vec<(&String, &String)> =
        PAIRING_TAGS.into_iter().filter_map(|name| pairing.get(name).zip(tags.get(name))).collect();
    shared.len() >= 2 && shared.iter().all(|(theirs, ours)| theirs == ours)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_tables_and_pairings_give_the_same_names() {
        for text in [
            "Lasker, Emanuel\r\nTal, Mikhail\r\n",
            "Open\nNo;Last name;First name\n1;Tal;Mikhail\n2;Lasker;Emanuel\n",
            "[White \"Tal, Mikhail\"]\n[Black \"Lasker, Emanuel\"]\n*\n",
            "[White \"Tal, Mikhail\"] [Black \"Lasker, Emanuel\"] *",
            "1. Tal, Mikhail 2700\n\"Lasker,\u{a0}Emanuel \"\n",
            "Round 1\nBo.\tName\tResult\tName\n1\tTal, Mikhail\t\tLasker, Emanuel\n",
            "```\n\"Tal\",\"Mikhail\"\nLasker,Emanuel\n```\n",
            "sep=;\nwhite_player;BLACK\nTal, Mikhail;Lasker, Emanuel\nWhite;Black\n",
        ] {
            assert_eq!(
                Players::parse(text.as_bytes()).unwrap().names(),
                ["Lasker, Emanuel", "Tal, Mikhail"]
            );
        }
    }

    #[test]
    fn a_table_that_cannot_be_told_is_refused() {
        for (text, cause) in [
            ("1;Tal;Lasker", "line 1 has several columns"),
            ("White,Black\n\"Tal,Lasker\nEuwe,Keres\nFine,Flohr", "line 2 is never closed"),
        ] {
            assert!(Players::parse(text.as_bytes()).unwrap_err().to_string().contains(cause));
        }
    }

    #[test]
    fn round_and_board_name_the_players() {
        let players =
            Players::parse(b"Round,Board,White,Black\n1,1,Tal,Lasker\n01,2.0,Euwe,Keres\n")
                .unwrap();
        let mut tags = Tags::from([("Round".into(), "1".into()), ("Board".into(), "2".into())]);
        players.complete(&mut tags);
        assert_eq!((tags["White"].as_str(), tags["Black"].as_str()), ("Euwe", "Keres"));
    }
}
