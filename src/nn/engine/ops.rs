//! The operators, as the ONNX specification defines them.

use ndarray::{Array1, ArrayD, ArrayView2, Axis, Ix2, Slice, Zip, arr0};

use super::conv::Conv;
use super::spatial::{self, Pooling, Sampling, Window};
use super::tensor::Tensor;
use crate::nn::model::ModelResult;
use crate::nn::probability::{sigmoid, softmax};

/// An axis below zero counts from the end.
pub(super) enum Op {
    Conv(Conv),
    Pool(Window, Pooling),
    Resize(Sampling),
    Add,
    Sub,
    Mul,
    Div,
    Relu,
    Sqrt,
    Sigmoid,
    Reduce { axes: Vec<i64>, mean: bool, keep: bool },
    Softmax(i64),
    LayerNorm(f32),
    MatMul,
    Gemm { transposed: bool },
    Shape,
    Reshape,
    Flatten(i64),
    Unsqueeze(Vec<i64>),
    Transpose(Vec<i64>),
    Slice,
    Gather(i64),
    Concat(i64),
}

impl Op {
    pub fn apply(&self, mut rest: Vec<Tensor>) -> ModelResult<Tensor> {
        if rest.is_empty() {
            return Err("an operator has no input".into());
        }
        let mut x = rest.remove(0);
        let rank = x.ndim();
        let shape = x.shape().to_vec();
        let other = |at: usize| rest.get(at).ok_or("an operator lacks an input");
        Ok(match self {
            Self::Conv(conv) => conv.apply(&x)?,
            Self::Pool(window, pooling) => spatial::pool(&x, window, *pooling)?,
            Self::Resize(sampling) => spatial::resize(&x, other(0)?, *sampling)?,
            Self::Add => combine(x, other(0)?, |a, b| a + b)?,
            Self::Sub => combine(x, other(0)?, |a, b| a - b)?,
            Self::Mul => combine(x, other(0)?, |a, b| a * b)?,
            Self::Div => combine(x, other(0)?, |a, b| a / b)?,
            Self::Relu => x.mapv_into(|value| value.max(0.0)),
            Self::Sqrt => x.mapv_into(f32::sqrt),
            Self::Sigmoid => x.mapv_into(sigmoid),
            Self::Reduce { axes, mean, keep } => reduce(x, axes, *mean, *keep)?,
            Self::Softmax(axis) => {
                let axis = place(*axis, rank)?;
                x.swap_axes(axis, rank - 1);
                x = for_each_row(x, softmax);
                x.swap_axes(axis, rank - 1);
                x
            }
            Self::LayerNorm(epsilon) => {
                let standard = for_each_row(x, |row| standardise(row, *epsilon));
                add_bias(combine(standard, other(0)?, |a, b| a * b)?, rest.get(1))?
            }
            Self::MatMul => product(&x, other(0)?)?,
            Self::Gemm { transposed } => {
                let weights = other(0)?.clone();
                let weights = if *transposed { weights.reversed_axes() } else { weights };
                add_bias(product(&x, &weights)?, rest.get(1))?
            }
            Self::Shape => Array1::from_iter(shape.iter().map(|&n| n as f32)).into_dyn().into(),
            Self::Reshape => reshape(x, &integers(other(0)?))?,
            Self::Flatten(axis) => {
                let rows: usize = shape[..place(*axis, rank)?].iter().product();
                reshape(x, &[rows as i64, -1])?
            }
            Self::Unsqueeze(axes) => {
                sorted(axes, rank + axes.len())?.into_iter().map(Axis).fold(x, Tensor::insert_axis)
            }
            Self::Transpose(order) if order.is_empty() => x.reversed_axes(),
            Self::Transpose(order) if sorted(order, rank)?.into_iter().eq(0..rank) => {
                x.permuted_axes(order.iter().map(|&axis| axis as usize).collect::<Vec<_>>())
            }
            Self::Transpose(_) => return Err("a Transpose names the wrong axes".into()),
            Self::Slice => slice(x, &rest.iter().map(integers).collect::<Vec<_>>())?,
            Self::Gather(axis) => gather(&x, place(*axis, rank)?, other(0)?)?,
            Self::Concat(axis) => {
                let parts: Vec<_> = [&x].into_iter().chain(&rest).map(|part| part.view()).collect();
                ndarray::concatenate(Axis(place(*axis, rank)?), &parts)?.into()
            }
        })
    }
}

