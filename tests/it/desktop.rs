//! The command beside other programs: wildcards, a pipe of names, a watched folder, the browser.
//!
//! `tests/test_clipboard.py` has the clipboard, which needs a display.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout};
use std::time::Duration;

use serde_json::Value;

use crate::support::{DIAGRAM, Desk, IMMORTAL, json_sans};

/// A command that is still running. It is killed with this.
struct Running {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Running {
    fn start(desk: &Desk, arguments: &str) -> Self {
        let mut child = desk.command(arguments).spawn().unwrap();
        Self { lines: BufReader::new(child.stdout.take().unwrap()).lines(), child }
    }

    fn send(&mut self, text: &str) {
        self.child.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    }

    fn line(&mut self) -> String {
        self.lines.next().expect("it has ended").unwrap()
    }

    fn json(&mut self) -> Value {
        serde_json::from_str(&self.line()).unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The content of a file, once it has `text` in it.
fn awaited(desk: &Desk, name: &str, text: &str) -> String {
    for _ in 0..3000 {
        match std::fs::read_to_string(desk.path(name)) {
            Ok(content) if content.contains(text) => return content,
            _ => std::thread::sleep(Duration::from_millis(50)),
        }
    }
    panic!("{name} never had {text}");
}

#[test]
fn json_moves_have_their_squares() {
    let score = "1. e4 e5 (1... c5 2. -- d6) 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O";
    let moves = &Desk::with(&[]).pipe("text - -f json", score.as_bytes()).json()[0]["moves"];
    let squares = |moves: &Value| -> Vec<Value> {
        moves.as_array().unwrap().iter().map(|ply| ply["uci"].clone()).collect()
    };
    assert_eq!(squares(moves), ["e2e4", "e7e5", "g1f3", "b8c6", "f1c4", "f8c5", "e1g1"]);
    assert_eq!(squares(&moves[1]["variations"][0]["moves"]), ["c7c5", "0000", "d7d6"]);
}

#[test]
fn wildcards_that_no_shell_has_expanded_are_expanded() {
    let desk = Desk::with(&[]);
    for name in ["r[1]/10.txt", "r[1]/9.txt", "r[1]/.hidden.txt", "r[1]/8.pgn"] {
        desk.write(name, "1. e4 e5");
    }
    let run = desk.run("text r[1]/*.txt r[1]/?.pgn *.none -f json");
    let name = |finding: &Value| finding["sources"][0]["file"].as_str().unwrap().replace('\\', "/");
    let names: Vec<String> = run.json().iter().map(name).collect();
    assert_eq!(names, ["r[1]/9.txt", "r[1]/10.txt", "r[1]/8.pgn", "*.none"]);
    assert_eq!(run.code, 1);
}

#[test]
fn each_piped_name_is_answered_before_the_next_comes() {
    let desk = Desk::with(&["diagram.png", "long-1.jpg", "long-2.jpg"]);
    desk.write("game.txt", "1. d4 d5");
    let mut command = Running::start(&desk, "--files-from - -f json");
    command.send("diagram.png\ngame.");
    assert_eq!(command.json()["fen"], DIAGRAM);
    command.send("txt\n");
    assert_eq!(json_sans(&command.json()), "d4 d5");
    command.send("long-2.jpg\nlong-1.jpg\n");
    assert_eq!(json_sans(&command.json()), IMMORTAL, "names that come together are one game");
    command.send("missing.png");
    drop(command.child.stdin.take());
    assert_eq!(command.json()["code"], "not_found");
    assert_eq!(command.child.wait().unwrap().code(), Some(1));
}

#[test]
fn a_watch_reads_what_is_there_and_what_arrives() {
    let desk = Desk::with(&[]);
    desk.write("in/old.txt", "1. e4 e5");
    let mut command = Running::start(&desk, "--watch in -f json");
    assert_eq!(json_sans(&command.json()), "e4 e5");
    desk.write("in/broken.png", "no picture");
    assert_eq!(command.json()["code"], "unreadable");
    desk.copy("diagram.png", "in/new.png.part");
    desk.write("in/deeper/game.txt", "1. c4 c5");
    assert_eq!(json_sans(&command.json()), "c4 c5");
    std::fs::rename(desk.path("in/new.png.part"), desk.path("in/new.png")).unwrap();
    assert_eq!(command.json()["fen"], DIAGRAM);
}

#[test]
fn a_watch_keeps_its_file_whole_when_a_game_gains_a_page() {
    let desk = Desk::with(&[]);
    desk.copy("long-1.jpg", "in/long-1.jpg");
    let _command = Running::start(&desk, "--watch in -o in/round.pgn");
    assert!(!awaited(&desk, "in/round.pgn", "1. e4").contains("Be7#"));
    desk.copy("long-2.jpg", "in/long-2.jpg");
    assert_eq!(awaited(&desk, "in/round.pgn", "Be7#").matches("[Event ").count(), 1);
}

#[test]
fn a_watch_needs_a_folder() {
    let run = Desk::with(&["diagram.png"]).run("--watch diagram.png");
    assert_eq!((run.code, &run.err[..]), (2, "scanmate: --watch: diagram.png is no folder\n"));
}

#[cfg(target_os = "linux")]
#[test]
fn open_gives_the_analysis_board_to_the_browser() {
    let desk = Desk::with(&[]);
    desk.write("game.txt", "1. e4 e5 2. Sf3");
    desk.write("bin/xdg-open", "#!/bin/sh\necho \"$1\" >> opened\n");
    let run = desk.shell(r#"chmod +x bin/xdg-open; PATH="$PWD/bin" "$0" game.txt --open"#);
    assert!(String::from_utf8(run.stdout).unwrap().contains("1. e4 e5 2. Nf3"));
    assert_eq!(awaited(&desk, "opened", "\n"), "https://lichess.org/analysis/pgn/e4_e5_Nf3\n");
}
