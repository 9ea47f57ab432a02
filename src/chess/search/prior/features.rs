//! What the prior's first network sees of a position and a move. `models/train_prior.rs` shares this file.

use shakmaty::{Bitboard, Chess, Color, Move, Position, Role, Square, attacks};
use smallvec::SmallVec;
use wide::f32x8;

/// The width of the hidden layer.
pub const HIDDEN: usize = 64;
/// Rows of vectors: pieces on squares, the last move's two squares, a bias; then a mover on the
/// square that it reaches, and on the one that it leaves.
pub const VECTORS: usize = INPUTS + 2 * 6 * 64;
pub const INPUTS: usize = 12 * 64 + 2 * 64 + 1;
/// How many of those a position of an ordinary game uses at most.
const MOST_INPUTS: usize = 32 + 2 + 1;
/// The shapes of the tables of scalar weights. [`Scene::weights`] says what their axes are.
const PATH: [usize; 3] = [6, 64, 64];
const SAFETY: [usize; 4] = [6, 7, 7, 2];
const ESCAPE: [usize; 4] = [6, 7, 2, 2];
const ANSWER: [usize; 5] = [6, 8, 2, 2, 2];
const ATTACK: [usize; 4] = [6, 7, 3, 2];
const PROMOTION: [usize; 1] = [7];
const STARTS: [usize; 7] = starts(&[
    size(&PATH),
    size(&SAFETY),
    size(&ESCAPE),
    size(&ANSWER),
    size(&ATTACK),
    size(&PROMOTION),
]);
pub const WEIGHTS: usize = STARTS[6];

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
    /// For each role, the pieces of that role or a dearer one.
    from_role_on: [Bitboard; 6],
}

/// Where each of some tables starts, and where the last one ends.
pub const fn starts<const N: usize>(sizes: &[usize]) -> [usize; N] {
    let mut starts = [0; N];
    let mut table = 0;
    while table < sizes.len() {
        starts[table + 1] = starts[table] + sizes[table];
        table += 1;
    }
    starts
}

pub const fn size(shape: &[usize]) -> usize {
    match shape {
        [] => 1,
        [first, rest @ ..] => *first * size(rest),
    }
}

/// The index of a cell in a row-major table.
#[inline(always)]
pub fn cell<const N: usize>(coordinates: [usize; N], shape: [usize; N]) -> usize {
    let mut index = 0;
    for axis in 0..N {
        index = index * shape[axis] + coordinates[axis];
    }
    index
}

/// A role from 1 to 6, and 0 for none.
pub fn number(role: Option<Role>) -> usize {
    role.map_or(0, usize::from)
}

/// What a piece attacks. Unlike `attacks::attacks`, this is inlined into the prior's inner loop.
#[inline(always)]
pub fn reach_of(role: Role, side: Color, square: Square, occupied: Bitboard) -> Bitboard {
    match role {
        Role::Pawn => attacks::pawn_attacks(side, square),
        Role::Knight => attacks::knight_attacks(square),
        Role::Bishop => attacks::bishop_attacks(square, occupied),
        Role::Rook => attacks::rook_attacks(square, occupied),
        Role::Queen => attacks::queen_attacks(square, occupied),
        Role::King => attacks::king_attacks(square),
    }
}

/// How many steps a king takes between two squares. This too is here to be inlined.
#[inline(always)]
pub fn distance(a: Square, b: Square) -> usize {
    let [a, b] = [usize::from(a), usize::from(b)];
    (a % 8).abs_diff(b % 8).max((a / 8).abs_diff(b / 8))
}

impl<'a> Scene<'a> {
    #[inline(always)]
    pub fn new(position: &'a Chess, last: Option<Move>) -> Self {
        let board = position.board();
        let turn = position.turn();
        let mut threats = [Bitboard::EMPTY; 6];
        let mut cover = [Bitboard::EMPTY; 2];
        for (role, threat) in Role::ALL.into_iter().zip(&mut threats) {
            for square in position.our(role) {
                let reach = reach_of(role, turn, square, board.occupied());
                cover = [cover[0] | reach, cover[1] | (cover[0] & reach)];
            }
            for square in position.their(role) {
                *threat |= reach_of(role, !turn, square, board.occupied());
            }
        }
        let mut attackers = [0; 64];
        for (role, threat) in threats.into_iter().enumerate().rev() {
            for square in threat {
                attackers[usize::from(square)] = role as u8 + 1;
            }
        }
        let chased = last.map_or(Bitboard::EMPTY, |last| board.attacks_from(last.to()));
        let mut from_role_on = Role::ALL.map(|role| board.by_role(role));
        for role in (0..Role::ALL.len() - 1).rev() {
            from_role_on[role] |= from_role_on[role + 1];
        }
        Self { position, last, attackers, chased, cover, from_role_on }
    }

