"""Gives the shapes of a set a new surface: paint, wood, marble, metal, glass, neon or pixels.

The six shapes of a set are worked on side by side, as one strip.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from .common import Array, Dice, blur, resize
from .glyphs import SIDE

LEAST_CONTRAST = 0.17
"""How much lighter White's paint is than Black's, at least. Red and green differ by about 0.2."""
FINISHES = {"flat": 6, "gradient": 3, "lit": 7, "metal": 3, "glass": 2, "neon": 1}


@dataclass(frozen=True)
class _Surface:
    """What both colours of a set share."""

    body: Array
    inside: Array
    """The body without its outline."""
    lines: Array
    shade: Array
    """Light and shadow, around zero."""
    gleam: Array
    """Highlights, from 0 to 1."""


def _disc(width: int) -> Array:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (width, width))


def _turned_relief(solid: Array) -> Array:
    """The depth of the solid that each row of the outline would sweep on a lathe."""
    columns = np.arange(solid.shape[1], dtype=np.float32)
    left = np.maximum.accumulate(np.where(solid, 0, columns), 1)
    right = np.minimum.accumulate(np.where(solid, columns[-1], columns)[:, ::-1], 1)[:, ::-1]
    return np.sqrt((columns - left) * (right - columns))


def _normals(dice: Dice, body: Array, lines: Array) -> tuple[Array, Array]:
    """The x and y of the surface normal, for a turned, inflated or bevelled body."""
    solid = body > 0.5
    if dice.chance(0.55):
        depth = _turned_relief(solid)
    else:
        distance = cv2.distanceTransform(solid.astype(np.uint8), cv2.DIST_L2, 3)
        depth = np.sqrt(distance * 9) if dice.chance(0.6) else np.minimum(distance, 3)
    depth = blur(depth - lines * dice.uniform(0, 2), 0.8)
    across, down = (cv2.Sobel(depth, -1, *axis, scale=-1 / 8) for axis in ((1, 0), (0, 1)))
    length = np.sqrt(across * across + down * down + 1)
    return across / length, down / length


def _lighting(dice: Dice, finish: str, body: Array, lines: Array) -> tuple[Array, Array]:
    """The shade and the gleam of a finish."""
    nothing = np.zeros_like(body)
    if finish in ("flat", "neon"):
        if dice.chance(0.6):
            return nothing, nothing
        shifted = np.roll(body, (dice.randint(-2, 2), dice.choice([-9, -6, -4, 4, 6, 9])), (0, 1))
        return (shifted - 1) * dice.uniform(0.08, 0.3), nothing
    if finish == "gradient":
        ramp = np.linspace(-1, 1, SIDE, dtype=np.float32)
        return ramp[:, None] * dice.around(0.3) + np.tile(ramp, 6) * dice.around(0.4), nothing
    across, down = _normals(dice, body, lines)
    x, y = dice.around(0.7), dice.uniform(-0.7, 0.1)
    spot = np.exp(((across - x * 0.7) ** 2 + (down - y * 0.7) ** 2) * -dice.scale(5, 40))
    gleam = spot * dice.uniform(0.2 if finish != "lit" else 0, 0.95)
    slope = across * across + down * down
    if finish == "lit":
        shade = (across * x + down * y) * dice.uniform(0.1, 0.55)
        return shade - slope * dice.uniform(0, 0.4), gleam
    if finish == "glass":
        return (slope - 0.3) * dice.around(0.6), gleam
    bands = np.sin(across * dice.uniform(2, 8) + down * dice.around(5) + dice.around(3))
    return bands * dice.uniform(0.12, 0.38), gleam


def _pattern(dice: Dice, height: int, width: int) -> Array:
    """Wood grain, marble, spots or stripes, around zero."""
    grain = resize(dice.noise(dice.randint(3, 30), dice.randint(20, 200)), width, height)
    if dice.chance(0.3):
        return np.clip(grain * 4 - 2, 0, 1) * dice.around(0.4)
    return grain * dice.uniform(0.02, 0.1)


def _surface(dice: Dice, finish: str, white: list[Array]) -> _Surface:
    tone, body = cv2.split(np.hstack(white))
    paint = float(np.quantile(tone[::3, ::3][body[::3, ::3] > 0.5], 0.8)) + 0.01
    lines = np.clip(body - tone / paint, 0, 1)
    if dice.chance(0.6):  # take away the parent's own outline
        lines *= cv2.erode(body, _disc(5))
    lines *= dice.choice([0, 0.3, 0.6, 1, 1])
    if dice.chance(0.25):
        body = cv2.dilate(body, _disc(dice.choice([3, 3, 5])))
    if dice.chance(0.15):
        body = np.clip((blur(body, dice.uniform(0.8, 1.5)) - 0.42) * 5 + 0.5, 0, 1)
    rim = dice.choice([1, 3, 3, 3, 5, 5, 7] if finish == "flat" else [1, 1, 3, 3, 5])
    inside = cv2.erode(body, _disc(3 if finish == "neon" else rim))
    shade, gleam = _lighting(dice, finish, body, lines)
    if dice.chance(0.25):
        shade = shade + _pattern(dice, *body.shape)
    return _Surface(body, inside, lines, shade, gleam)


def _painted(surface: _Surface, fill: float, edge: float, line: float, opacity: float) -> Array:
    """One colour of the set. `opacity` is that of the fill alone."""
    tone = fill + surface.shade * (0.55 + 0.55 * fill)
    tone = tone + surface.lines * (line - tone)
    tone = np.clip(tone + surface.gleam * (1 - tone), 0, 1)
    cover = surface.inside * np.minimum(1, opacity + surface.gleam + surface.lines)
    rim = surface.body - surface.inside
    return np.dstack([cover * tone + rim * edge, cover + rim])


def _backed(strip: Array, backing: Array, tone: float) -> Array:
    """`strip` over a glow or a sticker's border."""
    behind = backing * (1 - strip[..., 1])
    return strip + np.dstack([behind * tone, behind])


