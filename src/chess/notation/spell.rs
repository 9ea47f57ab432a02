//! The ways in which a writer may put down a move, each with its weight.

use shakmaty::{Bitboard, ByRole, Color, File, Move, Role};

use super::{DescriptiveLanguage, Letters};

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

impl Played {
    /// Every legal move of a position.
    pub fn all(legal: &[Move], turn: Color) -> impl Iterator<Item = Self> {
        let (mut reached, mut shared) =
            (ByRole::<Bitboard>::default(), ByRole::<Bitboard>::default());
        for played in legal {
            *shared.get_mut(played.role()) |= *reached.get(played.role()) & played.to();
            reached.get_mut(played.role()).add(played.to());
        }
        legal.iter().map(move |&played| {
            Self::among(
                played,
                turn,
                if shared.get(played.role()).contains(played.to()) { legal } else { &[] },
            )
        })
    }

    /// A number that differs between any two.
    pub fn code(self) -> u32 {
        let Self { played, turn, origin } = self;
        let role = |role: Option<Role>| role.map_or(0, u32::from);
        let kind = u32::from(played.is_castle()) << 1 | u32::from(played.is_en_passant());
        let squares = played.from().map_or(0, u32::from) << 6 | u32::from(played.to());
        let roles =
            u32::from(played.role()) << 6 | role(played.capture()) << 3 | role(played.promotion());
        (((squares << 9 | roles) << 2 | kind) << 2 | origin as u32) << 1 | turn as u32
    }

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
}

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

type Spellings = Vec<(String, f32)>;

/// Every way to choose one option from each part.
fn combined(parts: &[&[(&str, f32)]]) -> Spellings {
    parts.iter().fold(vec![(String::new(), 1.0)], |heads, part| {
        let pairs = heads.iter().flat_map(|(head, weight)| {
            part.iter().map(move |(tail, share)| (head, tail, weight * share))
        });
        pairs
            .filter(|(.., weight)| *weight > 4e-4)
            .map(|(head, tail, weight)| ([head.as_str(), tail].concat(), weight))
            .collect()
    })
}

fn castling(played: Move) -> Option<Spellings> {
    let forms = if played.castling_side()?.is_king_side() {
        ["0-0", "O-O", "00"]
    } else {
        ["0-0-0", "O-O-O", "000"]
    };
    Some(forms.into_iter().map(str::to_owned).zip([0.5, 0.5, 0.1]).collect())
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
    let (from, to) = (played.from().unwrap_or(played.to()), played.to());
    let [from_file, to_file] = [from, to].map(|square| letters.of_file(square.file()).to_string());
    let [from_rank, to_rank] = [from, to].map(|square| square.rank().to_string());
    let (from_square, capital_from, capital_to) = (
        [from_file.as_str(), &from_rank].concat(),
        from_file.to_uppercase(),
        to_file.to_uppercase(),
    );
    let target: &[(&str, f32)] = &[(&to_file, 1.0), (&capital_to, habits.upper_case_files)];
    let rank: &[(&str, f32)] = &[(&to_rank, 1.0)];
    let link: &[(&str, f32)] = if played.is_capture() {
        &[("x", 1.0 - habits.omits_capture), ("", habits.omits_capture), (":", 0.05)]
    } else {
        &[("", 1.0), ("x", 0.004), ("-", 0.004)]
    };
    let long_link: &[(&str, f32)] =
        if played.is_capture() { link } else { &[("-", 0.8), ("", 0.2)] };
    let letter = letters.of(played.role());
    let victim =
        played.capture().map(|victim| letters.of(victim)).filter(|victim| !victim.is_empty());

    let mut spellings = Vec::new();
    if played.role() == Role::Pawn {
        let new = played.promotion().map(|role| letters.of(role)).unwrap_or_default();
        let forms = [format!("={new}"), format!("({new})"), format!("/{new}")];
        let unnamed = if played.promotion() == Some(Role::Queen) { 0.2 } else { 0.01 };
        let promotion: &[(&str, f32)] = if new.is_empty() {
            &[("", 1.0)]
        } else {
            &[(&forms[0], 0.5), (new, 0.4), (&forms[1], 0.1), (&forms[2], 0.05), ("", unnamed)]
        };
        if played.is_capture() {
            let origin: &[(&str, f32)] = &[
                (&from_file, 1.0),
                (&capital_from, habits.upper_case_files),
                ("", 0.03),
                (letter, 0.01),
            ];
            spellings.extend(combined(&[origin, link, target, rank, promotion]));
            spellings.extend(combined(&[
                &[(&from_file, 0.15)],
                &[("", 0.6), ("x", 0.4)],
                target,
                promotion,
            ]));
        } else {
            spellings.extend(combined(&[&[("", 1.0), (letter, 0.003)], target, rank, promotion]));
        }
        spellings.extend(combined(&[
            &[(&from_square, habits.long)],
            long_link,
            target,
            rank,
            promotion,
        ]));
    } else {
        let lower = letter.to_lowercase();
        let piece: &[(&str, f32)] = &[(letter, 1.0), (&lower, habits.lower_case_pieces)];
        let [nothing, file, by_rank] = match origin {
            Origin::Nothing => [1.0, 0.01, 0.001],
            Origin::File => [0.2, 0.8, 0.04],
            Origin::Rank => [0.25, 0.04, 0.7],
        };
        spellings.extend(combined(&[
            piece,
            &[("", nothing), (&from_file, file), (&from_rank, by_rank)],
            link,
            target,
            rank,
        ]));
        spellings.extend(combined(&[
            piece,
            &[(&from_square, habits.long)],
            long_link,
            target,
            rank,
        ]));
    }
    spellings.extend(victim.map(|victim| (format!("{letter}x{victim}"), 0.02)));
    spellings
}

