//! What a person changes in a finding.

pub(crate) mod correction;
pub(crate) mod edits;
pub(crate) mod revise;
