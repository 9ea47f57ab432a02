//! What must hold after any sequence of actions, on every kind of finding.

use fastrand::Rng;
use scanmate::shakmaty::san::{San, SanPlus};
use scanmate::shakmaty::uci::UciMove;
use scanmate::shakmaty::{Chess, Color, Move, Piece, Position, Square};
use scanmate::{Action, Diagram, Edit, Entry, Error, Finding, Game, MovePath, Ply, Status};

use crate::support::*;

/// A ply or the end of a line, with the position there.
struct Spot<'a> {
    path: MovePath,
    position: Chess,
    ply: Option<&'a Ply>,
}

/// Every spot of a game. It fails if any move is illegal, or is not written as its position demands.
fn spots(game: &Game) -> Vec<Spot<'_>> {
    fn walk<'a>(
        plies: &'a [Ply],
        mut position: Chess,
        path_of: &dyn Fn(usize) -> MovePath,
        all: &mut Vec<Spot<'a>>,
    ) {
        for (index, ply) in plies.iter().enumerate() {
            let path = path_of(index);
            for (number, line) in ply.variations.iter().enumerate() {
                assert!(!line.moves.is_empty());
                walk(&line.moves, position.clone(), &|at| path.variation(number, at), all);
            }
            let played = ply.san.san.to_move(&position).expect("a legal move");
            assert_eq!(SanPlus::from_move(position.clone(), played), ply.san);
            all.push(Spot { path, position: position.clone(), ply: Some(ply) });
            position.play_unchecked(played);
        }
        all.push(Spot { path: path_of(plies.len()), position, ply: None });
    }
    let mut all = Vec::new();
    walk(&game.moves, game.position_before(0), &MovePath::main, &mut all);
    all
}

fn any_move(position: &Chess, rng: &mut Rng) -> Option<Move> {
    rng.choice(position.legal_moves())
}

/// A line of random moves as PGN, with comments and variations.
fn random_line(mut position: Chess, length: usize, rng: &mut Rng) -> String {
    let mut text = String::new();
    for _ in 0..length {
        let Some(played) = any_move(&position, rng) else { break };
        let dots = position.turn().fold_wb(".", "...");
        let san = SanPlus::from_move(position.clone(), played);
        text += &format!("{}{dots} {san} ", position.fullmoves());
        if rng.u8(..5) == 0 {
            text += &format!("{{note{}}} ", rng.u32(100_000..999_999));
        }
        if length > 2 && rng.u8(..6) == 0 {
            text += &format!("({}) ", random_line(position.clone(), length / 4 + 1, rng));
        }
        position.play_unchecked(played);
    }
    text
}

fn random_game_edit(game: &Game, rng: &mut Rng) -> Edit {
    let Spot { path, position, ply } = rng.choice(spots(game)).unwrap();
    let other = any_move(&position, rng).map_or(UciMove::Null, UciMove::from_standard);
    let own = ply.map(|ply| UciMove::from_standard(ply.san.san.to_move(&position).unwrap()));
    let note = format!("note{}", rng.u32(100_000..999_999));
    match rng.u8(..32) {
        0..=7 => Edit::Play(path, own.unwrap_or(other)),
        8..=14 => Edit::Play(path, other),
        15..=16 => Edit::Insert(path, other),
        17..=18 => Edit::Delete(path),
        19 => Edit::End(path),
        20..=21 => Edit::Branch(path, other),
        22 => Edit::Promote(path),
        23..=24 => Edit::Comment(path, note),
        25 => Edit::Signs(path, vec![rng.u8(1..7)]),
        26..=27 => Edit::Tag("White".into(), format!("Player {}", rng.u8(..))),
        28 => Edit::Approve,
        29 => Edit::Reset,
        _ => Edit::Play(path, "a1h7".parse().unwrap()),
    }
}

fn random_diagram_edit(rng: &mut Rng) -> Edit {
    let [one, other] = [(); 2].map(|()| Square::new(rng.u32(..64)));
    match rng.u8(..10) {
        0..=3 => Edit::Square(one, Piece::from_char(rng.choice(*b"KQRPkqnp..").unwrap().into())),
        4 => Edit::Shift(one, other),
        5 => Edit::Turn(Color::from_white(rng.bool())),
        6 => Edit::Flip,
        7 => Edit::Castling(Square::H8, rng.bool()),
        8 => Edit::Recolour,
        _ => Edit::Approve,
    }
}

