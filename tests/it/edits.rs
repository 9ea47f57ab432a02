//! What single edits do. `editing_properties` has what holds for all of them.

use scanmate::shakmaty::{Piece, Square};
use scanmate::{
    Action, Correction, Edit, Finding, Game, Input, MovePath, Options, Players, Scanner, Status,
};

use crate::support::*;

impl Review {
    fn act(&self, action: Action) -> Vec<scanmate::Entry> {
        self.store.act(&self.scanner, &action).unwrap()
    }

    fn edit(&self, id: i64, edit: Edit) -> Finding {
        self.store.edit(&self.scanner, id, &edit).unwrap().finding
    }

    fn set(&self, id: i64, ply: usize, san: &str) -> Game {
        self.edit(id, Edit::Moves(Correction::Set(ply, san.parse().unwrap())));
        self.game(id)
    }

    fn movetext(&self, id: i64) -> String {
        pgn_of(&Finding::Game(self.game(id))).rsplit("\"] ").next().unwrap().into()
    }
}

#[test]
fn a_correction_keeps_later_variations_comments_and_signs() {
    let review =
        Review::of_text("1. e4 e5 2. Nf3 {Usual.} Nc6! (2... d6 3. d4 {Open.}) 3. Bb5 $14 *");
    review.set(1, 1, "c5");
    assert_eq!(
        review.movetext(1),
        "1. e4 c5 2. Nf3 {Usual.} 2... Nc6 $1 (2... d6 3. d4 {Open.}) 3. Bb5 $14 *"
    );
}

#[test]
fn a_variation_that_no_longer_fits_is_quoted_until_it_fits_again() {
    let review = Review::of_text("1. e4 e5 2. Nf3 Nc6 (2... a6 3. Nxe5 {Free.}) 3. Bb5 *");
    let before = review.movetext(1);
    let game = review.set(1, 1, "c5");
    assert_eq!(game.moves[3].comment, "[No longer fits: 2... a6 3. Nxe5 Free.]");
    assert_eq!((game.status, game.reasons[0].code()), (Status::Check, "no_longer_fits"));
    review.set(1, 1, "e5");
    assert_eq!(review.movetext(1), before);
}

#[test]
fn confirmed_moves_that_no_longer_fit_wait_for_the_next_correction() {
    let review = Review::of_text("1. e4 d5 2. exd5 Qxd5 3. Nc3 {Tempo.} Qa5 *");
    review.edit(1, Edit::Approve);
    let game = review.set(1, 0, "c4");
    assert_eq!((sans(&game.moves).as_str(), game.status), ("c4 d5", Status::Check));
    assert!(game.moves[1].comment.contains("2. exd5 Qxd5 3. Nc3 Tempo. 3... Qa5"));
    review.set(1, 2, "cxd5");
    assert_eq!(review.movetext(1), "1. c4 d5 2. cxd5 Qxd5 3. Nc3 {Tempo.} 3... Qa5 *");
}

#[test]
fn a_tail_typed_by_hand_outlives_an_earlier_correction() {
    let review = Review::of_fixtures(&["long-1.jpg"]);
    for (ply, san) in IMMORTAL.split_whitespace().enumerate().skip(32).take(4) {
        review.set(1, ply, san.trim_end_matches('+'));
    }
    let game = review.set(1, 30, "Na3");
    assert!(game.moves.last().unwrap().comment.contains("17. Nd5 Qxb2 18. Bd6 Bxg1"));
    let game = review.set(1, 30, "Nc3");
    assert_eq!(sans(&game.moves[30..]), "Nc3 Bc5 Nd5 Qxb2 Bd6 Bxg1");
    let game = review.set(1, 17, "c6");
    assert_eq!(game.moves.len(), 36);
}

#[test]
fn a_deleted_move_does_not_come_back() {
    let review = Review::of_fixtures(&["sheet.jpg"]);
    for ply in [30, 20, 10] {
        let deleted = review.game(1).moves[ply].san;
        review.edit(1, Edit::Delete(MovePath::main(ply)));
        let game = review.game(1);
        assert!(game.moves[ply..].iter().step_by(2).all(|later| later.san.san != deleted.san));
        // Putting it back gives its cell back, and with that the game.
        review.edit(1, Edit::Moves(Correction::Insert(ply, deleted.san)));
        assert_eq!(sans(&review.game(1).moves), OPERA);
        review.edit(1, Edit::Reset);
    }
}

