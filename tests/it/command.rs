//! The contract of the command line.

use crate::support::*;

#[test]
fn bad_files_cost_one_line_each_and_the_rest_is_read() {
    let desk = Desk::with(&["diagram.png"]);
    desk.write("empty.png", "");
    desk.write("words.jpg", "not a picture");
    for (whole, cut) in
        [("sheet.jpg", "cut.jpg"), ("diagram.png", "cut.png"), ("puzzles.pdf", "cut.pdf")]
    {
        desk.write(
            cut,
            &std::fs::read(fixture(whole)).unwrap()[..if cut == "cut.pdf" { 30 } else { 9000 }],
        );
    }
    let run =
        desk.run("diagram missing.png empty.png words.jpg cut.jpg cut.png cut.pdf diagram.png");
    assert_eq!((run.code, run.out.trim()), (1, DIAGRAM));
    let causes = [
        "missing.png: No such file",
        "empty.png: the file is empty",
        "words.jpg: not a picture",
        "cut.jpg: the JPEG ends early",
        "cut.png: the PNG ends early",
        "cut.pdf: the PDF",
    ];
    assert_eq!(run.err.lines().count(), causes.len(), "{}", run.err);
    assert!(run.err.lines().zip(causes).all(|(line, cause)| line.contains(cause)), "{}", run.err);
    assert_eq!(
        desk.run("diagram -f json empty.png").out.trim(),
        r#"{"type":"error","sources":[{"file":"empty.png"}],"code":"unreadable","message":"the file is empty"}"#
    );
}

#[test]
fn exit_statuses() {
    let desk = Desk::with(&["diagram.png", "sheet.jpg"]);
    let codes = [
        "diagram.png",
        "diagram sheet.jpg",
        "",
        "diagram",
        "diagram.png --pages 0",
        "diagram.png --letters xyz",
        "diagram.png --tag Date=soon",
        "export s.db --turn black",
        "-o out.pgn review",
    ]
    .map(|call| desk.run(call).code);
    assert_eq!(codes, [0, 1, 2, 2, 2, 2, 2, 2, 2]);
}

#[test]
fn the_format_is_told_by_content_and_standard_input_works() {
    let (desk, png) = (Desk::with(&[]), std::fs::read(fixture("diagram.png")).unwrap());
    desk.write("photo.jpg", &png);
    assert_eq!(desk.run("-f fen photo.jpg").out.trim(), DIAGRAM);
    assert_eq!(desk.pipe("-f fen -", &png).out.trim(), DIAGRAM);
}

#[test]
fn every_output_format() {
    let desk = Desk::with(&[]);
    desk.copy("diagram.png", "=a.png");
    let out = |format: &str| desk.run(&format!("diagram =a.png -f {format}")).out;
    assert!(
        out("pgn").contains("[Event \"=a.png, diagram 1\"]")
            && out("pgn").contains(&format!("[FEN \"{DIAGRAM}\"]"))
    );
    assert!(out("epd").ends_with(" w k - id \"=a.png, diagram 1\"; c0 \"sure\";\n"));
    assert!(out("csv").lines().nth(1).unwrap().starts_with("diagram,'=a.png,1,1,sure,"));
    assert_eq!(
        out("lichess").trim(),
        format!("https://lichess.org/analysis/standard/{}?color=white", DIAGRAM.replace(' ', "_"))
    );
    assert!(out("board").contains("8 · · · ♜ ♚ ♝ · ♜"));
    assert_eq!(desk.run("=a.png --draw drawn").code, 0);
    assert!(
        scanmate::image::open(desk.path("drawn/=a.read.png"))
            .unwrap()
            .to_rgb8()
            .pixels()
            .any(|pixel| pixel.0 == [16, 128, 64])
    );
}