pub(super) fn integers(tensor: &Tensor) -> Vec<i64> {
    tensor.iter().map(|&value| value as i64).collect()
}

pub(super) fn in_row_order(x: Tensor) -> Tensor {
    if x.is_standard_layout() { x } else { x.as_standard_layout().into_owned().into() }
}

/// An index that may count from the end, as one from the start.
fn place(index: i64, count: usize) -> ModelResult<usize> {
    let from_start = if index < 0 { index + count as i64 } else { index };
    let inside = usize::try_from(from_start).ok().filter(|&index| index < count);
    Ok(inside.ok_or_else(|| format!("there is no index {index} among {count}"))?)
}

fn sorted(axes: &[i64], rank: usize) -> ModelResult<Vec<usize>> {
    let mut axes = axes.iter().map(|&axis| place(axis, rank)).collect::<ModelResult<Vec<_>>>()?;
    axes.sort_unstable();
    axes.dedup();
    Ok(axes)
}

/// The sums or the means along `axes`. With `keep`, those axes stay, with a length of one.
fn reduce(mut x: Tensor, axes: &[i64], mean: bool, keep: bool) -> ModelResult<Tensor> {
    for axis in sorted(axes, x.ndim())?.into_iter().rev().map(Axis) {
        let count = if mean { x.len_of(axis) as f32 } else { 1.0 };
        let sums = x.map_axis(axis, |lane| lane.sum() / count);
        x = if keep { sums.insert_axis(axis) } else { sums }.into();
    }
    Ok(x)
}

fn gather(x: &Tensor, axis: usize, wanted: &Tensor) -> ModelResult<Tensor> {
    let shape = x.shape();
    let indices = integers(wanted).into_iter().map(|index| place(index, shape[axis]));
    let chosen = x.select(Axis(axis), &indices.collect::<ModelResult<Vec<_>>>()?);
    let shape = [&shape[..axis], wanted.shape(), &shape[axis + 1..]].concat();
    Ok(chosen.into_shape_clone(shape)?.into())
}

/// Applies `op` to each pair of values, after broadcasting.
fn combine(a: Tensor, b: &Tensor, op: impl Fn(f32, f32) -> f32) -> ModelResult<Tensor> {
    let rank = a.ndim().max(b.ndim());
    let size = |x: &Tensor, axis: usize| {
        (axis + x.ndim()).checked_sub(rank).map_or(1, |axis| x.shape()[axis])
    };
    let shape: Vec<usize> = (0..rank).map(|axis| size(&a, axis).max(size(b, axis))).collect();
    let mismatch = format_args!("shapes {:?} and {:?} do not match", a.shape(), b.shape());
    let (Some(wide_a), Some(wide_b)) = (a.broadcast(&shape[..]), b.broadcast(&shape[..])) else {
        return Err(mismatch.to_string().into());
    };
    if !a.is_unique() && a.shape() == b.shape() {
        // One pass does what a copy and a change would.
        return Ok(Zip::from(&a).and(b).map_collect(|&a, &b| op(a, b)).into());
    }
    let mut result = if a.shape() == shape { a } else { wide_a.to_owned().into() };
    let assign = |a: &mut f32, &b: &f32| *a = op(*a, b);
    match b.first() {
        Some(&only) if b.len() == 1 => result.zip_mut_with(&arr0(only), assign),
        _ => result.zip_mut_with(&wide_b, assign),
    }
    Ok(result)
}

fn add_bias(x: Tensor, bias: Option<&Tensor>) -> ModelResult<Tensor> {
    match bias {
        Some(bias) => combine(x, bias, |a, b| a + b),
        None => Ok(x),
    }
}

/// Changes each run of values along the last axis.
fn for_each_row(x: Tensor, change: impl Fn(&mut [f32])) -> Tensor {
    let length = x.shape().last().map_or(1, |&length| length.max(1));
    let mut x = in_row_order(x);
    x.as_slice_mut().unwrap_or_default().chunks_mut(length).for_each(change);
    x
}

fn standardise(row: &mut [f32], epsilon: f32) {
    let mean = row.iter().sum::<f32>() / row.len() as f32;
    let variance = row.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / row.len() as f32;
    for value in row {
        *value = (*value - mean) / (variance + epsilon).sqrt();
    }
}

