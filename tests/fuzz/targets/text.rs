//! Any bytes as a typed score: every game is legal, can be written in every format, and its JSON
//! can be read back.
#![no_main]

use scanmate::{Finding, Format, Game, Options, Scanner, Writer};

/// Trying every encoding and every language is slow, so only one length in sixteen does.
fn games(bytes: &[u8]) -> Vec<Game> {
    if bytes.len().is_multiple_of(16) {
        return Scanner::new().text_file(bytes).unwrap_or_default();
    }
    let mut options = Options::default();
    options.letters = ["en", "de", "ru"][bytes.len() % 3].parse().ok();
    Scanner::new().with_options(options).text(&String::from_utf8_lossy(bytes))
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for game in games(bytes) {
        assert_eq!(game.positions().count(), game.moves.len() + 1, "an illegal move");
        let finding = Finding::Game(game);
        let score = Format::Score("de-long".parse().unwrap());
        for format in [
            Format::Pgn,
            Format::Study,
            Format::Anki,
            Format::Epd,
            Format::Csv,
            Format::Lichess,
            Format::Board,
            score,
        ] {
            Writer::new(std::io::sink(), format).write(&finding).unwrap();
        }
        serde_json::from_str::<Finding>(&serde_json::to_string(&finding).unwrap()).unwrap();
    }
});
