"""Piece sets from diagram fonts and screen themes, and new sets bred from them."""

import io
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import resvg_py
from PIL import Image
from scipy.ndimage import binary_fill_holes

from . import typefaces
from .common import Array, Dice, blur, flat, resize, stamp, to_floats

ORDER = "KQRBNPkqrbnp"
EMPTY = 12
SIDE = 64
HELD_OUT = {"condal", "lucena", "jiutepec", "kosal", "fantasy", "dmuysi"}
"""Kept out of training, both as fonts and as screen sets, to measure accuracy on unseen ones."""
COMMON = {"alphadia", "cases", "companion", "leipzig", "merida", "regular", "skaknew", "usual"}
COMMON |= {"smart", "kingdom", "cburnett", "chessnut", "mpchess", "xboard"}
"""The classic designs, of which most books and sites use a relative. They count four times."""


@dataclass(frozen=True)
class PieceSet:
    """Twelve glyphs in `ORDER`, each `SIDE` pixels square with two planes: tone and opacity."""

    glyphs: list[Array]
    is_font: bool
    hatched: list[Array] | None = None
    """A font's own thirteen dark squares."""


def _from_ink(tone: Array) -> Array:
    """A glyph from black ink on white: whatever the outline encloses is opaque."""
    closed = cv2.morphologyEx(
        np.pad(tone < 0.6, 8).astype(np.uint8), cv2.MORPH_CLOSE, np.ones((7, 7), np.uint8)
    )
    body = binary_fill_holes(closed)[8:-8, 8:-8].astype(np.float32)
    return resize(np.dstack([np.where(body > 0, tone, 0), body]), SIDE, SIDE)


def _font(atlas: Path) -> PieceSet:
    sheet = to_floats(np.asarray(Image.open(atlas).convert("L")))
    light, dark = (np.hsplit(row, 13) for row in np.vsplit(sheet, 2))
    return PieceSet([_from_ink(square) for square in light[:12]], True, dark)


def _unicode(face: Path) -> PieceSet:
    glyphs = []
    for symbol in "♔♕♖♗♘♙♚♛♜♝♞♟":
        ink = typefaces.printed(symbol, face, 140)
        factor = (90 if symbol in "♙♟" else 106) / max(ink.shape)
        ink, square = resize(ink, ink.shape[1] * factor, len(ink) * factor), flat(128, 128, 1)
        stamp(square, ink, 64 - ink.shape[1] / 2, 117 - len(ink), 0)
        glyphs.append(_from_ink(square))
    return PieceSet(glyphs, True)


def theme(folder: Path) -> PieceSet:
    glyphs = []
    for piece in ORDER:
        file = next(folder.glob(f"{'w' if piece.isupper() else 'b'}{piece.upper()}.*"))
        data = file.read_bytes()
        if file.suffix == ".svg":
            data = bytes(resvg_py.svg_to_bytes(svg_path=str(file), width=128, height=128, dpi=96))
        planes = to_floats(np.array(Image.open(io.BytesIO(data)).convert("RGBA").convert("LA")))
        planes[..., 0] *= planes[..., 1]
        glyphs.append(resize(planes, SIDE, SIDE))
    return PieceSet(glyphs, False)


@cache
def piece_sets(material: Path, held_out: bool) -> list[PieceSet]:
    """The sets for training, or those kept out of it. Tone is premultiplied by opacity."""
    atlases = sorted((material / "chess-fonts" / "atlas").glob("*.png"))
    themes = sorted(path for path in (material / "pieces").iterdir() if path.is_dir())
    sets = []
    for path in atlases + themes:
        if (path.stem in HELD_OUT) == held_out:
            sets += [theme(path) if path.is_dir() else _font(path)] * (
                1 + 3 * (path.stem in COMMON)
            )
    if not held_out:
        symbol_faces = typefaces.faces(r"DejaVuSans\.|FreeSerif\.ttf|Symbola|NotoSansSymbols2")
        sets += map(_unicode, symbol_faces)
    return sets


def _restyled(dice: Dice, glyphs: list[Array]) -> list[Array]:
    """The same shapes, filled, outlined and shaded as a screen theme or a woodcut might be."""
    rim = dice.choice([3, 3, 5, 5, 7])
    shape = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (rim, rim))
    detail, relief = dice.choice([0, 0.3, 0.7, 1]), dice.choice([0, dice.uniform(0, 0.5)])
    light = dice.uniform(0.62, 1)
    fills = light, dice.uniform(0, light - 0.45)
    edges = dice.uniform(0, 0.35), dice.choice([0, 0, 0.1, 0.15, dice.random()])
    gleam = dice.choice([0, 0.2, 0.5, 0.9])
    shift = dice.choice([(0, 4), (0, -4), (3, 3), (4, 0)])
    styled = []
    for index in range(12):
        colour, (tone, body) = index // 6, cv2.split(glyphs[index % 6])
        inside = cv2.erode(body, shape)
        lines = np.clip(body - tone, 0, 1) * detail
        fill = fills[colour] + lines * ((gleam if colour else edges[0]) - fills[colour])
        soft = blur(body, 3)
        fill = np.clip(fill + (soft - np.roll(soft, shift, (0, 1))) * relief, 0, 1)
        styled.append(np.dstack([inside * fill + (body - inside) * edges[colour], body]))
    return styled


