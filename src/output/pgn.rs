//! PGN export format.

use shakmaty::Chess;

use super::movetext::{Movetext, Spelling};
use super::printable::printable;
use crate::finding::tags::{is_name_part, standard_date, year_only};
use crate::finding::{Diagram, Game, Ply, Status, Tags};

/// The tags that every game has before its result, each with its value for "unknown".
const ROSTER: [(&str, &str); 6] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
];

struct Standard;

impl Spelling for Standard {
    fn ply(&self, _: Option<&Chess>, ply: &Ply, text: &mut String) {
        ply.san.append_to_string(text);
    }

    fn needs_positions(&self) -> bool {
        false
    }

    fn glyph(&self, nag: u8) -> String {
        format!("${nag}")
    }
}

#[derive(PartialEq)]
pub(super) enum NullMoves {
    Written,
    InComments,
}

pub(super) fn game(game: &Game, null_moves: NullMoves) -> String {
    let mut tags = game.tags.clone();
    standardise_date(&mut tags);
    if let Some(fen) = &game.start {
        tags.insert("SetUp".into(), "1".into());
        tags.insert("FEN".into(), fen.to_string());
    }
    let mut text = Movetext::with_notes(game);
    text.hides_null_moves = null_moves == NullMoves::InComments;
    for other in &game.other_readings {
        let moves: Vec<String> = other.moves.iter().map(ToString::to_string).collect();
        text.comment(&format!("As {}: {}", other.locale, moves.join(" ")));
    }
    for (name, value) in &game.unsure_tags {
        text.comment(&format!("{name} may be {value}"));
    }
    text.game(game, &Standard);
    text.word(&game.result);
    format!("{}\n{}\n\n", header(&tags, &game.result), text.wrapped())
}

/// Puts the date into the standard's form. What that would lose is kept as `WrittenDate`.
fn standardise_date(tags: &mut Tags) {
    let Some(written) = tags.get("Date").cloned() else { return };
    let standard = standard_date(&written);
    if standard.is_none() && written.contains(char::is_alphanumeric) {
        tags.entry("WrittenDate".into()).or_insert(written.clone());
    }
    tags.insert("Date".into(), standard.unwrap_or_else(|| year_only(&written)));
}

/// A diagram is a chapter of its own in a Lichess study, which takes its name from `ChapterName`.
pub(super) fn diagram(diagram: &Diagram, name: &str) -> String {
    let orientation = if diagram.white_at_bottom { "white" } else { "black" };
    let tags = [
        ("Event", name),
        ("ChapterName", name),
        ("Orientation", orientation),
        ("SetUp", "1"),
        ("FEN", &diagram.fen.to_string()),
    ];
    let tags = Tags::from(tags.map(|(name, value)| (name.into(), value.into())));
    let mut text = Movetext::default();
    text.comment(&diagram.caption_in_words().unwrap_or_default());
    if diagram.status == Status::Check {
        text.comment(&format!("check: {}", diagram.reasons().join("; ")));
    }
    text.word("*");
    format!("{}\n{}\n\n", header(&tags, "*"), text.wrapped())
}

/// The seven tag roster, then the other tags by name.
fn header(tags: &Tags, result: &str) -> String {
    let mut header = String::new();
    for (name, unknown) in ROSTER {
        let value = tags.get(name).filter(|value| !value.is_empty());
        add_tag(&mut header, name, value.map_or(unknown, String::as_str));
    }
    add_tag(&mut header, "Result", result);
    let is_written =
        |name: &str| name == "Result" || ROSTER.iter().any(|&(known, _)| known == name);
    let mut others: Vec<_> = tags.iter().filter(|(name, _)| !is_written(name)).collect();
    others.sort_unstable();
    for (name, value) in others {
        add_tag(&mut header, name, value);
    }
    header
}

fn add_tag(header: &mut String, name: &str, value: &str) {
    header.push('[');
    header.extend(name.trim_start_matches('_').matches(is_name_part));
    header.push_str(" \"");
    for symbol in printable(value).chars() {
        if matches!(symbol, '\\' | '"') {
            header.push('\\');
        }
        header.push(symbol);
    }
    header.push_str("\"]\n");
}
