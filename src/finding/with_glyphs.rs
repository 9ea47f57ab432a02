//! Serialises the diagrams of a page with their glyphs, so that a cached page reads as a fresh one.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::diagram::Diagram;
use super::glyph::Glyph;

#[derive(Serialize, Deserialize)]
struct Whole {
    #[serde(flatten)]
    diagram: Diagram,
    #[serde(default)]
    glyphs: Vec<Glyph>,
}

pub fn serialize<S: Serializer>(diagrams: &[Diagram], serializer: S) -> Result<S::Ok, S::Error> {
    let whole = |diagram: Diagram| Whole { glyphs: diagram.glyphs.clone(), diagram };
    serializer.collect_seq(diagrams.iter().cloned().map(whole))
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Diagram>, D::Error> {
    let joined = |Whole { diagram, glyphs }| Diagram { glyphs, ..diagram };
    Ok(Vec::deserialize(deserializer)?.into_iter().map(joined).collect())
}
