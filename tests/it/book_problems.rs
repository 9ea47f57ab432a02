//! Composed problems and their captions, on made-up pages around the fixture's diagram.

use scanmate::{Document, Finding, Game, Input, Scanner, Status};

use crate::support::*;

const HELPMATE: &str = "1.Qd6 Qd5 2.a6 Bc4 3.a5 Qxf7#";
const OPERA_ENDING: &str = "1.Rxd7 Rxd7 2.Rd1 Qe6 3.Bxd7+ Nxd7 4.Qb8+ Nxb8 5.Rd8#";

/// The findings of a page with `head` over the diagram, `foot` under it, and then `text`. A tab in a
/// caption is a wide gap.
fn page(head: &[&str], foot: &[&str], text: &[&str]) -> Vec<Finding> {
    let picture = picture("diagram.png").into_luma8();
    let pixels: String = picture.iter().map(|tone| format!("{tone:02x}")).collect();
    let image = format!(
        "<</Subtype/Image/Width {}/Height {}/ColorSpace/DeviceGray/BitsPerComponent 8\
         /Filter/ASCIIHexDecode/Length {}>>stream\n{pixels}>\nendstream",
        picture.width(),
        picture.height(),
        pixels.len() + 1
    );
    let mut content = "q 200 0 0 200 100 400 cm /X Do Q\n".to_owned();
    for (lines, top) in [(head, 590 + 13 * head.len()), (foot, 390), (text, 300)] {
        for (row, line) in lines.iter().enumerate() {
            for (part, left) in line.split('\t').zip([112, 200]) {
                let part = part.replace('(', "\\(").replace(')', "\\)");
                content += &format!("BT /F 10 Tf {left} {} Td ({part}) Tj ET\n", top - 13 * row);
            }
        }
    }
    let desk = Desk::with(&[]);
    desk.write("page.pdf", pdf(1, "", &content, &[&image]));
    let document = Document::new(Input::path(desk.path("page.pdf")).read().unwrap()).unwrap();
    let scanner = Scanner::new();
    scanner.book(&[scanner.printed_page(&document.page(1).unwrap()).unwrap()])
}

fn games(head: &[&str], foot: &[&str], text: &[&str]) -> Vec<Game> {
    let game = |finding| match finding {
        Finding::Game(game) => game,
        other => panic!("not a game: {other:?}"),
    };
    page(head, foot, text).into_iter().map(game).collect()
}

#[test]
fn a_caption_gives_composers_source_and_stipulation() {
    let head = ["- 7 -\tAnn Smith", "\tBo Jones", "1st Prize", "The Problemist 2012"];
    let [game] = &games(&head, &["#5\t(13+12)"], &[OPERA_ENDING])[..] else { panic!() };
    let tags = ["Composer", "Stipulation", "Date", "ChapterName"].map(|name| &game.tags[name]);
    assert_eq!(tags, ["Ann Smith & Bo Jones", "#5", "2012.??.??", "7. Ann Smith & Bo Jones, #5"]);
    assert_eq!((game.moves.len(), game.status), (9, Status::Sure));
}

#[test]
fn black_begins_a_helpmate_and_each_twin_is_a_game() {
    let text = [&format!("a) {HELPMATE}"), "b) 1.a3 Qd5 2.Qd6 Bc4 3.h6 Qxf7#"];
    let games = games(&["- 9 -\tAnn Smith"], &["h#3 b) a7 -> a4\t(13+12)"], &text);
    let lines: Vec<String> = games.iter().map(|game| sans(&game.moves)).collect();
    assert_eq!(lines, ["Qd6 Qd5 a6 Bc4 a5 Qxf7#", "a3 Qd5 Qd6 Bc4 h6 Qxf7#"]);
    assert_eq!(games[0].start.as_ref().unwrap().to_string(), DIAGRAM.replace(" w ", " b "));
    assert_eq!(games[1].tags["ChapterName"], "9b. Ann Smith, h#3");
    assert!(games.iter().all(|game| game.status == Status::Sure));
}

#[test]
fn set_play_is_a_variation_after_a_null_move() {
    let text = ["Set play: 1...Qb4 2.Bxf6 Qxb3.", OPERA_ENDING];
    let [game] = &games(&["Ann Smith"], &["#5\t(13+12)"], &text)[..] else { panic!() };
    assert_eq!(game.moves.len(), 9);
    assert_eq!(sans(&game.moves[0].variations[0].moves), "-- Qb4 Bxf6 Qxb3");
}

#[test]
fn fairy_chess_is_not_read_as_chess() {
    for condition in ["Circe", "Q = Leo"] {
        let findings = page(&["Ann Smith"], &["h#3\t(13+12)", condition], &[HELPMATE]);
        let ([Finding::Diagram(diagram), Finding::Game(lost)]
        | [Finding::Game(lost), Finding::Diagram(diagram)]) = &findings[..]
        else {
            panic!("{findings:?}")
        };
        assert_eq!((diagram.status, diagram.reasons[0].code()), (Status::Check, "fairy_chess"));
        assert!(lost.moves.is_empty() && lost.comment.contains(HELPMATE));
    }
}

#[test]
fn the_printed_material_checks_the_diagram() {
    for (foot, status) in [
        ("+ 4856.75 c1e8", Status::Sure),
        ("+ 4856.75 b1e8", Status::Check),
        ("+ 4853.75 c1e8", Status::Check),
        ("Win\t(13+11)", Status::Check),
    ] {
        let [game] = &games(&["- 3 -", "EG, 2003"], &[foot], &[OPERA_ENDING])[..] else { panic!() };
        assert_eq!(game.status, status, "{foot}");
        assert_eq!(game.tags["ChapterName"], "3. EG, 2003, win");
    }
}

#[test]
fn a_solution_of_full_length_must_be_mate() {
    let [game] = &games(&["Ann Smith"], &["#2\t(13+12)"], &["1.Rxd7 Rxd7 2.Bxd7+"])[..] else {
        panic!()
    };
    assert_eq!(game.moves[2].status, Status::Check);
}

#[test]
fn the_solution_of_another_serial_number_is_not_attached() {
    for (label, plies) in [("H1160", 6), ("H1124", 0)] {
        let text = [&format!("{label} Smith"), HELPMATE];
        let findings = page(&["H1160\tAnn Smith"], &["h#3\t(13+12)"], &text);
        let Some(Finding::Game(game)) = findings.last() else { panic!("{findings:?}") };
        assert_eq!(game.moves.len(), plies, "{label}");
    }
}

#[test]
fn a_stray_move_does_not_solve_a_problem_again() {
    let text = [OPERA_ENDING, "Another problem, whose diagram is elsewhere:", "7. 1...Qb4"];
    let games = games(&["7"], &[], &text);
    assert_eq!(games.iter().filter(|game| !game.moves.is_empty()).count(), 1);
}
