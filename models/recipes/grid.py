"""The grid finder: a page in, maps of its move columns, rows and header out."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from datasets import grids
from datasets.common import Dice

from ..layers import LocalContrast, Residual, conv, doubled, pictures
from ..recipe import Recipe, Sample

CROP = grids.SMALLEST


class Network(nn.Module):
    def __init__(self, maps: int = 6) -> None:
        super().__init__()
        self.down4 = nn.Sequential(LocalContrast(), conv(1, 16, 2, 4), conv(16, 32, 2, 4))
        self.down8 = nn.Sequential(conv(32, 48, 2), Residual(conv(48, 48)))
        self.down16 = nn.Sequential(conv(48, 64, 2), Residual(conv(64, 64)))
        self.down32 = nn.Sequential(
            conv(64, 64, 2),
            Residual(conv(64, 64, 1, (1, 9), (0, 4)), conv(64, 64, 1, (9, 1), (4, 0))),
            Residual(conv(64, 64)),
        )
        self.up16 = conv(64, 48)
        self.up8 = conv(48, 32)
        self.up4 = conv(32, 16)
        self.head = nn.Conv2d(16, maps, 1)

    def forward(self, x: Tensor) -> Tensor:
        at4 = self.down4(x)
        at8 = self.down8(at4)
        at16 = self.down16(at8)
        x = self.up16(at16 + doubled(self.down32(at16)))
        x = self.up8(at8 + doubled(x))
        return self.head(self.up4(at4 + doubled(x)))


class Grid(Recipe):
    minutes = 31
    batch = 8
    uses = 4
    shape = (1, 1, 512, 384)
    free_axes = (0, 2, 3)

    def network(self) -> nn.Module:
        return Network()

    def sample(self, dice: Dice, held_out: bool) -> Sample:
        whole = grids.sample(dice, self.material)
        return self.varied(dice, whole) if held_out else whole

    def varied(self, dice: Dice, sample: Sample) -> Sample:
        scene, maps = sample
        size = CROP // grids.STRIDE
        spare = (n - size for n in maps.shape[1:])
        top, left = (int(np.clip(dice.randint(-10, n + 10), 0, n)) for n in spare)
        top *= dice.chance(0.7)  # the header is a small part of a page
        scene = scene[top * grids.STRIDE :, left * grids.STRIDE :][:CROP, :CROP]
        maps = maps[:, top : top + size, left : left + size].astype(np.float32)
        if dice.chance(0.1):
            scene = scene[::-1, ::-1]
            maps = maps[:, ::-1, ::-1]
            maps[3] *= -1
        if dice.chance(0.04):  # a page on its side has no grid: the product turns it and retries
            return np.rot90(scene), maps * 0
        return scene, maps

    def loss(self, net: nn.Module, batch: list[Tensor]) -> tuple[Tensor, float]:
        scene, maps = batch
        out = net(pictures(scene)).float()
        cell = maps[:, 0]
        masks = [0, 1, 4, 5]
        mask_losses = F.binary_cross_entropy_with_logits(
            out[:, masks], maps[:, masks], reduction="none"
        )
        mask_loss = (mask_losses.mean((0, 2, 3)) * torch.tensor([2, 2, 5, 7])).sum()
        row_loss = ((out[:, 2:4] - maps[:, 2:4]).square().sum(1) * cell).mean()
        found = out[:, 1] > 0
        core = maps[:, 1] > 0
        return mask_loss + 1.5 * row_loss, (
            (found & core).sum() / ((found | core).sum() + 1)
        ).item()


RECIPE = Grid
