//! Decodes single pictures.

use std::io::{BufRead, Cursor, ErrorKind, Seek};

use heic_rs::PixelLayout;
use image::metadata::Orientation;
use image::{
    DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, RgbImage, RgbaImage,
};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::{DecoderOptions, JpegScale};

use super::{MAX_PIXELS, Page, check_size};
use crate::finding::error::{Error, Result};

/// A JPEG with more pixels than this is decoded at a half or a quarter of its size.
const AMPLE_PIXELS: u64 = 40_000_000;

fn format(bytes: &[u8]) -> Option<ImageFormat> {
    // Two or three letters are all that marks some formats, and a text may start with them too.
    let binary = || bytes.iter().take(32).any(|&byte| byte < 9);
    image::guess_format(bytes)
        .ok()
        .filter(|format| format.reading_enabled() && (*format != ImageFormat::Bmp || binary()))
}

fn is_heic(bytes: &[u8]) -> bool {
    bytes.get(4..8) == Some(b"ftyp")
        && matches!(bytes.get(8..11), Some(b"hei" | b"hev" | b"mif" | b"msf"))
}

pub(super) fn is_picture(bytes: &[u8]) -> bool {
    format(bytes).is_some() || is_heic(bytes)
}

pub(super) fn decode(bytes: &[u8]) -> Result<Page> {
    match format(bytes) {
        Some(ImageFormat::Jpeg) => decode_jpeg(bytes),
        Some(format) => decode_as(Cursor::new(bytes), format, late_exif(bytes)),
        None => decode_heic(bytes),
    }
}

/// A PNG's EXIF block. The decoder misses one that follows the pixels.
fn late_exif(bytes: &[u8]) -> Option<&[u8]> {
    let mut rest = bytes.strip_prefix(b"\x89PNG\r\n\x1a\n")?;
    loop {
        let (&length, chunk) = rest.split_first_chunk()?;
        let (chunk, after) =
            chunk.split_at_checked((u32::from_be_bytes(length) as usize).checked_add(8)?)?;
        if let Some(exif) = chunk.strip_prefix(b"eXIf") {
            return Some(exif);
        }
        rest = after;
    }
}

/// `exif` stands in for the decoder's own.
pub(super) fn decode_as(
    reader: impl BufRead + Seek,
    format: ImageFormat,
    exif: Option<&[u8]>,
) -> Result<Page> {
    let name = format!("{format:?}").to_uppercase();
    let unreadable = |error: ImageError| match error {
        ImageError::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => ends_early(&name),
        ImageError::Unsupported(kind) if format == ImageFormat::Tiff => {
            super::tiff::unsupported(kind)
        }
        other => damaged(&name, other),
    };
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(8 * MAX_PIXELS);
    let mut reader = ImageReader::with_format(reader, format);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(unreadable)?;
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    let own = decoder.exif_metadata().ok().flatten();
    // Some programs keep the prefix that EXIF has in a JPEG.
    let exif = exif.or(own.as_deref()).map(|exif| exif.strip_prefix(b"Exif\0\0").unwrap_or(exif));
    let orientation =
        (exif.and_then(Orientation::from_exif_chunk).or_else(|| decoder.orientation().ok()))
            .unwrap_or(Orientation::NoTransforms);
    let mut picture = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    picture.apply_orientation(orientation);
    Page::new(picture)
}

fn decode_jpeg(bytes: &[u8]) -> Result<Page> {
    // The decoder paints a missing end grey, which would read as empty squares and cells.
    if jpeg_is_cut(bytes) {
        return Err(ends_early("JPEG"));
    }
    let options = DecoderOptions::default()
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX)
        .jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = JpegDecoder::new_with_options(Cursor::new(bytes), options);
    decoder.decode_headers().map_err(|error| damaged("JPEG", error))?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    check_size(width as u32, height as u32)?;
    let (scale, reduction) = match (width * height) as u64 / AMPLE_PIXELS {
        0 => return decode_as(Cursor::new(bytes), ImageFormat::Jpeg, None),
        1..4 => (JpegScale::Half, 2.0),
        _ => (JpegScale::Quarter, 4.0),
    };
    let mut decoder =
        JpegDecoder::new_with_options(Cursor::new(bytes), options.jpeg_set_scale(scale));
    let pixels = decoder.decode().map_err(|error| damaged("JPEG", error))?;
    let (width, height) = decoder.output_dimensions().unwrap_or_default();
    let mut picture = rgb(width as u32, height as u32, pixels, "JPEG")?;
    if let Some(orientation) = decoder.exif().and_then(|exif| Orientation::from_exif_chunk(exif)) {
        picture.apply_orientation(orientation);
    }
    Page::reduced(picture, reduction)
}

/// Whether no end marker follows the first scan. Headers are skipped: a thumbnail has its own end.
fn jpeg_is_cut(bytes: &[u8]) -> bool {
    let mut rest = &bytes[2..];
    loop {
        rest = match *rest {
            [0xFF, 0xDA, ..] => return !rest.windows(2).rev().any(|pair| pair == [0xFF, 0xD9]),
            [0xFF, 0xC0..=0xFE, high, low, ..] => {
                rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default()
            }
            [_, ..] => &rest[1..],
            [] => return true,
        };
    }
}

fn decode_heic(bytes: &[u8]) -> Result<Page> {
    let info = heic_rs::probe(bytes).map_err(|error| damaged("HEIC", error))?;
    check_size(info.width, info.height)?;
    let layout = if info.has_alpha { PixelLayout::Rgba8 } else { PixelLayout::Rgb8 };
    let options = heic_rs::DecodeOptions { layout, threads: Some(1), ..Default::default() };
    let heic_rs::Image { width, height, data, .. } =
        heic_rs::decode(bytes, &options).map_err(|error| damaged("HEIC", error))?;
    let mut picture = if info.has_alpha {
        RgbaImage::from_raw(width, height, data).ok_or_else(|| ends_early("HEIC"))?.into()
    } else {
        rgb(width, height, data, "HEIC")?
    };
    // The decoder mirrors about the other axis than ISO 23008-12:2022 and libheif do.
    if info.mirror.is_some() {
        picture.apply_orientation(Orientation::Rotate180);
    }
    Page::new(picture)
}

fn rgb(width: u32, height: u32, pixels: Vec<u8>, name: &str) -> Result<DynamicImage> {
    RgbImage::from_raw(width, height, pixels).map(Into::into).ok_or_else(|| ends_early(name))
}

fn ends_early(name: &str) -> Error {
    Error::Unreadable(format!("the {name} ends early"))
}

pub(super) fn damaged(name: &str, cause: impl ToString) -> Error {
    let cause = cause.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
    Error::Unreadable(format!("the {name} cannot be decoded: {cause}"))
}
