//! Where results go, in which format, and what is said when they are in place.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use crate::{Error, Event, Finding, Format, Players, Store, Writer};
use clap::ValueEnum;

use super::args::{Cli, FormatName, Output};
use super::desktop::Desktop;
use super::draft::{Draft, Ending};
use super::exit::{Exit, Stop};
use super::interrupt;
use super::report::Report;
use super::terminal::{BAR, say};
use crate::shell::round::{self, Coverage};

pub struct Destination<'a> {
    options: &'a Output,
    /// What messages call it.
    name: String,
    format: Format,
    writer: Writer<Box<dyn Write>>,
    /// `None` for standard output, a pipe or a device.
    draft: Option<Draft>,
    report: Report,
    makes_cards: bool,
    /// How many findings the current file of a split output has.
    count_in_file: usize,
    /// The findings that wait to be sorted.
    unsorted: Vec<Finding>,
    coverage: Coverage<'a>,
    pub desktop: Desktop<'a>,
}

impl<'a> Destination<'a> {
    /// `usual` is the format if nothing else decides. No output may replace one of the `inputs`.
    pub fn open(
        cli: &'a Cli,
        players: &'a Players,
        usual: FormatName,
        inputs: Vec<PathBuf>,
    ) -> Result<Self, Stop> {
        let options = &cli.output;
        let format = format(options, usual);
        if options.report_empty && !matches!(format, Format::Json) {
            return Err(Stop::usage("--report-empty needs --format json"));
        }
        if options.clean && !matches!(format, Format::Pgn | Format::Study | Format::Score(_)) {
            return Err(Stop::usage("--clean needs PGN or --notation"));
        }
        let path = options.output.as_deref().filter(|path| *path != Path::new("-"));
        let name = path.map_or("standard output".into(), |path| path.display().to_string());
        let failure = |error: io::Error| Stop::failure(&name, error);
        let mut draft = None;
        let out: Box<dyn Write> = match path {
            None => Box::new(BufWriter::new(io::stdout())),
            Some(path) if path.exists() && !path.is_file() => {
                Box::new(File::create(path).map_err(failure)?)
            }
            Some(path) => {
                let new = Draft::new(path, options.split.is_some(), inputs).map_err(failure)?;
                Box::new(draft.insert(new).clone())
            }
        };
        if options.split.is_some() && draft.is_none() {
            return Err(Stop::usage("--split needs -o FILE, after which its files are named"));
        }
        let mut report = Report::new(options.quiet);
        report.lists_doubts = !matches!(format, Format::Json | Format::Csv);
        let makes_cards = matches!(format, Format::Anki);
        report.counts_unchecked = options.clean;
        Ok(Self {
            options,
            name,
            writer: writer(out, &format, options),
            format,
            draft,
            report,
            makes_cards,
            count_in_file: 0,
            unsorted: Vec::new(),
            coverage: Coverage::new(players),
            desktop: Desktop::new(options, &cli.program),
        })
    }

