//! The players of an event, against which handwritten names are matched.

use crate::finding::Tags;
use crate::finding::error::{Error, Result};
use crate::input::decode_text;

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
            Self::from_table(&text).unwrap_or_else(|| Self {
                names: text.lines().map(str::to_owned).collect(),
                pairings: Vec::new(),
            })
        };
        players.names.extend(
            players
                .pairings
                .iter()
                .flat_map(|tags| ["White", "Black"].map(|side| tags.get(side).cloned()))
                .flatten(),
        );
        players.names = players
            .names
            .iter()
            .map(|name| name.trim().to_owned())
            .filter(|name| name.chars().any(char::is_alphabetic))
            .collect();
        players.names.sort();
        players.names.dedup();
        if players.names.is_empty() {
            Err(Error::Unreadable("it holds no names".into()))
        } else {
            Ok(players)
        }
    }

    fn from_pgn(text: &str) -> Self {
        let mut pairings = vec![Tags::new()];
        for (name, value) in text.lines().filter_map(|line| {
            line.trim().strip_prefix('[')?.strip_suffix("\"]")?.split_once(" \"")
        }) {
            if pairings.last().is_some_and(|tags| tags.contains_key(name)) {
                pairings.push(Tags::new());
            }
            pairings
                .last_mut()
                .into_iter()
                .for_each(|tags| drop(tags.insert(name.into(), value.replace("\\\"", "\""))));
        }
        pairings.iter_mut().for_each(|tags| {
            tags.retain(|name, value| name != "Result" && !value.starts_with('?'))
        });
        Self { names: Vec::new(), pairings }
    }

    fn from_table(text: &str) -> Option<Self> {
        const COLUMNS: [&str; 8] =
            ["Name", "Player", "First name", "Last name", "White", "Black", "Round", "Board"];
        [b',', b';', b'\t'].into_iter().find_map(|delimiter| {
            let mut reader = csv::ReaderBuilder::new()
                .delimiter(delimiter)
                .has_headers(false)
                .flexible(true)
                .trim(csv::Trim::All)
                .from_reader(text.as_bytes());
            let mut rows = reader.records().flatten();
            let known = |heading: &str| {
                COLUMNS.into_iter().find(|column| column.eq_ignore_ascii_case(heading))
            };
            let headings = rows.find(|row| row.iter().any(|heading| known(heading).is_some()))?;
            let mut players = Self::default();
            for row in rows {
                let mut tags: Tags = headings
                    .iter()
                    .zip(&row)
                    .filter(|(_, value)| !value.is_empty())
                    .filter_map(|(heading, value)| Some((known(heading)?.into(), value.into())))
                    .collect();
                let parts: Vec<String> = ["Name", "Player", "Last name", "First name"]
                    .iter()
                    .filter_map(|column| tags.shift_remove(*column))
                    .collect();
                players.names.push(parts.join(", "));
                players.pairings.push(tags);
            }
            Some(players)
        })
    }

    pub(crate) fn names(&self) -> &[String] {
        &self.names
    }

    /// Adds the tags of the one pairing that agrees with `tags`, if they single one out.
    pub(crate) fn complete(&self, tags: &mut Tags) {
        const KEYS: [&str; 4] = ["White", "Black", "Round", "Board"];
        let agreements = |pairing: &Tags| {
            KEYS.iter()
                .filter_map(|key| tags.get(*key).zip(pairing.get(*key)))
                .try_fold(0, |count, (ours, theirs)| (ours == theirs).then_some(count + 1))
        };
        if let [pairing] = self
            .pairings
            .iter()
            .filter(|pairing| agreements(pairing) >= Some(2))
            .collect::<Vec<_>>()[..]
        {
            for (name, value) in pairing {
                tags.entry(name.clone()).or_insert_with(|| value.clone());
            }
        }
    }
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
