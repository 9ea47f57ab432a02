//! Scores for people, in their own letters.

use std::str::FromStr;

use shakmaty::san::San;
use shakmaty::{Chess, Role};

use super::pgn::Movetext;
use super::printable;
use crate::chess::notation::Letters;
use crate::chess::notation::symbols::nag_symbol;
use crate::chess::state::State;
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
        let (letters, is_long) = if text == "long" {
            ("en", true)
        } else {
            text.strip_suffix("-long").map_or((text, false), |letters| (letters, true))
        };
        Ok(Self { letters: letters.parse()?, is_long })
    }
}

impl Notation {
    fn spell(&self, position: &Chess, ply: &Ply) -> String {
        let suffix = ply.san.suffix.map(|suffix| suffix.char().to_string()).unwrap_or_default();
        let San::Normal { role, file, rank, capture, to, promotion } = ply.san.san else {
            return ply.san.san.to_string().replace('O', "0") + &suffix;
        };
        let origin = match ply
            .san
            .san
            .to_move(position)
            .ok()
            .and_then(|played| played.from())
            .filter(|_| self.is_long)
        {
            Some(from) => from.to_string(),
            None => file
                .map(|file| file.char())
                .into_iter()
                .chain(rank.map(|rank| rank.char()))
                .collect(),
        };
        let piece = if role == Role::Pawn { "" } else { self.letters.of(role) };
        let link = if capture {
            "x"
        } else if self.is_long {
            "-"
        } else {
            ""
        };
        let promotion =
            promotion.map(|role| format!("={}", self.letters.of(role))).unwrap_or_default();
        format!("{piece}{origin}{link}{to}{promotion}{suffix}")
    }
}

pub(super) fn game(game: &Game, notation: &Notation) -> String {
    let known = |name: &str| {
        game.tags
            .get(name)
            .map(|value| value.trim_end_matches(['.', '?']))
            .filter(|value| !value.is_empty())
    };
    let players =
        known("White").zip(known("Black")).map(|(white, black)| format!("{white} – {black}"));
    let occasion = Some(
        ["Event", "Site", "Date"].into_iter().filter_map(known).collect::<Vec<_>>().join(", "),
    )
    .filter(|line| !line.is_empty());
    let start = game.start.as_ref().map(|fen| format!("[FEN \"{fen}\"]"));
    let heading: String = [players, occasion, start]
        .into_iter()
        .flatten()
        .map(|line| printable(&line) + "\n")
        .collect();

    let mut text = Movetext::default();
    game.notes.iter().for_each(|note| text.comment(&format!("check: {note}")));
    text.comment(&game.comment);
    let glyph = |nag: u8| nag_symbol(nag).map_or_else(|| format!("${nag}"), str::to_owned);
    text.line(
        &game.moves,
        State::new(game.position_before(0)),
        &|position, ply| notation.spell(position, ply),
        &glyph,
    );
    text.word(&game.result.replace("1/2", "½"));
    format!("{heading}{}\n\n", text.wrapped())
}
