//! Unpacks the browser app's large files. Browsers have only gzip of their own, with which the
//! main module would be 40% larger.
#![cfg(target_family = "wasm")]

use std::io::Read;

use lzma_rust2::LzmaReader;
use wasm_bindgen::prelude::*;

/// Takes what `xz --format=lzma` has written.
#[wasm_bindgen]
pub fn unpack(packed: &[u8]) -> Result<Vec<u8>, JsError> {
    let mut content = Vec::new();
    LzmaReader::new_mem_limit(packed, u32::MAX, None)?.read_to_end(&mut content)?;
    Ok(content)
}
