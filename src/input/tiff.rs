//! The pages of a TIFF.
//!
//! `image` decodes most kinds of TIFF, but only their first page. So each page is shown to it
//! behind a header that names that page as the first.

use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::sync::Arc;

use image::imageops::FilterType;
use image::metadata::Orientation;
use image::{DynamicImage, ImageFormat};
use tiff::decoder::ifd::Value;
use tiff::decoder::{DecodingResult, Limits};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError};

use super::fax;
use super::limits::{MAX_PAGES, MAX_PIXELS, check_size};
use super::page::Page;
use super::picture::{self, damaged, unsupported};
use crate::finding::error::{Error, Result};

const NAME: &str = "TIFF";

// Values of tags.
const BLACK_IS_ZERO: u32 = 1;
const PALETTE: u32 = 3;
const LOWEST_BIT_FIRST: u32 = 2;
const PREVIEW_OR_MASK: u32 = 0b101;
const OLD_STYLE_PREVIEW: u32 = 2;
const T4_OPTIONS: u16 = 292;
const TWO_DIMENSIONAL: u32 = 0b1;
/// Orientations from this one on swap rows and columns.
const FIRST_TRANSPOSED: u32 = 5;

/// Pixels that are this many times as long one way as the other are made square. Less, as in a
/// fine fax, troubles no reader; beyond the upper bound the resolution is a mistake.
const OBLONG: std::ops::Range<f32> = 1.1..5.0;

type Decoder<'a> = tiff::decoder::Decoder<BufReader<Patched<'a>>>;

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
        let mut decoder = Patched::new(&bytes).decoder()?;
        let first = decoder.ifd_pointer();
        let mut offsets = Vec::new();
        while offsets.len() <= MAX_PAGES {
            if !is_preview(&mut decoder) {
                offsets.extend(decoder.ifd_pointer().map(|pointer| pointer.0));
            }
            if !decoder.more_images() {
                break;
            }
            // A damaged page is kept, under an offset that cannot be decoded, to be reported in turn.
            if decoder.next_image().is_err() {
                offsets.push(u32::MAX.into());
                break;
            }
        }
        if offsets.is_empty() {
            offsets.extend(first.map(|pointer| pointer.0));
        }
        Ok(Self { bytes, offsets })
    }

    pub fn count(&self) -> usize {
        self.offsets.len()
    }

    pub fn decode(&self, index: usize) -> Result<Page> {
        let directory = self.offsets[index];
        let mut decoder = Patched::starting_at(&self.bytes, directory).decoder()?;
        let (width, height) = decoder.dimensions().map_err(unreadable)?;
        check_size(width, height)?;
        let picture = if tag(&mut decoder, Tag::FillOrder) == Some(LOWEST_BIT_FIRST) {
            decode_page(&with_bits_reversed(&mut decoder, &self.bytes)?, directory)?
        } else {
            decode_page(&self.bytes, directory)?
        };
        Page::new(with_square_pixels(picture, &mut decoder)?)
    }
}

fn unreadable(error: TiffError) -> Error {
    match error {
        TiffError::UnsupportedError(variant) => unsupported(NAME, variant),
        other => damaged(NAME, other),
    }
}

fn tag(decoder: &mut Decoder, tag: Tag) -> Option<u32> {
    decoder.get_tag_u32(tag).ok()
}

fn is_preview(decoder: &mut Decoder) -> bool {
    tag(decoder, Tag::NewSubfileType).is_some_and(|flags| flags & PREVIEW_OR_MASK != 0)
        || tag(decoder, Tag::SubfileType) == Some(OLD_STYLE_PREVIEW)
}

