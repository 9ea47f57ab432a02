//! Cuts inputs into jobs of one page or one text each, and runs a job.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use super::{Batch, Input, Kind};
use crate::finding::Source;
use crate::finding::error::{Error, Result};
use crate::input::Document;
use crate::read::route;
use crate::store::{PageId, PageResult};

pub(super) enum Task {
    Page(Arc<Document>),
    Text(Arc<Vec<u8>>),
    Fail(Error),
}

/// A file in a folder that is nothing to read has no task.
pub(super) type Job = (Label, Option<Task>);

/// Where a job stands in the batch.
#[derive(Clone)]
pub(super) struct Label {
    pub id: PageId,
    pub source: Source,
    /// The index of its file, and how much of the batch is done after it, in files.
    pub file: usize,
    pub done: f64,
    /// Whether it is the only page of its file.
    pub is_alone: bool,
}

/// A decoder's panic costs one file.
pub(crate) fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let cause = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied())
            .unwrap_or("no cause given");
        Err(Error::Unreadable(format!("reading it failed unexpectedly ({cause})")))
    })
}

impl Batch<'_> {
    pub(super) fn jobs(&self, file: usize, input: &Input) -> Vec<Job> {
        let label = Label {
            id: PageId::default(),
            source: Source::new(&input.name, None),
            file,
            done: (file + 1) as f64,
            is_alone: true,
        };
        guarded(|| self.try_jobs(input, &label))
            .unwrap_or_else(|error| vec![(label, input.is_expected().then_some(Task::Fail(error)))])
    }

    fn try_jobs(&self, input: &Input, label: &Label) -> Result<Vec<Job>> {
        // A folder may hold large files of other kinds, such as films.
        if !input.is_expected() && !Document::recognises(&input.head()?) {
            return Ok(vec![(label.clone(), None)]);
        }
        let bytes = input.read()?;
        if bytes.starts_with(b"PK\x03\x04") {
            return Err(Error::Unreadable("an archive inside an archive is not opened".into()));
        }
        let is_document = Document::recognises(&bytes);
        let ending = input
            .name
            .rsplit_once('.')
            .map(|(_, ending)| ending.to_lowercase())
            .unwrap_or_default();
        let named_as_text = matches!(ending.as_str(), "txt" | "pgn");
        let named_as_document =
            !named_as_text && super::sources::ENDINGS.contains(&ending.as_str());
        let is_text = !is_document
            && (self.kind == Kind::Text || self.kind == Kind::Any && !named_as_document);
        let is_wanted = match self.kind {
            Kind::Text => is_text && named_as_text,
            _ => is_document || named_as_document || (is_text && named_as_text),
        };
        if !input.is_named && !is_wanted {
            return Ok(vec![(label.clone(), None)]);
        }
        if self.kind == Kind::Text && is_document {
            return Err(Error::Unreadable("it is a picture or a PDF, not a text".into()));
        }
        let document = if is_text { None } else { Some(Arc::new(Document::new(bytes.clone())?)) };
        let file = self
            .store
            .map(|store| store.add_file(&input.name, input.as_path(), &bytes))
            .transpose()?
            .unwrap_or_default();
        let Some(document) = document else {
            return Ok(vec![(
                Label { id: PageId { file, page: 0 }, ..label.clone() },
                Some(Task::Text(bytes)),
            )]);
        };
        let count = document.page_count();
        let job = |page: usize| {
            let (id, done) = (
                PageId { file: file.clone(), page },
                label.file as f64 + page as f64 / count as f64,
            );
            (
                Label {
                    id,
                    source: Source::new(&input.name, Some(page)),
                    file: label.file,
                    done,
                    is_alone: count == 1,
                },
                Some(Task::Page(document.clone())),
            )
        };
        let jobs: Vec<_> =
            (1..=count).filter(|&page| self.scanner.options.wants_page(page)).map(job).collect();
        if jobs.is_empty() {
            Err(Error::Invalid(format!("it has none of the pages asked for: its last is {count}")))
        } else {
            Ok(jobs)
        }
    }

    /// What a job's page or text shows, and whether the store already knew.
    pub(super) fn work(
        &self,
        label: &Label,
        task: Task,
        reader: &str,
    ) -> Result<(PageResult, bool)> {
        let read = || match task {
            Task::Page(document) => {
                route::read(self.scanner, self.kind, &document.page(label.id.page)?, label.is_alone)
            }
            Task::Text(bytes) => Ok(Some(self.scanner.text_file(&bytes)?)
                .filter(|games| !games.is_empty())
                .map_or_else(|| PageResult::Nothing("no moves found".into()), PageResult::Games)),
            Task::Fail(error) => Err(error),
        };
        let outcome = guarded(|| match self.store.filter(|_| !label.id.file.is_empty()) {
            Some(store) => store.seen_or(&label.id, reader, read),
            None => Ok((read()?, false)),
        });
        outcome.map(|(seen, known)| (seen.with_source(&label.source), known))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_becomes_an_error_that_gives_its_cause() {
        let error = super::guarded::<()>(|| panic!("row {} is short", 7)).unwrap_err();
        assert_eq!(error.to_string(), "reading it failed unexpectedly (row 7 is short)");
    }
}
