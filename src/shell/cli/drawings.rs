//! `--draw`: saves each page with what was read laid over it.

use std::collections::{BTreeSet, HashMap};
use std::mem::take;
use std::path::Path;
use std::{fs, io};

use crate::{Finding, Input};

use super::exit::Stop;

/// The findings that are still to be drawn, and their files.
pub struct Drawings<'a> {
    folder: &'a Path,
    inputs: Vec<Input>,
    findings: Vec<Finding>,
    uses_of_stems: HashMap<String, usize>,
}

impl<'a> Drawings<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self { folder, inputs: Vec::new(), findings: Vec::new(), uses_of_stems: HashMap::new() }
    }

    pub fn add(&mut self, inputs: Vec<Input>, findings: Vec<Finding>) {
        self.inputs.extend(inputs);
        self.findings.extend(findings);
    }

    /// Saves a PNG for every page that has findings.
    pub fn save(&mut self) -> Result<(), Stop> {
        let (inputs, findings) = (take(&mut self.inputs), take(&mut self.findings));
        save(self.folder, &inputs, &findings, &mut self.uses_of_stems)
    }
}

fn save(
    folder: &Path,
    inputs: &[Input],
    findings: &[Finding],
    uses_of_stems: &mut HashMap<String, usize>,
) -> Result<(), Stop> {
    fs::create_dir_all(folder).map_err(|error| Stop::failure(folder.display(), error))?;
    let mut pages = pages_by_file(findings);
    for input in inputs {
        let Some(numbers) = pages.remove(input.name()) else { continue };
        let failure = |error| Stop::failure(input.name(), error);
        // A plain text that was read as a book has no picture to draw on.
        let Ok(document) = input.document() else { continue };
        let stem = unused_stem(input, uses_of_stems);
        for number in numbers {
            let path = folder.join(match document.page_count() {
                1 => format!("{stem}.read.png"),
                _ => format!("{stem}.p{number}.read.png"),
            });
            crate::draw(&document.page(number).map_err(failure)?, findings)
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