/// The spellings in descriptive notation, without a check sign or spaces.
pub(super) fn descriptive(
    Played { played, turn, origin }: Played,
    language: DescriptiveLanguage,
) -> Spellings {
    if let Some(mut spellings) = castling(played) {
        spellings.push(("Castles".into(), 0.5));
        return spellings;
    }
    let mut spellings = Vec::new();
    let knights: &[&str] =
        if language == DescriptiveLanguage::English { &["N", "Kt"] } else { &["C"] };
    for knight in knights {
        let name = |role: Role| {
            if role == Role::Knight {
                knight
            } else {
                language.names().iter().rfind(|(_, own)| *own == role).map_or("", |(name, _)| name)
            }
        };
        let join = |outer: &str, inner: &str| {
            if language == DescriptiveLanguage::English {
                [outer, inner].concat()
            } else {
                [inner, outer].concat()
            }
        };
        let side = |file: File| name(if file > File::D { Role::King } else { Role::Queen });
        let file_names = |file: File| {
            let short = name(
                [
                    Role::Rook,
                    Role::Knight,
                    Role::Bishop,
                    Role::Queen,
                    Role::King,
                    Role::Bishop,
                    Role::Knight,
                    Role::Rook,
                ][file as usize],
            );
            [
                short.to_owned(),
                if matches!(file, File::D | File::E) {
                    short.to_owned()
                } else {
                    join(side(file), short)
                },
            ]
        };
        let piece_names = |role: Role, file: File| match role {
            Role::Pawn => file_names(file).map(|file| join(&file, "P")),
            _ => [join(side(file), name(role)), join(side(file.flip_horizontal()), name(role))],
        };
        let (from, to) = (played.from().unwrap_or(played.to()), played.to());
        let movers = piece_names(played.role(), from.file());
        let qualified =
            if origin != Origin::Nothing || (played.role() == Role::Pawn && played.is_capture()) {
                0.4
            } else {
                0.05
            };
        let mover: &[(&str, f32)] =
            &[(name(played.role()), 1.0), (&movers[0], qualified), (&movers[1], qualified / 4.0)];
        let new = played.promotion().map(name).unwrap_or_default();
        let forms = [format!("={new}"), format!("({new})")];
        let promotion: &[(&str, f32)] = if new.is_empty() {
            &[("", 1.0)]
        } else {
            &[(&forms[0], 0.5), (&forms[1], 0.5), ("", 0.1)]
        };
        let rank = turn.relative_rank(to.rank()).to_string();
        let [short, full] = file_names(to.file());
        let file: &[(&str, f32)] = &[(&short, 0.6), (&full, 0.4)];
        spellings.extend(match (played.capture(), language) {
            (Some(victim), _) => {
                let victims = piece_names(victim, to.file());
                combined(&[
                    mover,
                    &[("x", 1.0)],
                    &[(name(victim), 1.0), (&victims[0], 0.15), (&victims[1], 0.05)],
                    promotion,
                ])
            }
            (None, DescriptiveLanguage::English) => combined(&[
                mover,
                &[("-", 1.0), ("", 0.1), ("to", 0.1)],
                file,
                &[(&rank, 1.0), ("sq", f32::from(rank == "1"))],
                promotion,
            ]),
            (None, DescriptiveLanguage::Spanish) => {
                combined(&[mover, &[(&rank, 1.0)], file, promotion])
            }
        });
    }
    spellings.sort_by(|a, b| a.0.cmp(&b.0));
    spellings.dedup_by(|a, b| a.0 == b.0);
    spellings
}
