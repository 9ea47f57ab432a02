//! Turns an ONNX file into the steps of a [`Graph`].

use half::f16;
use half::slice::HalfFloatSliceExt;
use ndarray::Ix4;
use rten_onnx::onnx::{AttributeProto, DataType, ModelProto, NodeProto, TensorProto};
use rustc_hash::{FxHashMap, FxHashSet};

use super::conv::Conv;
use super::graph::{Argument, Graph, Step};
use super::ops::{Op, integers};
use super::spatial::{Pooling, Sampling, Window};
use super::tensor::Tensor;
use crate::nn::model::ModelResult;

/// Before this version of the operators, `Softmax` and others meant something else.
const OLDEST_OPSET: i64 = 13;

impl Graph {
    pub fn load(onnx: &[u8]) -> ModelResult<Self> {
        let mut model = super::file::model(onnx).ok_or("it is not an ONNX file")?;
        let file = model.graph.take().ok_or("it is not an ONNX file")?;
        check_opset(&model)?;
        let ([input], [output]) = (&file.input[..], &file.output[..]) else {
            return Err("it must have one input and one output".into());
        };
        let mut graph = Self { constants: vec![None], steps: Vec::new(), output: 0 };
        let mut numbers = FxHashMap::from_iter([(name(&input.name), 0)]);
        for weights in &file.initializer {
            numbers.insert(name(&weights.name), graph.constants.len());
            graph.constants.push(Some(tensor(weights)?));
        }
        let mut readers: FxHashMap<&str, usize> = FxHashMap::default();
        for read in file.node.iter().flat_map(|node| &node.input).chain(&output.name) {
            *readers.entry(read).or_default() += 1;
        }
        for node in &file.node {
            let given = node.input.iter().filter(|input| !input.is_empty());
            let inputs: Option<Vec<usize>> =
                given.map(|input| numbers.get(input.as_str()).copied()).collect();
            let inputs = inputs.ok_or("its nodes are not in order")?;
            let is_only_reader = node.input.first().is_some_and(|first| readers[&first[..]] == 1);
            let value = graph.add(Node(node), inputs, is_only_reader)?;
            numbers.extend(node.output.first().map(|output| (output.as_str(), value)));
        }
        graph.output = *numbers.get(name(&output.name)).ok_or("nothing makes the output")?;
        graph.free_early();
        Ok(graph)
    }

    /// Adds a node, and gives the number of its result.
    fn add(
        &mut self,
        node: Node,
        mut inputs: Vec<usize>,
        is_only_reader: bool,
    ) -> ModelResult<usize> {
        let output = self.constants.len();
        let constant = |at: usize| inputs.get(at).and_then(|&value| self.constants[value].as_ref());
        match (node.kind(), &inputs[..], self.steps.last_mut()) {
            ("Constant", ..) => {
                let value = node.get("value").and_then(|value| value.t.as_ref());
                self.constants.push(Some(tensor(value.ok_or("a Constant holds no tensor")?)?));
                return Ok(output);
            }
            ("Identity", &[same], _) => return Ok(same),
            // Every value is held as a float, so only a cast to that changes nothing.
            ("Cast", &[same], _) if node.int("to", 0) == i64::from(DataType::FLOAT.0) => {
                return Ok(same);
            }
            ("Cast", ..) => return Err(unsupported("a Cast to anything but float")),
            ("Relu", &[input], Some(Step { op: Op::Conv(conv), output, .. }))
                if *output == input && is_only_reader =>
            {
                conv.absorb_relu();
                return Ok(input);
            }
            _ => {}
        }
        let op = node.op(constant)?;
        if let Op::Conv(_) = op {
            inputs.truncate(1);
        }
        let inputs = inputs.into_iter().map(|value| Argument { value, is_last_use: false });
        self.steps.push(Step { op, inputs: inputs.collect(), output });
        self.constants.push(None);
        Ok(output)
    }

