//! Hashes everything but the networks that decides what a page is read as, for the store's cache.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{fs, io};

/// The folders of `src` that no reading depends on.
const IRRELEVANT: [&str; 5] = ["bin", "edit", "output", "shell", "store"];
/// The endings of the files in `models` that are compiled in, besides the networks.
const TABLES: [&str; 4] = ["alphabet", "bin", "tsv", "json"];

fn main() -> io::Result<()> {
    let mut paths = children(Path::new("src"))?;
    paths.retain(|path| !IRRELEVANT.iter().any(|name| path.ends_with(name)));
    for path in children(Path::new("models"))? {
        if path.extension().is_some_and(|ending| TABLES.iter().any(|table| ending == *table)) {
            paths.push(path);
        }
    }
    // It names the versions of the decoders.
    if Path::new("Cargo.lock").exists() {
        paths.push("Cargo.lock".into());
    }

    let mut hasher = DefaultHasher::new();
    for path in paths {
        println!("cargo::rerun-if-changed={}", path.display());
        add(&path, &mut hasher)?;
    }
    println!("cargo::rustc-env=SCANMATE_READERS={:016x}", hasher.finish());
    Ok(())
}

fn add(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_dir() {
        for child in children(path)? {
            add(&child, hasher)?;
        }
    } else {
        fs::read(path)?.hash(hasher);
    }
    Ok(())
}

fn children(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
