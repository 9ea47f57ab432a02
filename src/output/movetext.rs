//! Moves, comments and variations as wrapped text.

use shakmaty::Chess;
use shakmaty::san::San;

use super::printable::printable;
use crate::chess::state::State;
use crate::finding::{Game, Line, MoveNumber, Ply, Status};

/// The PGN standard allows this many characters a line.
const WIDTH: usize = 79;
/// A doubtful move's comment names this many other readings.
const MOST_ALTERNATIVES: usize = 3;

/// How moves and their annotation glyphs are written.
pub(super) trait Spelling {
    fn ply(&self, position: &Chess, ply: &Ply) -> String;

    fn glyph(&self, nag: u8) -> String;
}

#[derive(Default)]
pub(super) struct Movetext {
    words: Vec<String>,
    /// Whether Black's next move follows White's directly, and so needs no number.
    follows_white: bool,
    /// Whether a variation with a null move is written as a comment.
    pub hides_null_moves: bool,
}

impl Movetext {
    /// A text that begins with the doubts about `game`.
    pub fn with_notes(game: &Game) -> Self {
        let mut text = Self::default();
        for note in &game.notes {
            text.comment(&format!("check: {note}"));
        }
        text
    }

    pub fn word(&mut self, word: &str) {
        self.words.push(word.into());
    }

    pub fn comment(&mut self, text: &str) {
        if text.is_empty() {
            return;
        }
        let braced = format!("{{{}}}", printable(text).replace('{', "(").replace('}', ")"));
        for word in braced.split_whitespace() {
            match self.words.last_mut() {
                // At the start of a line these would begin an escape or look like a tag.
                Some(last) if word.starts_with(['%', '[']) => *last = format!("{last} {word}"),
                _ => self.word(word),
            }
        }
        self.follows_white = false;
    }

    /// A game's first comment, and its moves.
    pub fn game(&mut self, game: &Game, spelling: &dyn Spelling) {
        self.comment(&game.comment);
        self.line(&game.moves, game.state_before(0), spelling);
    }

    fn line(&mut self, moves: &[Ply], mut state: State, spelling: &dyn Spelling) {
        for ply in moves {
            self.ply(ply, &state, spelling);
            if ply.status == Status::Check {
                self.comment(&doubt(ply));
            }
            self.comment(&ply.comment);
            for variation in ply.variations.iter().filter(|variation| !variation.moves.is_empty()) {
                self.variation(variation, state.clone(), spelling);
            }
            let Some(after) = state.after_san(ply.san.san) else { return };
            state = after;
        }
    }

    /// A move with its number and its glyphs. Those like `!` and `?` are joined to it.
    fn ply(&mut self, ply: &Ply, state: &State, spelling: &dyn Spelling) {
        if state.ply().is_multiple_of(2) || !self.follows_white {
            self.word(&MoveNumber(state.ply()).to_string());
        }
        let glyphs = ply.nags.iter().map(|&nag| spelling.glyph(nag));
        let (joined, apart): (Vec<String>, Vec<String>) =
            glyphs.partition(|glyph| glyph.starts_with(['!', '?']));
        self.words.push(spelling.ply(&state.position, ply) + &joined.concat());
        self.follows_white = apart.is_empty();
        self.words.extend(apart);
    }

    fn variation(&mut self, variation: &Line, state: State, spelling: &dyn Spelling) {
        if self.hides_null_moves && variation.moves.iter().any(|ply| ply.san.san == San::Null) {
            let mut quoted = Self::default();
            quoted.comment(&variation.comment);
            quoted.line(&variation.moves, state, spelling);
            return self.comment(&quoted.words.join(" "));
        }
        let first = self.words.len();
        self.follows_white = false;
        self.comment(&variation.comment);
        self.line(&variation.moves, state, spelling);
        self.words[first].insert(0, '(');
        let last = self.words.len() - 1;
        self.words[last].push(')');
        self.follows_white = false;
    }

    pub fn wrapped(&self) -> String {
        let mut text = String::new();
        let mut column = 0;
        for word in &self.words {
            let length = word.chars().count();
            if column > 0 && column + 1 + length > WIDTH {
                text.push('\n');
                column = 0;
            } else if column > 0 {
                text.push(' ');
                column += 1;
            }
            text.push_str(word);
            column += length;
        }
        text
    }
}

fn doubt(ply: &Ply) -> String {
    let others: Vec<String> =
        ply.alternatives.iter().take(MOST_ALTERNATIVES).map(ToString::to_string).collect();
    if others.is_empty() { "check".into() } else { format!("check: or {}", others.join(", ")) }
}
