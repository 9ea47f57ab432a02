//! A network as a list of steps, and how it is run.

use super::ops::{self, Op};
use super::tensor::Tensor;
use crate::nn::model::ModelResult;

/// A network with one input and one output, as steps over numbered values. Value 0 is the input.
pub(super) struct Graph {
    /// Every value that is known before a run.
    pub constants: Vec<Option<Tensor>>,
    pub steps: Vec<Step>,
    pub output: usize,
}

pub(super) struct Step {
    pub op: Op,
    pub inputs: Vec<Argument>,
    pub output: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Argument {
    pub value: usize,
    /// Whether nothing needs the value afterwards, so that the step may overwrite it.
    pub is_last_use: bool,
}

impl Graph {
    pub fn evaluate(&self, input: Tensor) -> ModelResult<Tensor> {
        let mut values = self.constants.clone();
        values[0] = Some(input);
        for Step { op, inputs, output } in &self.steps {
            let fetch = |&Argument { value, is_last_use }: &Argument| {
                if is_last_use { values[value].take() } else { values[value].clone() }
            };
            let arguments: Option<Vec<Tensor>> = inputs.iter().map(fetch).collect();
            values[*output] =
                Some(op.apply(arguments.ok_or("a value is used before it is made")?)?);
        }
        let output = values[self.output].take().ok_or("nothing makes the output")?;
        Ok(ops::in_row_order(output))
    }
}
