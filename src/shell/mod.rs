//! What the command, the Python package and the WebAssembly module are made of.
//!
//! It lies in the library so that the three share it. It is no part of the public API.
#![allow(missing_debug_implementations)]

pub mod call;
#[cfg(all(feature = "cli", not(target_family = "wasm")))]
pub mod cli;
pub mod review;
pub mod round;
#[cfg(all(feature = "review", not(target_family = "wasm")))]
mod server;
mod values;

pub use crate::batch::{Readers, Request};
