"""Samples for the margin reader: what stands beside one rank of a board."""

from pathlib import Path

import cv2
import numpy as np

from . import boards, degrade, typefaces
from .common import Array, Dice, stamp, to_bytes, to_floats

SQUARE, WIDTH, HEIGHT = 48, 64, 56
WHITE_MARKER, BLACK_MARKER = 9, 10
"""Class 0 is nothing, and classes 1 to 8 are rank numbers."""


def _marker(dice: Dice, black: bool, size: int) -> Array:
    face = dice.choice(typefaces.faces(typefaces.PRINT))
    if dice.chance(0.15):
        return typefaces.printed("B" if black else "W", face, size + 4)
    mask = np.zeros((size + 4, size + 4), np.uint8)
    far = size + 2
    half = size // 2 + 2
    outline = dice.choice(
        [
            cv2.ellipse2Poly((half, half), (half - 2, half - 2), 0, 0, 360, 10),
            degrade.box(2, 2, size, size),
            [(2, far), (far, far), (half, 2)],
            [(2, 2), (far, 2), (half, far)],
        ]
    )
    points = np.array(outline, np.int32)
    cv2.polylines(mask, [points], True, 255, dice.randint(1, 2), cv2.LINE_AA)
    if black:
        cv2.fillPoly(mask, [points], 255, cv2.LINE_AA)
    return to_floats(mask)


def _sign(dice: Dice, label: int, inside: bool) -> Array | None:
    """The ink of a class: a marker, a number, or for class 0 perhaps some other print."""
    if label >= WHITE_MARKER:
        return _marker(dice, label == BLACK_MARKER, int(SQUARE * dice.uniform(0.25, 0.65)))
    face = dice.choice(typefaces.faces(typefaces.PRINT))
    size = int(SQUARE * (dice.uniform(0.17, 0.3) if inside else dice.uniform(0.25, 0.65)))
    if label:
        return typefaces.printed(str(label), face, size)
    text = dice.choice([dice.choice("acdefh"), typefaces.any_word(dice) + "e"])
    return typefaces.printed(text, face, size) if dice.chance(0.5) else None


def sample(dice: Dice, material: Path) -> tuple[Array, int]:
    """A patch that reaches one square out from the board's left or right edge."""
    in_print = dice.chance(0.55)
    on_left = dice.chance(0.5)
    board = boards.draw(dice, material, boards.random_pieces(dice, 2, 1, 0.4), SQUARE, in_print)
    page = boards.framed(dice, board, SQUARE, in_print, labels=False)
    label = dice.choices(range(11), [6, *[1] * 8, 1.5, 1.5])[0]
    row = dice.choice([1, 2] if 0 < label < WHITE_MARKER else [0, 1, 1, 2, 2, 3])
    inside = not in_print and label < WHITE_MARKER and dice.chance(0.65)
    mask = _sign(dice, label, inside)
    if mask is not None:
        height, width = mask.shape
        out = (
            -width - dice.uniform(0, 3) if inside else dice.uniform(4, max(5, min(24, 46 - width)))
        )
        x = SQUARE - out - width if on_left else 2 * SQUARE + out
        y = row * SQUARE + (dice.uniform(0, 4) if inside else dice.uniform(0, SQUARE - height))
        under = page[int(y + height / 2), int(np.clip(x + width / 2, 0, 3 * SQUARE - 1))]
        step = dice.uniform(0.2 if inside else 0.35, 0.8)
        tone = under + step if under < dice.uniform(0.4, 0.8) else under - step
        if label >= WHITE_MARKER and under < 0.6:
            label, mask = 0, mask * 0  # on a dark ground, hollow and filled mean nothing certain
        stamp(page, mask, x, y, 0 if in_print else float(np.clip(tone, 0, 1)))
    left = (0 if on_left else 3 * SQUARE - WIDTH) + dice.gauss(0, 1.5)
    window = degrade.box(left, row * SQUARE - 4 + dice.gauss(0, 1.5), WIDTH, HEIGHT)
    view = degrade.viewpoint(dice, window, degrade.box(0, 0, WIDTH, HEIGHT), 1)
    patch = cv2.warpPerspective(page, view, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REPLICATE)
    if in_print and dice.chance(0.5):
        patch = degrade.press(dice, patch, 1)
    return to_bytes(degrade.sensor(dice, patch, 0.55 if inside else 0.35)), label
