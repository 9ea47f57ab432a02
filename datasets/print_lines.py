"""Samples for the print reader: lines of chess books in many faces, languages and conditions."""

import re
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw

from . import degrade, scribbles, typefaces
from .common import Array, Dice, flat, resize, stamp, to_bytes, to_floats
from .forms import LABELS

HEIGHT, WIDTH, STRIDE = 32, 256, 4
BASELINE = 23
"""With capitals about 16 pixels tall, as in `src/read/book/lines.rs`."""
SIZE = 40
FIGURINES = "♔♕♖♗♘"
HELD_OUT = r"texgyrebonum|Caladea|PTF|Carlito"
CHESS_WORDS = (
    "White Black to move play and wins resigns mate in the of a is with after if then Game Diagram"
    " Solutions draw threatens better Opening Defence Gambit Variation Weiß Schwarz am Zug"
).split() + LABELS


@cache
def _families(held_out: bool) -> list[tuple[Path, bool]]:
    """Faces, and whether each is bold. Book faces count twice."""
    faces = [
        f for f in typefaces.faces(typefaces.PRINT) if bool(re.match(HELD_OUT, f.name)) == held_out
    ]
    faces += [
        f for f in faces if re.match(r"cmun(rm|bx)|Old|Century|texgyre(term|schola|pag)", f.name)
    ] * 2
    styles = (typefaces.font(face, SIZE).getname()[1] or "" for face in faces)
    return [(f, bool(re.search("Bold|Heavy", s))) for f, s in zip(faces, styles, strict=True)]


@cache
def _russian() -> list[str]:
    files = sorted(Path("/usr/share/games/fortunes/ru").glob("*.u8"))[:20]
    return re.findall("[А-я]{1,11}", " ".join(file.read_text("utf-8", "ignore") for file in files))


@cache
def _glyph(face: Path, symbol: str) -> tuple[Array, float]:
    """A mask whose origin is at (8, 44), and the advance."""
    sheet, font = Image.new("L", (64, 60)), typefaces.font(face, SIZE)
    ImageDraw.Draw(sheet).text((8, 44), symbol, 255, font, "ls")
    return np.asarray(sheet), font.getlength(symbol)


@cache
def _figurines(material: Path) -> list[list[Array]]:
    sets = [
        [
            typefaces.printed(symbol, face, 80)
            for symbol in (FIGURINES if "♔" in typefaces.characters(face) else "KQRBN")
        ]
        for face in sorted((material / "chess-fonts" / "figurine").iterdir()) * 5
    ]
    for atlas in sorted((material / "chess-fonts" / "atlas").glob("*.png")):
        squares = np.hsplit(255 - np.asarray(Image.open(atlas).convert("L"))[:128], 13)
        for first in (0, 6)[: 1 + len(sets) % 2]:
            bounds = [(s, cv2.boundingRect(s.copy())) for s in squares[first : first + 5]]
            sets.append([to_floats(s[y : y + h, x : x + w]) for s, (x, y, w, h) in bounds])
    return sets


def _move(dice: Dice, style: str) -> str:
    if style == "descriptive":
        text = scribbles.descriptive(dice).replace("-", dice.choice(["-", "—", "—", " - ", " to "]))
        text = re.sub(r"(?<=[A-Zt])(?=[A-Z\d])", dice.choice(["", "", " "]), text)
        return dice.choice([text] * 12 + ["Castles", text + " ch", text[:-1] + " sq"])
    while re.search("[Α-ω]", text := scribbles.move(dice)):  # the print alphabet has no Greek
        pass
    if style == "figurine":
        text = re.sub("^[A-ZА-Я]|(?<==)[A-Z]", dice.choice(FIGURINES), text)
    if dice.chance(0.12):
        text += dice.choice(
            ["!", "?", "!?", "?!", "!!", "??", ",", ".", ";", ")", "±", "∓", "⩲", "⩱", "∞", "†"]
        )
    return text.replace("x", dice.choice("xx×")).replace("-", dice.choice("-–"))


def _word(dice: Dice, language: str) -> str:
    if dice.chance(0.08):
        return dice.choice(
            [str(int(dice.scale(1, 2100)))] * 6
            + ["1-0", "0–1", "½-½", "—", "*", "&", "1/2", "...", "5%"]
        )
    words = _russian() if language == "russian" else typefaces.words(language)
    word = dice.choice(CHESS_WORDS if dice.chance(0.2) and language != "russian" else words)
    word = word[: dice.randint(1, 14)]
    word = dice.choices([word, word.capitalize(), word.upper()], [14, 4, 1])[0]
    return dice.choice(
        ["{}"] * 30
        + ["{},", "{}."] * 4
        + ["{}:", "{};", "({}", "{})", "{}’s", "“{}”", "{}-", "[{}]"]
    ).format(word)


