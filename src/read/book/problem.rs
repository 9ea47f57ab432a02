//! What the caption of a composed problem or study says.
//!
//! ```text
//! 9                               its label
//! Ann Smith & Bo Jones            the composers
//! 1st Prize, The Problemist 2012  the source
//! h#3 b) a5 → f3 (6+16)           the stipulation, twins and material, and any fairy conditions
//! ```

use shakmaty::{Board, Color, Square};

use super::material::Material;
use crate::chess::notation::words;
use crate::finding::Diagram;
use crate::read::text::names;

/// How the commoner conditions and pieces of fairy chess are spelled, or part of that.
const FAIRY_WORDS: &str = "circe madrasi isardam köko koko sentinel patrol andernach annan masand \
    kamikaze maximum minimum superguard anti take&make t&m transmut einstein monochrom cylinder \
    face-to-face retract grasshopper nightrider neutral fairy märchen";
const WIN_WORDS: [&str; 6] = ["+", "win", "winst", "gewinn", "gain", "выигрыш"];
const DRAW_WORDS: [&str; 6] = ["=", "draw", "remise", "remis", "nulle", "ничья"];
/// A label has at most so many characters.
const LONGEST_LABEL: usize = 6;
/// One with so many is a magazine's serial number, which no move number or count in prose is taken for.
pub(super) const SHORTEST_SERIAL_NUMBER: usize = 3;

pub(super) struct Problem {
    /// `12`, `H1160` or `B`.
    pub label: Option<String>,
    pub composer: Option<String>,
    /// Where it was published, and its award.
    pub source: Vec<String>,
    /// `#2`, `h#3`, or a study's `+` or `=`.
    pub stipulation: Option<String>,
    pub material: Option<Material>,
    /// The board, if the material leaves no doubt of it.
    pub settled: Option<Board>,
    /// The letter and the board of each twin.
    pub twins: Vec<(char, Board)>,
    /// Whether its rules are not those of chess.
    pub is_fairy: bool,
}

impl Problem {
    /// `None` unless the diagram's caption is a problem's.
    pub fn of(diagram: &Diagram) -> Option<Self> {
        let lines: Vec<&str> = diagram.caption.as_deref()?.lines().collect();
        let (mut head, foot) = lines.split_at(lines.iter().position(|line| is_foot(line))?);
        let mut take_if = |read: fn(&str) -> Option<String>| {
            let value = read(head.first()?)?;
            head = &head[1..];
            Some(value)
        };
        let (label, composer) = (take_if(label), take_if(composer));
        let material = Material::find(foot[0]);
        let settled = material.as_ref().and_then(|material| material.settle(diagram));
        let stipulation = stipulation(foot[0]);
        let is_series = stipulation.as_ref().is_some_and(|own| own.to_lowercase().contains("ser"));
        Some(Self {
            label,
            composer,
            source: head.iter().map(|&line| line.into()).collect(),
            stipulation,
            twins: twins(&foot.join(" "), settled.as_ref().unwrap_or(diagram.board())),
            material,
            settled,
            is_fairy: is_series || foot.iter().any(|line| names_fairy_chess(line)),
        })
    }

    /// In a helpmate Black moves first, and has the numbers that are elsewhere White's.
    pub fn is_helpmate(&self) -> bool {
        self.kind().is_some_and(|kind| kind.eq_ignore_ascii_case("h"))
    }

    /// Who makes the solution's first move. A study does not say.
    pub fn first_mover(&self) -> Option<Color> {
        let has_half_move = self.stipulation.as_ref()?.ends_with(".5");
        self.kind().map(|_| Color::from_white(self.is_helpmate() == has_half_move))
    }

    /// Whether `label` is another serial number of the same magazine.
    pub fn is_other_than(&self, label: &str) -> bool {
        self.label.as_deref().is_some_and(|own| {
            let is_alike = label.starts_with(char::is_alphabetic) || label.len() == own.len();
            own.len() >= SHORTEST_SERIAL_NUMBER && is_alike && !own.starts_with(label)
        })
    }

    /// Whether a line of `plies` is as long as the stipulation allows, so that it must end in mate.
    pub fn is_full_length(&self, plies: usize) -> bool {
        let Some((kind, moves)) = self.stipulation.as_ref().and_then(|own| own.split_once('#'))
        else {
            return false;
        };
        // In a directmate Black has one move less.
        let most = moves.parse::<f32>().map(|moves| 2.0 * moves - f32::from(kind.is_empty()));
        most.is_ok_and(|most| plies as f32 >= most)
    }

    fn kind(&self) -> Option<&str> {
        kind_of(self.stipulation.as_ref()?)
    }

