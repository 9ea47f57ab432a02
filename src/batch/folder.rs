//! Walks a folder in natural order, and skips litter.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

const LITTER: [&str; 5] = ["__MACOSX", "Thumbs.db", "desktop.ini", "@eaDir", "$RECYCLE.BIN"];

pub(crate) enum Found {
    /// A file, or a link that leads nowhere. Opening it will tell.
    File(PathBuf),
    UnreadableFolder(PathBuf, io::Error),
}

/// Everything in `root` and below it. Links are followed, and no folder is entered twice.
pub(crate) fn walk(root: &Path) -> Vec<Found> {
    let mut entered = HashSet::new();
    let is_wanted = move |entry: &DirEntry| {
        if entry.depth() > 0 && is_litter(&entry.file_name().to_string_lossy()) {
            return false;
        }
        !entry.file_type().is_dir() || entered.insert(entry.path().canonicalize().ok())
    };
    let in_natural_order = |a: &DirEntry, b: &DirEntry| {
        let (a, b) = (a.file_name(), b.file_name());
        natord::compare_ignore_case(&a.to_string_lossy(), &b.to_string_lossy()).then(a.cmp(b))
    };
    let walk = WalkDir::new(root).follow_links(true).sort_by(in_natural_order);
    let mut found = Vec::new();
    for entry in walk.into_iter().filter_entry(is_wanted) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => found.push(Found::File(entry.into_path())),
            // Opening a pipe or a device could wait for ever.
            Ok(_) => {}
            Err(error) => found.extend(unreadable(error)),
        }
    }
    found
}

/// `None` for a link back to a folder above it, and for litter.
fn unreadable(error: walkdir::Error) -> Option<Found> {
    let path = error.path()?.to_owned();
    let cause = error.into_io_error()?;
    if path.is_dir() {
        Some(Found::UnreadableFolder(path, cause))
    } else if is_litter(&path.file_name()?.to_string_lossy()) {
        None
    } else {
        Some(Found::File(path))
    }
}

/// Whether a file or a folder is hidden, or is the operating system's own.
pub(super) fn is_litter(name: &str) -> bool {
    let is_hidden = name.starts_with('.') && name != "." && name != "..";
    is_hidden || LITTER.iter().any(|litter| litter.eq_ignore_ascii_case(name))
}
