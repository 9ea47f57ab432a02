use std::ops::ControlFlow;

use pgn_reader::{Reader, SanPlus, Skip, Visitor};
use scanmate::shakmaty::Position;
use scanmate::{Options, Scanner, Status, Verdict};

use crate::support::*;

fn doubtful(game: &scanmate::Game) -> Vec<usize> {
    (0..game.moves.len()).filter(|&at| game.moves[at].status == Status::Check).collect()
}

#[test]
fn a_later_move_settles_an_earlier_one() {
    let open = game("1. d4 d5 2. Nf3 Nf6 3. Nd2 e6");
    assert_eq!(
        (open.verdict, doubtful(&open), open.moves[4].alternatives.len()),
        (Verdict::Ambiguous, vec![4], 1)
    );
    let settled = game("1. d4 d5 2. Nf3 Nf6 3. Nd2 e6 4. Nc3");
    assert_eq!(
        (settled.verdict, settled.moves[4].san.to_string()),
        (Verdict::Unique, "Nfd2".into())
    );
}

#[test]
fn two_letter_sets_that_both_fit_are_both_shown() {
    let game = game("1. e4 e5 2. Ke2");
    assert_eq!(
        (game.verdict, doubtful(&game), sans(&game.moves).as_str()),
        (Verdict::Ambiguous, vec![2], "e4 e5 Ke2")
    );
    assert!(game.other_readings.iter().any(|other| other.moves[2].to_string() == "Ne2"));
}

#[test]
fn repairs_are_offered_and_marked() {
    for (from, to, plies) in [
        ("Bc4", "Bc5", vec![10]),
        ("Qb3", "Qb", vec![12]),
        ("Bc4 ", "", vec![10]),
        ("Qe7", "Qe7 Qe7", vec![14]),
        ("Qb3 Qe7", "Qe7 Qb3", vec![12, 13]),
    ] {
        let game = game(&OPERA.replacen(from, to, 1));
        assert_eq!(
            (sans(&game.moves).as_str(), game.verdict),
            (OPERA, Verdict::Inconsistent),
            "{to}"
        );
        assert!(
            plies.iter().all(|ply| doubtful(&game).contains(ply)) && doubtful(&game).len() <= 3,
            "{to}: {:?}",
            doubtful(&game)
        );
    }
}

#[test]
fn without_a_credible_repair_the_rest_is_kept_as_a_comment() {
    let game = game("1. e4 e5 2. Bc4 Nc6 3. Nd5");
    assert_eq!((sans(&game.moves).as_str(), game.status), ("e4 e5 Bc4 Nc6", Status::Check));
    assert_eq!(
        (game.notes, game.moves[3].comment.as_str()),
        (vec!["3. Nd5: no knight reaches d5".to_owned()], "Not read: 3. Nd5")
    );
}

#[test]
fn a_gap_is_sure_exactly_when_one_filling_fits() {
    let one = game("1. e4 e5 2. __ Nc6 3. Qh5 Nf6 4. Bxf7+ Ke7 5. Bb3");
    assert_eq!((one.moves[2].san.to_string(), one.status), ("Bc4".into(), Status::Sure));
    assert_eq!(doubtful(&game("1. e4 e5 2. N_3 Nc6 3. Bb5 a6")), [2]);
    assert_eq!(sans(&game("1. _ _ 2. _ Qh4#").moves).rsplit(' ').next(), Some("Qh4#"));
}

#[test]
fn the_final_position_fills_a_gap() {
    let mut options = Options::default();
    options.end = Some(game("1. e4 c5 2. Nf3 d6 3. Bb5+").position_before(5).board().clone());
    let filled = Scanner::new().with_options(options).text("1. e4 c5 2. Nf3 _ 3. _").remove(0);
    assert_eq!((sans(&filled.moves).as_str(), filled.status), ("e4 c5 Nf3 d6 Bb5+", Status::Sure));
}

#[test]
fn prose_is_not_the_main_line() {
    let game = game(
        "Morphy - Isouard, Paris 1858\n\n1. e4 e5\n2. Nf3 d6\n\nIf now 3. Bc4 Be7 4. d3, then d5 is weak. Nc3 is slow.\n\n3. d4 Bg4\n4. dxe5\n\nAfter 4... dxe5 5. Qxd8+ a pawn falls.",
    );
    assert_eq!(
        (sans(&game.moves).as_str(), game.tags["Site"].as_str()),
        ("e4 e5 Nf3 d6 d4 Bg4 dxe5", "Paris")
    );
    assert_eq!(sans(&game.moves[4].variations[0].moves), "Bc4 Be7 d3");
    assert_eq!(sans(&game.moves[6].variations[0].moves), "dxe5 dxe5 Qxd8+");
}

#[test]
fn several_games_each_in_its_own_language() {
    for text in [
        "1. e4 e5 2. Sf3 1-0 1. d4 Cf6 0-1",
        "First\n1. e4 e5 2. Sf3\n\nSecond\n1. d4 Cf6",
        "[Event \"a\"]\ne4 e5 Sf3\n[Event \"b\"]\nd4 Cf6",
    ] {
        assert_eq!(
            Scanner::new().text(text).iter().map(|game| sans(&game.moves)).collect::<Vec<_>>(),
            ["e4 e5 Nf3", "d4 Nf6"],
            "{text}"
        );
    }
}

