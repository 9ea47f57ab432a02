//! Runs a batch, or empties a store, into the chosen output.

use std::io::{self, ErrorKind, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use clap::ValueEnum;
use scanmate::{Batch, Error, Event, Format, Input, Kind, Store, Writer};

use super::args::{FormatName, Output};
use super::destination::Destination;
use super::drawings;
use super::exit::{Exit, Stop, say};
use super::report::Report;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub struct Job<'a> {
    pub batch: Batch<'a>,
    pub files: Vec<Input>,
    /// The paths that were named, none of which the output may replace.
    pub protected: Vec<PathBuf>,
    pub output: &'a Output,
}

impl Job<'_> {
    pub fn run(mut self) -> Result<Exit, Stop> {
        if let Some(target) = self
            .output
            .output
            .as_ref()
            .and_then(|path| path.canonicalize().ok())
            .filter(|path| path.is_file())
        {
            let is_target = |path: &Path| path.canonicalize().is_ok_and(|path| path == target);
            if self.protected.iter().any(|path| is_target(path))
                || self.files.iter().any(|file| {
                    file.as_path().is_some_and(is_target)
                        && !is_earlier_output(&target, self.batch.kind)
                })
            {
                return Err(Stop::usage(format!(
                    "{} is an input, and would be overwritten",
                    target.display()
                )));
            }
            self.files.retain(|file| !file.as_path().is_some_and(is_target));
        }
        // The first Ctrl-C stops the reading and keeps what is finished; the second stops at once.
        let _ = ctrlc::set_handler(|| {
            if INTERRUPTED.swap(true, Ordering::Relaxed) {
                std::process::exit(Exit::Interrupted as i32);
            }
        });
        let mut drawn = Vec::new();
        let usual =
            if self.batch.kind == Kind::Diagram { FormatName::Fen } else { FormatName::Pgn };
        let exit = write(self.output, usual, self.files.len(), |sink| {
            self.batch.run_until(&self.files, &INTERRUPTED, |event| {
                if let (Event::Found(finding), Some(_)) = (&event, &self.output.draw) {
                    drawn.push(finding.clone());
                }
                sink(event)
            })
        })?;
        self.output
            .draw
            .as_deref()
            .map_or(Ok(()), |folder| drawings::save(folder, &self.files, &drawn))
            .map(|()| exit)
    }
}

/// Whether a file that lies in an input folder is of a kind that this run would not read anyway.
fn is_earlier_output(path: &Path, kind: Kind) -> bool {
    let is_one_of = |endings: &[&str]| {
        path.extension()
            .is_some_and(|ending| endings.iter().any(|known| ending.eq_ignore_ascii_case(known)))
    };
    is_one_of(&["fen", "epd", "json", "jsonl", "csv"])
        || (is_one_of(&["pgn", "txt"]) && !matches!(kind, Kind::Any | Kind::Text))
}

pub fn export(file: &Path, output: &Output) -> Result<Exit, Stop> {
    let source = file.canonicalize().map_err(|error| Stop::failure(file.display(), error))?;
    if output.output.as_ref().and_then(|path| path.canonicalize().ok()) == Some(source) {
        return Err(Stop::usage(format!(
            "{} is the store, and would be overwritten",
            file.display()
        )));
    }
    let entries = Store::open_read_only(file)
        .and_then(|store| store.entries())
        .map_err(|error| Stop::failure(file.display(), error))?;
    write(output, FormatName::Pgn, 0, |sink| {
        entries.into_iter().try_for_each(|entry| sink(Event::Found(entry.finding)))
    })
}

fn format(output: &Output, usual: FormatName) -> Format {
    let ending = output.output.as_ref().and_then(|path| path.extension()?.to_str());
    let by_name =
        ending.and_then(|ending| FormatName::from_str(&ending.replace("jsonl", "json"), true).ok());
    match (&output.notation, output.format.or(by_name).unwrap_or(usual)) {
        (Some(notation), _) => Format::Score(notation.clone()),
        (_, FormatName::Pgn) => Format::Pgn,
        (_, FormatName::Fen) => Format::Fen,
        (_, FormatName::Epd) => Format::Epd,
        (_, FormatName::Json) => Format::Json,
        (_, FormatName::Csv) => Format::Csv,
        (_, FormatName::Lichess) => Format::Lichess,
        (_, FormatName::Board) => Format::Board,
    }
}

/// Writes the findings among the events that `produce` gives, and reports on all of them.
fn write(
    output: &Output,
    usual: FormatName,
    files: usize,
    produce: impl FnOnce(&mut dyn FnMut(Event) -> scanmate::Result<()>) -> scanmate::Result<()>,
) -> Result<Exit, Stop> {
    let name = output
        .output
        .as_ref()
        .map_or_else(|| "standard output".into(), |path| path.display().to_string());
    let format = format(output, usual);
    let mut report =
        Report::new(files, output.quiet, !matches!(format, Format::Json | Format::Csv));
    let mut writer = Writer::new(
        Destination::open(output.output.as_deref()).map_err(|error| Stop::failure(&name, error))?,
        format,
    );
    let mut is_empty = true;
    let outcome = produce(&mut |event| {
        if let Event::Found(finding) = &event {
            is_empty &= finding.status().is_none();
            report.aside(|| writer.write(finding))?;
        }
        report.note(&event);
        Ok(())
    });
    match outcome {
        Err(Error::Io(error)) if error.kind() == ErrorKind::BrokenPipe => return Ok(Exit::Success),
        Err(error @ Error::Io(_)) => return Err(Stop::failure(name, error)),
        Err(error) => return Err(Stop(Exit::Failure, error.to_string())),
        Ok(()) => {}
    }
    let exit = report.close(io::stderr().is_terminal() || output.output.is_some());
    // A run that was cut short, or found nothing, must not take the place of an earlier result.
    let was_interrupted = INTERRUPTED.load(Ordering::Relaxed);
    if !is_empty {
        writer
            .into_inner()
            .finish(if was_interrupted { ".partial" } else { "" })
            .map_err(|error| Stop::failure(&name, error))?;
    }
    if was_interrupted {
        say(if output.output.is_some() && !is_empty {
            format!("interrupted; what was finished is in {name}.partial")
        } else {
            "interrupted".into()
        });
    }
    Ok(if was_interrupted { Exit::Interrupted } else { exit })
}
