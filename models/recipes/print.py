"""The print reader: a line in; a CTC lattice, and whether each frame is bold, out."""

import torch.nn.functional as F
from torch import Tensor, nn

from datasets import alphabet, print_lines
from datasets.common import Dice

from .. import ctc
from ..layers import Residual, Standardise, conv, pictures
from ..recipe import Recipe, Sample


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            Standardise(),
            conv(1, 16, 2, 4),
            conv(16, 48, 2),
            Residual(conv(48, 48)),
            conv(48, 80, (2, 1)),
            conv(80, 160, 1, (4, 3), (0, 1)),
            Residual(conv(160, 160, 1, (1, 5), (0, 2))),
            Residual(conv(160, 160, 1, (1, 5), (0, 2))),
        )
        self.head = nn.Conv2d(160, max(alphabet.classes("print").values()) + 2, 1)

    def forward(self, x: Tensor) -> Tensor:
        return self.head(self.body(x)).flatten(2).transpose(1, 2)


class Print(Recipe):
    minutes, batch = 22, 32
    shape, free_axes = (1, 1, print_lines.HEIGHT, print_lines.WIDTH), (0, 3)

    def network(self) -> nn.Module:
        return Network()

    def sample(self, dice: Dice, held_out: bool) -> Sample:
        line, text, weight = print_lines.sample(dice, self.material, held_out)
        return line, alphabet.encode("print", text, 48), weight

    def loss(self, net: nn.Module, batch: list[Tensor]) -> tuple[Tensor, float]:
        line, text, weight = batch
        out = net(pictures(line)).float()
        bold_loss = F.binary_cross_entropy_with_logits(
            out[..., -1], weight.clamp(0), (weight >= 0) * 1.0
        )
        return ctc.losses(out[..., :-1], text).mean() + 4 * bold_loss, ctc.accuracy(
            out[..., :-1], text
        )


RECIPE = Print
