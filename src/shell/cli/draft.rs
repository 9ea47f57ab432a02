//! An output file that appears whole or not at all.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// How a run went, which decides whether its output may replace an earlier one.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Complete,
    /// An input could not be read, so an earlier output may hold more.
    WithFailures,
    Interrupted,
}

/// The results so far, in a file without a name. That goes with the process, however it ends.
///
/// Clones are the same draft, so that Ctrl-C can save it from another thread.
#[derive(Clone)]
pub struct Draft(Arc<Mutex<State>>);

struct State {
    file: File,
    target: PathBuf,
    /// Whether it is saved as numbered files.
    is_split: bool,
    /// Where each of those starts.
    starts: Vec<u64>,
    /// The paths that were named as inputs, which no file may replace.
    inputs: Vec<PathBuf>,
    has_results: bool,
    is_saved: bool,
}

/// The files that a draft became.
pub struct Saved {
    pub paths: Vec<PathBuf>,
    /// Whether they stand beside their targets, with `.partial` added.
    pub is_partial: bool,
    /// The next numbered file, if an earlier run has left one.
    pub stale: Option<PathBuf>,
}

impl Draft {
    pub fn new(target: &Path, is_split: bool, inputs: Vec<PathBuf>) -> io::Result<Self> {
        // A link is written through, not replaced.
        let target = target.canonicalize().unwrap_or_else(|_| target.into());
        let file = tempfile::tempfile_in(folder_of(&target)).map_err(without_path)?;
        let state = State {
            file,
            target,
            is_split,
            starts: vec![0],
            inputs,
            has_results: false,
            is_saved: false,
        };
        state.check(&state.target_of(0))?;
        Ok(Self(Arc::new(Mutex::new(state))))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Says that it holds more than errors, and so is worth saving.
    pub fn mark_results(&self) {
        self.state().has_results = true;
    }

    /// What is written from now on goes to the next numbered file.
    pub fn start_file(&self) -> io::Result<()> {
        let mut state = self.state();
        let start = state.file.stream_position()?;
        state.starts.push(start);
        Ok(())
    }

    /// Empties it, so that it can be written and saved once more.
    pub fn restart(&self) -> io::Result<()> {
        let mut state = self.state();
        state.file.set_len(0)?;
        state.file.rewind()?;
        state.starts = vec![0];
        (state.has_results, state.is_saved) = (false, false);
        Ok(())
    }

    /// Puts the files in place. `None` if there are no results, or they were saved already.
    pub fn save(&self, ending: Ending) -> io::Result<Option<Saved>> {
        let mut state = self.state();
        if std::mem::replace(&mut state.is_saved, true) || !state.has_results {
            return Ok(None);
        }
        state.save(ending).map(Some)
    }
}

impl State {
    fn target_of(&self, index: usize) -> PathBuf {
        if !self.is_split {
            return self.target.clone();
        }
        let mut name = OsString::from(self.target.file_stem().unwrap_or_default());
        name.push(format!("-{}", index + 1));
        let path = self.target.with_file_name(name);
        path.with_added_extension(self.target.extension().unwrap_or_default())
    }

    /// Refuses a file that must not be replaced.
    fn check(&self, path: &Path) -> io::Result<()> {
        let Ok(existing) = path.canonicalize() else { return Ok(()) };
        if existing.metadata()?.permissions().readonly() {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
        }
        if self.inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == existing))
        {
            let cause = format!("{} is an input, and would be overwritten", path.display());
            return Err(io::Error::other(cause));
        }
        Ok(())
    }

    fn save(&mut self, ending: Ending) -> io::Result<Saved> {
        let mut paths: Vec<PathBuf> = (0..self.starts.len()).map(|at| self.target_of(at)).collect();
        let has_content = |path: &PathBuf| path.metadata().is_ok_and(|old| old.len() > 0);
        let is_partial = match ending {
            Ending::Complete => false,
            Ending::WithFailures => paths.iter().any(has_content),
            Ending::Interrupted => true,
        };
        for path in &mut paths {
            if is_partial {
                path.add_extension("partial");
            }
            self.check(path)?;
        }
        let end = self.file.seek(SeekFrom::End(0))?;
        for (index, path) in paths.iter().enumerate() {
            let start = self.file.seek(SeekFrom::Start(self.starts[index]))?;
            let length = self.starts.get(index + 1).unwrap_or(&end) - start;
            replace(path, &mut (&self.file).take(length))?;
        }
        let stale = Some(self.target_of(paths.len())).filter(|next| self.is_split && next.exists());
        Ok(Saved { paths, is_partial, stale })
    }
}

/// Writes `content` beside `path`, and then renames it.
fn replace(path: &Path, content: &mut impl Read) -> io::Result<()> {
    let mut new = tempfile::Builder::new()
        .prefix(".scanmate-")
        .make_in(folder_of(path), |name| File::create_new(name))
        .map_err(without_path)?;
    if let Ok(old) = path.metadata() {
        new.as_file().set_permissions(old.permissions())?;
    }
    io::copy(content, new.as_file_mut())?;
    new.as_file().sync_all()?;
    new.persist(path).map(drop).map_err(|failure| failure.error)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The name of a temporary file would only confuse.
fn without_path(error: io::Error) -> io::Error {
    error.kind().into()
}

impl Write for Draft {
    /// All of `bytes` are written under one lock, so a draft is never saved with half a finding.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut state = self.state();
        if !state.is_saved {
            state.file.write_all(bytes)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