/// The upright picture whose directory lies at the given offset.
fn decode_page(bytes: &[u8], directory: u64) -> Result<DynamicImage> {
    let file = Patched::starting_at(bytes, directory);
    let mut decoder = file.clone().decoder()?;
    let size = decoder.dimensions().map_err(unreadable)?;
    let mut picture = match tag(&mut decoder, Tag::Compression) {
        Some(compression @ (fax::MODIFIED_HUFFMAN | fax::GROUP_3)) => {
            decode_fax(&mut decoder, bytes, compression)?
        }
        _ if tag(&mut decoder, Tag::PhotometricInterpretation) == Some(PALETTE) => {
            decode_palette(&mut file.with_indices_as_grey(directory).decoder()?)?
        }
        // `image` converts neither of these two.
        _ => match decoder.colortype().map_err(unreadable)? {
            ColorType::YCbCr(8) => {
                let luma = samples(&mut decoder)?.into_iter().step_by(3).collect();
                picture::from_samples(NAME, size, 1, luma)?
            }
            ColorType::Multiband { bit_depth: 8, num_samples: 2 } => {
                picture::from_samples(NAME, size, 2, samples(&mut decoder)?)?
            }
            _ => return picture::decode(BufReader::new(file), ImageFormat::Tiff, None),
        },
    };
    let code = tag(&mut decoder, Tag::Orientation);
    if let Some(orientation) = code.and_then(|code| Orientation::from_exif(code as u8)) {
        picture.apply_orientation(orientation);
    }
    Ok(picture)
}

fn samples(decoder: &mut Decoder) -> Result<Vec<u8>> {
    match decoder.read_image().map_err(unreadable)? {
        DecodingResult::U8(samples) => Ok(samples),
        _ => Err(unsupported(NAME, "it has more than 8 bits a sample")),
    }
}

/// Where each strip lies in a file of `length` bytes.
fn strips(decoder: &mut Decoder, length: usize) -> Result<Vec<std::ops::Range<usize>>> {
    let starts = decoder.get_tag_u64_vec(Tag::StripOffsets).map_err(unreadable)?;
    let counts = decoder.get_tag_u64_vec(Tag::StripByteCounts).map_err(unreadable)?;
    let within = |offset: u64| offset.min(length as u64) as usize;
    let strip = |(start, count): (u64, u64)| within(start)..within(start.saturating_add(count));
    let strips: Vec<_> = starts.into_iter().zip(counts).map(strip).collect();
    if strips.iter().map(|strip| strip.len() as u64).sum::<u64>() > length as u64 {
        return Err(damaged(NAME, "its strips overlap"));
    }
    Ok(strips)
}

/// Fax machines put the first pixel in a byte's lowest bit, which the decoders do not know.
fn with_bits_reversed(decoder: &mut Decoder, bytes: &[u8]) -> Result<Vec<u8>> {
    let mut reversed = bytes.to_vec();
    for strip in strips(decoder, bytes.len())? {
        for byte in &mut reversed[strip] {
            *byte = byte.reverse_bits();
        }
    }
    Ok(reversed)
}

fn decode_fax(decoder: &mut Decoder, bytes: &[u8], compression: u32) -> Result<DynamicImage> {
    let (width, height) = decoder.dimensions().map_err(unreadable)?;
    let options = tag(decoder, Tag::from_u16_exhaustive(T4_OPTIONS)).unwrap_or(0);
    let rows_per_strip = tag(decoder, Tag::RowsPerStrip).unwrap_or(height);
    let mut rows = fax::Rows::new(width, compression, options & TWO_DIMENSIONAL != 0);
    let mut rows_left = height;
    for strip in strips(decoder, bytes.len())? {
        let count = rows_per_strip.min(rows_left);
        if count > 0 {
            rows.add_strip(&bytes[strip], count).map_err(|error| damaged(NAME, error))?;
        }
        rows_left -= count;
    }
    let mut picture = picture::from_samples(NAME, (width, height), 1, rows.tones)?;
    if tag(decoder, Tag::PhotometricInterpretation) == Some(BLACK_IS_ZERO) {
        picture.invert();
    }
    Ok(picture)
}

/// `decoder` takes the indices into the palette for tones of grey.
fn decode_palette(decoder: &mut Decoder) -> Result<DynamicImage> {
    let (width, height) = decoder.dimensions().map_err(unreadable)?;
    // All reds come first, then the greens, then the blues.
    let palette = decoder.get_tag_u16_vec(Tag::ColorMap).map_err(unreadable)?;
    let bits = match decoder.colortype().map_err(unreadable)? {
        ColorType::Gray(bits @ (1 | 2 | 4 | 8)) if palette.len() == 3 << bits => usize::from(bits),
        _ => return Err(unsupported(NAME, "it has an unusual palette")),
    };
    let colours = 1 << bits;
    let mut rgb = Vec::new();
    for row in samples(decoder)?.chunks_exact((width as usize * bits).div_ceil(8)) {
        for bit in (0..width as usize * bits).step_by(bits) {
            let index = usize::from(row[bit / 8] >> (8 - bits - bit % 8)) % colours;
            rgb.extend([0, 1, 2].map(|channel| (palette[channel * colours + index] >> 8) as u8));
        }
    }
    picture::from_samples(NAME, (width, height), 3, rgb)
}

