"""The type of chess books: families of text faces, their glyphs, and figurines."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw

from . import piece_sets, typefaces
from .common import Array, Dice, resize, to_bytes
from .prose import FIGURINES

CAPITAL = 28
"""The height of a capital, in pixels."""
BOX, LEFT, BASELINE = (60, 72), 8, 44
"""The height and width of a glyph's mask, and its origin."""

HELD_OUT = ["texgyrebonum", "Caladea", "PTF", "Carlito"]
USUAL = ["texgyretermes", "LiberationSerif", "NimbusRoman", "texgyreheros-", "LiberationSans"]
USUAL += ["texgyreschola", "texgyrepagella", "cmun(rm|bx.t|ti|bi)", "texgyreheroscn", "CharisSIL"]
USUAL += ["OldStandard", "NotoSerif-"]
"""Times, Helvetica, Century and their like, in which most chess books are set."""
USUAL_WEIGHT = 4
OTHERS = """
    AccanthisADFStd- AveriaSerif BaskervaldADF BerenisADFPro- C059 Cabin- Cardo Century- ClearSans
    ComicNeue Compagnon-(Roman|Light) Courier.Prime(?!.(Code|Sans)) cmun(ss\\.|sx|si) cmunt[tbx]
    cmuno DejaVuSans[.-] DejaVuSansCond DejaVuSansMono DejaVuSerif[.-] DejaVuSerifCond
    EBGaramond(08|12-[RI]) Fanwood FreeMono FreeSans FreeSerif GFSArtemisia GFSDidot GFSNeohellenic
    GNUTypewriter GilliusADF- Go-(?!Small) GoudyBook Inconsolata Inter- JunicodeTwoBeta-(Reg|Bo|It)
    LiberationMono LinBiolinum_R LinLibertine_R(?!Z) LindenHill NimbusMonoPS NimbusSansNarrow
    NotoSans- OpenSans-(?!Cond) Oxygen-Sans P052 PTM PTN PTS Quattrocento Roboto- RobotoCondensed
    RobotoSlab RomandeADFStd texgyreadventor texgyrecursor TribunADF UniversalisADF Vollkorn Yrsa
""".split()
"""Each is a pattern for the file names of one family."""
NEITHER_PLAIN_NOR_BOLD = "Thin|ExtraLight|Medium|Semi[Bb]old|Black"
FALLBACKS = r"DejaVuSans\.|FreeSerif\.|Symbola"


@dataclass(frozen=True)
class Face:
    file: Path
    bold: bool
    italic: bool


@dataclass(frozen=True)
class Glyph:
    mask: Array
    """Bytes, in the shape of `BOX`."""
    advance: float


def _family(pattern: str) -> list[Face]:
    family = []
    for file in typefaces.faces(pattern):
        style = typefaces.font(file, 40).getname()[1] or ""
        if not re.search(NEITHER_PLAIN_NOR_BOLD, file.name):
            bold = re.search("Bold|Heavy|Demi", style + file.name)
            family.append(Face(file, bool(bold), bool(re.search("Ital|Obli", style))))
    return family


@cache
def families(held_out: bool, letter: str) -> list[list[Face]]:
    """The faces that have `letter`, by family."""
    patterns = HELD_OUT if held_out else USUAL * USUAL_WEIGHT + OTHERS
    by_pattern = {pattern: _family(pattern) for pattern in set(patterns)}
    able = ([f for f in by_pattern[p] if letter in typefaces.characters(f.file)] for p in patterns)
    return [family for family in able if family]


def member(dice: Dice, family: list[Face], bold: bool, italic: bool) -> Face:
    """The face of a family that is nearest to a style."""
    misses = [2 * (face.bold != bold) + (face.italic != italic) for face in family]
    return dice.choice([f for f, miss in zip(family, misses, strict=True) if miss == min(misses)])


@cache
def _size(file: Path) -> int:
    return round(100 * CAPITAL / -typefaces.font(file, 100).getbbox("H", anchor="ls")[1])


@cache
def glyph(file: Path, symbol: str) -> Glyph:
    """A character of a face, or of a symbol font if the face lacks it."""
    able = (f for f in [file, *typefaces.faces(FALLBACKS)] if symbol in typefaces.characters(f))
    file = next(able, file)
    sheet = Image.new("L", BOX[::-1])
    font = typefaces.font(file, _size(file))
    ImageDraw.Draw(sheet).text((LEFT, BASELINE), symbol, 255, font, "ls")
    return Glyph(np.asarray(sheet), font.getlength(symbol))


@cache
def old_style_digit(file: Path, digit: str) -> Glyph:
    """A digit as old-style figures have it: 0, 1 and 2 are short, and 3, 4, 5, 7 and 9 hang."""
    lining = glyph(file, digit)
    is_old_style_already = cv2.boundingRect(glyph(file, "0").mask)[3] < 0.85 * CAPITAL
    if digit in "68" or is_old_style_already:
        return lining
    scale, drop = (0.74, 0.26 * BASELINE) if digit in "012" else (1, 0.26 * CAPITAL)
    mask = cv2.warpAffine(lining.mask, np.array([[1, 0, 0], [0, scale, drop]]), BOX[::-1])
    return Glyph(mask, lining.advance)


def _cropped(ink: Array) -> Array:
    x, y, width, height = cv2.boundingRect((ink > 0.2).astype(np.uint8))
    return resize(ink[y : y + height, x : x + width], 64 * width / height, 64)


@cache
def _figurine_sets(material: Path) -> list[list[Array]]:
    """Ten masks each: the white figurines, and the black ones or else the white again."""
    sets = []
    for face in sorted(material.glob("chess-fonts/figurine/*")):
        symbols = "¢£¶•§" if face.name.startswith("figurinesymbol") else "KQRBN"
        sets += [[_cropped(typefaces.printed(s, face, 80)) for s in symbols] * 2] * 6
    for pieces in piece_sets.piece_sets(material, False):
        if pieces.is_font:
            inks = [_cropped(glyph[..., 1] - glyph[..., 0]) for glyph in pieces.glyphs]
            sets.append(inks[:5] + inks[6:11])
    return sets


def figurines(dice: Dice, material: Path) -> dict[str, Glyph]:
    """The figurines of one book."""
    masks = dice.choice(_figurine_sets(material))
    height = dice.uniform(28, 40)
    black_share = dice.choice([0, 0, 0, 0, 0.3, 1])
    width = dice.uniform(0.8, 1.15)
    bottom = BASELINE + dice.randint(0, 5)
    bearing = dice.randint(0, 4)
    weight = dice.scale(1, 2)
    chosen = {}
    for role, symbol in enumerate(FIGURINES):
        ink = masks[role + 5 * dice.chance(black_share)]
        ink = resize(ink, min(52, height * width * ink.shape[1] / len(ink)), height)
        mask = np.zeros(BOX, np.uint8)
        left = LEFT + bearing
        mask[bottom - len(ink) : bottom, left : left + ink.shape[1]] = to_bytes(ink * weight)
        chosen[symbol] = Glyph(mask, ink.shape[1] + 2 * bearing + 1)
    return chosen
