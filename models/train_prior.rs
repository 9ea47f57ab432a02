//! Trains the move prior and writes `work/prior.bin`. With the argument `install`, it puts that
//! file in place of `models/prior.bin` instead, if it predicts the held-out games better.
//!
//! It reads games from standard input, one a line in SAN. Training takes about three minutes, and
//! is in Rust so that it shares the product's features.

#[path = "../src/chess/search/prior/features.rs"]
mod features;
#[path = "../src/chess/search/prior/networks.rs"]
mod networks;
#[path = "../src/chess/search/prior/tactics.rs"]
mod tactics;
#[path = "../src/chess/search/prior/threats.rs"]
mod threats;

use std::collections::BTreeMap;
use std::{fs, io};

use fastrand::Rng;
use features::{HIDDEN, Network, Scene, VECTORS, WEIGHTS, book_code};
use networks::{Networks, QUANTUM, softmax};
use shakmaty::san::SanPlus;
use shakmaty::zobrist::Zobrist32;
use shakmaty::{Chess, EnPassantMode, Move, Position};
use tactics::{OUTPUT, ROWS, Refiner, Tactics, WIDTH};

const EPOCHS: usize = 5;
const BOOK_PLIES: usize = 20;
/// The learning rate at the start, from which it falls to nothing.
const RATE: f32 = 0.008;
/// The shares of that rate for the vectors of a position, which take part in every move's score,
/// and for the second network's.
const INPUT_SHARE: f32 = 0.5;
const REFINER_SHARE: f32 = 0.5;
const REFINER_INPUT_SHARE: f32 = 0.05;
const WEIGHT_DECAY: f32 = 2e-4;
/// The first network is used alone too, so this share of its training is on its own predictions.
const ALONE_SHARE: f32 = 0.5;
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

/// One step of gradient descent for both networks.
fn learn(Networks { first, second }: &mut Networks, example: &Example, rate: f32) {
    let scene = Scene::new(&example.position, example.last);
    let tactics = Tactics::new(&example.position, example.last);
    let legal = example.position.legal_moves();
    let hidden = first.hidden(&scene);
    let scores = first.scores(&scene, &hidden, &legal);
    let context = second.add([0.0; WIDTH], scene.inputs());
    let rows: Vec<_> = legal.iter().map(|&played| tactics.rows(&scene, played)).collect();
    let sums: Vec<_> = rows.iter().map(|&rows| second.add(context, rows)).collect();
    let refine = |at: usize| scores[at] + second.score(&rows[at], &sums[at]);
    let together = softmax((0..legal.len()).map(refine).collect());
    let alone = softmax(scores);

    let mut back = [0.0; HIDDEN];
    let mut second_back = [0.0; WIDTH];
    for (at, &candidate) in legal.iter().enumerate() {
        let target = f32::from(candidate == example.played);
        let push = rate * (target - ALONE_SHARE * alone[at] - (1.0 - ALONE_SHARE) * together[at]);
        for index in scene.weights(candidate) {
            first.weights[index] += push;
        }
        for row in scene.outputs(candidate) {
            for ((weight, back), active) in first.vectors[row].iter_mut().zip(&mut back).zip(hidden)
            {
                *back += push * *weight * f32::from(active > 0.0);
                *weight += push * active;
            }
        }

        let push = rate * (target - together[at]);
        let pushes: [f32; WIDTH] = std::array::from_fn(|unit| {
            let output = if unit < WIDTH / 2 { OUTPUT } else { -OUTPUT };
            push * output * f32::from(sums[at][unit] > 0.0)
        });
        add(&mut second_back, &pushes, 1.0);
        for row in rows[at] {
            second.weights[row] += REFINER_SHARE * push;
            add(&mut second.vectors[row], &pushes, REFINER_SHARE);
        }
    }
    for row in scene.inputs() {
        for (weight, back) in first.vectors[row].iter_mut().zip(back) {
            *weight += INPUT_SHARE * back - *weight * rate * WEIGHT_DECAY;
        }
        add(&mut second.vectors[row], &second_back, REFINER_INPUT_SHARE);
    }
}

fn add(vector: &mut [f32; WIDTH], step: &[f32; WIDTH], share: f32) {
    for (value, step) in vector.iter_mut().zip(step) {
        *value += share * step;
    }
}

/// The mean negative log-probability of the played moves, with or without the second network.
fn mean_loss(networks: &Networks, examples: &[Example], is_careful: bool) -> f32 {
    let loss = |Example { position, last, played }: &Example| {
        let legal = position.legal_moves();
        let shares = networks.policy(position, *last, &legal, is_careful);
        let index = legal.iter().position(|own| own == played).expect("the move was played");
        -shares[index].ln()
    };
    examples.iter().map(loss).sum::<f32>() / examples.len() as f32
}

fn random_vectors<const N: usize>(dice: &mut Rng, count: usize) -> Vec<[f32; N]> {
    const SPREAD: f32 = 0.2;
    (0..count).map(|_| std::array::from_fn(|_| (dice.f32() - 0.5) * SPREAD)).collect()
}

fn train(training: &mut [Example], held_out: &[Example]) -> Networks {
    let dice = &mut Rng::with_seed(0);
    let mut networks = Networks {
        first: Network { vectors: random_vectors(dice, VECTORS), weights: vec![0.0; WEIGHTS] },
        second: Refiner { vectors: random_vectors(dice, ROWS), weights: vec![0.0; ROWS] },
    };
    networks.second.vectors[..features::INPUTS].fill([0.0; WIDTH]);
    for epoch in 0..EPOCHS {
        dice.shuffle(training);
        for (at, example) in training.iter().enumerate() {
            let done = (epoch as f32 + at as f32 / training.len() as f32) / EPOCHS as f32;
            learn(&mut networks, example, RATE * (1.0 - done));
        }
        let [alone, together] =
            [false, true].map(|careful| mean_loss(&networks, held_out, careful));
        println!("epoch {epoch}: held-out loss {together:.3}, and {alone:.3} by the first network");
    }
    networks
}

fn to_bytes(Networks { first, second }: &Networks, book: Book) -> Vec<u8> {
    let values = [
        first.vectors.as_flattened(),
        &first.weights,
        second.vectors.as_flattened(),
        &second.weights,
    ];
    let words =
        values.concat().into_iter().map(|value| ((value / QUANTUM).round() as i16).cast_unsigned());
    let entries = book
        .into_iter()
        .filter(|&(_, count)| count >= FEWEST_GAMES)
        .flat_map(|((hash, code), count)| [(hash >> 16) as u16, hash as u16, code, count]);
    words.chain(entries).flat_map(u16::to_le_bytes).collect()
}

fn loss_of_file(path: &str, held_out: &[Example]) -> io::Result<f32> {
    let bytes = fs::read(path)?;
    let short = || io::Error::other(format!("{path} is too short"));
    let (networks, _) = Networks::read(&bytes).ok_or_else(short)?;
    Ok(mean_loss(&networks, held_out, true))
}

fn install(held_out: &[Example]) -> io::Result<()> {
    let shipped = loss_of_file(SHIPPED, held_out)?;
    let trained = loss_of_file(TRAINED, held_out)?;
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
    let networks = train(&mut training, &held_out);
    fs::create_dir_all("work")?;
    fs::write(TRAINED, to_bytes(&networks, book))
}
