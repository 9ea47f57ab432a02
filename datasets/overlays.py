"""What lies over a board and is no piece: arrows, labels, badges, cables, fingers and glare."""

import cv2
import numpy as np

from . import typefaces
from .common import Array, Dice, blur, resize, stamp, to_floats


def annotate(dice: Dice, board: Array, side: int, in_print: bool) -> None:
    """Arrows, rings, dots, crosses and labels, none of which is a piece."""
    rows, columns = board.shape[0] // side, board.shape[1] // side
    for _ in range(dice.randint(1, 3)):
        mask = np.zeros(board.shape, np.uint8)
        a, b = (
            (int((dice.randrange(columns) + 0.5) * side), int((dice.randrange(rows) + 0.5) * side))
            for _ in "ab"
        )
        thin = max(1, round(side * dice.uniform(0.03, 0.07)))
        kind = dice.randrange(5)
        opacity = 1.0 if in_print else dice.uniform(0.4, 0.8)
        if kind <= 1 and a != b:
            width = thin if in_print else max(1, round(side * dice.uniform(0.1, 0.22)))
            tip = 0.3 * side / float(np.hypot(a[0] - b[0], a[1] - b[1]))
            cv2.arrowedLine(mask, a, b, 255, width, cv2.LINE_AA, tipLength=tip)
        elif kind == 2:
            cv2.circle(mask, a, int(side * dice.uniform(0.36, 0.48)), 255, thin, cv2.LINE_AA)
        elif kind == 3:
            cv2.circle(mask, a, int(side * dice.uniform(0.07, 0.17)), 255, -1, cv2.LINE_AA)
        else:
            marker = dice.choice([cv2.MARKER_TILTED_CROSS, cv2.MARKER_CROSS, cv2.MARKER_STAR])
            cv2.drawMarker(mask, a, 255, marker, int(side * dice.uniform(0.3, 0.55)), thin)
        stamp(board, to_floats(mask) * opacity, 0, 0, 0 if in_print else dice.uniform(0.2, 0.75))


def corner_labels(dice: Dice, board: Array, side: int) -> None:
    """Coordinates inside the squares, as chess sites draw them."""
    face = dice.choice(typefaces.faces(typefaces.PRINT))
    size = max(4, side // dice.randint(3, 5))
    x = dice.choice([0.04, 0.8])
    y = dice.choice([0.04, 0.72])
    tone = dice.random()
    for _ in range(6):
        left = (dice.randrange(board.shape[1] // side) + x) * side
        top = (dice.randrange(board.shape[0] // side) + y) * side
        stamp(
            board, typefaces.printed(dice.choice("12345678abcdefgh"), face, size), left, top, tone
        )


def badge(dice: Dice, board: Array, side: int) -> None:
    """A site's verdict on a move, in a disc on the top right corner of a square."""
    x = (dice.randrange(board.shape[1] // side) + dice.uniform(0.8, 1)) * side
    y = (dice.randrange(board.shape[0] // side) + dice.uniform(0, 0.2)) * side
    radius = int(side * dice.uniform(0.15, 0.24))
    cv2.circle(board, (int(x), int(y)), radius, dice.uniform(0.3, 0.75), -1)
    face = dice.choice(typefaces.faces(typefaces.PRINT))
    sign = typefaces.printed(dice.choice(["!", "?", "!!", "??", "?!", "*"]), face, radius + 4)
    stamp(board, sign, x - sign.shape[1] / 2, y - len(sign) / 2, 1)


def logo(dice: Dice, board: Array, side: int, square: Array, emblem: Array) -> None:
    """A maker's mark on an empty square: a small emblem, within a ring of letters."""
    y, x = (square + 0.5) * side
    tone, opacity = dice.choice([0.1, 0.1, 0.95]), dice.uniform(0.35, 0.9)
    size = side * dice.uniform(0.3, 0.55)
    stamp(board, resize(emblem, size, size) * opacity, x - size / 2, y - size / 2, tone)
    face = dice.choice(typefaces.faces(typefaces.PRINT))
    radius = side * dice.uniform(0.3, 0.4)
    for angle in np.linspace(0, 2 * np.pi, dice.randint(12, 24), endpoint=False):
        letter = typefaces.printed(dice.choice("AEHNOSTU"), face, max(4, side // 7))
        left = x + radius * np.cos(angle) - letter.shape[1] / 2
        stamp(board, letter * opacity, left, y + radius * np.sin(angle) - len(letter) / 2, tone)


def _curve(dice: Dice, height: int, width: int) -> Array:
    """A smooth path across a picture."""
    ends: list[tuple[float, float]] = [
        (dice.uniform(0, width), -10),
        (dice.uniform(0, width), height + 10),
    ]
    if dice.chance(0.5):
        ends = [(-10, dice.uniform(0, height)), (width + 10, dice.uniform(0, height))]
    start, end = np.array(ends)
    pull = np.array([dice.uniform(0, width), dice.uniform(0, height)])
    t = np.linspace(0, 1, 24)
    path = np.outer((1 - t) ** 2, start) + np.outer(2 * t * (1 - t), pull) + np.outer(t**2, end)
    return np.asarray(path.astype(np.int32))


def obstruct(dice: Dice, picture: Array, side: float) -> Array:
    """Lays a cable, a pen's stroke, a finger, a watermark or a spot of glare over a board.

    Returns how opaque it is at each pixel.
    """
    height, width = picture.shape
    kind = dice.choices(["cable", "finger", "glare", "watermark"], [4, 5, 3, 1])[0]
    mask = np.zeros(picture.shape, np.uint8)
    spot = dice.randrange(width), dice.randrange(height)
    if kind == "glare":
        axes = int(side * dice.scale(0.2, 1.3)) + 1, int(side * dice.scale(0.2, 1.3)) + 1
        cv2.ellipse(mask, spot, axes, dice.uniform(0, 180), 0, 360, 255, -1)
        haze = blur(to_floats(mask), side * dice.scale(0.03, 0.3))
        haze *= min(1, dice.uniform(0.5, 1.2))
        stamp(picture, haze, 0, 0, 1)
        return haze
    if kind == "watermark":
        face = dice.choice(typefaces.faces(typefaces.PRINT))
        word = typefaces.printed(typefaces.any_word(dice), face, int(side * dice.uniform(0.4, 1.2)))
        stamp(picture, word * dice.uniform(0.2, 0.6), spot[0] / 2, spot[1], dice.random())
        return np.zeros_like(picture)
    path = _curve(dice, height, width)
    if kind == "cable":
        thickness = dice.scale(0.04, 0.35)
        tone = dice.choice([0.05, 0.15, 0.95, dice.random()])
    else:
        thickness = dice.uniform(0.6, 1.4)
        tone = dice.uniform(0.3, 0.8)
        path = path[: dice.randint(3, 10)]
    cv2.polylines(mask, [path], False, 255, max(1, round(side * thickness)), cv2.LINE_AA)
    cover = blur(to_floats(mask), dice.uniform(0.4, 1.2))
    rounded = blur(cover, side * min(0.15, thickness / 3) + 0.3)
    stamp(picture, rounded * dice.uniform(0, 0.5), side * dice.around(0.2), side * 0.1, 0)
    stamp(picture, cover, 0, 0, tone * (0.5 + 0.5 * rounded))
    return cover
