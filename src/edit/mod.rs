//! What a person changes in a finding, and how that outlives a new reading of its pages.
//!
//! A finding is kept as it stands, and an edit works on that. Nothing is worked out anew when it is
//! shown or exported, and only a changed move starts a search, which begins at that move.
//!
//! An [`action::Action`] is planned as a [`record::Change`]: the records that take the place of
//! others. Whoever keeps the records swaps them in, and undoes the action by swapping them back.

pub(crate) mod action;
mod diagram;
pub(crate) mod edits;
pub(crate) mod entry;
mod fragments;
mod game;
pub(crate) mod ids;
mod main_line;
mod pairings;
pub(crate) mod path;
mod quote;
pub(crate) mod record;
mod refit;
pub(crate) mod regroup;
mod row;
pub(crate) mod scoresheet;
pub(crate) mod transfer;
mod typing;
pub(crate) mod view;
pub(crate) mod work;
