//! The prior's second network, which plays each move and looks at what it wins, hangs and threatens.
//! `models/train_prior.rs` shares this file.

use std::cmp::Ordering;

use shakmaty::{Bitboard, Board, Chess, Color, File, Move, Position, Role, Square, attacks};
use wide::f32x8;

use super::features::{INPUTS, Scene, cell, distance, number, reach_of, size, starts};
use super::threats::{Cover, Threat, exchange, worth};

/// The width of the hidden layer.
pub const WIDTH: usize = 32;
/// The shapes of the tables of vectors. [`Tactics::rows`] says what their axes are.
const SQUARE: [usize; 2] = [6, 64];
const TRADE: [usize; 3] = [6, 8, 7];
const DANGER: [usize; 4] = [6, 6, 2, 2];
const CHANCE: [usize; 3] = [6, 8, 6];
const THREAT: [usize; 4] = [6, 6, 3, 2];
const CHECK: [usize; 5] = [6, 2, 2, 4, 2];
const PHASE: [usize; 3] = [6, 8, 5];
const KINGS: [usize; 4] = [6, 8, 3, 3];
const MOBILITY: [usize; 2] = [6, 15];
const PRESSURE: [usize; 3] = [6, 6, 5];
const PAWNS: [usize; 5] = [6, 8, 2, 2, 2];
const ANSWER: [usize; 5] = [6, 8, 2, 2, 2];
const CONTACT: [usize; 5] = [6, 4, 4, 2, 2];
const PATH: [usize; 4] = [6, 8, 3, 2];
const TABLES: usize = 15;
/// The position's own vectors come before the tables.
const STARTS: [usize; TABLES + 2] = starts(&[
    INPUTS,
    size(&SQUARE),
    size(&SQUARE),
    size(&TRADE),
    size(&DANGER),
    size(&CHANCE),
    size(&THREAT),
    size(&CHECK),
    size(&PHASE),
    size(&KINGS),
    size(&MOBILITY),
    size(&PRESSURE),
    size(&PAWNS),
    size(&ANSWER),
    size(&CONTACT),
    size(&PATH),
]);
pub const ROWS: usize = STARTS[TABLES + 1];
/// Half of the hidden units add to a move's score with this weight, and the others take from it.
pub const OUTPUT: f32 = 0.4;

/// What a move may win in pawns, or a side may lead by, is put in classes that begin at these.
const GAINS: [i32; 7] = [-3, -1, 0, 1, 2, 4, 6];
const LEADS: [i32; 4] = [-4, -1, 2, 5];
/// Before this move number, the game is in its opening whatever has been traded.
const OPENING_MOVES: u32 = 9;

/// The class of `value`: how many of the `bounds` it reaches.
fn class(value: i32, bounds: &[i32]) -> usize {
    bounds.partition_point(|&bound| bound <= value)
}

/// The difference of two counts as an index, cut off at `-below` and at `above`.
fn change(after: usize, before: usize, [below, above]: [usize; 2]) -> usize {
    (after + below).saturating_sub(before).min(below + above)
}

fn trend(ordering: Ordering) -> usize {
    (ordering as i8 + 1) as usize
}

/// What all moves of a position are compared with.
pub struct Tactics<'a> {
    position: &'a Chess,
    last: Option<Move>,
    ours: Cover,
    theirs: Cover,
    /// The opponent's threat, and what the mover could win at once.
    danger: Threat,
    chance: Threat,
    /// From 0 for a pawn ending to 7 for the opening.
    phase: usize,
    lead: usize,
}

impl<'a> Tactics<'a> {
    #[inline(always)]
    pub fn new(position: &'a Chess, last: Option<Move>) -> Self {
        let board = position.board();
        let ours = Cover::of(board, position.turn());
        let theirs = Cover::of(board, !position.turn());
        let lead_in =
            |role| position.our(role).count() as i32 - position.their(role).count() as i32;
        let pieces = board.occupied().without(board.pawns() | board.kings()).count();
        let is_opening = position.fullmoves().get() < OPENING_MOVES;
        Self {
            position,
            last,
            danger: Threat::to(position.us(), board, &theirs, &ours),
            chance: Threat::to(position.them(), board, &ours, &theirs),
            ours,
            theirs,
            phase: if is_opening { 7 } else { pieces.div_ceil(2).min(6) },
            lead: class(Role::ALL.map(|role| worth(role) * lead_in(role)).iter().sum(), &LEADS),
        }
    }

    /// The board after a move, and the square on which the mover then stands.
    #[inline(always)]
    fn after(&self, played: Move, from: Square) -> (Board, Square) {
        let turn = self.position.turn();
        let mut board = self.position.board().clone();
        let mut to = played.to();
        board.discard_piece_at(from);
        if let Some(side) = played.castling_side() {
            board.discard_piece_at(to);
            board.set_piece_at(side.rook_to(turn), Role::Rook.of(turn));
            to = side.king_to(turn);
        }
        board.set_piece_at(to, played.promotion().unwrap_or(played.role()).of(turn));
        (board, to)
    }

