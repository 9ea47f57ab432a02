//! Reads descriptive notation: `P-K4`, `K. Kt. to K. B's 3d.`, `QRxP`, and the Spanish `C3AR`.
//!
//! A move may hold spaces, so it is read from running text, which tells where it ends.

use shakmaty::{Bitboard, CastlingSide, File, Rank, Role};

use super::pattern::Pattern;
use super::symbols::{fold, starts_with};

/// The language of a descriptive score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum DescriptiveLanguage {
    English,
    /// Also French, whose bishop is `F`.
    Spanish,
}

impl DescriptiveLanguage {
    pub fn code(self) -> &'static str {
        if self == Self::English { "en" } else { "es" }
    }

    /// The names of the pieces, each before any that is a prefix of it; a role's last is the usual.
    pub(super) fn names(self) -> &'static [(&'static str, Role)] {
        match self {
            Self::English => &[
                ("Kt", Role::Knight),
                ("KT", Role::Knight),
                ("N", Role::Knight),
                ("K", Role::King),
                ("Q", Role::Queen),
                ("R", Role::Rook),
                ("B", Role::Bishop),
                ("P", Role::Pawn),
            ],
            Self::Spanish => &[
                ("C", Role::Knight),
                ("R", Role::King),
                ("D", Role::Queen),
                ("T", Role::Rook),
                ("F", Role::Bishop),
                ("A", Role::Bishop),
                ("P", Role::Pawn),
            ],
        }
    }
}

/// The move at the start of `text`, and its length.
pub(crate) fn read_descriptive(
    text: &[char],
    language: DescriptiveLanguage,
) -> Option<(Pattern, usize)> {
    let mut cursor = Cursor { text, at: 0, language };
    let pattern = cursor.castling().or_else(|| cursor.ordinary())?;
    Some((pattern, cursor.at))
}

/// The files that a name such as `KB`, `B` or `Q` stands for.
fn files(name: &[Role]) -> Option<Bitboard> {
    let both = |role: Role| match role {
        Role::Rook => Some([File::A, File::H]),
        Role::Knight => Some([File::B, File::G]),
        Role::Bishop => Some([File::C, File::F]),
        _ => None,
    };
    match *name {
        [Role::King] => Some(File::E.into()),
        [Role::Queen] => Some(File::D.into()),
        [role] => both(role).map(|[left, right]| Bitboard::from(left) | right),
        [side, role] => Some(both(role)?[usize::from(wing(side)?.is_king_side())].into()),
        _ => None,
    }
}

fn wing(role: Role) -> Option<CastlingSide> {
    match role {
        Role::King => Some(CastlingSide::KingSide),
        Role::Queen => Some(CastlingSide::QueenSide),
        _ => None,
    }
}

/// A piece as it is named: `R`, `QR`, `KBP`, `Kt(B3)`.
struct Named {
    role: Role,
    wing: Option<CastlingSide>,
    squares: Bitboard,
}

impl Named {
    fn new(name: &[Role]) -> Option<Self> {
        let (wing, squares) = match *name {
            [_] => (None, Bitboard::FULL),
            [ref file @ .., Role::Pawn] => (None, files(file)?),
            [side, _] => (Some(wing(side)?), files(name).map(|_| Bitboard::FULL)?),
            _ => return None,
        };
        Some(Self { role: *name.last()?, wing, squares })
    }
}

/// A place in the text. Each method reads one part of a move, and moves past it.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    text: &'a [char],
    at: usize,
    language: DescriptiveLanguage,
}

