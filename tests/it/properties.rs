//! Seeded property tests of the notation and the search.

use fastrand::Rng;
use scanmate::shakmaty::san::{San, SanPlus};
use scanmate::shakmaty::{CastlingMode, Chess, File, Move, Position, Role};
use scanmate::{Finding, Format, Game, Letters, Options, Scanner, Status, Writer};

use crate::support::*;

fn random_game(dice: &mut Rng, plies: usize) -> Vec<(Chess, Move)> {
    let mut position = Chess::default();
    let next = |_| {
        let played = dice.choice(position.legal_moves())?;
        let before = position.clone();
        position.play_unchecked(played);
        Some((before, played))
    };
    (0..plies).map_while(next).collect()
}

fn truth(played: &[(Chess, Move)]) -> Vec<SanPlus> {
    played.iter().map(|(position, played)| SanPlus::from_move(position.clone(), *played)).collect()
}

fn numbered(words: impl Iterator<Item = String>) -> String {
    words
        .enumerate()
        .map(
            |(ply, word)| {
                if ply % 2 == 0 { format!("{}. {word} ", ply / 2 + 1) } else { word + " " }
            },
        )
        .collect()
}

/// Every ply is the true one or is marked, and the first that is not offers the true one.
#[track_caller]
fn assert_reads_back(text: &str, truth: &[SanPlus]) {
    let read = game(text);
    assert_eq!(read.moves.len(), truth.len(), "{text}: {:?}", read.notes);
    assert!(read.verdict != scanmate::Verdict::Inconsistent, "{text}: {:?}", read.notes);
    let wrong = || read.moves.iter().zip(truth).filter(|(ply, san)| ply.san.san != san.san);
    assert!(
        wrong()
            .next()
            .is_none_or(|(ply, san)| ply.status == Status::Check && ply.alternatives.contains(san)),
        "{text}: {}",
        sans(&read.moves)
    );
}

#[test]
fn any_game_in_any_letters_and_style_reads_back() {
    let mut dice = Rng::with_seed(1);
    for letters in Letters::all() {
        for (long, capture, check) in
            [("", "x", "+"), ("-long", ":", ""), ("", "", "†"), ("", "×", "")]
        {
            let truth = truth(&random_game(&mut dice, 120));
            let english = game(&numbered(truth.iter().map(ToString::to_string)));
            let mut writer = Writer::new(
                Vec::new(),
                Format::Score(format!("{}{long}", letters.code()).parse().unwrap()),
            );
            writer.write(&Finding::Game(english)).unwrap();
            assert_reads_back(
                &String::from_utf8(writer.into_inner())
                    .unwrap()
                    .replace('x', capture)
                    .replace('+', check),
                &truth,
            );
        }
    }
}

fn descriptive(position: &Chess, played: Move, spanish: bool) -> String {
    let name = |role: Role| if spanish { ["P", "C", "A", "T", "D", "R"] } else { ["P", "Kt", "B", "R", "Q", "K"] }[usize::from(role) - 1];
    let file = |file: File| if spanish { ["TD", "CD", "AD", "D", "R", "AR", "CR", "TR"] } else { ["QR", "QKt", "QB", "Q", "K", "KB", "KKt", "KR"] }[file as usize];
    let (rank, promotion) = (
        position.turn().relative_rank(played.to().rank()),
        played.promotion().map(|role| format!("={}", name(role))).unwrap_or_default(),
    );
    match played.capture() {
        _ if played.is_castle() => San::from_move(position, played).to_string(),
        Some(victim) => format!("{}x{}{promotion}", name(played.role()), name(victim)),
        None if spanish => {
            format!("{}{rank}{}{promotion}", name(played.role()), file(played.to().file()))
        }
        None => format!("{}-{}{rank}{promotion}", name(played.role()), file(played.to().file())),
    }
}

