//! The pictures of a HEIC.
//!
//! The decoder gives only the primary picture. So each other one is shown to it in a copy of the
//! file that names that one as primary.

use std::sync::Arc;

use heic_rs::boxes::BoxIter;
use heic_rs::meta::Meta;
use heic_rs::meta::iref::RefKind;
use heic_rs::{DecodeOptions, PixelLayout};
use image::metadata::Orientation;

use super::limits::check_size;
use super::page::Page;
use super::picture::{self, damaged};
use crate::finding::error::Result;

const NAME: &str = "HEIC";

pub(super) fn is_heic(bytes: &[u8]) -> bool {
    bytes.get(4..8) == Some(b"ftyp")
        && matches!(bytes.get(8..11), Some(b"hei" | b"hev" | b"mif" | b"msf"))
}

pub(super) struct Pages {
    bytes: Arc<Vec<u8>>,
    /// The item of each picture, the primary one first.
    items: Vec<u32>,
}

impl Pages {
    pub fn new(bytes: Arc<Vec<u8>>) -> Result<Self> {
        let meta = heic_rs::meta::parse(&bytes).map_err(|error| damaged(NAME, error))?;
        let mut items = vec![meta.primary];
        for item in &meta.items {
            let is_picture = (item.is_hevc() || item.is_grid()) && !item.hidden;
            if is_picture && item.id != meta.primary && !serves_another(&meta, item.id) {
                items.push(item.id);
            }
        }
        Ok(Self { bytes, items })
    }

    pub fn count(&self) -> usize {
        self.items.len()
    }

    pub fn decode(&self, index: usize) -> Result<Page> {
        if index == 0 {
            return decode_primary(&self.bytes);
        }
        let copy = with_primary(&self.bytes, self.items[index]);
        decode_primary(&copy.ok_or_else(|| damaged(NAME, "it names no primary picture"))?)
    }
}

/// Whether an item is a tile, a thumbnail, or a map of depth or alpha.
fn serves_another(meta: &Meta, item: u32) -> bool {
    meta.refs.iter().any(|reference| match reference.kind {
        RefKind::Dimg => reference.to.contains(&item),
        RefKind::Thmb | RefKind::Auxl => reference.from == item,
        _ => false,
    })
}

fn with_primary(bytes: &[u8], item: u32) -> Option<Vec<u8>> {
    /// Both boxes begin with their version and flags.
    const VERSION_AND_FLAGS: usize = 4;
    let meta = BoxIter::new(bytes).find(b"meta").ok()??;
    let primary = BoxIter::new(meta.payload.get(VERSION_AND_FLAGS..)?).find(b"pitm").ok()??;
    // The item's number has two bytes or four.
    let number = primary.payload.get(VERSION_AND_FLAGS..)?;
    let start = bytes.element_offset(number.first()?)?;
    let new_number = item.to_be_bytes();
    let new_number = &new_number[new_number.len().checked_sub(number.len())?..];
    Some([&bytes[..start], new_number, &bytes[start + number.len()..]].concat())
}

fn decode_primary(bytes: &[u8]) -> Result<Page> {
    let info = heic_rs::probe(bytes).map_err(|error| damaged(NAME, error))?;
    check_size(info.width, info.height)?;
    let layout = if info.has_alpha { PixelLayout::Rgba8 } else { PixelLayout::Rgb8 };
    let image = heic_rs::decode(bytes, &DecodeOptions::default().with_layout(layout))
        .map_err(|error| damaged(NAME, error))?;
    let size = (image.width, image.height);
    let mut picture = picture::from_samples(NAME, size, layout.channels(), image.data)?;
    // The decoder mirrors about the other axis than ISO 23008-12:2022 and libheif do.
    if info.mirror.is_some() {
        picture.apply_orientation(Orientation::Rotate180);
    }
    Page::new(picture)
}
