//! What a cell shows, whatever the position.

use shakmaty::{Bitboard, ByRole, File, Move, Rank, Role, Square};

use super::trie::{Suffixes, Trie};
use crate::chess::notation::{Letters, Script, destination};
use crate::nn::ctc::{Alphabet, Class, Lattice};

/// The chance that a writer puts down a neighbouring file or rank. The other slips are shares of it.
const SLIP: f32 = 0.0012;
const FAR_SLIP_SHARE: f32 = 0.25;
const WRONG_PIECE_SHARE: f32 = 0.6;
/// The chance that a writer counts the ranks from the wrong side. Mirrored files are rarer.
const MIRROR: f32 = 0.004;
const MIRRORED_FILE_SHARE: f32 = 0.5;
const MIRRORED_BOTH_SHARE: f32 = 0.1;

/// A cell that names one piece and square with this probability plainly shows that move.
const PLAIN: f32 = 0.99;
/// How far a square after unreadable ink counts as a move. More would also take names for moves.
const GARBLED_MOVE: f32 = 0.7;
/// Beginnings less likely than these are not followed up, which saves most of the time.
const FAINTEST_HEAD: f32 = 5e-3;
const FAINTEST_SQUARE: f32 = 2e-4;
const FAINTEST_FILE: f64 = 0.01;
/// A mishap explains a cell far better than a move whose characters are less likely than this.
const FAINTEST_TRACE: f32 = 1e-6;

const DESCRIPTIVE_PIECES: [&str; 11] = ["P", "K", "Q", "R", "B", "N", "Kt", "QR", "KR", "QN", "KN"];

/// For each role, a probability for each square.
type Targets = [[f32; 64]; 6];

#[derive(Clone)]
pub(crate) struct Glance {
    /// The chance that the cell is a slip of the pen for a move of each role to each square.
    slips: Box<Targets>,
    /// The highest of those chances.
    pub(super) likeliest_slip: f32,
    pub(super) traces: Traces,
    /// Whether it plainly shows one move.
    pub is_plain: bool,
    /// The probability that it is empty.
    pub blank: f32,
    /// The probability that it holds a move.
    pub move_like: f32,
}

impl Glance {
    pub(super) fn of(
        trie: &mut Trie,
        script: Script,
        alphabet: &Alphabet,
        suffixes: &Suffixes,
    ) -> Self {
        let castling = ["0-0", "0-0-0"].map(|text| trie.beginning(&alphabet.encode(text)));
        let mut move_like = castling.into_iter().fold(0.0, f32::max);
        let mut named = Box::new([[0.0; 64]; 6]);
        let mut traces = Traces(ByRole::new_with(|_| Bitboard::FULL));
        match script {
            Script::Algebraic(letters) => {
                for (role, squares) in Role::ALL.into_iter().zip(named.iter_mut()) {
                    *squares = squares_named(trie, role, letters, alphabet, suffixes);
                }
                move_like += named.iter().flatten().sum::<f32>();
                traces = Traces(self::traces(trie, letters, alphabet));
            }
            Script::Descriptive(_) => move_like += descriptive_move(trie, alphabet),
        }
        let garbled = GARBLED_MOVE * square_anywhere(trie.lattice(), alphabet);
        let blank = trie.lattice().blank_probability() as f32;
        let slips = slips(&named);
        Self {
            likeliest_slip: slips.as_flattened().iter().copied().fold(0.0, f32::max),
            slips,
            traces,
            is_plain: named.iter().flatten().any(|&probability| probability > PLAIN),
            blank,
            move_like: move_like.max(garbled).min(1.0 - blank),
        }
    }

    /// The chance that the cell is a slip of the pen for `played`.
    #[inline]
    pub(super) fn slip(&self, played: Move) -> f32 {
        self.slips[usize::from(played.role()) - 1][usize::from(destination(played))]
    }
}

/// For each role, the squares to which a cell may spell a move that is no capture and no castling.
#[derive(Clone, Default)]
pub(super) struct Traces(ByRole<Bitboard>);

impl Traces {
    pub fn add(&mut self, other: &Self) {
        for role in Role::ALL {
            self.0.get_mut(role).add(*other.0.get(role));
        }
    }

    /// Whether it is worth scoring the spellings of `played`. Most moves have a character in all of
    /// theirs that the cell plainly lacks.
    #[inline]
    pub fn may_spell(&self, played: Move) -> bool {
        played.is_capture() || played.is_castle() || self.0.get(played.role()).contains(played.to())
    }
}

