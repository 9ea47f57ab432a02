//! Many files at once: routing, grouping, and the order of results.

mod archive;
mod collate;
mod jobs;
mod ordered;
mod sources;
pub(crate) mod spill;

use std::sync::atomic::{AtomicBool, Ordering};

use self::collate::Collator;
use self::jobs::Job;
pub use self::sources::Input;
use crate::finding::error::Result;
use crate::finding::{Finding, Source};
use crate::read::route::Kind;
use crate::scanner::Scanner;
use crate::store::Store;

/// What a running batch reports.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[expect(clippy::large_enum_variant, reason = "nearly every event that is kept is a finding")]
pub enum Event {
    /// A finding, or an input that could not be read. These come in input order.
    Found(Finding),
    /// An input that was read and holds no chess.
    #[non_exhaustive]
    Nothing {
        /// The input.
        source: Source,
        /// What was looked for, and what may help.
        advice: String,
    },
    /// How far the reading has come.
    #[non_exhaustive]
    Progress {
        /// The files that are done, of those that [`Input::expand`] lists; a document's pages count as fractions.
        files: f64,
    },
}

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
        // What was read counts as known only for the same models and options.
        let reader = self.store.map(|_| {
            format!(
                "{:?} {} {:?}",
                self.kind,
                self.scanner.networks.fingerprint(),
                self.scanner.options
            )
        });
        let reader = blake3::hash(reader.unwrap_or_default().as_bytes()).to_hex();
        let mut collator = Collator::new(self, sink);
        let files = Input::expand(inputs.iter().cloned());
        let jobs = files
            .iter()
            .enumerate()
            .flat_map(|(file, input)| self.jobs(file, input))
            .take_while(|_| !stop.load(Ordering::Relaxed));
        let work = |(label, task): Job| {
            let outcome = task.map(|task| self.work(&label, task, &reader));
            (label, outcome)
        };
        ordered::for_each(self.threads, jobs, work, |(label, outcome)| {
            collator.add(label, outcome)
        })?;
        collator.finish()
    }
}
