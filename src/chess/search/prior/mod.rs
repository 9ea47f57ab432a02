//! What people play: a small policy network and an opening book. It only breaks ties.

mod features;

use std::sync::LazyLock;

use shakmaty::zobrist::Zobrist32;
use shakmaty::{EnPassantMode, Move, Position};

use self::features::{HIDDEN, Network, QUANTUM, Scene, VECTORS, WEIGHTS, book_code};
use super::State;

/// Every move keeps this share of an even chance, so that clear ink always wins.
const SURPRISE: f32 = 0.03;
/// The network counts for this many games against the book.
const NETWORK_GAMES: f32 = 6.0;
const BOOK_PLIES: usize = 20;

struct Prior {
    network: Network,
    /// A position's hash, a move and how often it was played, sorted.
    book: Vec<(u32, u16, u16)>,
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
    Prior {
        network: Network {
            vectors: vectors
                .chunks(HIDDEN)
                .map(|row| std::array::from_fn(|at| value(&row[at])))
                .collect(),
            weights: weights.iter().map(value).collect(),
        },
        book: book
            .chunks_exact(4)
            .map(|entry| (u32::from(entry[0]) << 16 | u32::from(entry[1]), entry[2], entry[3]))
            .collect(),
    }
});

/// The probability that a player chooses each of the `legal` moves.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub(crate) fn policy(state: &State, legal: &[Move]) -> Vec<f32> {
    let Prior { network, book } = &*PRIOR;
    let scene = Scene::new(&state.position, state.last);
    let mut shares = network.policy(&scene, &network.hidden(&scene), legal);
    if state.ply() < BOOK_PLIES {
        let Zobrist32(hash) = state.position.zobrist_hash(EnPassantMode::Legal);
        let entries = &book[book.partition_point(|entry| entry.0 < hash)
            ..book.partition_point(|entry| entry.0 <= hash)];
        let games: f32 = entries.iter().map(|entry| f32::from(entry.2)).sum();
        // However well known a position is, the book leaves room for moves that it has not seen.
        let trust = 0.85 * games / (games + NETWORK_GAMES);
        for (share, &played) in shares.iter_mut().zip(legal) {
            let seen = entries
                .iter()
                .find(|entry| entry.1 == book_code(played))
                .map_or(0.0, |entry| f32::from(entry.2) / games);
            *share += (seen - *share) * trust;
        }
    }
    shares.iter_mut().for_each(|share| *share += (1.0 / legal.len() as f32 - *share) * SURPRISE);
    shares
}
