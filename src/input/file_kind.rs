//! Tells what a file is, by its first bytes or by its name.

use super::{heic, raster, tiff};
use crate::finding::error::Error;

/// This many bytes of a file's start are enough to tell its kind.
pub(crate) const HEAD_BYTES: usize = 4096;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FileKind {
    Picture,
    Pdf,
    DjVu,
    /// An EPUB, a DOCX, an ODT or a CBZ, each of which is a ZIP archive inside.
    Package,
    Html,
    Zip,
    Text,
    /// It may hold chess, but cannot be read.
    Unsupported(&'static Unsupported),
}

const ENDINGS: [(FileKind, &str); 7] = [
    (FileKind::Picture, "jpg jpeg jfif jp2 j2k jpf jpx png webp tif tiff bmp gif heic heif"),
    (FileKind::Pdf, "pdf"),
    (FileKind::DjVu, "djvu djv"),
    (FileKind::Package, "epub docx docm odt cbz"),
    (FileKind::Html, "html htm xhtml"),
    (FileKind::Zip, "zip"),
    (FileKind::Text, "txt pgn"),
];

/// A format that is not read.
#[derive(PartialEq)]
pub(crate) struct Unsupported {
    name: &'static str,
    endings: &'static str,
    /// Bytes that mark it, at an offset.
    magic: &'static [(usize, &'static [u8])],
    advice: &'static str,
}

const UNSUPPORTED: [Unsupported; 10] = [
    Unsupported {
        name: "AVIF",
        endings: "avif",
        magic: &[(4, b"ftypavif"), (4, b"ftypavis")],
        advice: "convert it to PNG, as avifdec does",
    },
    Unsupported {
        name: "JPEG XL",
        endings: "jxl",
        magic: &[(0, b"\xff\x0a"), (4, b"JXL \r\n")],
        advice: "convert it to PNG, as djxl does",
    },
    Unsupported {
        name: "this kind of picture",
        endings: "svg psd xcf tga pcx pbm pgm ppm pnm emf wmf cr3 raf orf rw2",
        magic: &[],
        advice: "save it as a PNG",
    },
    Unsupported {
        name: "PostScript",
        endings: "ps eps",
        magic: &[(0, b"%!PS")],
        advice: "convert it with ps2pdf",
    },
    Unsupported {
        name: "this kind of document",
        endings: "doc rtf ppt pptx odp xps oxps pages mht mhtml",
        magic: &[(0, b"{\\rtf")],
        advice: "save it as a PDF, as soffice --convert-to pdf does",
    },
    Unsupported {
        name: "this kind of e-book",
        endings: "mobi azw azw3 kfx fb2 chm",
        magic: &[(60, b"BOOKMOBI")],
        advice: "convert it to EPUB, as Calibre's ebook-convert does",
    },
    Unsupported {
        name: "a RAR archive",
        endings: "rar cbr",
        magic: &[(0, b"Rar!\x1a\x07")],
        advice: "unpack it first",
    },
    Unsupported {
        name: "this kind of archive",
        endings: "7z cb7 tar tgz gz bz2 xz zst",
        magic: &[(0, b"7z\xbc\xaf"), (0, b"\x1f\x8b"), (0, b"\x28\xb5\x2f\xfd")],
        advice: "unpack it first",
    },
    Unsupported {
        name: "a ChessBase database",
        endings: "cbh cbv cbf 2cbh",
        magic: &[],
        advice: "export its games as PGN",
    },
    Unsupported {
        name: "a Scid database",
        endings: "si4 si5",
        magic: &[],
        advice: "export its games as PGN",
    },
];

impl Unsupported {
    pub fn refusal(&self) -> Error {
        Error::Unreadable(format!("{} is not read; {}", self.name, self.advice))
    }

    fn marks(&self, head: &[u8]) -> bool {
        let stands_at = |&(offset, magic): &(usize, &[u8])| {
            head.get(offset..).is_some_and(|rest| rest.starts_with(magic))
        };
        self.magic.iter().any(stands_at)
    }
}

/// The kind of a file that starts with `head`. A text has no mark, and gives `None`.
pub(crate) fn by_content(head: &[u8]) -> Option<FileKind> {
    if tiff::is_tiff(head) || heic::is_heic(head) || raster::is_picture(head) {
        Some(FileKind::Picture)
    } else if head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06") {
        Some(if is_package(head) { FileKind::Package } else { FileKind::Zip })
    } else if head.starts_with(b"AT&TFORM") {
        Some(FileKind::DjVu)
    } else if is_pdf(head) {
        Some(FileKind::Pdf)
    } else if is_html(head) {
        Some(FileKind::Html)
    } else {
        UNSUPPORTED.iter().find(|format| format.marks(head)).map(FileKind::Unsupported)
    }
}

/// The kind that a file's name promises.
pub(crate) fn by_name(name: &str) -> Option<FileKind> {
    let unsupported =
        UNSUPPORTED.iter().map(|format| (FileKind::Unsupported(format), format.endings));
    let mut kinds = ENDINGS.into_iter().chain(unsupported);
    kinds.find(|(_, endings)| has_ending(name, endings)).map(|(kind, _)| kind)
}

/// Whether `name` has one of the `endings`, which are separated by spaces.
pub(crate) fn has_ending(name: &str, endings: &str) -> bool {
    let Some((_, own)) = name.rsplit_once('.') else { return false };
    endings.split(' ').any(|ending| ending.eq_ignore_ascii_case(own))
}

/// The kind of a file. Its content decides, and its name only where that leaves it open.
pub(crate) fn of(name: &str, head: &[u8]) -> Option<FileKind> {
    match (by_content(head), by_name(name)) {
        // Many formats are ZIP archives inside.
        (
            Some(FileKind::Zip | FileKind::Package),
            Some(named @ (FileKind::Unsupported(_) | FileKind::Package)),
        ) => Some(named),
        // A fragment without the usual elements reads as well as any text.
        (None, Some(FileKind::Html)) => Some(FileKind::Text),
        (marked, named) => marked.or(named),
    }
}

/// Whether a ZIP archive's first member is one that documents start with.
fn is_package(head: &[u8]) -> bool {
    /// Where the first member's name starts.
    const NAME: usize = 30;
    const FIRST_MEMBERS: [&str; 4] = ["mimetype", "[Content_Types].xml", "_rels/", "word/"];
    let rest = head.get(NAME..).unwrap_or_default();
    FIRST_MEMBERS.iter().any(|name| rest.starts_with(name.as_bytes()))
}

fn is_html(head: &[u8]) -> bool {
    const MARKS: [&str; 8] =
        ["<!doctype html", "<html", "<head", "<body", "<p>", "<p ", "<div", "<h1"];
    let head = encoding_rs::UTF_8.decode(&head[..head.len().min(HEAD_BYTES)]).0.to_lowercase();
    head.trim_start().starts_with('<') && MARKS.iter().any(|mark| head.contains(mark))
}

/// A few bytes may come before a PDF's header; but a text may mention one, too.
fn is_pdf(head: &[u8]) -> bool {
    /// The standard's readers look for the header within this many bytes.
    const HEADER_REACH: usize = 1024;
    let holds = |reach: usize, mark: &[u8]| {
        head[..head.len().min(reach)].windows(mark.len()).any(|part| part == mark)
    };
    head.starts_with(b"%PDF-") || holds(HEADER_REACH, b"%PDF-") && holds(HEAD_BYTES, b" 0 obj")
}
