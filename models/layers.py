"""Building blocks of the networks.

Every network takes raw grey values from 0 to 1 and normalises them itself, so that
training and use cannot drift apart.
"""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

Pair = int | tuple[int, int]


def conv(inputs: int, outputs: int, stride: Pair = 1, size: Pair = 3, pad: Pair = 1) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, stride, pad, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class Residual(nn.Module):
    """Adds the output of `layers` to their input."""

    def __init__(self, *layers: nn.Module) -> None:
        super().__init__()
        self.layers = nn.Sequential(*layers)

    def forward(self, x: Tensor) -> Tensor:
        return x + self.layers(x)


class Standardise(nn.Module):
    """Zero mean and about unit spread over the whole picture."""

    def forward(self, x: Tensor) -> Tensor:
        x = x - x.mean((2, 3), keepdim=True)
        return x / ((x * x).mean((2, 3), keepdim=True) + 2e-4).sqrt()


class LocalContrast(nn.Module):
    """Zero mean and about unit spread in each neighbourhood. Sides are multiples of 16."""

    @staticmethod
    def _nearby(x: Tensor) -> Tensor:
        coarse = F.avg_pool2d(F.avg_pool2d(x, 16), 3, 1, 1, count_include_pad=False)
        return F.interpolate(coarse, scale_factor=16.0, mode="bilinear")

    def forward(self, x: Tensor) -> Tensor:
        x = x - self._nearby(x)
        return x / (self._nearby(x * x) + 6e-4).sqrt()


def doubled(x: Tensor) -> Tensor:
    return F.interpolate(x, scale_factor=2.0, mode="nearest")


def pictures(batch: Tensor) -> Tensor:
    """A batch of byte pictures as a network's input."""
    return (batch[:, None].float() / 255).contiguous(memory_format=torch.channels_last)
