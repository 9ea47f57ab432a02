//! Runs the ONNX models. This is the only code that touches `ort`.

mod backend;
mod lattice;

use std::borrow::Cow;
use std::path::Path;
use std::sync::{Mutex, OnceLock, PoisonError};

use ort::environment::Environment;
use ort::session::Session;
use ort::value::TensorRef;

pub(crate) use self::lattice::{Alphabet, Class, Lattice, Prefix};
use crate::error::{Error, Result};
use crate::vision::Plane;

/// A network with one input and one output, loaded when it is first used.
pub(crate) struct Model {
    name: &'static str,
    onnx: Cow<'static, [u8]>,
    /// A session serves one caller at a time, so there is one for each concurrent caller.
    idle: Mutex<Vec<Session>>,
}

/// What a network answers: row-major values and their shape.
pub(crate) struct Output {
    pub shape: Vec<usize>,
    pub values: Vec<f32>,
}

impl Output {
    /// The channels of a `1 × channels × height × width` answer.
    pub fn planes(&self) -> Vec<Plane> {
        let (height, width) = (self.shape[2], self.shape[3]);
        self.values
            .chunks(height * width)
            .map(|values| Plane { width, height, values: values.to_vec() })
            .collect()
    }

    /// The answer for each member of the batch.
    pub fn rows(&self) -> impl Iterator<Item = &[f32]> {
        self.values.chunks(self.values.len() / self.shape[0])
    }
}

impl Model {
    pub fn run(&self, shape: [usize; 4], values: &[f32]) -> Result<Output> {
        self.try_run(shape, values).map_err(|error| self.unfit(error))
    }

    /// Runs a batch of grey pictures of one size.
    pub fn see(&self, pictures: &[Plane]) -> Result<Output> {
        let values: Vec<f32> =
            pictures.iter().flat_map(|picture| &picture.values).copied().collect();
        self.run([pictures.len(), 1, pictures[0].height, pictures[0].width], &values)
    }

    fn try_run(&self, shape: [usize; 4], values: &[f32]) -> ort::Result<Output> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let mut session = match spare {
            Some(session) => session,
            None => Session::builder(environment()?)?.commit_from_memory(&self.onnx)?,
        };
        let output = {
            let outputs =
                session.run(ort::inputs![TensorRef::from_array_view((shape, values))?])?;
            let (shape, values) = outputs[0].try_extract_tensor::<f32>()?;
            Output {
                shape: shape.iter().map(|&size| size as usize).collect(),
                values: values.to_vec(),
            }
        };
        idle().push(session);
        Ok(output)
    }

    fn unfit(&self, cause: impl ToString) -> Error {
        Error::Model { name: self.name, cause: cause.to_string() }
    }

    /// Takes `NAME.onnx` from `folder`, if it is there and answers in the built-in model's shape.
    fn replace(&mut self, folder: &Path, probe: [usize; 4]) -> Result<bool> {
        let path = folder.join(format!("{}.onnx", self.name));
        if !path.exists() {
            return Ok(false);
        }
        let onnx = std::fs::read(path).map_err(|error| self.unfit(error))?;
        let own = Model { name: self.name, onnx: onnx.into(), idle: Mutex::default() };
        let blank = vec![0.0; probe.iter().product()];
        let (wanted, given) = (self.run(probe, &blank)?.shape, own.run(probe, &blank)?.shape);
        if wanted != given {
            return Err(
                self.unfit(format!("for an input of {probe:?} it gives {given:?}, not {wanted:?}"))
            );
        }
        *self = own;
        Ok(true)
    }
}

fn environment() -> ort::Result<&'static Environment> {
    static ENVIRONMENT: OnceLock<ort::Result<Environment>> = OnceLock::new();
    let started = ENVIRONMENT.get_or_init(|| {
        ort::set_api(backend::api());
        ort::init().with_telemetry(false).build()
    });
    started.as_ref().map_err(|error| ort::Error::new(error.to_string()))
}

macro_rules! models {
    ($($name:ident: $probe:expr,)*) => {
        /// Every network. `models/README.md` has their cards.
        pub(crate) struct Models {
            $(pub $name: Model,)*
        }

        impl Models {
            pub fn built_in() -> Self {
                Self {
                    $($name: Model {
                        name: stringify!($name),
                        onnx: include_bytes!(concat!("../../models/", stringify!($name), ".onnx")).into(),
                        idle: Mutex::default(),
                    },)*
                }
            }

            /// A hash that changes with the program's version and with any model.
            pub fn fingerprint(&self) -> blake3::Hash {
                blake3::Hasher::new().update(env!("CARGO_PKG_VERSION").as_bytes())$(.update(&self.$name.onnx))*.finalize()
            }

            /// The built-in models, but for those that `folder` holds.
            pub fn from_folder(folder: &Path) -> Result<Self> {
                let mut models = Self::built_in();
                let replaced = [$(models.$name.replace(folder, $probe)?,)*];
                if !replaced.contains(&true) {
                    let names = [$(concat!(stringify!($name), ".onnx"),)*].join(", ");
                    return Err(Error::Invalid(format!("{} holds none of {names}", folder.display())));
                }
                Ok(models)
            }
        }
    };
}

models! {
    junctions: [1, 1, 64, 96],
    squares: [1, 1, 288, 288],
    margins: [2, 1, 56, 64],
    facing: [1, 12, 8, 8],
    grid: [1, 1, 64, 96],
    ink: [2, 1, 48, 144],
    print: [1, 1, 32, 96],
}

pub(crate) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// Turns logits into probabilities.
pub(crate) fn softmax(logits: &mut [f32]) {
    let top = logits.iter().copied().fold(f32::MIN, f32::max);
    logits.iter_mut().for_each(|value| *value = (*value - top).exp());
    let sum: f32 = logits.iter().sum();
    logits.iter_mut().for_each(|value| *value /= sum);
}

/// The index of the largest value.
pub(crate) fn argmax(values: &[f32]) -> usize {
    (0..values.len()).max_by(|&a, &b| values[a].total_cmp(&values[b])).unwrap_or(0)
}