def _runs(dice: Dice) -> list[str]:
    """The line as stretches of moves and of prose, which may differ in face."""
    style = dice.choices(["letters", "figurine", "descriptive"], [4, 4, 2])[0]
    language = dice.choices(
        ["american-english", "ngerman", "french", "spanish", "russian"], [6, 1, 1, 1, 2]
    )[0]
    dots, runs = dice.choice([".", ". ", ". ", " "]), []
    for _ in range(8):
        if dice.chance(0.55):
            number = f"{dice.choice(['', '', '', '('])}{int(dice.scale(1, 120))}"
            lead = dice.choice(
                [number + dots] * 4 + [number + dice.choice(["...", "... ", ". . . ", " ... "]), ""]
            )
            runs.append(lead + " ".join(_move(dice, style) for _ in range(dice.randint(1, 2))))
        else:
            runs.append(" ".join(_word(dice, language) for _ in range(dice.randint(1, 3))))
    return runs


def _typeset(dice: Dice, material: Path, held_out: bool, width: int) -> tuple[Array, str, Array]:
    """The ink of a line, its text, and for each column whether it is bold (-1: no ink)."""
    ink, weight, text = np.zeros((60, width + 80), np.uint8), flat(1, width, -1), ""
    face, bold = dice.choice(_families(held_out))
    figurines, figurine_size = dice.choice(_figurines(material)), dice.uniform(29, 39)
    x, tracking, space = dice.uniform(0, 25), dice.uniform(-1, 2.2), dice.uniform(9, 24)
    end = width * min(1, dice.uniform(0.2, 5)) - 8
    for run in _runs(dice):
        if dice.chance(0.3):
            face, bold = dice.choice(_families(held_out))
        for symbol in run + " ":
            if symbol == " ":
                x, text = x + space * dice.choice([1] * 12 + [4]), text + " "
                continue
            if symbol in FIGURINES:
                shape = figurines[FIGURINES.index(symbol)]
                shape = resize(
                    shape, min(50, figurine_size * shape.shape[1] / len(shape)), figurine_size
                )
                mask, advance = np.zeros((60, 64), np.uint8), shape.shape[1] + 3.0
                mask[46 - len(shape) : 46, 9 : 9 + shape.shape[1]] = to_bytes(shape)
            elif symbol in typefaces.characters(face):
                mask, advance = _glyph(face, symbol)
            elif symbol in "±∓⩲⩱∞†":
                mask, advance = _glyph(typefaces.faces("Symbola")[0], symbol)
            else:
                continue
            if x + advance > end:
                return to_floats(ink[:, :width]), " ".join(text.split()), weight
            under = ink[:, int(x) : int(x) + 64]
            np.maximum(under, mask, out=under)
            weight[0, int(x) + 8 : int(x + advance) + 9] = bold
            x, text = x + advance + tracking, text + symbol
    return to_floats(ink[:, :width]), " ".join(text.split()), weight


def sample(dice: Dice, material: Path, held_out: bool = False) -> tuple[Array, str, Array]:
    """A line, its text, and the weight of its type at each frame."""
    height = int(HEIGHT * dice.uniform(1.45, 2.05))
    width = int(WIDTH * height / HEIGHT / dice.uniform(0.85, 1.35))
    ink, text, weight = _typeset(dice, material, held_out, width)
    page, top = flat(height, width, 1), height * (BASELINE + dice.gauss(0, 1)) / HEIGHT - 44
    stamp(page, ink, 0, top, 0)
    leading = dice.uniform(40, 56)
    for step in (-leading, leading):
        if dice.chance(0.6):
            stamp(page, ink[:, ::-1], dice.around(30), top + step, 0)
    if dice.chance(0.1):
        page[dice.choice([1, 3, height - 4, height - 8]) :][:2] = 0
    if dice.chance(0.3):
        tilt = np.array([[1, dice.gauss(0, 0.03), 0], [dice.gauss(0, 0.005), 1, 0]])
        page = cv2.warpAffine(page, tilt, (width, height), borderValue=1)
    if dice.chance(0.75):
        page = degrade.press(dice, page, dice.uniform(1.2, 2.4))
    page = resize(page, WIDTH, HEIGHT)
    if dice.chance(0.7):
        page = degrade.sensor(dice, degrade.light(dice, page) if dice.chance(0.4) else page, 0.42)
    return (
        to_bytes(page),
        text,
        cv2.resize(weight, (WIDTH // STRIDE, 1), interpolation=cv2.INTER_NEAREST)[0],
    )