def _colours(dice: Dice, finish: str, surface: _Surface) -> list[Array]:
    """The white strip and the black one."""
    light = dice.uniform(0.72, 1) if dice.chance(0.7) else dice.uniform(0.45, 0.8)
    gap = dice.uniform(0.45, light) if dice.chance(0.7) else dice.uniform(LEAST_CONTRAST, 0.45)
    dark = light - gap
    if finish == "neon":
        fill = dice.uniform(0.05, 0.5)
        opacity = dice.uniform(0, 0.9)
        tones = (max(light, 0.8), max(light, 0.8) - dice.uniform(0.25, 0.45))
        glow = blur(surface.body - surface.inside, 2) * dice.uniform(0, 1.5)
        return [_backed(_painted(surface, t * fill, t, t, opacity), glow, t) for t in tones]
    opacity = dice.uniform(0.35, 0.85) if finish == "glass" else 1
    edge = dice.uniform(0, light * 0.6)
    dark_edge = dice.choice([0, edge * 0.5, min(edge, dark), edge, dice.random()])
    dark_line = dice.choice([0, dark_edge, dark + 0.25, dice.uniform(dark, 1)])
    if dice.chance(0.06):
        edge = min(1, light + dice.uniform(0, 0.3))
    strips = [
        _painted(surface, light, edge, edge, opacity),
        _painted(surface, dark, dark_edge, dark_line, opacity),
    ]
    if dice.chance(0.12):
        border = cv2.dilate(surface.body, _disc(dice.choice([3, 5, 7])))
        border = blur(border, dice.uniform(0.3, 2))
        tone = dice.choice([0, 1, dice.random()])
        strips = [_backed(strip, border, tone) for strip in strips]
    return strips


def refinished(dice: Dice, glyphs: list[Array]) -> list[Array]:
    """Twelve glyphs in the shapes of the white ones of `glyphs`."""
    finish = dice.choices(list(FINISHES), list(FINISHES.values()))[0]
    strips = _colours(dice, finish, _surface(dice, finish, glyphs[:6]))
    return [glyph.astype(np.float32) for strip in strips for glyph in np.hsplit(strip, 6)]


def pixelated(dice: Dice, glyphs: list[Array]) -> list[Array]:
    """The glyphs as pixel art, with hard edges and perhaps an outline."""
    cells = dice.randint(14, 26)
    outline = dice.choice([1, 0.4, 0])
    tone, body = cv2.split(resize(np.hstack(glyphs), 12 * cells, cells))
    solid = (body > 0.4).astype(np.float32)
    tone = np.round(tone / np.maximum(body, 0.01) * 6) / 6 * solid
    inside = cv2.erode(solid, _disc(3))
    strip = np.dstack([tone * (inside + (1 - inside) * outline), solid])
    return np.hsplit(cv2.resize(strip, (12 * SIDE, SIDE), interpolation=cv2.INTER_NEAREST), 12)


def engraved(dice: Dice, black: Array, white: Array) -> Array:
    """A black piece as a woodcut shows it: streaked with light, or with its twin's inner lines."""
    tone, body = cv2.split(black)
    inside = cv2.erode(body, np.ones((5, 5), np.uint8))
    if dice.chance(0.8):
        streaks = resize(dice.noise(dice.randint(6, 30), dice.randint(12, 32)), SIDE, SIDE)
        gleam = np.clip(streaks - 0.4, 0, 0.7)
    else:
        gleam = np.clip(white[..., 1] - white[..., 0], 0, 0.5)
    return np.dstack([np.maximum(tone, gleam * inside), body])


def emboldened(dice: Dice, glyphs: list[Array]) -> list[Array]:
    """A set whose ink has spread, as on cheap paper.

    Narrow gaps clog, so that a white queen keeps only a little light in its foot, and the fine
    light lines of the black pieces close.
    """
    tone, body = cv2.split(np.hstack(glyphs))
    swollen = cv2.erode(tone, np.ones((dice.randint(1, 2), dice.randint(2, 3)), np.uint8))
    tone = tone + (swollen - tone) * dice.uniform(0.4, 1)
    gap = np.ones((dice.randint(1, 3), dice.randint(2, 5)), np.uint8)
    clogged = cv2.morphologyEx(tone, cv2.MORPH_OPEN, gap)
    tone = tone + (clogged - tone) * dice.choice([0, dice.random(), 1])
    tone[:, 6 * SIDE :] *= dice.choice([0, 0.5, 1])
    return np.hsplit(np.dstack([tone, body]), 12)
