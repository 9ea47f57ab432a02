//! The players of an event and their pairings, as tournament programs export them.

mod columns;
mod roll;
mod rows;
mod table;
#[cfg(test)]
mod tests;
mod trf;
mod values;

use std::collections::BTreeMap;

pub(crate) use self::columns::Content;
use self::roll::Roll;
use self::values::tidy;
use crate::finding::Tags;
use crate::finding::error::{Error, Result};
use crate::input::{decode_text, workbook_rows};

/// Every sheet is compared with every name and pairing. The largest opens have a tenth of this.
const MOST_ENTRIES: usize = 50_000;
const MOST_BYTES: usize = 16 << 20;
/// How the files of Excel before 2007 begin.
const OLD_EXCEL: &[u8] = b"\xd0\xcf\x11\xe0";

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
    /// Reads a file with one name a line, a PGN of pairings, FIDE's TRF, or a table with a heading
    /// such as `Name`, or `White` and `Black`. The table may be XLSX, ODS, CSV or pasted text.
    ///
    /// # Errors
    ///
    /// If it is none of those, holds no names, or is a table whose columns cannot be told.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let Roll { mut names, pairings } = read(bytes)?;
        names.retain(|name| name.chars().any(char::is_alphabetic));
        names.sort();
        names.dedup();
        if names.is_empty() {
            return Err(Error::Unreadable("it holds no names".into()));
        }
        if names.len().max(pairings.len()) > MOST_ENTRIES {
            return Err(Error::TooLarge(format!("it has over {MOST_ENTRIES} names or pairings")));
        }
        log::debug!("players: {}", names.join("; "));
        for pairing in &pairings {
            log::debug!("pairing: {:?}", pairing.iter().collect::<BTreeMap<_, _>>());
        }
        Ok(Self { names, pairings })
    }

    /// Every name once, in alphabetical order.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The tags of each pairing, with `Result` if that is known. Byes and forfeits are left out.
    pub fn pairings(&self) -> &[Tags] {
        &self.pairings
    }

    /// The index of the pairing that a game with these `tags` is, if a name and the other name,
    /// the round or the board single one out.
    pub fn pairing_of(&self, tags: &Tags) -> Option<usize> {
        let mut agreeing = (0..self.pairings.len()).filter(|&at| agrees(&self.pairings[at], tags));
        agreeing.next().filter(|_| agreeing.next().is_none())
    }
}

/// The pairing that a game has been given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Assigned {
    /// An index into [`Players::pairings`].
    pub pairing: usize,
    pub is_sure: bool,
}

/// The value of White, Black, round or board. Of the round `3.12`, that is `3`.
pub(crate) fn identifying<'a>(tags: &'a Tags, name: &str) -> Option<&'a str> {
    let value = tags.get(name)?;
    if name == "Round" { value.split('.').next() } else { Some(value) }
}

/// The tags that tell one pairing from another.
pub(crate) const IDENTIFYING: [&str; 4] = ["White", "Black", "Round", "Board"];

fn agrees(pairing: &Tags, tags: &Tags) -> bool {
    let both = |name| identifying(pairing, name).zip(identifying(tags, name));
    let shared: Vec<(&str, &str)> = IDENTIFYING.into_iter().filter_map(both).collect();
    let has_name = tags.contains_key("White") || tags.contains_key("Black");
    has_name && shared.len() >= 2 && shared.iter().all(|(theirs, ours)| theirs == ours)
}

fn read(bytes: &[u8]) -> Result<Roll> {
    let unread = |kind: &str| Error::Unreadable(format!("it is {kind}; save it as XLSX or CSV"));
    if bytes.len() > MOST_BYTES {
        return Err(Error::TooLarge(format!("it is larger than {} MiB", MOST_BYTES >> 20)));
    } else if bytes.starts_with(b"PK\x03\x04") {
        return table::read(&workbook_rows(bytes)?);
    } else if bytes.starts_with(OLD_EXCEL) {
        return Err(unread("in Excel's old format"));
    } else if bytes.starts_with(b"%PDF") {
        return Err(unread("a PDF"));
    }
    let text = decode_text(bytes)?.next().unwrap_or_default();
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if text.contains("[White ") {
        Ok(from_pgn(&text))
    } else if trf::is_trf(&text) {
        Ok(trf::read(&text))
    } else if text.trim_start().starts_with('<') {
        Err(unread("a web page"))
    } else if let Some(rows) = rows::of_table(&text) {
        table::read(&rows?)
    } else if let Some(rows) = rows::of_games(&text) {
        table::read(&rows)
    } else {
        from_list(&text)
    }
}

fn from_list(text: &str) -> Result<Roll> {
    let mut roll = Roll::default();
    let is_name = |line: &str| !line.starts_with("```") && !line.starts_with("sep=");
    for (line, number) in text.lines().zip(1..).filter(|(line, _)| is_name(line)) {
        // A place, a rating or a spreadsheet's quotes may stand around the name.
        let name = line.trim_matches(|symbol: char| !symbol.is_alphabetic() && symbol != '.');
        let name = name.trim_start_matches(|symbol: char| !symbol.is_alphabetic());
        if name.contains([';', '\t', '|'])
            || name.matches(',').count() > 1 && !name.ends_with('.')
            || name.contains("   ")
            || name.contains(" - ")
        {
            return Err(Error::Unreadable(format!(
                "line {number} has several columns; give them a heading such as Name, or White \
                and Black"
            )));
        }
        roll.names.push(tidy(&name.replace('"', "").replace(',', ", ")));
    }
    Ok(roll)
}

/// A tag that a pairing already has begins the next one.
fn from_pgn(text: &str) -> Roll {
    let mut roll = Roll::default();
    let mut add = |tags: Tags| {
        let outcome = values::outcome(tags.get("Result").map_or("", String::as_str));
        roll.add_pairing(tags, outcome);
    };
    let mut tags = Tags::new();
    let pairs = text.lines().flat_map(|line| line.split_inclusive("\"]"));
    for (name, value) in pairs.filter_map(tag_pair) {
        if tags.contains_key(name) {
            add(std::mem::take(&mut tags));
        }
        tags.insert(name.into(), tidy(&value.replace("\\\"", "\"")));
    }
    add(tags);
    roll
}

/// The name and the value in a line such as `[White "Tal"]`.
fn tag_pair(line: &str) -> Option<(&str, &str)> {
    line.trim().strip_prefix('[')?.strip_suffix("\"]")?.split_once(" \"")
}
