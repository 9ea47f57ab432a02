//! The back end that runs models on ONNX Runtime, whose shared library is loaded at run time.
//!
//! It is used only on request, and makes an environment of its own. If the host program has
//! already loaded ONNX Runtime through `ort`, that library is used.

use std::path::PathBuf;
use std::sync::{Mutex, OnceLock, PoisonError};

use ort::environment::Environment;
use ort::session::Session;
use ort::value::TensorRef;

use super::model::{Backend, Model, ModelResult, Output};

pub(crate) struct OnnxRuntime {
    library: PathBuf,
    environment: OnceLock<Result<Environment, String>>,
}

impl OnnxRuntime {
    /// The library is loaded when the first model is.
    pub fn new(library: PathBuf) -> Self {
        Self { library, environment: OnceLock::new() }
    }

    fn start(&self) -> Result<Environment, String> {
        let builder = ort::init_from(&self.library).map_err(|cause| {
            format!("ONNX Runtime cannot be loaded from {}: {cause}", self.library.display())
        })?;
        builder.with_telemetry(false).build().map_err(|error| error.to_string())
    }
}

impl Backend for OnnxRuntime {
    fn name(&self) -> &'static str {
        "ONNX Runtime"
    }

    fn load(&self, onnx: &[u8]) -> ModelResult<Box<dyn Model>> {
        let environment = self.environment.get_or_init(|| self.start()).clone()?;
        let mut pool = SessionPool { environment, onnx: onnx.to_vec(), idle: Mutex::default() };
        pool.idle = Mutex::new(vec![pool.new_session()?]);
        Ok(Box::new(pool))
    }
}

/// A session serves one caller at a time, so there is one for each concurrent caller.
struct SessionPool {
    idle: Mutex<Vec<Session>>,
    environment: Environment,
    onnx: Vec<u8>,
}

impl SessionPool {
    /// Pages already run in parallel, so a session gets one thread.
    fn new_session(&self) -> ort::Result<Session> {
        Session::builder(&self.environment)?.with_intra_threads(1)?.commit_from_memory(&self.onnx)
    }
}

impl Model for SessionPool {
    fn run(&self, shape: [usize; 4], values: &[f32]) -> ModelResult<Output> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let mut session = match spare {
            Some(session) => session,
            None => self.new_session()?,
        };
        let output = run_session(&mut session, shape, values)?;
        idle().push(session);
        Ok(output)
    }
}

fn run_session(session: &mut Session, shape: [usize; 4], values: &[f32]) -> ort::Result<Output> {
    let outputs = session.run(ort::inputs![TensorRef::from_array_view((shape, values))?])?;
    let (shape, values) = outputs[0].try_extract_tensor::<f32>()?;
    let shape = shape.iter().map(|&size| size as usize).collect();
    Ok(Output { shape, values: values.to_vec() })
}
