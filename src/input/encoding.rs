//! Text as people save it: UTF-8, a code page, or UTF-16 with a byte-order mark.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use super::limits::MAX_TEXT_BYTES;
use crate::finding::error::{Error, Result};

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

pub(crate) fn decode_text(bytes: &[u8]) -> Result<String> {
    if bytes.len() > MAX_TEXT_BYTES {
        let limit = MAX_TEXT_BYTES >> 20;
        return Err(Error::TooLarge(format!("the text is larger than {limit} MiB; split it")));
    }
    check_text(bytes)?;
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A byte-order mark overrules the guess.
    let (text, ..) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    Ok(text.into_owned())
}
