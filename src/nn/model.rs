//! What the readers need of an inference engine.

/// A model's failure is a sentence about the model.
pub(crate) type ModelResult<T> = Result<T, Box<dyn std::error::Error>>;

/// What a model answers: row-major values and their shape.
pub(crate) struct Output {
    pub shape: Vec<usize>,
    pub values: Vec<f32>,
}

/// A loaded network with one input and one output. It computes on its caller's thread.
pub(crate) trait Model: Send + Sync {
    /// Runs the network on row-major `values` of the given `shape`.
    fn run(&self, shape: [usize; 4], values: &[f32]) -> ModelResult<Output>;
}

/// An inference engine, which loads ONNX files.
pub(crate) trait Backend: Send + Sync {
    /// A name that tells it from the other back ends.
    fn name(&self) -> &'static str;

    fn load(&self, onnx: &[u8]) -> ModelResult<Box<dyn Model>>;
}
