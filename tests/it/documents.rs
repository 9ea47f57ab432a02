//! E-books and documents, which are read as books.

use std::io::{Cursor, Write};

use serde_json::Value;
use zip::write::SimpleFileOptions;

use crate::support::*;

/// A paragraph: its runs of text, each bold or not, or else the picture of [`DIAGRAM`].
type Paragraph = Option<&'static [(&'static str, bool)]>;

/// The side line comes first, so only the bold type tells the main line.
const BOOK: [Paragraph; 6] = [
    Some(&[("Tal – Euwe", true)]),
    Some(&[("1. e4 e5 2. N", true), ("f3", true), (" Solid & good.", false)]),
    Some(&[("2... d6 3. d4 is passive. ", false), ("2... Nc6 3. Bb5 a6 1-0", true)]),
    Some(&[("Diagram 7", false)]),
    None,
    Some(&[("1. Rxd7 Rxd7 2. Rd1 Qe6", true)]),
];

fn diagram() -> Vec<u8> {
    std::fs::read(fixture("diagram.png")).unwrap()
}

fn archive(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// `paragraphs` in markup. Each template has `@` for its content.
fn marked_up(paragraphs: &[Paragraph], [paragraph, plain, bold, picture]: [&str; 4]) -> String {
    let run = |&(text, is_bold): &(&str, bool)| {
        if is_bold { bold } else { plain }.replace('@', &text.replace('&', "&amp;"))
    };
    let content = |runs: &Paragraph| {
        runs.map_or(picture.into(), |runs| runs.iter().map(run).collect::<String>())
    };
    paragraphs.iter().map(|runs| paragraph.replace('@', &content(runs))).collect()
}

fn docx(body: &str) -> Vec<u8> {
    let document = format!("<w:document><w:body>{body}</w:body></w:document>");
    let styles = r#"<w:styles><w:style w:styleId="Strong"><w:rPr><w:b/></w:rPr></w:style>
        <w:style w:styleId="Move"><w:basedOn w:val="Strong"/></w:style></w:styles>"#;
    let links = r#"<Relationships><Relationship Id="r1" Target="media/1.png"/></Relationships>"#;
    let numbering = r#"<w:numbering><w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0">
        <w:start w:val="1"/><w:numFmt w:val="decimal"/></w:lvl></w:abstractNum>
        <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>"#;
    archive(&[
        ("[Content_Types].xml", b"<Types/>"),
        ("word/document.xml", document.as_bytes()),
        ("word/styles.xml", styles.as_bytes()),
        ("word/numbering.xml", numbering.as_bytes()),
        ("word/_rels/document.xml.rels", links.as_bytes()),
        ("word/media/1.png", &diagram()),
    ])
}

fn odt(body: &str) -> Vec<u8> {
    let content = format!(
        r#"<office:document-content><style:style style:name="T1">
        <style:text-properties fo:font-weight="bold"/></style:style><text:list-style style:name="L1">
        <text:list-level-style-number style:num-format="1"/></text:list-style>
        <office:body><office:text>{body}</office:text></office:body></office:document-content>"#
    );
    archive(&[("content.xml", content.as_bytes()), ("Pictures/1.png", &diagram())])
}

/// The chapters are stored in the opposite order to that in which they are read.
fn epub(first: &str, second: &str) -> Vec<u8> {
    let chapter = |body: &str| {
        format!(
            r#"<html><head><title/><link rel="stylesheet" href="../a.css"/></head><body>{body}</body></html>"#
        )
    };
    let package = r#"<package><manifest><item id="a" href="text/a.xhtml"/><item id="b" href="text/b.xhtml"/>
        </manifest><spine><itemref idref="b"/><itemref idref="a"/></spine></package>"#;
    archive(&[
        (
            "META-INF/container.xml",
            br#"<container><rootfile full-path="book/all.opf"/></container>"#,
        ),
        ("book/all.opf", package.as_bytes()),
        ("book/a.css", b"span.main { font-weight: 700 }"),
        ("book/text/a.xhtml", chapter(second).as_bytes()),
        ("book/text/b.xhtml", chapter(first).as_bytes()),
        ("book/a board.png", &diagram()),
    ])
}

fn main_lines(findings: &[Value]) -> Vec<String> {
    findings.iter().map(json_sans).collect()
}

#[test]
fn each_format_gives_its_text_bold_and_pictures_in_order() {
    let desk = Desk::with(&[]);
    let web = ["<p>@", "@", "<b>@</b>", "<img src=art/1.png>"];
    desk.write("a.html", format!("<!DOCTYPE html>{}", marked_up(&BOOK, web)));
    desk.write("art/1.png", diagram());
    let chapter = ["<p>@</p>", "@", "<span class='main'>@</span>", "<img src='../a%20board.png'/>"];
    desk.write("a.epub", epub(&marked_up(&BOOK[..2], chapter), &marked_up(&BOOK[2..], chapter)));
    let word = [
        "<w:p>@</w:p>",
        "<w:r><w:t>@</w:t></w:r>",
        "<w:r><w:rPr><w:rStyle w:val='Move'/></w:rPr><w:t>@</w:t></w:r>",
        "<w:r><w:drawing><a:blip r:embed='r1'/></w:drawing></w:r>",
    ];
    desk.write("a.docx", docx(&marked_up(&BOOK, word)));
    let open = [
        "<text:p>@</text:p>",
        "@",
        "<text:span text:style-name='T1'>@</text:span>",
        "<draw:frame><draw:image xlink:href='Pictures/1.png'/></draw:frame>",
    ];
    desk.write("a.odt", odt(&marked_up(&BOOK, open)));
    for call in ["a.html", "book a.epub", "a.docx", "text a.odt"] {
        let run = desk.run(&format!("{call} -f json"));
        let found = run.json();
        assert_eq!((run.code, run.err.as_str()), (0, ""), "{call}");
        assert_eq!(main_lines(&found), ["e4 e5 Nf3 Nc6 Bb5 a6", "Rxd7 Rxd7 Rd1 Qe6"], "{call}");
        assert_eq!(json_sans(&found[0]["moves"][3]["variations"][0]), "d6 d4", "{call}");
        assert_eq!(found[0]["moves"][2]["comment"], "Solid & good.", "{call}");
        assert_eq!(found[0]["tags"]["White"], "Tal", "{call}");
        assert_eq!(found[1]["start"].as_str().unwrap()[..40], DIAGRAM[..40], "{call}");
    }
    let boards = desk.run("diagram a.docx -f json");
    assert_eq!((&boards.json()[0]["number"], boards.err.as_str()), (&7.into(), ""));
}

#[test]
fn moves_in_numbered_lists_and_tables_keep_their_numbers() {
    let moves = ["e4 e5", "Nf3 Nc6", "Bb5 a6"];
    let each = |template: &str| moves.map(|pair| template.replace('@', pair)).concat();
    let rows = moves.iter().zip(1..).map(|(pair, number)| {
        format!("<tr><td><p>{number}.<td><p>{}", pair.replace(' ', "<td><p>"))
    });
    let item =
        "<w:p><w:pPr><w:numPr><w:numId w:val='1'/></w:numPr></w:pPr><w:r><w:t>@</w:t></w:r></w:p>";
    let items = each("<text:list-item><text:p>@</text:p></text:list-item>");
    let desk = Desk::with(&[]);
    desk.write("in/1.html", format!("<html><ol>{}</ol>", each("<li>@")));
    desk.write("in/2.htm", format!("<html><table>{}</table>", rows.collect::<String>()));
    desk.write("in/3.docx", docx(&each(item)));
    desk.write("in/4.odt", odt(&format!("<text:list text:style-name='L1'>{items}</text:list>")));
    assert_eq!(main_lines(&desk.run("in -f json").json()), ["e4 e5 Nf3 Nc6 Bb5 a6"; 4]);
}

#[test]
fn figurines_that_are_pictures_are_told_by_legality() {
    let desk = Desk::with(&[]);
    let mut score = String::new();
    let moves = "e4 e5 Nf3 Nc6 Bb5 Nf6 O-O Nxe4 d4 Nd6 Bxc6 dxc6 dxe5 Nf5 Qxd8+";
    for (index, san) in moves.split(' ').enumerate() {
        if index % 2 == 0 {
            score += &format!("{}. ", index / 2 + 1);
        }
        score += &match san.split_at(1) {
            (piece @ ("N" | "B" | "R" | "Q"), rest) => {
                picture("diagram.png")
                    .thumbnail(20, 20)
                    .save(desk.path(&format!("{piece}.png")))
                    .unwrap();
                format!("<img src={piece}.png>{rest} ")
            }
            _ => format!("{san} "),
        };
    }
    desk.write("a.html", format!("<html>{score}"));
    assert_eq!(main_lines(&desk.run("a.html -f json").json()), [moves]);
}

#[test]
fn captions_go_to_the_side_on_which_the_series_has_them() {
    let (board, desk) = ("<p><img src=diagram.png>", Desk::with(&["diagram.png"]));
    let (first, second) = ("<p>1<p>Black to move", "<p>2<p>White to move");
    for body in [
        format!("{first}{board}{second}{board}"),
        format!("{board}{first}{board}{second}"),
        format!("<p>1{board}<p>Black to move<p>2{board}<p>White to move"),
    ] {
        desk.write("a.html", format!("<html>{body}"));
        let said = |found: &Value| {
            format!("{} {}", found["number"], found["fen"].as_str().unwrap().contains(" w "))
        };
        let found = desk.run("diagram a.html -f json").json();
        assert_eq!(found.iter().map(said).collect::<Vec<_>>(), ["1 false", "2 true"], "{body}");
    }
}

#[test]
fn a_picture_out_of_reach_is_named_and_the_text_is_read() {
    let desk = Desk::with(&["diagram.png"]);
    for (link, cause) in [
        ("../diagram.png", "../diagram.png is missing"),
        ("https://a.invalid/b.png", "not fetched"),
    ] {
        desk.write("in/a.html", format!("<html><p>1. e4 e5 2. Nf3 Nc6 3. Bb5 a6<img src={link}>"));
        let run = desk.run("in -f fen");
        assert_eq!((run.code, run.out.lines().count()), (1, 1), "{}", run.err);
        assert!(run.err.contains(cause), "{}", run.err);
    }
}

#[test]
fn a_comic_book_archive_and_a_djvu_are_scans() {
    let desk = Desk::with(&["diagram.djvu"]);
    let page = std::fs::read(fixture("book.png")).unwrap();
    desk.write("a.cbz", archive(&[("10.png", &diagram()), ("9.png", &page), ("a.xml", b"<a/>")]));
    let found = desk.run("a.cbz -f json").json();
    assert_eq!(
        (json_sans(&found[0]).as_str(), &found[0]["sources"][0]["page"]),
        (OPERA, &1.into())
    );
    if cfg!(feature = "djvu") {
        assert_eq!(desk.run("diagram diagram.djvu").out.trim(), DIAGRAM);
    }
}

#[test]
fn a_damaged_locked_or_endless_document_costs_one_line() {
    let desk = Desk::with(&[]);
    desk.write("in/1.docx", &docx("")[..200]);
    desk.write("in/2.docx", docx("<w:p>"));
    desk.write("in/3.docx", docx(&" ".repeat(65 << 20)));
    let lock = b"<manifest><encryption-data/></manifest>";
    desk.write("in/4.odt", archive(&[("content.xml", b"?"), ("META-INF/manifest.xml", lock)]));
    desk.write("in/5.html", format!("<html>{}1. e4 e5 2. Nf3 Nc6", "<div>".repeat(100_000)));
    let run = desk.run("in -f fen");
    let causes = ["ends early", "XML is damaged", "64 MiB of markup", "password"];
    assert_eq!((run.err.lines().count(), run.out.lines().count()), (4, 1), "{}", run.err);
    assert!(run.err.lines().zip(causes).all(|(line, cause)| line.contains(cause)), "{}", run.err);
}

#[test]
fn solutions_in_a_second_file_find_their_puzzles() {
    let desk = Desk::with(&["diagram.png", "typeset.pdf"]);
    desk.write("puzzles.html", "<html><p>Diagram 1<p><img src=diagram.png><p>White to move");
    let solution = "Solutions\n\nDiagram 1\n1. Rxd7 Rxd7 2. Rd1 Qe6 3. Bxd7+ Nxd7\n";
    desk.write("answers.txt", solution);
    for files in ["puzzles.html answers.txt", "answers.txt puzzles.html"] {
        let found = desk.run(&format!("book {files} -f json")).json();
        assert_eq!(main_lines(&found), ["Rxd7 Rxd7 Rd1 Qe6 Bxd7+ Nxd7"], "{files}");
    }
    let apart = ["puzzles.html", "typeset.pdf"].map(|name| desk.run(&format!("book {name}")).out);
    assert_eq!(desk.run("book puzzles.html typeset.pdf").out, apart.concat());
}