    /// The vectors that a move adds to the hidden layer, one from each table.
    #[inline(always)]
    pub fn rows(&self, scene: &Scene, played: Move) -> [usize; TABLES] {
        let turn = self.position.turn();
        let role = usize::from(played.role()) - 1;
        let from = played.from().unwrap_or(played.to());
        let (board, to) = self.after(played, from);
        let [us, them] = [turn, !turn].map(|side| board.by_color(side));
        let ours = Cover::of(&board, turn);
        let theirs = Cover::of(&board, !turn);
        let mover = played.promotion().unwrap_or(played.role());
        let reach = reach_of(mover, turn, to, board.occupied());

        let is_attacked = theirs.once.contains(to);
        let lost =
            if is_attacked { exchange(&board, to, mover, !turn, board.occupied()) } else { 0 };
        let won = played.capture().map_or(0, worth) - lost;
        let gain = class(won, &GAINS);
        let safe = usize::from(won >= 0);
        let flees = usize::from(self.danger.victims.contains(from));
        let left_hanging = Threat::to(us.without(to), &board, &theirs, &ours).size;
        let threat = Threat::to(them, &board, &ours, &theirs);
        let new_threat = Threat::to(them.without(self.chance.victims), &board, &ours, &theirs).size;

        let [our_king, their_king] = [turn, !turn].map(|side| board.king_of(side).unwrap_or(to));
        let [our_zone, their_zone] = [our_king, their_king].map(attacks::king_attacks);
        let parries = usize::from(self.theirs.once.intersects(self.position.our(Role::King)));
        let checks = usize::from(ours.once.contains(their_king));
        let flights = their_zone.without(them | ours.once).count().min(3);
        let nearing = |king: Square| trend(distance(from, king).cmp(&distance(to, king)));
        let pressure =
            change(ours.pressure_on(their_zone), self.ours.pressure_on(their_zone), [2, 3]);

        let [start, end] = [from, to].map(|square| scene.index(square));
        let [doubled, opposed, passed] = pawns_around(&board, to, turn).map(usize::from);
        let (from_last, hits_last, recapture) = self.last.map_or((7, false, false), |last| {
            (distance(last.to(), to), reach.contains(last.to()), last.is_capture())
        });
        let guards = (reach & us & theirs.once).count().min(3);
        let hits = (reach & them).count().min(3);
        let was_attacked = self.theirs.once.contains(from);
        let advance = trend((end / 8).cmp(&(start / 8)));

        let places = [
            cell([role, start], SQUARE),
            cell([role, end], SQUARE),
            cell([role, gain, number(played.capture())], TRADE),
            cell([self.danger.size, left_hanging, flees, safe], DANGER),
            cell([self.chance.size, gain, threat.size], CHANCE),
            cell([role, new_threat, threat.victims.count().min(2), safe], THREAT),
            cell([role, parries, checks, flights, safe], CHECK),
            cell([role, self.phase, self.lead], PHASE),
            cell([role, distance(to, their_king), nearing(their_king), nearing(our_king)], KINGS),
            cell([role, change(ours.once.count(), self.ours.once.count(), [6, 8])], MOBILITY),
            cell([role, pressure, self.theirs.pressure_on(our_zone).min(4)], PRESSURE),
            cell([role, end / 8, doubled, opposed, passed], PAWNS),
            cell(
                [role, from_last, hits_last.into(), recapture.into(), played.is_capture().into()],
                ANSWER,
            ),
            cell([role, guards, hits, is_attacked.into(), was_attacked.into()], CONTACT),
            cell([role, distance(from, to), advance, played.is_castle().into()], PATH),
        ];
        std::array::from_fn(|table| STARTS[table + 1] + places[table])
    }
}

/// Whether a square's file holds another pawn of `side`, whether it holds one of the opponent, and
/// whether a pawn there would be passed.
#[inline(always)]
fn pawns_around(board: &Board, square: Square, side: Color) -> [bool; 3] {
    let file = Bitboard::from(square.file());
    let files = file | file.without(File::A).shift(-1) | file.without(File::H).shift(1);
    let ranks_ahead = square.rank() as i32 + 1;
    let ahead = Bitboard::FULL.shift(8 * side.fold_wb(ranks_ahead, ranks_ahead - 9));
    let [ours, theirs] = [side, !side].map(|side| board.pawns() & board.by_color(side));
    [
        ours.without(square).intersects(file),
        theirs.intersects(file),
        !theirs.intersects(files & ahead),
    ]
}

/// A network with one hidden layer for each move. It adds to the scores of the first network.
pub struct Refiner {
    pub vectors: Vec<[f32; WIDTH]>,
    /// What each row adds to the score directly.
    pub weights: Vec<f32>,
}

impl Refiner {
    /// `sum`, with the vectors in `rows` added.
    #[inline(always)]
    pub fn add(
        &self,
        mut sum: [f32; WIDTH],
        rows: impl IntoIterator<Item = usize>,
    ) -> [f32; WIDTH] {
        for row in rows {
            for (sum, value) in sum.iter_mut().zip(&self.vectors[row]) {
                *sum += value;
            }
        }
        sum
    }

    /// The score of a move, from its `rows` and their sum with those of the position.
    #[inline(always)]
    pub fn score(&self, rows: &[usize], hidden: &[f32; WIDTH]) -> f32 {
        let (adding, taking) = hidden.split_at(WIDTH / 2);
        let cut_off = |values: [f32; 8]| f32x8::from_array(values).fast_max(f32x8::ZERO);
        let mut balance = f32x8::ZERO;
        for (&adding, &taking) in adding.as_chunks().0.iter().zip(taking.as_chunks().0) {
            balance += cut_off(adding) - cut_off(taking);
        }
        OUTPUT * balance.reduce_add() + rows.iter().map(|&row| self.weights[row]).sum::<f32>()
    }
}
