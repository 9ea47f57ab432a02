//! Text as people save it: UTF-8, UTF-16 or a Windows code page.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{
    Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252, WINDOWS_1253,
    WINDOWS_1254, WINDOWS_1257,
};

use crate::finding::error::{Error, Result};

/// The most bytes that a text may have.
const MAX_BYTES: usize = 64 << 20;

/// The ways to decode `bytes`, likeliest first.
///
/// There is one, unless the text is in a code page. A score has too few letters to tell code
/// pages apart by language, so the caller keeps the one that reads best as chess.
pub(crate) fn decode_text(bytes: &[u8]) -> Result<impl Iterator<Item = String>> {
    if bytes.is_empty() {
        return Err(Error::Unreadable("the file is empty".into()));
    }
    if bytes.len() > MAX_BYTES {
        return Err(Error::TooLarge(format!(
            "the text is larger than {} MiB; split it",
            MAX_BYTES >> 20
        )));
    }
    let head = &bytes[..bytes.len().min(1 << 16)];
    let encodings =
        match Encoding::for_bom(head).map(|(encoding, _)| encoding).or_else(|| bare_utf16(head)) {
            Some(encoding) => vec![encoding],
            None if head.iter().filter(|&&byte| matches!(byte, 0..9 | 14..26)).count() * 100
                > head.len() =>
            {
                return Err(Error::Unreadable("not a text, a picture or a PDF".into()));
            }
            None if mostly_utf8(bytes) => vec![UTF_8],
            None => {
                let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
                detector.feed(bytes, true);
                vec![
                    detector.guess(None, Utf8Detection::Deny),
                    WINDOWS_1252,
                    WINDOWS_1251,
                    WINDOWS_1250,
                    WINDOWS_1253,
                    WINDOWS_1254,
                    WINDOWS_1257,
                ]
            }
        };
    Ok(encodings.into_iter().map(|encoding| encoding.decode(bytes).0.into_owned()))
}

/// A few stray bytes, as when files were joined, do not make a text a code page.
fn mostly_utf8(bytes: &[u8]) -> bool {
    let (mut sound, mut stray) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().bytes().filter(|byte| !byte.is_ascii()).count();
        stray += chunk.invalid().len();
    }
    sound >= 8 * stray
}

/// Without a byte-order mark, UTF-16 shows in the zero half of each ASCII character.
fn bare_utf16(head: &[u8]) -> Option<&'static Encoding> {
    let zeros = |half: usize| {
        head.chunks_exact(2)
            .filter(|unit| unit[half] == 0 && matches!(unit[1 - half], 9..127))
            .count()
    };
    [(1, UTF_16LE), (0, UTF_16BE)]
        .into_iter()
        .find(|&(half, _)| zeros(half) * 5 > head.len() && zeros(1 - half) * 50 < head.len())
        .map(|(_, encoding)| encoding)
}
