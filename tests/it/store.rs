use std::io::{BufRead, BufReader};

use scanmate::{Correction, Edit, Finding, Scanner, Store};

use crate::support::*;

fn sql(desk: &Desk, statements: &str) {
    rusqlite::Connection::open(desk.path("s.db")).unwrap().execute_batch(statements).unwrap();
}

#[test]
fn a_rerun_reads_only_what_is_new() {
    let desk = Desk::with(&["diagram.png", "sheet.jpg", "sheet-de.jpg"]);
    let first = desk.run("diagram.png sheet.jpg --store s.db");
    assert_eq!(desk.run("export s.db").out, first.out);
    // What the store says of a known page is believed, so a change there shows that it was not read.
    sql(&desk, "UPDATE pages SET seen = replace(seen, ' w k ', ' b k ')");
    let second = desk.run("diagram.png sheet.jpg sheet-de.jpg --store s.db -f json");
    assert_eq!(second.json()[0]["fen"], DIAGRAM.replace(" w ", " b "));
    assert_eq!(desk.run("export s.db -f json").out, second.out);
    assert_eq!(second.json().len(), 2);
}

#[test]
fn corrections_survive_a_rescan_with_other_models() {
    let desk = Desk::with(&["diagram.png", "sheet.jpg", "book.png"]);
    let call = "diagram.png sheet.jpg book.png --store s.db -f json";
    desk.run(call);
    let (store, scanner) = (Store::open(&desk.path("s.db")).unwrap(), Scanner::new());
    let ids: Vec<i64> = store.entries().unwrap().iter().map(|entry| entry.id).collect();
    let bare = "4k3/8/8/8/8/8/8/4K3 b - - 0 1";
    store.edit(&scanner, ids[0], &Edit::Position(bare.parse().unwrap(), true)).unwrap();
    for &id in &ids[1..] {
        store.edit(&scanner, id, &Edit::Tag("White".into(), "Morphy, Paul".into())).unwrap();
        store
            .edit(&scanner, id, &Edit::Moves(Correction::Set(32, "Rd7".parse().unwrap())))
            .unwrap();
    }
    sql(&desk, "UPDATE pages SET reader = 'an older model'");
    let found = desk.run(call).json();
    assert_eq!((found.len(), &found[0]["fen"]), (3, &bare.into()));
    for game in &found[1..] {
        assert_eq!(
            (json_sans(game), &game["tags"]["White"]),
            (OPERA.replace("Rd8#", "Rd7"), &"Morphy, Paul".into())
        );
    }
    assert!(
        matches!(store.undo(&scanner, ids[1]).unwrap().finding, Finding::Game(game) if sans(&game.moves) == OPERA)
    );
}

#[test]
fn sheets_split_or_joined_by_hand_stay_so() {
    let desk = Desk::with(&["sheet.jpg", "sheet-de.jpg"]);
    let games = || desk.run("sheet sheet.jpg sheet-de.jpg --store s.db -f json").json().len();
    assert_eq!(games(), 1);
    let (store, scanner) = (Store::open(&desk.path("s.db")).unwrap(), Scanner::new());
    let entry = store.entries().unwrap().remove(0);
    store.split(&scanner, entry.id, &entry.pages[1]).unwrap();
    assert_eq!(games(), 2);
    let parts = store.entries().unwrap();
    store.join(&scanner, parts[0].id, parts[1].id).unwrap();
    assert_eq!((games(), store.entries().unwrap().len()), (1, 1));
}

#[test]
fn a_killed_run_resumes_with_nothing_lost_or_doubled() {
    let desk = Desk::with(&[]);
    let png = std::fs::read(fixture("diagram.png")).unwrap();
    (0..30)
        .for_each(|number| desk.write(&format!("in/{number}.png"), [&png[..], &[number]].concat()));
    let mut child = desk.command("diagram in --store s.db").spawn().unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(desk.run("diagram in --store s.db").out.lines().count(), 30);
    assert_eq!(desk.run("export s.db -f json").out, desk.run("diagram in -f json").out);
}

#[test]
fn a_newer_store_or_another_file_is_refused_untouched() {
    let desk = Desk::with(&["diagram.png", "cmyk.jpg"]);
    desk.run("diagram.png --store s.db");
    sql(&desk, "PRAGMA user_version = 99");
    for (store, cause) in [("s.db", "newer scanmate"), ("cmyk.jpg", "not a database")] {
        let before = std::fs::read(desk.path(store)).unwrap();
        let run = desk.run(&format!("diagram.png --store {store}"));
        assert!(run.code == 1 && run.err.contains(cause), "{}", run.err);
        assert_eq!(std::fs::read(desk.path(store)).unwrap(), before);
    }
}

#[test]
fn a_store_of_format_1_opens_whole() {
    let desk = Desk::with(&[]);
    desk.copy("format-1.db", "s.db");
    let store = Store::open(&desk.path("s.db")).unwrap();
    let entries = store.entries().unwrap();
    assert!(
        matches!(&entries[0].finding, Finding::Diagram(diagram) if diagram.fen.to_string() == DIAGRAM)
    );
    assert!(
        matches!(&entries[1].finding, Finding::Game(game) if game.tags["White"] == "Anderssen" && game.moves.len() == 10)
    );
    assert!(
        matches!(store.undo(&Scanner::new(), entries[1].id).unwrap().finding, Finding::Game(game) if game.moves.len() == 32)
    );
    assert!(store.page(&entries[0].pages[0]).is_ok());
}
