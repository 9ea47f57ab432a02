//! What the routes share: the store, the scanner with its pairings, and the imports.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};

use crate::batch::Readers;
use crate::{Batch, Entry, Event, Finding, Input, Players, Result, Scanner, Store};

use super::imports::{Imports, Problem};

/// The names of the store's notes.
const PAIRINGS: &str = "pairings";
const PROBLEMS: &str = "problems";
/// Only the latest problems are kept. Nobody reads more.
const MOST_PROBLEMS: usize = 500;

pub struct Session {
    pub store: Arc<Store>,
    pub imports: Imports,
    scanner: Mutex<Scanner>,
    threads: usize,
    /// Held while the list of problems is rewritten.
    noting: Mutex<()>,
    /// The scoresheets that have been opened, and whose ink is not ready yet.
    unprepared: Mutex<Vec<Entry>>,
}

/// What an import has brought.
#[derive(Default)]
pub struct Imported {
    pub found: usize,
    pub problems: Vec<Problem>,
}

impl Imported {
    fn note(&mut self, event: &Event) {
        self.problems.extend(Problem::of(event));
        if let Event::Found(Finding::Game(_) | Finding::Diagram(_)) = event {
            self.found += 1;
        }
    }
}

impl Session {
    /// Unless `scanner` has players of its own, it gets those that were last loaded in the page.
    pub fn new(mut scanner: Scanner, store: Arc<Store>, threads: usize) -> Result<Self> {
        if scanner.options().players.names().is_empty()
            && let Some(Ok(players)) = store.note(PAIRINGS)?.map(|file| Players::parse(&file))
        {
            scanner = with_players(scanner, players);
        }
        let (imports, noting, unprepared) = Default::default();
        Ok(Self { store, imports, scanner: scanner.into(), threads, noting, unprepared })
    }

    pub fn scanner(&self) -> Scanner {
        self.scanner.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn load_pairings(&self, file: &[u8]) -> Result<()> {
        let scanner = with_players(self.scanner(), Players::parse(file)?);
        self.store.set_note(PAIRINGS, file)?;
        *self.scanner.lock().unwrap_or_else(PoisonError::into_inner) = scanner;
        Ok(())
    }

    /// Reads `files` into the store until `stop` is set, and tells `watch` what happens.
    pub fn import(
        &self,
        files: &[Input],
        stop: &AtomicBool,
        mut watch: impl FnMut(&Event),
    ) -> Result<Imported> {
        let scanner = self.scanner();
        let mut imported = Imported::default();
        self.batch(&scanner).run_until(files, stop, |event| {
            watch(&event);
            imported.note(&event);
            Ok(())
        })?;
        self.add_problems(&imported.problems)?;
        Ok(imported)
    }

    /// Has `readers` read the files that wait under `key`, and gives the count of findings.
    pub async fn import_with(&self, readers: &impl Readers, key: &str) -> Result<usize> {
        let Some(running) = self.imports.begin(key) else { return Ok(0) };
        let scanner = self.scanner();
        let mut imported = Imported::default();
        let sink = |event| {
            running.note(&event);
            imported.note(&event);
            Ok(())
        };
        self.batch(&scanner).run_with(readers, &running.files, &running.stop, sink).await?;
        self.add_problems(&imported.problems)?;
        Ok(imported.found)
    }

    fn batch<'a>(&'a self, scanner: &'a Scanner) -> Batch<'a> {
        let mut batch = Batch::new(scanner);
        batch.threads = self.threads;
        batch.store = Some(&self.store);
        batch
    }

    /// Notes that a person is about to look at a scoresheet.
    pub(super) fn note_opened(&self, entry: Entry) {
        self.unprepared.lock().unwrap_or_else(PoisonError::into_inner).push(entry);
    }

    /// Gets the ink of those scoresheets ready for a correction. Call it once a reply is sent.
    pub fn prepare(&self) {
        let opened =
            std::mem::take(&mut *self.unprepared.lock().unwrap_or_else(PoisonError::into_inner));
        for entry in opened {
            // If that fails, the first correction will say why.
            let _ = self.store.prepare(&self.scanner(), &entry);
        }
    }

    pub fn problems(&self) -> Result<Vec<Problem>> {
        let note = self.store.note(PROBLEMS)?.unwrap_or_default();
        Ok(serde_json::from_slice(&note).unwrap_or_default())
    }

    pub fn add_problems(&self, new: &[Problem]) -> Result<()> {
        if new.is_empty() {
            return Ok(());
        }
        let _noting = self.noting.lock().unwrap_or_else(PoisonError::into_inner);
        let new = &new[new.len().saturating_sub(MOST_PROBLEMS)..];
        let mut all = self.problems()?;
        all.retain(|old| !new.contains(old));
        all.extend_from_slice(new);
        let latest = &all[all.len().saturating_sub(MOST_PROBLEMS)..];
        self.store.set_note(PROBLEMS, &serde_json::to_vec(latest)?)
    }

    pub fn clear_problems(&self) -> Result<()> {
        let _noting = self.noting.lock().unwrap_or_else(PoisonError::into_inner);
        self.store.set_note(PROBLEMS, b"[]")
    }
}

fn with_players(scanner: Scanner, players: Players) -> Scanner {
    let mut options = scanner.options().clone();
    options.players = players.into();
    scanner.with_options(options)
}
