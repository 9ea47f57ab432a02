//! The command line: a thin shell over the library.

mod args;
mod clipboard;
mod desktop;
mod destination;
mod draft;
mod drawings;
mod exit;
mod interrupt;
mod list;
mod report;
#[cfg(feature = "review")]
mod review;
mod scan;
mod setup;
mod terminal;
mod watch;
mod wildcards;

use std::ffi::OsString;
use std::io::{self, Write};

use crate::Kind;

use self::args::{Cli, Command, Inputs};
pub use self::exit::Exit;
use self::exit::Stop;

/// Runs the command with `arguments`, of which the first is its name. `program` and its arguments
/// would start it again.
pub fn run(program: &[OsString], arguments: impl IntoIterator<Item = OsString>) -> Exit {
    silence_worker_panics();
    start(program, arguments.into_iter().collect()).unwrap_or_else(|stop| {
        terminal::say(stop.message);
        stop.exit
    })
}

fn start(program: &[OsString], arguments: Vec<OsString>) -> Result<Exit, Stop> {
    #[cfg(not(any(windows, target_os = "macos")))]
    if matches!(&arguments[..], [_, only] if only == clipboard::HOLD) {
        return clipboard::hold().map(|()| Exit::Success);
    }
    let cli = Cli::checked(arguments, program);
    if cli.output.verbose > 0 {
        terminal::start_log(cli.output.verbose);
    }
    dispatch(&cli)
}

/// A panic while a file is read is reported as that file's error, and need not be printed twice.
fn silence_worker_panics() {
    if std::env::var_os("RUST_BACKTRACE").is_some() {
        return;
    }
    let (usual, main) = (std::panic::take_hook(), std::thread::current().id());
    std::panic::set_hook(Box::new(move |panic| {
        if std::thread::current().id() == main {
            usual(panic);
        }
    }));
}

fn dispatch(cli: &Cli) -> Result<Exit, Stop> {
    match &cli.command {
        None => scan::run(cli, Kind::Any, &Inputs::default()),
        Some(Command::Diagram(inputs)) => scan::run(cli, Kind::Diagram, inputs),
        Some(Command::Sheet { inputs, .. }) => scan::run(cli, Kind::Sheet, inputs),
        Some(Command::Book(inputs)) => scan::run(cli, Kind::Book, inputs),
        Some(Command::Text(inputs)) => scan::run(cli, Kind::Text, inputs),
        #[cfg(feature = "review")]
        Some(Command::Review(options)) => review::run(cli, options),
        Some(Command::Export { file }) => scan::export(cli, file),
        Some(Command::Completions { shell }) => print(|text| {
            clap_complete::generate(*shell, &mut Cli::definition(), "scanmate", text);
            Ok(())
        }),
        Some(Command::Man) => print(|text| clap_mangen::Man::new(Cli::definition()).render(text)),
    }
}

/// Prints what `make` writes. A closed pipe is no failure.
fn print(make: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> Result<Exit, Stop> {
    let mut text = Vec::new();
    match make(&mut text).and_then(|()| io::stdout().write_all(&text)) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Stop::failure("standard output", error))
        }
        _ => Ok(Exit::Success),
    }
}
