//! The structure of a book: main lines, variations, headings and comments, on small made-up pages.

use scanmate::{Document, Finding, Game, Input, Scanner, Status};

use crate::support::*;

fn games(name: &str, content: String) -> Vec<Game> {
    let desk = Desk::with(&[]);
    desk.write(name, content);
    let scanner = Scanner::new();
    let document = Document::new(Input::path(desk.path(name)).read().unwrap()).unwrap();
    let read = |number| scanner.printed_page(&document.page(number).unwrap()).unwrap();
    let pages: Vec<_> = (1..=document.page_count()).map(read).collect();
    let game = |finding| match finding {
        Finding::Game(game) => game,
        other => panic!("not a game: {other:?}"),
    };
    scanner.book(&pages).into_iter().map(game).collect()
}

/// The games of a web page with these paragraphs.
fn book(paragraphs: &[&str]) -> Vec<Game> {
    let body: String = paragraphs.iter().map(|text| format!("<p>{text}</p>")).collect();
    games("book.html", format!("<!DOCTYPE html><meta charset=utf-8><body>{body}"))
}

#[track_caller]
fn only(mut games: Vec<Game>) -> Game {
    assert_eq!(
        games.len(),
        1,
        "{:?}",
        games.iter().map(|game| sans(&game.moves)).collect::<Vec<_>>()
    );
    games.remove(0)
}

/// The variations that stand in place of the move `ply`.
fn variations(game: &Game, ply: usize) -> Vec<String> {
    game.moves[ply].variations.iter().map(|line| sans(&line.moves)).collect()
}

#[test]
fn a_main_line_may_be_bold_underlined_or_coloured() {
    for style in ["font-weight:bold", "text-decoration:underline", "color:#c00"] {
        let main = |moves: &str| format!("<span style='{style}'>{moves}</span>");
        let game = only(book(&[&format!(
            "{} Quieter is 3.Bc4 Bc5 4.c3 Nf6 5.d3 d6. {} Also good is 3...Nf6 4.O-O. {}",
            main("1.e4 e5 2.Nf3 Nc6 3.Bb5"),
            main("3...a6"),
            main("4.Ba4 Nf6 5.O-O Be7")
        )]));
        assert_eq!(sans(&game.moves), "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7", "{style}");
        assert_eq!(variations(&game, 4), ["Bc4 Bc5 c3 Nf6 d3 d6"], "{style}");
        assert_eq!(variations(&game, 5), ["Nf6 O-O"], "{style}");
    }
}

#[test]
fn outlines_and_nested_brackets_hang_where_they_are_legal() {
    let game = only(book(&[
        "<b>1.e4 c5 2.Nf3</b>",
        "Black has a choice:",
        "a) 2...Nc6 3.d4 (3.Bb5 g6 [3...e6 4.O-O] 4.O-O) 3...cxd4 with play.",
        "b) 2...e6 and now:",
        "b1) 3.d3 Nc6 is slow.",
        "b2) 3.c3 d5 is equal.",
        "<b>2...d6 3.d4 cxd4 4.Nxd4 Nf6</b>",
    ]));
    assert_eq!(sans(&game.moves), "e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6");
    assert_eq!(variations(&game, 3), ["Nc6 d4 cxd4", "e6 d3 Nc6"]);
    let [first, second] = &game.moves[3].variations[..] else { unreachable!() };
    let inner = &first.moves[1].variations[0];
    assert_eq!(sans(&inner.moves), "Bb5 g6 O-O");
    assert_eq!(sans(&inner.moves[1].variations[0].moves), "e6 O-O");
    assert_eq!(sans(&second.moves[1].variations[0].moves), "c3 d5");
}

#[test]
fn a_threat_starts_with_a_null_move() {
    for note in ["White threatens 4.Qxf7#.", "[4.Qxf7#]"] {
        let game = only(book(&["<b>1.e4 e5 2.Bc4 Nc6 3.Qh5</b>", note, "<b>3...g6 4.Qf3 Nf6</b>"]));
        assert_eq!(sans(&game.moves), "e4 e5 Bc4 Nc6 Qh5 g6 Qf3 Nf6");
        assert_eq!(variations(&game, 5), ["-- Qxf7#"], "{note}");
    }
}

#[test]
fn a_capture_may_name_the_file_that_it_comes_from() {
    let moves = "1.e4 d5 2.exd5 Nf6 3.Nf3 Nbd7 4.d4 Nb6 5.Bd3 Nbxd5";
    let game = only(book(&[&format!("<b>{moves}</b>")]));
    assert_eq!((game.moves.len(), game.status), (10, Status::Sure));
}

