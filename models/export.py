"""Writes a network as ONNX and as PyTorch weights, both in half precision to keep them small."""

import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import nn

from .recipe import Recipe

SMALLEST_HALVED = 500
"""Tensors with no more values than this, such as biases, keep their full precision."""


def _halve(path: Path) -> None:
    model = onnx.load(path)
    for tensor in model.graph.initializer:
        values = numpy_helper.to_array(tensor)
        name = tensor.name
        if values.dtype == np.float32 and values.size > SMALLEST_HALVED:
            tensor.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            cast = helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, cast)
    onnx.save(model, path)


def export(recipe: Recipe, net: nn.Module, name: str) -> None:
    """Writes `NAME.onnx` and `NAME.pt` to the work folder."""
    path = recipe.work / f"{name}.onnx"
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            net,
            (torch.zeros(recipe.shape),),
            path,
            input_names=["input"],
            output_names=["output"],
            dynamic_axes={"input": {axis: f"axis{axis}" for axis in recipe.free_axes}},
            opset_version=17,
            dynamo=False,
        )
    _halve(path)
    halved = {key: v.half() if v.ndim > 1 else v for key, v in net.state_dict().items()}
    torch.save(halved, recipe.work / f"{name}.pt")
