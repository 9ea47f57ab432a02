//! What people play: two small policy networks and an opening book. It only breaks ties.

mod cache;
mod features;
mod networks;
mod tactics;
mod threats;

use std::rc::Rc;
use std::sync::LazyLock;

use shakmaty::zobrist::Zobrist32;
use shakmaty::{EnPassantMode, Move, Position};

use self::features::book_code;
use self::networks::Networks;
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
    networks: Networks,
    /// Sorted by hash.
    book: Vec<BookEntry>,
}

/// After the networks, `prior.bin` has four little-endian 16-bit words for each entry of the book.
static PRIOR: LazyLock<Prior> = LazyLock::new(|| {
    let file = include_bytes!("../../../../models/prior.bin");
    let (networks, book) = Networks::read(file).expect("the file holds both networks");
    let entry = |words: &[[u8; 2]; 4]| {
        let [high, low, code, games] = words.map(u16::from_le_bytes);
        BookEntry { hash: u32::from(high) << 16 | u32::from(low), code, games: games.into() }
    };
    Prior { networks, book: book.as_chunks().0.as_chunks().0.iter().map(entry).collect() }
});

/// The probability that a player chooses each of the `legal` moves.
pub(crate) fn policy(state: &State, legal: &[Move]) -> Vec<f32> {
    policy_with_care(state, legal, false)
}

/// The same, for [`Position::legal_moves`] in their order. If it `is_careful` it looks at their
/// tactics too, which takes several times as long.
pub(crate) fn cached_policy(state: &State, legal: &[Move], is_careful: bool) -> Rc<[f32]> {
    cache::get_or_compute(state, is_careful, || policy_with_care(state, legal, is_careful))
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn policy_with_care(state: &State, legal: &[Move], is_careful: bool) -> Vec<f32> {
    let Prior { networks, book } = &*PRIOR;
    let mut shares = networks.policy(&state.position, state.last, legal, is_careful);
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
    let onward = &book[book.partition_point(|entry| entry.hash < hash)..];
    let entries = &onward[..onward.iter().take_while(|entry| entry.hash == hash).count()];
    if entries.is_empty() {
        return;
    }
    let games: f32 = entries.iter().map(|entry| entry.games).sum();
    let trust = MOST_TRUST * games / (games + NETWORK_GAMES);
    for (share, &played) in shares.iter_mut().zip(legal) {
        let entry = entries.iter().find(|entry| entry.code == book_code(played));
        let seen = entry.map_or(0.0, |entry| entry.games / games);
        *share += (seen - *share) * trust;
    }
}