#[test]
fn a_resignation_ends_the_game_after_its_last_move() {
    let game = only(book(&["1.e4 e5 2.Bc4 Nc6 3.Qh5 g6 4.Qf3 Nf6 5.Qb3 Nd4 Black resigns"]));
    assert_eq!((game.moves.len(), game.result.as_str()), (10, "1-0"));
}

#[test]
fn each_game_gets_its_own_heading_and_no_preface() {
    let preface = "This book was written for club players. ".repeat(60);
    let games = book(&[
        &preface,
        "<b>Réti – Tartakower</b>",
        "Vienna 1910",
        "<b>1.e4 c6 2.d4 d5 3.Nc3 dxe4 4.Nxe4 Nf6 1-0</b>",
        "A short game.",
        "<b>Морфи – Андерсен</b>",
        "<b>1.e4 c5 2.d4 cxd4 3.Nf3 Nc6 4.Nxd4 e6 0-1</b>",
    ]);
    let names: Vec<&str> = games.iter().map(|game| game.tags["ChapterName"].as_str()).collect();
    assert_eq!(names, ["Réti – Tartakower", "Морфи – Андерсен"]);
    assert_eq!((games[0].tags["Site"].as_str(), games[0].comment.as_str()), ("Vienna", ""));
    assert_eq!(games[0].moves[7].comment, "A short game.");
}

#[test]
fn lessons_that_open_alike_are_games_of_their_own() {
    let games = book(&[
        "<b>The Steinitz Defence</b>",
        "1.e4 e5 2.Nf3 Nc6 3.Bb5 d6",
        "<b>The Classical Defence</b>",
        "1.e4 e5 2.Nf3 Nc6 3.Bb5 Bc5",
    ]);
    let lines: Vec<String> = games.iter().map(|game| sans(&game.moves)).collect();
    assert_eq!(lines, ["e4 e5 Nf3 Nc6 Bb5 d6", "e4 e5 Nf3 Nc6 Bb5 Bc5"]);
}

#[test]
fn a_game_under_a_heading_is_never_a_variation_of_the_one_before() {
    let games = book(&[
        "Euwe – Tartakower",
        "<b>1.e4 b6 2.d4 Bb7 3.Nc3 g6 4.Nf3 Bg7 5.Bd3 d6</b>",
        "Tartakower – Colle",
        "1.e4 e5 2.Nf3 Nc6 3.Bb5 a6 4.Bxc6 bxc6 5.d3 Rb8 6.Nc3 Bd6 <b>7.O-O Nf6 8.b3 O-O 9.Bg5 c5</b>",
    ]);
    assert_eq!(games.iter().map(|game| game.moves.len()).collect::<Vec<_>>(), [10, 18]);
}

#[test]
fn a_title_in_capitals_may_name_a_move() {
    let games = book(&[
        "SCOTCH GAME",
        "1.e4 e5 2.Nf3 Nc6 3.d4 exd4",
        "3...d6 VARIATION",
        "1.e4 e5 2.Nf3 Nc6 3.d4 d6",
    ]);
    let names: Vec<&str> = games.iter().map(|game| game.tags["ChapterName"].as_str()).collect();
    assert_eq!(names, ["SCOTCH GAME", "3...d6 VARIATION"]);
    assert!(variations(&games[0], 5).is_empty());
}

#[test]
fn a_list_of_pieces_is_a_start() {
    for text in [
        "White: Kf1, Bb8; Black: Kh3, Ra2, pawn f2. Draw. 1.Bc7 Rb2 2.Bd6 Rc2",
        "Kf1 Lb8 / Kh3 Ta2 f2 =. De oplossing: 1.Lc7 Tb2 2.Ld6 Tc2",
    ] {
        let game = only(book(&[text]));
        assert_eq!(sans(&game.moves), "Bc7 Rb2 Bd6 Rc2");
        assert_eq!(game.start.unwrap().to_string(), "1B6/8/8/8/8/7k/r4p2/5K2 w - - 0 1");
    }
}

#[test]
fn what_only_looks_like_a_move_is_no_game() {
    assert!(
        book(&["See section 1. a3 is a paper size, and b4 another. Vitamin B6 is fine."])
            .is_empty()
    );
}

#[test]
fn moves_that_fit_nowhere_are_a_doubt() {
    let game = only(book(&[
        "<b>1.e4 e5 2.Nf3 Nc6 3.Bb5 a6</b>",
        "<b>14.Rxh7 Qxb2 15.Rg7+ Kh1 16.Rb7</b>",
    ]));
    assert_eq!((game.moves.len(), game.status), (6, Status::Check));
}

