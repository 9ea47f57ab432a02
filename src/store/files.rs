//! The imported files: where they are, and what happens when one is replaced.

use std::path::Path;
use std::sync::Arc;

use rusqlite::{Connection, OptionalExtension, params};

use super::database::Store;
use super::sheets::Grouping;
use super::{journal, rows};
use crate::edit::ids::PageId;
use crate::edit::record::{Origin, Stored};
use crate::finding::error::{Error, Result};
use crate::input::{Document, Page};
use crate::scanner::Scanner;

/// A file that is being imported.
pub(crate) struct NewFile<'a> {
    /// The BLAKE3 hash of its content, in hexadecimal.
    pub hash: &'a str,
    pub name: &'a str,
    pub location: Location<'a>,
}

pub(crate) enum Location<'a> {
    /// On disk, at this canonical path.
    Disk(&'a str),
    /// In an archive, at a path that leads into it. The content is kept.
    Archive(&'a str, &'a [u8]),
    /// Nowhere, as with an upload. The content is kept.
    Memory(&'a [u8]),
}

impl Store {
    /// Decodes an imported page again.
    ///
    /// # Errors
    ///
    /// If it was not imported, or its file has since been moved or changed.
    pub fn page(&self, id: &PageId) -> Result<Page> {
        self.document(id)?.page(id.page)
    }

    /// The file that has this page. A book is not opened anew for each of its pages.
    pub(super) fn document(&self, id: &PageId) -> Result<Arc<Document>> {
        if let Some((_, open)) = self.open_document().as_ref().filter(|(hash, _)| *hash == id.file)
        {
            return Ok(open.clone());
        }
        let name = self.file_name(id)?;
        let query = "SELECT path, content FROM files WHERE hash = ?";
        let (path, content): (Option<String>, Option<Vec<u8>>) =
            self.read(|database| Ok(database.query_row(query, [&id.file], |row| row.try_into())?))?;
        let bytes = content
            .or_else(|| std::fs::read(path.as_ref()?).ok())
            .filter(|bytes| blake3::hash(bytes).to_hex().as_str() == id.file)
            .ok_or_else(|| {
                Error::Unreadable(format!("{name} has been moved or changed; import it again"))
            })?;
        let document = match path {
            Some(path) => Document::at(Path::new(&path), bytes.into())?,
            None => Document::new(bytes)?,
        };
        let document = Arc::new(document.with_name(&name));
        if document.page_count() > 1 {
            *self.open_document() = Some((id.file.clone(), document.clone()));
        }
        Ok(document)
    }

    /// Notes where a file is. If other content was imported from that place before, its findings
    /// go, but for those that a person has worked on.
    pub(crate) fn add_file(&self, scanner: &Scanner, file: &NewFile) -> Result<()> {
        let (place, path, content) = match file.location {
            Location::Disk(path) => (Some(path), Some(path), None),
            Location::Archive(place, content) => (Some(place), None, Some(content)),
            Location::Memory(content) => (None, None, Some(content)),
        };
        let broken_games = self.write(|transaction| {
            transaction.execute(
                "INSERT INTO files VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE
                SET name = ?2, path = ?3, content = coalesce(content, ?4)
                WHERE name != ?2 OR path IS NOT ?3",
                params![file.hash, file.name, path, content],
            )?;
            transaction.execute(
                "INSERT INTO imports SELECT ?1, ?2, ?3
                WHERE NOT EXISTS (SELECT * FROM imports WHERE file = ?1 AND place IS ?3)",
                params![file.hash, file.name, place],
            )?;
            let earlier_versions: Vec<String> = transaction
                .prepare("DELETE FROM imports WHERE place = ? AND file != ? RETURNING file")?
                .query_map(params![place, file.hash], |row| row.get("file"))?
                .collect::<rusqlite::Result<_>>()?;
            let mut broken_games = Vec::new();
            for hash in earlier_versions {
                if !point_to_another_copy(transaction, &hash)? {
                    log::debug!("{}: it has changed, so its earlier findings go", file.name);
                    broken_games.extend(forget(transaction, &hash)?);
                }
            }
            Ok(broken_games)
        })?;
        for pages in broken_games {
            self.record_sheets(scanner, self.stored_sheets(&pages)?, Grouping::Automatic)?;
        }
        Ok(())
    }
}

/// Lets a file be found at another place that it was imported from. `false` if there is none.
fn point_to_another_copy(transaction: &Connection, hash: &str) -> Result<bool> {
    let query = "SELECT name, place FROM imports WHERE file = ? ORDER BY rowid DESC";
    let other: Option<(String, Option<String>)> =
        transaction.query_row(query, [hash], |row| row.try_into()).optional()?;
    let Some((name, place)) = other else { return Ok(false) };
    transaction.execute(
        "UPDATE files SET name = ?, path = ? WHERE hash = ?",
        params![name, place, hash],
    )?;
    Ok(true)
}

/// Removes what was found in a file and nobody has worked on. Gives the other pages of each
/// scoresheet that went, whose game must be read again.
fn forget(transaction: &Connection, hash: &str) -> Result<Vec<Vec<PageId>>> {
    journal::forget_undone(transaction)?;
    rows::next_revision(transaction)?;
    transaction.execute(
        "DELETE FROM entries WHERE origin = 'scan' AND file = ? AND NOT is_edited",
        [hash],
    )?;
    let mut broken_games = Vec::new();
    let condition = "id IN (SELECT entry FROM entry_pages WHERE file = ?) AND NOT is_edited";
    for Stored { id, mut record, .. } in rows::select(transaction, condition, [hash])? {
        if record.origin == Origin::Sheets {
            rows::delete(transaction, id)?;
            record.pages.retain(|page| page.file != hash);
            if !record.pages.is_empty() {
                broken_games.push(record.pages);
            }
        }
    }
    transaction.execute(
        "DELETE FROM pages
        WHERE file = ?1 AND page NOT IN (SELECT page FROM entry_pages WHERE file = ?1)",
        [hash],
    )?;
    transaction.execute(
        "DELETE FROM files WHERE hash = ?1 AND NOT EXISTS (SELECT * FROM entry_pages WHERE file = ?1)",
        [hash],
    )?;
    Ok(broken_games)
}