#[test]
fn typed_letters_are_not_taken_for_another_language() {
    let english = game("1. e4 e5 2. Ke2 Ke7");
    for (ply, text, meant) in [
        (0, "Bf3", None),
        (2, "Re2", None),
        (0, "nf3", Some("Nf3")),
        (2, "Dh5", Some("Qh5")),
        (2, "g1f3", Some("Nf3")),
    ] {
        let read = english.read_move(ply, text).ok().map(|san| san.to_string());
        assert_eq!(read.as_deref(), meant, "{text}");
    }
    assert!(game("1. Sf3 Sf6").read_move(0, "Bf3").is_err());
    // In Spanish, R is the king, and the page shows it as the rook.
    let review = Review::of_text("1. Cf3 Cf6 2. e3 e6 3. Ae2 Ae7");
    let both = review.store.entry(1).unwrap().read_move(&MovePath::main(6), "Rf1").unwrap();
    assert_eq!([&both[0]["san"], &both[1]["san"]], ["Kf1", "Rf1"]);
}

#[test]
fn variations_are_added_promoted_and_deleted() {
    let review = Review::of_text("1. e4 e5 (1... e6) 2. Nf3 *");
    let black = MovePath::main(1);
    review.edit(1, Edit::Branch(black.clone(), "c7c5".parse().unwrap()));
    review.edit(1, Edit::Play(black.variation(1, 1), "c2c3".parse().unwrap()));
    review.edit(1, Edit::Promote(black.variation(1, 0)));
    assert_eq!(review.movetext(1), "1. e4 c5 (1... e5 2. Nf3) (1... e6) 2. c3 *");
    review.edit(1, Edit::End(black.variation(0, 0)));
    assert_eq!(review.movetext(1), "1. e4 c5 (1... e6) 2. c3 *");
}

#[test]
fn moves_without_a_position_are_read_once_they_have_one() {
    let tail = "[Round \"2\"]\n13. Rxd7 Rxd7 14. Rd1 Qe6 15. Bxd7+ Nxd7 16. Qb8+ Nxb8 17. Rd8# 1-0";
    let opening: Vec<&str> = OPERA.split_whitespace().take(24).collect();
    let review = Review::of_text(&format!("[Round \"1\"]\n{} *\n\n{tail}", opening.join(" ")));
    review.import(vec![Input::path(fixture("diagram.png"))]);
    let ending = "Rxd7 Rxd7 Rd1 Qe6 Bxd7+ Nxd7 Qb8+ Nxb8 Rd8#";
    assert_eq!(review.game(2).moves.len(), 0);

    review.edit(2, Edit::Start(DIAGRAM.parse().unwrap()));
    assert_eq!(
        (sans(&review.game(2).moves).as_str(), review.game(2).status),
        (ending, Status::Sure)
    );
    // With its position it goes on where the other game ends, in whichever order they are named.
    review.act(Action::Join(2.into(), 1.into()));
    assert_eq!(sans(&review.game(1).moves), OPERA);
    review.undo();
    review.undo();

    review.act(Action::Join(1.into(), 2.into()));
    assert_eq!(
        (sans(&review.game(1).moves).as_str(), review.game(1).result.as_str()),
        (OPERA, "1-0")
    );
    review.undo();

    review.act(Action::Join(2.into(), 3.into()));
    assert!(review.movetext(2).starts_with("13. Rxd7 Rxd7"));
    assert_eq!(review.store.entries().unwrap().len(), 2);
}

#[test]
fn text_that_still_cannot_be_read_stays_in_the_comment() {
    let review = Review::of_text("1. e4 e5 2. Nf3 Nc6 3. Zz9 Zz9 4. Zz9 Zz9 5. Zz9 *");
    let length = review.game(1).moves.len();
    let game = review.set(1, length, "a3");
    assert_eq!(game.status, Status::Check, "{}", review.movetext(1));
    assert!(review.movetext(1).contains("Zz9"));
}

#[test]
fn names_and_corrections_return_to_their_own_pages_after_a_wrong_join() {
    let review = Review::of_fixtures(&["sheet.jpg", "long-1.jpg"]);
    let id_of = |name: &str| {
        let mut entries = review.store.entries().unwrap().into_iter();
        entries.find(|own| own.finding.sources()[0].file.ends_with(name)).unwrap().id
    };
    review.set(id_of("sheet.jpg"), 32, "Rd7");
    review.edit(id_of("sheet.jpg"), Edit::Tag("White".into(), "Morphy".into()));
    let games =
        || ["sheet.jpg", "long-1.jpg"].map(|name| pgn_of(&Finding::Game(review.game(id_of(name)))));
    let before = games();
    for page in 0..2 {
        let joined =
            review.act(Action::Join(id_of("long-1.jpg").into(), id_of("sheet.jpg").into()));
        review.act(Action::Split(joined[0].target(), joined[0].pages[page].clone()));
        assert_eq!(games(), before);
    }
}