#[test]
fn encodings_and_line_ends() {
    let text = "1.\u{a0}e4 e5\r2. Кf3 Кc6\r\n3. Сb5 a6 4. 0—0 Фe7";
    let utf16 = |order: fn(u16) -> [u8; 2], mark: &str| {
        format!("{mark}{text}").encode_utf16().flat_map(order).collect::<Vec<u8>>()
    };
    let files = [
        format!("\u{feff}{text}").into_bytes(),
        utf16(u16::to_le_bytes, "\u{feff}"),
        utf16(u16::to_be_bytes, "\u{feff}"),
        encoding_rs::WINDOWS_1251.encode(text).0.into(),
    ];
    for bytes in files {
        let game = Scanner::new().text_file(&bytes).unwrap().remove(0);
        assert_eq!(
            (sans(&game.moves).as_str(), game.status),
            ("e4 e5 Nf3 Nc6 Bb5 a6 O-O Qe7", Status::Sure)
        );
    }
}

struct MainLine;

impl Visitor for MainLine {
    type Tags = ();
    type Movetext = Vec<String>;
    type Output = String;

    fn begin_tags(&mut self) -> ControlFlow<String> {
        ControlFlow::Continue(())
    }

    fn begin_movetext(&mut self, (): ()) -> ControlFlow<String, Vec<String>> {
        ControlFlow::Continue(Vec::new())
    }

    fn begin_variation(&mut self, _: &mut Vec<String>) -> ControlFlow<String, Skip> {
        ControlFlow::Continue(Skip(true))
    }

    fn san(&mut self, moves: &mut Vec<String>, san: SanPlus) -> ControlFlow<String> {
        moves.push(san.to_string());
        ControlFlow::Continue(())
    }

    fn end_game(&mut self, moves: Vec<String>) -> String {
        moves.join(" ")
    }
}

#[test]
fn pgn_is_in_export_format_and_reads_back() {
    let text = "[White \"A \\\"B\\\"\"]\n[ECO \"C20\"]\n{Start} 1. e4 e5 (1... c5 2. Sf3 (2. c3 {slow}) d6) 2. Sf3! ; a } brace\nSc6 1-0";
    let desk = Desk::with(&[]);
    let pgn = desk.pipe("text -", text.as_bytes()).out;
    let roster = "[Event \"?\"]\n[Site \"?\"]\n[Date \"????.??.??\"]\n[Round \"?\"]\n[White \"A \\\"B\\\"\"]\n[Black \"?\"]\n[Result \"1-0\"]\n[ECO \"C20\"]\n\n";
    assert_eq!(
        pgn,
        format!(
            "{roster}{{Start}} 1. e4 e5 (1... c5 2. Nf3 (2. c3 {{slow}}) 2... d6) 2. Nf3 $1 {{a ) brace}}\n2... Nc6 1-0\n\n"
        )
    );
    assert_eq!(desk.pipe("text -", pgn.as_bytes()).out, pgn);
    assert_eq!(
        Reader::new(pgn.as_bytes()).read_game(&mut MainLine).unwrap().unwrap(),
        "e4 e5 Nf3 Nc6"
    );
}

#[test]
fn scores_for_people() {
    for (notation, score) in [
        ("de", "1. e4 d5 2. exd5 Sf6! *"),
        ("figurine", "1. e4 d5 2. exd5 ♘f6! *"),
        ("fr-long", "1. e2-e4 d7-d5 2. e4xd5 Cg8-f6! *"),
    ] {
        assert_eq!(
            Desk::with(&[])
                .pipe(&format!("text - --notation {notation}"), b"1. e4 d5 2. exd5 Nf6!")
                .out
                .trim(),
            score
        );
    }
}

#[test]
fn legal_moves_are_not_sure_if_the_rest_of_the_text_disagrees() {
    for (text, note) in [
        ("12. Nf3 Nf6 13. g3 g6", "start at 12."),
        ("1. e4 e5 2. Nf3 Nc6\n\nSome words\n\n9. Qd2 Bf5", ""),
        ("[Result \"1-0\"]\n\n1. e4 e5 0-1", "may be 1-0"),
        ("1. f3 e5 2. g4 Qh4# 1-0", "may be 0-1"),
    ] {
        let game = game(text);
        assert!(game.notes.iter().any(|own| own.contains(note)), "{text}: {:?}", game.notes);
        assert_eq!(game.status, Status::Check);
    }
}

#[test]
fn pgn_may_have_white_space_and_comments_anywhere() {
    let game = game(
        "[\nWhite\n\"Tal\"\n]\n[Result \"*\"]\n1. e4 (\n{a}\n{b}\n{c}\n1. d4 d5) e5 2. Nf3 {Black resigns} *",
    );
    assert_eq!((sans(&game.moves).as_str(), game.tags["White"].as_str()), ("e4 e5 Nf3", "Tal"));
    assert_eq!(
        (sans(&game.moves[0].variations[0].moves).as_str(), game.result.as_str()),
        ("d4 d5", "*")
    );
}

#[test]
fn exports_keep_to_the_standard_and_links_keep_the_start() {
    let text = b"[Date \"2024-1-2\"][FEN \"4k3/8/8/8/8/8/4P3/4K3 w - - 0 1\"] 1. e4! Kd7";
    let out = |format: &str| Desk::with(&[]).pipe(&format!("text - -f {format}"), text).out;
    assert!(out("pgn").contains("\"2024.01.02\"") && out("pgn").contains("1. e4 $1 1... Kd7"));
    assert!(
        out("lichess").ends_with(
            "/pgn/%5BFEN_%224k3%2F8%2F8%2F8%2F8%2F8%2F4P3%2F4K3_w_-_-_0_1%22%5D_e4_Kd7\n"
        )
    );
}

#[test]
fn a_result_in_the_next_heading_is_not_this_game_s() {
    let games = Scanner::new()
        .text("Smith - Jones\n1. e4 e5 2. Nf3 Nc6\n\nBrown - Green, 1-0\n1. d4 d5 2. c4 e6");
    assert_eq!((games[0].result.as_str(), games[1].tags["White"].as_str()), ("*", "Brown"));
}