impl Cursor<'_> {
    /// Runs `read`, and moves on only if it succeeds.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let found = read(&mut ahead)?;
        *self = ahead;
        Some(found)
    }

    /// Takes the first of `words` that comes next, after at most one space.
    fn take(&mut self, words: &[&'static str]) -> Option<&'static str> {
        let start = self.at + usize::from(self.at > 0 && self.text.get(self.at) == Some(&' '));
        for word in words {
            if let Some(length) = starts_with(&self.text[start..], word) {
                self.at = start + length;
                return Some(word);
            }
        }
        None
    }

    /// Takes an ending that clings to the last word, such as `'s` or a full stop.
    fn ending(&mut self, endings: &[&str]) {
        let rest = &self.text[self.at..];
        self.at += endings.iter().find_map(|ending| starts_with(rest, ending)).unwrap_or(0);
    }

    fn role(&mut self) -> Option<Role> {
        let &(_, role) =
            self.language.names().iter().find(|(name, _)| self.take(&[name]).is_some())?;
        self.ending(&["'s", ".'s", "."]);
        Some(role)
    }

    /// `count` letters, with the side first as English has it.
    fn roles(&mut self, count: usize) -> Option<Vec<Role>> {
        let mut roles =
            self.attempt(|ahead| (0..count).map(|_| ahead.role()).collect::<Option<Vec<_>>>())?;
        if self.language == DescriptiveLanguage::Spanish {
            roles.reverse();
        }
        Some(roles)
    }

    fn rank(&mut self) -> Option<Bitboard> {
        let word = self.take(&["1", "2", "3", "4", "5", "6", "7", "8", "square", "sq", "_"])?;
        self.ending(&["st", "nd", "rd", "th"]);
        // Old books write `2d` and `3d`.
        let word_ends_next = self.text.get(self.at + 1).is_none_or(|next| !next.is_alphabetic());
        if matches!(word, "2" | "3") && word_ends_next {
            self.ending(&["d"]);
        }
        match word {
            "_" => Some(Bitboard::FULL),
            "square" | "sq" => Some(Rank::First.into()),
            digit => digit.chars().find_map(Rank::from_char).map(Bitboard::from),
        }
    }

    /// The longest name that `meaning` accepts and that does not run into the next move.
    fn name<T>(&mut self, is_last: bool, meaning: impl Fn(&[Role]) -> Option<T>) -> Option<T> {
        (1..=3).rev().find_map(|count| {
            self.attempt(|ahead| {
                meaning(&ahead.roles(count)?).filter(|_| !is_last || ahead.ends_here())
            })
        })
    }

    /// Whether a move can end here, and its last letters are not the first of the next move.
    fn ends_here(self) -> bool {
        let sign_follows = self.clone().take(&["ch", "db", "dis", "mat", "e.p", "ep"]).is_some();
        let runs_on =
            self.text.get(self.at).is_some_and(|next| next.is_alphanumeric()) && !sign_follows;
        // The next move may be in the other language than the one that is being tried.
        let target_follows = |language: DescriptiveLanguage| {
            let mut ahead = Self { language, ..self };
            ahead.link().is_some() && ahead.role().is_some()
        };
        let mut ahead = self;
        let square_follows = self.language == DescriptiveLanguage::Spanish
            && ahead.rank().is_some()
            && ahead.role().is_some();
        !runs_on
            && !square_follows
            && !target_follows(DescriptiveLanguage::English)
            && !target_follows(DescriptiveLanguage::Spanish)
    }

    fn square(&mut self) -> Option<Bitboard> {
        self.attempt(|ahead| match ahead.language {
            DescriptiveLanguage::English => Some(ahead.name(false, files)? & ahead.rank()?),
            DescriptiveLanguage::Spanish => Some(ahead.rank()? & ahead.name(true, files)?),
        })
    }

    /// A piece's place where its name is not enough: `(B3)`, `/1`, `(K)`.
    fn place(&mut self) -> Option<Bitboard> {
        self.attempt(|ahead| {
            let bracketed = ahead.take(&["(", "/"])? == "(";
            let squares =
                ahead.square().or_else(|| ahead.rank()).or_else(|| ahead.name(false, files))?;
            (!bracketed || ahead.take(&[")"]).is_some()).then_some(squares)
        })
    }

    /// Whether the link between piece and target is a capture.
    fn link(&mut self) -> Option<bool> {
        if self.take(&["--", "-", "to"]).is_some() {
            return Some(false);
        }
        self.take(&["x", "X", ":", "takes", "tks.", "tks", "pr.", "pr"]).map(|_| true)
    }

    fn castling(&mut self) -> Option<Pattern> {
        self.take(&["Castles", "castles", "CASTLES", "Enroque", "enroque"])?;
        let side = self.attempt(|ahead| {
            let bracketed = ahead.take(&["("]).is_some();
            ahead.take(&["on", "with"]);
            let side = match ahead.take(&["corto", "short", "largo", "long"]) {
                Some(word) => CastlingSide::from_king_side(matches!(word, "corto" | "short")),
                None => ahead.name(true, |name| {
                    wing(name[0]).filter(|_| matches!(name[1..], [] | [Role::Rook]))
                })?,
            };
            ahead.take(&["side", "-side"]);
            (!bracketed || ahead.take(&[")"]).is_some()).then_some(side)
        });
        Some(Pattern::castling(side))
    }

    fn ordinary(&mut self) -> Option<Pattern> {
        let mover = self.name(false, Named::new)?;
        let from = mover.squares & self.place().unwrap_or(Bitboard::FULL);
        let mut pattern = Pattern {
            role: Some(mover.role),
            wing: mover.wing,
            from,
            relative: true,
            castles: Some(false),
            ..Pattern::ANY
        };
        let captures = match self.link() {
            Some(captures) => captures,
            // Spanish writes no dash.
            None if self.language == DescriptiveLanguage::Spanish => false,
            None => return None,
        };
        pattern.captures = Some(captures);
        if captures {
            let victim = self.name(true, Named::new)?;
            pattern.victim = Some(victim.role);
            pattern.victim_wing = victim.wing;
            pattern.to = victim.squares;
            // After a pawn's capture, `(Q)` is a promotion and not the queen's file.
            let promotes = mover.role == Role::Pawn
                && victim.role != Role::Pawn
                && self.clone().promotion().is_some();
            if !promotes {
                pattern.to &= self.place().unwrap_or(Bitboard::FULL);
            }
        } else {
            pattern.to = self.square()?;
        }
        if mover.role == Role::Pawn && pattern.to.intersects(Rank::Eighth) {
            pattern.promotion = self.promotion();
        }
        Some(pattern)
    }

    fn promotion(&mut self) -> Option<Role> {
        let marked = self.attempt(|ahead| {
            let opener = ahead.take(&["(", "=", "/", "queens", "Queens", "becomes"])?;
            let role =
                if matches!(opener, "queens" | "Queens") { Role::Queen } else { ahead.role()? };
            if opener == "(" {
                ahead.take(&[")"])?;
            }
            Some(role)
        });
        let letter_follows =
            self.text.get(self.at).is_some_and(|&next| fold(next).is_ascii_uppercase());
        if marked.is_none() && letter_follows { self.role() } else { marked }
    }
}
