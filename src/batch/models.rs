//! Loads models from a folder.

use std::path::Path;
use std::sync::Arc;

use super::runtime::backend;
use crate::finding::error::{Error, Result};
use crate::read::networks::Networks;
use crate::read::options::Options;
use crate::scanner::Scanner;

impl Scanner {
    /// A scanner that takes each model from `folder` if it is there, such as `squares.onnx`.
    ///
    /// # Errors
    ///
    /// If the folder holds no model, or one whose input or output differs from the built-in one's.
    pub fn from_models(folder: &Path) -> Result<Self> {
        let mut networks = Networks::built_in(backend());
        let mut all = networks.all_mut();
        let names: Vec<String> = all.iter().map(|network| network.file_name()).collect();
        all.retain(|network| folder.join(network.file_name()).exists());
        if all.is_empty() {
            let message = format!("{} holds none of {}", folder.display(), names.join(", "));
            return Err(Error::Invalid(message));
        }
        for network in all {
            let onnx = std::fs::read(folder.join(network.file_name()));
            network.replace(onnx.map_err(|error| network.error(error))?)?;
        }
        Ok(Self { networks: Arc::new(networks), options: Options::default() })
    }
}
