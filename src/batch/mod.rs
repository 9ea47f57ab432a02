//! Many files at once: folders, archives, threads, and the order of results.

mod archive;
mod books;
mod collate;
mod event;
mod file;
pub(crate) mod folder;
mod guard;
mod input;
mod jobs;
#[cfg(not(target_family = "wasm"))]
mod models;
#[cfg_attr(target_family = "wasm", path = "in_turn.rs")]
mod ordered;
mod readers;
#[cfg(not(target_family = "wasm"))]
pub(crate) mod runtime;
mod settings;
mod sheets;
mod spill;
mod text_parts;

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};

use self::collate::Collator;
pub use self::event::Event;
pub use self::input::Input;
use self::jobs::Job;
pub use self::readers::{Readers, Request};
use self::settings::Settings;
use crate::finding::error::Result;
use crate::read::route::Kind;
use crate::scanner::Scanner;
use crate::store::{Store, reader_key};

/// The pages that are sent out ahead for each reader, so that none waits while a book is assembled.
const AHEAD: usize = 2;

/// A run over many inputs, in parallel. One that cannot be read costs only itself.
///
/// ```
/// use scanmate::{Batch, Event, Input, Scanner};
///
/// let (scanner, mut findings) = (Scanner::new(), Vec::new());
/// let inputs = [Input::path("tests/fixtures/diagram.png"), Input::path("missing.jpg")];
/// Batch::new(&scanner).run(&inputs, |event| {
///     if let Event::Found(finding) = event {
///         findings.push(finding);
///     }
///     Ok(())
/// })?;
/// assert!(matches!(findings[..], [scanmate::Finding::Diagram(_), scanmate::Finding::Error(_)]));
/// # Ok::<(), scanmate::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Batch<'a> {
    scanner: &'a Scanner,
    /// What the inputs hold.
    pub kind: Kind,
    /// With [`Kind::Sheet`], that all pages are one game.
    pub one_game: bool,
    /// How many threads to use; 0 for one a core.
    pub threads: usize,
    /// Where findings, evidence and corrections are kept between runs.
    pub store: Option<&'a Store>,
}

impl<'a> Batch<'a> {
    /// A batch that takes anything, on all cores.
    pub fn new(scanner: &'a Scanner) -> Self {
        Self { scanner, kind: Kind::Any, one_game: false, threads: 0, store: None }
    }

    /// Reads `inputs`, with all that their folders and archives hold, and tells `sink` what happens.
    ///
    /// # Errors
    ///
    /// If `sink` fails, or a finding cannot be stored. That ends the run.
    pub fn run(&self, inputs: &[Input], sink: impl FnMut(Event) -> Result<()>) -> Result<()> {
        self.run_until(inputs, &AtomicBool::new(false), sink)
    }

    /// The same, but once `stop` is set no further page is begun. What has been read is still reported.
    ///
    /// # Errors
    ///
    /// As for [`Self::run`].
    pub fn run_until(
        &self,
        inputs: &[Input],
        stop: &AtomicBool,
        sink: impl FnMut(Event) -> Result<()>,
    ) -> Result<()> {
        let settings = self.settings();
        let is_stopped = || stop.load(Ordering::Relaxed);
        let files = Input::expand(inputs.iter().cloned());
        let jobs = (files.iter().enumerate())
            .flat_map(|(index, input)| jobs::of_file(&settings, index, input))
            .take_while(|_| !is_stopped());
        let work = |job: Job| (!is_stopped()).then(|| job.run(&settings));
        let mut collator = Collator::new(&settings, sink);
        ordered::for_each(self.threads, jobs, work, |done| match done {
            Some(done) => collator.add(done),
            None => Ok(()),
        })?;
        let (open, mut held) = collator.close()?;
        let read = |game| open.read(game);
        ordered::for_each(self.threads, open.games.iter(), read, |game| held.report(game))?;
        held.finish()
    }

    /// The same on this thread alone, for `files` that are expanded, while `readers` read the pages.
    pub(crate) async fn run_with(
        &self,
        readers: &impl Readers,
        files: &[Input],
        stop: &AtomicBool,
        sink: impl FnMut(Event) -> Result<()>,
    ) -> Result<()> {
        let settings = self.settings();
        let mut jobs = (files.iter().enumerate()).flat_map(|(index, input)| {
            readers.note_opening(input.name());
            jobs::of_file(&settings, index, input)
        });
        let mut collator = Collator::new(&settings, sink);
        let mut under_way = VecDeque::new();
        loop {
            while under_way.len() < AHEAD * readers.count()
                && !stop.load(Ordering::Relaxed)
                && let Some(job) = jobs.next()
            {
                under_way.push_back(job.send(&settings, readers));
            }
            let Some(first) = under_way.pop_front() else { break };
            collator.add(first.await)?;
            readers.pause().await;
        }
        let (open, mut held) = collator.close()?;
        for game in &open.games {
            readers.pause().await;
            held.report(open.read(game))?;
        }
        held.finish()
    }

    fn settings(&self) -> Settings<'a> {
        Settings {
            scanner: self.scanner,
            kind: self.kind,
            is_one_game: self.one_game && self.kind == Kind::Sheet,
            threads: self.threads,
            store: self.store,
            reader: self.store.map(|_| reader_key(self.scanner, self.kind)).unwrap_or_default(),
        }
    }
}
