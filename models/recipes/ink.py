"""The handwriting reader: a cell in, a CTC lattice out."""

from pathlib import Path

from torch import Tensor, nn

from datasets import alphabet, cells, real_cells
from datasets.common import Array, Dice

from .. import ctc, vetting
from ..layers import Residual, Standardise, conv, pictures
from ..recipe import Recipe, Sample

LONGEST = 14
REAL_SHARE = 0.42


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
    batch = 48
    uses = 1
    shape = (1, 1, cells.HEIGHT, cells.WIDTH)
    free_axes = (0, 3)

    def __init__(self, material: Path, work: Path) -> None:
        super().__init__(material, work)
        self.written: dict[bool, list[tuple[Array, str]]] = {False: [], True: []}
        self.blanks: list[Array] = []
        self.ghosts: list[Array] = []

    def network(self) -> nn.Module:
        return Network()

    def prepare(self, net: nn.Module) -> None:
        labelled = 0
        for sheet in real_cells.load(self.material, self.work):
            written, blank = vetting.vetted(net, sheet)
            self.written[sheet.held_out] += written
            if not sheet.held_out:
                self.blanks += blank
                labelled += len(sheet.labels)
        self.ghosts = [picture for picture, _ in self.written[False]]
        print(
            f"{len(self.ghosts)} of {labelled} real cells kept, and {len(self.blanks)} blank ones"
        )

    def sample(self, dice: Dice, held_out: bool) -> Sample:
        real = self.written[held_out]
        if real and (held_out or dice.chance(REAL_SHARE)):
            cell, text = dice.choice(real)
            picture = cells.plain(cell) if held_out else cells.varied(dice, cell, self.ghosts)
        else:
            picture, text = cells.composed(dice, self.material, self.blanks, held_out)
        return picture, alphabet.encode("ink", text, LONGEST)

    def loss(self, net: nn.Module, batch: list[Tensor]) -> tuple[Tensor, float]:
        logits = net(pictures(batch[0]))
        return ctc.losses(logits, batch[1]).mean(), ctc.accuracy(logits, batch[1])


RECIPE = Ink
