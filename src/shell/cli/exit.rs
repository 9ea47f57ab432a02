//! How the command ends.

use std::fmt::Display;
use std::process::ExitCode;

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// Every input could be read, and something was found.
    Success = 0,
    /// An input could not be read, nothing at all was found, or the output could not be written.
    Failure = 1,
    /// The call was wrong.
    Usage = 2,
    /// Ctrl-C was pressed.
    Interrupted = 130,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// An early end, and what to say about it.
pub struct Stop {
    pub exit: Exit,
    pub message: String,
}

impl Stop {
    /// A failure of `subject`, which is usually a file.
    pub fn failure(subject: impl Display, cause: impl Into<crate::Error>) -> Self {
        Self { exit: Exit::Failure, message: format!("{subject}: {}", cause.into()) }
    }

    /// A failure whose message names its subject.
    pub fn because(error: crate::Error) -> Self {
        Self { exit: Exit::Failure, message: error.to_string() }
    }

    pub fn usage(message: impl Display) -> Self {
        Self { exit: Exit::Usage, message: message.to_string() }
    }
}
