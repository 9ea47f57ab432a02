//! The pages of a TIFF.
//!
//! `image` decodes most kinds of TIFF, but only their first page. So each page is shown to it
//! behind a header that names that page as the first.

use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::sync::Arc;

use image::metadata::Orientation;
use image::{DynamicImage, GrayAlphaImage, GrayImage, ImageFormat};
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError, TiffResult};

use super::raster::{damaged, decode_as};
use super::{MAX_PAGES, MAX_PIXELS, Page, check_size};
use crate::finding::error::{Error, Result};

pub(super) fn is_tiff(bytes: &[u8]) -> bool {
    matches!(bytes.get(..4), Some(b"II*\0" | b"MM\0*" | b"II+\0" | b"MM\0+"))
}

pub(super) struct Pages {
    bytes: Arc<Vec<u8>>,
    /// Where each page's directory lies.
    offsets: Vec<u64>,
}

impl Pages {
    pub fn new(bytes: Arc<Vec<u8>>) -> Result<Self> {
        let mut decoder = Decoder::new(Cursor::new(&bytes[..])).map_err(unreadable)?;
        let mut offsets = Vec::from_iter(decoder.ifd_pointer().map(|pointer| pointer.0));
        while decoder.more_images() && offsets.len() <= MAX_PAGES {
            // A damaged page is kept, under an offset that cannot be decoded, to be reported in its turn.
            if decoder.next_image().is_err() {
                offsets.push(u32::MAX.into());
                break;
            }
            offsets.extend(decoder.ifd_pointer().map(|pointer| pointer.0));
        }
        Ok(Self { bytes, offsets })
    }

    pub fn count(&self) -> usize {
        self.offsets.len()
    }

    pub fn decode(&self, index: usize) -> Result<Page> {
        let size = if self.bytes[2..4].contains(&b'+') { 8 } else { 4 };
        let mut offset = self.offsets[index].to_le_bytes()[..size].to_vec();
        if self.bytes[0] == b'M' {
            offset.reverse();
        }
        let header = [&self.bytes[..size], &offset].concat();

        let mut limits = Limits::default();
        limits.decoding_buffer_size = 3 * MAX_PIXELS as usize;
        let mut decoder = Decoder::new(Reheaded::new(&header, &self.bytes))
            .map_err(unreadable)?
            .with_limits(limits);
        let (width, height) = decoder.dimensions().map_err(unreadable)?;
        check_size(width, height)?;
        match decoder.colortype().map_err(unreadable)? {
            ColorType::YCbCr(8) => in_grey(decoder, false),
            ColorType::Multiband { bit_depth: 8, num_samples: 2 } => in_grey(decoder, true),
            _ if decoder.get_tag_u32(Tag::FillOrder).is_ok_and(|order| order == 2) => {
                let mut bytes = self.bytes.to_vec();
                reverse_bits(&mut decoder, &mut bytes).map_err(unreadable)?;
                decode_as(Reheaded::new(&header, &bytes), ImageFormat::Tiff, None)
            }
            _ => decode_as(Reheaded::new(&header, &self.bytes), ImageFormat::Tiff, None),
        }
    }
}

pub(super) fn unsupported(kind: impl std::fmt::Display) -> Error {
    Error::Unreadable(format!("this kind of TIFF is not read ({kind}); save it as a PNG"))
}

fn unreadable(error: TiffError) -> Error {
    match error {
        TiffError::UnsupportedError(kind) => unsupported(kind),
        other => damaged("TIFF", other),
    }
}

/// A page in colours that `image` does not convert: grey with alpha, or else YCbCr.
fn in_grey(mut decoder: Decoder<impl Read + Seek>, has_alpha: bool) -> Result<Page> {
    let (width, height) = decoder.dimensions().map_err(unreadable)?;
    let picture: Option<DynamicImage> = match decoder.read_image().map_err(unreadable)? {
        DecodingResult::U8(values) if has_alpha => {
            GrayAlphaImage::from_raw(width, height, values).map(Into::into)
        }
        DecodingResult::U8(values) => {
            GrayImage::from_raw(width, height, values.into_iter().step_by(3).collect())
                .map(Into::into)
        }
        _ => None,
    };
    let mut picture = picture.ok_or_else(|| unsupported("its channels are stored apart"))?;
    let orientation = decoder
        .get_tag_u32(Tag::Orientation)
        .map_or(None, |code| Orientation::from_exif(code as u8));
    picture.apply_orientation(orientation.unwrap_or(Orientation::NoTransforms));
    Page::new(picture)
}

/// Fax machines put the first pixel in a byte's lowest bit, which the decoder does not know.
fn reverse_bits(decoder: &mut Decoder<impl Read + Seek>, bytes: &mut [u8]) -> TiffResult<()> {
    let (starts, lengths) = (
        decoder.get_tag_u64_vec(Tag::StripOffsets)?,
        decoder.get_tag_u64_vec(Tag::StripByteCounts)?,
    );
    let mut left = bytes.len();
    for (start, length) in starts.into_iter().zip(lengths) {
        let length = left.min(length as usize);
        left -= length;
        bytes
            .iter_mut()
            .skip(start as usize)
            .take(length)
            .for_each(|byte| *byte = byte.reverse_bits());
    }
    Ok(())
}

struct Reheaded<'a> {
    header: &'a [u8],
    file: Cursor<&'a [u8]>,
}

impl<'a> Reheaded<'a> {
    fn new(header: &'a [u8], bytes: &'a [u8]) -> BufReader<Self> {
        BufReader::new(Self { header, file: Cursor::new(bytes) })
    }
}

impl Read for Reheaded<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let header = self.header.get(self.file.position() as usize..).unwrap_or_default();
        let count = self.file.read(buffer)?;
        buffer.iter_mut().zip(header).for_each(|(byte, new)| *byte = *new);
        Ok(count)
    }
}

impl Seek for Reheaded<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}
