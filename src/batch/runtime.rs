//! Chooses what runs the models, outside a browser.

use std::sync::Arc;

use crate::nn::engine::BuiltIn;
use crate::nn::model::Backend;

/// ONNX Runtime if `SCANMATE_ORT` names its shared library, and else the built-in engine.
pub(crate) fn backend() -> Arc<dyn Backend> {
    #[cfg(feature = "ort")]
    if let Some(library) = std::env::var_os("SCANMATE_ORT").filter(|path| !path.is_empty()) {
        return Arc::new(crate::nn::onnx_runtime::OnnxRuntime::new(library.into()));
    }
    Arc::new(BuiltIn)
}
