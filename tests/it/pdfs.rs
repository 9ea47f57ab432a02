//! What a PDF may hold besides what it shows.

use std::io::Write;

use scanmate::{Document, Error, Scanner};

use crate::support::*;

fn read(file: &str) -> Run {
    Desk::with(&[]).pipe("book - -f json", file.as_bytes())
}

#[test]
fn only_the_text_that_can_be_seen_is_read() {
    let shown = "BT /F 11 Tf 40 600 Td (1. e4 e5 2. Nf3 Nc6 3. Bb5 a6) Tj ET";
    let other = "(1. d4 d5 2. c4 e6 3. Nc3 Nf6) Tj ET";
    for (entries, hidden) in [
        ("/CropBox[0 0 300 800]", "BT /F 11 Tf 340 600 Td"),
        ("", "BT /F 11 Tf 3 Tr 40 400 Td"),
        ("", "1 g BT /F 11 Tf 40 400 Td"),
        ("", "1 g BT /F 11 Tf 43 600 Td"),
        ("", "/Clear gs BT /F 11 Tf 40 400 Td"),
        ("", "/Clear gs BT /F 11 Tf 43 600 Td"),
        ("", "0 0 9 9 re W n BT /F 11 Tf 40 400 Td"),
    ] {
        let found = read(&pdf(1, entries, &format!("{shown} {hidden} {other}"), &[])).json();
        assert_eq!(
            found.iter().map(json_sans).collect::<Vec<_>>(),
            ["e4 e5 Nf3 Nc6 Bb5 a6"],
            "{hidden}"
        );
    }
}

#[test]
fn a_password_or_a_broken_scan_is_named_as_the_cause() {
    let key = "ab".repeat(32);
    let lock = format!("<</Filter/Standard/V 1/R 2/P -4/O<{key}>/U<{key}>>>");
    let locked = pdf(1, "", "", &[&lock]).replace("/Root", "/Encrypt 5 0 R/ID[<01><01>]/Root");
    let scan = "<</Subtype/Image/Width 9/Height 9/ColorSpace/DeviceGray/BitsPerComponent 8/Filter/DCTDecode/Length 4>>stream\njunk\nendstream";
    let broken = pdf(1, "", "600 0 0 800 0 0 cm /X Do", &[scan]);
    for (file, cause) in [(locked, "protected by a password"), (broken, "cannot be decoded")] {
        let run = read(&file);
        assert!(run.code == 1 && run.err.contains(cause), "{}", run.err);
    }
}

#[test]
fn a_text_that_mentions_a_pdf_is_a_text() {
    let run = Desk::with(&[]).pipe("- -f json", b"{from a %PDF-1.4 file} 1. e4 e5");
    assert_eq!(json_sans(&run.json()[0]), "e4 e5");
}

fn text_of(content: &str) -> String {
    let page = Document::new(pdf(1, "", content, &[]).into_bytes()).unwrap().page(1).unwrap();
    Scanner::new().printed_page(&page).unwrap().text().trim().into()
}

#[test]
fn covered_text_is_not_read_but_white_on_black_is() {
    let line = |moves: &str| format!("BT /F 11 Tf 40 600 Td ({moves}) Tj ET");
    let (old, new) = (line("1. d4 d5 2. c4 e6"), line("1. e4 e5 2. Nf3 Nc6"));
    let patch = "35 596 200 14 re f";
    assert_eq!(text_of(&format!("{old} 1 g {patch} 0 g {new}")), "1. e4 e5 2. Nf3 Nc6");
    assert_eq!(text_of(&format!("{old} {patch} 1 g {new}")), "1. e4 e5 2. Nf3 Nc6");
    assert_eq!(text_of(&format!("{new} q /Clear gs {patch} Q")), "1. e4 e5 2. Nf3 Nc6");
}

#[test]
fn white_text_right_under_the_print_is_not_read() {
    let words = "The game went on as follows for both players";
    let line = |x: f32| format!("BT /F 11 Tf {x} 600 Td ({words}) Tj ET");
    for shift in [0.4, 0.875, 1.5] {
        assert_eq!(text_of(&format!("1 g {} 0 g {}", line(10.0 + shift), line(10.0))), words);
    }
}

#[test]
fn text_that_is_stroked_or_printed_twice_is_read_once_as_bold() {
    let line = |x: f32, y: u32, text: &str| format!("BT /F 11 Tf {x} {y} Td ({text}) Tj ET ");
    let stroked = |y, text| format!("q 2 Tr 0.3 w {} Q ", line(40.0, y, text));
    let twice = |y, text| line(40.0, y, text) + &line(40.3, y, text);
    let shadowed =
        |y, text| format!("0.6 g {} 0 g {}", line(41.0, y - 1, text), line(40.0, y, text));
    let note = line(40.0, 586, "2... d6 3. d4 is a little passive, as all will tell.");
    for bold in [&stroked as &dyn Fn(u32, &'static str) -> String, &twice, &shadowed] {
        let content = bold(600, "1. e4 e5 2. Nf3") + &note + &bold(572, "2... Nc6 3. Bb5 a6");
        assert!(text_of(&content).starts_with("1. e4 e5 2. Nf3\n"), "{}", text_of(&content));
        let found = read(&pdf(1, "", &content, &[])).json();
        assert_eq!(found.iter().map(json_sans).collect::<Vec<_>>(), ["e4 e5 Nf3 Nc6 Bb5 a6"]);
        assert_eq!(found[0]["status"], "sure");
    }
}

#[test]
fn a_page_that_would_never_be_drawn_is_refused_and_the_batch_goes_on() {
    let form = |number: usize| {
        let content = if number == 13 { "0 0 9 9 re f".into() } else { "/X Do ".repeat(10) };
        let head = format!("/BBox[0 0 9 9]/Resources<</XObject<</X {} 0 R>>>>", number + 1);
        format!("<</Subtype/Form{head}/Length {}>>stream\n{content}\nendstream", content.len())
    };
    let forms: Vec<String> = (5..14).map(form).collect();
    let nested = pdf(1, "", "/X Do", &forms.iter().map(String::as_str).collect::<Vec<_>>());

    // Each pair of bytes stands for 128 spaces, and the file for 4 GiB of them.
    let mut packed = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(&b"\x81 ".repeat(32 << 20)).unwrap();
    let packed = hex::encode(packed.finish().unwrap());
    let filters = "/Filter[/ASCIIHexDecode/FlateDecode/RunLengthDecode]";
    let stream = format!(
        "<</Subtype/Form/BBox[0 0 9 9]{filters}/Length {}>>stream\n{packed}\nendstream",
        packed.len()
    );
    let swelling = pdf(1, "", "/X Do", &[&stream]);

    for file in [nested, swelling] {
        let desk = Desk::with(&["diagram.png"]);
        desk.write("a.pdf", file);
        let run = desk.run("diagram a.pdf diagram.png");
        assert_eq!((run.code, run.out.trim(), run.err.lines().count()), (1, DIAGRAM, 1));
        let page = Document::open(desk.path("a.pdf")).and_then(|document| document.page(1));
        assert!(matches!(page, Err(Error::TooLarge(_))), "{page:?}");
    }
}
