"""Samples for the square classifier: four by four squares with half a square around them."""

from enum import IntEnum
from pathlib import Path

import cv2
import numpy as np

from . import boards, degrade, overlays, real_boards
from .common import Array, Dice, blur, resize, to_bytes

SQUARE = 32
PATCH = 5 * SQUARE
IN_PRINT, REAL, OBSTRUCTED = 0.46, 0.025, 0.22
"""Shares of the samples."""
OPAQUE, MOSTLY = 0.88, 0.62
"""A square is hidden if something this opaque covers this share of its middle."""


class Kind(IntEnum):
    """What a patch shows."""

    PRINT = 0
    SCREEN = 1
    REAL_BOARD = 2


def _cut(dice: Dice, page: Array, side: int, row: int, column: int) -> Array:
    """Five by five squares of `page`, a little out of true as a fitted frame is."""
    window = degrade.box((column + 0.5) * side, (row + 0.5) * side, 5 * side, 5 * side)
    target = degrade.box(dice.gauss(0, side / 40), dice.gauss(0, side / 40), 5 * side, 5 * side)
    view = degrade.viewpoint(dice, window, target, side * dice.uniform(0, 0.06))
    return cv2.warpPerspective(page, view, (5 * side, 5 * side), borderMode=cv2.BORDER_REPLICATE)


def _hidden(cover: Array) -> Array:
    """Which of the sixteen squares could hold a pawn that does not show."""
    margin = SQUARE // 2
    by_square = (cover[margin:-margin, margin:-margin] > OPAQUE).reshape(4, SQUARE, 4, SQUARE)
    return np.asarray(by_square[:, 5:-3, :, 7:-7].mean((1, 3)) > MOSTLY)


def sample(dice: Dice, material: Path, held_out: bool = False) -> tuple[Array, Array, Array, Kind]:
    """An upright patch, the classes of its sixteen squares, which are hidden, and its kind."""
    kind = dice.choices(list(Kind), [IN_PRINT, 1 - IN_PRINT - REAL, REAL])[0]
    in_print = kind == Kind.PRINT
    side = dice.choice([40, 48, 56])
    pieces = boards.random_pieces(dice, 5, 5, dice.choice([0.2, 0.45, 0.7, 0.8, 0.9, 0.9]))
    if kind == Kind.REAL_BOARD:
        pieces = boards.random_pieces(dice, 5, 5, dice.uniform(0.15, 0.8))
        page = real_boards.draw(dice, pieces, side)
    else:
        page = boards.draw_framed(dice, material, pieces, side, in_print, held_out)
    row, column = dice.randrange(2), dice.randrange(2)
    patch = _cut(dice, page, side, row, column)
    if in_print:
        patch = degrade.press(dice, patch, side / 40)
    if dice.chance(0.7):
        patch = resize(patch, PATCH, PATCH)
    else:
        patch = cv2.resize(patch, (PATCH, PATCH), interpolation=cv2.INTER_LINEAR)
    hidden = np.zeros((4, 4), bool)
    if dice.chance(OBSTRUCTED):
        hidden = _hidden(overlays.obstruct(dice, patch, SQUARE))
    if kind == Kind.SCREEN and dice.chance(0.6):  # a screenshot
        patch = degrade.sensor(dice, patch, 0.6)
    elif dice.chance(0.9):
        if kind == Kind.SCREEN and dice.chance(0.5):
            patch = degrade.moire(dice, patch)
        if dice.chance(0.15):  # out of focus
            patch = blur(patch, dice.uniform(0.7, 1.15))
        patch = degrade.sensor(dice, degrade.light(dice, patch), 0.38)
    return to_bytes(patch), np.array(pieces[row : row + 4, column : column + 4]), hidden, kind
