//! A small ONNX engine for convolutional networks, built for one core of a laptop.
//!
//! Nearly all time goes into convolutions. They run on 16-bit integers with the channels of a
//! pixel side by side, which needs no unfolded copy of the input and does twice as many
//! multiplications an instruction as floats do. Everything else is plain `ndarray`.

mod conv;
mod file;
mod graph;
mod load;
mod ops;
mod spatial;
mod tensor;

use std::panic::{AssertUnwindSafe, catch_unwind};

use self::graph::Graph;
use self::tensor::Tensor;
use super::model::{Backend, Model, ModelResult, Output};

/// The default back end, which needs no download.
pub(crate) struct BuiltIn;

impl Backend for BuiltIn {
    fn name(&self) -> &'static str {
        "built-in"
    }

    fn load(&self, onnx: &[u8]) -> ModelResult<Box<dyn Model>> {
        Ok(Box::new(catch_malformed(|| Graph::load(onnx))?))
    }
}

impl Model for Graph {
    fn run(&self, shape: [usize; 4], values: &[f32]) -> ModelResult<Output> {
        let input = Tensor::from_shape_vec(shape.to_vec(), values.to_vec())?;
        let output = catch_malformed(|| self.evaluate(input))?;
        let values = output.as_slice().ok_or("the output is not contiguous")?.to_vec();
        Ok(Output { shape: output.shape().to_vec(), values })
    }
}

/// A user's own model can be malformed in any way, so a panic counts as an error in the model.
fn catch_malformed<T>(work: impl FnOnce() -> ModelResult<T>) -> ModelResult<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err("it is malformed".into()))
}
