"""Samples for the print reader: lines of chess books in many faces, languages and conditions."""

import re
from pathlib import Path

import cv2
import numpy as np

from . import book_type, degrade, prose, typefaces
from .book_type import BOX, CAPITAL, LEFT, Face, Glyph
from .common import Array, Dice, flat, resize, stamp, to_bytes, to_floats

HEIGHT, WIDTH, STRIDE = 32, 256, 4
BASELINE = 23
"""With capitals about 16 pixels tall, as the product cuts a line."""
NO_INK = -1
LIGATURES = {"fi": "ﬁ", "fl": "ﬂ"}


class _Compositor:
    """Sets one line, in the habits of one book."""

    def __init__(self, dice: Dice, material: Path, width: int) -> None:
        self.dice = dice
        self.width = width
        self.ink = np.zeros((BOX[0], width + BOX[1] + LEFT), np.uint8)
        self.boldness = flat(1, width, NO_INK)
        self.text = ""
        self.x = dice.uniform(0, 25)
        self.end = width * min(1, dice.uniform(0.1, 6)) - LEFT
        self.figurines = book_type.figurines(dice, material)
        self.tracking = dice.choice([0, dice.uniform(-1.5, 1), dice.uniform(-1, 2.5)])
        self.stretch = dice.choice([dice.uniform(0.62, 1), 1, dice.scale(1, 2.5)])
        self.old_style = dice.chance(0.1)
        self.ligatures = dice.chance(0.5)
        self.unevenness = dice.choice([0, 0, 0.4, 0.8])
        self.in_columns = dice.chance(0.12)

    def _glyph(self, face: Face, symbol: str) -> Glyph:
        if symbol in self.figurines:
            return self.figurines[symbol]
        if self.old_style and symbol in "0123456789":
            return book_type.old_style_digit(face.file, symbol)
        return book_type.glyph(face.file, symbol)

    def _space(self, face: Face) -> None:
        natural = max(10, book_type.glyph(face.file, " ").advance)
        self.x += natural * self.stretch + max(0, self.tracking) + self.unevenness
        if self.in_columns and self.dice.chance(0.6):
            self.x += self.dice.uniform(10, 55)
        self.text += " "

    def _letters(self, face: Face, letters: str) -> bool:
        """Sets a character or a ligature, and says whether there was room."""
        glyph = self._glyph(face, LIGATURES.get(letters, letters))
        if self.x + glyph.advance > self.end:
            return False
        left = max(0, round(self.x + self.dice.around(self.unevenness)))
        under = self.ink[:, left : left + BOX[1]]
        np.maximum(under, glyph.mask, out=under)
        self.boldness[0, left + LEFT : left + LEFT + int(glyph.advance) + 1] = face.bold
        self.x += glyph.advance + self.tracking
        self.text += letters
        return True

    def set(self, text: str, face: Face, underlined: bool) -> bool:
        """Sets a run and a space after it, and says whether all of it had room."""
        start = int(self.x)
        fits = True
        joins = self.ligatures and "ﬁ" in typefaces.characters(face.file)
        for letters in re.findall("f[il]|." if joins else ".", text):
            if letters == " ":
                self._space(face)
            elif not self._letters(face, letters):
                fits = False
                break
        if underlined:
            top = book_type.BASELINE + self.dice.randint(2, 7)
            self.ink[top : top + self.dice.randint(2, 4), start + LEFT : int(self.x) + LEFT] = 255
        self._space(face)
        return fits


def _typeset(dice: Dice, material: Path, held_out: bool, width: int) -> _Compositor:
    """Sets a line in one family, mostly, whose moves may be bold, italic or underlined."""
    families: list[list[Face]] = []
    while not families:
        runs = prose.line(dice)
        text = "".join(run.text for run in runs)
        rarest = "θ" if re.search("[α-ω]", text) else "ж" if re.search("[б-я]", text) else "a"
        families = book_type.families(held_out, rarest)
    compositor = _Compositor(dice, material, width)
    family = dice.choice(families)
    bold_moves, bold_words = dice.choice([(0, 0), (0.5, 0), (0.7, 0.1), (1, 0), (1, 1)])
    italic_share = dice.choice([0] * 6 + [0.3, 1])
    underlined_share = dice.choice([0] * 12 + [0.7])
    for run in runs:
        if dice.chance(0.04):
            family = dice.choice(families)
        bold = dice.chance(bold_moves if run.is_moves else bold_words)
        face = book_type.member(dice, family, bold, dice.chance(italic_share))
        if not compositor.set(run.text, face, dice.chance(underlined_share)):
            break
    return compositor


def _on_page(dice: Dice, ink: Array, height: int) -> Array:
    """The line between its neighbours and rules, a little askew."""
    width = ink.shape[1]
    page = flat(height, width, 1)
    top = height * (BASELINE + dice.gauss(0, 1)) / HEIGHT - book_type.BASELINE
    stamp(page, ink, 0, top, 0)
    leading = dice.uniform(42, 58)
    for step in (-leading, leading):
        if dice.chance(0.6):
            stamp(page, ink[:, ::-1], dice.around(30), top + step, 0)
    if dice.chance(0.08):
        page[dice.choice([1, 3, height - 4, height - 8]) :][:2] = 0
    if dice.chance(0.3):
        tilt = np.array([[1, dice.gauss(0, 0.03), 0], [dice.gauss(0, 0.005), 1, 0]])
        page = cv2.warpAffine(page, tilt, (width, height), borderValue=1)
    return page


def _screenshot(dice: Dice, page: Array) -> Array:
    """The line on a screen, where capitals are 6.5 to 12 pixels tall."""
    zoom = dice.scale(6.5, 12) / CAPITAL
    small = resize(page, page.shape[1] * zoom, len(page) * zoom) ** dice.scale(0.7, 1.6)
    if dice.chance(0.4):
        small = degrade.jpeg(small, dice.randint(55, 95))
    return resize(small, WIDTH, HEIGHT)


def _scan(dice: Dice, page: Array) -> Array:
    if dice.chance(0.75):
        page = degrade.press(dice, page, dice.uniform(1.2, 2.4))
    page = resize(page, WIDTH, HEIGHT)
    if dice.chance(0.7):
        page = degrade.sensor(dice, degrade.light(dice, page) if dice.chance(0.4) else page, 0.45)
    return page


def sample(dice: Dice, material: Path, held_out: bool = False) -> tuple[Array, str, Array]:
    """A line, its text, and for each frame whether it is bold (or `NO_INK`)."""
    height = int(HEIGHT * dice.uniform(1.42, 2.05))
    width = int(WIDTH * height / HEIGHT / dice.uniform(0.85, 1.3))
    line = _typeset(dice, material, held_out, width)
    page = _on_page(dice, to_floats(line.ink[:, :width]), height)
    page = _screenshot(dice, page) if dice.chance(0.22) else _scan(dice, page)
    if dice.chance(0.015):  # a heading in white on a dark band
        page = 1 - page
    boldness = cv2.resize(line.boldness, (WIDTH // STRIDE, 1), interpolation=cv2.INTER_NEAREST)
    return to_bytes(page), " ".join(line.text.split()), boldness[0]
