//! The routes under `/api`. They serve the page alone, and are not a stable interface.

use std::sync::{Mutex, PoisonError};

use scanmate::image::codecs::jpeg::JpegEncoder;
use scanmate::{
    Batch, Corners, Correction, Edit, Entry, Error, Event, Finding, Format, Input, PageId, Result,
    Scanner, Store, Writer,
};
use serde::Deserialize;
use serde_json::json;

use super::view;
use super::wire::{Reply, parameter};

/// Pictures are sent at no larger size than this.
const LONGEST_SIDE: u32 = 2600;
/// Handwriting stays sharp at this quality, and a page takes under a megabyte.
const JPEG_QUALITY: u8 = 88;

pub struct Api<'a> {
    scanner: &'a Scanner,
    batch: Batch<'a>,
    store: &'a Store,
    /// Changes are made one at a time, so that none is built on a state that another has replaced.
    changing: Mutex<()>,
}

/// What the page asks of an entry.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Change {
    Edit(Edit),
    /// A move as a person typed it, in place of a ply or before it.
    Move {
        ply: usize,
        text: String,
        insert: bool,
    },
    Undo,
    Join(i64),
    Split(PageId),
}

/// Corners that a person has dragged around a board or a grid.
#[derive(Deserialize)]
struct Marked {
    page: PageId,
    corners: Corners,
    is_sheet: bool,
    replaces: Option<i64>,
}

fn parsed<T: serde::de::DeserializeOwned>(json: &[u8]) -> Result<T> {
    serde_json::from_slice(json)
        .map_err(|error| Error::Invalid(format!("the request is malformed: {error}")))
}

impl<'a> Api<'a> {
    pub fn new(scanner: &'a Scanner, batch: Batch<'a>, store: &'a Store) -> Self {
        Self { scanner, batch, store, changing: Mutex::default() }
    }

    pub fn get(&self, route: &[&str], query: &str) -> Result<Option<Reply>> {
        Ok(Some(match route {
            ["entries"] => Reply::json(view::list(&self.store.entries()?, &self.store.blanks()?)),
            ["entries", id] => Reply::json(view::entry(&self.store.entry(parsed(id.as_bytes())?)?)),
            ["pages", file, page] => self.picture(&PageId::new(file, parsed(page.as_bytes())?))?,
            ["export"] => {
                self.export(parameter(query, "id").map(|id| parsed(id.as_bytes())).transpose()?)?
            }
            _ => return Ok(None),
        }))
    }

    pub fn post(&self, route: &[&str], query: &str, body: Vec<u8>) -> Result<Option<Reply>> {
        let _one_at_a_time = self.changing.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = match route {
            ["upload"] => {
                let name = parameter(query, "name").unwrap_or_else(|| "upload".into());
                return self.upload(&name, body).map(Some);
            }
            ["marked"] => Some(self.read_marked(&parsed(&body)?)?),
            ["entries", id] => self.change(parsed(id.as_bytes())?, parsed(&body)?)?,
            _ => None,
        };
        Ok(entry.map(|entry| Reply::json(view::entry(&entry))))
    }

    fn read_marked(&self, marked: &Marked) -> Result<Entry> {
        let Marked { page, corners, is_sheet, replaces } = marked;
        if *is_sheet {
            self.store.add_sheet(self.scanner, page, corners)
        } else {
            self.store.add_diagram(self.scanner, page, corners, *replaces)
        }
    }

    /// `None` if a move is given for an entry that is no game.
    fn change(&self, id: i64, change: Change) -> Result<Option<Entry>> {
        let Self { scanner, store, .. } = self;
        let entry = match change {
            Change::Edit(edit) => store.edit(scanner, id, &edit)?,
            Change::Undo => store.undo(scanner, id)?,
            Change::Join(other) => store.join(scanner, id, other)?,
            Change::Split(page) => store.split(scanner, id, &page)?,
            Change::Move { ply, text, insert } => {
                let Finding::Game(game) = store.entry(id)?.finding else { return Ok(None) };
                let san = game.read_move(ply, &text)?;
                let correction =
                    if insert { Correction::Insert(ply, san) } else { Correction::Set(ply, san) };
                store.edit(scanner, id, &Edit::Moves(correction))?
            }
        };
        Ok(Some(entry))
    }

    fn upload(&self, name: &str, bytes: Vec<u8>) -> Result<Reply> {
        let mut found = 0;
        let mut problems = Vec::new();
        self.batch.run(&[Input::bytes(name, bytes)], |event| {
            match event {
                Event::Found(Finding::Error(failure)) => {
                    problems.push(format!("{}: {}", failure.sources[0], failure.message))
                }
                Event::Found(_) => found += 1,
                Event::Nothing { source, advice, .. } => {
                    problems.push(format!("{source}: {advice}"))
                }
                _ => {}
            }
            Ok(())
        })?;
        Ok(Reply::json(json!({ "found": found, "problems": problems })))
    }

    /// A page as a JPEG, with the size in which its corners are given.
    fn picture(&self, id: &PageId) -> Result<Reply> {
        let page = self.store.page(id)?;
        let [width, height] = page.size();
        let reduced = (width.max(height) > LONGEST_SIDE)
            .then(|| page.picture().thumbnail(LONGEST_SIDE, LONGEST_SIDE));
        let mut jpeg = Vec::new();
        reduced
            .as_ref()
            .unwrap_or(page.picture())
            .write_with_encoder(JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY))
            .map_err(|error| Error::Unreadable(error.to_string()))?;
        Ok(Reply::new("image/jpeg", jpeg)
            .with("X-Page-Size", format!("{width} {height}"))
            .with("Cache-Control", "private, max-age=86400"))
    }

    fn export(&self, id: Option<i64>) -> Result<Reply> {
        let entries = match id {
            Some(id) => vec![self.store.entry(id)?],
            None => self.store.entries()?,
        };
        let mut writer = Writer::new(Vec::new(), Format::Pgn);
        for entry in entries {
            writer.write(&entry.finding)?;
        }
        Ok(Reply::new("application/x-chess-pgn", writer.into_inner())
            .with("Content-Disposition", "attachment; filename=\"scanmate.pgn\""))
    }
}
