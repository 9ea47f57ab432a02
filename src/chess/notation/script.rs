//! The ways of writing a whole score: algebraic in some letters, or descriptive in some language.

use super::algebraic::{self, Case, read_algebraic};
use super::descriptive::{DescriptiveLanguage, read_descriptive};
use super::letters::Letters;
use super::pattern::Pattern;
use super::played::Played;
use super::spell::{self, Habits};
use super::spell_descriptive;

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
            Self::Descriptive(language) => match read_descriptive(token, language) {
                Some((pattern, length)) if length == token.len() => out.push(pattern),
                _ => out.extend(algebraic::universal(token)),
            },
        }
    }

    /// The weighted spellings of a move, without a check sign.
    pub fn spell(self, played: Played, habits: &Habits) -> Vec<(String, f32)> {
        match self {
            Self::Algebraic(letters) => spell::algebraic(played, letters, habits),
            Self::Descriptive(language) => spell_descriptive::spellings(played, language),
        }
    }
}
