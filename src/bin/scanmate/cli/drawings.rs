//! `--draw`: saves each page with what was read laid over it.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use scanmate::{Document, Finding, Input, Source};

use super::exit::Stop;

/// Saves a PNG in `folder` for every page that has findings.
pub fn save(folder: &Path, inputs: &[Input], findings: &[Finding]) -> Result<(), Stop> {
    fs::create_dir_all(folder).map_err(|error| Stop::failure(folder.display(), error))?;
    let mut pages: HashMap<&str, Vec<&Source>> = HashMap::new();
    for source in findings
        .iter()
        .filter(|finding| finding.status().is_some())
        .flat_map(Finding::sources)
        .filter(|source| source.page.is_some())
    {
        let own = pages.entry(&source.file).or_default();
        own.extend((!own.contains(&source)).then_some(source));
    }
    let mut names: HashMap<String, usize> = HashMap::new();
    for input in inputs {
        let Some(sources) = pages.remove(input.name()) else { continue };
        let document = input
            .read()
            .and_then(Document::new)
            .map(|document| document.with_name(input.name()))
            .map_err(|error| Stop::failure(input.name(), error))?;
        let stem =
            Path::new(input.name()).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let count = *names.entry(stem.clone()).and_modify(|count| *count += 1).or_insert(1);
        let stem = if count > 1 { format!("{stem}-{count}") } else { stem };
        for source in sources {
            let number = source.page.unwrap_or(1);
            let page = document.page(number).map_err(|error| Stop::failure(source, error))?;
            let path = folder.join(if document.page_count() > 1 {
                format!("{stem}.p{number}.read.png")
            } else {
                format!("{stem}.read.png")
            });
            scanmate::draw(&page, findings)
                .save(&path)
                .map_err(|error| Stop::failure(path.display(), std::io::Error::other(error)))?;
        }
    }
    Ok(())
}
