//! A word of a book that may be a move, with what the page says about its place in a game.

use std::ops::Range;

use shakmaty::Square;

use crate::chess::notation::{DescriptiveLanguage, Sign};
use crate::chess::state::State;
use crate::finding::position::parse_position;

/// A piece's letters, none for a pawn, and its square.
#[derive(Clone, Debug)]
pub(super) struct ListedPiece {
    pub letters: String,
    pub square: Square,
}

impl ListedPiece {
    pub fn parse(word: &[char]) -> Option<Self> {
        let (letters, square) = word.split_last_chunk::<2>()?;
        if letters.iter().any(|symbol| matches!(symbol, 'x' | ':' | '-') || symbol.is_numeric()) {
            return None;
        }
        Some(Self {
            letters: letters.iter().collect(),
            square: String::from_iter(square).parse().ok()?,
        })
    }
}

/// How a word is set. Which of these mark a main line differs from book to book.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Looks {
    pub is_bold: bool,
    pub is_underlined: bool,
    pub is_coloured: bool,
    /// Whether it stands apart from the prose, as in a table.
    pub is_displayed: bool,
    pub is_bracketed: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Word {
    /// The move with its check sign.
    pub span: Range<usize>,
    /// The same with its number and its annotation signs.
    pub extent: Range<usize>,
    /// The move alone, folded.
    pub text: Vec<char>,
    pub sign: Option<Sign>,
    pub descriptive: Option<DescriptiveLanguage>,
    pub nags: Vec<u8>,
    /// The ply that the number before it names.
    pub number: Option<usize>,
    /// Whether bare dots before it make it Black's.
    pub has_dots: bool,
    /// Whether it is no proper move, but perhaps an abbreviated or misprinted one.
    pub is_malformed: bool,
    /// Whether no prose parts it from the word before it within its brackets.
    pub is_adjacent: bool,
    /// Whether at most one word does, which may be a damaged move; and whether several sentences do.
    pub is_near: bool,
    pub is_far: bool,
    pub starts_line: bool,
    /// Whether its run has no number and starts inside a sentence, as a list of pieces does.
    pub is_in_sentence: bool,
    /// How many brackets enclose it, and how many of those enclose the word before it too.
    pub depth: usize,
    pub shared_depth: usize,
    pub looks: Looks,
    /// Whether it goes on from the word before it, with nothing to set the two apart.
    pub is_seamless: bool,
    /// Which of the book's files it stands in.
    pub file: usize,
    /// The diagrams that stand between it and the word before.
    pub diagrams_before: Range<usize>,
    /// Whether players are named between it and the word before, or it is a first move under a title.
    pub follows_heading: bool,
    /// Numbers just before it that may name a diagram.
    pub labels: Vec<u32>,
    /// The pieces that are named in a row just before it.
    pub piece_list: Vec<ListedPiece>,
    /// Whether it is one of the men in a list that gives a position.
    pub is_listed: bool,
    pub is_threat: bool,
    /// Whether the reply before it is left open, as in `7.Ne8+ and 8.Nxc7` or `7.Ne8+ K~ 8.Nxc7`.
    pub follows_any_reply: bool,
    /// Whether a result or a resignation follows it.
    pub ends_game: bool,
}

impl Word {
    /// Whether it is only a square, which prose names all the time.
    pub fn is_square(&self) -> bool {
        self.text.len() == 2
    }

    /// Whether it stands in a run of moves or has a number, and so is meant as a move.
    pub fn is_meant(&self) -> bool {
        let is_in_run = self.is_adjacent && !self.is_in_sentence && !self.is_listed;
        self.number.is_some() || is_in_run && !self.is_malformed
    }
}

/// What a book's text holds besides prose.
pub(super) struct Notation {
    /// In playing order within each table, and else in reading order.
    pub words: Vec<Word>,
    pub brackets: Vec<Range<usize>>,
    /// Each result outside brackets, and where it stands.
    pub results: Vec<(Range<usize>, &'static str)>,
    /// Each PGN tag, and where it stands.
    pub tags: Vec<(Range<usize>, String, String)>,
}

impl Notation {
    /// The position of each `FEN` tag, and where the tag stands.
    pub fn set_ups(&self) -> Vec<(usize, State)> {
        let fens = self.tags.iter().filter(|(_, name, _)| name == "FEN");
        fens.filter_map(|(span, _, fen)| Some((span.end, State::new(parse_position(fen).ok()?))))
            .collect()
    }

    pub fn is_bracketed(&self, at: usize) -> bool {
        let before = self.words.partition_point(|word| word.span.start < at);
        self.words.get(before).is_some_and(|next| next.shared_depth > 0)
    }

    /// The runs of words in `span` that are meant as moves, and are moves of no game.
    pub fn unplaced_runs(&self, is_placed: &[bool], span: Range<usize>) -> Vec<Range<usize>> {
        let before = |end: usize| self.words.partition_point(|word| word.span.start < end);
        let mut runs: Vec<Range<usize>> = Vec::new();
        for index in (before(span.start)..before(span.end)).filter(|&index| !is_placed[index]) {
            let word = &self.words[index];
            let follows_move = index > 0 && is_placed[index - 1] && word.is_meant();
            match runs.last_mut() {
                Some(run) if run.end == index && word.is_adjacent => run.end += 1,
                _ if word.number.is_some() || follows_move => runs.push(index..index + 1),
                _ => {}
            }
        }
        runs
    }
}