/// A fax has half as many rows to the inch as columns. This stretches the coarser side to match.
fn with_square_pixels(picture: DynamicImage, decoder: &mut Decoder) -> Result<DynamicImage> {
    let mut resolution = |tag: Tag| match decoder.get_tag(tag) {
        Ok(Value::Rational(dots, length)) => dots as f32 / length as f32,
        _ => f32::NAN,
    };
    let mut pixel_height = resolution(Tag::XResolution) / resolution(Tag::YResolution);
    if tag(decoder, Tag::Orientation) >= Some(FIRST_TRANSPOSED) {
        pixel_height = pixel_height.recip();
    }
    let stretched = |side: u32, factor: f32| (side as f32 * factor).round() as u32;
    let (width, height) = if OBLONG.contains(&pixel_height) {
        (picture.width(), stretched(picture.height(), pixel_height))
    } else if OBLONG.contains(&pixel_height.recip()) {
        (stretched(picture.width(), pixel_height.recip()), picture.height())
    } else {
        return Ok(picture);
    };
    // Resizing holds sixteen bytes for each pixel.
    check_size(width, height.saturating_mul(4))?;
    Ok(picture.resize_exact(width, height, FilterType::Triangle))
}

/// A TIFF with some of its bytes replaced.
#[derive(Clone)]
struct Patched<'a> {
    file: Cursor<&'a [u8]>,
    /// Offsets, each with its new byte.
    patches: Vec<(u64, u8)>,
}

impl<'a> Patched<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        Self { file: Cursor::new(bytes), patches: Vec::new() }
    }

    /// The file with `directory` as its first.
    fn starting_at(bytes: &'a [u8], directory: u64) -> Self {
        let mut file = Self::new(bytes);
        // The header is two words, of which the second is the offset.
        file.patch(file.word_size() as u64, directory, file.word_size());
        file
    }

    /// The same, with the palette of `directory` disowned, since the decoder would refuse it.
    fn with_indices_as_grey(mut self, directory: u64) -> Self {
        let word = self.word_size();
        // A directory is a count and then entries, each of a tag, a type, a count and a value.
        let count_size = if word == 8 { 8 } else { 2 };
        let entry_size = 4 + 2 * word;
        let first_entry = directory as usize + count_size;
        let wanted = self.encoded(Tag::PhotometricInterpretation.to_u16().into(), 2);
        let entries = self.file.get_ref().get(first_entry..).unwrap_or_default();
        if let Some(index) = entries.chunks(entry_size).position(|entry| entry.starts_with(&wanted))
        {
            let value = first_entry + index * entry_size + 4 + word;
            self.patch(value as u64, BLACK_IS_ZERO.into(), 2);
        }
        self
    }

    /// The bytes of an offset: eight in a BigTIFF.
    fn word_size(&self) -> usize {
        if self.file.get_ref()[2..4].contains(&b'+') { 8 } else { 4 }
    }

    /// A number as `size` bytes, in the file's order.
    fn encoded(&self, number: u64, size: usize) -> Vec<u8> {
        let mut bytes = number.to_le_bytes()[..size].to_vec();
        if self.file.get_ref().starts_with(b"MM") {
            bytes.reverse();
        }
        bytes
    }

    fn patch(&mut self, offset: u64, number: u64, size: usize) {
        self.patches.extend((offset..).zip(self.encoded(number, size)));
    }

    fn decoder(self) -> Result<Decoder<'a>> {
        let mut limits = Limits::default();
        limits.decoding_buffer_size = 3 * MAX_PIXELS as usize;
        Ok(Decoder::new(BufReader::new(self)).map_err(unreadable)?.with_limits(limits))
    }
}

impl Read for Patched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let start = self.file.position();
        let count = self.file.read(buffer)?;
        for &(offset, byte) in &self.patches {
            if (start..self.file.position()).contains(&offset) {
                buffer[(offset - start) as usize] = byte;
            }
        }
        Ok(count)
    }
}

impl Seek for Patched<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}
