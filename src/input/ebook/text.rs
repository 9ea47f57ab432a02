//! Collects a document's text and pictures, whatever its format.

use std::io::Cursor;

use image::ImageReader;
use rustc_hash::FxHashMap;

use super::files::Files;
use crate::finding::error::{Error, Result};
use crate::input::flow::{Character, Look};
use crate::input::limits::MAX_PAGES;
use crate::input::raster;

/// Five thousand pages have this many characters.
const MAX_CHARACTERS: usize = 12_000_000;
/// A picture's size stands within this many bytes of its start.
const PICTURE_HEAD: usize = 256 << 10;
/// In pixels: a picture no larger than this is a figurine or an ornament, and no board.
const LARGEST_GLYPH: u32 = 72;
/// A table's cell of no more characters than this shares its line with the next.
const SHORT_CELL: usize = 40;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Glyph(char),
    Illustration,
    Unreadable,
}

pub(super) struct Picture {
    pub name: String,
    /// How many characters come before it.
    pub at: usize,
}

pub(super) struct Text<'a> {
    pub files: &'a Files,
    pub characters: Vec<Character>,
    pub pictures: Vec<Picture>,
    /// Why each picture that is left out could not be read.
    pub unread: Vec<String>,
    roles: FxHashMap<String, Role>,
    /// Where the current row of a table starts, and its current cell.
    row_start: usize,
    cell_start: usize,
    /// The number of a list's item, which waits for the item's first word.
    label: Option<String>,
}

impl<'a> Text<'a> {
    pub fn new(files: &'a Files) -> Self {
        Self {
            files,
            characters: Vec::new(),
            pictures: Vec::new(),
            unread: Vec::new(),
            roles: FxHashMap::default(),
            row_start: 0,
            cell_start: 0,
            label: None,
        }
    }

    /// Adds words. Any run of white space is one space.
    pub fn add(&mut self, words: &str, look: Look) -> Result<()> {
        if look.is_hidden {
            return Ok(());
        }
        for symbol in words.chars() {
            match symbol {
                _ if symbol.is_whitespace() => self.add_space(1),
                // Soft hyphens, joiners, variation selectors and marks of embedded objects.
                '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe00}'..='\u{feff}' => {}
                '\u{fffc}' | '\u{f0000}'.. => {}
                _ => {
                    if let Some(label) = self.label.take() {
                        self.add(&label, look)?;
                    }
                    self.characters.push(Character { symbol, look });
                }
            }
            if self.characters.len() > MAX_CHARACTERS {
                let cause = format!("it has over {MAX_CHARACTERS} characters; split it");
                return Err(Error::TooLarge(cause));
            }
        }
        Ok(())
    }

    /// Adds text whose lines end where they are typed to.
    pub fn add_lines(&mut self, lines: &str, look: Look) -> Result<()> {
        for line in lines.replace("\r\n", "\n").split_inclusive(['\n', '\r']) {
            self.add(line, look)?;
            if line.ends_with(['\n', '\r']) {
                self.break_line();
            }
        }
        Ok(())
    }

    /// Numbers an item of a list. Word processors turn typed move numbers into these.
    pub fn number_item(&mut self, label: &str) {
        self.label = Some(format!("{label} "));
    }

    pub fn add_gap(&mut self) {
        self.add_space(2);
    }

    fn add_space(&mut self, width: usize) {
        if self.characters.last().is_some_and(|last| last.symbol != '\n') {
            self.pad(' ', width);
        }
    }

    /// Ends the line. After an ended line, that ends the paragraph.
    pub fn break_line(&mut self) {
        let is_ended = self.trailing('\n') > 0;
        self.add_line_feeds(1 + usize::from(is_ended));
    }

    pub fn end_line(&mut self) {
        self.add_line_feeds(1);
    }

    pub fn end_paragraph(&mut self) {
        self.add_line_feeds(2);
    }

    fn add_line_feeds(&mut self, count: usize) {
        self.trim(' ');
        if !self.characters.is_empty() {
            self.pad('\n', count);
        }
    }

    fn trailing(&self, symbol: char) -> usize {
        self.characters.iter().rev().take_while(|own| own.symbol == symbol).count()
    }

    fn trim(&mut self, symbol: char) {
        self.characters.truncate(self.characters.len() - self.trailing(symbol));
    }

    /// Makes the text end in at least `count` of `symbol`.
    fn pad(&mut self, symbol: char, count: usize) {
        for _ in self.trailing(symbol)..count {
            self.characters.push(Character { symbol, look: Look::default() });
        }
    }

    pub fn start_row(&mut self) {
        self.end_line();
        self.row_start = self.characters.len();
        self.cell_start = self.row_start;
    }

    /// Short cells make one line, as in a table of moves. Others follow each other as paragraphs.
    pub fn start_cell(&mut self) {
        let has_picture = self.pictures.last().is_some_and(|last| last.at >= self.row_start);
        let length = self.characters.len().saturating_sub(self.cell_start);
        if has_picture || length > SHORT_CELL {
            self.end_paragraph();
        } else if length > 0 {
            self.trim('\n');
            self.add_gap();
        }
        self.cell_start = self.characters.len();
    }

    /// Starts a paragraph, unless it is the first in a cell.
    pub fn start_paragraph(&mut self) {
        if self.characters.len() != self.cell_start {
            self.end_paragraph();
        }
    }

    pub fn add_picture(&mut self, name: String, look: Look) -> Result<()> {
        if look.is_hidden {
            return Ok(());
        }
        if self.roles.len().max(self.pictures.len()) >= MAX_PAGES {
            return Err(Error::TooLarge(format!(
                "it has more than {MAX_PAGES} pictures; split it"
            )));
        }
        match self.role_of(&name) {
            Role::Glyph(symbol) => self.add(&symbol.to_string(), look)?,
            Role::Unreadable => {}
            Role::Illustration => {
                if let Some(label) = self.label.take() {
                    self.add(&label, look)?;
                }
                self.end_line();
                self.pictures.push(Picture { name, at: self.characters.len() });
            }
        }
        Ok(())
    }

    fn role_of(&mut self, name: &str) -> Role {
        if let Some(&known) = self.roles.get(name) {
            return known;
        }
        let role = match self.files.head(name, PICTURE_HEAD) {
            Ok(head) if raster::is_picture(&head) => role_by_size(&head, self.roles.len()),
            Ok(_) => {
                let short = name.split([';', ',']).next().unwrap_or_default();
                self.unread.push(format!("{short} is a drawing; save the document as a PDF"));
                Role::Unreadable
            }
            Err(error) => {
                self.unread.push(error.to_string());
                Role::Unreadable
            }
        };
        self.roles.insert(name.into(), role);
        role
    }
}

/// What the picture that starts with `head` is for. It is the document's `index`th.
fn role_by_size(head: &[u8], index: usize) -> Role {
    /// Symbol fonts use the private-use characters from U+F000.
    const FREE_CHARACTERS: std::ops::Range<u32> = 0xE000..0xF000;
    let reader = ImageReader::new(Cursor::new(head)).with_guessed_format();
    match reader.ok().and_then(|reader| reader.into_dimensions().ok()) {
        Some((width, height)) if width.max(height) <= LARGEST_GLYPH => {
            let code = FREE_CHARACTERS.start + (index % FREE_CHARACTERS.len()) as u32;
            Role::Glyph(char::from_u32(code).unwrap_or(' '))
        }
        _ => Role::Illustration,
    }
}