    /// A square's number, with the ranks counted from the mover's side.
    pub fn index(&self, square: Square) -> usize {
        usize::from(square) ^ self.position.turn().fold_wb(0, 56)
    }

    /// The vectors whose sum, cut off at zero, is the hidden layer.
    #[inline(always)]
    pub fn inputs(&self) -> SmallVec<[usize; MOST_INPUTS]> {
        let board = self.position.board();
        let turn = self.position.turn();
        let mut inputs = SmallVec::new();
        for (side, color) in [turn, !turn].into_iter().enumerate() {
            for (kind, role) in (6 * side..).zip(Role::ALL) {
                for square in board.by_piece(role.of(color)) {
                    inputs.push(kind * 64 + self.index(square));
                }
            }
        }
        if let Some(last) = self.last {
            inputs.push(12 * 64 + self.index(last.to()));
            inputs.push(13 * 64 + self.index(last.from().unwrap_or(last.to())));
        }
        inputs.push(INPUTS - 1);
        inputs
    }

    /// The vectors whose products with the hidden layer add to a move's score.
    #[inline(always)]
    pub fn outputs(&self, played: Move) -> [usize; 2] {
        let row = INPUTS + (usize::from(played.role()) - 1) * 64;
        [
            row + self.index(played.to()),
            row + 6 * 64 + self.index(played.from().unwrap_or(played.to())),
        ]
    }

    /// The scalar weights that add to a move's score: its path, its safety, what it escapes,
    /// how it answers the last move, what it attacks, and its promotion.
    #[inline(always)]
    pub fn weights(&self, played: Move) -> [usize; 6] {
        let board = self.position.board();
        let role = usize::from(played.role()) - 1;
        let to = played.to();
        let from = played.from().unwrap_or(to);
        let attacker = |square: Square| usize::from(self.attackers[usize::from(square)]);
        let is_push = played.role() == Role::Pawn && !played.is_capture();
        let defended = self.cover[usize::from(!is_push)].contains(to);
        let safe = usize::from(attacker(to) == 0 || (defended && attacker(to) > role));
        let reach =
            reach_of(played.role(), self.position.turn(), to, board.occupied().without(from))
                & self.position.them();
        // The roles from each on are nested sets, so the count of those that are reached is the dearest.
        let dearest = self.from_role_on.iter().filter(|&&set| reach.intersects(set)).count();
        let (distance, chased, recapture) = self.last.map_or((7, false, false), |last| {
            (distance(last.to(), to), self.chased.contains(from), last.is_capture())
        });
        let from_is_covered = usize::from(self.cover[0].contains(from));
        let further_victims = reach.count().saturating_sub(1).min(2);
        let places = [
            cell([role, self.index(from), self.index(to)], PATH),
            cell([role, number(played.capture()), attacker(to), defended.into()], SAFETY),
            cell([role, attacker(from), from_is_covered, safe], ESCAPE),
            cell([role, distance, chased.into(), recapture.into(), safe], ANSWER),
            cell([role, dearest, further_victims, safe], ATTACK),
            cell([number(played.promotion())], PROMOTION),
        ];
        std::array::from_fn(|table| STARTS[table] + places[table])
    }
}

/// In explicit vectors: left to itself, the compiler multiplies one value at a time here.
#[inline(always)]
fn dot(a: &[f32; HIDDEN], b: &[f32; HIDDEN]) -> f32 {
    let mut lanes = f32x8::ZERO;
    for (&a, &b) in a.as_chunks().0.iter().zip(b.as_chunks().0) {
        lanes += f32x8::from_array(a) * f32x8::from_array(b);
    }
    lanes.reduce_add()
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
        for &row in &scene.inputs() {
            for (sum, value) in sum.iter_mut().zip(&self.vectors[row]) {
                *sum += value;
            }
        }
        sum.map(|value: f32| value.max(0.0))
    }

    /// The score of each of the `legal` moves.
    #[inline(always)]
    pub fn scores(&self, scene: &Scene, hidden: &[f32; HIDDEN], legal: &[Move]) -> Vec<f32> {
        let mut scores = Vec::with_capacity(legal.len());
        // One piece's moves come in a row, and share the score for leaving its square.
        let mut last_from = 0;
        let mut leaving = 0.0;
        for &played in legal {
            let [to, from] = scene.outputs(played);
            if from != last_from {
                last_from = from;
                leaving = dot(hidden, &self.vectors[from]);
            }
            let mut score = dot(hidden, &self.vectors[to]) + leaving;
            for index in scene.weights(played) {
                score += self.weights[index];
            }
            scores.push(score);
        }
        scores
    }
}
