//! Decodes JPEGs: huge ones at a smaller size, and cut ones not at all.

use std::io::Cursor;

use image::ImageFormat;
use image::metadata::Orientation;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::{DecoderOptions, JpegScale};

use super::limits::check_size;
use super::page::Page;
use super::picture::{self, damaged, ends_early};
use crate::finding::error::Result;

const NAME: &str = "JPEG";
const END_MARKER: [u8; 2] = [0xFF, 0xD9];
/// A JPEG with more pixels than this is decoded at a half or a quarter of its size. No reader needs
/// more, and they would take a gigabyte.
const AMPLE_PIXELS: usize = 40_000_000;

pub(super) fn decode(bytes: &[u8]) -> Result<Page> {
    if has_end_marker(bytes) {
        return decode_whole(bytes);
    }
    // The decoder paints a missing end grey, which would read as empty squares and cells. But if
    // only the marker is missing, it never looks at what is put before one.
    let ended_after = |filler: u8| decode_whole(&[bytes, &[filler; 64], &END_MARKER].concat());
    match (ended_after(0x00), ended_after(0xA5)) {
        (Ok(one), Ok(other)) if one.picture() == other.picture() => Ok(one),
        _ => Err(ends_early(NAME)),
    }
}

/// Whether an end marker follows the first scan. Headers are skipped: a thumbnail has its own end.
fn has_end_marker(bytes: &[u8]) -> bool {
    let mut rest = &bytes[2..];
    loop {
        rest = match *rest {
            [0xFF, 0xDA, ..] => return rest.windows(2).rev().any(|pair| pair == END_MARKER),
            [0xFF, 0xC0..=0xFE, high, low, ..] => {
                let length = usize::from(u16::from_be_bytes([high, low]));
                rest.get(2 + length..).unwrap_or_default()
            }
            [_, ..] => &rest[1..],
            [] => return false,
        };
    }
}

fn decode_whole(bytes: &[u8]) -> Result<Page> {
    let options = DecoderOptions::default()
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX)
        .jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = JpegDecoder::new_with_options(Cursor::new(bytes), options);
    decoder.decode_headers().map_err(|error| damaged(NAME, error))?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    check_size(width as u32, height as u32)?;
    match width * height / AMPLE_PIXELS {
        0 => Page::new(picture::decode(Cursor::new(bytes), ImageFormat::Jpeg, None)?),
        1..4 => decode_reduced(bytes, options.jpeg_set_scale(JpegScale::Half), 2.0),
        _ => decode_reduced(bytes, options.jpeg_set_scale(JpegScale::Quarter), 4.0),
    }
}

fn decode_reduced(bytes: &[u8], options: DecoderOptions, reduction: f32) -> Result<Page> {
    let mut decoder = JpegDecoder::new_with_options(Cursor::new(bytes), options);
    let samples = decoder.decode().map_err(|error| damaged(NAME, error))?;
    let (width, height) = decoder.output_dimensions().unwrap_or_default();
    let mut picture = picture::from_samples(NAME, (width as u32, height as u32), 3, samples)?;
    if let Some(orientation) = decoder.exif().and_then(|exif| Orientation::from_exif_chunk(exif)) {
        picture.apply_orientation(orientation);
    }
    Page::reduced(picture, reduction)
}
