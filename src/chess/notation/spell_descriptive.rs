//! The ways in which a writer may put down a move in descriptive notation, weighted as in `spell`.

use shakmaty::{File, Role};

use super::descriptive::DescriptiveLanguage;
use super::played::{Origin, Played};
use super::spell::{Part, Spellings, castling, combined};

/// The spellings of a move, without a check sign or spaces.
pub(super) fn spellings(played: Played, language: DescriptiveLanguage) -> Spellings {
    if let Some(mut spellings) = castling(played.played) {
        spellings.push(("Castles".into(), 0.5));
        return spellings;
    }
    let knights: &[&str] =
        if language == DescriptiveLanguage::English { &["N", "Kt"] } else { &["C"] };
    let mut spellings = Vec::new();
    for knight in knights {
        spellings.extend(Names { language, knight }.spell(played));
    }
    spellings.sort_by(|a, b| a.0.cmp(&b.0));
    spellings.dedup_by(|a, b| a.0 == b.0);
    spellings
}

/// What one writer calls the pieces and the files.
struct Names {
    language: DescriptiveLanguage,
    knight: &'static str,
}

impl Names {
    fn of(&self, role: Role) -> &'static str {
        if role == Role::Knight {
            return self.knight;
        }
        self.language.names().iter().rfind(|(_, own)| *own == role).map_or("", |(name, _)| name)
    }

    /// English says "king's bishop", and Spanish "bishop of the king".
    fn qualified(&self, owner: &str, name: &str) -> String {
        match self.language {
            DescriptiveLanguage::English => [owner, name].concat(),
            DescriptiveLanguage::Spanish => [name, owner].concat(),
        }
    }

    fn wing(&self, file: File) -> &'static str {
        self.of(if file > File::D { Role::King } else { Role::Queen })
    }

    /// A file's short name and its full one: `B` and `KB`.
    fn of_file(&self, file: File) -> [String; 2] {
        let short = self.of(match file {
            File::A | File::H => Role::Rook,
            File::B | File::G => Role::Knight,
            File::C | File::F => Role::Bishop,
            File::D => Role::Queen,
            File::E => Role::King,
        });
        let is_central = matches!(file, File::D | File::E);
        [
            short.into(),
            if is_central { short.into() } else { self.qualified(self.wing(file), short) },
        ]
    }

    /// The two qualified names of a piece on `file`, the likelier first: `BP` and `KBP`, `KR` and `QR`.
    fn of_piece(&self, role: Role, file: File) -> [String; 2] {
        if role == Role::Pawn {
            return self.of_file(file).map(|file| self.qualified(&file, "P"));
        }
        [file, file.flip_horizontal()].map(|file| self.qualified(self.wing(file), self.of(role)))
    }

    fn spell(&self, Played { played, turn, origin }: Played) -> Spellings {
        let to = played.to();
        let from = played.from().unwrap_or(to);
        let [likely, unlikely] = self.of_piece(played.role(), from.file());
        let may_be_ambiguous =
            origin != Origin::Nothing || played.role() == Role::Pawn && played.is_capture();
        let qualified = if may_be_ambiguous { 0.4 } else { 0.05 };
        let piece = self.of(played.role());
        // As in `Kt(R3)-B4`.
        let [from_file, _] = self.of_file(from.file());
        let placed = format!("{piece}({from_file}{})", turn.relative_rank(from.rank()));
        let mover: Part = &[
            (piece, 1.0),
            (&likely, qualified),
            (&unlikely, qualified / 4.0),
            (&placed, if origin == Origin::Nothing { 0.0 } else { 0.1 }),
        ];
        let new = played.promotion().map_or("", |role| self.of(role));
        let [equals, bracket] = [format!("={new}"), format!("({new})")];
        let promotion: Part = if new.is_empty() {
            &[("", 1.0)]
        } else {
            &[(&equals, 0.5), (&bracket, 0.5), ("", 0.1)]
        };
        if let Some(victim) = played.capture() {
            let [likely, unlikely] = self.of_piece(victim, to.file());
            let victim: Part = &[(self.of(victim), 1.0), (&likely, 0.15), (&unlikely, 0.05)];
            return combined(&[mover, &[("x", 1.0)], victim, promotion]);
        }
        let rank = turn.relative_rank(to.rank()).to_string();
        let [short, full] = self.of_file(to.file());
        let file: Part = &[(&short, 0.6), (&full, 0.4)];
        match self.language {
            DescriptiveLanguage::English => {
                let link: Part = &[("-", 1.0), ("", 0.1), ("to", 0.1)];
                let rank: Part = if rank == "1" {
                    &[("1", 1.0), ("sq", 1.0), ("", 0.5)]
                } else {
                    &[(&rank, 1.0)]
                };
                combined(&[mover, link, file, rank, promotion])
            }
            DescriptiveLanguage::Spanish => combined(&[mover, &[(&rank, 1.0)], file, promotion]),
        }
    }
}
