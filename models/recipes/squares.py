"""The square classifier: a rectified board in, a piece and a rotation for each square out."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from datasets import squares
from datasets.common import Dice
from datasets.pieces import EMPTY

from ..layers import Residual, Standardise, conv, pictures
from ..recipe import Recipe, Sample


class Comparison(nn.Module):
    """Lets each square attend to the others: a glyph is dark or small only beside its fellows."""

    HEADS = 4

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm, self.asks = nn.LayerNorm(width), nn.Linear(width, 3 * width)
        self.mix = nn.Sequential(nn.Linear(2 * width, 2 * width), nn.ReLU())
        self.out = nn.Linear(2 * width, width)
        nn.init.zeros_(self.out.weight)

    def forward(self, x: Tensor) -> Tensor:
        squares = self.norm(x.flatten(2).transpose(1, 2))
        split = self.asks(squares).reshape(x.shape[0], -1, 3 * self.HEADS, 32).transpose(1, 2)
        query, key, value = split[:, :4], split[:, 4:8], split[:, 8:]
        seen = (query @ key.transpose(2, 3) / 32**0.5).softmax(3) @ value
        change = self.out(self.mix(torch.cat([squares, seen.transpose(1, 2).flatten(2)], 2)))
        return x + change.transpose(1, 2).reshape(x.shape)


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            Standardise(),
            conv(1, 16, 2, 4),
            conv(16, 48, 2),
            Residual(conv(48, 48)),
            conv(48, 96, 2),
            Residual(conv(96, 96)),
            conv(96, 128, 2),
            Residual(conv(128, 128)),
            conv(128, 128, 2, 4, 0),
            Comparison(128),
        )
        self.head = nn.Conv2d(128, 13 + 4, 1)

    def forward(self, x: Tensor) -> Tensor:
        return self.head(self.body(x))


class Squares(Recipe):
    minutes, batch = 55, 16
    shape, free_axes = (1, 1, 288, 288), (0, 2, 3)

    def network(self) -> nn.Module:
        return Network()

    def sample(self, dice: Dice, held_out: bool) -> Sample:
        return (*squares.sample(dice, self.material, held_out), np.array(0))

    def varied(self, dice: Dice, sample: Sample) -> Sample:
        patch, pieces, _ = sample
        if dice.chance(0.3):
            patch, pieces = patch[:, ::-1], pieces[:, ::-1]
        turns = dice.randint(1, 3) if dice.chance(0.1) else 0
        return np.rot90(patch, turns), np.rot90(pieces, turns), np.array(turns)

    def loss(self, net: nn.Module, batch: list[Tensor]) -> tuple[Tensor, float]:
        patches, pieces, turns = batch
        out = net(pictures(patches)).float()
        turns = turns[:, None, None].expand_as(pieces)
        upright = turns == 0
        piece_loss = F.cross_entropy(out[:, :13], pieces, reduction="none", label_smoothing=0.002)
        turn_loss = F.cross_entropy(out[:, 13:], turns, reduction="none") * (pieces != EMPTY)
        loss = (piece_loss * (0.1 + 0.9 * upright) + 0.2 * turn_loss).mean()
        return loss, (out[:, :13].argmax(1) == pieces)[upright].float().mean().item()


RECIPE = Squares
