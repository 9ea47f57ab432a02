//! What the decoders of pictures share: the `image` crate, and the wording of their errors.

use std::io::{BufRead, ErrorKind, Seek};

use image::metadata::Orientation;
use image::{
    DynamicImage, ImageBuffer, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits,
};

use super::limits::{MAX_PIXELS, check_size};
use crate::finding::error::{Error, Result};

/// Four channels of 16 bits.
const MOST_BYTES_PER_PIXEL: u64 = 8;

/// Decodes a picture and turns it upright. `exif` stands in for what the decoder finds.
pub(super) fn decode(
    reader: impl BufRead + Seek,
    format: ImageFormat,
    exif: Option<&[u8]>,
) -> Result<DynamicImage> {
    let name = format!("{format:?}").to_uppercase();
    let unreadable = |error: ImageError| match error {
        ImageError::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => ends_early(&name),
        ImageError::Unsupported(variant) => unsupported(&name, variant),
        other => damaged(&name, other),
    };
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(MOST_BYTES_PER_PIXEL * MAX_PIXELS);
    let mut reader = ImageReader::with_format(reader, format);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(unreadable)?;
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    let orientation = orientation(&mut decoder, exif);
    let mut picture = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

fn orientation(decoder: &mut impl ImageDecoder, exif: Option<&[u8]>) -> Orientation {
    let found = decoder.exif_metadata().ok().flatten();
    exif.or(found.as_deref())
        // Some programs keep the prefix that EXIF has in a JPEG.
        .map(|exif| exif.strip_prefix(b"Exif\0\0").unwrap_or(exif))
        .and_then(Orientation::from_exif_chunk)
        .or_else(|| decoder.orientation().ok())
        .unwrap_or(Orientation::NoTransforms)
}

/// A picture of interleaved 8-bit `samples`: grey or RGB, each with or without alpha.
pub(super) fn from_samples(
    name: &str,
    (width, height): (u32, u32),
    channels: usize,
    samples: Vec<u8>,
) -> Result<DynamicImage> {
    let picture = match channels {
        1 => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageLuma8),
        2 => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageLumaA8),
        3 => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageRgb8),
        4 => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageRgba8),
        _ => return Err(unsupported(name, format!("{channels} channels"))),
    };
    picture.ok_or_else(|| ends_early(name))
}

pub(super) fn ends_early(name: &str) -> Error {
    Error::Unreadable(format!("the {name} ends early"))
}

pub(super) fn damaged(name: &str, cause: impl ToString) -> Error {
    let one_line = cause.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
    Error::Unreadable(format!("the {name} cannot be decoded: {one_line}"))
}

pub(super) fn unsupported(name: &str, variant: impl std::fmt::Display) -> Error {
    Error::Unreadable(format!("this kind of {name} is not read ({variant}); save it as a PNG"))
}
