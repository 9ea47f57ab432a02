use std::io::{BufRead, BufReader};

use scanmate::{Batch, Correction, Edit, Finding, Input, Scanner, Status, Store};
use serde_json::Value;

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

#[test]
fn edits_follow_their_finding_when_a_rescan_finds_another_before_it() {
    let desk = Desk::with(&[]);
    desk.write("two.txt", "1. e4 e5 2. Nf3 1-0\n\n1. d4 d5 2. c4 0-1");
    desk.run("two.txt --store s.db");
    // As if an earlier version had missed the first game, and seen a third.
    sql(
        &desk,
        "UPDATE entries SET ordinal = 2 WHERE id = 1; UPDATE entries SET ordinal = 0 WHERE id = 2",
    );
    let store = Store::open(&desk.path("s.db")).unwrap();
    store.edit(&Scanner::new(), 2, &Edit::Tag("White".into(), "Euwe".into())).unwrap();
    let found = desk.run("two.txt --store s.db -f json").json();
    assert_eq!([0, 1].map(|at| found[at]["tags"]["White"].as_str()), [None, Some("Euwe")]);
    assert_eq!(store.entries().unwrap().len(), 2);
}

#[test]
fn flipping_a_board_keeps_its_doubts() {
    let desk = Desk::with(&["diagram.png"]);
    desk.run("diagram.png --store s.db");
    sql(
        &desk,
        r#"UPDATE entries SET current = json_set(current, '$.doubts', json('[{"square":"a1","candidates":[]}]'))"#,
    );
    let flipped = "R3RK2/PPP2PPP/6Q1/3P4/1B1p2B1/2n5/pppqn2p/r1bkr3 w - - 0 1".parse().unwrap();
    let store = Store::open(&desk.path("s.db")).unwrap();
    let entry = store.edit(&Scanner::new(), 1, &Edit::Position(flipped, false)).unwrap();
    let Finding::Diagram(diagram) = entry.finding else { panic!("no diagram") };
    assert_eq!(
        (diagram.status, diagram.doubts[0].square.to_string()),
        (Status::Check, "h8".into())
    );
}

#[test]
fn a_later_page_of_the_same_name_reopens_an_approved_game() {
    let desk = Desk::with(&[]);
    let (store, scanner) = (Store::open(&desk.path("s.db")).unwrap(), Scanner::new());
    let upload = |name: &str| {
        let mut batch = Batch::new(&scanner);
        batch.store = Some(&store);
        batch
            .run(&[Input::bytes("image.jpg", std::fs::read(fixture(name)).unwrap())], |_| Ok(()))
            .unwrap();
        store.entries().unwrap().remove(0)
    };
    store.edit(&scanner, upload("long-1.jpg").id, &Edit::Approve).unwrap();
    let entry = upload("long-2.jpg");
    assert_ne!(entry.pages[0], entry.pages[1]);
    assert!(matches!(entry.finding, Finding::Game(game) if sans(&game.moves) == IMMORTAL));
}

#[test]
fn the_deepest_variations_come_back_and_an_export_changes_nothing() {
    let desk = Desk::with(&[]);
    desk.write("deep.txt", format!("1. e4 {}{} e5", "(1. d4 $1 ".repeat(99), ")".repeat(99)));
    let scanned = desk.run("deep.txt --store file:s.db").out;
    let before = std::fs::read(desk.path("file:s.db")).unwrap();
    assert!(scanned.contains("d4") && desk.run("export file:s.db").out == scanned);
    assert_eq!(std::fs::read(desk.path("file:s.db")).unwrap(), before);
    desk.write("empty.db", "");
    assert_eq!((desk.run("export empty.db").code, desk.read("empty.db").len()), (1, 0));
}

/// A store of some of the fixtures' scoresheets.
struct Club(Desk, Store, Scanner);

impl Club {
    fn with(names: &str) -> Self {
        let desk = Desk::with(&["long-1.jpg", "long-2.jpg", "sheet.jpg", "sheet-de.jpg"]);
        desk.run(&format!("sheet {names} --store s.db"));
        let store = Store::open(&desk.path("s.db")).unwrap();
        Self(desk, store, Scanner::new())
    }

    fn set(&self, id: i64, ply: usize, san: &str) {
        self.1.edit(&self.2, id, &Edit::Moves(Correction::Set(ply, san.parse().unwrap()))).unwrap();
    }

    fn game(&self, id: i64) -> scanmate::Game {
        let Finding::Game(game) = self.1.entry(id).unwrap().finding else { panic!("no game") };
        game
    }
}

#[test]
fn edits_on_one_page_do_not_bind_the_game_that_another_completes() {
    for (first, later, ply, san) in
        [("long-1.jpg", "long-2.jpg", 2, "f4"), ("long-2.jpg", "long-1.jpg", 0, "a3")]
    {
        let club = Club::with(first);
        club.1.edit(&club.2, 1, &Edit::Approve).unwrap();
        club.set(1, ply, san);
        club.0.run(&format!("sheet {later} --store s.db"));
        assert_eq!(sans(&club.game(1).moves), IMMORTAL, "{first}");
    }
}

