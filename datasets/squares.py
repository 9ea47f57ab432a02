"""Samples for the square classifier: four by four squares with half a square around them."""

from pathlib import Path

import cv2
import numpy as np

from . import boards, degrade
from .common import Array, Dice, resize, to_bytes

SQUARE = 32
PATCH = 5 * SQUARE


def sample(dice: Dice, material: Path, held_out: bool = False) -> tuple[Array, Array]:
    """An upright patch and the classes of its sixteen squares."""
    in_print, side = dice.chance(0.55), dice.choice([40, 48, 56])
    pieces = boards.random_pieces(dice, 5, 5, dice.choice([0.15, 0.4, 0.6, 0.8, 0.9]))
    board = boards.draw(dice, material, pieces, side, in_print, held_out)
    page = boards.framed(dice, board, side, in_print)
    row, column = dice.randrange(2), dice.randrange(2)
    window = degrade.box((column + 0.5) * side, (row + 0.5) * side, 5 * side, 5 * side)
    target = degrade.box(dice.gauss(0, side / 40), dice.gauss(0, side / 40), 5 * side, 5 * side)
    view = degrade.viewpoint(dice, window, target, side * dice.uniform(0, 0.06))
    patch = cv2.warpPerspective(page, view, (5 * side, 5 * side), borderMode=cv2.BORDER_REPLICATE)
    if in_print:
        patch = degrade.press(dice, patch, side / 40)
    if dice.chance(0.7):
        patch = resize(patch, PATCH, PATCH)
    else:
        patch = cv2.resize(patch, (PATCH, PATCH), interpolation=cv2.INTER_LINEAR)
    if dice.chance(0.85):
        if not in_print and dice.chance(0.3):
            patch = degrade.moire(dice, patch)
        patch = degrade.sensor(dice, degrade.light(dice, patch), 0.38)
    return to_bytes(patch), np.array(pieces[row : row + 4, column : column + 4])
