//! Cuts a document without fixed pages into pages, each a stretch of text or one picture.

use std::ops::Range;
use std::sync::Arc;

use image::GrayImage;

use super::files::{Files, Neighbours};
use super::text::{Picture, Text};
use super::{docx, epub, html, odt};
use crate::finding::error::{Error, Result};
use crate::input::encoding::decode_text;
use crate::input::file_kind::{self, FileKind};
use crate::input::flow::{Character, Flow, Look, Side, Surroundings};
use crate::input::page::Page;
use crate::input::raster;

/// A page of text ends with the first line that takes it past this many characters.
const PAGE_LENGTH: usize = 3000;
/// A picture's captions are at most this many lines of this many characters, on each side.
const MOST_CAPTIONS: usize = 3;
const LONGEST_CAPTION: usize = 60;

enum Part {
    Text(Range<usize>),
    /// A picture within the text.
    Illustration(String, Box<Surroundings>),
    /// A picture in an archive of nothing else.
    Scan(String),
    /// Stands for the pictures that cannot be read.
    Unread(String),
}

pub(in crate::input) struct Pages {
    files: Files,
    characters: Vec<Character>,
    parts: Vec<Part>,
}

impl Pages {
    /// An EPUB, a DOCX, an ODT, or else an archive of pictures.
    pub fn of_archive(bytes: Arc<Vec<u8>>) -> Result<Self> {
        let files = Files::in_archive(bytes)?;
        let names = files.names();
        let has = |mark: &str| names.iter().any(|name| name == mark);
        if has(epub::MARK) {
            Self::new(files, epub::read)
        } else if has(docx::MARK) {
            Self::new(files, docx::read)
        } else if has(odt::MARK) {
            Self::new(files, odt::read)
        } else {
            Self::of_pictures(files, names)
        }
    }

    pub fn of_html(bytes: &[u8], neighbours: Option<Neighbours>) -> Result<Self> {
        Self::new(Files::beside(neighbours), |text| html::read(text, "", bytes))
    }

    pub fn of_plain_text(bytes: &[u8]) -> Result<Self> {
        let lines = decode_text(bytes)?.next().unwrap_or_default();
        Self::new(Files::beside(None), |text| text.add_lines(&lines, Look::default()))
    }

    fn of_pictures(files: Files, mut names: Vec<String>) -> Result<Self> {
        names.retain(|name| {
            let is_hidden = name.split('/').any(|part| part.starts_with('.'));
            let kind = file_kind::by_name(name);
            !is_hidden && matches!(kind, Some(FileKind::Picture | FileKind::Unsupported(_)))
        });
        if names.is_empty() {
            let cause = "the archive holds no pictures, and is no EPUB, DOCX or ODT";
            return Err(Error::Unreadable(cause.into()));
        }
        names.sort_by(|a, b| natord::compare_ignore_case(a, b));
        Ok(Self {
            files,
            characters: Vec::new(),
            parts: names.into_iter().map(Part::Scan).collect(),
        })
    }

    fn new(files: Files, read: impl FnOnce(&mut Text) -> Result<()>) -> Result<Self> {
        let mut text = Text::new(&files);
        read(&mut text)?;
        text.end_line();
        let Text { characters, pictures, unread, .. } = text;
        let mut parts = cut(&characters, pictures);
        if let Some(first) = unread.first() {
            parts.push(Part::Unread(match unread.len() {
                1 => format!("a picture is not read: {first}"),
                count => format!("{count} pictures are not read, such as this: {first}"),
            }));
        }
        Ok(Self { files, characters, parts })
    }

    pub fn count(&self) -> usize {
        self.parts.len()
    }

    pub fn page(&self, index: usize) -> Result<Page> {
        let (mut page, flow) = match &self.parts[index] {
            Part::Scan(name) => return self.decode(name),
            Part::Unread(cause) => return Err(Error::Unreadable(cause.clone())),
            Part::Text(span) => (blank()?, Flow::Text(self.characters[span.clone()].to_vec())),
            Part::Illustration(name, around) => (self.decode(name)?, Flow::Picture(around.clone())),
        };
        page.flow = Some(flow);
        Ok(page)
    }

    fn decode(&self, name: &str) -> Result<Page> {
        let bytes = self.files.picture(name)?;
        if !raster::is_picture(&bytes) {
            return Err(Error::Unreadable(format!("{name} is not a picture that can be read")));
        }
        raster::decode(&bytes)
    }
}

fn blank() -> Result<Page> {
    Page::new(GrayImage::from_pixel(1, 1, [u8::MAX].into()).into())
}

fn cut(characters: &[Character], pictures: Vec<Picture>) -> Vec<Part> {
    let surroundings = surroundings(characters, &pictures);
    let mut parts = Vec::new();
    let mut start = 0;
    let mut add_text = |parts: &mut Vec<Part>, end: usize| {
        while start < end {
            let full = (start + PAGE_LENGTH).min(end);
            let rest_of_line = characters[full..end].iter().position(|own| own.symbol == '\n');
            let next = rest_of_line.map_or(end, |length| full + length + 1);
            parts.push(Part::Text(start..next));
            start = next;
        }
    };
    for (picture, around) in pictures.into_iter().zip(surroundings) {
        add_text(&mut parts, picture.at.min(characters.len()));
        parts.push(Part::Illustration(picture.name, around.into()));
    }
    add_text(&mut parts, characters.len());
    if parts.is_empty() {
        parts.push(Part::Text(0..0));
    }
    parts
}

/// The short lines around each picture.
fn surroundings(characters: &[Character], pictures: &[Picture]) -> Vec<Surroundings> {
    let mut edges = vec![0];
    edges.extend(pictures.iter().map(|picture| picture.at.min(characters.len())));
    edges.push(characters.len());
    let mut all = vec![Surroundings::default(); pictures.len()];
    for (index, gap) in edges.windows(2).enumerate() {
        let text: String =
            characters[gap[0]..gap[1].max(gap[0])].iter().map(|own| own.symbol).collect();
        let lines: Vec<&str> = text.lines().filter(|line| !line.is_empty()).collect();
        let (below, above) = (captions(lines.iter()), captions(lines.iter().rev()));
        let is_shared = (1..pictures.len()).contains(&index) && below.len() == lines.len();
        if index > 0 {
            all[index - 1].below = Side { lines_at_end: below.clone(), lines: below, is_shared };
        }
        if index < pictures.len() {
            let lines_at_end = if is_shared { &all[index - 1].above.lines_at_end } else { &above };
            all[index].above = Side { lines_at_end: lines_at_end.clone(), lines: above, is_shared };
        }
    }
    for index in (1..all.len()).rev() {
        if all[index].above.is_shared {
            all[index - 1].below.lines_at_end = all[index].below.lines_at_end.clone();
        }
    }
    all
}

/// The first of `lines`, as far as they are short. One with a wide gap is of several pictures.
fn captions<'a>(lines: impl Iterator<Item = &'a &'a str>) -> Vec<String> {
    let is_short = |line: &&&str| line.chars().count() <= LONGEST_CAPTION && !line.contains("  ");
    lines.take(MOST_CAPTIONS).take_while(is_short).map(|&line| line.into()).collect()
}
