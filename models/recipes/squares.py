"""The square classifier: a rectified board in, what stands on each square out."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from datasets import squares
from datasets.common import Dice
from datasets.glyphs import EMPTY

from ..layers import Residual, Standardise, conv, pictures
from ..recipe import Recipe, Sample

PIECES, TURNS, NEGATIVE, REAL_BOARD, HIDDEN = slice(0, 13), slice(13, 17), 17, 18, 19
"""The channels of the output."""


class Comparison(nn.Module):
    """Lets each square attend to the others: a glyph is dark or small only beside its fellows."""

    HEADS = 4

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.asks = nn.Linear(width, 3 * width)
        self.mix = nn.Sequential(nn.Linear(2 * width, 2 * width), nn.ReLU())
        self.out = nn.Linear(2 * width, width)
        nn.init.zeros_(self.out.weight)

    def forward(self, x: Tensor) -> Tensor:
        squares = self.norm(x.flatten(2).transpose(1, 2))
        split = self.asks(squares).reshape(x.shape[0], -1, 3 * self.HEADS, 32).transpose(1, 2)
        query = split[:, :4]
        key = split[:, 4:8]
        value = split[:, 8:]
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
        self.head = nn.Conv2d(128, HIDDEN + 1, 1)

    def forward(self, x: Tensor) -> Tensor:
        return self.head(self.body(x))


def _binary_loss(logits: Tensor, truth: Tensor) -> Tensor:
    return F.binary_cross_entropy_with_logits(logits, truth.float(), reduction="none")


class Squares(Recipe):
    minutes = 110
    batch = 24
    uses = 1
    shape = (1, 1, 288, 288)
    free_axes = (0, 2, 3)

    def network(self) -> nn.Module:
        return Network()

    def sample(self, dice: Dice, held_out: bool) -> Sample:
        """The patch, its pieces, the hidden squares, its kind, turns, and if it is a negative."""
        patch, pieces, hidden, kind = squares.sample(dice, self.material, held_out)
        return patch, pieces, hidden, np.array(kind), np.array(0), np.array(False)

    def varied(self, dice: Dice, sample: Sample) -> Sample:
        patch, pieces, hidden, kind = sample[:4]
        if dice.chance(0.3):
            patch = patch[:, ::-1]
            pieces = pieces[:, ::-1]
            hidden = hidden[:, ::-1]
        turns = dice.randint(1, 3) if dice.chance(0.07) else 0
        negative = dice.chance(0.1 if kind == squares.Kind.PRINT else 0.04)
        patch = np.rot90(255 - patch if negative else patch, turns)
        pieces, hidden = np.rot90(pieces, turns), np.rot90(hidden, turns)
        return patch, pieces, hidden, kind, np.array(turns), np.array(negative)

    def loss(self, net: nn.Module, batch: list[Tensor]) -> tuple[Tensor, float]:
        patches, pieces, hidden = batch[:3]
        kind, turns, negative = (label[:, None, None].expand_as(pieces) for label in batch[3:])
        out = net(pictures(patches)).float()
        real = kind == squares.Kind.REAL_BOARD
        occupied = pieces != EMPTY
        # The product turns and inverts a board before it trusts the pieces.
        plain = (turns == 0) & ~negative & ~real
        shown = torch.where(negative & occupied, (pieces + 6) % 12, pieces)
        piece_loss = F.cross_entropy(out[:, PIECES], shown, reduction="none", label_smoothing=0.002)
        turn_loss = F.cross_entropy(out[:, TURNS], turns, reduction="none")
        negative_loss = _binary_loss(out[:, NEGATIVE], negative)
        loss = (
            piece_loss * (0.05 + 0.95 * plain) * ~real
            + 0.2 * (turn_loss + negative_loss) * (occupied & ~real)
            + 0.2 * _binary_loss(out[:, REAL_BOARD], real)
            + _binary_loss(out[:, HIDDEN], hidden) * ~real
        )
        return loss.mean(), (out[:, PIECES].argmax(1) == pieces)[plain].float().mean().item()


RECIPE = Squares