#[test]
fn a_damaged_last_move_and_a_repaired_variation_are_doubts() {
    let opening = "1.d4 Nf6 2.Nd2 e5 3.dxe5 Ng4 4.h3";
    for ending in ["Nz3 0-1", "Ne3 5.Zz9 Zz8 0-1", "Ne3 5. B"] {
        assert_eq!(
            only(book(&[&format!("<b>{opening} {ending}</b>")])).status,
            Status::Check,
            "{ending}"
        );
    }
    let paragraphs =
        ["<b>1.d4 Nf6 2.Nd2 e5</b>", "Better is 2...d5 3.Nf6 e6.", "<b>3.dxe5 Ng4 0-1</b>"];
    assert_eq!(only(book(&paragraphs)).notes, ["3. Nf6: read as Ngf3"]);
}

#[test]
fn columns_are_read_down_whatever_order_they_are_drawn_in() {
    let moves: Vec<&str> = OPERA.split_whitespace().collect();
    let mut content = String::new();
    for row in 0..9 {
        for (column, left) in [(1, 330), (0, 60)] {
            let number = 9 * column + row;
            if let Some(pair) = moves.chunks(2).nth(number) {
                let text = format!("{}. {} and the play goes on", number + 1, pair.join(" "));
                content += &format!("BT /F 11 Tf {left} {} Td ({text}) Tj ET\n", 600 - 14 * row);
            }
        }
    }
    assert_eq!(sans(&only(games("columns.pdf", pdf(1, "", &content, &[]))).moves), OPERA);
}

#[test]
fn games_under_their_own_headings_may_share_an_opening() {
    let games = book(&[
        "Euwe – Tartakower",
        "<b>1.e4 e5 2.Nf3 Nc6 3.Bb5 a6 4.Ba4 Nf6 5.O-O Be7 6.Re1 b5 1-0</b>",
        "A2. White: Keres. Black: Colle.",
        "<b>3...Nf6 4.O-O Nxe4 5.d4 Nd6 6.Bxc6 dxc6 0-1</b>",
    ]);
    assert_eq!(games.iter().map(|game| game.moves.len()).collect::<Vec<_>>(), [12, 7]);
    assert_eq!((games[1].tags["White"].as_str(), games[1].result.as_str()), ("Keres", "0-1"));
    assert!(games[1].start.as_ref().unwrap().to_string().ends_with("b KQkq - 3 3"));
}

#[test]
fn a_reply_that_is_left_open_is_a_null_move_unless_it_must_parry_a_check() {
    let game = only(book(&[
        "<b>1.e4 e5 2.Nf3 Nc6 3.Bc4 Nf6 4.Ng5 d5</b>",
        "Not 4...h6 5.Nxf7 and 6.Nxh8, nor 4...a6 5.Bxf7+ K~ 6.Bb3.",
        "<b>5.exd5 Na5</b>",
    ]));
    assert_eq!(variations(&game, 7), ["h6 Nxf7 -- Nxh8", "a6 Bxf7+ Ke7 Bb3"]);
    assert_eq!(game.moves[7].variations[1].moves[2].status, Status::Check);
}

#[test]
fn the_men_of_a_list_are_no_moves_of_the_game_before() {
    let games = book(&[
        "<b>1.e4 e5 2.Nf3 Nc6 3.Bb5 a6</b>",
        "Compare this study:",
        "Ke2 Ba4 / Ke7 Nf6 d6. After 1.Bb3 Nd7 it is drawn.",
    ]);
    let lines: Vec<String> = games.iter().map(|game| sans(&game.moves)).collect();
    assert_eq!(lines, ["e4 e5 Nf3 Nc6 Bb5 a6", "Bb3 Nd7"]);
    assert!(games[0].moves.iter().all(|ply| ply.variations.is_empty()));
}

#[test]
fn a_short_solution_without_its_diagram_is_reported() {
    let game = only(book(&["12) 1.Qb8+ Nxb8 2.Rd8#"]));
    assert_eq!(
        (game.status, game.comment.as_str()),
        (Status::Check, "Not read: 1.Qb8+ Nxb8 2.Rd8#")
    );
}

#[test]
fn a_table_of_scores_is_no_castling() {
    assert!(book(&["19,00 15,00 15,00 22,00 19,00 20,00 15,00 14,00"]).is_empty());
}

#[test]
fn a_game_without_a_heading_is_named_by_the_title_over_it() {
    let games = book(&[
        "THE OPEN GAMES",
        &"They are old. ".repeat(5),
        "<b>Take a look at this one.</b>",
        "<b>1.e4 e5 2.Nf3 Nc6 1-0</b>",
        "<b>And here is yet another one.</b>",
        "<b>1.e4 e5 2.f4 exf4 0-1</b>",
    ]);
    let names: Vec<&str> = games.iter().map(|game| game.tags["ChapterName"].as_str()).collect();
    assert_eq!(names, ["THE OPEN GAMES", "THE OPEN GAMES: 1. e4 e5 2. f4 exf4"]);
}
