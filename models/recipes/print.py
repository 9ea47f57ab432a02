"""The print reader: a line in; a CTC lattice, and whether each frame is bold, out."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from datasets import alphabet, print_lines
from datasets.common import Dice

from .. import ctc
from ..layers import Residual, Standardise, conv, pictures
from ..recipe import Recipe, Sample

LONGEST = 60
BOLD_WEIGHT = 6
"""What the mean error in boldness counts for, beside the loss of a line's whole text."""
UNSEEN = -6.0
"""The bias with which a class starts when it is appended to the alphabet."""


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
    minutes = 60
    batch = 48
    uses = 2
    shape = (1, 1, print_lines.HEIGHT, print_lines.WIDTH)
    free_axes = (0, 3)

    def network(self) -> nn.Module:
        return Network()

    def load(self, net: nn.Module, weights: dict[str, Tensor]) -> None:
        """Classes appended to the alphabet go before the last output, which is boldness."""
        for key, start in (("head.weight", 0.0), ("head.bias", UNSEEN)):
            old = weights[key].float()
            appended = torch.full_like(net.state_dict()[key][len(old) :], start)
            weights[key] = torch.cat([old[:-1], appended, old[-1:]])
        net.load_state_dict(weights)

    def sample(self, dice: Dice, held_out: bool) -> Sample:
        line, text, weight = print_lines.sample(dice, self.material, held_out)
        return line, alphabet.encode("print", text, LONGEST), weight

    def loss(self, net: nn.Module, batch: list[Tensor]) -> tuple[Tensor, float]:
        line, text, boldness = batch
        out = net(pictures(line)).float()
        lattice = out[..., :-1]
        has_ink = (boldness != print_lines.NO_INK).float()
        bold_loss = F.binary_cross_entropy_with_logits(out[..., -1], boldness.clamp(0), has_ink)
        loss = ctc.losses(lattice, text).mean() + BOLD_WEIGHT * bold_loss
        return loss, ctc.accuracy(lattice, text)


RECIPE = Print
