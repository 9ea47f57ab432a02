//! What people play: a small policy network and an opening book. It only breaks ties.

mod features;

use std::sync::LazyLock;

use shakmaty::zobrist::Zobrist32;
use shakmaty::{EnPassantMode, Move, Position};

use self::features::{HIDDEN, Network, QUANTUM, Scene, VECTORS, WEIGHTS, book_code};
use crate::chess::state::State;

/// Every move keeps this share of an even chance, so that clear ink always wins.
const SURPRISE: f32 = 0.03;
/// The network counts for this many games against the book.
const NETWORK_GAMES: f32 = 6.0;
/// However well known a position is, the book leaves the rest of the probability to the network.
const MOST_TRUST: f32 = 0.85;
const BOOK_PLIES: usize = 20;

/// How often a move was played in a position.
struct BookEntry {
    hash: u32,
    code: u16,
    games: f32,
}

struct Prior {
    network: Network,
    /// Sorted by hash.
    book: Vec<BookEntry>,
}

/// `prior.bin` is little-endian 16-bit words: the vectors, the weights, then four a book entry.
static PRIOR: LazyLock<Prior> = LazyLock::new(|| {
    let words: Vec<u16> = include_bytes!("../../../../models/prior.bin")
        .chunks_exact(2)
        .map(|pair| u16::from_le_bytes([pair[0], pair[1]]))
        .collect();
    let (vectors, rest) = words.split_at(VECTORS * HIDDEN);
    let (weights, book) = rest.split_at(WEIGHTS);
    let value = |word: &u16| f32::from(word.cast_signed()) * QUANTUM;
    let vector = |row: &[u16]| std::array::from_fn(|at| value(&row[at]));
    let entry = |&[high, low, code, games]: &[u16; 4]| BookEntry {
        hash: u32::from(high) << 16 | u32::from(low),
        code,
        games: games.into(),
    };
    Prior {
        network: Network {
            vectors: vectors.chunks(HIDDEN).map(vector).collect(),
            weights: weights.iter().map(value).collect(),
        },
        book: book.as_chunks().0.iter().map(entry).collect(),
    }
});

/// The probability that a player chooses each of the `legal` moves.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub(crate) fn policy(state: &State, legal: &[Move]) -> Vec<f32> {
    let Prior { network, book } = &*PRIOR;
    let scene = Scene::new(&state.position, state.last);
    let mut shares = network.policy(&scene, &network.hidden(&scene), legal);
    if state.ply() < BOOK_PLIES {
        mix_in_book(book, state, legal, &mut shares);
    }
    let even = 1.0 / legal.len() as f32;
    for share in &mut shares {
        *share += (even - *share) * SURPRISE;
    }
    shares
}

/// Moves the `shares` towards how often each move was played, the more the better known the position is.
fn mix_in_book(book: &[BookEntry], state: &State, legal: &[Move], shares: &mut [f32]) {
    let Zobrist32(hash) = state.position.zobrist_hash(EnPassantMode::Legal);
    let first = book.partition_point(|entry| entry.hash < hash);
    let end = book.partition_point(|entry| entry.hash <= hash);
    let entries = &book[first..end];
    let games: f32 = entries.iter().map(|entry| entry.games).sum();
    let trust = MOST_TRUST * games / (games + NETWORK_GAMES);
    for (share, &played) in shares.iter_mut().zip(legal) {
        let entry = entries.iter().find(|entry| entry.code == book_code(played));
        let seen = entry.map_or(0.0, |entry| entry.games / games);
        *share += (seen - *share) * trust;
    }
}
