//! Text as people save it: UTF-8, a code page, or UTF-16 with a byte-order mark.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{
    Encoding, UTF_8, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252, WINDOWS_1253, WINDOWS_1254,
    WINDOWS_1257,
};

use super::limits::MAX_TEXT_BYTES;
use crate::finding::error::{Error, Result};

/// The code pages in which piece letters are written.
const CODE_PAGES: [&Encoding; 6] =
    [WINDOWS_1252, WINDOWS_1251, WINDOWS_1250, WINDOWS_1253, WINDOWS_1254, WINDOWS_1257];

/// Refuses a file that starts with `head`, if it is empty or binary.
pub(crate) fn check_text(head: &[u8]) -> Result<()> {
    if head.is_empty() {
        return Err(Error::Unreadable("the file is empty".into()));
    }
    let control_bytes = head.iter().filter(|byte| matches!(byte, 0..9 | 14..26)).count();
    if Encoding::for_bom(head).is_none() && 100 * control_bytes > head.len() {
        let cause = "not a text, a picture or a PDF; if it is a text, save it as UTF-8";
        return Err(Error::Unreadable(cause.into()));
    }
    Ok(())
}

/// The ways to decode `bytes`, likeliest first.
///
/// There is one, unless the text is in a code page. The detector goes by words, and takes a bare
/// Russian or Greek score for Western text, so the caller keeps the one that reads best as chess.
pub(crate) fn decode_text(bytes: &[u8]) -> Result<impl Iterator<Item = String>> {
    if bytes.len() > MAX_TEXT_BYTES {
        let limit = MAX_TEXT_BYTES >> 20;
        return Err(Error::TooLarge(format!("the text is larger than {limit} MiB; split it")));
    }
    check_text(bytes)?;
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let guess = detector.guess(None, Utf8Detection::Allow);
    let mut encodings = vec![guess];
    if guess != UTF_8 && Encoding::for_bom(bytes).is_none() {
        encodings.extend(CODE_PAGES.into_iter().filter(|&page| page != guess));
    }
    // A byte-order mark overrules the encoding that is asked for.
    Ok(encodings.into_iter().map(|encoding| encoding.decode(bytes).0.into_owned()))
}