    /// Marks the last use of each value, and drops the constants that no step uses.
    fn free_early(&mut self) {
        let mut needed = FxHashSet::from_iter([self.output]);
        for argument in self.steps.iter_mut().flat_map(|step| &mut step.inputs).rev() {
            argument.is_last_use = needed.insert(argument.value);
        }
        for (value, constant) in self.constants.iter_mut().enumerate() {
            constant.take_if(|_| !needed.contains(&value));
        }
    }
}

fn check_opset(model: &ModelProto) -> ModelResult<()> {
    let standard =
        model.opset_import.iter().find(|set| ["", "ai.onnx"].contains(&name(&set.domain)));
    match standard.and_then(|set| set.version) {
        Some(OLDEST_OPSET..) => Ok(()),
        _ => Err(unsupported(&format!("an opset before {OLDEST_OPSET}"))),
    }
}

fn name(name: &Option<String>) -> &str {
    name.as_deref().unwrap_or_default()
}

fn tensor(proto: &TensorProto) -> ModelResult<Tensor> {
    let raw = proto.raw_data.as_ref().map(|raw| raw.take()).unwrap_or_default();
    let values: Vec<f32> = match proto.data_type {
        Some(DataType::FLOAT) => {
            let stored = raw.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
            stored.chain(proto.float_data.iter().copied()).collect()
        }
        Some(DataType::FLOAT16) => {
            let stored = raw.as_chunks().0.iter().map(|&bytes| f16::from_le_bytes(bytes));
            stored.collect::<Vec<_>>().to_f32_vec()
        }
        Some(DataType::INT64) => {
            let stored = raw.as_chunks().0.iter().map(|&bytes| i64::from_le_bytes(bytes));
            stored.chain(proto.int64_data.iter().copied()).map(|value| value as f32).collect()
        }
        _ => return Err(unsupported("a tensor that is not float, float16 or int64")),
    };
    if values.is_empty() && proto.dims.len() > 1 {
        return Err("a tensor has no values".into());
    }
    let shape: Vec<usize> = proto.dims.iter().map(|&size| size as usize).collect();
    Ok(Tensor::from_shape_vec(shape, values)?)
}

fn unsupported(what: &str) -> Box<dyn std::error::Error> {
    format!("the built-in engine cannot run {what}; ONNX Runtime can, if SCANMATE_ORT names it")
        .into()
}

#[derive(Clone, Copy)]
struct Node<'a>(&'a NodeProto);

