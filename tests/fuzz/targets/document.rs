//! Any bytes as the markup of a web page, an EPUB, a DOCX or an ODT: every game in it is legal.
#![no_main]

use std::io::{Cursor, Write};

use scanmate::{Document, Finding, Scanner};
use zip::CompressionMethod;
use zip::write::SimpleFileOptions;

/// Each format's members. NUL bytes cut the input into their contents.
const MEMBERS: [&[&str]; 3] = [
    &["word/document.xml", "word/styles.xml", "word/numbering.xml", "word/_rels/document.xml.rels"],
    &["content.xml", "styles.xml"],
    &["META-INF/container.xml", "a.opf", "a.xhtml", "a.css"],
];

fn archive(names: &[&str], bytes: &[u8]) -> Vec<u8> {
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in names.iter().zip(bytes.split(|&byte| byte == 0)) {
        archive.start_file(*name, options).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((format, markup)) = bytes.split_first() else { return };
    let file = match MEMBERS.get(usize::from(format % 4)) {
        Some(names) => archive(names, markup),
        None => [b"<html>", markup].concat(),
    };
    let Ok(document) = Document::new(file) else { return };
    let scanner = Scanner::new();
    let pages = (1..=document.page_count()).flat_map(|number| document.page(number));
    let pages: Vec<_> = pages.flat_map(|page| scanner.printed_page(&page)).collect();
    for finding in scanner.book(&pages) {
        if let Finding::Game(game) = finding {
            assert_eq!(game.positions().count(), game.moves.len() + 1, "an illegal move");
        }
    }
});
