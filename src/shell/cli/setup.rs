//! Turns the options of a call into the library's types.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Input, Options, Players, Scanner, Store};

use super::args::{Cli, Inputs};
use super::exit::Stop;
use super::terminal::say;
use super::{clipboard, list, wildcards};

pub fn scanner(Cli { hints, running, output, .. }: &Cli) -> Result<Scanner, Stop> {
    let mut options = Options {
        letters: hints.letters.clone(),
        start: hints.start.clone(),
        end: hints.end.clone(),
        turn: hints.turn,
        bottom: hints.bottom,
        rotation: hints.rotate,
        pages: running.pages.clone(),
        tags: hints.tag.iter().cloned().collect(),
        ..Options::default()
    };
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

/// The paths before the command, and those after it.
pub fn paths(cli: &Cli, inputs: &Inputs) -> Vec<PathBuf> {
    cli.inputs.paths.iter().chain(&inputs.paths).flat_map(|path| wildcards::expand(path)).collect()
}

/// All the paths of `--files-from`.
pub fn listed(cli: &Cli) -> Result<Vec<PathBuf>, Stop> {
    let Some(path) = &cli.running.files_from else { return Ok(Vec::new()) };
    list::whole(path).map_err(|error| Stop::failure(path.display(), error))
}

/// The files of `--paste`.
pub fn pasted(cli: &Cli) -> Result<Vec<Input>, Stop> {
    if cli.running.paste { clipboard::paste() } else { Ok(Vec::new()) }
}

pub fn files(paths: &[PathBuf]) -> Vec<Input> {
    let input =
        |path: &PathBuf| if path == Path::new("-") { Input::stdin() } else { Input::path(path) };
    Input::expand(paths.iter().map(input))
}
