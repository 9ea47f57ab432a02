//! The text of a PDF page. A line that is stroked or printed twice reads as it does when plain, and
//! text that is white, transparent or covered changes nothing. Any other content only must not crash.
#![no_main]

use scanmate::{Document, Scanner};

/// What a page with this `content` says. It is a narrow strip, which is quick to draw.
fn text(content: &[u8]) -> Option<String> {
    let head = "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
        2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj
        3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 30]/Contents 4 0 R/Resources<<
        /Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>/ExtGState<</Clear<</ca 0>>>>>>>>endobj";
    let head = format!("{head}\n4 0 obj<</Length {}>>stream\n", content.len());
    let file = [head.as_bytes(), content, b"\nendstream endobj\ntrailer<</Root 1 0 R>>"].concat();
    let scanner = Scanner::new();
    let page = scanner.printed_page(&Document::new(file).ok()?.page(1).ok()?).ok()?;
    scanner.book(std::slice::from_ref(&page));
    Some(page.text().into())
}

fn line(x: f32, words: &[u8]) -> String {
    let is_plain = |byte: &&u8| byte.is_ascii_alphanumeric() || b" .+-".contains(byte);
    let words: String =
        words.iter().filter(is_plain).take(40).map(|&byte| char::from(byte)).collect();
    // The first words keep the text layer from being taken for one of mere signs.
    format!("BT /F 11 Tf {x} 10 Td (The game went on as follows for both players {words}) Tj ET ")
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [trick, shift, rest @ ..] = bytes else { return };
    let (shown, hidden) = rest.split_at(rest.len() / 2);
    let plain = line(10.0, shown);
    let hidden = line(10.0 + f32::from(*shift) / 8.0, hidden);
    let content = match trick % 8 {
        0 => format!("2 Tr 0.3 w {plain}"),
        1 => plain.clone() + &line(10.0 + f32::from(*shift) / 400.0, shown),
        2 => format!("1 g {hidden} 0 g {plain}"),
        3 => format!("{plain} /Clear gs {hidden}"),
        4 => format!("{hidden} 1 g 0 0 600 30 re f 0 g {plain}"),
        _ => return drop(text(rest)),
    };
    assert_eq!(text(content.as_bytes()), Some(text(plain.as_bytes()).unwrap()));
});
