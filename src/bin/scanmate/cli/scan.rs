//! Runs a batch, or empties a store, into the chosen output.

use std::path::{Path, PathBuf};

use scanmate::{Batch, Event, Finding, Input, Kind, Options, Store};

use super::args::{Cli, Command, FormatName, Inputs};
use super::destination::Destination;
use super::exit::{Exit, Stop};
use super::interrupt::{self, GRACE, INTERRUPTED};
use super::{drawings, setup};

pub fn run(cli: &Cli, kind: Kind, inputs: &Inputs) -> Result<Exit, Stop> {
    let paths = setup::paths(cli, inputs)?;
    if paths.is_empty() && cli.running.files_from.is_none() {
        return Err(Stop::usage("give at least one PATH, or - for standard input"));
    }
    let scanner = setup::scanner(cli)?;
    let store = cli.running.store.as_deref().map(setup::store).transpose()?;
    let mut batch = Batch::new(&scanner);
    batch.kind = kind;
    batch.one_game = matches!(cli.command, Some(Command::Sheet { one_game: true, .. }));
    batch.threads = setup::threads(cli);
    batch.store = store.as_deref();

    let mut files = setup::files(&paths);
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
    let mut destination = Destination::open(&cli.output, players, usual, named, files.len())?;
    interrupt::handle(GRACE, store.clone(), destination.rescue());
    let mut to_draw = Vec::new();
    let outcome = batch.run_until(&files, &INTERRUPTED, |event| {
        destination.add(&event)?;
        if let Event::Found(finding) = event
            && cli.output.draw.is_some()
        {
            to_draw.push(finding);
        }
        Ok(())
    });
    let exit = destination.close(outcome)?;
    if let Some(folder) = &cli.output.draw {
        drawings::save(folder, &files, &to_draw)?;
    }
    Ok(exit)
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
        }
    }
    let mut destination = Destination::open(output, players, FormatName::Pgn, inputs, 0)?;
    let mut events = entries.into_iter().map(|entry| Event::Found(entry.finding));
    let outcome = events.try_for_each(|event| destination.add(&event));
    destination.close(outcome)
}
