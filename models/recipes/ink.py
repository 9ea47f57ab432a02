"""The handwriting reader: a cell in, a CTC lattice out."""

import math
from itertools import accumulate
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from datasets import alphabet, cells, real_cells
from datasets.common import Array, Dice
from datasets.real_cells import Written

from .. import ctc, vetting
from ..layers import Residual, Standardise, conv, pictures
from ..recipe import Recipe, Sample

LONGEST = 20
REAL_SHARE = 0.45
RECOMBINED_SHARE = 0.3
"""Of the real samples."""
HEADER_SHARE = 0.35
"""Of the generated samples."""
MOST_EXTRA = 2.0
"""A real cell that the model finds hard is drawn up to this many more times than an easy one."""
WHOLE_SHARE = 0.08
"""Of the cells. These keep their gaps, as cells on dirty paper do."""
PARTS = 4
"""A batch is run in so many parts, each of pictures of about one width."""
WIDTH_STEP = 8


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


class Ink(Recipe):
    """Trains on composed cells alone until real ones have been cut, and on both afterwards."""

    minutes = 64
    batch = 80
    uses = 1
    shape = (1, 1, cells.HEIGHT, cells.WIDTH)
    free_axes = (0, 3)

    def __init__(self, material: Path, work: Path) -> None:
        super().__init__(material, work)
        self.held_out: list[Written] = []
        self.written: list[Written] = []
        self.weights: list[float] = []
        """The running sum of the written cells' chances to be drawn."""
        self.hands: list[list[Written]] = []
        """For each sheet, the cells that can be cut into characters."""
        self.blanks: list[Array] = []
        self.ghosts: list[Array] = []

    def network(self) -> nn.Module:
        return Network()

    def prepare(self, net: nn.Module) -> None:
        labelled = 0
        for sheet in real_cells.load(self.material, self.work):
            written, blank = vetting.vetted(net, sheet)
            if sheet.held_out:
                self.held_out += written
                continue
            self.written += written
            self.blanks += blank
            labelled += len(sheet.labels)
            if divisible := [cell for cell in written if cell.seams and "-" not in cell.text]:
                self.hands.append(divisible)
        self.ghosts = [cell.picture for cell in self.written]
        self.weights = list(accumulate(1 + min(cell.cost, MOST_EXTRA) for cell in self.written))
        print(f"{len(self.written)} of {labelled} real cells kept, and {len(self.blanks)} blanks")

    def sample(self, dice: Dice, held_out: bool) -> Sample:
        is_a_cell = True
        if held_out and self.held_out:
            cell = dice.choice(self.held_out)
            picture, text = cells.plain(cell.picture), cell.text
        elif not held_out and self.hands and dice.chance(REAL_SHARE):
            picture, text = self._real(dice)
        elif dice.chance(HEADER_SHARE):
            picture, text = cells.header_field(dice, self.material, held_out)
            is_a_cell = False
        else:
            picture, text = cells.composed(dice, self.material, self.blanks, held_out)
        if is_a_cell and (held_out or not dice.chance(WHOLE_SHARE)):
            picture = cells.without_gaps(picture)
        label = alphabet.encode("ink", text, LONGEST)
        return cells.padded(picture, cells.WIDEST), label, np.array(picture.shape[1])

    def _real(self, dice: Dice) -> tuple[Array, str]:
        if dice.chance(RECOMBINED_SHARE):
            picture, text = real_cells.recombined(dice, dice.choice(self.hands))
        else:
            cell = dice.choices(self.written, cum_weights=self.weights)[0]
            picture, text = cell.picture, cell.text
        return cells.varied(dice, picture, self.ghosts), text

    def loss(self, net: nn.Module, batch: list[Tensor]) -> tuple[Tensor, float]:
        padded, labels, widths = batch
        losses = []
        right = 0.0
        for part in widths.argsort().chunk(PARTS):
            width = math.ceil(int(widths[part].max()) / WIDTH_STEP) * WIDTH_STEP
            logits = net(pictures(padded[part, :, :width]))
            losses.append(ctc.losses(logits, labels[part]))
            right += ctc.accuracy(logits, labels[part]) * len(part)
        return torch.cat(losses).mean(), right / len(labels)


RECIPE = Ink
