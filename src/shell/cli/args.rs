//! The command line.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use crate::shakmaty::{Board, Chess, Color};
use crate::shell::values::{board, pages, quarter_turns, side};
use crate::{Letters, Notation, Options};
use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};

const EXAMPLES: &str = "\
Examples:
  scanmate photos/ -o round3.pgn           read a folder of anything
  scanmate diagram puzzles.pdf             print a FEN for each diagram
  scanmate sheet --one-game a.jpg b.jpg    read both copies of a game together
  scanmate book bulletin.pdf               games with their variations and comments
  echo '1. e4 e5 2. Sf3' | scanmate text - any country's notation to PGN
  scanmate diagram --paste --copy --open   from a screenshot to the analysis board
  scanmate review photos/                  settle the doubts in a web page";

/// Turns chess diagrams, scoresheets, book pages and typed scores into FEN and PGN, offline.
///
/// With no command, it works out what each page holds. What it marks `sure` can be trusted; the
/// rest is marked `check`.
#[derive(Parser)]
#[command(name = "scanmate", bin_name = "scanmate", version, after_help = EXAMPLES, arg_required_else_help = true, disable_help_subcommand = true, subcommand_precedence_over_arg = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub inputs: Inputs,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub hints: Hints,
    #[command(flatten)]
    pub running: Running,
    /// A program and its arguments, which start this command again.
    #[arg(skip)]
    pub program: Vec<OsString>,
}

impl Cli {
    /// The definition of the command line, in which each command's help lists only what it takes.
    pub fn definition() -> clap::Command {
        let mut root = Self::command();
        root.build();
        for command in root.get_subcommands_mut() {
            let name = command.get_name().to_owned();
            *command = std::mem::take(command).mut_args(|option| {
                let is_hidden = option.is_global_set() && !takes(&name, &option);
                option.hide(is_hidden)
            });
        }
        root
    }

    /// The call. Options may stand anywhere in it, so one that its command would ignore is refused here.
    pub fn checked(arguments: Vec<OsString>, program: &[OsString]) -> Self {
        let mut root = Self::definition();
        let matches = root.try_get_matches_from_mut(arguments).unwrap_or_else(|error| error.exit());
        let name = matches.subcommand_name().unwrap_or_default();
        for option in root.get_arguments().filter(|option| option.is_global_set()) {
            let source = matches.value_source(option.get_id().as_str());
            if source == Some(ValueSource::CommandLine) && !takes(name, option) {
                let message = format!("{option} does not apply to {name}");
                Self::command().error(ErrorKind::ArgumentConflict, message).exit();
            }
        }
        let call = Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        Self { program: program.to_vec(), ..call }
    }
}

