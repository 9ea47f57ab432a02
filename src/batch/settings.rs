//! What stays the same throughout a run.

use crate::read::route::Kind;
use crate::scanner::Scanner;
use crate::store::Store;

pub(super) struct Settings<'a> {
    pub scanner: &'a Scanner,
    pub kind: Kind,
    /// Whether all pages are scoresheets of one game.
    pub is_one_game: bool,
    pub threads: usize,
    pub store: Option<&'a Store>,
    /// The key under which the store caches this run's readings.
    pub reader: String,
}