impl<'a> Node<'a> {
    fn kind(self) -> &'a str {
        name(&self.0.op_type)
    }

    fn get(self, wanted: &str) -> Option<&'a AttributeProto> {
        self.0.attribute.iter().find(|attribute| name(&attribute.name) == wanted)
    }

    fn int(self, name: &str, default: i64) -> i64 {
        self.get(name).and_then(|attribute| attribute.i).unwrap_or(default)
    }

    fn float(self, name: &str, default: f32) -> f32 {
        self.get(name).and_then(|attribute| attribute.f).unwrap_or(default)
    }

    fn text(self, name: &str, default: &'a str) -> &'a str {
        self.get(name).and_then(|attribute| attribute.s.as_deref()).unwrap_or(default)
    }

    fn ints(self, name: &str) -> &'a [i64] {
        self.get(name).map_or(&[], |attribute| &attribute.ints)
    }

    /// The window of a convolution or a pool, if it is a plain one with no number above 255.
    fn window(self, size: &[i64]) -> Option<Window> {
        fn sizes<const N: usize>(given: &[i64], default: usize) -> Option<[usize; N]> {
            let given: Option<Vec<usize>> =
                given.iter().map(|&size| u8::try_from(size).ok().map(usize::from)).collect();
            let given = given?;
            if given.is_empty() { Some([default; N]) } else { given.try_into().ok() }
        }
        let window = Window {
            size: sizes(size, 0)?,
            stride: sizes(self.ints("strides"), 1)?,
            pads: sizes(self.ints("pads"), 0)?,
        };
        let is_plain = self.ints("dilations").iter().all(|&step| step == 1)
            && (self.int("group", 1), self.int("ceil_mode", 0)) == (1, 0)
            && self.text("auto_pad", "NOTSET") == "NOTSET";
        (is_plain && !window.size.contains(&0) && !window.stride.contains(&0)).then_some(window)
    }

    /// `constant` gives an input, by its place among those given, if it is known before a run.
    fn op<'c>(self, constant: impl Fn(usize) -> Option<&'c Tensor>) -> ModelResult<Op> {
        let variant = || unsupported(&format!("this variant of {}", self.kind()));
        let axes = || constant(1).map_or_else(|| self.ints("axes").to_vec(), integers);
        let pool = |pooling: Pooling| {
            self.window(self.ints("kernel_shape")).map(|window| Op::Pool(window, pooling))
        };
        let op = match self.kind() {
            "Add" => Some(Op::Add),
            "Sub" => Some(Op::Sub),
            "Mul" => Some(Op::Mul),
            "Div" => Some(Op::Div),
            "Relu" => Some(Op::Relu),
            "Sqrt" => Some(Op::Sqrt),
            "Sigmoid" => Some(Op::Sigmoid),
            "Shape" => self.0.attribute.is_empty().then_some(Op::Shape),
            "Reshape" => Some(Op::Reshape),
            "Slice" => Some(Op::Slice),
            "MatMul" => Some(Op::MatMul),
            "Unsqueeze" => Some(Op::Unsqueeze(axes())),
            "Transpose" => Some(Op::Transpose(self.ints("perm").to_vec())),
            "Flatten" => Some(Op::Flatten(self.int("axis", 1))),
            "Gather" => Some(Op::Gather(self.int("axis", 0))),
            "Concat" => Some(Op::Concat(self.int("axis", 0))),
            "Softmax" => Some(Op::Softmax(self.int("axis", -1))),
            kind @ ("ReduceMean" | "ReduceSum") => (!axes().is_empty()).then(|| Op::Reduce {
                axes: axes(),
                mean: kind == "ReduceMean",
                keep: self.int("keepdims", 1) == 1,
            }),
            "LayerNormalization" => {
                (self.int("axis", -1) == -1).then(|| Op::LayerNorm(self.float("epsilon", 1e-5)))
            }
            "Gemm" => {
                let scales = (self.float("alpha", 1.0), self.float("beta", 1.0));
                (scales == (1.0, 1.0) && self.int("transA", 0) == 0)
                    .then_some(Op::Gemm { transposed: self.int("transB", 0) == 1 })
            }
            "MaxPool" => pool(Pooling::Max),
            "AveragePool" if self.int("count_include_pad", 0) == 1 => pool(Pooling::MeanWithPads),
            "AveragePool" => pool(Pooling::Mean),
            "Resize" => match (
                self.text("mode", "nearest"),
                self.text("coordinate_transformation_mode", "half_pixel"),
                self.text("nearest_mode", ""),
            ) {
                // Only scales, the third input, are understood: not a region, and not sizes.
                _ if self.0.input.len() != 3 || !self.0.input[1].is_empty() => None,
                ("nearest", "asymmetric", "floor") => Some(Op::Resize(Sampling::Nearest)),
                ("linear", "half_pixel", _) => Some(Op::Resize(Sampling::Linear)),
                _ => None,
            },
            "Conv" => {
                let weights =
                    constant(1).ok_or_else(variant)?.view().into_dimensionality::<Ix4>()?;
                let (.., height, width) = weights.dim();
                let window = self.window(&[height as i64, width as i64]).ok_or_else(variant)?;
                let bias = (self.0.input.len() > 2).then(|| constant(2).ok_or_else(variant));
                Some(Op::Conv(Conv::new(window, weights, bias.transpose()?)))
            }
            other => return Err(unsupported(&format!("the operator {other}"))),
        };
        op.ok_or_else(variant)
    }
}
