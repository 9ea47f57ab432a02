"""Samples for the board detector: parts of pages and desktops, with and without boards."""

from pathlib import Path

import cv2
import numpy as np

from . import boards, degrade, overlays, real_boards, typefaces
from .common import Array, Dice, flat, resize, stamp, to_bytes

SCENE = 144
STRIDE = 4


def clutter(dice: Dice, height: int, width: int) -> Array:
    """A background with no board in it: paper or a desktop, with text, panels and pictures."""
    paper = dice.choice([1.0, 1.0, dice.random()])
    page = flat(height, width, paper)
    if dice.chance(0.25):
        page = np.clip(
            page + dice.clouds(height, width, dice.scale(3, 60)) * dice.random() / 3, 0, 1
        )
    for _ in range(dice.choice([0, 0, 2, 8])):
        panel = flat(dice.randint(1, height // 2), dice.randint(1, width), 1)
        stamp(page, panel, dice.randint(-30, width), dice.randint(-30, height), dice.random())
    if dice.chance(0.6):
        size = dice.scale(0.25, 1.2)
        for top in range(dice.randint(-60, 60), height, int(28 * size)):
            line = typefaces.any_text_line(dice)[:, : int(width / size) + 40]
            line = resize(line, line.shape[1] * size, len(line) * size)
            stamp(page, line, dice.randint(-30, 10), top, 0.0 if paper > 0.5 else 1.0)
    return page


def _lookalike(dice: Dice, side: int) -> Array:
    """A table with oblong cells, a crossword or a go board.

    A ruled grid of squares is not among them: it may be an unshaded diagram.
    """
    kind = dice.choice(["table", "table", "crossword", "go"])
    count = dice.randint(7, 12)
    wide = int(side * dice.uniform(1.5, 4)) if kind == "table" else side
    page = flat(count * side + 2, count * side + 2, 0.7 if kind == "go" else 1)
    for offset in range(dice.randint(1, 2)):
        page[offset::side] = page[:, offset::wide] = 0
    face = dice.choice(typefaces.faces(typefaces.PRINT))
    filled = dice.uniform(0.2, 0.6)
    for row, column in np.ndindex(count, count):
        x, y = column * wide, row * side
        if not dice.chance(filled):
            continue
        if kind == "table":
            text = typefaces.printed(str(dice.randrange(99)), face, int(side * 0.7))
            stamp(page, text, x + side * 0.3, y + side * 0.25, 0)
        elif kind == "crossword":
            page[y : y + side, x : x + side] = 0
        else:
            cv2.circle(page, (x, y), side // 2, dice.choice([0.0, 1.0]), -1)
            cv2.circle(page, (x, y), side // 2, 0.0, 1)
    return page


def _board(
    dice: Dice, material: Path, count: int, side: int, in_print: bool, held_out: bool
) -> Array:
    """`count` by `count` squares with a margin of one, drawn or real."""
    pieces = boards.random_pieces(dice, count, count, dice.choice([0.1, 0.3, 0.5, 0.8]))
    if dice.chance(0.05):
        return real_boards.draw(dice, boards.random_pieces(dice, count, count, 0.3), side)
    page = boards.draw_framed(dice, material, pieces, side, in_print, held_out)
    return degrade.press(dice, page, side / 48) if in_print and dice.chance(0.6) else page


def _targets(points: Array) -> Array:
    """For each output cell: how near a junction is, and the offset to it in cells."""
    size = SCENE // STRIDE
    target = np.zeros((3, size, size), np.float32)
    for x, y in points / STRIDE - 0.5:
        for row in range(max(0, int(y)), min(size, int(y + 2))):
            for column in range(max(0, int(x)), min(size, int(x + 2))):
                dx, dy = x - column, y - row
                heat = min(1, 2.2 * (1 - max(abs(dx), abs(dy))))
                if heat > target[0, row, column]:
                    target[:, row, column] = heat, dx, dy
    return target


def sample(dice: Dice, material: Path, held_out: bool = False) -> tuple[Array, Array]:
    """A scene, and where four squares of a board meet in it."""
    scene = clutter(dice, SCENE, SCENE)
    square = dice.scale(7.5, 42)
    side = int(np.clip(square * dice.uniform(1.1, 2), 18, 48))
    in_print = dice.chance(0.6)
    count = min(8, int(SCENE / square) + 2)
    steps = np.arange(2, count + 1) * side
    points = np.array([(x, y) for x in steps for y in steps], np.float64)
    if dice.chance(0.13):
        page = _lookalike(dice, side)
        points = points[:0]
    else:
        page = _board(dice, material, count, side, in_print, held_out)
    span = len(page) * square / side
    page, points = resize(page, span, span), points * round(span) / len(page)
    slack = abs(span - SCENE) / 2 + square
    left, top = ((SCENE - span) / 2 + dice.around(slack) for _ in "xy")
    place = degrade.box(left, top, span, span)
    angle = dice.choice([0, 0, dice.around(0.15), dice.around(0.15), dice.around(3.2)])
    wobble = span * dice.choice([0, 0.01, 0.04, 0.07])
    source = degrade.box(0, 0, len(page), len(page))
    view = degrade.viewpoint(dice, source, degrade.turned(place, angle), wobble)
    cv2.warpPerspective(page, view, (SCENE, SCENE), scene, borderMode=cv2.BORDER_TRANSPARENT)
    if len(points):
        points = cv2.perspectiveTransform(points[None] - 0.5, view)[0] + 0.5
    if dice.chance(0.12):
        overlays.obstruct(dice, scene, max(10, square))
    if dice.chance(0.75):
        if not in_print and dice.chance(0.3):
            scene = degrade.moire(dice, scene)
        scene = degrade.sensor(dice, degrade.light(dice, scene), min(1, 12 / square))
    return to_bytes(scene), _targets(points)