/// The chances of slips in a cell that names each role and square with these probabilities.
fn slips(named: &Targets) -> Box<Targets> {
    let mut slips = Box::new([[0.0; 64]; 6]);
    for (role, squares) in named.iter().enumerate() {
        for (written, &probability) in Square::ALL.into_iter().zip(squares) {
            if probability == 0.0 {
                continue;
            }
            let mut add = |role: usize, meant: Square, chance: f32| {
                slips[role][usize::from(meant)] += chance * probability;
            };
            let same_rank = File::ALL.map(|file| Square::from_coords(file, written.rank()));
            let same_file = Rank::ALL.map(|rank| Square::from_coords(written.file(), rank));
            for meant in same_rank.into_iter().chain(same_file) {
                let share = if meant.distance(written) == 1 { 1.0 } else { FAR_SLIP_SHARE };
                add(role, meant, SLIP * share);
            }
            for meant_role in 0..Role::ALL.len() {
                add(meant_role, written, SLIP * WRONG_PIECE_SHARE);
            }
            add(role, written.flip_vertical(), MIRROR);
            add(role, written.flip_horizontal(), MIRROR * MIRRORED_FILE_SHARE);
            add(role, written.rotate_180(), MIRROR * MIRRORED_BOTH_SHARE);
        }
    }
    slips
}

/// For each role, the squares whose file and rank the cell may hold together with its letter.
fn traces(trie: &Trie, letters: &Letters, alphabet: &Alphabet) -> ByRole<Bitboard> {
    let in_any_case = |text: &str| {
        let cases = [text, &text.to_lowercase(), &text.to_uppercase()];
        cases.map(|own| trie.at_most(&alphabet.encode(own))).into_iter().fold(0.0, f32::max)
    };
    let files = File::ALL.map(|file| in_any_case(&letters.of_file(file).to_string()));
    let ranks = Rank::ALL.map(|rank| trie.at_most(&alphabet.encode(&rank.to_string())));
    ByRole::new_with(|role| {
        let piece = if role == Role::Pawn { 1.0 } else { in_any_case(letters.of(role)) };
        let has_trace = |to: &Square| {
            piece * files[usize::from(to.file())] * ranks[usize::from(to.rank())] >= FAINTEST_TRACE
        };
        Square::ALL.into_iter().filter(has_trace).collect()
    })
}

/// For each square, the probability that the cell spells a move of `role` to it.
fn squares_named(
    trie: &mut Trie,
    role: Role,
    letters: &Letters,
    alphabet: &Alphabet,
    suffixes: &Suffixes,
) -> [f32; 64] {
    let files = File::ALL.map(|file| alphabet.class(letters.of_file(file)).unwrap_or(1));
    let ranks = alphabet.encode("12345678");
    let piece = alphabet.encode(if role == Role::Pawn { "" } else { letters.of(role) });
    let mut squares = [0.0; 64];
    for mut text in heads(trie, &piece, &files, alphabet) {
        let head_length = text.len();
        for (file, &letter) in files.iter().enumerate() {
            text.truncate(head_length);
            text.push(letter);
            if trie.beginning(&text) < FAINTEST_SQUARE {
                continue;
            }
            for (rank, &digit) in ranks.iter().enumerate() {
                text.truncate(head_length + 1);
                text.push(digit);
                if trie.beginning(&text) >= FAINTEST_SQUARE {
                    squares[8 * rank + file] += trie.score(&text, suffixes).total();
                }
            }
        }
    }
    squares
}

/// What may stand before the target square, as far as the cell supports it: the piece, a file of
/// origin, and a capture sign.
fn heads(
    trie: &mut Trie,
    piece: &[Class],
    files: &[Class; 8],
    alphabet: &Alphabet,
) -> Vec<Vec<Class>> {
    let mut heads = Vec::new();
    for origin in std::iter::once(&[][..]).chain(files.chunks(1)) {
        for link in ["", "x"] {
            let head = [piece, origin, &alphabet.encode(link)].concat();
            if head.is_empty() || trie.beginning(&head) > FAINTEST_HEAD {
                heads.push(head);
            }
        }
    }
    heads
}

/// The probability that the cell begins like a move in descriptive notation.
fn descriptive_move(trie: &mut Trie, alphabet: &Alphabet) -> f32 {
    let mut probability = 0.0;
    for piece in DESCRIPTIVE_PIECES {
        for link in ["-", "x"] {
            probability += trie.beginning(&alphabet.encode(&format!("{piece}{link}")));
        }
    }
    probability
}

/// The probability that the name of a square stands somewhere in the cell.
fn square_anywhere(lattice: &Lattice, alphabet: &Alphabet) -> f32 {
    let anywhere = lattice.start(1.0);
    let ranks = alphabet.encode("12345678");
    let mut probability = 0.0;
    for file in alphabet.encode("abcdefgh") {
        let prefix = lattice.extend(&anywhere, file);
        if prefix.as_beginning() > FAINTEST_FILE {
            let squares = ranks.iter().map(|&rank| lattice.beginning_after(&prefix, rank));
            probability += squares.sum::<f64>();
        }
    }
    f64::min(probability, 1.0) as f32
}
