//! Puzzles as cards for Anki: one line each, with HTML fields between tabs. They need no media.

use shakmaty::Square;
use shakmaty::fen::Fen;

use super::movetext::Movetext;
use super::position::{as_seen, figurine, lichess_link};
use super::printable::printable;
use super::score::{self, Notation};
use crate::finding::{Finding, Game};

/// Tells Anki how to import the file.
pub(super) const HEADING: &str = "#separator:tab\n#html:true\n#tags column:3\n";

const BOARD_STYLE: &str = "margin:auto;border-collapse:collapse;color:#000;font-size:30px";
const SQUARE_STYLE: &str = "width:38px;height:38px;padding:0;line-height:1;text-align:center";
const LIGHT: &str = "#f4ecd8";
const DARK: &str = "#c9b48f";
/// Asks for a character as text, since phones would draw the black pawn as an emoji.
const AS_TEXT: char = '\u{fe0e}';

/// The position from the solver's side on the front, and the solution on the back. `None` for a
/// game from the initial position.
pub(super) fn card(finding: &Finding, name: &str) -> Option<String> {
    let (fen, mut back) = match finding {
        Finding::Diagram(diagram) => (
            &diagram.fen,
            diagram.reasons().iter().map(|doubt| format!("check: {doubt}")).collect(),
        ),
        Finding::Game(game) => (game.start.as_ref()?, solution(game)),
        Finding::Error(_) => return None,
    };
    back.push(name.replace(['{', '}'], ""));
    let as_html = |line: &String| escaped(line).replace('{', "<i>").replace('}', "</i>");
    let back: Vec<String> = back.iter().map(as_html).collect();
    let caption = match finding {
        Finding::Diagram(diagram) => diagram.caption_in_words(),
        _ => None,
    };
    let caption = caption.map_or(String::new(), |text| format!("<p>{}</p>", escaped(&text)));
    let turn = fen.as_setup().turn.fold_wb("White", "Black");
    Some(format!(
        "{}<p>{turn} to move</p>{caption}\t<p>{}</p><a href='{}'>Analyse</a>\tscanmate {}\n",
        board(fen),
        back.join("</p><p>"),
        escaped(&lichess_link(finding)),
        finding.status()?,
    ))
}

fn solution(game: &Game) -> Vec<String> {
    let mut text = Movetext::with_notes(game);
    text.game(game, &Notation::english());
    [vec![text.wrapped()], score::heading(game)].concat()
}

fn board(fen: &Fen) -> String {
    let setup = fen.as_setup();
    let (files, ranks) = as_seen(setup.turn);
    let mut html = format!("<table style='{BOARD_STYLE}'>");
    for rank in ranks {
        html += "<tr>";
        for square in files.map(|file| Square::from_coords(file, rank)) {
            let colour = if square.is_light() { LIGHT } else { DARK };
            html += &format!("<td style='{SQUARE_STYLE};background:{colour}'>");
            if let Some(piece) = setup.board.piece_at(square) {
                html.extend([figurine(piece), AS_TEXT]);
            }
            html += "</td>";
        }
        html += "</tr>";
    }
    html + "</table>"
}

/// `text` as HTML on one line. A square bracket would begin Anki's own markup for sound and LaTeX.
fn escaped(text: &str) -> String {
    let mut html = String::new();
    for symbol in printable(text).chars() {
        match symbol {
            '&' | '<' | '>' | '"' | '\'' | '[' => html += &format!("&#{};", u32::from(symbol)),
            _ => html.push(symbol),
        }
    }
    html
}
