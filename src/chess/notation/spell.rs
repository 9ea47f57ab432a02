//! The ways in which a writer may put down a move in algebraic notation, each with its weight.
//!
//! A spelling is put together from parts, such as the piece, the capture sign and the square. The
//! number beside each option of a part is roughly the share of writers who choose it.

use shakmaty::{Move, Role};

use super::letters::Letters;
use super::played::{Origin, Played};

/// Rarer spellings are left out: each one costs a pass over a lattice.
const RAREST: f32 = 4e-4;
/// The weight of a capture that is written with its victim, as in `BxN` and `BxNc6`.
const NAMED_VICTIM: f32 = 0.02;
/// The weight of a piece's capture without the rank, as in `Nxe`.
const FILE_ALONE: f32 = 0.01;

/// How likely one writer is to use each optional form.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Habits {
    pub omits_capture: f32,
    pub lower_case_pieces: f32,
    pub upper_case_files: f32,
    pub long: f32,
}

impl Default for Habits {
    fn default() -> Self {
        Self { omits_capture: 0.15, lower_case_pieces: 0.03, upper_case_files: 0.01, long: 0.01 }
    }
}

pub(super) type Spellings = Vec<(String, f32)>;
/// The options for one part of a spelling.
pub(super) type Part<'a> = &'a [(&'a str, f32)];

/// Every way to choose one option from each part.
pub(super) fn combined(parts: &[Part]) -> Spellings {
    let mut spellings = Vec::new();
    complete(&mut String::new(), 1.0, parts, &mut spellings);
    spellings
}

/// Adds every way to go on with `parts` from a `head` of this `weight`.
fn complete(head: &mut String, weight: f32, parts: &[Part], spellings: &mut Spellings) {
    let Some((part, rest)) = parts.split_first() else {
        spellings.push((head.clone(), weight));
        return;
    };
    let length = head.len();
    for (option, share) in *part {
        if weight * share > RAREST {
            head.push_str(option);
            complete(head, weight * share, rest, spellings);
            head.truncate(length);
        }
    }
}

pub(super) fn castling(played: Move) -> Option<Spellings> {
    Some(if played.castling_side()?.is_king_side() {
        combined(&[&[("0-0", 0.5), ("O-O", 0.5), ("00", 0.1)]])
    } else {
        combined(&[&[("0-0-0", 0.5), ("O-O-O", 0.5), ("000", 0.1)]])
    })
}

/// The spellings in algebraic notation, without a check sign.
pub(super) fn algebraic(
    Played { played, origin, .. }: Played,
    letters: &Letters,
    habits: &Habits,
) -> Spellings {
    if let Some(spellings) = castling(played) {
        return spellings;
    }
    let to = played.to();
    let from = played.from().unwrap_or(to);
    let to_file = letters.of_file(to.file()).to_string();
    let capture_signs =
        [("x", 1.0 - habits.omits_capture), ("", habits.omits_capture), (":", 0.05)];
    let parts = Parts {
        played,
        letters,
        habits,
        from_file: &letters.of_file(from.file()).to_string(),
        from_rank: &from.rank().to_string(),
        link: if played.is_capture() {
            &capture_signs
        } else {
            &[("", 1.0), ("x", 0.004), ("-", 0.004)]
        },
        long_link: if played.is_capture() { &capture_signs } else { &[("-", 0.8), ("", 0.2)] },
        file: &[(&to_file, 1.0), (&to_file.to_uppercase(), habits.upper_case_files)],
        rank: &[(&to.rank().to_string(), 1.0)],
    };
    let mut spellings =
        if played.role() == Role::Pawn { parts.of_pawn() } else { parts.of_piece(origin) };
    let victim = played.capture().map_or("", |victim| letters.of(victim));
    if !victim.is_empty() {
        let piece = letters.of(played.role());
        let taker = if played.role() == Role::Pawn { parts.from_file } else { piece };
        spellings.push((format!("{piece}x{victim}"), NAMED_VICTIM));
        spellings.push((format!("{taker}x{victim}{to_file}{}", to.rank()), NAMED_VICTIM));
    }
    if played.is_capture() && played.role() != Role::Pawn {
        spellings.push((format!("{}x{to_file}", letters.of(played.role())), FILE_ALONE));
    }
    spellings
}

/// What the spellings of a pawn's and of a piece's move share.
struct Parts<'a> {
    played: Move,
    letters: &'a Letters,
    habits: &'a Habits,
    from_file: &'a str,
    from_rank: &'a str,
    /// What stands before the target square in short notation, and in long.
    link: Part<'a>,
    long_link: Part<'a>,
    file: Part<'a>,
    rank: Part<'a>,
}

impl Parts<'_> {
    fn of_pawn(&self) -> Spellings {
        let Self { played, letters, habits, from_file, link, long_link, file, rank, .. } = *self;
        let letter = letters.of(Role::Pawn);
        let new = played.promotion().map_or("", |role| letters.of(role));
        let [equals, bracket, slash] = [format!("={new}"), format!("({new})"), format!("/{new}")];
        let unnamed = if played.promotion() == Some(Role::Queen) { 0.2 } else { 0.01 };
        let promotion: Part = if new.is_empty() {
            &[("", 1.0)]
        } else {
            &[(&equals, 0.5), (new, 0.4), (&bracket, 0.1), (&slash, 0.05), ("", unnamed)]
        };
        let mut spellings;
        if played.is_capture() {
            let capital = from_file.to_uppercase();
            let origin: Part = &[
                (from_file, 1.0),
                (&capital, habits.upper_case_files),
                ("", 0.03),
                (letter, 0.01),
            ];
            spellings = combined(&[origin, link, file, rank, promotion]);
            // `ed` and `exd`
            spellings.extend(combined(&[
                &[(from_file, 0.15)],
                &[("", 0.6), ("x", 0.4)],
                file,
                promotion,
            ]));
        } else {
            spellings = combined(&[&[("", 1.0), (letter, 0.003)], file, rank, promotion]);
        }
        let from_square = [from_file, self.from_rank].concat();
        spellings.extend(combined(&[
            &[(&from_square, habits.long)],
            long_link,
            file,
            rank,
            promotion,
        ]));
        spellings
    }

    fn of_piece(&self, origin: Origin) -> Spellings {
        let Self { habits, from_file, from_rank, link, long_link, file, rank, .. } = *self;
        let letter = self.letters.of(self.played.role());
        let piece: Part = &[(letter, 1.0), (&letter.to_lowercase(), habits.lower_case_pieces)];
        let origin: Part = match origin {
            Origin::Nothing => &[("", 1.0), (from_file, 0.01), (from_rank, 0.001)],
            Origin::File => &[("", 0.2), (from_file, 0.8), (from_rank, 0.04)],
            Origin::Rank => &[("", 0.25), (from_file, 0.04), (from_rank, 0.7)],
        };
        let mut spellings = combined(&[piece, origin, link, file, rank]);
        let from_square = [from_file, from_rank].concat();
        spellings.extend(combined(&[piece, &[(&from_square, habits.long)], long_link, file, rank]));
        spellings
    }
}
