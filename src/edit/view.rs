//! Entries and pages as the review page wants them. All chess is worked out here, so the page
//! knows no rules. `web/page/types.js` has the same shapes.

use serde_json::{Value, json};
use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::uci::UciMove;
use shakmaty::{Chess, EnPassantMode, Move, Position};

use super::diagram::possible_rights;
use super::edits::Edit;
use super::entry::{Entry, Summary};
use super::ids::PageId;
use super::path::MovePath;
use super::record::Stored;
use super::typing;
use crate::chess::state::State;
use crate::finding::error::Result;
use crate::finding::{Corners, Finding, MoveNumber, Place, Ply, Reason};
use crate::read::sheet::SheetPage;

impl Entry {
    /// The entry with all that the review page shows of it.
    #[doc(hidden)]
    pub fn view(&self) -> Value {
        let mut view = json!({
            "id": self.id,
            "revision": self.revision,
            "summary": self.summary(),
            "pages": self.pages,
            "sources": self.finding.sources(),
        });
        match &self.finding {
            Finding::Game(game) => {
                let mut line = line(&game.comment, &game.moves, game.state_before(0));
                for &(index, was) in
                    self.changed.iter().filter(|(index, _)| *index < game.moves.len())
                {
                    line["moves"][index]["was"] =
                        was.map_or(String::new(), |san| san.to_string()).into();
                }
                let unread =
                    game.reasons.iter().find(|own| matches!(own, Reason::UnreadCells { .. }));
                view["notes"] = json!(game.notes);
                view["unread"] = json!(unread.map(ToString::to_string));
                view["game"] = json!({
                    "tags": game.tags,
                    "unsure_tags": game.unsure_tags,
                    "result": game.result,
                });
                view["game"]["line"] = line;
            }
            Finding::Diagram(diagram) => {
                let rights = diagram.fen.as_setup().castling_rights;
                let rooks = possible_rights(diagram.board()).into_iter();
                let castling: Value =
                    rooks.map(|rook| json!([rook.to_string(), rights.contains(rook)])).collect();
                view["notes"] = json!(diagram.notes);
                view["diagram"] = json!({
                    "fen": diagram.fen,
                    "white_at_bottom": diagram.white_at_bottom,
                    "corners": diagram.corners,
                    "caption": diagram.caption,
                    "doubts": diagram.doubts,
                    "castling": castling,
                });
            }
            Finding::Error(_) => {}
        }
        view
    }

    /// The legal moves that `text` can mean at `path`, for the review page. There is at least one.
    #[doc(hidden)]
    pub fn read_move(&self, path: &MovePath, text: &str) -> Result<Value> {
        let Finding::Game(game) = &self.finding else { return Err(Edit::misapplied()) };
        let (state, _) = path.find(game)?;
        let mut moves = Vec::new();
        for played in typing::readings(&game.locale, text, &state)?.concat() {
            if !moves.contains(&played) {
                moves.push(played);
            }
        }
        Ok(moves.into_iter().map(|played| reading(&state.position, played)).collect())
    }
}

fn squares(position: &Chess, played: Move) -> UciMove {
    played.to_uci(position.castles().mode())
}

fn reading(position: &Chess, played: Move) -> Value {
    json!({ "san": SanPlus::from_move(position.clone(), played), "uci": squares(position, played) })
}

fn position(position: &Chess) -> Value {
    let legal = position.legal_moves().into_iter();
    let legal: Vec<String> = legal.map(|played| squares(position, played).to_string()).collect();
    json!({
        "fen": Fen::from_position(position, EnPassantMode::Legal),
        "number": MoveNumber::of(position).to_string(),
        "legal": legal.join(" "),
    })
}

fn line(preface: &str, plies: &[Ply], mut state: State) -> Value {
    let mut positions = vec![position(&state.position)];
    let mut moves = Vec::new();
    for ply in plies {
        let Some(after) = state.after_san(ply.san.san) else { break };
        let before = &state.position;
        let played = |san: &SanPlus| san.san.to_move(before).ok();
        let others = ply.alternatives.iter().filter_map(played);
        let mut view = json!({
            "san": ply.san,
            "uci": played(&ply.san).map_or(UciMove::Null, |played| squares(before, played)),
            "status": ply.status,
            "confirmed": ply.confirmed,
            "alternatives": others.map(|other| reading(before, other)).collect::<Value>(),
            "nags": ply.nags,
            "comment": ply.comment,
            "places": ply.places,
        });
        let variations = ply.variations.iter();
        view["variations"] =
            variations.map(|inner| line(&inner.comment, &inner.moves, state.clone())).collect();
        moves.push(view);
        positions.push(position(&after.position));
        state = after;
    }
    let mut line = json!({ "preface": preface });
    line["moves"] = moves.into();
    line["positions"] = positions.into();
    line
}

/// What is known of a page: the `entries` on it, and its cells and fields if it is a `sheet`.
pub(crate) fn page(id: &PageId, entries: &[Stored], sheet: Option<&SheetPage>) -> Value {
    let finding = |Stored { id: entry, record, .. }: &Stored| {
        let corners = match &record.current {
            Finding::Diagram(diagram) => Some(diagram.corners),
            Finding::Game(game) => {
                let places = game.moves.iter().flat_map(|ply| &ply.places);
                around(places.filter(|place| record.pages.get(place.source) == Some(id)))
            }
            Finding::Error(_) => None,
        };
        json!({ "summary": Summary { id: *entry, ..Summary::of(record) }, "corners": corners })
    };
    let fields = sheet.iter().flat_map(|sheet| &sheet.header);
    let fields = fields.filter_map(|field| Some((field.tag.clone(), json!(field.corners?))));
    json!({
        "findings": entries.iter().filter(|entry| !entry.record.work.is_removed).map(finding).collect::<Value>(),
        "cells": sheet.map_or(&[][..], |sheet| &sheet.corners),
        "fields": fields.collect::<serde_json::Map<_, _>>(),
    })
}

/// The upright rectangle around some places.
fn around<'a>(places: impl Iterator<Item = &'a Place>) -> Option<Corners> {
    let (across, down): (Vec<i32>, Vec<i32>) =
        places.flat_map(|place| place.corners).map(|[x, y]| (x, y)).unzip();
    let (&left, &right) = (across.iter().min()?, across.iter().max()?);
    let (&top, &bottom) = (down.iter().min()?, down.iter().max()?);
    Some([[left, top], [right, top], [right, bottom], [left, bottom]])
}
