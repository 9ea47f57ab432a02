//! A typed game is `sure` only if all of its text is accounted for.

use fastrand::Rng;
use scanmate::shakmaty::san::SanPlus;
use scanmate::shakmaty::{Chess, Position};
use scanmate::{Finding, Format, Game, Ply, Scanner, Status, Writer};

use crate::support::*;

#[track_caller]
fn assert_read(text: &str, moves: &str, status: Status) -> Game {
    let game = game(text);
    assert_eq!(
        (sans(&game.moves).as_str(), game.status),
        (moves, status),
        "{text}: {:?}",
        game.notes
    );
    game
}

fn codes(game: &Game) -> Vec<&str> {
    game.reasons.iter().map(|reason| reason.code()).collect()
}

fn pgn(game: &Game) -> String {
    let mut writer = Writer::new(Vec::new(), Format::Pgn);
    writer.write(&Finding::Game(game.clone())).unwrap();
    String::from_utf8(writer.into_inner()).unwrap()
}

#[test]
fn a_piece_may_stand_apart_from_its_square() {
    for text in [
        "1. e4 e5 2. ♘ f3 ♞ c6 3. ♗ b5 a6 1-0",
        "1. e4 e5 2. N f3 N c6 3. B b5 a6 1-0",
        "1. e4 e5 2. S.f3 S.c6 3. L.b5 a6 1-0",
    ] {
        assert_read(text, "e4 e5 Nf3 Nc6 Bb5 a6", Status::Sure);
    }
}

#[test]
fn a_table_from_a_spreadsheet_is_a_score() {
    for text in [
        "No,White,Black\n1,e4,e5\n2,Nf3,Nc6\n3,Bb5,\n",
        "Zug;Weiß;Schwarz\r\n\"1.\";\"e4\";\"e5\"\r\n2.;Sf3;Sc6\r\n3.;Lb5;\r\n",
    ] {
        assert_read(text, "e4 e5 Nf3 Nc6 Bb5", Status::Sure);
    }
}

#[test]
fn an_unread_move_number_is_a_doubt() {
    assert_eq!(game("1. e4 e5 2. Nf3 Nc6 3. Q h9 a6 4. Zz9 1-0").status, Status::Check);
}

#[test]
fn marks_in_place_of_moves_are_a_doubt() {
    for ending in ["3. ?? ?? 4. ?? ?? 1-0", "3. ... ... 4. ... ... 1-0", "3. ? 1-0"] {
        assert_read(&format!("1. e4 e5 2. Nf3 Nc6 {ending}"), "e4 e5 Nf3 Nc6", Status::Check);
    }
    assert!(
        assert_read("1. e4 e5 2. Nf3 ??? 1-0", "e4 e5 Nf3", Status::Check).moves[2].nags.is_empty()
    );
    assert_read("1. e4 e5 2. Nf3 ?? Nc6 3. 1-0", "e4 e5 Nf3 Nc6", Status::Sure);
}

#[test]
fn a_result_that_contradicts_the_rest_is_a_doubt() {
    assert_read("1. e4 e5 2. Nf3 1-0 Nc6 3. Bb5 0-1", "e4 e5 Nf3 Nc6 Bb5", Status::Check);
    assert_read("1. e4 e5 2. Nf3 Nc6 White resigned 1-0", "e4 e5 Nf3 Nc6", Status::Check);
    assert_read("1. e4 e5 2. Nf3 Nc6 Resigns 1-0", "e4 e5 Nf3 Nc6", Status::Sure);
}

#[test]
fn a_dash_or_a_cross_may_have_spaces_around_it() {
    assert_read(
        "1. e2 - e4 d7 - d5 2. e4 x d5 Ng8 - f6 3. Ng1 - f3",
        "e4 d5 exd5 Nf6 Nf3",
        Status::Sure,
    );
    assert_read("1. e4 d5 2. e x d5 Q x d5", "e4 d5 exd5 Qxd5", Status::Sure);
    assert_read("1. e4 - e5 2. d4 - d5", "e4 e5 d4 d5", Status::Sure);
}

#[test]
fn move_numbers_may_count_past_any_year() {
    let moves = (1..=1500).map(|number| {
        format!("{number}. {}", if number % 2 == 1 { "Nf3 Nf6 " } else { "Ng1 Ng8 " })
    });
    assert_eq!(game(&moves.collect::<String>()).moves.len(), 3000);
}