/// The products of two stacks of matrices, or of one stack and one matrix.
fn product(a: &Tensor, b: &Tensor) -> ModelResult<Tensor> {
    let ([stack @ .., rows, inner], [other_stack @ .., other_inner, columns]) =
        (a.shape(), b.shape())
    else {
        return Err("only matrices can be multiplied".into());
    };
    if inner != other_inner || !(other_stack.is_empty() || stack == other_stack) {
        return Err(
            format!("shapes {:?} and {:?} cannot be multiplied", a.shape(), b.shape()).into()
        );
    }
    fn matrix<'a>(x: &'a Tensor, index: &[usize]) -> ModelResult<ArrayView2<'a, f32>> {
        let leading = &index[..x.ndim() - 2];
        let view = leading.iter().fold(x.view(), |view, &at| view.index_axis_move(Axis(0), at));
        Ok(view.into_dimensionality::<Ix2>()?)
    }
    let mut values = Vec::new();
    for index in ndarray::indices(stack) {
        let index = ndarray::Dimension::slice(&index);
        let product = matrix(a, index)?.dot(&matrix(b, index)?);
        values.extend_from_slice(product.as_standard_layout().as_slice().unwrap_or_default());
    }
    Ok(ArrayD::from_shape_vec([stack, &[*rows, *columns]].concat(), values)?.into())
}

/// In `wanted`, 0 keeps an axis and -1 takes what is left.
fn reshape(x: Tensor, wanted: &[i64]) -> ModelResult<Tensor> {
    let size = |(axis, &size): (usize, &i64)| match size {
        0 => x.shape().get(axis).copied().unwrap_or(0),
        _ => size.max(1) as usize,
    };
    let mut shape: Vec<usize> = wanted.iter().enumerate().map(size).collect();
    if let Some(open) = wanted.iter().position(|&size| size < 0) {
        shape[open] = x.len() / shape.iter().product::<usize>().max(1);
    }
    Ok(x.into_shape_clone(shape)?)
}

/// `bounds` are the starts and the ends, and then perhaps the axes and the steps.
fn slice(mut x: Tensor, bounds: &[Vec<i64>]) -> ModelResult<Tensor> {
    let [starts, ends, more @ ..] = bounds else { return Err("a Slice lacks its bounds".into()) };
    for (at, (&start, &end)) in starts.iter().zip(ends).enumerate() {
        let given = |list: usize| more.get(list).and_then(|list| list.get(at)).copied();
        let axis = Axis(place(given(0).unwrap_or(at as i64), x.ndim())?);
        let length = x.len_of(axis) as i64;
        let step = given(1).unwrap_or(1);
        let [start, end] = [start, end].map(|index| if index < 0 { index + length } else { index });
        let (low, high) = match step {
            0 => return Err("a Slice has a step of zero".into()),
            1.. => (start, end),
            _ => (end.saturating_add(1), start.saturating_add(1)),
        };
        let low = low.clamp(0, length);
        let range = low as isize..high.clamp(low, length) as isize;
        x.slice_axis_inplace(axis, Slice::from(range).step_by(step as isize));
    }
    Ok(x)
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    fn list(values: &[f32]) -> Tensor {
        Array1::from(values.to_vec()).into_dyn().into()
    }

    #[test]
    fn a_slice_can_run_backwards_past_the_start() {
        let bounds = [-1.0, -9.2e18, 0.0, -2.0].map(|bound| list(&[bound]));
        let inputs = [&[list(&[0.0, 1.0, 2.0, 3.0, 4.0])], &bounds[..]].concat();
        assert_eq!(Op::Slice.apply(inputs).unwrap(), list(&[4.0, 2.0, 0.0]));
    }

    #[test]
    fn both_sides_broadcast_and_a_mismatch_is_an_error() {
        let column: Tensor = array![[10.0], [20.0]].into_dyn().into();
        let difference = Op::Sub.apply(vec![list(&[1.0, 2.0]), column]).unwrap();
        assert_eq!(difference, array![[-9.0, -8.0], [-19.0, -18.0]].into_dyn());
        assert!(Op::Add.apply(vec![list(&[1.0, 2.0]), list(&[1.0, 2.0, 3.0])]).is_err());
    }
}
