//! Turns chess on paper into chess on a computer, offline.
//!
//! A [`Scanner`] reads diagrams, handwritten scoresheets, book pages and typed scores. A [`Batch`]
//! runs it over many files, a [`Writer`] prints what it finds, and a [`Store`] keeps that between
//! runs. Whatever is marked [`Status::Sure`] can be trusted; the rest says what to check.
//!
//! ```
//! use scanmate::{Scanner, Status};
//!
//! // German letters, and a knight move that only the next move explains.
//! let game = Scanner::new().text("1. d4 d5 2. Sf3 Sf6 3. Sd2 e6 4. Se5").remove(0);
//! assert_eq!((game.locale.as_str(), game.status), ("de", Status::Sure));
//! assert_eq!(game.moves[4].san.to_string(), "Nbd2");
//! ```
//!
//! | feature, all on by default | what it adds |
//! |---|---|
//! | `pdf` | PDFs as input |
//! | `djvu` | DjVu as input |
//! | `ort` | ONNX Runtime as a back end, where `SCANMATE_ORT` names its library |
//! | `cli` | the `scanmate` command |
//! | `review` | `scanmate review` |
//!
//! The core takes bytes, pixels or text and touches no file or thread, so it also builds for
//! WebAssembly. That target lacks [`Scanner::from_models`], and has [`Batch`] and [`Store`] only
//! with the feature `wasm-store`, which needs clang. They then take bytes, and use one thread.
#![warn(missing_docs, missing_debug_implementations)]
// Some of the core is reached only through the store, or through files.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

#[cfg(any(not(target_family = "wasm"), feature = "wasm-store"))]
mod batch;
mod chess;
mod edit;
mod finding;
mod input;
mod nn;
mod output;
mod read;
mod scanner;
#[cfg(any(not(target_family = "wasm"), feature = "wasm-store"))]
#[doc(hidden)]
pub mod shell;
#[cfg(any(not(target_family = "wasm"), feature = "wasm-store"))]
mod store;
mod vision;

pub use image;
pub use indexmap;
pub use shakmaty;

#[cfg(any(not(target_family = "wasm"), feature = "wasm-store"))]
pub use self::batch::{Batch, Event, Input};
pub use self::chess::notation::Letters;
pub use self::edit::action::Action;
pub use self::edit::edits::{Correction, Edit};
pub use self::edit::entry::{Entry, Summary};
pub use self::edit::ids::{PageId, Target};
pub use self::edit::path::MovePath;
pub use self::edit::scoresheet::Scoresheet;
pub use self::finding::error::{Error, Result};
pub use self::finding::position::parse_position;
pub use self::finding::{
    Candidate, Clue, Corners, Diagram, Doubt, Failure, Finding, Game, Line, MoveNumber,
    OtherReading, Place, Ply, Reason, Source, Status, Tags, Verdict,
};
pub use self::input::{Document, Page};
pub use self::output::{Format, Notation, Writer, draw, lichess_link, printable};
pub use self::read::book::PrintedPage;
pub use self::read::options::Options;
pub use self::read::page_result::PageResult;
pub use self::read::players::Players;
pub use self::read::route::Kind;
pub use self::read::sheet::SheetPage;
pub use self::scanner::Scanner;
#[cfg(any(not(target_family = "wasm"), feature = "wasm-store"))]
pub use self::store::{Blank, Step, Store};

/// These hold pixels, weights or a database, which would drown a debug message.
macro_rules! debug_by_name {
    ($($name:ident),*) => {$(
        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    )*};
}
debug_by_name!(Document, Page, Scanner, Scoresheet);
#[cfg(any(not(target_family = "wasm"), feature = "wasm-store"))]
debug_by_name!(Input, Store);