#[test]
fn an_unclosed_comment_does_not_swallow_the_next_games() {
    for tags in ["[Event \"a\"]\n\n", ""] {
        let text = format!(
            "{tags}1. e4 e5 {{oops 2. Nf3 1-0\n\n{tags}1. d4 d5 0-1\n\n{tags}1. c4 {{ok}} c5 1-0"
        );
        let games = Scanner::new().text(&text);
        let statuses: Vec<Status> = games.iter().map(|game| game.status).collect();
        assert_eq!(statuses, [Status::Check, Status::Sure, Status::Sure], "{text}");
        assert_eq!(sans(&games[2].moves), "c4 c5");
    }
}

#[test]
fn letters_of_other_alphabets_are_read_as_they_are() {
    assert_read("1. е4 е5 2. Дх5 Сц6", "e4 e5 Qh5 Nc6", Status::Sure);
    assert_read("1. e4 e5 2. Af3 \u{218}e7 3. Fc4", "e4 e5 Nf3 Ke7 Bc4", Status::Sure);
    assert_read("1. ε4 ε5 2. Ίζ3 Ίγ6 3. Αβ5", "e4 e5 Nf3 Nc6 Bb5", Status::Sure);
    assert_read("1. ه4 ه5 2. حو3 ا6", "e4 e5 Nf3 a6", Status::Sure);
}

#[test]
fn a_threat_is_a_variation_with_a_null_move() {
    for null in ["--", "Z0"] {
        let text = format!("1. e4 e5 2. Bc4 Nc6 3. Qh5 g6 (3... {null} 4. Qxf7#)");
        let game = assert_read(&text, "e4 e5 Bc4 Nc6 Qh5 g6", Status::Sure);
        assert_eq!(sans(&game.moves[5].variations[0].moves), "-- Qxf7#");
        assert!(pgn(&game).contains("(3... -- 4. Qxf7#)"));
    }
}

#[test]
fn null_moves_in_a_main_line_are_a_doubt() {
    let game = assert_read("1. e4 e5 2. -- -- 3. Nf3 Nf6", "e4 e5", Status::Check);
    assert!(codes(&game).contains(&"null_move"));
}

#[test]
fn an_origin_may_be_given_in_any_part() {
    let text = "1. ee4 7e5 2. g1f3 Nb8c6 3. Bf1b5 a7a6 4. Bb5xc6 d7xc6";
    assert_read(text, "e4 e5 Nf3 Nc6 Bb5 a6 Bxc6 dxc6", Status::Sure);
}

#[test]
fn another_variant_is_named() {
    let game = game("[Variant \"Crazyhouse\"] 1. e4 d5 2. exd5 Qxd5 3. Nc3 Qd8 4. @d4 e6");
    assert_eq!(game.status, Status::Check);
    assert!(game.notes.iter().any(|note| note.contains("Crazyhouse")), "{:?}", game.notes);
}

#[test]
fn chess960_needs_its_tag_or_shredder_letters() {
    let text = |tag: &str, rights: &str| {
        format!("{tag}[FEN \"r2k3r/8/8/8/8/8/8/R2K3R w {rights} - 0 30\"] 30. O-O")
    };
    assert_eq!(game(&text("", "KQkq")).status, Status::Check);
    assert_read(&text("[Variant \"Chess960\"]", "KQkq"), "O-O", Status::Sure);
    assert_read(&text("", "HAha"), "O-O", Status::Sure);
}

#[test]
fn signs_in_comments_and_before_a_variation_are_kept() {
    let signs = game("1. e4 {!?} e5 {+-}");
    assert_eq!([&signs.moves[0].comment, &signs.moves[1].comment], ["!?", "+-"]);
    let better = game("1. e4 e5 ($142 1... c5)");
    assert_eq!(better.moves[1].variations[0].moves[0].nags, [142]);
}

#[test]
fn a_bare_fen_is_that_position() {
    let fen = "4k3/8/8/8/8/8/4P3/4K3 b - - 0 1";
    let game = assert_read(fen, "", Status::Sure);
    assert_eq!(game.start.unwrap().to_string(), fen);
}

#[test]
fn many_gaps_in_a_row_are_a_doubt() {
    let gaps: String = (2..12).map(|number| format!("{number}. _ _ ")).collect();
    assert_eq!(game(&format!("1. e4 e5 {gaps}12. Kh1")).status, Status::Check);
}

/// The moves of a random game, with some variations and comments, as words of a numbered score.
struct Score {
    moves: String,
    words: Vec<String>,
    /// The indices of the words that are the main line's moves.
    main_line: Vec<usize>,
}

