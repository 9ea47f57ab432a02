//! PGN export format.

use std::fmt::Write;

use shakmaty::Chess;

use super::printable;
use crate::chess::state::State;
use crate::finding::MoveNumber;
use crate::finding::tags::{is_name_part, standard_date};
use crate::finding::{Diagram, Game, Ply, Status, Tags};

/// The standard allows 79 characters a line.
const WIDTH: usize = 79;
const ROSTER: [(&str, &str); 6] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
];

pub(super) fn game(game: &Game) -> String {
    let mut tags = game.tags.clone();
    tags.extend(
        tags.get("Date").and_then(|date| standard_date(date)).map(|date| ("Date".into(), date)),
    );
    if let Some(fen) = &game.start {
        tags.extend([("SetUp".into(), "1".into()), ("FEN".into(), fen.to_string())]);
    }
    let mut text = Movetext::default();
    game.notes.iter().for_each(|note| text.comment(&format!("check: {note}")));
    for other in &game.other_readings {
        text.comment(&format!(
            "As {}: {}",
            other.locale,
            other.moves.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
        ));
    }
    game.unsure_tags
        .iter()
        .for_each(|(name, value)| text.comment(&format!("{name} may be {value}")));
    text.comment(&game.comment);
    text.line(
        &game.moves,
        State::new(game.position_before(0)),
        &|_, ply| ply.san.to_string(),
        &|nag| format!("${nag}"),
    );
    text.word(&game.result);
    format!("{}\n{}\n\n", header(&tags, &game.result), text.wrapped())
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
    let mut text = Movetext::default();
    if diagram.status == Status::Check {
        text.comment(&format!("check: {}", diagram.reasons().join("; ")));
    }
    text.word("*");
    format!(
        "{}\n{}\n\n",
        header(&tags.into_iter().map(|(name, value)| (name.into(), value.into())).collect(), "*"),
        text.wrapped()
    )
}

/// The seven tag roster, then the other tags by name.
fn header(tags: &Tags, result: &str) -> String {
    let mut others: Vec<(&str, &str)> = tags
        .iter()
        .map(|(name, value)| (name.as_str(), value.as_str()))
        .filter(|(name, _)| *name != "Result" && ROSTER.iter().all(|(known, _)| known != name))
        .collect();
    others.sort_unstable();
    let roster = ROSTER.into_iter().map(|(name, unknown)| {
        (name, tags.get(name).filter(|value| !value.is_empty()).map_or(unknown, String::as_str))
    });
    roster.chain([("Result", result)]).chain(others).fold(
        String::new(),
        |mut header, (name, value)| {
            let name: String = name.trim_start_matches('_').matches(is_name_part).collect();
            let _ = writeln!(
                header,
                "[{name} \"{}\"]",
                printable(value).replace('\\', "\\\\").replace('"', "\\\"")
            );
            header
        },
    )
}

/// Moves, comments and variations as words to be wrapped.
#[derive(Default)]
pub(super) struct Movetext {
    words: Vec<String>,
    /// Whether Black's next move follows White's directly, and so needs no number.
    follows_white: bool,
}

impl Movetext {
    pub fn word(&mut self, word: &str) {
        self.words.push(word.into());
    }

    pub fn comment(&mut self, text: &str) {
        if !text.is_empty() {
            let braced = format!("{{{}}}", printable(text).replace('{', "(").replace('}', ")"));
            for word in braced.split_whitespace() {
                // At the start of a line these would begin an escape or look like a tag.
                match self.words.last_mut().filter(|_| word.starts_with(['%', '['])) {
                    Some(last) => *last = format!("{last} {word}"),
                    None => self.word(word),
                }
            }
            self.follows_white = false;
        }
    }

    pub fn line(
        &mut self,
        moves: &[Ply],
        mut state: State,
        spell: &dyn Fn(&Chess, &Ply) -> String,
        glyph: &dyn Fn(u8) -> String,
    ) {
        for ply in moves {
            if state.ply().is_multiple_of(2) || !self.follows_white {
                self.word(&MoveNumber(state.ply()).to_string());
            }
            let mut written = spell(&state.position, ply);
            let glyphs: Vec<String> = ply.nags.iter().map(|&nag| glyph(nag)).collect();
            written.extend(
                glyphs.iter().filter(|glyph| glyph.starts_with(['!', '?'])).map(String::as_str),
            );
            self.words.push(written);
            self.follows_white = glyphs.iter().all(|glyph| glyph.starts_with(['!', '?']));
            self.words.extend(glyphs.into_iter().filter(|glyph| !glyph.starts_with(['!', '?'])));
            if ply.status == Status::Check {
                let others: Vec<String> =
                    ply.alternatives.iter().take(3).map(ToString::to_string).collect();
                self.comment(&if others.is_empty() {
                    "check".into()
                } else {
                    format!("check: or {}", others.join(", "))
                });
            }
            self.comment(&ply.comment);
            for variation in ply.variations.iter().filter(|variation| !variation.moves.is_empty()) {
                let first = self.words.len();
                self.follows_white = false;
                self.comment(&variation.comment);
                self.line(&variation.moves, state.clone(), spell, glyph);
                self.words[first].insert(0, '(');
                self.words.last_mut().into_iter().for_each(|last| last.push(')'));
                self.follows_white = false;
            }
            let Ok(played) = ply.san.san.to_move(&state.position) else { return };
            state = state.after(played);
        }
    }

    pub fn wrapped(&self) -> String {
        let (mut text, mut column) = (String::new(), 0);
        for word in &self.words {
            let length = word.chars().count();
            if column > 0 {
                let wraps = column + 1 + length > WIDTH;
                text.push(if wraps { '\n' } else { ' ' });
                column = if wraps { 0 } else { column + 1 };
            }
            text.push_str(word);
            column += length;
        }
        text
    }
}
