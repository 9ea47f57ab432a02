"""The handwriting reader: a cell in, a CTC lattice out."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from datasets import alphabet, cells, real_cells
from datasets.common import Dice, resize, to_floats
from datasets.real_cells import RealCell

from .. import ctc
from ..layers import Residual, Standardise, conv, pictures
from ..recipe import Recipe, Sample

LONGEST = 14
REAL_SHARE = 0.42
WORST_LOSS = 11.0
"""A real cell whose label costs the model more than this is taken to be mislabelled."""


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            Standardise(),
            conv(1, 32, 2, 4),
            conv(32, 64, 2),
            Residual(conv(64, 64)),
            conv(64, 96, (2, 1)),
            Residual(conv(96, 96)),
            conv(96, 128, (2, 1)),
            Residual(conv(128, 128)),
            conv(128, 192, 1, (3, 1), 0),
            Residual(conv(192, 192, 1, (1, 5), (0, 2))),
            Residual(conv(192, 192, 1, (1, 5), (0, 2))),
        )
        self.head = nn.Conv2d(192, max(alphabet.classes("ink").values()) + 1, 1)

    def forward(self, x: Tensor) -> Tensor:
        return self.head(self.body(x)).flatten(2).transpose(1, 2)


def plain(cell: RealCell) -> np.ndarray:
    return cells.padded(resize(to_floats(cell.picture), cell.picture.shape[1] / 2, cells.HEIGHT))


@torch.no_grad()
def vetted(net: nn.Module, found: list[RealCell]) -> Iterator[RealCell]:
    """The cells that the model does not strongly dispute, each spelled as it was written."""
    for start in range(0, len(found), 64):
        part = found[start : start + 64]
        with torch.autocast("cpu", torch.bfloat16):
            lattices = net(pictures(torch.from_numpy(np.stack([plain(cell) for cell in part]))))
        for cell, lattice in zip(part, lattices, strict=True):
            texts = real_cells.spellings(cell.text)
            labels = torch.from_numpy(np.stack([alphabet.encode("ink", t, LONGEST) for t in texts]))
            costs = ctc.losses(lattice.expand(len(texts), -1, -1), labels)
            best = int((costs + 3 * torch.tensor([text != cell.text for text in texts])).argmin())
            if cell.held_out or costs[best] < (WORST_LOSS if cell.text else 1):
                yield RealCell(cell.picture, texts[best], cell.held_out)


class Ink(Recipe):
    """Trains on composed cells alone until real ones have been cut, and on both afterwards."""

    minutes, batch, uses = 90, 48, 1
    shape, free_axes = (1, 1, cells.HEIGHT, cells.WIDTH), (0, 3)

    def __init__(self, material: Path, work: Path) -> None:
        super().__init__(material, work)
        self.written: dict[bool, list[RealCell]] = {False: [], True: []}
        self.blanks: list[np.ndarray] = []
        self.ghosts: list[np.ndarray] = []

    def network(self) -> nn.Module:
        return Network()

    def prepare(self, net: nn.Module) -> None:
        found = real_cells.load(self.material, self.work)
        for cell in vetted(net, found):
            if cell.text:
                self.written[cell.held_out].append(cell)
            elif not cell.held_out:
                self.blanks.append(cell.picture)
        self.ghosts = [cell.picture for cell in self.written[False]]
        labelled = sum(bool(cell.text) and not cell.held_out for cell in found)
        print(f"{len(self.ghosts)} of {labelled} real cells kept, and {len(self.blanks)} blank ones")

    def sample(self, dice: Dice, held_out: bool) -> Sample:
        real = self.written[held_out]
        if real and (held_out or dice.chance(REAL_SHARE)):
            cell = dice.choice(real)
            picture = plain(cell) if held_out else cells.varied(dice, cell.picture, self.ghosts)
            text = cell.text
        else:
            picture, text = cells.composed(dice, self.material, self.blanks, held_out)
        return picture, alphabet.encode("ink", text, LONGEST)

    def loss(self, net: nn.Module, batch: list[Tensor]) -> tuple[Tensor, float]:
        logits = net(pictures(batch[0]))
        return ctc.losses(logits, batch[1]).mean(), ctc.accuracy(logits, batch[1])


RECIPE = Ink