#[test]
fn any_game_in_descriptive_uci_or_bare_algebraic_reads_back() {
    let mut dice = Rng::with_seed(2);
    for _ in 0..40 {
        let played = random_game(&mut dice, 70);
        let styles: [fn(&Chess, Move) -> String; 4] = [
            |position, played| descriptive(position, played, false),
            |position, played| descriptive(position, played, true),
            |_, played| played.to_uci(CastlingMode::Standard).to_string(),
            |_, played| San::disambiguate(played, &Default::default()).to_string(),
        ];
        for style in styles {
            assert_reads_back(
                &numbered(played.iter().map(|(position, played)| style(position, *played))),
                &truth(&played),
            );
        }
    }
}

/// Every way to fill the gaps in `words` so that the others can be played.
fn fillings(position: &Chess, words: &[Option<San>]) -> Vec<Vec<Move>> {
    let Some((word, rest)) = words.split_first() else { return vec![Vec::new()] };
    // A capture need not be written as one.
    let fits = |played: &Move| {
        word.is_none_or(|san| san.matches(*played) || matches!(san, San::Normal { role, file, rank, to, promotion, .. } if role != Role::Pawn && San::Normal { role, file, rank, to, promotion, capture: true }.matches(*played)))
    };
    let continued = |played: Move| {
        fillings(&position.clone().play(played).unwrap(), rest)
            .into_iter()
            .map(move |line| [vec![played], line].concat())
    };
    position.legal_moves().into_iter().filter(fits).flat_map(continued).collect()
}

#[test]
fn a_gap_has_the_verdict_of_brute_force() {
    let mut options = Options::default();
    options.letters = Some("en".parse().unwrap());
    let (scanner, mut dice, mut sure) =
        (Scanner::new().with_options(options), Rng::with_seed(3), 0);
    for round in 0..150 {
        let mut words: Vec<Option<San>> =
            truth(&random_game(&mut dice, 24)).into_iter().map(|san| Some(san.san)).collect();
        let gaps: Vec<usize> = (0..1 + round % 2).map(|_| dice.usize(..words.len())).collect();
        gaps.iter().for_each(|&gap| words[gap] = None);
        let text =
            numbered(words.iter().map(|word| word.map_or("_".into(), |san| san.to_string())));
        let (read, all): (Game, _) =
            (scanner.text(&text).remove(0), fillings(&Chess::default(), &words));
        assert_eq!(read.status == Status::Sure, all.len() == 1, "{text}");
        for gap in gaps {
            let is_unique = all.iter().all(|line| line[gap] == all[0][gap]);
            assert_eq!(read.moves[gap].status == Status::Sure, is_unique, "{text}");
            sure += usize::from(is_unique);
        }
    }
    assert!(sure > 10, "too few unique gaps to prove anything: {sure}");
}

#[test]
fn mangled_text_never_panics_and_always_gives_legal_moves() {
    let seed: Vec<char> = "[FEN \"8/P6k/8/8/8/8/8/K7 w - - 0 1\"] 1. a8=Q {x} (1. a8(R) $2 Kg6) 1... K-Kt3 ch 2. Фe4+ _ 1/2 ½ P4R ; e.p. l7) ♘\n\n1. e4 e5 2. Nf3 ((2. f4) ef) 0-0 1-0".chars().collect();
    let mut dice = Rng::with_seed(4);
    for _ in 0..1500 {
        let mut text = seed[dice.usize(..seed.len())..].to_vec();
        for _ in 0..dice.usize(..6) {
            let at = dice.usize(..text.len());
            text.insert(at, seed[dice.usize(..seed.len())]);
        }
        text.truncate(dice.usize(1..2 * text.len() + 1));
        let text: String = text.into_iter().collect();
        let games = std::panic::catch_unwind(|| Scanner::new().text(&text))
            .unwrap_or_else(|_| panic!("{text:?}"));
        for game in games {
            assert!(
                game.moves.iter().enumerate().all(|(at, ply)| ply
                    .san
                    .san
                    .to_move(&game.position_before(at))
                    .is_ok()),
                "{text:?}"
            );
        }
    }
}
