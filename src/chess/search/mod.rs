//! Evidence in, the legal game and its doubts out. One search serves ink, print and text.
//!
//! A score is a row of slots: cells or tokens. [`Evidence`] says, for a slot and a position,
//! which steps can be taken and what each costs, as a negative log-likelihood. The beam follows
//! all cheap steps and merges transpositions; a forward-backward pass over what it visited gives
//! each ply's probability.

mod beam;
mod constraint;
mod evidence;
mod posterior;
pub(crate) mod prior;
#[cfg(test)]
mod tests;
pub(crate) mod typed;

pub(crate) use self::beam::{Effort, search, search_by_slot};
pub(crate) use self::constraint::{Constrained, Item, Pin};
pub(crate) use self::evidence::{Action, Cursor, Evidence, Step, Swap};
pub(crate) use self::posterior::{Choice, Reading};
