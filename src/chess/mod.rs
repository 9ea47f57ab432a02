//! The chess itself: how a move can be spelled, and the search for the legal game.

pub(crate) mod notation;
pub(crate) mod search;
pub(crate) mod state;
