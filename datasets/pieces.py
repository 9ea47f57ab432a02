"""Breeds new piece sets from known ones, so that a model cannot learn any by heart."""

from functools import cache

import cv2
import numpy as np

from . import finishes, staunton, typefaces
from .common import Array, Dice, flat, remap, resize, stamp, to_floats
from .glyphs import SIDE, PieceSet, from_ink

FANCIFUL = 0.3
"""The share of sets in which one role is drawn as some other thing, such as a hat or an animal.

Nothing shows which role it is, so these teach a model to doubt shapes that it does not know.
"""


def _turned_pawns(dice: Dice) -> list[Array]:
    """A white and a black pawn off the lathe: a ball, a collar, a stem and a stepped foot."""
    top = dice.uniform(16, 32)
    ball = dice.uniform(8, 14)
    foot = dice.uniform(20, 33)
    neck = top + 1.9 * ball
    collar = ball * dice.uniform(1, 1.8)
    stem = dice.uniform(4, 9)
    step = dice.uniform(6, 13)
    rings = [
        (stem, neck),
        (collar, neck + 3),
        (collar, neck + dice.uniform(5, 10)),
        (stem, neck + 11),
    ]
    rings += [(stem * dice.uniform(1, 1.9), 100 - 2 * step), (foot * 0.7, 108 - 1.7 * step)]
    rings += [(foot * dice.uniform(0.7, 1), 110 - step), (foot, 113 - step), (foot, 113)]
    outline = np.array(
        [(64 + r, y) for r, y in rings] + [(64 - r, y) for r, y in rings[::-1]], np.int32
    )
    line = dice.randint(2, 3)
    lined = dice.sample(rings[1:-1], dice.randint(1, 5))
    pawns = []
    for fill in (255, 0):
        square = np.full((128, 128), 255, np.uint8)
        head = ((64, int(top + ball)), int(ball))
        cv2.fillPoly(square, [outline], fill)
        cv2.polylines(square, [outline], True, 0, line)
        for r, y in lined:
            cv2.line(
                square, (int(66 - r), int(y)), (int(62 + r), int(y)), 255 - fill, 1 + fill // 255
            )
        cv2.circle(square, *head, fill, -1)
        cv2.circle(square, *head, 0, line)
        pawns.append(from_ink(to_floats(square)))
    return pawns


@cache
def _pawn_stock() -> list[list[Array]]:
    return [_turned_pawns(Dice(seed)) for seed in range(300)]


@cache
def _bends() -> list[Array]:
    dice = Dice(0)
    grains = [dice.uniform(14, 40) for _ in range(300)]
    return [np.dstack([dice.clouds(SIDE, SIDE, grain) for _ in "xy"]) for grain in grains]


@cache
def _pictographs() -> list[str]:
    """Symbola's faces, animals, plants and things, without those that are chess pieces."""
    known = typefaces.characters(typefaces.faces("Symbola")[0])
    like_pieces = "🐎🐴🎠🏇🦄👑🏰"
    return [s for s in map(chr, range(0x1F32D, 0x1F52F)) if s in known and s not in like_pieces]


@cache
def _emblem(symbol: str) -> tuple[Array, Array]:
    """A white and a black piece in the shape of a pictograph."""
    ink = typefaces.printed(symbol, typefaces.faces("Symbola")[0], 110)
    ink = resize(ink, np.clip(100 * ink.shape[1] / len(ink), 60, 100), 100)
    square = flat(128, 128, 1)
    stamp(square, cv2.dilate(ink, np.ones((2, 2), np.uint8)), 64 - ink.shape[1] / 2, 16, 0)
    white = from_ink(square)
    tone, body = cv2.split(white)
    lines = (body - tone) * cv2.erode(body, np.ones((7, 7), np.uint8))
    return white, np.dstack([lines if lines.mean() < 0.4 * body.mean() else lines * 0, body])


def _parent(dice: Dice, sets: list[PieceSet], in_print: bool, designed: float) -> list[Array]:
    """The glyphs of a known set or, with the probability `designed`, of a new design."""
    if dice.chance(designed):
        return staunton.any_design(dice).glyphs
    suited = [s for s in sets if s.is_font == in_print]
    return dice.choice(suited if suited and dice.chance(0.75) else sets).glyphs


def _warped(dice: Dice, glyphs: list[Array], wildness: float) -> list[Array]:
    """The glyphs in other proportions. Both colours of a role change alike."""
    size = dice.uniform(0.78, 1.12)
    narrow = 1 + dice.around(0.16 * wildness)
    bend = dice.uniform(0, 1.7)
    waist = dice.around(4 * wildness)
    steps = np.arange(SIDE, dtype=np.float32) - 31.5
    warped = list(glyphs)
    face_each_other = dice.chance(0.1)
    for role in range(6):
        own = size * dice.uniform(0.9, 1.06)
        taper = 1 + steps[:, None] * dice.around(0.005 * wildness)
        across = steps * taper / (own * narrow) * (-1 if dice.chance(0.2) else 1)
        down = steps / own + waist * np.cos(steps * 0.05)
        where = np.dstack([across, np.broadcast_to(down[:, None], across.shape)]) + 31.5
        where = where + dice.choice(_bends()) * bend
        for index in (role, role + 6):
            warped[index] = remap(glyphs[index], where)
    if face_each_other:
        warped[10] = warped[10][:, ::-1]
    return warped


def breed(dice: Dice, sets: list[PieceSet], in_print: bool, held_out: bool) -> list[Array]:
    """A new set: one parent's glyphs, crossed with others, refinished and bent."""
    designed = 0 if held_out else 0.08 if in_print else 0.3
    glyphs = list(_parent(dice, sets, in_print, designed))
    if dice.chance(0.2):
        other = _parent(dice, sets, in_print, designed)
        cut = dice.randint(42, 52)
        glyphs = [np.vstack([a[:cut], b[cut:]]) for a, b in zip(glyphs, other, strict=True)]
    if dice.chance(0.2 if in_print else 0.1):
        glyphs[5], glyphs[11] = dice.choice(_pawn_stock())
    if not held_out and dice.chance(FANCIFUL / 2 if in_print else FANCIFUL):
        role = dice.choice([0, 1, 2, 3, 3, 3, 4, 5])
        glyphs[role], glyphs[role + 6] = _emblem(dice.choice(_pictographs()))
    if in_print and dice.chance(0.5):
        glyphs = finishes.emboldened(dice, glyphs)
    if dice.chance(0.08 if in_print else 0.72):
        for role in dice.sample(range(6), dice.choice([0, 0, 1, 2])):
            glyphs[role] = _parent(dice, sets, in_print, designed / 2)[role]
        glyphs = finishes.refinished(dice, glyphs)
    if in_print and dice.chance(0.2):
        glyphs[6:] = [finishes.engraved(dice, glyphs[role + 6], glyphs[role]) for role in range(6)]
    glyphs = _warped(dice, glyphs, 1 if in_print else 1.5)
    return finishes.pixelated(dice, glyphs) if not in_print and dice.chance(0.06) else glyphs


def raised(dice: Dice, sets: list[PieceSet], held_out: bool) -> list[Array]:
    """A set as if seen from a little above, so that its rings and its foot curve downwards."""
    glyphs = finishes.refinished(dice, _parent(dice, sets, False, 0 if held_out else 0.8))
    x, y = np.meshgrid(*[np.arange(SIDE, dtype=np.float32)] * 2)
    sag = dice.uniform(0.005, 0.016) * (x - 31.5) ** 2 * (y / SIDE)
    return [cv2.remap(glyph, x, y + sag, cv2.INTER_LINEAR) for glyph in glyphs]
