"""Text faces and word lists from Debian's packages (`datasets/packages.txt`)."""

import re
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

from .common import Array, Dice, to_floats

FONT_FOLDERS = (Path("/usr/share/fonts"), Path("/usr/share/texmf/fonts/opentype"))
PRINT = (
    r"DejaVuS|Liberation|Free(Serif|Sans)|cmun(r|b[xi]|ti|ss|sx|tt)|texgyre(?!chorus)(?!.*math)"
    r"|OldStandard|LinLibertine_R|EBGaramond12-(Reg|It)|PT[FSZ]\d|OpenSans-(Regular|Bold|Italic)"
    r"|Carlito|Caladea|Charis|Century|Baskervald|Tribun|RobotoSlab-(Reg|Bold)|NotoS(erif|ans)-"
)
HANDWRITING = (
    r"dkg|Breip|BecauseWe|ComicNeue-(Light|Regular)|DancingScript|Ecolier-court|femkeklaver"
    r"|Humor|Kristi|Rufscript|Delphine|SteveHand|TomsonTalks|Purisa|Chilanka|KleeOne-Reg"
    r"|setofont\.|kiloji\.|YuseiMagic"
)
COPPERPLATE = r"DancingScript|Ecolier-court|KaushanScript|Kristi|texgyrechorus|TypoScript"


@cache
def _installed() -> list[Path]:
    return [file for folder in FONT_FOLDERS for file in folder.rglob("*.[ot]tf")]


@cache
def faces(pattern: str) -> list[Path]:
    """The installed fonts whose file name starts with `pattern`."""
    found = sorted(file for file in _installed() if re.match(pattern, file.name))
    if not found:
        raise FileNotFoundError(f"no font matches {pattern}: install datasets/packages.txt")
    return found


@cache
def characters(face: Path) -> frozenset[str]:
    return frozenset(map(chr, TTFont(face, lazy=True).getBestCmap() or ()))


@lru_cache(maxsize=1000)
def font(face: Path, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(face, size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=20000)
def printed(text: str, face: Path, size: int) -> Array:
    """The ink mask of `text`, cut to its bounds."""
    left, top, right, bottom = font(face, size).getbbox(text)
    sheet = Image.new("L", (int(right - left) + 2, int(bottom - top) + 2))
    ImageDraw.Draw(sheet).text((1 - left, 1 - top), text, 255, font(face, size))
    return to_floats(np.asarray(sheet))


@cache
def words(language: str) -> list[str]:
    """A word list: `american-english`, `ngerman`, `french` or `spanish`."""
    listed = Path("/usr/share/dict", language).read_text("utf-8").split()
    return [word for word in listed if len(word) <= 11 and "'" not in word]


@cache
def proper_names() -> list[str]:
    return [word for word in words("american-english") if word.istitle() and len(word) > 2]


def any_word(dice: Dice) -> str:
    return dice.choice(words("american-english"))


@cache
def _text_lines() -> list[Array]:
    dice = Dice(0)
    texts = (" ".join(any_word(dice) for _ in range(12)) for _ in range(200))
    return [printed(text, dice.choice(faces(PRINT)), 22) for text in texts]


def any_text_line(dice: Dice) -> Array:
    """The mask of a line of print at size 22, for pages on which the words do not matter."""
    return dice.choice(_text_lines())