    /// What saves the results so far, if the program must end while it is still reading.
    pub fn rescue(&self) -> impl Fn() + Send + 'static {
        let (draft, name) = (self.draft.clone(), self.name.clone());
        move || {
            BAR.finish_and_clear();
            if let Err(error) = save(draft.as_ref(), Ending::Interrupted) {
                say(Stop::failure(&name, error).message);
            }
        }
    }

    /// Is told that so many more files are about to be read.
    pub fn expect(&mut self, file_count: usize) {
        self.report.expect(file_count);
    }

    pub fn add(&mut self, event: &Event) -> crate::Result<()> {
        if let Event::Found(Finding::Game(game)) = event {
            self.coverage.add(game);
        }
        match event {
            Event::Found(finding) if self.options.sort => self.unsorted.push(finding.clone()),
            Event::Found(finding) => {
                self.write(finding)?;
                self.desktop.add(finding);
            }
            Event::Nothing { source, advice: message, .. }
            | Event::Skipped { source, reason: message, .. }
                if self.options.report_empty =>
            {
                BAR.suspend(|| self.writer.write_nothing(source, message))?;
            }
            Event::UnusedPage { source, .. } if self.options.report_empty => {
                BAR.suspend(|| self.writer.write_nothing(source, "no games or diagrams found"))?;
            }
            _ => {}
        }
        self.report.note(event);
        Ok(())
    }

    fn write(&mut self, finding: &Finding) -> io::Result<()> {
        if let Finding::Game(game) = finding
            && self.makes_cards
            && game.start.is_none()
        {
            self.report.games_without_card += 1;
            return Ok(());
        }
        let Some(draft) = &self.draft else { return BAR.suspend(|| self.writer.write(finding)) };
        if finding.status().is_some() {
            if self.options.split.is_some_and(|most| self.count_in_file == most.get()) {
                draft.start_file()?;
                self.writer.start_file();
                self.count_in_file = 0;
            }
            self.count_in_file += 1;
            draft.mark_results();
        }
        self.writer.write(finding)
    }

    fn write_sorted(&mut self) -> crate::Result<()> {
        let mut findings = std::mem::take(&mut self.unsorted);
        findings.sort_by_cached_key(round::place);
        for finding in &findings {
            self.write(finding)?;
            self.desktop.add(finding);
        }
        Ok(())
    }

    /// Makes the output file hold all that `store` does. A game that has gained a page is then in
    /// it once, and whole.
    pub fn rewrite(&mut self, store: &Store) -> Result<(), Stop> {
        let entries = store.entries().map_err(Stop::because)?;
        let mut findings: Vec<Finding> = entries.into_iter().map(|entry| entry.finding).collect();
        if self.options.sort {
            findings.sort_by_cached_key(round::place);
        }
        self.unsorted.drain(..).for_each(|finding| self.desktop.add(&finding));
        self.coverage.clear();
        for finding in &findings {
            if let Finding::Game(game) = finding {
                self.coverage.add(game);
            }
        }
        let Some(draft) = self.draft.clone() else { return Ok(()) };
        self.writer = writer(Box::new(draft.clone()), &self.format, self.options);
        self.report.games_without_card = 0;
        (draft.restart())
            .and_then(|()| findings.iter().try_for_each(|finding| self.write(finding)))
            .and_then(|()| save(Some(&draft), Ending::Complete))
            .map_err(|error| Stop::failure(&self.name, error))
    }

    /// Copies and opens the results since the last time, if that was asked for.
    pub fn hand_over(&mut self) -> Result<(), Stop> {
        BAR.finish_and_clear();
        self.desktop.hand_over(writer(Vec::new(), &self.format, self.options))
    }

    /// Ends a run that had this `outcome`: prints the summary, and puts the files in place.
    pub fn close(mut self, outcome: crate::Result<()>) -> Result<Exit, Stop> {
        BAR.finish_and_clear();
        match outcome.and(self.write_sorted()) {
            Ok(()) => {}
            Err(Error::Io(error)) if error.kind() == ErrorKind::BrokenPipe => {
                return Ok(Exit::Success);
            }
            Err(error @ Error::Io(_)) => return Err(Stop::failure(self.name, error)),
            Err(error) => return Err(Stop::because(error)),
        }
        if !self.options.quiet {
            self.coverage.summary().into_iter().for_each(say);
        }
        let is_watched = io::stderr().is_terminal() || self.options.output.is_some();
        let exit = std::mem::take(&mut self.report).close(is_watched);
        let (exit, ending) = match exit {
            _ if interrupt::has_happened() => (Exit::Interrupted, Ending::Interrupted),
            Exit::Success => (exit, Ending::Complete),
            _ => (exit, Ending::WithFailures),
        };
        save(self.draft.as_ref(), ending).map_err(|error| Stop::failure(&self.name, error))?;
        if exit != Exit::Interrupted {
            self.hand_over()?;
        }
        Ok(exit)
    }
}

fn writer<W: Write>(out: W, format: &Format, options: &Output) -> Writer<W> {
    let writer = Writer::new(out, format.clone());
    if options.clean { writer.clean() } else { writer }
}

/// Saves the draft, if there is one, and says where it went if that is not where it was meant to.
fn save(draft: Option<&Draft>, ending: Ending) -> io::Result<()> {
    let saved = draft.map(|draft| draft.save(ending)).transpose()?.flatten();
    if let Some(stale) = saved.as_ref().and_then(|saved| saved.stale.as_ref()) {
        say(format!("{} and any later parts are from an earlier run", stale.display()));
    }
    let elsewhere = saved.filter(|saved| saved.is_partial).map(|saved| match &saved.paths[..] {
        [first, .., last] => format!("{} to {}", first.display(), last.display()),
        paths => paths[0].display().to_string(),
    });
    match (ending, elsewhere) {
        (Ending::Interrupted, None) => say("interrupted"),
        (Ending::Interrupted, Some(place)) => {
            say(format!("interrupted; what was finished is in {place}"));
        }
        (_, Some(place)) => {
            say(format!(
                "an input could not be read, so the old output stays; the new is in {place}"
            ));
        }
        (_, None) => {}
    }
    Ok(())
}

fn format(options: &Output, usual: FormatName) -> Format {
    if let Some(notation) = &options.notation {
        return Format::Score(notation.clone());
    }
    let ending = options.output.as_ref().and_then(|path| path.extension()?.to_str());
    let by_name =
        ending.and_then(|ending| FormatName::from_str(&ending.replace("jsonl", "json"), true).ok());
    match options.format.or(by_name).unwrap_or(usual) {
        FormatName::Pgn => Format::Pgn,
        FormatName::Fen => Format::Fen,
        FormatName::Epd => Format::Epd,
        FormatName::Json => Format::Json,
        FormatName::Csv => Format::Csv,
        FormatName::Lichess => Format::Lichess,
        FormatName::Board => Format::Board,
        FormatName::Anki => Format::Anki,
        FormatName::Study => Format::Study,
    }
}
