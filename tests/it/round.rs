use crate::support::*;

const PAIRINGS: &str = "Spring Open\nRound 3 on 2026/03/15\nBo.;White;Rtg;Result;Black;Rtg\n\
    11;Anderssen;2600;1-0;Kieseritzky;2500\n12;Morphy;2700;1-0;Isouard;\n13;Tal;;0-1;Euwe;\n";

/// Both copies of board 12, whose header says so.
fn desk(pairings: &str) -> Desk {
    let desk = Desk::with(&["sheet.jpg", "sheet-de.jpg"]);
    desk.write("pairings.csv", pairings);
    desk
}

#[test]
fn the_pairing_completes_a_game_and_the_summary_lists_what_is_missing() {
    let desk = desk(PAIRINGS);
    desk.write("other.txt", "1. d4 d5");
    let run = desk.run("other.txt sheet.jpg sheet-de.jpg --players pairings.csv --sort -f csv");
    let rows: Vec<&str> = run.out.lines().collect();
    assert!(
        rows[1].ends_with(",1-0,,Morphy,Isouard,2700,,3,12,2026.03.15,Spring Open"),
        "{rows:?}"
    );
    assert!(rows[2].starts_with("game,other.txt"));
    for line in [
        "pairings.csv: players: 6, pairings: 3",
        "no sheet: round 3, board 11, Anderssen – Kieseritzky",
        "no board: other.txt",
        "1 of 3 boards are in",
    ] {
        assert!(run.err.contains(line), "{}", run.err);
    }
}

#[test]
fn pairings_and_tags_may_come_at_the_export_and_a_differing_result_is_a_doubt() {
    let desk = desk(&PAIRINGS.replace("2700;1-0", "2700;0-1"));
    desk.run("sheet.jpg sheet-de.jpg --store s.db");
    let game =
        desk.run("export s.db -f json --players pairings.csv --tag Event=Cup").json().remove(0);
    assert_eq!((&game["tags"]["White"], &game["tags"]["Event"]), (&"Morphy".into(), &"Cup".into()));
    assert_eq!((&game["status"], &game["result"]), (&"check".into(), &"1-0".into()));
    assert!(game["reasons"].to_string().contains("pairing_differs"), "{game}");
    assert!(desk.run("export s.db -f json").json()[0]["tags"]["White"].is_null());
    assert_eq!(desk.run("export s.db --players pairings.csv -o pairings.csv").code, 2);
}

#[test]
fn a_board_is_used_once_and_a_file_name_settles_which_game_gets_it() {
    let desk = desk(PAIRINGS);
    // Its header says board 12 too.
    desk.copy("long-1.jpg", "anderssen-kieseritzky.jpg");
    let call = "sheet sheet.jpg sheet-de.jpg anderssen-kieseritzky.jpg --players pairings.csv";
    let games = desk.run(&format!("{call} --sort -f json")).json();
    let whites: Vec<_> = games.iter().map(|game| game["tags"]["White"].as_str()).collect();
    assert_eq!(whites, [Some("Anderssen"), Some("Morphy")]);
    assert_eq!(json_sans(&games[1]), OPERA);
}

#[test]
fn the_summary_names_a_board_that_a_game_has_only_for_want_of_another() {
    let desk = desk("White,Black\nMorphy,Isouard\nTal,Euwe\n");
    desk.copy("sheet.jpg", "morphy-isouard.jpg");
    desk.copy("long-1.jpg", "other.jpg");
    let summary = desk.run("morphy-isouard.jpg other.jpg --players pairings.csv").err;
    assert!(summary.contains("not certain: Tal – Euwe: other.jpg"), "{summary}");
    assert!(summary.contains("2 of 2 boards are in, "), "{summary}");
}

#[test]
fn a_disputed_result_does_not_outlive_the_pairings_that_gave_it() {
    let desk = desk("Round,Board,White,Result,Black\n3,2,Euwe,0-1,Fine\n");
    desk.copy("long-1.jpg", "euwe-fine.jpg");
    let game =
        desk.run("euwe-fine.jpg --store s.db --players pairings.csv -f json").json().remove(0);
    assert_eq!(game["result"], "0-1");
    desk.write("later.csv", "Round,Board,White,Black\n3,2,Euwe,Fine\n");
    assert_eq!(desk.run("export s.db -f json --players later.csv").json()[0]["result"], "1-0");
}
