//! Decodes JPEG 2000, in which libraries keep their scans.

use hayro_jpeg2000::{DecodeSettings, DecoderContext, Image};

use super::limits::check_size;
use super::page::Page;
use super::picture::{self, damaged, unsupported};
use crate::finding::error::{Error, Result};

const NAME: &str = "JPEG 2000";
/// The decoder needs about ten bytes for each sample, so this many stay within 2 GiB.
const MAX_SAMPLES: u64 = 150_000_000;

pub(super) fn is_jpeg_2000(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\0\0\0\x0cjP  ") || bytes.starts_with(b"\xff\x4f\xff\x51")
}

pub(super) fn decode(bytes: &[u8]) -> Result<Page> {
    // A lenient decoder would fill a missing end with grey.
    let settings = DecodeSettings { strict: true, ..DecodeSettings::default() };
    let image = Image::new(bytes, &settings).map_err(|error| damaged(NAME, error))?;
    let (width, height) = (image.width(), image.height());
    check_size(width, height)?;
    let colours = image.color_space().num_channels();
    if !matches!(colours, 1 | 3) {
        return Err(unsupported(NAME, format!("{colours} colours")));
    }
    let channels = usize::from(colours) + usize::from(image.has_alpha());
    if u64::from(width) * u64::from(height) * channels as u64 > MAX_SAMPLES {
        let cause = format!("{width}×{height} pixels is too many for a {NAME}; save it as a JPEG");
        return Err(Error::TooLarge(cause));
    }
    let mut context = DecoderContext::default();
    let samples = image.decode(&mut context).map_err(|error| damaged(NAME, error))?.data_u8();
    Page::new(picture::from_samples(NAME, (width, height), channels, samples)?)
}
