use scanmate::image::{DynamicImage, imageops};
use scanmate::{Correction, Page, Scanner, Scoresheet, Status};

use crate::support::*;

fn sheet(picture: DynamicImage) -> Scoresheet {
    let scanner = Scanner::new();
    scanner
        .scoresheet(vec![scanner.sheet_page(&Page::new(picture).unwrap()).unwrap().unwrap()])
        .unwrap()
}

/// The English sheet with the cell of one ply painted over.
fn without_ply(ply: usize) -> DynamicImage {
    let mut page = picture("sheet.jpg");
    let [[left, top], _, [right, bottom], _] =
        sheet(page.clone()).game().moves[ply].places[0].corners;
    let paper = page.crop_imm(500, 180, 8, 8).resize_exact(
        (right - left) as u32,
        (bottom - top) as u32,
        imageops::FilterType::Nearest,
    );
    imageops::replace(&mut page, &paper, left.into(), top.into());
    page
}

#[test]
fn the_search_tells_english_from_german() {
    let desk = Desk::with(&["sheet.jpg", "sheet-de.jpg"]);
    for (file, locale) in [("sheet.jpg", "en"), ("sheet-de.jpg", "de")] {
        let game = desk.run(&format!("sheet -f json {file} --tag Event=Opera")).json().remove(0);
        assert_eq!(
            (json_sans(&game).as_str(), &game["locale"], &game["result"], &game["tags"]["Event"]),
            (OPERA, &locale.into(), &"1-0".into(), &"Opera".into())
        );
    }
}

#[test]
fn any_rotation_gives_the_same_game() {
    let plain = picture("sheet.jpg");
    for turned in [plain.rotate90(), plain.rotate180(), plain.rotate270()] {
        assert_eq!(sans(&sheet(turned).game().moves), OPERA);
    }
}

#[test]
fn pages_and_copies_come_in_any_order() {
    let desk = Desk::with(&["sheet.jpg", "sheet-de.jpg", "long-1.jpg", "long-2.jpg"]);
    let long = desk.run("sheet --one-game -f json long-2.jpg long-1.jpg").json().remove(0);
    assert_eq!(
        (json_sans(&long).as_str(), &long["sources"][0]["file"]),
        (IMMORTAL, &"long-1.jpg".into())
    );
    let both = desk.run("sheet --one-game -f json sheet-de.jpg sheet.jpg").json().remove(0);
    assert_eq!(json_sans(&both), OPERA);
    assert_eq!(both["moves"][10]["places"].as_array().unwrap().len(), 2);
}

#[test]
fn a_second_sheet_in_the_picture_is_the_other_copy_or_is_reported() {
    let beside = |name: &str| {
        let (left, right) = (picture("sheet.jpg"), picture(name));
        let mut both = left.resize_exact(2 * left.width(), left.height(), imageops::Nearest);
        imageops::replace(&mut both, &left, 0, 0);
        imageops::replace(&mut both, &right, left.width().into(), 0);
        sheet(both).game().clone()
    };
    let copies = beside("sheet-de.jpg");
    assert_eq!((sans(&copies.moves).as_str(), copies.sources.len()), (OPERA, 1));
    assert_eq!(copies.moves[10].places.len(), 2);
    let games = beside("long-1.jpg");
    assert_eq!((sans(&games.moves).as_str(), games.status), (OPERA, Status::Check));
    assert!(games.notes.iter().any(|note| note.contains("another game")), "{:?}", games.notes);
}

#[test]
fn a_header_gives_names_without_colours_a_sideways_field_and_a_circled_result() {
    let desk = Desk::with(&["headed.jpg"]);
    desk.write("players.txt", "Anderssen, Adolf\nIsouard, Count\nMorphy, Paul\n");
    let game = desk.run("sheet -f json headed.jpg --players players.txt").json().remove(0);
    assert_eq!(
        ["White", "Black", "Date", "Round", "Board"].map(|tag| game["tags"][tag].as_str()),
        ["Morphy, Paul", "Isouard, Count", "2026.03.28", "7", "15"].map(Some),
        "{}",
        game["unsure_tags"]
    );
    assert_eq!(game["result"], "1-0");
}

#[test]
fn the_header_names_the_players_through_the_pairings() {
    let desk = Desk::with(&["sheet.jpg", "sheet-de.jpg"]);
    desk.write(
        "pairings.csv",
        "Round,Board,White,Black\n3,11,Anderssen,Kieseritzky\n3,12,Morphy,Isouard\n",
    );
    let game = desk
        .run("sheet --one-game -f json sheet.jpg sheet-de.jpg --players pairings.csv")
        .json()
        .remove(0);
    assert_eq!(
        ["Round", "Board", "White"].map(|tag| game["tags"][tag].as_str()),
        [Some("3"), Some("12"), Some("Morphy")],
        "{}",
        game["unsure_tags"]
    );
}

#[test]
fn a_ply_that_nobody_wrote_is_worked_out_but_not_sure() {
    let sheet = sheet(without_ply(10));
    assert_eq!(sans(&sheet.game().moves), OPERA);
    assert_eq!(
        (sheet.game().moves[10].status, sheet.game().status),
        (Status::Check, Status::Check)
    );
}

#[test]
fn a_correction_settles_its_ply_and_a_wrong_one_changes_nothing() {
    let mut sheet = sheet(without_ply(10));
    assert!(sheet.correct(&Correction::Set(10, "Bh7".parse().unwrap())).is_err());
    let typed = sheet.game().read_move(10, "Lc4").unwrap();
    sheet.correct(&Correction::Set(10, typed)).unwrap();
    assert_eq!(
        (sans(&sheet.game().moves).as_str(), sheet.game().moves[10].status),
        (OPERA, Status::Sure)
    );
}

#[test]
fn a_game_can_be_played_on_past_its_sheet() {
    let mut sheet = sheet(picture("long-1.jpg"));
    for (ply, san) in IMMORTAL.split_whitespace().enumerate().skip(32) {
        sheet.correct(&Correction::Set(ply, sheet.game().read_move(ply, san).unwrap())).unwrap();
    }
    assert_eq!(sans(&sheet.game().moves), IMMORTAL);
}

#[test]
fn many_waiting_pages_are_grouped_and_keep_their_order() {
    let desk = Desk::with(&["long-1.jpg", "long-2.jpg"]);
    desk.write("a.txt", "1. d4 d5");
    let found = desk.run(&format!("-f json long-2.jpg {} long-1.jpg", "a.txt ".repeat(50))).json();
    assert_eq!((found.len(), json_sans(&found[0]).as_str()), (51, IMMORTAL));
    assert!(found[1..].iter().all(|game| *game == found[1]));
}

#[test]
fn a_continuation_alone_is_reported_and_not_made_up() {
    let sheet = sheet(picture("long-2.jpg"));
    assert!(
        sheet.game().moves.iter().all(|ply| ply.status == Status::Check),
        "{:?}",
        sheet.game().moves
    );
    assert!(
        sheet.game().notes.iter().any(|note| note.contains("earlier page is missing")),
        "{:?}",
        sheet.game().notes
    );
}
