//! Trains the move prior and writes `work/prior.bin`. With the argument `install`, it puts that
//! file in place of `models/prior.bin` instead, if it predicts the held-out games better.
//!
//! It reads games from standard input, one a line in SAN. Training takes about two minutes, and
//! is in Rust so that it shares the product's features.

#[path = "../src/chess/search/prior/features.rs"]
mod features;

use std::collections::BTreeMap;
use std::{fs, io};

use features::{HIDDEN, Network, QUANTUM, Scene, VECTORS, WEIGHTS, book_code};
use shakmaty::san::SanPlus;
use shakmaty::zobrist::Zobrist32;
use shakmaty::{Chess, EnPassantMode, Move, Position};

const EPOCHS: usize = 4;
const BOOK_PLIES: usize = 20;
/// The learning rate at the start, from which it falls to nothing.
const RATE: f32 = 0.012;
/// One game in so many is held out.
const HELD_OUT_EVERY: usize = 50;
/// A move that was played less often stays out of the book, which keeps the file small.
const FEWEST_GAMES: u16 = 2;
const TRAINED: &str = "work/prior.bin";
const SHIPPED: &str = "models/prior.bin";

/// How often each move was played, by the position's hash and the move's code.
type Book = BTreeMap<(u32, u16), u16>;

struct Example {
    position: Chess,
    last: Option<Move>,
    played: Move,
}

fn examples(game: &str) -> Vec<Example> {
    let (mut position, mut last) = (Chess::default(), None);
    let next = |san: &str| {
        let played = san.parse::<SanPlus>().ok()?.san.to_move(&position).ok()?;
        let example = Example { position: position.clone(), last: last.replace(played), played };
        position.play_unchecked(played);
        Some(example)
    };
    game.split_whitespace().map_while(next).collect()
}

/// One step of gradient descent; returns the loss before it.
fn learn(network: &mut Network, example: &Example, rate: f32) -> f32 {
    let (scene, legal) =
        (Scene::new(&example.position, example.last), example.position.legal_moves());
    let hidden = network.hidden(&scene);
    let (mut back, mut loss) = ([0.0; HIDDEN], 0.0);
    for (&candidate, share) in legal.iter().zip(network.policy(&scene, &hidden, &legal)) {
        if candidate == example.played {
            loss = -share.ln();
        }
        let push = rate * (f32::from(candidate == example.played) - share);
        for at in scene.weights(candidate) {
            network.weights[at] += push;
        }
        for row in scene.outputs(candidate) {
            for ((weight, back), active) in
                network.vectors[row].iter_mut().zip(&mut back).zip(hidden)
            {
                *back += push * *weight * f32::from(active > 0.0);
                *weight += push * active;
            }
        }
    }
    for row in scene.inputs() {
        for (weight, back) in network.vectors[row].iter_mut().zip(back) {
            *weight += 0.5 * back - *weight * rate * 2e-4;
        }
    }
    loss
}

fn mean_loss(network: &mut Network, examples: &[Example]) -> f32 {
    examples.iter().map(|example| learn(network, example, 0.0)).sum::<f32>() / examples.len() as f32
}

fn train(training: &mut [Example], held_out: &[Example]) -> Network {
    let mut dice = fastrand::Rng::with_seed(0);
    let vectors = (0..VECTORS).map(|_| std::array::from_fn(|_| (dice.f32() - 0.5) * 0.2)).collect();
    let mut network = Network { vectors, weights: vec![0.0; WEIGHTS] };
    for epoch in 0..EPOCHS {
        dice.shuffle(training);
        for (at, example) in training.iter().enumerate() {
            let done = (epoch as f32 + at as f32 / training.len() as f32) / EPOCHS as f32;
            learn(&mut network, example, RATE * (1.0 - done));
        }
        println!("epoch {epoch}: held-out loss {:.3}", mean_loss(&mut network, held_out));
    }
    network
}

fn to_bytes(network: &Network, book: Book) -> Vec<u8> {
    let values = network.vectors.iter().flatten().chain(&network.weights);
    let words = values.map(|value| ((value / QUANTUM).round() as i16).cast_unsigned());
    let entries = book
        .into_iter()
        .filter(|&(_, count)| count >= FEWEST_GAMES)
        .flat_map(|((hash, code), count)| [(hash >> 16) as u16, hash as u16, code, count]);
    words.chain(entries).flat_map(u16::to_le_bytes).collect()
}

fn read_network(path: &str) -> io::Result<Network> {
    let bytes = fs::read(path)?;
    let words = bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair));
    let values: Vec<f32> = words.map(|word| f32::from(word) * QUANTUM).collect();
    let short = || io::Error::other(format!("{path} is too short"));
    let (vectors, weights) =
        values.get(..VECTORS * HIDDEN + WEIGHTS).ok_or_else(short)?.split_at(VECTORS * HIDDEN);
    Ok(Network { vectors: vectors.as_chunks().0.to_vec(), weights: weights.to_vec() })
}

fn install(held_out: &[Example]) -> io::Result<()> {
    let shipped = mean_loss(&mut read_network(SHIPPED)?, held_out);
    let trained = mean_loss(&mut read_network(TRAINED)?, held_out);
    println!("held-out loss: shipped {shipped:.3}, trained {trained:.3}");
    if trained < shipped {
        fs::copy(TRAINED, SHIPPED).map(drop)
    } else {
        Err(io::Error::other("not installed: the trained prior is no better"))
    }
}

fn main() -> io::Result<()> {
    let (mut training, mut held_out, mut book) = (Vec::new(), Vec::new(), Book::new());
    for (number, game) in io::stdin().lines().enumerate() {
        let examples = examples(&game?);
        for example in examples.iter().take(BOOK_PLIES) {
            let Zobrist32(hash) = example.position.zobrist_hash(EnPassantMode::Legal);
            *book.entry((hash, book_code(example.played))).or_default() += 1;
        }
        if number % HELD_OUT_EVERY == 0 {
            held_out.extend(examples);
        } else {
            training.extend(examples);
        }
    }
    if std::env::args().nth(1).as_deref() == Some("install") {
        return install(&held_out);
    }
    let network = train(&mut training, &held_out);
    fs::create_dir_all("work")?;
    fs::write(TRAINED, to_bytes(&network, book))
}
