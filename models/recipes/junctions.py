"""The board detector: a picture in, the points where four squares meet out."""

import torch.nn.functional as F
from torch import Tensor, nn

from datasets import scenes
from datasets.common import Dice

from ..layers import LocalContrast, Residual, conv, doubled, pictures
from ..recipe import Recipe, Sample


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(LocalContrast(), conv(1, 16, 2, 4), conv(16, 32, 2, 4))
        self.middle = nn.Sequential(conv(32, 48, 2), Residual(conv(48, 48)))
        self.coarse = nn.Sequential(conv(48, 64, 2), Residual(conv(64, 64)), conv(64, 48, 1, 1, 0))
        self.up = conv(48, 32)
        self.last = conv(32, 16)
        self.head = nn.Conv2d(16, 3, 1)

    def forward(self, x: Tensor) -> Tensor:
        fine = self.fine(x)
        middle = self.middle(fine)
        up = self.up(middle + doubled(self.coarse(middle)))
        return self.head(self.last(fine + doubled(up)))


class Junctions(Recipe):
    minutes = 12
    batch = 24
    uses = 3
    shape = (1, 1, 256, 256)
    free_axes = (0, 2, 3)

    def network(self) -> nn.Module:
        return Network()

    def sample(self, dice: Dice, held_out: bool) -> Sample:
        return scenes.sample(dice, self.material, held_out)

    def varied(self, dice: Dice, sample: Sample) -> Sample:
        scene, target = sample
        if dice.chance(0.5):
            scene = scene[:, ::-1]
            target = target[:, :, ::-1].copy()
            target[1] *= -1
        if dice.chance(0.3):
            scene = scene.T
            target = target[[0, 2, 1]].transpose(0, 2, 1)
        return 255 - scene if dice.chance(0.15) else scene, target

    def loss(self, net: nn.Module, batch: list[Tensor]) -> tuple[Tensor, float]:
        scene, target = batch
        out = net(pictures(scene)).float()
        heat = target[:, 0]
        heat_loss = F.binary_cross_entropy_with_logits(out[:, 0], heat, 1 + heat)
        offset_loss = ((out[:, 1:] - target[:, 1:]).abs().sum(1) * heat).mean()
        recall = (out[:, 0] > 0)[heat == 1].float().mean().item()
        return 10 * (heat_loss + offset_loss), recall


RECIPE = Junctions