def _engraved(dice: Dice, black: Array, white: Array) -> Array:
    """A black piece as a woodcut shows it: streaked with light, or with its twin's inner lines."""
    tone, body = cv2.split(black)
    inside = cv2.erode(body, np.ones((5, 5), np.uint8))
    if dice.chance(0.8):
        streaks = resize(dice.noise(dice.randint(6, 30), dice.randint(12, 32)), SIDE, SIDE)
        gleam = np.clip(streaks - 0.4, 0, 0.7)
    else:
        gleam = np.clip(white[..., 1] - white[..., 0], 0, 0.5)
    return np.dstack([np.maximum(tone, gleam * inside), body])


def _emboldened(dice: Dice, glyph: Array) -> Array:
    """A white piece whose lines have swollen, as the crown of a queen does on cheap paper."""
    tone, body = cv2.split(glyph)
    swollen = cv2.erode(tone, np.ones((2, dice.randint(2, 3)), np.uint8))
    return np.dstack([tone + (swollen - tone) * dice.uniform(0.4, 1), body])


def _turned_pawns(dice: Dice) -> list[Array]:
    """A white and a black pawn off the lathe: a ball, a collar, a stem and a stepped foot."""
    top, ball, foot = dice.uniform(16, 32), dice.uniform(8, 14), dice.uniform(20, 33)
    neck = top + 1.9 * ball
    collar, stem, step = ball * dice.uniform(1, 1.8), dice.uniform(4, 9), dice.uniform(6, 13)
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
    line, lined = dice.randint(2, 3), dice.sample(rings[1:-1], dice.randint(1, 5))
    pawns = []
    for fill in (255, 0):
        square, head = np.full((128, 128), 255, np.uint8), ((64, int(top + ball)), int(ball))
        cv2.fillPoly(square, [outline], fill)
        cv2.polylines(square, [outline], True, 0, line)
        for r, y in lined:
            cv2.line(
                square, (int(66 - r), int(y)), (int(62 + r), int(y)), 255 - fill, 1 + fill // 255
            )
        cv2.circle(square, *head, fill, -1)
        cv2.circle(square, *head, 0, line)
        pawns.append(_from_ink(to_floats(square)))
    return pawns


@cache
def _pawn_stock() -> list[list[Array]]:
    return [_turned_pawns(Dice(seed)) for seed in range(300)]


@cache
def _bends() -> list[Array]:
    dice = Dice(0)
    grains = [dice.uniform(14, 40) for _ in range(300)]
    return [np.dstack([dice.clouds(SIDE, SIDE, grain) for _ in "xy"]) for grain in grains]


def breed(dice: Dice, sets: list[PieceSet], in_print: bool) -> list[Array]:
    """A new set: one parent's glyphs, restyled, bent, and with some bases from another parent."""
    parents = [s for s in sets if s.is_font == in_print] if dice.chance(0.75) else sets
    glyphs = dice.choice(parents).glyphs
    if dice.chance(0.2):
        other, cut = dice.choice(parents).glyphs, dice.randint(42, 52)
        glyphs = [np.vstack([a[:cut], b[cut:]]) for a, b in zip(glyphs, other, strict=True)]
    if dice.chance(0.15):
        white, black = dice.choice(_pawn_stock())
        glyphs = [*glyphs[:5], white, *glyphs[6:11], black]
    if in_print and dice.chance(0.3):
        glyphs = [_emboldened(dice, glyph) for glyph in glyphs[:6]] + glyphs[6:]
    if dice.chance(0.12 if in_print else 0.4):
        glyphs = _restyled(dice, glyphs)
    if in_print and dice.chance(0.2):
        glyphs = glyphs[:6] + [
            _engraved(dice, *pair) for pair in zip(glyphs[6:], glyphs, strict=False)
        ]
    size, narrow, bend = dice.uniform(0.76, 1.1), dice.uniform(0.82, 1.12), dice.uniform(0, 1.7)
    waist = dice.around(4)
    steps = np.arange(SIDE, dtype=np.float32) - 31.5
    bred = list(glyphs)
    for role in range(6):
        own = size * dice.uniform(0.9, 1.06)
        taper = 1 + steps[:, None] * dice.around(0.005)
        across = steps * taper / (own * narrow) * (-1 if dice.chance(0.2) else 1)
        down = steps / own + waist * np.cos(steps * 0.05)
        where = np.dstack([across, np.broadcast_to(down[:, None], across.shape)]) + 31.5
        where = where + dice.choice(_bends()) * bend
        for index in (role, role + 6):
            bred[index] = cv2.remap(glyphs[index], where, np.empty(0), cv2.INTER_LINEAR)
    return bred