fn random_action(entries: &[Entry], rng: &mut Rng) -> Action {
    let [entry, other] = [(); 2].map(|()| rng.choice(entries).unwrap());
    let (target, page) = (entry.target(), rng.choice(&entry.pages).unwrap().clone());
    match (rng.u8(..20), &entry.finding) {
        (0, _) if entries.len() > 1 => Action::Remove(target),
        (1, _) => Action::Join(target, other.target()),
        (2, Finding::Game(_)) => Action::Split(target, page),
        (2, Finding::Diagram(diagram)) => Action::MoveCorners(
            target,
            page,
            diagram.corners.map(|at| at.map(|x| x + rng.i32(-9..9))),
        ),
        (_, Finding::Game(game)) => Action::Edit(target, random_game_edit(game, rng)),
        _ => Action::Edit(target, random_diagram_edit(rng)),
    }
}

fn notes_in(game: &Game) -> Vec<String> {
    let text = pgn_of(&Finding::Game(game.clone()));
    text.match_indices("note").filter_map(|(at, _)| text.get(at..at + 10)).map(Into::into).collect()
}

/// The main line's index of `path`, if it is in the main line.
fn main_index(path: &MovePath) -> Option<usize> {
    let indices = Vec::from(path.clone());
    (indices.len() == 1).then(|| indices[0])
}

fn check_game(old: &Game, edit: &Edit, new: &Game) {
    let old_spots = spots(old);
    let spot = |path: &MovePath| old_spots.iter().find(|spot| spot.path == *path).unwrap();
    let tree =
        |game: &Game| spots(game).iter().map(|at| at.ply.map(|ply| ply.san)).collect::<Vec<_>>();
    let is_confirmation = |path: &MovePath, squares: &UciMove| {
        let Spot { position, ply, .. } = spot(path);
        ply.is_some_and(|ply| ply.san.san.to_move(position).ok() == squares.to_move(position).ok())
    };
    match edit {
        Edit::Play(path, squares) if is_confirmation(path, squares) => {
            assert_eq!(tree(old), tree(new))
        }
        Edit::Play(path, _) | Edit::Insert(path, _) | Edit::Delete(path) => {
            match main_index(path) {
                Some(at) => check_correction(old, edit, at, new),
                None => assert_eq!(sans(&old.moves), sans(&new.moves)),
            }
        }
        Edit::Tag(..) | Edit::Comment(..) | Edit::Signs(..) | Edit::Approve => {
            assert_eq!(tree(old), tree(new));
        }
        Edit::Branch(..) => assert_eq!(sans(&old.moves), sans(&new.moves)),
        _ => {}
    }
    if !matches!(edit, Edit::End(_) | Edit::Comment(..) | Edit::Reset) {
        let kept = notes_in(new);
        assert_eq!(
            notes_in(old).iter().find(|note| !kept.contains(note)),
            None,
            "a comment is lost"
        );
    }
    let has_doubt = spots(new).iter().any(|at| {
        main_index(&at.path).is_some() && at.ply.is_some_and(|ply| ply.status == Status::Check)
    });
    assert!(!has_doubt || new.status == Status::Check);
}

fn check_correction(old: &Game, edit: &Edit, at: usize, new: &Game) {
    let statuses =
        |game: &Game| game.moves[..at].iter().map(|ply| (ply.san, ply.status)).collect::<Vec<_>>();
    assert_eq!(statuses(old), statuses(new), "the moves before it have changed");
    let (mut old_rest, mut new_rest) = (at + 1, at + 1);
    match edit {
        Edit::Play(_, squares) | Edit::Insert(_, squares) => {
            let position = old.position_before(at);
            assert_eq!(
                new.moves[at].san.san,
                San::from_move(&position, squares.to_move(&position).unwrap())
            );
            old_rest -= usize::from(matches!(edit, Edit::Insert(..)));
        }
        _ => new_rest = at,
    }
    // A person's later moves are all there, in order, or from one of them on in the last comment.
    let target = |ply: &Ply| match ply.san.san {
        San::Normal { role, to, .. } => format!("{role:?} {to}"),
        castling => castling.to_string(),
    };
    let mut kept = new.moves[new_rest..].iter().filter(|ply| ply.confirmed);
    for ply in old.moves.iter().skip(old_rest).filter(|ply| ply.confirmed) {
        match kept.next() {
            Some(same) => assert_eq!(target(same), target(ply)),
            None => {
                let comment = new.moves.last().map_or(&new.comment, |last| &last.comment);
                assert!(comment.contains(&ply.san.to_string()), "{} is lost", ply.san);
                assert_eq!(new.status, Status::Check);
            }
        }
    }
    // A cell whose sure move has become another is flagged.
    for ply in new.moves[new_rest..].iter().filter(|ply| !ply.places.is_empty()) {
        let before = old.moves.iter().find(|old| old.places == ply.places);
        if before.is_some_and(|old| old.status == Status::Sure && target(old) != target(ply)) {
            assert_eq!(ply.status, Status::Check, "{} has changed in silence", ply.san);
        }
    }
}

