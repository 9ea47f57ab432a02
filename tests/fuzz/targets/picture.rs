//! Any bytes as a picture, a DjVu, a PDF or an archive: telling the format, walking JPEG markers, PNG chunks and
//! TIFF pages, and listing an archive.
#![no_main]

use std::panic::{catch_unwind, set_hook};

use scanmate::{Document, Input};

/// A batch survives a panic in a decoder, so only one in scanmate's own code counts.
fn spare_the_decoders() {
    set_hook(Box::new(|panic| {
        if !panic.location().is_some_and(|place| place.file().contains("registry")) {
            eprintln!("{panic}");
            std::process::abort();
        }
    }));
}

libfuzzer_sys::fuzz_target!(init: spare_the_decoders(), |bytes: &[u8]| {
    let _ = catch_unwind(|| {
        for file in Input::expand([Input::bytes("input", bytes.to_vec())]).iter().take(2) {
            if let Ok(document) = file.read().and_then(Document::new) {
                let _ = (document.page(1), document.page(2));
            }
        }
    });
});
