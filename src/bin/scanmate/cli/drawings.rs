//! `--draw`: saves each page with what was read laid over it.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::{fs, io};

use scanmate::{Finding, Input};

use super::exit::Stop;

/// Saves a PNG in `folder` for every page that has findings.
pub fn save(folder: &Path, inputs: &[Input], findings: &[Finding]) -> Result<(), Stop> {
    fs::create_dir_all(folder).map_err(|error| Stop::failure(folder.display(), error))?;
    let mut pages = pages_by_file(findings);
    let mut uses_of_stems = HashMap::new();
    for input in inputs {
        let Some(numbers) = pages.remove(input.name()) else { continue };
        let failure = |error| Stop::failure(input.name(), error);
        // A plain text that was read as a book has no picture to draw on.
        let Ok(document) = input.document() else { continue };
        let stem = unused_stem(input, &mut uses_of_stems);
        for number in numbers {
            let path = folder.join(match document.page_count() {
                1 => format!("{stem}.read.png"),
                _ => format!("{stem}.p{number}.read.png"),
            });
            scanmate::draw(&document.page(number).map_err(failure)?, findings)
                .save(&path)
                .map_err(|error| Stop::failure(path.display(), io::Error::other(error)))?;
        }
    }
    Ok(())
}

fn pages_by_file(findings: &[Finding]) -> HashMap<&str, BTreeSet<usize>> {
    let mut pages: HashMap<&str, BTreeSet<usize>> = HashMap::new();
    for finding in findings.iter().filter(|finding| finding.status().is_some()) {
        for source in finding.sources() {
            if let Some(page) = source.page {
                pages.entry(&source.file).or_default().insert(page);
            }
        }
    }
    pages
}

/// The input's name without folders and ending, numbered if another input had the same.
fn unused_stem(input: &Input, uses: &mut HashMap<String, usize>) -> String {
    let stem = Path::new(input.name()).file_stem().unwrap_or_default().to_string_lossy();
    let count = uses.entry(stem.to_string()).or_default();
    *count += 1;
    if *count == 1 { stem.into_owned() } else { format!("{stem}-{count}") }
}
