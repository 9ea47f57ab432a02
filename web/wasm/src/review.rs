//! What the app's store worker calls: the routes of the review page, over a store in the browser.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use js_sys::Promise;
use js_sys::futures::{JsFuture, future_to_promise};
use scanmate::shell::review::reply::{Call, Reply};
use scanmate::shell::review::{Session, api};
use scanmate::shell::{Readers, Request};
use scanmate::{PageResult, Store};
use sqlite_wasm_rs::WasmOsCallback;
use sqlite_wasm_vfs::sahpool::{self, OpfsSAHPoolCfgBuilder};
use wasm_bindgen::prelude::*;

use crate::failure::{caught, thrown};
use crate::models::scanner;

#[wasm_bindgen(typescript_custom_section)]
const WORKERS: &str = "
export interface Workers {
  count: number;
  /** A text is page 0. `content` is valid only during the call. */
  read(hash: string, name: string, page: number, content: Uint8Array): Promise<string>;
  noteOpening(name: string): void;
  pause(): Promise<void>;
}";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Workers")]
    pub type Workers;

    #[wasm_bindgen(method, getter = count)]
    fn worker_count(this: &Workers) -> usize;
    #[wasm_bindgen(method, js_name = read)]
    fn send(this: &Workers, hash: &str, name: &str, page: usize, content: &[u8]) -> Promise;
    #[wasm_bindgen(method, js_name = noteOpening)]
    fn tell_opening(this: &Workers, name: &str);
    #[wasm_bindgen(method, js_name = pause)]
    fn next_turn(this: &Workers) -> Promise;
}

impl Readers for Workers {
    fn count(&self) -> usize {
        self.worker_count()
    }

    fn read(&self, request: Request) -> impl Future<Output = scanmate::Result<PageResult>> + use<> {
        let Request { source, hash, content } = request;
        let page = source.page.unwrap_or(0);
        let answer = JsFuture::from(self.send(hash, &source.file, page, content));
        async move {
            let json = answer.await.map_err(caught)?.as_string().unwrap_or_default();
            Ok(serde_json::from_str(&json)?)
        }
    }

    fn note_opening(&self, name: &str) {
        self.tell_opening(name);
    }

    async fn pause(&self) {
        // A pause that fails is only shorter.
        let _ = JsFuture::from(self.next_turn()).await;
    }
}

/// From now on, stores lie in this folder of the browser's private file system, and not in memory.
#[wasm_bindgen(js_name = keepStoresIn, unchecked_return_type = "Promise<void>")]
pub fn keep_stores_in(folder: String) -> Promise {
    future_to_promise(async move {
        let settings = OpfsSAHPoolCfgBuilder::new().directory(&folder).build();
        match sahpool::install::<WasmOsCallback>(&settings, true).await {
            Ok(_) => Ok(JsValue::UNDEFINED),
            Err(error) => Err(thrown(scanmate::Error::Store(error.to_string()))),
        }
    })
}

#[wasm_bindgen(getter_with_clone)]
pub struct Answer {
    pub status: u16,
    /// A JSON list of names and values.
    pub headers: String,
    pub body: Vec<u8>,
}

#[wasm_bindgen]
pub struct Review(Rc<Session>);

#[wasm_bindgen]
impl Review {
    /// Opens the store. `version` must change with any model.
    #[wasm_bindgen(constructor)]
    pub fn new(version: &str) -> Result<Self, JsValue> {
        let store = Arc::new(Store::open(Path::new("scanmate.db")).map_err(thrown)?);
        Ok(Self(Session::new(scanner(version), store, 1).map_err(thrown)?.into()))
    }

    /// Answers a route as `scanmate review` does. With a `body`, it is a POST.
    pub fn answer(&self, route: &str, body: Option<Vec<u8>>) -> Answer {
        let (path, query) = route.split_once('?').unwrap_or((route, ""));
        let is_post = body.is_some();
        let call = Call { query: query.into(), body: body.unwrap_or_default() };
        let Reply { status, headers, body } = api::answer(&self.0, is_post, path, call);
        Answer { status, headers: serde_json::json!(headers).to_string(), body }
    }

    /// Gets the scoresheets that have been opened ready for a correction.
    pub fn prepare(&self) {
        self.0.prepare();
    }

    /// Reads the files that wait under `key`, and gives the count of findings.
    #[wasm_bindgen(js_name = readFiles, unchecked_return_type = "Promise<number>")]
    pub fn read_files(&self, key: String, workers: Workers) -> Promise {
        let session = self.0.clone();
        future_to_promise(async move {
            session.import_with(&workers, &key).await.map(JsValue::from).map_err(thrown)
        })
    }
}
