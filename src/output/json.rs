//! A finding as one line of JSON.

use shakmaty::Position;
use shakmaty::uci::UciMove;

use crate::chess::state::State;
use crate::finding::{Finding, Ply};

pub(super) fn line(finding: &Finding) -> serde_json::Result<String> {
    let mut finding = finding.clone();
    if let Finding::Game(game) = &mut finding {
        let start = State::new(game.position_before(0));
        add_uci(&mut game.moves, start);
    }
    Ok(serde_json::to_string(&finding)? + "\n")
}

/// Gives each ply of a line and of its variations its squares.
fn add_uci(plies: &mut [Ply], mut state: State) {
    for ply in plies {
        let Some(after) = state.after_san(ply.san.san) else { return };
        let mode = state.position.castles().mode();
        let played = ply.san.san.to_move(&state.position);
        ply.uci = Some(played.map_or(UciMove::Null, |played| played.to_uci(mode)));
        for variation in &mut ply.variations {
            add_uci(&mut variation.moves, state.clone());
        }
        state = after;
    }
}
