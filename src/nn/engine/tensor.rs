//! The values that flow through a network.

use ndarray::{ArcArray, IxDyn};

/// Shapes and indices are held as floats too: they are small enough to be exact.
pub(super) type Tensor = ArcArray<f32, IxDyn>;
