//! Whether a reading can be taken on trust.

use serde::{Deserialize, Serialize};

/// Whether a reading can be taken on trust.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// Pixels leave next to no doubt, or a text allows no other reading.
    Sure,
    /// A person should look.
    #[default]
    Check,
}

impl Status {
    pub(crate) fn sure_if(certain: bool) -> Self {
        if certain { Self::Sure } else { Self::Check }
    }
}

impl std::fmt::Display for Status {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if *self == Self::Sure { "sure" } else { "check" })
    }
}

/// Probabilities are written to four places: more would be noise.
pub(super) fn rounded<S: serde::Serializer>(
    probability: &f32,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64((f64::from(*probability) * 1e4).round() / 1e4)
}
