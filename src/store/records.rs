//! The JSON that outlives a release: findings, and the ink of scoresheets.
//!
//! These types are the store's format. A field may be added with a default; any other change needs
//! a new format and a migration.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::finding::error::{Error, Result};
use crate::finding::{Corners, Finding, Reason, Source};
use crate::nn::ctc::{Alphabet, Lattice};
use crate::read::sheet::page::{Field, SheetPage};

/// A finding is kept in the JSON of `docs/formats.md`. A doubt that this version does not know
/// stays a doubt, under its sentence.
pub(super) fn finding(json: &str) -> Result<Finding> {
    if let Ok(finding) = serde_json::from_str(json) {
        return Ok(finding);
    }
    let mut value: Value = serde_json::from_str(json)?;
    if let Some(Value::Array(reasons)) = value.get_mut("reasons") {
        let is_known = |reason: &Value| Reason::deserialize(reason).is_ok();
        reasons.retain(|reason| is_known(reason) || reason["doubt"] != false);
        for reason in reasons.iter_mut().filter(|reason| !is_known(reason)) {
            let note = reason["message"].as_str().unwrap_or_default().into();
            *reason = serde_json::to_value(Reason::EarlierNote { note })?;
        }
    }
    Ok(serde_json::from_value(value)?)
}

/// A page of a scoresheet, from which its game can be searched again without the picture.
///
/// Ink is in hexadecimal: for each frame, one byte for the blank and one for each line of
/// `alphabet`, which is the negative natural log of that class's probability, in tenths.
#[derive(Serialize, Deserialize)]
pub(super) struct SheetRecord {
    /// The classes of the model that read it: one line of look-alike characters each.
    pub alphabet: String,
    /// White's and Black's in turn.
    pub cells: Vec<CellRecord>,
    pub header: Vec<FieldRecord>,
    pub first_number: Option<usize>,
    pub is_full: bool,
    pub is_cut_off: bool,
    pub opens_game: bool,
    pub weak_opening: Option<f32>,
    #[serde(default)]
    pub beside: Option<Box<SheetRecord>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct CellRecord {
    pub corners: Corners,
    pub ink: String,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct FieldRecord {
    pub tag: String,
    pub ink: String,
    /// The same ink, as read at other sizes.
    #[serde(default)]
    pub other_views: Vec<String>,
    #[serde(default)]
    pub is_day_first: bool,
    #[serde(default)]
    pub corners: Option<Corners>,
}

impl SheetRecord {
    pub fn of(page: &SheetPage) -> Self {
        let cell = |(&corners, ink): (&Corners, &Lattice)| CellRecord {
            corners,
            ink: hex::encode(ink.levels()),
        };
        let field = |field: &Field| {
            let mut views = field.views.iter().map(|ink| hex::encode(ink.levels()));
            FieldRecord {
                tag: field.tag.clone(),
                ink: views.next().unwrap_or_default(),
                other_views: views.collect(),
                is_day_first: field.is_day_first,
                corners: field.corners,
            }
        };
        Self {
            alphabet: Alphabet::ink().table().into(),
            cells: page.corners.iter().zip(&page.lattices).map(cell).collect(),
            header: page.header.iter().map(field).collect(),
            first_number: page.first_number,
            is_full: page.is_full,
            is_cut_off: page.is_cut_off,
            opens_game: page.opens_game,
            weak_opening: page.weak_opening,
            beside: page.beside.as_deref().map(Self::of).map(Box::new),
        }
    }

    /// The page, with its ink in the classes of the present model.
    pub fn into_page(self, source: Source) -> Result<SheetPage> {
        let alphabet = Alphabet::parse(&self.alphabet);
        let lattice = |ink: &str| {
            hex::decode(ink)
                .ok()
                .and_then(|levels| Lattice::from_levels(levels, &alphabet, Alphabet::ink()))
                .ok_or_else(|| Error::Store("the ink of a scoresheet is damaged".into()))
        };
        let field = |FieldRecord { tag, ink, other_views, is_day_first, corners }| {
            let views = [ink].into_iter().chain(other_views).map(|view| lattice(&view));
            Ok(Field { tag, views: views.collect::<Result<_>>()?, is_day_first, corners })
        };
        let beside = self.beside.map(|other| other.into_page(source.clone())).transpose()?;
        Ok(SheetPage {
            beside: beside.map(Box::new),
            source,
            lattices: self.cells.iter().map(|cell| lattice(&cell.ink)).collect::<Result<_>>()?,
            corners: self.cells.iter().map(|cell| cell.corners).collect(),
            header: self.header.into_iter().map(field).collect::<Result<_>>()?,
            first_number: self.first_number,
            is_full: self.is_full,
            is_cut_off: self.is_cut_off,
            opens_game: self.opens_game,
            weak_opening: self.weak_opening,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_doubt_of_another_version_stays_a_doubt() {
        let game = crate::Scanner::new().text("1. e4 e5").remove(0);
        let mut json = serde_json::to_value(Finding::Game(game)).unwrap();
        json["reasons"] = serde_json::json!([
            {"code": "retired_doubt", "message": "the ink ran", "doubt": true},
            {"code": "retired_remark", "message": "the ink is blue", "doubt": false},
        ]);
        let Finding::Game(game) = finding(&json.to_string()).unwrap() else { panic!("no game") };
        assert_eq!(game.reasons, [Reason::EarlierNote { note: "the ink ran".into() }]);
    }
}
