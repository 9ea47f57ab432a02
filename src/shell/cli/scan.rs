//! Runs a batch, or empties a store, into the chosen output.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Batch, Event, Finding, Input, Kind, Options, Store};

use super::args::{Cli, Command, FormatName, Inputs};
use super::destination::Destination;
use super::drawings::Drawings;
use super::exit::{Exit, Stop};
use super::interrupt::{self, GRACE, INTERRUPTED};
use super::watch::Arrivals;
use super::{list, setup};

/// The files that come after the first ones, some at a time.
type Later = Box<dyn Iterator<Item = crate::Result<Vec<Input>>>>;

pub fn run(cli: &Cli, kind: Kind, inputs: &Inputs) -> Result<Exit, Stop> {
    let mut paths = setup::paths(cli, inputs);
    let later = later_files(cli, &mut paths)?;
    if paths.is_empty() && cli.running.files_from.is_none() && !cli.running.paste {
        return Err(Stop::usage("give at least one PATH, or - for standard input"));
    }
    let scanner = setup::scanner(cli)?;
    let store = store(cli)?;
    let mut batch = Batch::new(&scanner);
    batch.kind = kind;
    batch.one_game = is_one_game(cli);
    batch.threads = setup::threads(cli);
    batch.store = store.as_deref();

    let mut files = [setup::files(&paths), setup::pasted(cli)?].concat();
    let mut named = paths;
    for path in [&cli.running.store, &cli.hints.players, &cli.running.files_from] {
        named.extend(path.clone());
    }
    if let Some(output) = &cli.output.output {
        spare_inputs(output, &named, &mut files, kind)?;
    }
    named.extend(files.iter().filter_map(|file| Some(file.as_path()?.to_owned())));
    named.retain(|path| !is_earlier_output(path, kind));

    let players = &scanner.options().players;
    let usual = if kind == Kind::Diagram { FormatName::Fen } else { FormatName::Pgn };
    let mut destination = Destination::open(cli, players, usual, named)?;
    interrupt::handle(GRACE, store.clone(), destination.rescue());
    let mut drawings = cli.output.draw.as_deref().map(Drawings::new);
    let mut outcome = Ok(());
    for (round, files) in std::iter::once(Ok(files)).chain(later).enumerate() {
        outcome = files.and_then(|files| read(&batch, files, &mut destination, &mut drawings));
        if outcome.is_err() || interrupt::has_happened() {
            break;
        }
        if let Some(store) = batch.store.filter(|_| cli.running.watch) {
            destination.rewrite(store)?;
            // What lay in the folder already is not what the person is waiting for.
            if round == 0 {
                destination.desktop.forget();
            }
        }
        if cli.running.watch || answers_each_name(cli) {
            destination.hand_over()?;
            drawings.as_mut().map(Drawings::save).transpose()?;
        }
    }
    let exit = destination.close(outcome)?;
    drawings.as_mut().map(Drawings::save).transpose()?;
    Ok(exit)
}

fn read(
    batch: &Batch,
    files: Vec<Input>,
    destination: &mut Destination,
    drawings: &mut Option<Drawings>,
) -> crate::Result<()> {
    destination.expect(files.len());
    let mut to_draw = Vec::new();
    batch.run_until(&files, &INTERRUPTED, |event| {
        destination.add(&event)?;
        if let Event::Found(finding) = event
            && drawings.is_some()
        {
            to_draw.push(finding);
        }
        Ok(())
    })?;
    if let Some(drawings) = drawings {
        drawings.add(files, to_draw);
    }
    Ok(())
}

fn is_one_game(cli: &Cli) -> bool {
    matches!(cli.command, Some(Command::Sheet { one_game: true, .. }))
}

/// Whether names are read as they come. Where no answer could be seen before the end, it is better
/// to read all pages together.
fn answers_each_name(cli: &Cli) -> bool {
    let is_standard = |path: &Path| path == Path::new("-");
    cli.running.files_from.as_deref().is_some_and(is_standard)
        && cli.output.output.as_deref().is_none_or(is_standard)
        && !cli.output.sort
        && !is_one_game(cli)
}

