//! The imports that are under way. Files are sent one by one, and then read together.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::{Error, Event, Finding, Input, Result};
use serde::{Deserialize, Serialize};
use web_time::Instant;

/// The most bytes that wait to be read. The page sends less for one import.
const MOST_WAITING: usize = 1 << 30;
/// Files whose import is not begun within this time are dropped: their page has gone away.
const ABANDONED: Duration = Duration::from_secs(600);

/// A file or page that gave no finding, and why.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub source: String,
    pub message: String,
}

impl Problem {
    pub fn of(event: &Event) -> Option<Self> {
        let (source, message) = match event {
            Event::Found(Finding::Error(failure)) => (failure.sources.first()?, &failure.message),
            Event::Nothing { source, advice, .. } => (source, advice),
            Event::Skipped { source, reason, .. } => (source, reason),
            _ => return None,
        };
        Some(Self { source: source.to_string(), message: message.clone() })
    }
}

/// How far an import has come.
#[derive(Clone, Default, Serialize)]
pub struct Progress {
    /// The name that the page has given the import.
    pub key: String,
    /// The file that was read last, and how many of its pages.
    pub name: String,
    pub page: usize,
    pub page_count: usize,
    /// The files that are done. A document's pages count as fractions.
    pub files: f64,
    pub file_count: usize,
}

struct Import {
    progress: Progress,
    /// Empty once the reading has begun.
    waiting: Vec<Input>,
    waiting_bytes: usize,
    last_sent: Instant,
    stop: Arc<AtomicBool>,
}

#[derive(Default)]
pub struct Imports(Mutex<Vec<Import>>);

/// An import that is being read. It is listed until this is dropped.
pub struct Running<'a> {
    imports: &'a Imports,
    key: &'a str,
    pub files: Vec<Input>,
    pub stop: Arc<AtomicBool>,
}

impl Imports {
    fn all(&self) -> MutexGuard<'_, Vec<Import>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change<T>(&self, key: &str, change: impl FnOnce(&mut Import) -> T) -> Option<T> {
        self.all().iter_mut().find(|import| import.progress.key == key).map(change)
    }

    pub fn add_file(&self, key: &str, name: &str, content: Vec<u8>) -> Result<()> {
        let mut all = self.all();
        all.retain(|import| import.waiting.is_empty() || import.last_sent.elapsed() < ABANDONED);
        if all.iter().map(|import| import.waiting_bytes).sum::<usize>() > MOST_WAITING {
            return Err(Error::TooLarge("too many files are waiting to be read".into()));
        }
        let known = all.iter().position(|import| import.progress.key == key);
        let index = known.unwrap_or_else(|| {
            all.push(Import {
                progress: Progress { key: key.into(), ..Progress::default() },
                waiting: Vec::new(),
                waiting_bytes: 0,
                last_sent: Instant::now(),
                stop: Arc::default(),
            });
            all.len() - 1
        });
        let import = &mut all[index];
        import.waiting_bytes += content.len();
        import.waiting.push(Input::bytes(name, content));
        import.last_sent = Instant::now();
        Ok(())
    }

    /// `None` if no files are waiting under `key`.
    pub fn begin<'a>(&'a self, key: &'a str) -> Option<Running<'a>> {
        let (files, stop) = self.change(key, |import| {
            import.waiting_bytes = 0;
            (std::mem::take(&mut import.waiting), import.stop.clone())
        })?;
        if files.is_empty() {
            return None;
        }
        let mut running = Running { imports: self, key, files, stop };
        running.files = Input::expand(std::mem::take(&mut running.files));
        self.change(key, |import| import.progress.file_count = running.files.len());
        Some(running)
    }

    /// No further page is begun. What has been read is kept.
    pub fn cancel(&self, key: &str) {
        self.change(key, |import| import.stop.store(true, Ordering::Relaxed));
        self.all().retain(|import| import.progress.key != key || import.waiting.is_empty());
    }

    pub fn progress(&self) -> Vec<Progress> {
        let all = self.all();
        let running = all.iter().filter(|import| import.waiting.is_empty());
        running.map(|import| import.progress.clone()).collect()
    }
}

impl Running<'_> {
    pub fn note(&self, event: &Event) {
        if let Event::Progress { files, source, page_count, .. } = event {
            self.imports.change(self.key, |Import { progress, .. }| {
                progress.name.clone_from(&source.file);
                progress.page = source.page.unwrap_or(0);
                (progress.page_count, progress.files) = (*page_count, *files);
            });
        }
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.imports.all().retain(|import| import.progress.key != self.key);
    }
}
