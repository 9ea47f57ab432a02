//! What the npm package calls.

use js_sys::Uint8Array;
use scanmate::Input;
use scanmate::shell::call::{self, Call};
use wasm_bindgen::prelude::*;

use crate::failure::thrown;
use crate::models::{IS_MISSING, scanner};

/// The findings in some files, as JSON Lines. `options` is JSON too.
#[wasm_bindgen]
pub fn scan(
    names: Vec<String>,
    contents: Vec<Uint8Array>,
    options: &str,
    players: Option<Vec<u8>>,
) -> Result<String, JsValue> {
    let input = |(name, content): (&String, &Uint8Array)| Input::bytes(name, content.to_vec());
    let inputs: Vec<Input> = names.iter().zip(&contents).map(input).collect();
    Call::from_json(options)
        .and_then(|call| call.scan(scanner(""), &inputs, players.as_deref(), &IS_MISSING))
        .map_err(thrown)
}

/// Writes a JSON list of findings in a format.
#[wasm_bindgen]
pub fn write(findings: &str, format: &str, is_clean: bool) -> Result<String, JsValue> {
    call::write(findings, format, is_clean).map_err(thrown)
}
