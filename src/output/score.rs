//! Scores for people, in their own letters.

use std::str::FromStr;

use shakmaty::san::San;
use shakmaty::{Chess, Role};

use super::movetext::{Movetext, Spelling};
use super::printable::printable;
use crate::chess::notation::Letters;
use crate::chess::notation::symbols::nag_symbol;
use crate::finding::error::Error;
use crate::finding::{Game, Ply};

/// A way to write moves: a letter set, in short or long algebraic notation.
///
/// It parses from whatever [`Letters`] does, from `figurine`, from `long`, or from a letter set
/// and `-long`, as in `de-long`.
///
/// ```
/// use scanmate::{Finding, Format, Scanner, Writer};
///
/// let mut writer = Writer::new(Vec::new(), Format::Score("de-long".parse()?));
/// writer.write(&Finding::Game(Scanner::new().text("1. Nf3 d5").remove(0)))?;
/// assert!(writer.into_inner().starts_with(b"1. Sg1-f3 d7-d5"));
/// # Ok::<(), scanmate::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Notation {
    letters: Letters,
    is_long: bool,
}

impl FromStr for Notation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let long_letters = if text == "long" { Some("en") } else { text.strip_suffix("-long") };
        Ok(Self { letters: long_letters.unwrap_or(text).parse()?, is_long: long_letters.is_some() })
    }
}

impl Notation {
    pub(super) fn english() -> Self {
        Self { letters: Letters::english().clone(), is_long: false }
    }
}

impl Spelling for Notation {
    fn needs_positions(&self) -> bool {
        self.is_long
    }

    fn ply(&self, position: Option<&Chess>, ply: &Ply, text: &mut String) {
        let San::Normal { role, file, rank, capture, to, promotion } = ply.san.san else {
            return text.push_str(&ply.san.to_string().replace('O', "0"));
        };
        if role != Role::Pawn {
            text.push_str(self.letters.of(role));
        }
        match position.and_then(|position| ply.san.san.to_move(position).ok()?.from()) {
            Some(from) => text.push_str(&from.to_string()),
            None => {
                text.extend(file.map(|file| file.char()));
                text.extend(rank.map(|rank| rank.char()));
            }
        }
        if capture {
            text.push('x');
        } else if self.is_long {
            text.push('-');
        }
        text.push_str(&to.to_string());
        if let Some(role) = promotion {
            text.push_str(&format!("={}", self.letters.of(role)));
        }
        text.extend(ply.san.suffix.map(|suffix| suffix.char()));
    }

    fn glyph(&self, nag: u8) -> String {
        nag_symbol(nag).map_or_else(|| format!("${nag}"), str::to_owned)
    }
}

pub(super) fn game(game: &Game, notation: &Notation) -> String {
    let mut lines: Vec<String> = heading(game).iter().map(|line| printable(line)).collect();
    if let Some(fen) = &game.start {
        lines.push(format!("[FEN \"{fen}\"]"));
    }
    let mut text = Movetext::with_notes(game);
    text.game(game, notation);
    text.word(&game.result.replace("1/2", "½"));
    lines.push(text.wrapped());
    lines.join("\n") + "\n\n"
}

/// A line with the players and one with the occasion, as far as they are known.
pub(super) fn heading(game: &Game) -> Vec<String> {
    let known = |name: &str| {
        let value = game.tags.get(name)?.trim_end_matches(['.', '?']);
        (!value.is_empty()).then_some(value)
    };
    let mut lines = Vec::new();
    if let (Some(white), Some(black)) = (known("White"), known("Black")) {
        lines.push(format!("{white} – {black}"));
    }
    let occasion: Vec<&str> = ["Event", "Site", "Date"].into_iter().filter_map(known).collect();
    if !occasion.is_empty() {
        lines.push(occasion.join(", "));
    }
    lines
}
