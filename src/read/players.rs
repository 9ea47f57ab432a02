//! The players of an event, against which handwritten names are matched.

use crate::finding::Tags;
use crate::finding::error::{Error, Result};
use crate::input::decode_text;

/// The headings of a table's columns that hold a name, in the order in which they are joined.
const NAME_COLUMNS: [&str; 4] = ["Name", "Player", "Last name", "First name"];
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
    /// If it is not text, or holds no names.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let text = decode_text(bytes)?.next().unwrap_or_default().replace('\r', "\n");
        let mut players = if text.contains("[White ") {
            Self::from_pgn(&text)
        } else {
            Self::from_table(&text).unwrap_or_else(|| Self::from_list(&text))
        };
        players.collect_names();
        if players.names.is_empty() {
            return Err(Error::Unreadable("it holds no names".into()));
        }
        Ok(players)
    }

    fn from_list(text: &str) -> Self {
        Self { names: text.lines().map(str::to_owned).collect(), pairings: Vec::new() }
    }

    /// A tag that a pairing already has begins the next one.
    fn from_pgn(text: &str) -> Self {
        let mut pairings = Vec::new();
        let mut tags = Tags::new();
        for (name, value) in text.lines().filter_map(tag_pair) {
            if tags.contains_key(name) {
                pairings.push(std::mem::take(&mut tags));
            }
            tags.insert(name.into(), value.replace("\\\"", "\""));
        }
        pairings.push(tags);
        for tags in &mut pairings {
            tags.retain(|name, value| name != "Result" && !value.starts_with('?'));
        }
        Self { names: Vec::new(), pairings }
    }

    /// `None` if no delimiter gives a row with a known heading.
    fn from_table(text: &str) -> Option<Self> {
        [b',', b';', b'\t'].into_iter().find_map(|delimiter| Self::from_delimited(text, delimiter))
    }

    fn from_delimited(text: &str, delimiter: u8) -> Option<Self> {
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .trim(csv::Trim::All)
            .from_reader(text.as_bytes());
        let mut rows = reader.records().flatten();
        let headings = rows.find(|row| row.iter().any(|heading| column(heading).is_some()))?;
        let mut players = Self::default();
        for row in rows {
            let mut tags = Tags::new();
            for (heading, value) in headings.iter().zip(&row) {
                if let Some(column) = column(heading)
                    && !value.is_empty()
                {
                    tags.insert(column.into(), value.into());
                }
            }
            let name_parts: Vec<String> =
                NAME_COLUMNS.into_iter().filter_map(|column| tags.shift_remove(column)).collect();
            players.names.push(name_parts.join(", "));
            players.pairings.push(tags);
        }
        Some(players)
    }

    /// Adds the names in the pairings, and leaves each name once.
    fn collect_names(&mut self) {
        for tags in &self.pairings {
            self.names
                .extend(["White", "Black"].iter().filter_map(|side| tags.get(*side)).cloned());
        }
        for name in &mut self.names {
            *name = name.trim().to_owned();
        }
        self.names.retain(|name| name.chars().any(char::is_alphabetic));
        self.names.sort();
        self.names.dedup();
    }

    pub(crate) fn names(&self) -> &[String] {
        &self.names
    }

    /// Adds the tags of the one pairing that agrees with `tags`, if they single one out.
    pub(crate) fn complete(&self, tags: &mut Tags) {
        let agreeing: Vec<&Tags> =
            self.pairings.iter().filter(|pairing| agrees(pairing, tags)).collect();
        if let [pairing] = agreeing[..] {
            for (name, value) in pairing {
                tags.entry(name.clone()).or_insert_with(|| value.clone());
            }
        }
    }
}

/// The name and the value in a line such as `[White "Tal"]`.
fn tag_pair(line: &str) -> Option<(&str, &str)> {
    line.trim().strip_prefix('[')?.strip_suffix("\"]")?.split_once(" \"")
}

/// The known column that has this heading.
fn column(heading: &str) -> Option<&'static str> {
    NAME_COLUMNS.into_iter().chain(PAIRING_TAGS).find(|known| known.eq_ignore_ascii_case(heading))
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
        ] {
            assert_eq!(
                Players::parse(text.as_bytes()).unwrap().names(),
                ["Lasker, Emanuel", "Tal, Mikhail"]
            );
        }
    }

    #[test]
    fn round_and_board_name_the_players() {
        let players =
            Players::parse(b"Round,Board,White,Black\n1,1,Tal,Lasker\n1,2,Euwe,Keres\n").unwrap();
        let mut tags = Tags::from([("Round".into(), "1".into()), ("Board".into(), "2".into())]);
        players.complete(&mut tags);
        assert_eq!((tags["White"].as_str(), tags["Black"].as_str()), ("Euwe", "Keres"));
    }
}
