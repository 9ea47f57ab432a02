//! Turns the options of a call into the library's types.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use scanmate::{Input, Options, Players, Scanner, Store};

use super::args::{Cli, Inputs};
use super::exit::Stop;
use super::terminal::say;

pub fn scanner(Cli { hints, running, output, .. }: &Cli) -> Result<Scanner, Stop> {
    let mut options = Options::default();
    options.letters = hints.letters.clone();
    options.start = hints.start.clone();
    options.end = hints.end.clone();
    options.turn = hints.turn;
    options.bottom = hints.bottom;
    options.rotation = hints.rotate;
    options.pages = running.pages.clone();
    options.tags = hints.tag.iter().cloned().collect();
    if let Some(path) = &hints.players {
        let players = Input::path(path).read().and_then(|bytes| Players::parse(&bytes));
        options.players = Arc::new(players.map_err(|error| Stop::failure(path.display(), error))?);
        if !output.quiet {
            let (names, pairings) = (options.players.names(), options.players.pairings());
            say(format!(
                "{}: players: {}, pairings: {}",
                path.display(),
                names.len(),
                pairings.len()
            ));
        }
    }
    let scanner = match &running.models {
        Some(folder) => Scanner::from_models(folder).map_err(Stop::usage)?,
        None => Scanner::new(),
    };
    Ok(scanner.with_options(options))
}

pub fn store(path: &Path) -> Result<Arc<Store>, Stop> {
    Store::open(path).map(Arc::new).map_err(|error| Stop::failure(path.display(), error))
}

/// 0 stands for one thread a core.
pub fn threads(cli: &Cli) -> usize {
    cli.running.jobs.unwrap_or(0).into()
}

/// The paths before the command, those after it, and those in a list.
pub fn paths(cli: &Cli, inputs: &Inputs) -> Result<Vec<PathBuf>, Stop> {
    let mut paths = [&cli.inputs.paths[..], &inputs.paths].concat();
    if let Some(list) = &cli.running.files_from {
        paths.extend(listed(list).map_err(|error| Stop::failure(list.display(), error))?);
    }
    Ok(paths)
}

pub fn files(paths: &[PathBuf]) -> Vec<Input> {
    let input =
        |path: &PathBuf| if path == Path::new("-") { Input::stdin() } else { Input::path(path) };
    Input::expand(paths.iter().map(input))
}

/// The paths in a file, one a line or ended by NUL bytes.
fn listed(list: &Path) -> io::Result<Vec<PathBuf>> {
    let mut bytes = Vec::new();
    if list == Path::new("-") {
        io::stdin().read_to_end(&mut bytes)?;
    } else {
        bytes = fs::read(list)?;
    }
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let ends: &[u8] = if text.contains(&0) { b"\0" } else { b"\r\n" };
    let names = text.split(|byte| ends.contains(byte)).filter(|name| !name.is_empty());
    Ok(names.map(path_of).collect())
}

#[cfg(unix)]
fn path_of(name: &[u8]) -> PathBuf {
    use std::os::unix::ffi::OsStrExt;
    std::ffi::OsStr::from_bytes(name).into()
}

#[cfg(not(unix))]
fn path_of(name: &[u8]) -> PathBuf {
    String::from_utf8_lossy(name).into_owned().into()
}
