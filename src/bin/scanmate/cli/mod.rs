//! The command line: a thin shell over the library.

mod args;
mod destination;
mod drawings;
mod exit;
mod report;
#[cfg(feature = "review")]
mod review;
mod scan;

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::CommandFactory;
use scanmate::{Batch, Input, Kind, Options, Players, Scanner, Store};

use self::args::{Cli, Command, Inputs};
use self::exit::{Exit, Stop, say};
use self::scan::Job;

pub fn run() -> Exit {
    // A panic while reading a file is reported as that file's error, so it need not be printed twice.
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if std::thread::current().name() == Some("main") {
                usual(panic)
            }
        }));
    }
    dispatch(&Cli::checked()).unwrap_or_else(|Stop(exit, message)| {
        say(message);
        exit
    })
}

fn dispatch(cli: &Cli) -> Result<Exit, Stop> {
    let (kind, inputs) = match &cli.command {
        None => (Kind::Any, &Inputs::default()),
        Some(Command::Diagram(inputs)) => (Kind::Diagram, inputs),
        Some(Command::Sheet { inputs, .. }) => (Kind::Sheet, inputs),
        Some(Command::Book(inputs)) => (Kind::Book, inputs),
        Some(Command::Text(inputs)) => (Kind::Text, inputs),
        #[cfg(feature = "review")]
        Some(Command::Review { inputs, listen, no_open }) => {
            let (scanner, files) = (scanner(cli)?, files(&paths(cli, inputs)?));
            return review::run(cli, &scanner, &files, *listen, !no_open);
        }
        Some(Command::Export { file }) => return scan::export(file, &cli.output),
        Some(Command::Completions { shell }) => {
            return print(|text| {
                clap_complete::generate(*shell, &mut Cli::command(), "scanmate", text);
                Ok(())
            });
        }
        Some(Command::Man) => {
            return print(|text| clap_mangen::Man::new(Cli::command()).render(text));
        }
    };
    let paths = paths(cli, inputs)?;
    if paths.is_empty() && cli.running.files_from.is_none() {
        return Err(Stop::usage("give at least one PATH, or - for standard input"));
    }
    let (scanner, store_path) = (scanner(cli)?, &cli.running.store);
    let store = store_path
        .as_ref()
        .map(|path| Store::open(path).map_err(|error| Stop::failure(path.display(), error)))
        .transpose()?;
    let mut batch = Batch::new(&scanner);
    (batch.kind, batch.threads, batch.store) =
        (kind, cli.running.jobs.unwrap_or(0).into(), store.as_ref());
    batch.one_game = matches!(cli.command, Some(Command::Sheet { one_game: true, .. }));
    let protected = [
        &paths[..],
        store_path.as_slice(),
        cli.hints.players.as_slice(),
        cli.running.files_from.as_slice(),
    ]
    .concat();
    Job { batch, files: files(&paths), protected, output: &cli.output }.run()
}

fn paths(cli: &Cli, inputs: &Inputs) -> Result<Vec<PathBuf>, Stop> {
    let listed = cli.running.files_from.as_deref().map(listed).transpose()?.unwrap_or_default();
    Ok([&cli.inputs.paths[..], &inputs.paths, &listed].concat())
}

fn files(paths: &[PathBuf]) -> Vec<Input> {
    let input =
        |path: &PathBuf| if path == Path::new("-") { Input::stdin() } else { Input::path(path) };
    Input::expand(paths.iter().map(input))
}

fn print(make: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> Result<Exit, Stop> {
    let mut text = Vec::new();
    match make(&mut text).and_then(|()| io::stdout().write_all(&text)) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Stop::failure("standard output", error))
        }
        _ => Ok(Exit::Success),
    }
}

/// The paths in a file, one a line or ended by NUL bytes.
fn listed(list: &Path) -> Result<Vec<PathBuf>, Stop> {
    let mut bytes = Vec::new();
    let read = if list == Path::new("-") {
        io::stdin().read_to_end(&mut bytes)
    } else {
        fs::File::open(list).and_then(|mut file| file.read_to_end(&mut bytes))
    };
    read.map_err(|error| Stop::failure(list.display(), error))?;
    let ends: &[u8] = if bytes.contains(&0) { b"\0" } else { b"\r\n" };
    #[cfg(unix)]
    let path =
        |name: &[u8]| <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(name).into();
    #[cfg(not(unix))]
    let path = |name: &[u8]| String::from_utf8_lossy(name).into_owned().into();
    Ok(bytes
        .strip_prefix("\u{feff}".as_bytes())
        .unwrap_or(&bytes)
        .split(|byte| ends.contains(byte))
        .filter(|name| !name.is_empty())
        .map(path)
        .collect())
}

fn scanner(Cli { hints, running, .. }: &Cli) -> Result<Scanner, Stop> {
    let mut options = Options::default();
    (options.letters, options.start, options.end) =
        (hints.letters.clone(), hints.start.clone(), hints.end.clone());
    (options.turn, options.bottom, options.rotation) = (hints.turn, hints.bottom, hints.rotate);
    (options.pages, options.tags) = (running.pages.clone(), hints.tag.iter().cloned().collect());
    if let Some(path) = &hints.players {
        let players = fs::read(path).map_err(Into::into).and_then(|bytes| Players::parse(&bytes));
        options.players = Arc::new(players.map_err(|error| Stop::failure(path.display(), error))?);
    }
    let scanner =
        running.models.as_deref().map_or_else(|| Ok(Scanner::new()), Scanner::from_models);
    Ok(scanner.map_err(Stop::usage)?.with_options(options))
}
