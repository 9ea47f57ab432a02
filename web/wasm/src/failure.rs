//! How errors and panics reach JavaScript.

use std::cell::RefCell;

use js_sys::{Function, Reflect};
use wasm_bindgen::prelude::*;

thread_local! {
    static PANIC_LISTENER: RefCell<Option<Function>> = const { RefCell::new(None) };
}

/// An `Error` with the `code` of `docs/formats.md`.
pub fn thrown(error: scanmate::Error) -> JsValue {
    let thrown = js_sys::Error::new(&error.to_string());
    // A new `Error` takes any property.
    let _ = Reflect::set(&thrown, &"code".into(), &error.code().into());
    thrown.into()
}

/// The message of what JavaScript has thrown.
pub fn caught(thrown: JsValue) -> scanmate::Error {
    let message = thrown.dyn_ref::<js_sys::Error>().map(|error| error.message().into());
    scanmate::Error::Unreadable(message.unwrap_or_else(|| format!("{thrown:?}")))
}

/// Has `listener` told the cause of a panic. After one, this instance must not be used again.
#[wasm_bindgen(js_name = onPanic)]
pub fn on_panic(
    #[wasm_bindgen(unchecked_param_type = "(cause: string) => void")] listener: Function,
) {
    PANIC_LISTENER.set(Some(listener));
    std::panic::set_hook(Box::new(|panic| {
        let cause = panic.payload_as_str().unwrap_or("no cause given");
        if let Some(listener) = PANIC_LISTENER.with_borrow(Clone::clone) {
            // Nobody is left to hear of a failure.
            let _ = listener.call1(&JsValue::NULL, &cause.into());
        }
    }));
}
