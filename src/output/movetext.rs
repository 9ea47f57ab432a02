//! Moves, comments and variations as wrapped text.

use std::fmt::Write;

use shakmaty::Chess;
use shakmaty::san::San;

use super::printable::printable;
use crate::chess::state::State;
use crate::finding::{Game, Line, MoveNumber, Ply, Status};

/// The PGN standard allows this many characters a line.
const WIDTH: usize = 79;
/// A doubtful move's comment names this many other readings.
const MOST_ALTERNATIVES: usize = 3;

/// Parts the words until they are wrapped. No word holds one.
const BETWEEN_WORDS: char = '\n';

/// How moves and their annotation glyphs are written.
pub(super) trait Spelling {
    /// Adds a move to `text`. Its `position` is given if [`Self::needs_positions`].
    fn ply(&self, position: Option<&Chess>, ply: &Ply, text: &mut String);

    fn glyph(&self, nag: u8) -> String;

    fn needs_positions(&self) -> bool;
}

#[derive(Default)]
pub(super) struct Movetext {
    /// Each word, after [`BETWEEN_WORDS`].
    words: String,
    /// Whether Black's next move follows White's directly, and so needs no number.
    follows_white: bool,
    /// Whether a variation with a null move is written as a comment.
    pub hides_null_moves: bool,
}

/// Where in a game a move is played.
#[derive(Clone)]
struct Point {
    ply: usize,
    state: Option<State>,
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
        self.words.push(BETWEEN_WORDS);
        self.words.push_str(word);
    }

    pub fn comment(&mut self, text: &str) {
        if text.is_empty() {
            return;
        }
        let braced = format!("{{{}}}", printable(text).replace('{', "(").replace('}', ")"));
        for word in braced.split_whitespace() {
            // At the start of a line these would begin an escape or look like a tag.
            self.words.push(if word.starts_with(['%', '[']) { ' ' } else { BETWEEN_WORDS });
            self.words.push_str(word);
        }
        self.follows_white = false;
    }

    /// A game's first comment, and its moves.
    pub fn game(&mut self, game: &Game, spelling: &dyn Spelling) {
        self.comment(&game.comment);
        let start = game.state_before(0);
        let point = Point { ply: start.ply(), state: spelling.needs_positions().then_some(start) };
        self.line(&game.moves, point, spelling);
    }

    fn line(&mut self, moves: &[Ply], mut point: Point, spelling: &dyn Spelling) {
        for ply in moves {
            self.ply(ply, &point, spelling);
            if ply.status == Status::Check {
                self.comment(&doubt(ply));
            }
            self.comment(&ply.comment);
            for variation in ply.variations.iter().filter(|variation| !variation.moves.is_empty()) {
                self.variation(variation, point.clone(), spelling);
            }
            point.ply += 1;
            if let Some(state) = &point.state {
                point.state = state.after_san(ply.san.san);
            }
        }
    }

    /// A move with its number and its glyphs. Those like `!` and `?` are joined to it.
    fn ply(&mut self, ply: &Ply, point: &Point, spelling: &dyn Spelling) {
        if point.ply.is_multiple_of(2) || !self.follows_white {
            self.words.push(BETWEEN_WORDS);
            // Writing to a string cannot fail.
            let _ = write!(self.words, "{}", MoveNumber(point.ply));
        }
        self.words.push(BETWEEN_WORDS);
        spelling.ply(point.state.as_ref().map(|state| &state.position), ply, &mut self.words);
        self.follows_white = true;
        let mut apart = Vec::new();
        for glyph in ply.nags.iter().map(|&nag| spelling.glyph(nag)) {
            if glyph.starts_with(['!', '?']) {
                self.words.push_str(&glyph);
            } else {
                apart.push(glyph);
            }
        }
        for glyph in apart {
            self.word(&glyph);
            self.follows_white = false;
        }
    }

    fn variation(&mut self, variation: &Line, point: Point, spelling: &dyn Spelling) {
        if self.hides_null_moves && variation.moves.iter().any(|ply| ply.san.san == San::Null) {
            let mut quoted = Self::default();
            quoted.comment(&variation.comment);
            quoted.line(&variation.moves, point, spelling);
            return self.comment(quoted.words.replace(BETWEEN_WORDS, " ").trim_start());
        }
        let first_word = self.words.len() + BETWEEN_WORDS.len_utf8();
        self.follows_white = false;
        self.comment(&variation.comment);
        self.line(&variation.moves, point, spelling);
        self.words.insert(first_word, '(');
        self.words.push(')');
        self.follows_white = false;
    }

    /// The text, with each line as full as it may be.
    pub fn wrapped(&self) -> String {
        let mut text = String::with_capacity(self.words.len());
        let mut rest = self.words.trim_start_matches(BETWEEN_WORDS);
        while !rest.is_empty() {
            let mut end = rest.len();
            if let Some((too_far, _)) = rest.char_indices().nth(WIDTH) {
                let last_gap = rest[..rest.ceil_char_boundary(too_far + 1)].rfind(BETWEEN_WORDS);
                end = last_gap.or_else(|| rest.find(BETWEEN_WORDS)).unwrap_or(end);
            }
            if !text.is_empty() {
                text.push('\n');
            }
            text.push_str(&rest[..end].replace(BETWEEN_WORDS, " "));
            rest = rest[end..].trim_start_matches(BETWEEN_WORDS);
        }
        text
    }
}

fn doubt(ply: &Ply) -> String {
    let others: Vec<String> =
        ply.alternatives.iter().take(MOST_ALTERNATIVES).map(ToString::to_string).collect();
    if others.is_empty() { "check".into() } else { format!("check: or {}", others.join(", ")) }
}
