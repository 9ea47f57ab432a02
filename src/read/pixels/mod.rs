//! Ink and print as evidence: each legal move is scored on the recogniser's lattice.

mod candidates;
mod checks;
mod evidence;
mod glance;
mod scorer;
mod script;
mod slot;
mod solve;
mod stray;
mod style;
mod trie;

pub(crate) use self::evidence::{HOLDS_A_MOVE, Pixels};
pub(crate) use self::glance::Glance;
pub(crate) use self::scorer::CellScorer;
pub(crate) use self::script::choose_script;
pub(crate) use self::slot::{Slot, SlotCell};
pub(crate) use self::solve::{EXHAUSTIVE, ROUGH, THOROUGH, effort, is_sure, solve};
pub(crate) use self::style::Style;
