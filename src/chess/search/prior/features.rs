//! What the move prior sees of a position and a move. `models/train_prior.rs` shares this file.

use shakmaty::{Bitboard, Chess, Color, Move, Position, Role, Square, attacks};

/// The width of the hidden layer.
pub const HIDDEN: usize = 64;
/// Rows of vectors: pieces on squares, the last move's two squares, a bias; then a mover on the
/// square that it reaches, and on the one that it leaves.
pub const VECTORS: usize = MOVERS + 2 * 6 * 64;
const MOVERS: usize = 12 * 64 + 2 * 64 + 1;
/// The sizes of the tables of scalar weights, in the order of [`Scene::weights`].
const TABLES: [usize; 6] =
    [6 * 64 * 64, 6 * 7 * 7 * 2, 6 * 7 * 2 * 2, 6 * 8 * 2 * 2 * 2, 6 * 7 * 3 * 2, 7];
const STARTS: [usize; 7] = {
    let (mut starts, mut table) = ([0; 7], 0);
    while table < 6 {
        starts[table + 1] = starts[table] + TABLES[table];
        table += 1;
    }
    starts
};
pub const WEIGHTS: usize = STARTS[6];
/// Weights are stored as 16-bit multiples of this.
pub const QUANTUM: f32 = 1.0 / 2048.0;

/// A move's entry in the opening book.
pub fn book_code(played: Move) -> u16 {
    played.from().map_or(0, u16::from) << 6 | u16::from(played.to())
}

/// A position as the side to move sees it.
pub struct Scene<'a> {
    position: &'a Chess,
    last: Option<Move>,
    /// For each square, the opponent's cheapest role that attacks it, from 1; or 0.
    attackers: [u8; 64],
    /// What the piece that moved last attacks.
    chased: Bitboard,
    /// What the mover covers once, and at least twice.
    cover: [Bitboard; 2],
}

fn number(role: Option<Role>) -> usize {
    role.map_or(0, usize::from)
}

impl<'a> Scene<'a> {
    #[inline(always)]
    pub fn new(position: &'a Chess, last: Option<Move>) -> Self {
        let (board, turn) = (position.board(), position.turn());
        let (mut threats, mut cover) = ([Bitboard::EMPTY; 6], [Bitboard::EMPTY; 2]);
        for (role, threat) in Role::ALL.into_iter().zip(&mut threats) {
            let reach = |square: Square, color: Color| {
                attacks::attacks(square, role.of(color), board.occupied())
            };
            for square in position.our(role) {
                let reach = reach(square, turn);
                cover = [cover[0] | reach, cover[1] | (cover[0] & reach)];
            }
            position.their(role).into_iter().for_each(|square| *threat |= reach(square, !turn));
        }
        let mut attackers = [0; 64];
        for (role, threat) in threats.into_iter().enumerate().rev() {
            threat.into_iter().for_each(|square| attackers[usize::from(square)] = role as u8 + 1);
        }
        let chased = last.map_or(Bitboard::EMPTY, |last| board.attacks_from(last.to()));
        Self { position, last, attackers, chased, cover }
    }

    fn index(&self, square: Square) -> usize {
        usize::from(square) ^ self.position.turn().fold_wb(0, 56)
    }

    /// The vectors whose sum, cut off at zero, is the hidden layer.
    pub fn inputs(&self) -> impl Iterator<Item = usize> {
        let kind = |piece: shakmaty::Piece| {
            usize::from(piece.role) - 1 + 6 * usize::from(piece.color != self.position.turn())
        };
        let pieces = self
            .position
            .board()
            .iter()
            .map(move |(square, piece)| kind(piece) * 64 + self.index(square));
        let last = self.last.into_iter().flat_map(|last| {
            [
                12 * 64 + self.index(last.to()),
                13 * 64 + self.index(last.from().unwrap_or(last.to())),
            ]
        });
        pieces.chain(last).chain([MOVERS - 1])
    }

