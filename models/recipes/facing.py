"""The facing model: 64 squares in, the log-odds that White is at the bottom out."""

import numpy as np
import torch.nn.functional as F
from torch import Tensor, nn

from datasets.common import Dice
from datasets.glyphs import EMPTY
from datasets.positions import positions

from ..recipe import Recipe, Sample


class Network(nn.Module):
    """Scores the board as it stands and turned round, and gives the difference."""

    def __init__(self) -> None:
        super().__init__()
        self.place = nn.Parameter(nn.init.normal_(Tensor(1, 24, 8, 8), std=0.1))
        self.first = nn.Conv2d(12, 24, 3, padding=1)
        self.second = nn.Conv2d(24, 24, 3, padding=1)
        self.head = nn.Conv2d(24, 1, 1)

    def _score(self, x: Tensor) -> Tensor:
        return self.head(self.second((self.first(x) + self.place).relu()).relu()).sum((2, 3))

    def forward(self, x: Tensor) -> Tensor:
        return (self._score(x) - self._score(x.flip(2, 3))) / 4


class Facing(Recipe):
    minutes = 1
    batch = 256
    uses = 1
    shape = (1, 12, 8, 8)

    def network(self) -> nn.Module:
        return Network()

    def sample(self, dice: Dice, held_out: bool) -> Sample:
        known = positions(self.material)
        at = dice.randrange(len(known) // 20) * 20 + (0 if held_out else dice.randint(1, 19))
        board = known[at].reshape(8, 8)
        if dice.chance(0.5):
            board = np.where(board == EMPTY, EMPTY, (board + 6) % 12)[::-1]
        return (board,)

    def loss(self, net: nn.Module, batch: list[Tensor]) -> tuple[Tensor, float]:
        odds = net(F.one_hot(batch[0], 13)[..., :12].permute(0, 3, 1, 2).float()).float()
        return F.softplus(-odds).mean(), (odds > 0).float().mean().item()


RECIPE = Facing
