//! What one page of a scoresheet shows.

use serde::{Deserialize, Serialize};
use shakmaty::Color;

use super::cells::looks_like_a_move;
use crate::finding::{Corners, Source};
use crate::nn::ctc::{Alphabet, Confusion, Lattice};

/// Each result, and how people write it.
pub(super) const RESULTS: [(&str, &[&str]); 3] = [
    ("1-0", &["1-0", "1:0", "1/0"]),
    ("0-1", &["0-1", "0:1", "0/1"]),
    (
        "1/2-1/2",
        &["1/2", "1/2-1/2", "1/2:1/2", "1/21/2", "Draw", "draw", "Remis", "Remise", "Tablas"],
    ),
];
/// Letters that only their context tells from a digit, and the share of each that counts for it.
const LIKE_DIGITS: [(char, char); 12] = [
    ('l', '1'),
    ('I', '1'),
    ('i', '1'),
    ('Z', '2'),
    ('Y', '4'),
    ('U', '4'),
    ('S', '5'),
    ('b', '6'),
    ('T', '7'),
    ('g', '9'),
    ('q', '9'),
    ('D', '0'),
];
const DIGIT_SEEN_AS_A_LETTER: f32 = 0.6;
/// Ink that spells no result with this probability is something else.
const POSSIBLE_RESULT: f64 = 0.02;
/// Below this, it does not turn into one at another size either.
const FAINT_RESULT: f64 = 1e-4;
/// Ink without a label must spell a result with this probability, since it may be a signature.
const WHOLE_RESULT: f64 = 0.2;

/// A first row with a higher number than this belongs to a later page. Misread numbers are smaller.
const HIGHEST_FIRST_NUMBER: usize = 10;
/// A table with fewer moves than this is taken for something else, unless it opens a game.
const FEWEST_MOVES: usize = 4;
/// A game may end just after its second page begins, so there half of these first cells will do.
const FIRST_CELLS: usize = 6;

/// What one page of a scoresheet shows. It holds no pixels, only what the models made of them.
///
/// Its serialised form may change between versions.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SheetPage {
    pub(crate) source: Source,
    /// White's and Black's cells in turn, up to the last that holds ink.
    pub(crate) lattices: Vec<Lattice>,
    /// Where each of those cells is.
    pub(crate) corners: Vec<Corners>,
    /// The printed number of the first row.
    pub(crate) first_number: Option<usize>,
    /// Whether the moves run to the last row, so that another page may follow.
    pub(crate) is_full: bool,
    /// Whether its first rows read as the start of a game.
    pub(crate) opens_game: bool,
    /// The log-odds of that, if they are low enough to be chance.
    #[serde(default)]
    pub(crate) weak_opening: Option<f32>,
    /// Whether written cells run off the picture.
    pub(crate) is_cut_off: bool,
    pub(crate) header: Vec<Field>,
    /// A second sheet, to the right of this one in the same picture.
    #[serde(default)]
    pub(crate) beside: Option<Box<SheetPage>>,
}

/// A handwritten field of the header.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Field {
    /// The name of the PGN tag that its label stands for.
    pub tag: String,
    /// Its ink, as read at one or more sizes.
    pub views: Vec<Lattice>,
    /// Whether the form's language puts a day before its month.
    pub is_day_first: bool,
    /// Where it is written, unless it stands among the moves.
    #[serde(default)]
    pub corners: Option<Corners>,
}

impl Field {
    /// The tag of ink whose label is not known, such as "Opponent". It may be a player's name.
    pub const UNLABELLED: &str = "";

    pub fn new(tag: &str, views: Vec<Lattice>, corners: Option<Corners>) -> Self {
        Self { tag: tag.into(), views, is_day_first: false, corners }
    }

    pub fn is_labelled(&self) -> bool {
        self.tag != Self::UNLABELLED
    }

    /// The mean of a `probability` over the views, so that those that disagree leave a doubt.
    pub fn mean(&self, probability: impl Fn(&Lattice) -> f64) -> f64 {
        self.views.iter().map(probability).sum::<f64>() / self.views.len() as f64
    }

    /// The same, for ink that is known to be digits.
    pub fn as_digits(&self) -> Self {
        self.confused(&LIKE_DIGITS, DIGIT_SEEN_AS_A_LETTER)
    }

    /// The same, where a `share` of the first character of each pair counts for the second too.
    pub fn confused(&self, pairs: &[(char, char)], share: f32) -> Self {
        let class = |symbol| Alphabet::ink().class(symbol).unwrap_or_default();
        let confusion =
            |&(seen, meant)| Confusion { seen: class(seen), meant: class(meant), share };
        let confusions: Vec<Confusion> = pairs.iter().map(confusion).collect();
        Self {
            views: self.views.iter().map(|ink| ink.confused(&confusions)).collect(),
            ..self.clone()
        }
    }

    /// The probability that it is one of `spellings`.
    pub fn probability(&self, spellings: &[&str]) -> f64 {
        self.mean(|ink| spellings.iter().map(|text| ink.probability(text, Alphabet::ink())).sum())
    }

    /// Whether another look might show a result, or one player's points.
    pub fn hints_at_a_result(&self) -> bool {
        self.probability(&Vec::from_iter(result_spellings().chain(["1", "0"]))) > FAINT_RESULT
    }

    /// Whether ink that has no label is a result. There a lone `1/2` is too easily something else.
    pub fn may_be_a_whole_result(&self) -> bool {
        let whole = result_spellings().filter(|&text| text != "1/2");
        self.probability(&Vec::from_iter(whole)) > WHOLE_RESULT
    }

    /// The same for ink among the empty rows, where `1/2` can be little else.
    pub fn is_likely_a_result(&self) -> bool {
        RESULTS.iter().any(|(_, spellings)| self.probability(spellings) > WHOLE_RESULT)
    }

    pub fn may_be_a_result(&self) -> bool {
        RESULTS.iter().any(|(_, spellings)| self.probability(spellings) > POSSIBLE_RESULT)
    }
}

pub(super) fn result_spellings() -> impl Iterator<Item = &'static str> {
    RESULTS.iter().flat_map(|(_, spellings)| *spellings).copied()
}

impl SheetPage {
    /// The side in whose column a cell stands.
    pub(super) fn column(cell: usize) -> Color {
        Color::from_white(cell.is_multiple_of(2))
    }

    /// The number of the first row, if it is too high for a game's first page.
    pub(super) fn later_number(&self) -> Option<usize> {
        self.first_number.filter(|&number| number > HIGHEST_FIRST_NUMBER)
    }

    /// Whether the cells hold a game, or a good share of moves, and not a table of something else.
    pub(crate) fn holds_moves(&self) -> bool {
        let first_cells = &self.lattices[..self.lattices.len().min(FIRST_CELLS)];
        let continues_game =
            self.later_number().is_some() && 2 * move_count(first_cells) >= FIRST_CELLS;
        let moves = self.move_count();
        self.opens_game
            || continues_game
            || (moves >= FEWEST_MOVES && 3 * moves > self.lattices.len())
    }

    /// How many cells look like moves.
    pub(crate) fn move_count(&self) -> usize {
        move_count(&self.lattices)
    }
}

fn move_count(cells: &[Lattice]) -> usize {
    cells.iter().filter(|cell| looks_like_a_move(cell)).count()
}