fn check_diagram(old: &Diagram, edit: &Edit, new: &Diagram) {
    if let Edit::Square(square, piece) = *edit {
        for other in Square::ALL {
            let expected = if other == square { piece } else { old.board().piece_at(other) };
            assert_eq!(new.board().piece_at(other), expected);
        }
        let others = old.doubts.iter().filter(|doubt| doubt.square != square).count();
        assert_eq!(new.doubts.len(), others);
    }
    if new.board() != old.board() && new.board().kings().count() != 2 {
        assert_eq!(new.status, Status::Check);
    }
}

/// Takes random actions, checks each, and then undoes and redoes them all.
fn exercise(review: &Review, seed: u64, count: usize) {
    let Review { store, scanner, .. } = review;
    let mut rng = Rng::with_seed(seed);
    let mut states = vec![review.state()];
    for _ in 0..count {
        let entries = store.entries().unwrap();
        let action = random_action(&entries, &mut rng);
        // Shown only if the test fails.
        println!("seed {seed}: {}", serde_json::json!(action));
        let revision = store.revision().unwrap();
        let outcome = store.act(scanner, &action);
        if store.revision().unwrap() == revision {
            assert!(matches!(outcome, Ok(_) | Err(Error::Invalid(_))), "{outcome:?}");
            assert_eq!(Some(&review.state()), states.last());
            continue;
        }
        let shown = outcome.unwrap().remove(0);
        assert_eq!(serde_json::json!(shown), serde_json::json!(store.entry(shown.id).unwrap()));
        assert!(
            matches!(store.act(scanner, &action), Err(Error::Stale)),
            "a stale action is taken"
        );
        if let Action::Edit(target, edit) = &action {
            let old = entries.iter().find(|entry| entry.id == target.id).unwrap();
            match (&old.finding, &shown.finding) {
                (Finding::Game(old), Finding::Game(new)) => check_game(old, edit, new),
                (Finding::Diagram(old), Finding::Diagram(new)) => check_diagram(old, edit, new),
                _ => panic!("an edit has changed the kind of a finding"),
            }
        } else if let Finding::Game(game) = &shown.finding {
            spots(game);
        }
        states.push(review.state());
        if rng.u8(..6) == 0 {
            review.undo();
            states.pop();
            assert_eq!(Some(&review.state()), states.last());
        }
    }
    assert!(states.len() > count / 3);
    for state in states.iter().rev().skip(1) {
        review.undo();
        assert_eq!(review.state(), *state);
    }
    assert!(store.next_to_undo().unwrap().is_none());
    for state in &states[1..] {
        review.redo();
        assert_eq!(review.state(), *state);
    }
}

#[test]
fn typed_games() {
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let [one, other] = [(); 2].map(|()| random_line(Chess::default(), 24, &mut rng));
        let text = format!("[Round \"1\"]\n{one} *\n\n[Round \"2\"]\n{other} *");
        exercise(&Review::of_text(&text), seed, 40);
    }
}

#[test]
fn a_book_and_diagrams() {
    exercise(&Review::of_fixtures(&["book.png", "diagram.png"]), 1, 100);
}

#[test]
fn scoresheets() {
    let names = ["sheet.jpg", "sheet-de.jpg", "long-1.jpg", "long-2.jpg"];
    exercise(&Review::of_fixtures(&names), 1, 100);
}
