"""Matches the labels of a real sheet to its cells, with the help of the model being trained.

Some labels are shifted or wrong, and many tidy up what was written, so none is taken on trust.
"""

from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from datasets import alphabet, cells
from datasets.common import Array
from datasets.real_cells import RealSheet, Written, spellings

from . import ctc
from .layers import pictures

SHIFTS = np.arange(-4, 7)
"""How many cells from its own ply a label may belong."""
SHIFT_COST, RESPELLING_COST = 14.0, 3.0
FRAME = 8
"""The columns of a cut cell for each frame of its lattice."""
WORST_COST = 13.0
"""A label that costs the model more than this is dropped."""


def _costs(lattices: Tensor, texts: list[str]) -> Array:
    labels = np.stack([alphabet.encode("ink", text, 14) for text in texts])
    return ctc.losses(lattices, torch.from_numpy(labels)).numpy()


def _places(lattices: Tensor, labels: dict[int, str]) -> list[int]:
    """The cell of each label: the cheapest path through the shifts (Viterbi)."""
    totals = (SHIFTS != 0) * SHIFT_COST / 2
    paths = [list[int]() for _ in SHIFTS]
    for ply, text in labels.items():
        places = np.clip(ply + SHIFTS, 0, len(lattices) - 1)
        cheapest = int(totals.argmin())
        before = [s if t <= totals.min() + SHIFT_COST else cheapest for s, t in enumerate(totals)]
        costs = _costs(lattices[torch.from_numpy(places)], [text] * len(SHIFTS))
        totals = np.minimum(totals, totals.min() + SHIFT_COST) + np.minimum(costs, 16)
        paths = [[*paths[s], int(place)] for s, place in zip(before, places, strict=True)]
    return paths[int(totals.argmin())]


def _seams(cell: Array, lattice: Tensor, text: str) -> list[int]:
    """The columns of least ink between the characters, if the model sees just those of `text`."""
    path = lattice.argmax(1).numpy()
    starts = np.flatnonzero((path > 0) & (path != np.r_[0, path[:-1]]))
    classes = alphabet.encode("ink", text, 14)
    if len(starts) != len(text) or not np.array_equal(path[starts], classes[: len(text)]):
        return []
    lightness = cell[len(cell) // 4 : 3 * len(cell) // 4].mean(0)
    centres = np.minimum((starts + 0.5) * FRAME, len(lightness) - 1).astype(int)
    return [int(a + lightness[a : b + 1].argmax()) for a, b in pairwise(centres)]


@torch.no_grad()
def vetted(net: nn.Module, sheet: RealSheet) -> tuple[list[Written], list[Array]]:
    """The written cells, each spelled as it was written, and some blank ones."""
    shown = sheet.cells[: max(sheet.labels) + 24]
    plain = [cells.plain(cell) for cell in shown]
    width = max(picture.shape[1] for picture in plain)
    lattices = net(pictures(torch.from_numpy(np.stack([cells.padded(p, width) for p in plain]))))
    written = []
    for label, place in zip(sheet.labels.values(), _places(lattices, sheet.labels), strict=True):
        texts = spellings(label)
        costs = _costs(lattices[place].expand(len(texts), -1, -1), texts)
        best = int((costs + [RESPELLING_COST * (text != label) for text in texts]).argmin())
        if sheet.held_out or costs[best] < WORST_COST:
            seams = _seams(shown[place], lattices[place], texts[best])
            written.append(Written(shown[place], texts[best], seams, float(costs[best])))
    emptiness = _costs(lattices, [""] * len(shown))
    return written, [
        shown[at] for at in range(max(sheet.labels) + 8, len(shown)) if emptiness[at] < 1
    ]
