use scanmate::shakmaty::CastlingMode;
use scanmate::shakmaty::fen::Fen;
use scanmate::{Options, Scanner, Status};

use crate::support::*;

#[track_caller]
fn assert_reads(texts: &[&str], moves: &str) {
    for text in texts {
        let game = game(text);
        assert_eq!(
            (sans(&game.moves).as_str(), game.status),
            (moves, Status::Sure),
            "{text}: {:?}",
            game.reasons()
        );
    }
}

#[test]
fn languages() {
    let texts = [
        "1. e4 d5 2. exd5 Dxd5 3. Sc3 Da5 4. Lc4 Sf6 5. Ke2",
        "1. e4 d5 2. exd5 Dxd5 3. Cc3 Da5 4. Fc4 Cf6 5. Re2",
        "1. е4 d5 2. е:d5 Ф:d5 3. Кс3 Фа5 4. Сс4 Кf6 5. Кре2",
        "1. e4 d5 2. ed Ф:d5 3. Kc3 Фa5 4. Cc4 Kf6 5. Kpe2",
        "1. д4 г5 2. д:г5 Д:г5 3. Кв3 Да5 4. Ов4 Ке6 5. Цд2",
        "1. ε4 δ5 2. εxδ5 Βxδ5 3. Ιγ3 Βα5 4. Αγ4 Ιζ6 5. Ρε2",
        "1. e4 d5 2. exd5 Dxd5 3. Ĉc3 Da5 4. Kc4 Ĉf6 5. Re2",
        "1. e4 d5 2. exd5 ♛xd5 3. ♘\u{fe0e}c3 ♕a5 4. ♗c4 ♞f6 5. ♔e2",
        "１．e４ d５ ２．exd５ 后xd５ ３．马c３ 后a５ ４．象c４ 馬f６ ５．王e２",
        "1. ه٤ د٥ 2. هxد٥ وxد٥ 3. حج٣ وأ٥ 4. فج٤ حو٦ 5. مه٢",
    ];
    assert_reads(&texts, "e4 d5 exd5 Qxd5 Nc3 Qa5 Bc4 Nf6 Ke2");
}

#[test]
fn styles() {
    let texts = [
        "1.e2-e4 d7—d5 2.e4×d5 Qd8xd5 3.Nb1–c3 Qd5-e5+ 4.Bf1-e2 Ng8-f6 5.Ng1-f3 e7-e6 6.0–0",
        "e2e4 d7d5 e4d5 d8d5 b1c3 d5e5 f1e2 g8f6 g1f3 e7e6 e1g1",
        "1. 5254 4745 2. 5445 4845 3. 2133 4555 4. 6152 7866 5. 7163 5756 6. 5171",
        "1 Pe4 d5 2 ed5 Qd5: 3 Nbc3 Qe5† 4 Be2 Nf6 5 Nf3 e6 6 OO",
        "1. e4 d5 2. ed qxd5 3. nc3 qe5 4. be2 nf6 5. nf3 e6 6. o-o",
        "1. e4 1... d5 2. exd5 2…Qxd5 3. Nc3 3. ... Qe5ch 3. Be2 Nf6 Nf3 e6 6. O-O",
        "1. e4 d5   4. Be2 Nf6\n2. exd5 Qxd5   5. Nf3 e6\n3. Nc3 Qe5+   6. O-O",
        "| 1 | e4 | d5 |\n| 2 | exd5 | Qxd5 |\n| 3 | Nc3 | Qe5+ |\n| 4 | Be2 | Nf6 |\n| 5 | Nf3 | e6 |\n| 6 | O-O | |",
        "1. P-K4 P-Q4 2. PxP QxP 3. Kt-QB3 Q-K4ch 4. B-K2 N-KB3 5. Kt-B3 P-K3 6. Castles",
        "1. P. to K's 4th.  1. P. to Q's 4th.\n2. P. takes P.  2. Q. takes P.\n3. Q. Kt. to B's 3d.  3. Q. to K's 4th. (ch.)\n4. B. to K's 2d.  4. K. Kt. to B's 3d.\n5. Kt. to B's 3d.  5. P. to K's 3d.\n6. Castles.",
        "1. P4R P4D 2. PxP DxP 3. C3AD D4R+ 4. A2R C3AR 5. C3A P3R 6. O-O",
    ];
    assert_reads(&texts, "e4 d5 exd5 Qxd5 Nc3 Qe5+ Be2 Nf6 Nf3 e6 O-O");
}

#[test]
fn promotions_and_en_passant() {
    for promotion in ["gxh8=Q", "gxh8Q", "gxh8(Q)", "gxh8/Q", "gh=Q", "g7h8q"] {
        for passant in ["exf6 e.p.", "exf6e.p.", "ef ep", "exf6"] {
            assert_reads(
                &[&format!("1. e4 a6 2. e5 f5 3. {passant} Nc6 4. fxg7 a5 5. {promotion} Rb8")],
                "e4 a6 e5 f5 exf6 Nc6 fxg7 a5 gxh8=Q Rb8",
            );
        }
    }
}

#[test]
fn a_pinned_twin_needs_no_disambiguation() {
    assert_reads(&["1. d4 e6 2. e4 a6 3. Nc3 Bb4 4. Ne2"], "d4 e6 e4 a6 Nc3 Bb4 Ne2");
}

#[test]
fn symbols_become_nags_and_a_draw_offer_a_comment() {
    let game = game("1. e4! e5?! 2. Nf3 += Nc6 ⩱ 3. Bb5± a6 (=) 4. Ba4+- Nf6∞ $140");
    assert_eq!(
        game.moves.iter().map(|ply| ply.nags.clone()).collect::<Vec<_>>(),
        [vec![1], vec![6], vec![14], vec![15], vec![16], vec![], vec![18], vec![13, 140]]
    );
    assert_eq!((game.moves[5].comment.as_str(), game.result.as_str()), ("Draw offered.", "*"));
}

#[test]
fn results() {
    let draws = ["½-½", "0.5-0.5", "1/2", "1/2–1/2", "Remis", "tablas", "ничья"]
        .map(|ending| (ending, "1/2-1/2"));
    let wins = [
        ("1:0", "1-0"),
        ("0 – 1", "0-1"),
        ("Resigns.", "1-0"),
        ("und Weiß gab auf.", "0-1"),
        ("les Noirs abandonnent", "1-0"),
        ("", "*"),
    ];
    for (ending, result) in draws.into_iter().chain(wins) {
        assert_eq!(game(&format!("1. e4 e5 2. Nf3 {ending}")).result, result, "{ending}");
    }
    for mate in ["#", "++", "‡", " mate", " matt", "X", ""] {
        assert_eq!(game(&format!("1. f3 e5 2. g4 Qh4{mate}")).result, "0-1", "{mate}");
    }
}

#[test]
fn own_letters_and_a_start_position() {
    let mut options = Options::default();
    options.letters = Some("Ki,Qu,To,Lo,Ho".parse().unwrap());
    options.start = Some(
        "4k3/8/8/8/8/8/8/R3K1N1 b - - 0 40"
            .parse::<Fen>()
            .unwrap()
            .into_position(CastlingMode::Standard)
            .unwrap(),
    );
    let game =
        Scanner::new().with_options(options).text("40... Kid7 41. Toa7+ Kid6 42. Hof3").remove(0);
    assert_eq!((sans(&game.moves).as_str(), game.status), ("Kd7 Ra7+ Kd6 Nf3", Status::Sure));
    assert!("KQRB".parse::<scanmate::Letters>().is_err());
}
