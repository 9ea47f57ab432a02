//! How a move can be spelled, in each language and style.
//!
//! Reading goes from a token to the [`Pattern`]s that it may stand for. Spelling goes from a move
//! to the weighted strings that a writer may put down for it.

mod algebraic;
mod descriptive;
mod letters;
mod pattern;
mod spell;
pub(crate) mod symbols;
pub(crate) mod words;

use self::algebraic::read_algebraic;
pub(crate) use self::algebraic::{Case, looks_algebraic};
pub(crate) use self::descriptive::{DescriptiveLanguage, read_descriptive};
pub use self::letters::Letters;
pub(crate) use self::pattern::{Pattern, Sign, Wings, destination};
pub(crate) use self::spell::{Habits, Played};

/// One way of writing a whole score.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Script<'a> {
    Algebraic(&'a Letters),
    Descriptive(DescriptiveLanguage),
}

impl PartialEq for Script<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Algebraic(own), Self::Algebraic(other)) => std::ptr::eq(*own, *other),
            (Self::Descriptive(own), Self::Descriptive(other)) => own == other,
            _ => false,
        }
    }
}

impl<'a> Script<'a> {
    /// The scripts that a score in `letters` may be in, or in any letters; the commonest first.
    pub fn all(letters: Option<&'a [Letters]>) -> impl Iterator<Item = Self> {
        let descriptive =
            [DescriptiveLanguage::English, DescriptiveLanguage::Spanish].map(Self::Descriptive);
        letters.unwrap_or(Letters::distinct()).iter().map(Self::Algebraic).chain(descriptive)
    }

    pub fn code(self) -> &'a str {
        match self {
            Self::Algebraic(letters) => letters.code(),
            Self::Descriptive(language) => language.code(),
        }
    }

    /// Adds every reading of `token`, which is folded and has no check sign or annotation.
    pub fn read(self, token: &[char], case: Case, out: &mut Vec<Pattern>) {
        match self {
            Self::Algebraic(letters) => read_algebraic(token, letters, case, out),
            Self::Descriptive(language) => {
                let whole =
                    read_descriptive(token, language).filter(|&(_, length)| length == token.len());
                out.extend(
                    whole.map(|(pattern, _)| pattern).or_else(|| algebraic::universal(token)),
                );
            }
        }
    }

    /// The weighted spellings of a move, without a check sign.
    pub fn spell(self, played: Played, habits: &Habits) -> Vec<(String, f32)> {
        match self {
            Self::Algebraic(letters) => spell::algebraic(played, letters, habits),
            Self::Descriptive(language) => spell::descriptive(played, language),
        }
    }
}
