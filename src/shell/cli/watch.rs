//! `--watch`: the files that arrive in some folders.
//!
//! The folders are looked at in turn. Unlike the system's notifications, that also works on network
//! drives, and it shows when a file has stopped growing.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use same_file::Handle;

use super::args::Cli;
use super::exit::Stop;
use super::interrupt;
use super::terminal::say;
use crate::Input;
use crate::batch::folder::{self, Found};
use crate::input::file_kind::has_ending;

/// The time between two looks. A file is complete if it is the same at both.
const INTERVAL: Duration = Duration::from_millis(400);
/// For so many looks, complete files wait for others that are still arriving: they may be pages of
/// one book.
const MOST_WAITS: usize = 8;
/// Browsers and other programs write under these endings, and then rename the file.
const UNFINISHED: &str = "crdownload download part partial tmp";

/// What changes when a file does.
#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
}

/// Each item has the files that are new or have changed. It ends with Ctrl-C.
pub struct Arrivals {
    folders: Vec<PathBuf>,
    /// The run's own files, which are no inputs.
    own_files: Vec<PathBuf>,
    /// The files as they were when they were read, and at the latest look.
    read: HashMap<PathBuf, Stamp>,
    seen: HashMap<PathBuf, Stamp>,
}

impl Arrivals {
    /// What the `folders` hold now counts as read.
    pub fn new(cli: &Cli, folders: &[PathBuf], store: Option<&Path>) -> Result<Self, Stop> {
        let running = &cli.running;
        if running.paste || running.files_from.is_some() || cli.output.split.is_some() {
            return Err(Stop::usage("--watch does not go with --paste, --files-from or --split"));
        }
        if folders.is_empty() {
            return Err(Stop::usage("--watch needs a folder"));
        }
        if let Some(other) = folders.iter().find(|path| !path.is_dir()) {
            return Err(Stop::usage(format!("--watch: {} is no folder", other.display())));
        }
        let own_files = [cli.output.output.as_deref(), cli.hints.players.as_deref(), store];
        let mut arrivals = Self {
            folders: folders.to_vec(),
            own_files: own_files.into_iter().flatten().map(Path::to_owned).collect(),
            read: HashMap::new(),
            seen: HashMap::new(),
        };
        arrivals.read = arrivals.look().into_iter().collect();
        if !cli.output.quiet {
            say("watching for new files; Ctrl-C stops");
        }
        Ok(arrivals)
    }

    /// Every file that has content, in natural order.
    fn look(&self) -> Vec<(PathBuf, Stamp)> {
        let stamped = |found| {
            let Found::File(path) = found else { return None };
            let metadata = path.metadata().ok().filter(|metadata| metadata.len() > 0)?;
            Some((path, Stamp { length: metadata.len(), modified: metadata.modified().ok() }))
        };
        self.folders.iter().flat_map(|folder| folder::walk(folder)).filter_map(stamped).collect()
    }

    /// Reading the run's own output would never end.
    fn is_input(&self, path: &Path) -> bool {
        let name = path.to_string_lossy();
        let canonical = path.canonicalize().ok();
        let is_own = |own: &PathBuf| own.canonicalize().ok() == canonical;
        let is_redirection = || {
            let redirections = [Handle::stdout(), Handle::stderr()];
            Handle::from_path(path)
                .is_ok_and(|file| redirections.into_iter().flatten().any(|other| other == file))
        };
        !(has_ending(&name, UNFINISHED)
            || name.ends_with(".read.png")
            || self.own_files.iter().any(is_own)
            || is_redirection())
    }
}

impl Iterator for Arrivals {
    type Item = Vec<Input>;

    fn next(&mut self) -> Option<Vec<Input>> {
        let mut waits = 0;
        while !interrupt::has_happened() {
            std::thread::sleep(INTERVAL);
            let mut new = self.look();
            new.retain(|(path, stamp)| self.read.get(path) != Some(stamp) && self.is_input(path));
            let before = std::mem::replace(&mut self.seen, new.iter().cloned().collect());
            let (complete, growing): (Vec<_>, Vec<_>) =
                new.into_iter().partition(|(path, stamp)| before.get(path) == Some(stamp));
            if complete.is_empty() {
                continue;
            }
            if !growing.is_empty() && waits < MOST_WAITS {
                waits += 1;
                continue;
            }
            self.read.extend(complete.iter().cloned());
            let found = complete.into_iter().map(|(path, _)| Found::File(path));
            return Some(found.flat_map(Input::in_folder).collect());
        }
        None
    }
}
