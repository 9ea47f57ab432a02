//! What a person types or supplies beside a score: letters, a tag, a FEN and a move.
#![no_main]

use scanmate::{Finding, Format, Options, Scanner, Writer};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let mut lines = text.lines();
    let [letters, name, value, fen, typed] = [(); 5].map(|()| lines.next().unwrap_or_default());
    let mut options = Options::default();
    (options.letters, options.start) = (letters.parse().ok(), scanmate::parse_position(fen).ok());
    let _ = (options.set_tag(name, value), options.set_tag("Date", value));
    for game in Scanner::new().with_options(options).text("1. e4 d5 2. exd5 Nf6") {
        let _ = game.read_move(2, typed);
        let format = letters.parse().map_or(Format::Pgn, Format::Score);
        Writer::new(std::io::sink(), format).write(&Finding::Game(game)).unwrap();
    }
});
