//! Neural networks: the [`model::Model`] trait, its two back ends, and how to read their output.

pub(crate) mod ctc;
pub(crate) mod engine;
pub(crate) mod model;
#[cfg(all(feature = "ort", not(target_family = "wasm")))]
pub(crate) mod onnx_runtime;
pub(crate) mod probability;
