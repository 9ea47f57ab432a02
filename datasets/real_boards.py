"""A real board with turned pieces, as it looks once a photo of it has been straightened."""

import cv2
import numpy as np

from . import boards, grounds, staunton
from .common import Array, Dice, blur, stamp, to_floats
from .glyphs import EMPTY

HEIGHTS = (1, 0.9, 0.6, 0.75, 0.65, 0.53)
"""Of each role, as a share of the king's."""


def _profile(glyph: Array) -> Array:
    """The radius of a piece at each height, from the foot up, as a share of the widest."""
    widths = glyph[::-1, :, 1].sum(1)
    return np.asarray(widths[widths > 1] / widths.max())


def _stand(
    dice: Dice, page: Array, foot: Array, tip: Array, radii: Array, tone: float, gloss: float
) -> None:
    """Paints a piece as a pile of discs, lit from the top left."""
    slopes = np.clip(-np.gradient(radii) / radii.max() * 6, -1, 1)
    for centre, radius, slope in zip(
        np.linspace(foot, tip, len(radii)), radii, slopes, strict=True
    ):
        lit = tone * (0.85 + 0.15 * slope) + dice.around(0.02)
        for size, light in ((1, lit * 0.65), (0.8, lit), (0.3, lit + gloss * (1 - lit))):
            x, y = centre - radius * (1 - size) * 0.6
            cv2.circle(page, (round(x), round(y)), round(radius * size), float(light), -1)


def draw(dice: Dice, pieces: Array, side: int) -> Array:
    """The board with a margin of one square, seen from anywhere between above and the side."""
    empty = grounds.on_screen(dice, boards.dark_squares(dice, *pieces.shape), side)
    page = boards.framed(dice, empty, side, False)
    bearing = dice.uniform(0, 2 * np.pi)
    distance = side * dice.uniform(0, 16)
    camera = len(page) / 2 + distance * np.array([np.cos(bearing), np.sin(bearing)])
    altitude = dice.uniform(7, 14)
    king = dice.uniform(1.3, 1.9)
    profiles = [_profile(glyph) for glyph in staunton.any_design(dice).glyphs[:6]]
    tones = (dice.uniform(0.6, 1), dice.uniform(0.05, 0.35))
    gloss = dice.uniform(0, 0.5)
    width = side * dice.uniform(0.27, 0.4)
    untidiness = side * dice.uniform(0.03, 0.1)
    standing = [
        ((np.array([x, y]) + 1.5) * side + [dice.gauss(0, untidiness) for _ in "xy"], int(piece))
        for (y, x), piece in np.ndenumerate(pieces)
        if piece != EMPTY
    ]
    shadows = np.zeros(page.shape, np.uint8)
    cast = side * np.array([dice.around(0.6), dice.around(0.6)])
    for foot, _ in standing:
        cv2.line(shadows, foot.astype(int), (foot + cast).astype(int), 255, int(width * 1.6))
    stamp(page, blur(to_floats(shadows), side / 10) * dice.uniform(0.1, 0.5), 0, 0, 0)
    for foot, piece in sorted(standing, key=lambda at: -np.linalg.norm(at[0] - camera)):
        share = HEIGHTS[piece % 6]
        tip = foot + (foot - camera) * king * share / (altitude - king * share)
        radii = profiles[piece % 6] * width * (0.6 + 0.4 * share)
        _stand(dice, page, foot, tip, radii, tones[piece // 6], gloss)
    return blur(page, 0.6)
