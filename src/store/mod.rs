//! Keeps findings, evidence and corrections in one SQLite file, keyed by content.

mod connect;
mod database;
mod entry;
mod files;
mod format_1;
mod format_1_notes;
mod listing;
mod pages;
mod records;
mod rescan;
mod review;
mod rows;
mod schema;
mod sheets;

pub use self::database::Store;
pub use self::entry::{Blank, Entry, PageId};
pub(crate) use self::files::{Location, NewFile};
pub(crate) use self::pages::{Lookup, reader_key};
pub(crate) use self::rescan::Share;
pub(crate) use self::sheets::{Grouping, Sheet};
