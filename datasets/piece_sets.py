"""Loads piece sets: diagram fonts and screen themes from the material, and those of Debian."""

import io
from functools import cache
from pathlib import Path

import numpy as np
import resvg_py
from PIL import Image

from . import typefaces
from .common import flat, resize, stamp, to_floats
from .glyphs import ORDER, SIDE, PieceSet, from_ink

HELD_OUT = {"condal", "lucena", "jiutepec", "kosal", "fantasy", "dmuysi"}
"""Kept out of training, both as fonts and as screen sets, to measure accuracy on unseen ones."""
COMMON = {"alphadia", "cases", "companion", "leipzig", "merida", "regular", "skaknew", "usual"}
COMMON |= {"smart", "kingdom", "cburnett", "chessnut", "mpchess", "xboard"}
"""The classic designs, of which most books and sites use a relative."""
COMMON_WEIGHT = 4

PYCHESS = Path("/usr/share/pychess/pieces")
PYCHESS_SETS = ("chessmonk", "freestaunton", "kilfiger", "merida_new")
"""The sets of Debian's optional package `pychess` that the material lacks."""
SYMBOL_FACES = r"DejaVuSans\.|FreeSerif\.ttf|Symbola|NotoSansSymbols2"


def font(atlas: Path) -> PieceSet:
    """A diagram font, from a picture of its thirteen light and thirteen dark squares."""
    sheet = to_floats(np.asarray(Image.open(atlas).convert("L")))
    light, dark = (np.hsplit(row, 13) for row in np.vsplit(sheet, 2))
    return PieceSet([from_ink(square) for square in light[:12]], True, dark)


def symbols(face: Path) -> PieceSet:
    """The chess symbols of a Unicode font."""
    glyphs = []
    for symbol in "♔♕♖♗♘♙♚♛♜♝♞♟":
        ink = typefaces.printed(symbol, face, 140)
        factor = (90 if symbol in "♙♟" else 106) / max(ink.shape)
        ink = resize(ink, ink.shape[1] * factor, len(ink) * factor)
        square = flat(128, 128, 1)
        stamp(square, ink, 64 - ink.shape[1] / 2, 117 - len(ink), 0)
        glyphs.append(from_ink(square))
    return PieceSet(glyphs, True)


def theme_picture(folder: Path, piece: str, side: int) -> Image.Image:
    """One piece of a folder with files such as `wK.svg` or `bn.png`, in colour."""
    name = ("w" if piece.isupper() else "b") + piece.lower()
    file = next(file for file in folder.iterdir() if file.stem.lower() == name)
    if file.suffix != ".svg":
        return Image.open(file).convert("RGBA")
    png = resvg_py.svg_to_bytes(svg_path=str(file), width=side, height=side, dpi=96)
    return Image.open(io.BytesIO(bytes(png))).convert("RGBA")


def theme(folder: Path) -> PieceSet:
    """A screen set."""
    glyphs = []
    for piece in ORDER:
        planes = to_floats(np.array(theme_picture(folder, piece, 128).convert("LA")))
        planes[..., 0] *= planes[..., 1]
        glyphs.append(resize(planes, SIDE, SIDE))
    return PieceSet(glyphs, False)


def sources(material: Path, held_out: bool) -> list[Path]:
    """The font atlases and the theme folders for training, or those kept out of it."""
    atlases = sorted(material.glob("chess-fonts/atlas/*.png"))
    themes = sorted(material.glob("pieces/*/")) + [PYCHESS / name for name in PYCHESS_SETS]
    return [p for p in atlases + themes if p.exists() and (p.stem in HELD_OUT) == held_out]


@cache
def piece_sets(material: Path, held_out: bool) -> list[PieceSet]:
    """The sets for training, or those kept out of it."""
    sets = []
    for path in sources(material, held_out):
        loaded = theme(path) if path.is_dir() else font(path)
        sets += [loaded] * (COMMON_WEIGHT if path.stem in COMMON else 1)
    if not held_out or not sets:
        sets += map(symbols, typefaces.faces(SYMBOL_FACES))
    return sets
