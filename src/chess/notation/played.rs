//! A move, with what its spelling depends on.

use shakmaty::{Bitboard, ByRole, Color, Move, Role};

/// What must be said of a move's origin to tell it from a twin's move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
    Nothing,
    File,
    Rank,
}

/// A move, and what of its position bears on its spelling.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Played {
    pub played: Move,
    pub turn: Color,
    pub origin: Origin,
}

/// A position's legal moves, and the squares that two pieces of one kind reach. Only a move to
/// such a square needs a search for its twin.
pub(crate) struct Twins<'a> {
    legal: &'a [Move],
    turn: Color,
    shared: ByRole<Bitboard>,
}

impl<'a> Twins<'a> {
    pub fn new(legal: &'a [Move], turn: Color) -> Self {
        let mut reached = ByRole::<Bitboard>::default();
        let mut shared = ByRole::<Bitboard>::default();
        for played in legal {
            *shared.get_mut(played.role()) |= *reached.get(played.role()) & played.to();
            reached.get_mut(played.role()).add(played.to());
        }
        Self { legal, turn, shared }
    }

    #[inline(always)]
    pub fn spelled(&self, played: Move) -> Played {
        if self.shared.get(played.role()).contains(played.to()) {
            Played::among(played, self.turn, self.legal)
        } else {
            Played { played, turn: self.turn, origin: Origin::Nothing }
        }
    }
}

impl Played {
    /// Every legal move of a position.
    pub fn all(legal: &[Move], turn: Color) -> impl Iterator<Item = Self> {
        let twins = Twins::new(legal, turn);
        legal.iter().map(move |&played| twins.spelled(played))
    }

    /// One of the `legal` moves.
    #[inline]
    pub fn among(played: Move, turn: Color, legal: &[Move]) -> Self {
        let is_twin = |other: &&Move| {
            other.to() == played.to()
                && other.role() == played.role()
                && other.from() != played.from()
                && played.role() != Role::Pawn
        };
        let file = |of: &Move| of.from().map(|from| from.file());
        let origin = match legal.iter().find(is_twin) {
            None => Origin::Nothing,
            Some(twin) if file(twin) == file(&played) => Origin::Rank,
            Some(_) => Origin::File,
        };
        Self { played, turn, origin }
    }

    /// A number that differs between any two, to key a cache with.
    #[inline(always)]
    pub fn code(self) -> u32 {
        let Self { played, turn, origin } = self;
        let role = |role: Option<Role>| role.map_or(0, u32::from);
        let fields_and_bits = [
            (played.from().map_or(0, u32::from), 6),
            (played.to().into(), 6),
            (played.role().into(), 3),
            (role(played.capture()), 3),
            (role(played.promotion()), 3),
            (played.is_castle().into(), 1),
            (played.is_en_passant().into(), 1),
            (origin as u32, 2),
            (turn as u32, 1),
        ];
        fields_and_bits.into_iter().fold(0, |code, (field, bits)| code << bits | field)
    }
}
