"""The finder of fields: a form in, maps of its handwriting, its print and its ticks out."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from datasets import header_scenes
from datasets.common import Dice

from ..layers import pictures
from ..recipe import Recipe, Sample
from . import grid

CORES = [0, 3, 6]
"""The maps of handwriting, print and marks. Each of the first two is followed by two measures."""
CORE_WEIGHTS = [4.0, 3.0, 12.0]
MEASURE_WEIGHTS = [0.5, 1.5]
"""For the way to a line's middle, and for its height."""


class Fields(Recipe):
    """The grid finder's network, so that its weights are a good start."""

    minutes = 30
    batch = 12
    uses = 2
    shape = (1, 1, header_scenes.HEIGHT, header_scenes.WIDTH)
    free_axes = (0, 2, 3)

    def network(self) -> nn.Module:
        return grid.Network(maps=7)

    def sample(self, dice: Dice, held_out: bool) -> Sample:
        return header_scenes.sample(dice, self.material, held_out)

    def loss(self, net: nn.Module, batch: list[Tensor]) -> tuple[Tensor, float]:
        maps = batch[1].float()
        out = net(pictures(batch[0])).float()
        missed = F.binary_cross_entropy_with_logits(out[:, CORES], maps[:, CORES], reduction="none")
        loss = (missed.mean((0, 2, 3)) * torch.tensor(CORE_WEIGHTS)).sum()
        for core in CORES[:2]:
            inside = maps[:, core]
            for measure, weight in enumerate(MEASURE_WEIGHTS, core + 1):
                error = (out[:, measure] - maps[:, measure]).abs() * inside
                loss = loss + 0.3 * weight * error.sum() / (inside.sum() + 1)
        found = out[:, CORES] > 0
        true = maps[:, CORES] > 0
        overlaps = (found & true).sum((0, 2, 3)) / ((found | true).sum((0, 2, 3)) + 1)
        return loss, overlaps.mean().item()


RECIPE = Fields
