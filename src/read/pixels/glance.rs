//! What a cell shows, whatever the position.

use shakmaty::{File, Rank, Role, Square};

use super::trie::{Suffixes, Trie};
use crate::chess::notation::{Letters, Script};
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
const PLAIN: f32 = 0.9;
/// How far a square after unreadable ink counts as a move. More would also take names for moves.
const GARBLED_MOVE: f32 = 0.7;
/// Beginnings less likely than these are not followed up, which saves most of the time.
const FAINTEST_HEAD: f32 = 5e-3;
const FAINTEST_SQUARE: f32 = 2e-4;
const FAINTEST_FILE: f64 = 0.01;

const DESCRIPTIVE_PIECES: [&str; 11] = ["P", "K", "Q", "R", "B", "N", "Kt", "QR", "KR", "QN", "KN"];

/// For each role, a probability for each square.
type Targets = [[f32; 64]; 6];

#[derive(Clone)]
pub(crate) struct Glance {
    /// The probability that the cell names each role and square.
    named: Box<Targets>,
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
        match script {
            Script::Algebraic(letters) => {
                for (role, squares) in Role::ALL.into_iter().zip(named.iter_mut()) {
                    *squares = squares_named(trie, role, letters, alphabet, suffixes);
                }
                move_like += named.iter().flatten().sum::<f32>();
            }
            Script::Descriptive(_) => move_like += descriptive_move(trie, alphabet),
        }
        let garbled = GARBLED_MOVE * square_anywhere(trie.lattice(), alphabet);
        let blank = trie.lattice().blank_probability() as f32;
        Self { named, blank, move_like: move_like.max(garbled).min(1.0 - blank) }
    }

    /// Whether the cell plainly shows one move.
    pub fn is_plain(&self) -> bool {
        self.named.iter().flatten().any(|&probability| probability > PLAIN)
    }

    /// The chance that the cell is a slip of the pen for a move of `role` to the square `to`.
    pub(super) fn slip(&self, role: Role, to: Square) -> f32 {
        let named = |square: Square| self.named[usize::from(role) - 1][usize::from(square)];
        let same_rank = File::ALL.map(|file| Square::from_coords(file, to.rank()));
        let same_file = Rank::ALL.map(|rank| Square::from_coords(to.file(), rank));
        let mut wrong_square = 0.0;
        for square in same_rank.into_iter().zip(same_file).flat_map(<[Square; 2]>::from) {
            let share = if square.distance(to) == 1 { 1.0 } else { FAR_SLIP_SHARE };
            wrong_square += named(square) * share;
        }
        let wrong_piece: f32 = self.named.iter().map(|squares| squares[usize::from(to)]).sum();
        let mirrored = named(to.flip_vertical())
            + MIRRORED_FILE_SHARE * named(to.flip_horizontal())
            + MIRRORED_BOTH_SHARE * named(to.rotate_180());
        SLIP * (wrong_square + WRONG_PIECE_SHARE * wrong_piece) + MIRROR * mirrored
    }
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
            let squares = ranks.iter().map(|&rank| lattice.extend(&prefix, rank).as_beginning());
            probability += squares.sum::<f64>();
        }
    }
    f64::min(probability, 1.0) as f32
}
