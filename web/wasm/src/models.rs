//! The models, which are not in the module. A call that lacks one fails, and is made again once
//! JavaScript has fetched it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};

use scanmate::Scanner;
use wasm_bindgen::prelude::*;

thread_local! {
    /// The files that have been added, and are not loaded yet.
    static FILES: RefCell<HashMap<String, Vec<u8>>> = RefCell::default();
    static MISSING: RefCell<Option<String>> = const { RefCell::new(None) };
    static SCANNER: RefCell<Option<Scanner>> = const { RefCell::new(None) };
}

/// Whether the present call has missed a model, so that it need not go on.
pub static IS_MISSING: AtomicBool = AtomicBool::new(false);

/// The one scanner of this instance. The first call's `version` names its models in a store.
pub fn scanner(version: &str) -> Scanner {
    SCANNER.with_borrow_mut(|own| {
        own.get_or_insert_with(|| Scanner::with_supply(supply, version)).clone()
    })
}

fn supply(name: &str) -> Option<Vec<u8>> {
    let file = FILES.with_borrow_mut(|files| files.remove(name));
    if file.is_none() && !IS_MISSING.swap(true, Ordering::Relaxed) {
        MISSING.set(Some(name.into()));
    }
    file
}

/// Adds the content of a file such as `squares.onnx`.
#[wasm_bindgen(js_name = addModel)]
pub fn add_model(name: String, content: Vec<u8>) {
    FILES.with_borrow_mut(|files| files.insert(name, content));
}

/// The first model that has been missed since this was last asked.
#[wasm_bindgen(js_name = takeMissingModel)]
pub fn take_missing_model() -> Option<String> {
    IS_MISSING.store(false, Ordering::Relaxed);
    MISSING.take()
}