#[test]
fn an_output_file_is_whole_or_untouched_and_never_an_input() {
    let desk = Desk::with(&["diagram.png"]);
    desk.write("in/game.pgn", "1. e4 e5");
    assert_eq!(desk.run("diagram.png -o out.fen").code, 0);
    assert_eq!(desk.run("missing.png -o out.fen").code, 1);
    assert_eq!(desk.read("out.fen").trim(), DIAGRAM);
    assert_eq!(
        ["in/game.pgn -o in/../in/game.pgn", "in -o in/game.pgn"].map(|call| desk.run(call).code),
        [2, 2]
    );
    assert_eq!(desk.read("in/game.pgn"), "1. e4 e5");
}

#[test]
fn outside_text_cannot_steer_the_terminal() {
    let run = Desk::with(&[]).pipe(
        "text - missing\u{1b}[2J",
        "[Event \"a\u{202e}\u{1b}b\"] 1. e4 {\u{9b}31m} e5".as_bytes(),
    );
    assert!(!(run.out + &run.err).contains(['\u{1b}', '\u{9b}', '\u{202e}']));
}

#[test]
fn a_model_that_does_not_fit_is_refused() {
    let desk = Desk::with(&["diagram.png"]);
    desk.copy("../../models/squares.onnx", "good/squares.onnx");
    desk.copy("../../models/grid.onnx", "bad/squares.onnx");
    assert_eq!(desk.run("diagram diagram.png --models good").out.trim(), DIAGRAM);
    let run = desk.run("diagram diagram.png --models bad");
    assert!(run.code == 2 && run.err.contains("squares.onnx does not fit"), "{}", run.err);

    let mut foreign = std::fs::read(fixture("../../models/squares.onnx")).unwrap();
    let operator = foreign.windows(6).position(|field| field == b"\x22\x04Sqrt").unwrap();
    foreign[operator + 2..][..4].copy_from_slice(b"LSTM");
    for (model, cause) in [
        (&foreign[..], "cannot run the operator LSTM"),
        (b"words", "not an ONNX file"),
        // A name that claims to be 2⁵⁵ bytes long.
        (b"\x12\xff\xff\xff\xff\xff\xff\xff\x3f", "not an ONNX file"),
    ] {
        desk.write("bad/squares.onnx", model);
        let run = desk.run("diagram diagram.png --models bad");
        assert!(run.code == 2 && run.err.contains(cause), "{}", run.err);
    }
}

#[test]
fn no_color_turns_the_styles_off() {
    let is_styled = |no_color: &str| {
        let mut help = Desk::with(&[]).command("--help");
        help.current_dir("/").env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color);
        help.output().unwrap().stdout.contains(&0x1b)
    };
    assert_eq!([is_styled(""), is_styled("1")], [true, false]);
}

#[test]
fn completions_and_a_man_page() {
    let desk = Desk::with(&[]);
    assert!(desk.run("completions bash").out.contains("--one-game"));
    assert!(desk.run("man").out.contains(".TH scanmate"));
}

#[test]
fn the_scanner_can_be_shared_between_threads() {
    let scanner = scanmate::Scanner::new();
    assert_eq!(
        std::thread::scope(|scope| scope.spawn(|| scanner.text("1. e4 e5").len()).join().unwrap()),
        1
    );
}

#[test]
fn a_model_that_would_be_computed_wrongly_is_refused() {
    fn field(number: u8, content: &[u8]) -> Vec<u8> {
        [&[number << 3 | 2, content.len() as u8], content].concat()
    }
    // A graph of one node, which casts x to y.
    let model = |to: u8, opset: u8| {
        let to = [field(1, b"to"), vec![0x18, to]].concat();
        let node = [field(1, b"x"), field(2, b"y"), field(4, b"Cast"), field(5, &to)].concat();
        let graph = [field(1, &node), field(11, &field(1, b"x")), field(12, &field(1, b"y"))];
        [field(7, &graph.concat()), field(8, &[0x10, opset])].concat()
    };
    let desk = Desk::with(&["diagram.png"]);
    for (model, cause) in [(model(7, 17), "a Cast to"), (model(1, 11), "an opset before 13")] {
        desk.write("own/squares.onnx", model);
        let run = desk.run("diagram diagram.png --models own");
        assert!(run.code == 2 && run.err.contains(cause), "{}", run.err);
    }
}
