//! Decodes the formats that hold a single picture.

use std::io::Cursor;

use image::ImageFormat;

use super::page::Page;
use super::{jpeg, jpeg_2000, picture};
use crate::finding::error::Result;

fn format(bytes: &[u8]) -> Option<ImageFormat> {
    let format = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled)?;
    // The letters `BM` are all that marks a BMP, and a text may start with them too.
    let is_text = || bytes.iter().take(32).all(|&byte| byte >= b'\t');
    if format == ImageFormat::Bmp && is_text() { None } else { Some(format) }
}

pub(super) fn is_picture(bytes: &[u8]) -> bool {
    format(bytes).is_some() || jpeg_2000::is_jpeg_2000(bytes)
}

pub(super) fn decode(bytes: &[u8]) -> Result<Page> {
    match format(bytes) {
        Some(ImageFormat::Jpeg) => jpeg::decode(bytes),
        Some(format) => Page::new(picture::decode(Cursor::new(bytes), format, png_exif(bytes))?),
        None => jpeg_2000::decode(bytes),
    }
}

/// A PNG's EXIF block. The decoder misses one that follows the pixels.
fn png_exif(bytes: &[u8]) -> Option<&[u8]> {
    /// A chunk's length leaves out its type and its checksum.
    const TYPE_AND_CHECKSUM: usize = 8;
    let mut rest = bytes.strip_prefix(b"\x89PNG\r\n\x1a\n")?;
    loop {
        let (&length, after_length) = rest.split_first_chunk()?;
        let length = (u32::from_be_bytes(length) as usize).checked_add(TYPE_AND_CHECKSUM)?;
        let (chunk, after_chunk) = after_length.split_at_checked(length)?;
        if let Some(exif) = chunk.strip_prefix(b"eXIf") {
            return Some(exif);
        }
        rest = after_chunk;
    }
}
