//! scanmate as a WebAssembly module. `web/core` loads it, for the browser app and the npm package.
#![cfg(target_family = "wasm")]

mod failure;
mod library;
mod models;
mod reader;
mod review;
