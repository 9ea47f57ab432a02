//! What a person changes in a finding, and how that outlives a new reading of its pages.

pub(crate) mod correction;
pub(crate) mod edits;
pub(crate) mod history;
pub(crate) mod regroup;
mod revise;
pub(crate) mod transfer;