/// Adds the listed paths that are known at the start to `paths`, and gives the files that follow.
fn later_files(cli: &Cli, paths: &mut Vec<PathBuf>) -> Result<Later, Stop> {
    if cli.running.watch {
        if is_one_game(cli) {
            return Err(Stop::usage("--watch does not go with --one-game"));
        }
        if cli.output.sort && cli.output.output.is_none() {
            return Err(Stop::usage("with --watch, --sort needs -o FILE"));
        }
        return Ok(Box::new(Arrivals::new(cli, paths, cli.running.store.as_deref())?.map(Ok)));
    }
    if !answers_each_name(cli) {
        paths.extend(setup::listed(cli)?);
        return Ok(Box::new(std::iter::empty()));
    }
    let mut names = list::Piped::new().map(|names| {
        names.map_err(|error| crate::Error::Unreadable(format!("standard input: {error}")))
    });
    paths.extend(names.next().transpose().map_err(Stop::because)?.unwrap_or_default());
    Ok(Box::new(names.map(|names| Ok(setup::files(&names?)))))
}

/// A watch always has a store, through which a later page finds its game.
fn store(cli: &Cli) -> Result<Option<Arc<Store>>, Stop> {
    match &cli.running.store {
        Some(path) => setup::store(path).map(Some),
        None if cli.running.watch => Ok(Some(Store::in_memory().map_err(Stop::because)?.into())),
        None => Ok(None),
    }
}

/// Refuses an `output` that was `named` as an input, or that is among the `files` to be read. An
/// earlier output in an input folder is only taken off that list.
fn spare_inputs(
    output: &Path,
    named: &[PathBuf],
    files: &mut Vec<Input>,
    kind: Kind,
) -> Result<(), Stop> {
    let Some(output) = output.canonicalize().ok().filter(|path| path.is_file()) else {
        return Ok(());
    };
    let is_output = |path: &Path| path.canonicalize().is_ok_and(|path| path == output);
    let count = files.len();
    files.retain(|file| !file.as_path().is_some_and(is_output));
    let would_be_read = files.len() < count && !is_earlier_output(&output, kind);
    if would_be_read || named.iter().any(|path| is_output(path)) {
        return Err(Stop::usage(format!(
            "{} is an input, and would be overwritten",
            output.display()
        )));
    }
    Ok(())
}

/// Whether a file that lies in an input folder is of a kind that this run would not read anyway.
fn is_earlier_output(path: &Path, kind: Kind) -> bool {
    let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    match ending.as_str() {
        "fen" | "epd" | "json" | "jsonl" | "csv" | "tsv" | "partial" => true,
        "pgn" | "txt" => !matches!(kind, Kind::Any | Kind::Text),
        _ => false,
    }
}

pub fn export(cli: &Cli, file: &Path) -> Result<Exit, Stop> {
    let output = &cli.output;
    let source = file.canonicalize().map_err(|error| Stop::failure(file.display(), error))?;
    if output.output.as_ref().and_then(|path| path.canonicalize().ok()).as_ref() == Some(&source) {
        return Err(Stop::usage(format!(
            "{} is the store, and would be overwritten",
            file.display()
        )));
    }
    let inputs: Vec<PathBuf> = cli.hints.players.iter().cloned().chain([source]).collect();
    if let Some(path) = &output.output {
        spare_inputs(path, &inputs, &mut Vec::new(), Kind::Any)?;
    }
    let scanner = setup::scanner(cli)?;
    let Options { players, tags, .. } = scanner.options();
    let read = |store: Store| {
        if players.names().is_empty() {
            store.entries()
        } else {
            store.entries_with_players(&scanner)
        }
    };
    let mut entries = Store::open_read_only(file)
        .and_then(read)
        .map_err(|error| Stop::failure(file.display(), error))?;
    for entry in &mut entries {
        if let Finding::Game(game) = &mut entry.finding {
            game.tags.extend(tags.clone());
            game.unsure_tags.retain(|name, _| !tags.contains_key(name));
            *game = std::mem::take(game).assessed();
        }
    }
    let mut destination = Destination::open(cli, players, FormatName::Pgn, inputs)?;
    let mut events = entries.into_iter().map(|entry| Event::Found(entry.finding));
    let outcome = events.try_for_each(|event| destination.add(&event));
    destination.close(outcome)
}
