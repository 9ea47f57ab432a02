use std::io::{Cursor, Write};

use scanmate::image::imageops::FilterType;
use serde_json::Value;
use zip::write::SimpleFileOptions;

use crate::support::*;

fn files(finding: &Value) -> String {
    let mut names: Vec<&str> = finding["sources"]
        .as_array()
        .unwrap()
        .iter()
        .map(|source| source["file"].as_str().unwrap())
        .collect();
    names.sort_unstable();
    format!("{} {}", finding["type"].as_str().unwrap(), names.join(" "))
}

#[test]
fn a_mixed_folder_is_sorted_grouped_and_kept_in_natural_order() {
    let desk = Desk::with(&[]);
    for (fixture, name) in [
        ("long-2.jpg", "1.jpg"),
        ("diagram.png", "2.png"),
        ("sheet.jpg", "3.jpg"),
        ("book.png", "4.png"),
        ("long-1.jpg", "10.jpg"),
        ("sheet-de.jpg", "sub/11.jpg"),
        ("diagram.png", "._2.png"),
    ] {
        desk.copy(fixture, &format!("in/{name}"));
    }
    desk.write("in/5.txt", "1. d4 d5");
    desk.write("in/clip.mov", [0; 64]);
    let run = desk.run("in -f json --jobs 3");
    assert_eq!((run.code, run.err.as_str()), (0, ""));
    assert_eq!(
        run.json().iter().map(files).collect::<Vec<_>>(),
        [
            "game in/1.jpg in/10.jpg",
            "diagram in/2.png",
            "game in/3.jpg in/sub/11.jpg",
            "game in/4.png",
            "game in/5.txt"
        ]
    );
    assert_eq!(desk.run("in -f json --jobs 1").out, run.out);
    assert!(desk.run("in -o all.pgn").err.lines().last().unwrap().contains("1 diagram, 4 games"));
}

#[test]
fn archives_are_walked() {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for name in ["p10.png", "__MACOSX/p2.png", "p2.png"] {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(&std::fs::read(fixture("diagram.png")).unwrap()).unwrap();
    }
    let desk = Desk::with(&[]);
    desk.write("in.zip", archive.finish().unwrap().into_inner());
    assert_eq!(
        desk.run("in.zip -f json").json().iter().map(files).collect::<Vec<_>>(),
        ["diagram in.zip/p2.png", "diagram in.zip/p10.png"]
    );
}

#[test]
fn shares_of_a_list_add_up_to_the_whole_run() {
    let desk = Desk::with(&["diagram.png", "cmyk.jpg", "puzzles.tif"]);
    let shares = ["diagram.png\ncmyk.jpg\n", "puzzles.tif\0"]
        .map(|list| desk.pipe("diagram --files-from - -f json", list.as_bytes()).out);
    assert_eq!(shares.concat(), desk.run("diagram diagram.png cmyk.jpg puzzles.tif -f json").out);
    assert_eq!(shares.concat().lines().count(), 4);
}

#[test]
fn a_blurred_photo_gets_advice() {
    let desk = Desk::with(&[]);
    picture("sheet.jpg").fast_blur(14.0).save(desk.path("blurred.png")).unwrap();
    let run = desk.run("blurred.png");
    assert!(run.code == 1 && run.err.contains("blurred; hold still"), "{}", run.err);
}

#[test]
fn every_file_that_could_hold_chess_is_read_or_named() {
    let desk = Desk::with(&[]);
    let named = ["a.avif", "b.doc", "c.mobi", "d.cbr", "e.cbh", "f.fen", "g.xlsx", "h.svg"];
    for name in named {
        desk.write(&format!("in/{name}"), "?");
    }
    desk.write("in/notes", "1. e4 e5 2. Nf3 Nc6");
    desk.write("in/tune.mp3", [0; 64]);
    let run = desk.run("in -f json");
    assert_eq!(json_sans(run.json().last().unwrap()), "e4 e5 Nf3 Nc6");
    assert_eq!(run.err.lines().count(), named.len(), "{}", run.err);
    assert!(run.err.lines().zip(named).all(|(line, name)| line.contains(name)), "{}", run.err);
    assert!(run.err.contains("a.avif: AVIF is not read; convert it"), "{}", run.err);
}

#[test]
fn a_jpeg_without_its_end_marker_is_read() {
    let (desk, jpeg) = (Desk::with(&[]), std::fs::read(fixture("cmyk.jpg")).unwrap());
    assert_eq!(desk.pipe("diagram -", &jpeg[..jpeg.len() - 2]).out.trim(), DIAGRAM);
}

#[test]
fn each_picture_of_a_heic_is_read() {
    assert_eq!(
        Desk::with(&["two.heic"]).run("diagram two.heic").out,
        format!("{DIAGRAM}\n").repeat(2)
    );
}

#[test]
fn a_few_moves_beside_a_large_board_are_kept_and_tell_the_side_to_move() {
    let content = "BT /F 14 Tf 100 330 Td (1... Qb4 2. Bxf6 gxf6 3. Qxb4) Tj ET";
    let page = scanmate::Document::new(pdf(1, "", content, &[]).into_bytes()).unwrap().page(1);
    let mut page = page.unwrap().picture().resize(900, 1200, FilterType::Triangle);
    let board = picture("diagram.png").resize(560, 560, FilterType::Triangle);
    scanmate::image::imageops::overlay(&mut page, &board, 140, 50);
    let desk = Desk::with(&[]);
    page.save(desk.path("a.png")).unwrap();
    let [any, book, diagram] =
        ["", "book", "diagram"].map(|verb| desk.run(&format!("{verb} a.png -f json")).json());
    assert_eq!((json_sans(&any[0]).as_str(), &any), ("Qb4 Bxf6 gxf6 Qxb4", &book));
    assert_eq!(any[0]["start"], diagram[0]["fen"]);
    assert_eq!(diagram[0]["turn_from"], "moves");
}
