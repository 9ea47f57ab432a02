//! Expands `*` and `?`, which Windows shells leave to the program.

use std::path::{Path, PathBuf};

use glob::MatchOptions;

/// The files that `path` stands for, in natural order. A path that exists, or matches nothing,
/// stands for itself.
pub fn expand(path: &Path) -> Vec<PathBuf> {
    let mut matches = match path.to_str() {
        Some(pattern) if pattern.contains(['*', '?']) && !path.exists() => matching(pattern),
        _ => Vec::new(),
    };
    if matches.is_empty() {
        return vec![path.into()];
    }
    matches.sort_by(|a, b| natord::compare_ignore_case(&a.to_string_lossy(), &b.to_string_lossy()));
    matches
}

fn matching(pattern: &str) -> Vec<PathBuf> {
    let options = MatchOptions {
        case_sensitive: !cfg!(windows),
        require_literal_separator: true,
        require_literal_leading_dot: true,
    };
    // In Windows, a bracket is part of a name.
    let paths = glob::glob_with(&pattern.replace('[', "[[]"), options);
    paths.into_iter().flatten().flatten().collect()
}
