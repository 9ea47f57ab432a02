//! What can go wrong.

/// Why an input could not be read, or a request not be met.
///
/// The message names the cause; whoever reports it adds the file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system refused to read or write.
    #[error("{}", plain(.0))]
    Io(#[from] std::io::Error),
    /// The content is damaged, or of a kind that cannot be read.
    #[error("{0}")]
    Unreadable(String),
    /// The input is past one of the limits in `docs/limits.md`.
    #[error("{0}")]
    TooLarge(String),
    /// An option or a correction makes no sense.
    #[error("{0}")]
    Invalid(String),
    /// An edit was made on an entry that has changed since.
    #[error("this has been changed elsewhere in the meantime; look at it again")]
    Stale,
    /// The store cannot be opened, read or written.
    #[error("the store cannot be used: {0}")]
    Store(String),
    /// A model could not be loaded or run.
    #[error("the model {name}.onnx does not fit: {cause}")]
    Model {
        /// The model's file name, without its extension.
        name: &'static str,
        /// What the inference engine said.
        cause: String,
    },
}

impl Error {
    /// Its stable name: `not_found`, `io`, `unreadable`, `too_large`, `invalid`, `stale`,
    /// `store` or `model`.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Io(error) if error.kind() == std::io::ErrorKind::NotFound => "not_found",
            Self::Io(_) => "io",
            Self::Unreadable(_) => "unreadable",
            Self::TooLarge(_) => "too_large",
            Self::Invalid(_) => "invalid",
            Self::Stale => "stale",
            Self::Store(_) => "store",
            Self::Model { .. } => "model",
        }
    }
}

/// A result whose failure is an [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// The system's message without its "(os error 2)".
fn plain(error: &std::io::Error) -> String {
    let message = error.to_string();
    message.split(" (os error").next().unwrap_or_default().to_owned()
}