/// Whether a command has any use for one of the options that all share.
fn takes(command: &str, option: &clap::Arg) -> bool {
    let id = option.get_id().as_str();
    let shapes_output =
        ["format", "notation", "output", "split", "clean", "sort", "copy", "open"].contains(&id);
    match command {
        _ if ["quiet", "verbose"].contains(&id) => true,
        "review" => !shapes_output && !["draw", "report_empty"].contains(&id),
        "export" => shapes_output || ["players", "tag"].contains(&id),
        "completions" | "man" => false,
        _ => true,
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Read diagrams in pictures and PDFs, and print one FEN a line
    Diagram(Inputs),
    /// Read handwritten scoresheets
    Sheet {
        /// All pages, of one copy or both and in any order, are one game
        #[arg(long)]
        one_game: bool,
        #[command(flatten)]
        inputs: Inputs,
    },
    /// Read printed pages and e-books, with their variations, comments and diagrams
    Book(Inputs),
    /// Read typed or pasted scores, in any notation
    Text(Inputs),
    /// Check and correct what was read, in a local web page
    #[cfg(feature = "review")]
    Review(Review),
    /// Write what a store holds, with its corrections
    Export {
        /// The store
        file: PathBuf,
    },
    /// Print a shell's completions
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man,
}

#[cfg(feature = "review")]
#[derive(Args)]
pub struct Review {
    /// Let phones on this network in, behind a token that is shown as a QR code
    #[arg(long, value_name = "ADDRESS:PORT", num_args = 0..=1, require_equals = true, default_missing_value = "0.0.0.0:0")]
    pub listen: Option<std::net::SocketAddr>,
    /// Print the address without opening a browser
    #[arg(long)]
    pub no_open: bool,
    #[command(flatten)]
    pub inputs: Inputs,
}

#[derive(Args, Clone, Default)]
pub struct Inputs {
    /// Files, folders or ZIP archives; - is standard input
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// What to print [default: pgn, or fen for diagrams, or what the output file's name says]
    #[arg(short, long, global = true)]
    pub format: Option<FormatName>,
    /// Write scores for people: a language such as de or fr, figurine, long, or de-long
    #[arg(long, global = true, conflicts_with = "format")]
    pub notation: Option<Notation>,
    /// Write to this file, which is replaced only once it is complete
    #[arg(short, long, global = true, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Write files of at most N findings, numbered as in FILE-1.pgn; a Lichess study takes 64
    #[arg(long, global = true, value_name = "N")]
    pub split: Option<NonZeroUsize>,
    /// Write PGN for publishing, without scanmate's doubts and remarks, and say how many games are unchecked
    #[arg(long, global = true)]
    pub clean: bool,
    /// Order the games by round and board
    #[arg(long, global = true)]
    pub sort: bool,
    /// Also put the result on the clipboard
    #[arg(long, global = true)]
    pub copy: bool,
    /// Also open each result on Lichess's analysis board
    #[arg(long, global = true)]
    pub open: bool,
    /// In JSON, also print a line for each page on which nothing was found
    #[arg(long, global = true)]
    pub report_empty: bool,
    /// Save each page in this folder, with what was read laid over it
    #[arg(long, global = true, value_name = "DIR")]
    pub draw: Option<PathBuf>,
    /// Print nothing on standard error but errors
    #[arg(short, long, global = true)]
    pub quiet: bool,
    /// Log each decision on standard error: the route, the language, the grouping and more.
    /// Given twice, also each line of a book, with what became of its moves
    #[arg(short, long, global = true, conflicts_with = "quiet", action = clap::ArgAction::Count)]
    pub verbose: u8,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum FormatName {
    Pgn,
    Fen,
    Epd,
    /// JSON Lines, with every doubt
    Json,
    Csv,
    /// Links to the analysis board
    Lichess,
    /// Boards drawn in the terminal
    Board,
    /// Puzzles as cards that Anki imports
    Anki,
    /// PGN for a Lichess study, with null moves as comments
    Study,
}

#[derive(Args)]
#[command(next_help_heading = "Overriding a guess")]
pub struct Hints {
    /// A language such as de, or the letters of king, queen, rook, bishop and knight, such as KDTLS
    #[arg(long, visible_alias = "locale", global = true)]
    pub letters: Option<Letters>,
    /// The position before the first move
    #[arg(long, global = true, value_name = "FEN", value_parser = crate::parse_position)]
    pub start: Option<Chess>,
    /// The position after the last move of a typed game, to fill its gaps
    #[arg(long, global = true, value_name = "FEN", value_parser = board)]
    pub end: Option<Board>,
    /// The side to move in diagrams: white or black
    #[arg(long, global = true, value_name = "SIDE", value_parser = side)]
    pub turn: Option<Color>,
    /// The side at the bottom of diagrams: white or black
    #[arg(long, global = true, value_name = "SIDE", value_parser = side)]
    pub bottom: Option<Color>,
    /// The clockwise turn that makes pages upright: 0, 90, 180 or 270
    #[arg(long, global = true, value_name = "DEGREES", value_parser = quarter_turns)]
    pub rotate: Option<u8>,
    /// A tag for every game, such as Event=Open; may be repeated
    #[arg(long, global = true, value_name = "NAME=VALUE", value_parser = tag)]
    pub tag: Vec<(String, String)>,
    /// Pairings or names to match scoresheets against: XLSX, ODS, CSV, TRF, PGN or a list
    #[arg(long, global = true, value_name = "FILE")]
    pub players: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct Running {
    /// Only these pages of each document, such as 10-20,31,40-
    #[arg(long, global = true, value_delimiter = ',', value_parser = pages)]
    pub pages: Vec<RangeInclusive<usize>>,
    /// Also read the paths in this file, one a line; with -, each is answered as it comes
    #[arg(long, global = true, value_name = "FILE")]
    pub files_from: Option<PathBuf>,
    /// Also read the picture, text or files on the clipboard
    #[arg(long, global = true)]
    pub paste: bool,
    /// Go on reading files as they arrive in the given folders, until Ctrl-C
    #[arg(long, global = true)]
    pub watch: bool,
    /// Keep findings and corrections in this file, and read only what is new to it
    #[arg(long, global = true, value_name = "FILE")]
    pub store: Option<PathBuf>,
    /// How many threads to use [default: one for each core]
    #[arg(short, long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=512))]
    pub jobs: Option<u16>,
    /// Use the ONNX models in this folder in place of the built-in ones
    #[arg(long, global = true, value_name = "DIR")]
    pub models: Option<PathBuf>,
}

fn tag(text: &str) -> Result<(String, String), Box<dyn std::error::Error + Send + Sync>> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE, such as Event=Open")?;
    let mut trial = Options::default();
    trial.set_tag(name, value)?;
    Ok(trial.tags.pop().unwrap_or_default())
}
