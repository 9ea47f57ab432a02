"""The margin reader: a patch beside a rank in, its number or a side-to-move marker out."""

import numpy as np
import torch.nn.functional as F
from torch import Tensor, nn

from datasets import margins
from datasets.common import Dice

from ..layers import Standardise, conv, pictures
from ..recipe import Recipe, Sample


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        layers = conv(1, 16, 2, 4), conv(16, 32, 2), conv(32, 32), conv(32, 64, 2), conv(64, 64)
        self.body = nn.Sequential(Standardise(), *layers)
        self.head = nn.Linear(64, 11)

    def forward(self, x: Tensor) -> Tensor:
        return self.head(F.max_pool2d(self.body(x), (7, 8)).flatten(1))


class Margins(Recipe):
    minutes = 4
    batch = 64
    uses = 4
    shape = (1, 1, margins.HEIGHT, margins.WIDTH)

    def network(self) -> nn.Module:
        return Network()

    def sample(self, dice: Dice, held_out: bool) -> Sample:
        patch, label = margins.sample(dice, self.material)
        return patch, np.array(label)

    def loss(self, net: nn.Module, batch: list[Tensor]) -> tuple[Tensor, float]:
        out = net(pictures(batch[0])).float()
        return F.cross_entropy(out, batch[1]), (out.argmax(1) == batch[1]).float().mean().item()


RECIPE = Margins