#[test]
fn a_second_copy_keeps_the_corrections_and_its_arrival_can_be_undone() {
    let review = Review::of_fixtures(&["sheet.jpg"]);
    review.set(1, 32, "Rd7");
    review.import(vec![Input::path(fixture("sheet-de.jpg"))]);
    let game = review.game(1);
    assert_eq!((sans(&game.moves), game.sources.len()), (OPERA.replace("Rd8#", "Rd7"), 2));
    review.undo();
    assert_eq!(review.store.entries().unwrap().len(), 2);
    review.undo();
    assert_eq!(sans(&review.game(1).moves), OPERA);
}

#[test]
fn a_removed_finding_stays_removed_through_a_rescan() {
    let desk = Desk::with(&["diagram.png", "sheet.jpg", "book.png"]);
    let call = "diagram.png sheet.jpg book.png --store s.db -f json";
    desk.run(call);
    let (store, scanner) = (scanmate::Store::open(&desk.path("s.db")).unwrap(), Scanner::new());
    let entries = store.entries().unwrap();
    for entry in &entries[..2] {
        store.act(&scanner, &Action::Remove(entry.target())).unwrap();
    }
    assert_eq!((desk.run(call).json().len(), store.entries().unwrap().len()), (1, 1));
    store.act(&scanner, &Action::Restore(entries[1].id.into())).unwrap();
    assert_eq!(desk.run("export s.db -f json").json().len(), 2);
}

#[test]
fn new_corners_keep_mended_squares_and_a_new_grid_can_be_undone() {
    let review = Review::of_fixtures(&["diagram.png", "sheet.jpg"]);
    let Finding::Diagram(mended) = review.edit(1, Edit::Square(Square::A4, Piece::from_char('n')))
    else {
        panic!("no diagram")
    };
    let page = |id| review.store.entry(id).unwrap().pages[0].clone();
    let moved = review.act(Action::MoveCorners(1.into(), page(1), mended.corners));
    assert!(matches!(&moved[0].finding, Finding::Diagram(diagram) if diagram.fen == mended.fen));

    review.act(Action::AddSheet(page(2), [[75, 225], [536, 229], [538, 773], [78, 761]]));
    assert!(review.game(2).moves.len() < 33);
    review.undo();
    // The whole ink is back too, or the end could not be read again.
    review.edit(2, Edit::End(MovePath::main(10)));
    assert_eq!(sans(&review.set(2, 10, "Bc4").moves), OPERA);
}

#[test]
fn pairings_that_come_later_name_the_games() {
    let mut review = Review::of_fixtures(&["sheet.jpg", "sheet-de.jpg"]);
    review.edit(1, Edit::Tag("Black".into(), "The Duke".into()));
    review.edit(1, Edit::Tag("Black".into(), String::new()));
    let mut options = Options::default();
    let pairings = b"Round,Board,White,Black\n3,11,Anderssen,Kieseritzky\n3,12,Morphy,Isouard";
    options.players = Players::parse(pairings).unwrap().into();
    review.scanner = Scanner::new().with_options(options);
    review.act(Action::MatchPlayers);
    let tags = review.game(1).tags;
    assert_eq!((tags["White"].as_str(), tags.get("Black")), ("Morphy", None));
}

#[test]
fn clean_pgn_has_no_remark_of_ours_and_counts_what_is_unchecked() {
    let desk = Desk::with(&[]);
    desk.write("a.txt", "1. d4 d5 {Solid.} 2. Nf3 Nf6 3. Nd2 e6 1-0\n\n1. e4 e5 0-1");
    assert!(desk.run("a.txt").out.contains("{check"));
    let run = desk.run("a.txt --clean");
    assert!(run.out.contains("1. d4 d5 {Solid.} 2. Nf3 Nf6 3. Nbd2 e6 1-0"), "{}", run.out);
    assert!(run.err.contains("unchecked games: 1 of 2"), "{}", run.err);
    assert_eq!(desk.run("a.txt --clean -f json").code, 2);
}

#[test]
fn a_later_fragment_goes_to_the_end_though_it_is_legal_from_the_start() {
    for (one, other) in [(1, 2), (2, 1)] {
        let review = Review::of_text("1. d4 d5 2. Nf3 Nf6 3. Nbd2 e6");
        review.import(vec![scanmate::Input::bytes("b.txt", "4. e3 c5 5. c3 Nc6".into())]);
        review.act(Action::Join(one.into(), other.into()));
        assert_eq!(review.movetext(1), "1. d4 d5 2. Nf3 Nf6 3. Nbd2 e6 4. e3 c5 5. c3 Nc6 *");
    }
}
