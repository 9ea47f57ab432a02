//! How a move can be spelled, in each language and style.
//!
//! Reading goes from a token to the [`Pattern`]s that it may stand for. Spelling goes from a move
//! to the weighted strings that a writer may put down for it.

mod algebraic;
mod descriptive;
mod letters;
mod pattern;
mod played;
mod script;
mod spell;
mod spell_descriptive;
pub(crate) mod symbols;
pub(crate) mod words;

pub(crate) use self::algebraic::{Case, looks_algebraic};
pub(crate) use self::descriptive::{DescriptiveLanguage, read_descriptive};
pub use self::letters::Letters;
pub(crate) use self::pattern::{Pattern, Sign, Wings, destination};
pub(crate) use self::played::{Played, Twins};
pub(crate) use self::script::Script;
pub(crate) use self::spell::Habits;
