//! The networks that the readers use, each loaded when it is first needed.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use crate::finding::error::{Error, Result};
use crate::nn::model::{Backend, Model, Output};
use crate::vision::Plane;

/// The outputs, for their probes, of models that have since gained channels. They still work.
const EARLIER_SHAPES: [(&str, &[usize]); 2] =
    [("squares", &[1, 17, 8, 8]), ("print", &[1, 24, 153])];

/// Gives the content of the ONNX file with this name, if it is at hand.
pub(crate) type Supply = fn(&str) -> Option<Vec<u8>>;

/// Where a network's ONNX file comes from.
enum Onnx {
    Bytes(Cow<'static, [u8]>),
    /// It is asked for when it is first needed. The `version` changes with the file.
    Supplied {
        supply: Supply,
        version: String,
    },
}

/// One ONNX file, and the back end that runs it.
pub(crate) struct Network {
    name: &'static str,
    onnx: Onnx,
    /// The shape of an input on which a replacement is compared with the built-in model.
    probe: [usize; 4],
    backend: Arc<dyn Backend>,
    loaded: OnceLock<std::result::Result<Box<dyn Model>, String>>,
}

impl Network {
    fn new(name: &'static str, onnx: Onnx, probe: [usize; 4], backend: &Arc<dyn Backend>) -> Self {
        Self { name, onnx, probe, backend: backend.clone(), loaded: OnceLock::new() }
    }

    /// Runs a grey picture. Larger batches gain nothing on one core, and fall out of its cache.
    pub fn run(&self, picture: &Plane) -> Result<Output> {
        self.run_tensor([1, 1, picture.height, picture.width], &picture.values)
    }

    pub fn run_tensor(&self, shape: [usize; 4], values: &[f32]) -> Result<Output> {
        self.model()?.run(shape, values).map_err(|cause| self.error(cause))
    }

    fn model(&self) -> Result<&dyn Model> {
        let load = |onnx: &[u8]| self.backend.load(onnx).map_err(|error| error.to_string());
        let loaded = match (self.loaded.get(), &self.onnx) {
            (Some(loaded), _) => loaded,
            (None, Onnx::Bytes(onnx)) => self.loaded.get_or_init(|| load(onnx)),
            (None, Onnx::Supplied { supply, .. }) => {
                // This failure is not kept: the file may be there the next time.
                let onnx = supply(&self.file_name()).ok_or_else(|| self.error("it is missing"))?;
                self.loaded.get_or_init(|| load(&onnx))
            }
        };
        loaded.as_deref().map_err(|cause| self.error(cause))
    }

    /// Bytes that change with its ONNX file.
    fn identity(&self) -> &[u8] {
        match &self.onnx {
            Onnx::Bytes(onnx) => onnx,
            Onnx::Supplied { version, .. } => version.as_bytes(),
        }
    }

    /// The name of its ONNX file.
    pub fn file_name(&self) -> String {
        format!("{}.onnx", self.name)
    }

    pub fn error(&self, cause: impl ToString) -> Error {
        Error::Model { name: self.name, cause: cause.to_string() }
    }

    /// Uses `onnx` from now on, if its output has the shape of the present model's.
    pub fn replace(&mut self, onnx: Vec<u8>) -> Result<()> {
        let backend = self.backend.clone();
        let onnx = Onnx::Bytes(onnx.into());
        let new = Self { onnx, backend, loaded: OnceLock::new(), ..*self };
        let probe = self.probe;
        let blank = vec![0.0; probe.iter().product()];
        let wanted = self.run_tensor(probe, &blank)?.shape;
        let given = new.run_tensor(probe, &blank)?.shape;
        if wanted != given && !EARLIER_SHAPES.contains(&(self.name, &given)) {
            let cause = format!("for an input of {probe:?} it gives {given:?}, not {wanted:?}");
            return Err(self.error(cause));
        }
        *self = new;
        Ok(())
    }
}

impl Output {
    /// The channels of a `1 × channels × height × width` output.
    pub fn planes(&self) -> Vec<Plane> {
        let (height, width) = (self.shape[2], self.shape[3]);
        let plane = |values: &[f32]| Plane { width, height, values: values.to_vec() };
        self.values.chunks(height * width).map(plane).collect()
    }
}

macro_rules! networks {
    ($($name:ident: $probe:expr,)*) => {
        /// Every network. `models/README.md` has their cards.
        pub(crate) struct Networks {
            $(pub $name: Network,)*
        }

        impl Networks {
            pub fn built_in(backend: Arc<dyn Backend>) -> Self {
                Self {
                    $($name: Network::new(
                        stringify!($name),
                        Onnx::Bytes(Cow::Borrowed(include_bytes!(
                            concat!("../../models/", stringify!($name), ".onnx")
                        ))),
                        $probe,
                        &backend,
                    ),)*
                }
            }

            /// A program that calls only this is linked without the built-in files.
            pub fn supplied(backend: Arc<dyn Backend>, supply: Supply, version: &str) -> Self {
                let onnx = || Onnx::Supplied { supply, version: version.into() };
                Self { $($name: Network::new(stringify!($name), onnx(), $probe, &backend),)* }
            }

            pub fn all_mut(&mut self) -> Vec<&mut Network> {
                vec![$(&mut self.$name,)*]
            }

            /// A hash that changes with any model, and with the back end that runs it.
            pub fn fingerprint(&self) -> blake3::Hash {
                let mut hasher = blake3::Hasher::new();
                $(hasher.update(self.$name.backend.name().as_bytes()).update(self.$name.identity());)*
                hasher.finalize()
            }
        }
    };
}

networks! {
    junctions: [1, 1, 64, 96],
    squares: [1, 1, 288, 288],
    margins: [1, 1, 56, 64],
    facing: [1, 12, 8, 8],
    grid: [1, 1, 64, 96],
    fields: [1, 1, 64, 96],
    ink: [1, 1, 48, 144],
    print: [1, 1, 32, 96],
}
