//! Times each shipped network on one core: in the built-in engine, in `rten` and in ONNX Runtime.
//!
//! ```sh
//! SCANMATE_ORT=libonnxruntime.so cargo run --release --manifest-path benches/engines/Cargo.toml
//! ```
//!
//! Without `SCANMATE_ORT`, ONNX Runtime is left out.

/// The library's own back ends, which are not public.
#[path = "../../../src/nn"]
#[allow(dead_code)]
mod nn {
    pub mod engine;
    pub mod model;
    pub mod onnx_runtime;
    pub mod probability;
}

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use nn::engine::BuiltIn;
use nn::model::{Backend, Model, ModelResult, Output};
use nn::onnx_runtime::OnnxRuntime;
use rten_tensor::Layout;

/// The shortest of this many runs is reported, since other programs only ever add time.
const RUNS: usize = 40;

/// Each network that takes a picture, and a usual size of its input.
const NETWORKS: [(&str, [usize; 4]); 7] = [
    ("junctions", [1, 1, 320, 320]),
    ("squares", [1, 1, 288, 288]),
    ("margins", [1, 1, 56, 64]),
    ("grid", [1, 1, 512, 384]),
    ("fields", [1, 1, 512, 384]),
    ("ink", [1, 1, 48, 144]),
    ("print", [1, 1, 32, 640]),
];

struct Rten;

struct RtenModel {
    model: rten::Model,
    one_thread: Arc<rten::ThreadPool>,
}

impl Backend for Rten {
    fn name(&self) -> &'static str {
        "rten"
    }

    fn load(&self, onnx: &[u8]) -> ModelResult<Box<dyn Model>> {
        let mut options = rten::ModelOptions::with_all_ops();
        let model = options.prepack_weights(true).load(onnx.to_vec())?;
        let one_thread = Arc::new(rten::ThreadPool::with_num_threads(1));
        Ok(Box::new(RtenModel { model, one_thread }))
    }
}

impl Model for RtenModel {
    fn run(&self, shape: [usize; 4], values: &[f32]) -> ModelResult<Output> {
        let input = rten::ValueView::from_shape(shape, values)?;
        let options = rten::RunOptions::default().with_thread_pool(Some(self.one_thread.clone()));
        let output = self.model.run_one(input.into(), Some(options))?;
        let shape = output.shape().to_vec();
        let tensor = output.into_tensor::<f32>().ok_or("the output is not of floats")?;
        Ok(Output { shape, values: tensor.into_data() })
    }
}

fn milliseconds(model: &dyn Model, shape: [usize; 4]) -> ModelResult<f64> {
    let pixels = 0..shape.iter().product();
    let picture: Vec<f32> = pixels.map(|at: usize| (at as f32).sin().abs()).collect();
    let mut shortest = f64::MAX;
    for _ in 0..RUNS {
        let began = Instant::now();
        black_box(model.run(shape, &picture)?);
        shortest = shortest.min(began.elapsed().as_secs_f64());
    }
    Ok(1000.0 * shortest)
}

fn main() -> ModelResult<()> {
    let mut backends: Vec<Box<dyn Backend>> = vec![Box::new(BuiltIn), Box::new(Rten)];
    if let Some(library) = std::env::var_os("SCANMATE_ORT") {
        backends.push(Box::new(OnnxRuntime::new(library.into())));
    }
    let names: Vec<&str> = backends.iter().map(|backend| backend.name()).collect();
    println!("| ms a run | input | {} |", names.join(" | "));
    println!("|---|---|{}", "---|".repeat(names.len()));
    for (name, shape) in NETWORKS {
        let folder = env!("CARGO_MANIFEST_DIR");
        let onnx = std::fs::read(format!("{folder}/../../models/{name}.onnx"))?;
        print!("| {name} | {}×{} |", shape[3], shape[2]);
        for backend in &backends {
            print!(" {:.2} |", milliseconds(&*backend.load(&onnx)?, shape)?);
        }
        println!();
    }
    Ok(())
}