    /// A name for a chapter of a study, such as `9b. Ann Smith, h#3`.
    pub fn name(&self, twin: Option<char>) -> Option<String> {
        let origin = self.composer.as_ref().or(self.source.first())?;
        let aim = self.stipulation.as_deref().map(|stipulation| match stipulation {
            "+" => ", win".into(),
            "=" => ", draw".into(),
            other => format!(", {other}"),
        });
        let label: String = self.label.iter().flat_map(|own| own.chars()).chain(twin).collect();
        let stop = if label.is_empty() { "" } else { ". " };
        Some(format!("{label}{stop}{origin}{}", aim.unwrap_or_default()))
    }
}

/// Whether `line` is what stands right under a problem's board. A bare `#2` may be a puzzle's number.
pub(super) fn is_foot(line: &str) -> bool {
    let first = line.split_whitespace().next().unwrap_or_default();
    Material::find(line).is_some()
        || kind_of(first).is_some_and(|kind| !kind.is_empty() && first.contains('#'))
}

/// The `12` of `- 12 -`, or `H1160`, or `B`.
pub(super) fn label(text: &str) -> Option<String> {
    let label = text.trim_matches(|symbol: char| !symbol.is_alphanumeric());
    let figures = label.strip_prefix(|first: char| first.is_ascii_uppercase()).unwrap_or(label);
    // `Z487v` is a new version.
    let figures = figures.strip_suffix('v').filter(|rest| !rest.is_empty()).unwrap_or(figures);
    let is_label = (1..=LONGEST_LABEL).contains(&label.len())
        && figures.chars().all(|symbol| symbol.is_ascii_digit());
    is_label.then(|| label.into())
}

/// The line, if it holds only full names. One word alone is as likely a country or a magazine.
pub(super) fn composer(line: &str) -> Option<String> {
    let is_full_name =
        |text: &str| text.contains([' ', '.']) && names::name(text).as_deref() == Some(text);
    line.split(" & ").all(is_full_name).then(|| line.into())
}

/// The letters before the sign of a stipulation such as `#2`, `h#3½` or `ser-s=5`.
fn kind_of(word: &str) -> Option<&str> {
    const LONGEST_KIND: usize = 7;
    let (kind, moves) = word.split_once(['#', '='])?;
    let is_kind = kind.len() <= LONGEST_KIND
        && kind.chars().all(|symbol| symbol.is_ascii_alphabetic() || symbol == '-');
    (is_kind && moves.starts_with(|symbol: char| symbol.is_ascii_digit())).then_some(kind)
}

fn stipulation(line: &str) -> Option<String> {
    let first = line.split_whitespace().next()?;
    let is_one_of = |known: &[&str]| known.contains(&first.to_lowercase().as_str());
    if kind_of(first).is_some() && Material::find(first).is_none() {
        Some(first.trim_end_matches('*').replace('½', ".5").replace(",5", ".5"))
    } else if is_one_of(&WIN_WORDS) {
        Some("+".into())
    } else {
        is_one_of(&DRAW_WORDS).then(|| "=".into())
    }
}

/// Whether `line` names a fairy condition, or explains a piece as in `♛ = Leo`.
fn names_fairy_chess(line: &str) -> bool {
    let lower_case = line.to_lowercase().replace(" & ", "&");
    let explains_piece = Material::find(line).is_none()
        && line.split_once("= ").is_some_and(|(_, name)| words::of(name).any(|own| own.len() > 2));
    explains_piece || FAIRY_WORDS.split(' ').any(|word| lower_case.contains(word))
}

/// The twins in `text` that move a man, as `b) a5 → f3` does, swap two, or take one off.
fn twins(text: &str, board: &Board) -> Vec<(char, Board)> {
    let twin = |letter: char| {
        let (_, rest) = text.split_once(&format!("{letter}) "))?;
        let change = rest.split(['(', ')']).next()?;
        let squares: Vec<Square> =
            change.as_bytes().windows(2).filter_map(|pair| Square::from_ascii(pair).ok()).collect();
        let mut twin = board.clone();
        match squares[..] {
            [square] if change.starts_with(['-', '–', '−']) => {
                twin.remove_piece_at(square)?;
            }
            // A plus sign builds on the twin before.
            [from, to] if !change.starts_with('+') => {
                let moved = twin.remove_piece_at(from)?;
                if change.contains('↔') || change.contains("<->") {
                    twin.set_piece_at(from, board.piece_at(to)?);
                }
                twin.set_piece_at(to, moved);
            }
            _ => return None,
        }
        (twin != *board).then_some((letter, twin))
    };
    ('b'..='h').filter_map(twin).collect()
}
