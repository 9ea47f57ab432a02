use std::io::{Cursor, Write};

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
