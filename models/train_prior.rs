//! Trains the move prior and writes `models/prior.bin`.
//!
//! It reads games from standard input, one a line in SAN. Training takes about two minutes, and
//! is in Rust so that it shares the product's features.

#[path = "../src/chess/search/prior/features.rs"]
mod features;

use std::collections::BTreeMap;
use std::io;

use features::{HIDDEN, Network, QUANTUM, Scene, VECTORS, WEIGHTS, book_code};
use shakmaty::san::SanPlus;
use shakmaty::zobrist::Zobrist32;
use shakmaty::{Chess, EnPassantMode, Move, Position};

const EPOCHS: usize = 4;
const BOOK_PLIES: usize = 20;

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
        scene.weights(candidate).into_iter().for_each(|at| network.weights[at] += push);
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
        network.vectors[row]
            .iter_mut()
            .zip(back)
            .for_each(|(weight, back)| *weight += 0.5 * back - *weight * rate * 2e-4);
    }
    loss
}

fn main() -> io::Result<()> {
    let (mut training, mut held_out, mut book) = (Vec::new(), Vec::new(), BTreeMap::new());
    for (number, game) in io::stdin().lines().enumerate() {
        let examples = examples(&game?);
        for example in examples.iter().take(BOOK_PLIES) {
            let Zobrist32(hash) = example.position.zobrist_hash(EnPassantMode::Legal);
            *book.entry((hash, book_code(example.played))).or_insert(0_u16) += 1;
        }
        if number % 50 == 0 { &mut held_out } else { &mut training }.extend(examples);
    }

    let mut dice = fastrand::Rng::with_seed(0);
    let vectors = (0..VECTORS).map(|_| std::array::from_fn(|_| (dice.f32() - 0.5) * 0.2)).collect();
    let mut network = Network { vectors, weights: vec![0.0; WEIGHTS] };
    for epoch in 0..EPOCHS {
        dice.shuffle(&mut training);
        for (at, example) in training.iter().enumerate() {
            let done = (epoch as f32 + at as f32 / training.len() as f32) / EPOCHS as f32;
            learn(&mut network, example, 0.012 * (1.0 - done));
        }
        let loss: f32 = held_out.iter().map(|example| learn(&mut network, example, 0.0)).sum();
        println!("epoch {epoch}: held-out loss {:.3}", loss / held_out.len() as f32);
    }

    let values = network
        .vectors
        .iter()
        .flatten()
        .chain(&network.weights)
        .map(|value| ((value / QUANTUM).round() as i16).cast_unsigned());
    let entries = book
        .into_iter()
        .filter(|&(_, count)| count >= 2)
        .flat_map(|((hash, code), count)| [(hash >> 16) as u16, hash as u16, code, count]);
    std::fs::write(
        "models/prior.bin",
        values.chain(entries).flat_map(u16::to_le_bytes).collect::<Vec<u8>>(),
    )
}
