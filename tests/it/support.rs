//! Drives the real binary, and names what the fixtures show.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use scanmate::image::DynamicImage;
use scanmate::{Game, Ply, Scanner};
use serde_json::Value;

pub const DIAGRAM: &str = "3rkb1r/p2nqppp/5n2/1B2p1B1/4P3/1Q6/PPP2PPP/2KR3R w k - 0 1";
pub const OPERA: &str = "e4 e5 Nf3 d6 d4 Bg4 dxe5 Bxf3 Qxf3 dxe5 Bc4 Nf6 Qb3 Qe7 Nc3 c6 Bg5 b5 Nxb5 cxb5 \
    Bxb5+ Nbd7 O-O-O Rd8 Rxd7 Rxd7 Rd1 Qe6 Bxd7+ Nxd7 Qb8+ Nxb8 Rd8#";
pub const IMMORTAL: &str = "e4 e5 f4 exf4 Bc4 Qh4+ Kf1 b5 Bxb5 Nf6 Nf3 Qh6 d3 Nh5 Nh4 Qg5 Nf5 c6 g4 Nf6 Rg1 cxb5 \
    h4 Qg6 h5 Qg5 Qf3 Ng8 Bxf4 Qf6 Nc3 Bc5 Nd5 Qxb2 Bd6 Bxg1 e5 Qxa1+ Ke2 Na6 Nxg7+ Kd8 Qf6+ Nxf6 Be7#";

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

pub fn picture(name: &str) -> DynamicImage {
    scanmate::image::open(fixture(name)).unwrap()
}

pub fn sans(moves: &[Ply]) -> String {
    moves.iter().map(|ply| ply.san.to_string()).collect::<Vec<_>>().join(" ")
}

pub fn json_sans(game: &Value) -> String {
    game["moves"]
        .as_array()
        .unwrap()
        .iter()
        .map(|ply| ply["san"].as_str().unwrap())
        .collect::<Vec<_>>()
        .join(" ")
}

/// The only game in `text`.
#[track_caller]
pub fn game(text: &str) -> Game {
    let mut games = Scanner::new().text(text);
    assert_eq!(games.len(), 1, "{text}");
    games.remove(0)
}

/// A PDF of `count` like pages, with `entries` in their dictionaries. `content` may use the font
/// `/F`, the transparent state `/Clear`, and as `/X` the first of the `extra` objects, which are numbered from 5.
pub fn pdf(count: usize, entries: &str, content: &str, extra: &[&str]) -> String {
    let first = 5 + extra.len();
    let kids: Vec<String> = (first..first + count).map(|number| format!("{number} 0 R")).collect();
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        format!("<</Type/Pages/Count {count}/Kids[{}]>>", kids.join(" ")),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>".to_owned(),
        format!("<</Length {}>>stream\n{content}\nendstream", content.len()),
    ];
    objects.extend(extra.iter().map(|&object| object.to_owned()));
    let resources =
        "/Resources<</Font<</F 3 0 R>>/XObject<</X 5 0 R>>/ExtGState<</Clear<</ca 0>>>>>>";
    let page = format!(
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]{entries}{resources}/Contents 4 0 R>>"
    );
    objects.extend(vec![page; count]);
    let (mut file, mut table) = ("%PDF-1.4\n".to_owned(), "0000000000 65535 f \n".to_owned());
    for (object, number) in objects.iter().zip(1..) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let (size, start) = (objects.len() + 1, file.len());
    format!(
        "{file}xref\n0 {size}\n{table}trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{start}\n%%EOF\n"
    )
}

pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn json(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// A scratch folder in which the binary runs.
pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn with(fixtures: &[&str]) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        fixtures.iter().for_each(|name| desk.copy(name, name));
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn copy(&self, fixture_name: &str, name: &str) {
        self.write(name, std::fs::read(fixture(fixture_name)).unwrap());
    }

    /// The binary with arguments that hold no spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_scanmate"));
        command
            .args(arguments.split_whitespace())
            .current_dir(self.0.path())
            .env_remove("RUST_BACKTRACE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// A shell script, in which `$0` is the binary.
    pub fn shell(&self, script: &str) -> std::process::Output {
        let mut shell = Command::new("sh");
        shell.args(["-c", script, env!("CARGO_BIN_EXE_scanmate")]).current_dir(self.0.path());
        shell.output().unwrap()
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.pipe(arguments, b"")
    }

    pub fn pipe(&self, arguments: &str, input: &[u8]) -> Run {
        let mut child = self.command(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input).unwrap();
        let done = child.wait_with_output().unwrap();
        let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
        Run { code: done.status.code().unwrap(), out: text(done.stdout), err: text(done.stderr) }
    }
}

/// A store under review, in a scratch folder.
pub struct Review {
    pub store: scanmate::Store,
    pub scanner: Scanner,
    _desk: Desk,
}

impl Review {
    pub fn of_fixtures(names: &[&str]) -> Self {
        let desk = Desk::with(&[]);
        let store = scanmate::Store::open(&desk.path("s.db")).unwrap();
        let review = Self { store, scanner: Scanner::new(), _desk: desk };
        review.import(names.iter().map(|name| scanmate::Input::path(fixture(name))).collect());
        review
    }

    pub fn of_text(text: &str) -> Self {
        let review = Self::of_fixtures(&[]);
        review.import(vec![scanmate::Input::bytes("typed.pgn", text.into())]);
        review
    }

    pub fn import(&self, inputs: Vec<scanmate::Input>) {
        let mut batch = scanmate::Batch::new(&self.scanner);
        batch.store = Some(&self.store);
        batch.run(&inputs, |_| Ok(())).unwrap();
    }

    pub fn game(&self, id: i64) -> Game {
        let scanmate::Finding::Game(game) = self.store.entry(id).unwrap().finding else {
            panic!("no game")
        };
        game
    }

    pub fn undo(&self) {
        let step = self.store.next_to_undo().unwrap().unwrap();
        self.store.turn_back(&self.scanner, step.id, false).unwrap();
    }

    pub fn redo(&self) {
        let step = self.store.next_to_redo().unwrap().unwrap();
        self.store.turn_back(&self.scanner, step.id, true).unwrap();
    }

    /// All that is listed, without the revisions.
    pub fn state(&self) -> Vec<Value> {
        let entries = self.store.entries().unwrap().into_iter();
        entries.map(|own| serde_json::json!([own.id, own.pages, own.finding, own.edits])).collect()
    }
}

/// A finding as PGN, on one line.
pub fn pgn_of(finding: &scanmate::Finding) -> String {
    let mut writer = scanmate::Writer::new(Vec::new(), scanmate::Format::Pgn);
    writer.write(finding).unwrap();
    String::from_utf8(writer.into_inner()).unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
}
