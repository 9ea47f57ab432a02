//! Matches the games of a round with its pairings, all together.

mod assignment;
mod clues;
mod complete;
mod file_name;

pub(crate) use self::assignment::assign;
pub(crate) use self::clues::log_odds;
pub(crate) use self::complete::{complete, withdraw};
