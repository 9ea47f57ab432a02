//! The pictures that a diagram was read from.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One picture that a board shows on one or more of its squares.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Glyph {
    /// The squares as they are seen, counting from the top left.
    pub squares: Vec<usize>,
    /// The first of them, blurred and at half the classifier's resolution, row by row.
    #[serde(with = "hex")]
    pub pixels: Vec<u8>,
    /// The classifier's probability of each of `KQRBNPkqrbnp`, and of an empty square.
    pub belief: [f32; 13],
    /// How much two squares with the same piece usually differ on this board.
    pub noise: f32,
}

impl fmt::Debug for Glyph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Glyph").field("squares", &self.squares).finish_non_exhaustive()
    }
}
