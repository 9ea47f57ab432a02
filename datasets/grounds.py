"""The squares of an empty board: hatched in print, or wood, stone and metal on a screen."""

import cv2
import numpy as np

from .common import Array, Dice, flat, resize, stamp, to_floats

UNSHADED = 0.14
"""The share of printed boards that have ruled lines and no dark squares."""


def shading(dice: Dice, side: int) -> Array:
    """One dark square of a printed board: hatching, dots, stipple or a flat tint."""
    kind = dice.choices(["hatch", "cross", "dots", "stipple", "tint"], [9, 1, 2, 1, 5])[0]
    if kind == "tint":
        return flat(side, side, dice.uniform(0.4, 0.9))
    y, x = np.mgrid[: side * 2, : side * 2].astype(np.float32) / (side * 2)
    angle = dice.choice([0.785] * 6 + [-0.785] * 2 + [0, 1.57, dice.uniform(0, 3.14)])
    cos = float(np.cos(angle))
    sin = float(np.sin(angle))
    lines = 6.28 * dice.scale(5, 19)
    wave = np.sin((x * cos + y * sin) * lines)
    if kind in ("cross", "dots"):
        other = np.sin((y * cos - x * sin) * lines)
        wave = np.maximum(wave, other) - 0.3 if kind == "cross" else (wave + other) * 0.7
    if kind == "stipple":
        wave = dice.clouds(side * 2, side * 2, dice.uniform(2, 4)) * 0.7
    return resize(np.clip((dice.uniform(0, 0.85) - wave) * 3 + 0.5, 0, 1), side, side)


def ruled(dice: Dice, rows: int, columns: int, side: int) -> Array:
    """A grid of lines, set in type or drawn by hand."""
    mask = np.zeros((rows * side, columns * side), np.uint8)
    tremor = dice.choice([0, 0, 0.015, 0.035]) * side
    width = dice.choice([1, 1, 2, 3])
    for count, length, axes in ((columns, rows, [0, 1]), (rows, columns, [1, 0])):
        for line in range(count + 1):
            middle = line * side + dice.gauss(0, tremor)
            path = [(middle + dice.gauss(0, tremor / 2), at * side) for at in range(length + 1)]
            points = np.array(path)[:, axes].round().astype(np.int32)
            cv2.polylines(mask, [points], False, 255, min(width, side // 14), cv2.LINE_AA)
    board = flat(rows * side, columns * side, 1)
    stamp(board, to_floats(mask), 0, 0, dice.uniform(0, 0.55))
    return board


def printed(dice: Dice, dark: Array, side: int) -> Array:
    """The empty squares of a printed board. `dark` says which are the dark ones."""
    if dice.chance(UNSHADED):
        return ruled(dice, dark.shape[0], dark.shape[1], side)
    return _tiled(dark, flat(side, side, 1), shading(dice, side))


def _tiled(dark: Array, light_square: Array, dark_square: Array) -> Array:
    rows = [
        np.hstack([dark_square if is_dark else light_square for is_dark in row]) for row in dark
    ]
    return np.vstack(rows)


def _texture(dice: Dice, height: int, width: int, side: int) -> Array:
    """Wood, marble, stone or cloth, of about unit spread around zero."""
    kind = dice.choice(["wood", "wood", "rings", "marble", "stone", "cloth"])
    if kind == "wood":
        along = dice.randint(2, 12)
        across = dice.randint(width // 8, width)
        grain = dice.noise(along, across) if dice.chance(0.5) else dice.noise(across, along)
        return cv2.resize(grain, (width, height))
    coarse = dice.clouds(height, width, side * dice.scale(0.4, 2))
    if kind == "rings":
        ramp = np.arange(width, dtype=np.float32) * (dice.uniform(10, 40) / side)
        return np.sin(ramp + coarse * dice.uniform(1, 6)) * 1.3
    fine = dice.clouds(height, width, dice.scale(1.5, 8))
    if kind == "marble":
        veins = np.exp(-np.abs(coarse + fine * 0.15) * dice.uniform(4, 15))
        return veins * dice.choice([-3, 3]) + coarse * 0.5
    return fine + coarse * (0.8 if kind == "stone" else 0.1)


def _sheen(dice: Dice, side: int) -> Array:
    """What every square repeats: a gradient, a bevel or a glossy streak."""
    x, y = np.meshgrid(*[np.linspace(-1, 1, side, dtype=np.float32)] * 2)
    kind = dice.randrange(3)
    if kind == 0:
        return x * dice.choice([0, dice.around(0.15)]) + y * dice.around(0.15)
    if kind == 1:
        edge = np.maximum(np.abs(x), np.abs(y)) ** dice.scale(2, 20)
        return edge * (np.sign(x + y) if dice.chance(0.5) else 1) * dice.around(0.25)
    return np.sin((x + y * dice.around(1.2)) * dice.uniform(1, 5)) * dice.uniform(0.03, 0.12)


def on_screen(dice: Dice, dark: Array, side: int) -> Array:
    """The empty squares of a screen's board, some of them highlighted."""
    rows, columns = dark.shape
    light = dice.uniform(0.55, 1) if dice.chance(0.78) else dice.uniform(0.2, 0.55)
    ratio = dice.uniform(0.35 if dice.chance(0.9) else 0, 0.92)
    squares = [flat(side, side, light), flat(side, side, light * ratio)]
    if dice.chance(0.06):
        squares[1] = shading(dice, side) * light
    if dice.chance(0.2):
        sheen = _sheen(dice, side)
        squares = [square + sheen * light for square in squares]
    board = _tiled(dark, *squares)
    if dice.chance(0.45):
        strengths = np.where(dark, dice.scale(0.02, 0.16), dice.scale(0.015, 0.1))
        strength = strengths.astype(np.float32).repeat(side, 0).repeat(side, 1)
        board *= 1 + _texture(dice, rows * side, columns * side, side) * strength
    if dice.chance(0.1):  # a picture behind translucent squares
        picture = dice.clouds_over(board, side * dice.scale(0.3, 3)) * dice.scale(1, 8)
        board += np.clip(picture, -1.5, 1.5) * dice.uniform(0.02, 0.08)
    for _ in range(dice.choice([0, 0, 1, 2, 3])):
        tint = flat(side, side, dice.uniform(0.4, 0.9))
        left, top = dice.randrange(columns) * side, dice.randrange(rows) * side
        stamp(board, tint, left, top, dice.uniform(0.35, 0.95))
    return np.clip(board, 0, 1)
