//! What the app's reading workers call. Each answer is JSON.

use scanmate::image::RgbaImage;
use scanmate::{Document, Error, Kind, Page, PageResult};
use wasm_bindgen::prelude::*;

use crate::failure::thrown;
use crate::models::scanner;

/// A picture or a document whose pages are being read.
#[wasm_bindgen]
pub struct OpenFile(Document);

#[wasm_bindgen]
impl OpenFile {
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str, content: Vec<u8>) -> Result<Self, JsValue> {
        Ok(Self(Document::new(content).map_err(thrown)?.with_name(name)))
    }

    /// What a page holds, for the store.
    #[wasm_bindgen(js_name = readPage)]
    pub fn read_page(&self, number: usize) -> Result<String, JsValue> {
        let page = self.0.page(number);
        answer(page.and_then(|page| scanner("").read_page(&page, Kind::Any)))
    }
}

/// What a text holds, for the store.
#[wasm_bindgen(js_name = readText)]
pub fn read_text(content: &[u8]) -> Result<String, JsValue> {
    answer(scanner("").text_file(content).map(PageResult::Games))
}

/// The diagrams in a frame of the camera, of four bytes a pixel.
#[wasm_bindgen(js_name = readFrame)]
pub fn read_frame(width: u32, height: u32, rgba: Vec<u8>) -> Result<String, JsValue> {
    let frame = RgbaImage::from_raw(width, height, rgba)
        .ok_or_else(|| Error::Invalid("the frame has too few pixels".into()));
    answer(frame.and_then(|frame| scanner("").bare_diagrams(&Page::new(frame.into())?)))
}

fn answer(outcome: scanmate::Result<impl serde::Serialize>) -> Result<String, JsValue> {
    outcome.and_then(|value| Ok(serde_json::to_string(&value)?)).map_err(thrown)
}
