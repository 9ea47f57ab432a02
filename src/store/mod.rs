//! Keeps findings, evidence and corrections in one SQLite file, keyed by content.

mod connect;
mod database;
mod files;
mod format_1;
mod format_1_edits;
mod format_1_notes;
mod journal;
mod library;
mod listing;
mod pages;
mod records;
mod rescan;
mod review;
mod rows;
mod schema;
mod sheets;

pub use self::database::Store;
pub(crate) use self::files::{Location, NewFile};
pub use self::journal::Step;
pub use self::listing::Blank;
pub(crate) use self::pages::{Lookup, reader_key};
pub(crate) use self::rescan::Share;
pub(crate) use self::sheets::{Grouping, Sheet};
pub(crate) use crate::edit::ids::PageId;
