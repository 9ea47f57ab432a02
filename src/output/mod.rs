//! Findings as FEN, EPD, PGN, JSON, CSV, cards, links and pictures.

mod anki;
mod draw;
mod json;
mod movetext;
mod pgn;
mod position;
mod printable;
mod score;
mod table;
mod writer;

pub use self::draw::draw;
pub use self::position::lichess_link;
pub use self::printable::printable;
pub use self::score::Notation;
pub use self::writer::{Format, Writer};