#[test]
fn a_split_leaves_the_edits_with_the_start_and_no_moves_of_the_other_page() {
    for page in 0..2 {
        let club = Club::with("long-1.jpg long-2.jpg");
        club.1.edit(&club.2, 1, &Edit::Tag("White".into(), "Anderssen".into())).unwrap();
        let entry = club.1.edit(&club.2, 1, &Edit::Approve).unwrap();
        club.1.split(&club.2, 1, &entry.pages[page]).unwrap();
        let game = club.game(1);
        assert_eq!((game.moves.len(), game.tags["White"].as_str()), (32, "Anderssen"));
    }
}

#[test]
fn a_join_keeps_the_corrections_of_both_unless_they_clash() {
    let club = Club::with("sheet.jpg sheet-de.jpg");
    club.1.split(&club.2, 1, &club.1.entry(1).unwrap().pages[1]).unwrap();
    club.set(1, 32, "Rd7");
    club.set(2, 32, "Rd6");
    assert!(club.1.join(&club.2, 1, 2).unwrap_err().to_string().contains("undo either"));
    club.1.undo(&club.2, 2).unwrap();
    [(0, "e4"), (1, "e5")].into_iter().for_each(|(ply, san)| club.set(2, ply, san));
    let joined = club.1.join(&club.2, 1, 2).unwrap().id;
    assert_eq!(sans(&club.game(joined).moves), OPERA.replace("Rd8#", "Rd7"));
}

#[test]
fn a_sheet_outlives_another_reader_and_follows_new_corners() {
    let club = Club::with("sheet.jpg");
    club.0.run("diagram sheet.jpg --store s.db");
    club.set(1, 0, "e4");
    let (page, corners) =
        (&club.1.entry(1).unwrap().pages[0], [[75, 225], [536, 229], [538, 773], [78, 761]]);
    club.1.add_sheet(&club.2, page, &corners).unwrap();
    assert!(club.game(1).moves.len() < 33);
}

#[test]
fn a_store_of_the_first_release_keeps_its_corrections() {
    let desk = Desk::with(&["format-1-edited.db"]);
    let gist = |finding: &Value| {
        let moves = finding.get("moves").map(|_| json_sans(finding));
        (moves, ["status", "fen", "tags", "sources", "notes"].map(|field| finding[field].clone()))
    };
    let then = std::fs::read_to_string(fixture("format-1-edited.jsonl")).unwrap();
    let then: Vec<_> = then.lines().map(|line| gist(&line.parse().unwrap())).collect();
    let now = || {
        desk.run("export format-1-edited.db -f json").json().iter().map(gist).collect::<Vec<_>>()
    };
    assert_eq!(now(), then, "before the migration");
    let store = Store::open(&desk.path("format-1-edited.db")).unwrap();
    assert_eq!(now(), then, "after it");
    let sheet = store.entries().unwrap().into_iter().find(|entry| entry.is_sheet).unwrap();
    let undone = store.undo(&Scanner::new(), sheet.id).unwrap().finding;
    assert!(
        matches!(undone, Finding::Game(game) if sans(&game.moves) == IMMORTAL && game.tags["White"] == "Anderssen")
    );
}

#[test]
fn an_edited_file_replaces_its_old_findings_unless_they_were_corrected() {
    let desk = Desk::with(&[]);
    let import = |moves: &str| {
        desk.write("a.txt", moves);
        desk.run("a.txt --store s.db");
        desk.run("export s.db -f json").json().iter().map(json_sans).collect::<Vec<_>>()
    };
    import("1. e4 e5");
    assert_eq!(import("1. d4 Nc6"), ["d4 Nc6"]);
    let store = Store::open(&desk.path("s.db")).unwrap();
    let correction = Edit::Moves(Correction::Set(1, "Nf6".parse().unwrap()));
    store.edit(&Scanner::new(), store.entries().unwrap()[0].id, &correction).unwrap();
    assert_eq!(import("1. c4 c5"), ["d4 Nf6", "c4 c5"]);
}

#[test]
fn a_page_is_read_again_by_another_reader() {
    let desk = Desk::with(&["diagram.png"]);
    desk.run("diagram diagram.png --store s.db");
    sql(&desk, "UPDATE pages SET seen = replace(seen, ' w k ', ' b k '), reader = 'older'");
    assert_eq!(desk.run("diagram diagram.png --store s.db").out.trim(), DIAGRAM);
    let is_cached = |options: &str| {
        let run = desk.run(&format!("diagram diagram.png --store s.db -v {options}"));
        run.err.contains("taken from the store")
    };
    assert_eq!(["", "--turn black"].map(is_cached), [true, false]);
}