    /// The vectors whose products with the hidden layer add to a move's score.
    #[inline(always)]
    pub fn outputs(&self, played: Move) -> [usize; 2] {
        let row = MOVERS + (usize::from(played.role()) - 1) * 64;
        [
            row + self.index(played.to()),
            row + 6 * 64 + self.index(played.from().unwrap_or(played.to())),
        ]
    }

    /// The scalar weights that add to a move's score: its path, its safety, what it escapes,
    /// how it answers the last move, what it attacks, and its promotion.
    #[inline(always)]
    pub fn weights(&self, played: Move) -> [usize; 6] {
        let (board, role) = (self.position.board(), usize::from(played.role()) - 1);
        let (from, to) = (played.from().unwrap_or(played.to()), played.to());
        let attacker = |square: Square| usize::from(self.attackers[usize::from(square)]);
        let is_push = played.role() == Role::Pawn && !played.is_capture();
        let defended = self.cover[usize::from(!is_push)].contains(to);
        let safe = usize::from(attacker(to) == 0 || (defended && attacker(to) > role));
        let reach = attacks::attacks(
            to,
            played.role().of(self.position.turn()),
            board.occupied().without(from),
        ) & self.position.them();
        let victims = Role::ALL.map(|victim| {
            usize::from(reach.intersects(board.by_role(victim))) * usize::from(victim)
        });
        let dearest = victims.into_iter().max().unwrap_or(0);
        let (distance, chased, recapture) = self.last.map_or((7, false, false), |last| {
            (last.to().distance(to) as usize, self.chased.contains(from), last.is_capture())
        });
        let places = [
            (role * 64 + self.index(from)) * 64 + self.index(to),
            ((role * 7 + number(played.capture())) * 7 + attacker(to)) * 2 + usize::from(defended),
            ((role * 7 + attacker(from)) * 2 + usize::from(self.cover[0].contains(from))) * 2
                + safe,
            (((role * 8 + distance) * 2 + usize::from(chased)) * 2 + usize::from(recapture)) * 2
                + safe,
            ((role * 7 + dearest) * 3 + reach.count().saturating_sub(1).min(2)) * 2 + safe,
            number(played.promotion()),
        ];
        std::array::from_fn(|table| STARTS[table] + places[table])
    }
}

#[inline(always)]
pub fn dot(a: &[f32; HIDDEN], b: &[f32; HIDDEN]) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        for lane in 0..8 {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    (lanes[0] + lanes[4] + (lanes[2] + lanes[6])) + (lanes[1] + lanes[5] + (lanes[3] + lanes[7]))
}

/// A network with one hidden layer, small enough to run at every node of a search.
pub struct Network {
    pub vectors: Vec<[f32; HIDDEN]>,
    pub weights: Vec<f32>,
}

impl Network {
    #[inline(always)]
    pub fn hidden(&self, scene: &Scene) -> [f32; HIDDEN] {
        let mut sum = [0.0; HIDDEN];
        for row in scene.inputs() {
            sum.iter_mut().zip(&self.vectors[row]).for_each(|(sum, value)| *sum += value);
        }
        sum.iter_mut().for_each(|value: &mut f32| *value = value.max(0.0));
        sum
    }

    /// The probability of each of the `legal` moves.
    #[inline(always)]
    pub fn policy(&self, scene: &Scene, hidden: &[f32; HIDDEN], legal: &[Move]) -> Vec<f32> {
        let (mut odds, mut leaving) = (Vec::with_capacity(legal.len()), (0, 0.0));
        for &played in legal {
            let [to, from] = scene.outputs(played);
            // One piece's moves come in a row.
            if leaving.0 != from {
                leaving = (from, dot(hidden, &self.vectors[from]));
            }
            let mut score = dot(hidden, &self.vectors[to]) + leaving.1;
            scene.weights(played).into_iter().for_each(|at| score += self.weights[at]);
            odds.push(score.clamp(-40.0, 40.0).exp());
        }
        let total: f32 = odds.iter().sum();
        odds.iter_mut().for_each(|share| *share /= total);
        odds
    }
}
