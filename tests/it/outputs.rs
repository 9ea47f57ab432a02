//! What is written, and what happens to the files that were there before.

use crate::support::*;

#[test]
fn a_failed_input_never_costs_a_complete_old_output() {
    let desk = Desk::with(&["diagram.png"]);
    desk.write("out.fen", "old");
    let run = desk.run("diagram.png missing.png -o out.fen");
    assert!(run.code == 1 && run.err.contains("out.fen.partial"), "{}", run.err);
    assert_eq!(
        [desk.read("out.fen").trim(), desk.read("out.fen.partial").trim()],
        ["old", DIAGRAM]
    );
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let desk = Desk::with(&["diagram.png"]);
    desk.write("out.fen", "old");
    let mut permissions = desk.path("out.fen").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(desk.path("out.fen"), permissions).unwrap();
    let run = desk.run("diagram.png -o out.fen");
    assert!(run.code == 1 && run.err.contains("read-only"), "{}", run.err);
    assert_eq!(desk.read("out.fen"), "old");
}

#[test]
fn a_split_output_has_at_most_so_many_findings_a_file() {
    let desk = Desk::with(&[]);
    desk.write("five.txt", "1. e4 e5 1-0\n\n".repeat(5));
    assert_eq!(desk.run("five.txt --split 2 -o study.pgn").code, 0);
    let games =
        [1, 2, 3].map(|at| desk.read(&format!("study-{at}.pgn")).matches("[Event ").count());
    assert_eq!((games, desk.path("study-4.pgn").exists()), ([2, 2, 1], false));
    desk.run("five.txt --split 4 -o table.csv");
    assert!(desk.read("table-2.csv").starts_with("type,file"));
    assert_eq!(desk.run("five.txt --split 2").code, 2);
}

#[test]
fn a_card_has_the_position_in_front_and_the_solution_behind() {
    let puzzle =
        "[FEN \"6k1/5ppp/8/8/8/8/r4PPP/6K1 b - - 0 1\"] 1... Ra1# {a <b>\tmate} 0-1\n\n1. e4 e5";
    let run = Desk::with(&[]).pipe("text - -f anki", puzzle.as_bytes());
    let cards: Vec<&str> = run.out.lines().filter(|line| !line.starts_with('#')).collect();
    let [front, back, tags] = cards[0].split('\t').collect::<Vec<_>>()[..] else {
        panic!("{cards:?}")
    };
    assert!(run.out.starts_with("#separator:tab\n#html:true\n") && cards.len() == 1);
    assert!(front.contains("Black to move") && !front.contains("Ra1"));
    assert!(front.find('♔') < front.find('♚'), "Black is at the bottom");
    assert!(back.contains("1... Ra1# <i>a &#60;b&#62; mate</i>"), "{back}");
    assert_eq!(tags, "scanmate sure");
    assert!(run.err.contains("1 whole game without a card"), "{}", run.err);
}

#[test]
fn a_null_move_is_written_except_for_lichess() {
    let score = b"1. e4 e5 2. Bc4 Nc6 3. Qh5 g6 (3... Z0 4. Qxf7#) (3... Qe7 4. Nf3) 4. Qf3";
    let out = |format: &str| {
        Desk::with(&[]).pipe(&format!("text - -f {format}"), score).out.replace('\n', " ")
    };
    assert!(out("pgn").contains("g6 (3... -- 4. Qxf7#) (3... Qe7"), "{}", out("pgn"));
    assert!(out("study").contains("g6 {3... -- 4. Qxf7#} (3... Qe7"), "{}", out("study"));
    assert!(out("lichess").ends_with("Qh5_g6_Qf3 "));
}

#[test]
fn a_name_stays_text_in_a_spreadsheet_that_splits_at_semicolons() {
    let desk = Desk::with(&[]);
    desk.write("a;=1+1;.txt", "1. e4 e5");
    assert!(desk.run("a;=1+1;.txt -f csv").out.contains("game,\"a;'=1+1;.txt\","));
}

#[test]
fn dates_are_standard_and_nothing_is_invented() {
    for (written, date) in [
        ("12.5.36", "????.??.??"),
        ("24.01.02", "????.??.??"),
        ("2026.99.99", "2026.??.??"),
        ("31.2.2026", "2026.??.??"),
        ("1858-11-02", "1858.11.02"),
    ] {
        let desk = Desk::with(&[]);
        let out = desk.pipe("text -", format!("[Date \"{written}\"] 1. e4 e5").as_bytes()).out;
        assert!(out.contains(&format!("[Date \"{date}\"]")), "{out}");
        assert_eq!(out.contains(&format!("[WrittenDate \"{written}\"]")), date.contains('?'));
        desk.write("a.txt", "1. e4");
        let code = desk.run(&format!("a.txt --tag Date={written}")).code;
        assert_eq!(code, if date.contains('?') { 2 } else { 0 }, "{written}");
    }
}

#[test]
fn an_empty_page_gets_a_line_on_request() {
    let desk = Desk::with(&[]);
    desk.write("a.txt", "no chess here");
    assert_eq!(desk.run("a.txt -f json").out, "");
    assert_eq!(
        desk.run("a.txt -f json --report-empty").out.trim(),
        r#"{"type":"nothing","sources":[{"file":"a.txt"}],"message":"no moves found"}"#
    );
}

#[test]
fn the_help_of_a_command_lists_what_it_takes() {
    let help = Desk::with(&[]).run("export --help").out;
    assert!(help.contains("--format") && help.contains("--split"), "{help}");
    assert!(!help.contains("--turn") && !help.contains("--store"), "{help}");
}

#[test]
fn decisions_are_logged_on_request() {
    let desk = Desk::with(&["sheet.jpg", "sheet-de.jpg"]);
    let log = desk.run("sheet.jpg sheet-de.jpg -v").err;
    for decision in ["routed to sheet", "grouped as one game", "in the language"] {
        assert!(log.contains(decision), "{log}");
    }
}

#[test]
fn the_manual_lists_every_code() {
    let manual = include_str!("../../docs/formats.md");
    let source = include_str!("../../src/finding/reason.rs");
    let variants = source.split("pub enum Reason {").nth(1).unwrap().split("\n}").next().unwrap();
    let names = variants.lines().map(str::trim).filter(|line| line.starts_with(char::is_uppercase));
    for name in names.filter_map(|line| line.split([' ', ',']).next()) {
        let code = name.to_lowercase();
        assert!(manual.replace('_', "").contains(&format!("`{code}`")), "{name}");
    }
}
#[test]
fn a_grid_is_read_as_a_book_if_its_cells_are_printed() {
    let desk = Desk::with(&["sheet.jpg", "printed-table.png"]);
    let written = desk.run("sheet.jpg -v").err;
    assert!(written.contains("routed to sheet"), "{written}");
    let printed = desk.run("printed-table.png -v --format json");
    assert!(printed.err.contains("routed to book: a grid"), "{}", printed.err);
    assert_eq!(json_sans(&printed.json()[0]), OPERA);
}
