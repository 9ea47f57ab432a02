//! Measures what a PDF's stream unpacks to, before the renderer unpacks it without any limit.

use std::borrow::Cow;
use std::io::{self, Read};

use flate2::read::DeflateDecoder;
use hayro::hayro_syntax::Filter;
use hayro::hayro_syntax::object::{FromBytes, Stream};
use memchr::memmem;
use weezl::BitOrder;

use crate::finding::error::{Error, Result};

/// The most that a stream other than a picture may unpack to. The largest fonts have half of it.
pub(super) const MAX_STREAM_BYTES: usize = 64 << 20;
/// The same for a picture: A3 in colour at 800 dots an inch. Drawing it takes three times as much.
pub(super) const MAX_PICTURE_BYTES: usize = 400 << 20;

/// Refuses a stream that unpacks to more than `limit` bytes.
pub(super) fn check(stream: &Stream, limit: usize) -> Result<()> {
    let too_large =
        || Error::TooLarge(format!("a stream in the PDF unpacks to more than {} MiB", limit >> 20));
    let filters = stream.filters();
    let mut data = stream.raw_data();
    for (index, &filter) in filters.iter().enumerate() {
        let at_most =
            filters[index..].iter().copied().map(growth).fold(data.len(), usize::saturating_mul);
        if at_most <= limit {
            return Ok(());
        }
        let is_last = filters[index + 1..].iter().all(|&later| growth(later) == 1);
        let mut sink = Sink { kept: (!is_last).then(Vec::new), room: limit };
        unpack(filter, &data, &mut sink);
        if sink.room == 0 {
            return Err(too_large());
        }
        data = Cow::Owned(sink.kept.unwrap_or_default());
    }
    Ok(())
}

/// Checks the streams that are unpacked as soon as a PDF is opened: those of objects and of offsets.
pub(super) fn check_structure(pdf: &[u8]) -> Result<()> {
    let mut start = 0;
    for end in memmem::find_iter(pdf, b"endstream") {
        let since_last = &pdf[start..end];
        let dictionary = memmem::find(since_last, b"stream")
            .and_then(|keyword| memmem::rfind(&since_last[..keyword], b"obj"))
            .map(|keyword| pdf[start + keyword + b"obj".len()..].trim_ascii_start());
        if let Some(stream) = dictionary.and_then(Stream::from_bytes)
            && (stream.dict().contains_key(b"First") || stream.dict().contains_key(b"W"))
        {
            check(&stream, MAX_STREAM_BYTES)?;
        }
        start = end + b"endstream".len();
    }
    Ok(())
}

/// The most bytes that a filter can make of one. The decoders of pictures are held to a size in pixels.
fn growth(filter: Filter) -> usize {
    match filter {
        Filter::FlateDecode => 1032,
        Filter::LzwDecode => 4096,
        Filter::RunLengthDecode => 64,
        Filter::Ascii85Decode => 4,
        _ => 1,
    }
}

/// Unpacks until `data` ends or is damaged, or the `sink` is full.
fn unpack(filter: Filter, data: &[u8], sink: &mut Sink) {
    let _ = match filter {
        Filter::FlateDecode => {
            // Like the renderer, this takes the data with or without zlib's two bytes of header.
            let has_header = data.first().is_some_and(|method| method & 0x0F == 8);
            let packed = if has_header { data.get(2..).unwrap_or_default() } else { data };
            io::copy(&mut DeflateDecoder::new(packed), sink).map(drop)
        }
        Filter::LzwDecode => {
            let mut decoder = weezl::decode::Decoder::with_tiff_size_switch(BitOrder::Msb, 8);
            decoder.into_stream(sink).decode_all(data).status
        }
        Filter::RunLengthDecode => unpack_runs(data, sink),
        Filter::Ascii85Decode => decode_ascii("ASCII85Decode", data, sink),
        Filter::AsciiHexDecode => decode_ascii("ASCIIHexDecode", data, sink),
        _ => io::copy(&mut &data[..], sink).map(drop),
    };
}

fn unpack_runs(mut data: &[u8], sink: &mut Sink) -> io::Result<()> {
    while let [length, first, ..] = *data {
        data = &data[1..];
        match u64::from(length) {
            length @ ..128 => io::copy(&mut (&mut data).take(length + 1), sink)?,
            128 => break,
            length => {
                data = &data[1..];
                io::copy(&mut io::repeat(first).take(257 - length), sink)?
            }
        };
    }
    Ok(())
}

/// These filters hardly enlarge anything, so the renderer's own decoder can be trusted with them.
fn decode_ascii(filter: &str, data: &[u8], sink: &mut Sink) -> io::Result<()> {
    let head = format!("<</Filter/{filter}/Length {}>>stream\n", data.len());
    let alone = [head.as_bytes(), data, b"\nendstream"].concat();
    let decoded = Stream::from_bytes(&alone).and_then(|stream| stream.decoded().ok());
    io::Write::write_all(sink, &decoded.unwrap_or_default())
}

/// Takes bytes for as long as it has room, and keeps them only if a further filter needs them.
struct Sink {
    kept: Option<Vec<u8>>,
    room: usize,
}

impl io::Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let taken = &bytes[..bytes.len().min(self.room)];
        self.room -= taken.len();
        if let Some(kept) = &mut self.kept {
            kept.extend_from_slice(taken);
        }
        Ok(taken.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