fn random_score(dice: &mut Rng) -> Score {
    let mut position = Chess::default();
    let mut moves = Vec::new();
    let mut words = Vec::new();
    let mut main_line = Vec::new();
    let mut needs_number = true;
    for ply in 0..dice.usize(8..40) {
        let Some(played) = dice.choice(position.legal_moves()) else { break };
        let number = format!("{}{}", ply / 2 + 1, if ply % 2 == 0 { "." } else { "..." });
        if needs_number || ply % 2 == 0 {
            words.push(number.clone());
        }
        let other =
            SanPlus::from_move(position.clone(), dice.choice(position.legal_moves()).unwrap());
        moves.push(SanPlus::from_move_and_play_unchecked(&mut position, played).to_string());
        main_line.push(words.len());
        words.push(moves[ply].clone());
        let note = match dice.usize(..16) {
            0 => Some("{a quiet move}".into()),
            1 => Some(format!("({number} {other})")),
            _ => None,
        };
        needs_number = note.is_some();
        words.extend(note);
    }
    words.push("*".into());
    Score { moves: moves.join(" "), words, main_line }
}

/// Damages a score in a way that leaves a trace: one that cleanly turns it into another game's
/// score cannot be noticed by anyone.
fn damage(dice: &mut Rng, score: &Score) -> String {
    let mut words = score.words.clone();
    let at = score.main_line[dice.usize(..score.main_line.len())];
    let before_the_end = score.main_line[dice.usize(1..score.main_line.len() - 3)];
    let mut letters: Vec<char> = words[at].chars().collect();
    let junk = dice.choice(['%', '9', 'ж', '@', '~', '/', 'w', '"', '&']).unwrap();
    let place = dice.usize(..letters.len());
    match dice.usize(..13) {
        0 => letters[place] = junk,
        1 => letters.insert(place, junk),
        2 => letters.insert(place, ' '),
        3 => letters.insert(place, '\n'),
        4 => letters.insert(0, dice.choice(['{', '(', '[', '}', ')', ']']).unwrap()),
        5 => {
            letters = dice
                .choice(["Zz9", "??", "--", "x", "N", "Q h9", "e", "4"])
                .unwrap()
                .chars()
                .collect()
        }
        6 => letters.extend(format!(" {}", words[at]).chars()),
        7 => letters.extend("\n\nPage 12\n\n".chars()),
        8 => letters.extend(" and now, of course,".chars()),
        9 => words[before_the_end].clear(),
        10 => words[before_the_end].push_str(" 1-0"),
        11 => words[before_the_end].push_str(" *"),
        _ => {
            words.drain(before_the_end..before_the_end + 2);
            return words.join(" ");
        }
    }
    if words[at] == score.words[at] {
        words[at] = letters.into_iter().collect();
    }
    words.join(" ")
}

#[test]
fn a_damaged_score_is_its_own_game_or_check() {
    let mut dice = Rng::with_seed(5);
    let scanner = Scanner::new();
    let mut faults = Vec::new();
    let mut recovered = 0;
    for round in 0..600 {
        let score = random_score(&mut dice);
        let tags = if round % 2 == 0 { "[Event \"Test\"]\n\n" } else { "" };
        let text = format!("{tags}{}", damage(&mut dice, &score));
        let games = scanner.text(&text);
        assert!(!games.is_empty(), "{text}");
        for game in games.iter().filter(|game| game.status == Status::Sure) {
            if sans(&game.moves) == score.moves {
                recovered += 1;
            } else {
                faults.push(format!("{text:?} gave {}", sans(&game.moves)));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(recovered > 30, "harmless damage should not be a doubt: {recovered}");
}

/// All that a reader of a line sees.
fn outline(moves: &[Ply]) -> String {
    let ply = |ply: &Ply| {
        let variations: Vec<_> =
            ply.variations.iter().map(|line| (&line.comment, outline(&line.moves))).collect();
        let alternatives: Vec<_> =
            ply.alternatives.iter().take(3).map(ToString::to_string).collect();
        format!("{} {:?} {alternatives:?} {:?} {variations:?}", ply.san, ply.status, ply.nags)
    };
    moves.iter().map(ply).collect::<Vec<_>>().join("\n")
}

#[test]
fn our_own_pgn_gives_the_same_game_and_doubts_again() {
    let mut dice = Rng::with_seed(6);
    let scanner = Scanner::new();
    let mut texts = vec!["1. d4 d5 2. Nf3 Nf6 3. Nd2 e6".to_owned(), "1. e4 e5 2. Ke2".into()];
    for _ in 0..150 {
        let score = random_score(&mut dice);
        texts.push(damage(&mut dice, &score));
    }
    for first in texts.iter().flat_map(|text| scanner.text(text)) {
        let text = pgn(&first);
        let second = game(&text);
        assert_eq!(outline(&second.moves), outline(&first.moves), "{text}");
        assert_eq!((second.status, &second.notes), (first.status, &first.notes), "{text}");
        assert_eq!(pgn(&second), text);
    }
}
