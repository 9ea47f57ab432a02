//! A call from Python or JavaScript. Its options come as JSON, and its findings go back as JSON.

use std::fmt::Display;
use std::sync::atomic::AtomicBool;

use serde::Deserialize;

use super::values;
use crate::{
    Batch, Error, Event, Finding, Format, Input, Kind, Options, Players, Result, Scanner, Tags,
    Writer, parse_position,
};

/// The options of a call. Each means what the command's flag of that name does.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Call {
    kind: Option<String>,
    #[serde(alias = "oneGame")]
    one_game: bool,
    letters: Option<String>,
    start: Option<String>,
    end: Option<String>,
    turn: Option<String>,
    bottom: Option<String>,
    rotate: Option<i64>,
    pages: Option<String>,
    tags: Tags,
    jobs: Option<u16>,
}

impl Call {
    pub fn from_json(json: &str) -> Result<Self> {
        serde_json::from_str(json).map_err(|error| {
            let message = error.to_string();
            // The place is one in JSON that the caller has never seen.
            let cause = message.rsplit_once(" at line ").map_or(&message[..], |(cause, _)| cause);
            Error::Invalid(format!("the options are wrong: {cause}"))
        })
    }

    /// Reads `inputs` until `stop` is set, and gives what `--format json` prints. `players` is a
    /// file of names or pairings.
    pub fn scan(
        &self,
        scanner: Scanner,
        inputs: &[Input],
        players: Option<&[u8]>,
        stop: &AtomicBool,
    ) -> Result<String> {
        let scanner = scanner.with_options(self.options(players)?);
        let mut batch = Batch::new(&scanner);
        batch.kind = parsed("kind", self.kind.as_deref(), kind)?.unwrap_or_default();
        batch.threads = self.jobs.unwrap_or(0).into();
        batch.one_game = self.one_game;
        if batch.one_game && batch.kind != Kind::Sheet {
            return Err(Error::Invalid("only the kind \"sheet\" can be one game".into()));
        }
        let mut writer = Writer::new(Vec::new(), Format::Json);
        batch.run_until(inputs, stop, |event| match event {
            Event::Found(finding) => Ok(writer.write(&finding)?),
            _ => Ok(()),
        })?;
        Ok(text_of(writer))
    }

    fn options(&self, players: Option<&[u8]>) -> Result<Options> {
        let degrees = self.rotate.map(|degrees| degrees.to_string());
        let ranges = |list: &str| list.split(',').map(values::pages).collect();
        let mut options = Options {
            letters: parsed("letters", self.letters.as_deref(), str::parse)?,
            start: parsed("start", self.start.as_deref(), parse_position)?,
            end: parsed("end", self.end.as_deref(), values::board)?,
            turn: parsed("turn", self.turn.as_deref(), values::side)?,
            bottom: parsed("bottom", self.bottom.as_deref(), values::side)?,
            rotation: parsed("rotate", degrees.as_deref(), values::quarter_turns)?,
            pages: parsed("pages", self.pages.as_deref(), ranges)?.unwrap_or_default(),
            ..Options::default()
        };
        for (name, value) in &self.tags {
            options.set_tag(name, value).map_err(|cause| wrong("tags", cause))?;
        }
        if let Some(file) = players {
            options.players = Players::parse(file).map_err(|cause| wrong("players", cause))?.into();
        }
        Ok(options)
    }
}

/// Writes a JSON list of findings in the format of this name.
pub fn write(findings: &str, format_name: &str, is_clean: bool) -> Result<String> {
    let findings: Vec<Finding> =
        serde_json::from_str(findings).map_err(|cause| wrong("findings", cause))?;
    let mut writer = Writer::new(Vec::new(), format(format_name)?);
    if is_clean {
        writer = writer.clean();
    }
    for finding in &findings {
        writer.write(finding)?;
    }
    Ok(text_of(writer))
}

fn text_of(writer: Writer<Vec<u8>>) -> String {
    String::from_utf8_lossy(&writer.into_inner()).into_owned()
}

fn parsed<T, E: Display>(
    option: &str,
    text: Option<&str>,
    parse: impl FnOnce(&str) -> std::result::Result<T, E>,
) -> Result<Option<T>> {
    text.map(parse).transpose().map_err(|cause| wrong(option, cause))
}

fn wrong(option: &str, cause: impl Display) -> Error {
    Error::Invalid(format!("{option}: {cause}"))
}

fn kind(name: &str) -> std::result::Result<Kind, &'static str> {
    Ok(match name {
        "any" => Kind::Any,
        "diagram" => Kind::Diagram,
        "sheet" => Kind::Sheet,
        "book" => Kind::Book,
        "text" => Kind::Text,
        _ => return Err("expected any, diagram, sheet, book or text"),
    })
}

fn format(name: &str) -> Result<Format> {
    Ok(match name {
        "pgn" => Format::Pgn,
        "study" => Format::Study,
        "fen" => Format::Fen,
        "epd" => Format::Epd,
        "json" => Format::Json,
        "csv" => Format::Csv,
        "lichess" => Format::Lichess,
        "board" => Format::Board,
        "anki" => Format::Anki,
        _ => {
            let names = "pgn, study, fen, epd, json, csv, lichess, board or anki";
            return Err(wrong("format", format!("expected {names}")));
        }
    })
}
