"""The parts of a form around its moves: labelled fields, titles, results to tick, signatures."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from . import book_type, scribbles, typefaces
from .common import Array, Dice, resize, stamp
from .hands import Hand

CAPITAL = 28
"""The height of capitals in a mask of handwriting."""
OPTIONS = [
    ["White won", "Draw", "Black won"],
    ["White", "Black", "Draw"],
    ["1-0", "1/2-1/2", "0-1"],
    ["1 : 0", "Remis", "0 : 1"],
    ["Blancas", "Tablas", "Negras"],
]


@cache
def labels() -> dict[str, list[str]]:
    """The words that label each kind of field, from the product's own table."""
    table = Path(__file__).parent.parent / "src/read/sheet/header/labels.tsv"
    rows = (line.split("\t") for line in table.read_text("utf-8").splitlines())
    known = {kind: [word for word in words.split() if max(word) < "ÿ"] for kind, words in rows}
    known["White"] = ["white", "weiß", "blancas", "blancs", "wit", "bianco", "brancas"]
    known["Black"] = ["black", "schwarz", "negras", "noirs", "zwart", "nero", "pretas"]
    return known


def any_value(dice: Dice, kind: str) -> str:
    """What a player might write in a field of this kind, or in a cell for the kind `Move`."""
    if kind == "Date":
        return scribbles.date(dice)
    if kind in ("Round", "Board"):
        return str(dice.choice([dice.randint(0, 9), int(dice.scale(1, 300))]))
    if kind == "Result":
        return dice.choice(scribbles.RESULTS)
    if kind == "Move":
        return scribbles.move(dice)
    if kind in ("Event", "Other"):
        return " ".join(scribbles.header_value(dice) for _ in range(dice.choice([1, 1, 2])))
    return scribbles.full_name(dice)


@cache
def _slogans() -> list[str]:
    dice = Dice(0)

    def word() -> str:
        plain = dice.choice(typefaces.words(dice.choice(["french", "spanish"])))
        number = str(int(dice.scale(1, 99999)))
        return dice.choice([plain, plain, plain.title(), plain.upper(), number, f"{plain}.org"])

    return [" ".join(word() for _ in range(dice.randint(1, 4))) for _ in range(150)]


def any_face(dice: Dice) -> Path:
    while True:
        face = dice.choice(dice.choice(book_type.families(False, "é"))).file
        if "Comic" not in face.name:
            return face


def handwritten(hand: Hand, text: str, pen: int) -> Array:
    return hand.ink(hand.strokes(text), CAPITAL, pen)


@dataclass(frozen=True)
class Line:
    """Where a line of print or handwriting stands. `height` is that of its capitals."""

    left: float
    right: float
    baseline: float
    height: float


class Header:
    """Prints and fills in the rows of one form. Lengths are in pixels, and tones run from 0 to 1.

    `writer` gives a mask from `handwritten` for each kind of field, or `None` to leave it empty.
    """

    def __init__(
        self, dice: Dice, page: Array, pitch: float, writer: Callable[[str], Array | None]
    ) -> None:
        self.dice = dice
        self.page = page
        self.pitch = pitch
        self.writer = writer
        self.printed: list[Line] = []
        self.written: list[Line] = []
        self.marks: list[tuple[float, float]] = []
        self.words = labels()
        self.face = any_face(dice)
        self.type_size = pitch * dice.scale(0.3, 0.72)
        self.narrowing = 1.0
        self.type_tone = dice.choice([0, dice.uniform(0, 0.5)])
        self.case = dice.choice([str.upper, str.capitalize])
        self.colon = dice.choice(["", ":"])
        self.rule = dice.choice([0, dice.uniform(0, 0.8)])
        self.thick = dice.choice([1, 2, 2, 3])
        self.dot_length = dice.choice([1, 2, 3, 8])
        self.dot_step = self.dot_length + dice.choice([0, 0, 0, 2, 4, 6])
        self.style = dice.choices(["line", "box", "corner", "above", "below"], [8, 3, 3, 2, 1])[0]
        self.ink = dice.choice([dice.uniform(0, 0.45)] * 4 + [dice.uniform(0.45, 0.76)])
        self.hand_size = pitch * dice.scale(0.38, 0.95)
        self.stretch = dice.scale(0.8, 1.4)

    def take_large_condensed_type(self) -> None:
        """As home-made forms have it, whose labels are larger than the writing."""
        self.type_size = self.pitch * self.dice.uniform(0.65, 1)
        self.narrowing = self.dice.uniform(0.6, 0.95)
        self.hand_size = self.pitch * self.dice.scale(0.35, 0.7)

    def print(
        self, text: str, x: float, baseline: float, size: float = 0, tone: float = -1
    ) -> Line:
        size = 2 * max(4, round((size or self.type_size) / 2))
        mask = typefaces.printed(text, self.face, size)
        if self.narrowing < 1:
            mask = resize(mask, mask.shape[1] * self.narrowing, len(mask))
        font = typefaces.font(self.face, size)
        top = font.getbbox(text, anchor="ls")[1]
        stamp(self.page, mask, x, baseline + top - 1, self.type_tone if tone < 0 else tone)
        line = Line(x, x + mask.shape[1], baseline, -font.getbbox("H", anchor="ls")[1])
        self.printed.append(line)
        return line

    def write(self, kind: str, x: float, baseline: float, room: float, size: float = 0) -> None:
        """Writes a value, smaller if it lacks room, and not at all if it lacks too much."""
        mask = self.writer(kind)
        if mask is None:
            return
        height = (size or self.hand_size) * self.dice.uniform(0.85, 1.15)
        width = mask.shape[1] * self.stretch * height / CAPITAL
        if width > room:
            height *= max(0.6, (room / width) ** 0.5)
            if room < 0.45 * width:
                return
            width = room
        x += max(0, room - width) * self.dice.random() ** 3 * 0.6
        mask = resize(mask, width, len(mask) * height / CAPITAL)
        stamp(self.page, mask, x, baseline - 1.5 * height, self.ink)
        self.written.append(Line(x, x + width, baseline, height))

    def _frame(self, left: float, top: float, right: float, bottom: float) -> None:
        corners = (int(left), int(top)), (int(right), int(bottom))
        cv2.rectangle(self.page, *corners, self.rule, self.thick)

    def _underline(self, left: float, right: float, y: float) -> None:
        rows = slice(max(0, int(y)), max(0, int(y) + self.thick))
        for dot in range(self.dot_length):
            self.page[rows, max(0, int(left)) + dot : max(0, int(right)) : self.dot_step] = (
                self.rule
            )

    def _shade(self, left: float, top: float, right: float, bottom: float, tone: float) -> None:
        top, left, bottom, right = (max(0, int(edge)) for edge in (top, left, bottom, right))
        self.page[top:bottom, left:right] *= tone

    def _label(self, kind: str, room: float = 1e9) -> str:
        letter = 0.7 * self.type_size * self.narrowing
        fitting = [word for word in self.words[kind] if (len(word) + 2) * letter < room]
        word = self.case(self.dice.choice(fitting or [min(self.words[kind], key=len)]))
        return word + self.dice.choice([""] * 9 + [" No.", " Nr.", " #"]) + self.colon

    def field(self, kind: str, left: float, top: float, right: float, bottom: float) -> None:
        """One labelled field, with its value."""
        dice = self.dice
        pitch = self.pitch
        baseline = bottom - pitch * dice.uniform(-0.05, 0.3)
        if self.style in ("line", "below"):
            self._write_on_a_line(kind, left, right - pitch * dice.uniform(0.1, 0.6), bottom)
            return
        if dice.chance(0.15):
            self._shade(left, top, right, bottom, dice.uniform(0.6, 0.9))
        self._frame(left, top, right, bottom)
        if self.style == "above":
            middle = top + 0.42 * (bottom - top)
            self._frame(left, top, right, middle)
            self._shade(left, top, right, middle, dice.choice([1, 0.8]))
            self.print(
                self._label(kind, right - left - pitch),
                left + (right - left) * dice.uniform(0.03, 0.3),
                middle - 7,
            )
            start = left + 6
        elif self.style == "corner":
            size = min(self.type_size, 0.45 * pitch)
            label = self.print(
                self._label(kind, right - left - pitch), left + 5, top + size + 2, size
            )
            start = dice.choice([label.right + 4, label.right + 4, left + 0.5 * pitch])
        else:
            label = self.print(
                self._label(kind, right - left - pitch),
                left + 6,
                (top + bottom + self.type_size * 0.7) / 2,
            )
            start = label.right + pitch * dice.uniform(0.1, 0.5)
        if right - start > 0.6 * pitch:
            self.write(kind, start, baseline, right - start)

    def _write_on_a_line(self, kind: str, left: float, right: float, y: float) -> None:
        dice = self.dice
        pitch = self.pitch
        if kind == "Player" and dice.chance(0.5):  # the player's colour
            self._frame(left, y - 0.6 * pitch, left + 0.6 * pitch, y)
            self._shade(left, y - 0.6 * pitch, left + 0.6 * pitch, y, dice.choice([1, 0.2]))
            left += 0.8 * pitch
        if self.style == "below":
            self.print(
                self._label(kind, right - left - pitch), left + 4, y + 0.4 * pitch, 0.36 * pitch
            )
        else:
            left = (
                self.print(
                    self._label(kind, right - left - pitch), left, y - dice.choice([0, 4])
                ).right
                + 4
            )
        if right - left < 0.7 * pitch:
            return
        if kind in ("Result", "Board") and dice.chance(0.4):
            right = min(right, left + pitch * dice.uniform(1, 2))
            self._frame(left, y - pitch, right, y)
        else:
            self._underline(left, right, y)
        self.write(kind, left + 6, y - pitch * dice.uniform(-0.03, 0.25), right - left - 6)

    def fields(self, left: float, top: float, right: float, kinds: list[str]) -> float:
        """A row of fields. Returns where it ends below, as the other rows do."""
        dice = self.dice
        tall = {"above": 2.0, "below": 1.5}.get(self.style, 1.0)
        bottom = top + self.pitch * tall * dice.uniform(0.95, 1.5)
        room = {"Round": 0.5, "Board": 0.55, "Result": 0.6, "Date": 0.9}
        shares = np.cumsum([0] + [room.get(kind, 1.3) * dice.uniform(0.8, 1.2) for kind in kinds])
        edges = left + (right - left) * shares / shares[-1]
        for kind, start, end in zip(kinds, edges, edges[1:], strict=False):
            self.field(kind, start, top, end, bottom)
        return bottom + (0.4 * self.pitch if self.style == "below" else 0)

    def title(self, left: float, top: float, right: float) -> float:
        dice = self.dice
        height = self.pitch * dice.scale(0.6, 2)
        tone = dice.choice([0.0, 0.0, 0.0, 1.0])
        self._shade(left, top, right, top + height, 1 - tone * 0.85)
        words = " ".join(dice.choice(labels()["Other"] + labels()["Event"]) for _ in range(2))
        x = dice.uniform(left, (left + right) / 2)
        end = self.print(self.case(words), x, top + 0.8 * height, 0.7 * height, tone).right
        self._ornament(end + self.pitch, top, height, tone)
        return top + height

    def _ornament(self, x: float, top: float, height: float, tone: float = 0) -> None:
        """A logo, a board or some chess pieces: neither print nor handwriting."""
        dice = self.dice
        side = max(8, int(height))
        kind = dice.random()
        if kind < 0.35:
            mask = np.clip(dice.clouds(side, int(side * 1.3), dice.scale(4, 20)) * 4, 0, 1)
        elif kind < 0.5:
            square = dice.randint(4, 40)
            mask = np.indices((side, 2 * side)) // square
            mask = (mask.sum(0) % 2 * dice.uniform(0.3, 1)).astype(np.float32)
        else:
            pieces = "".join(dice.choices("♔♕♖♗♘♙♚♛♜♝♞♟☎✉★", k=dice.choice([1, 1, 1, 4])))
            face = dice.choice(typefaces.faces(book_type.FALLBACKS))
            mask = typefaces.printed(pieces, face, side // 4 * 4)
        stamp(self.page, mask, x, top, tone)

    def advertisement(self, left: float, top: float, right: float) -> float:
        """Lines of small print in any face, with numbers and addresses."""
        dice = self.dice
        own = self.face
        for _ in range(dice.randint(1, 3)):
            self.face = any_face(dice)
            size = self.pitch * dice.scale(0.3, 1.1)
            x = dice.uniform(left, (left + right) / 3)
            top += size * dice.uniform(1.05, 1.4)
            while x < right:
                x = (
                    self.print(dice.choice(_slogans()), x, top - 0.2 * size, size).right
                    + self.pitch
                )
                if dice.chance(0.3):
                    self._ornament(x, top - size, size)
                    x += 4 * size
        self.face = own
        return top

    def _pen_stroke(self, points: Array) -> None:
        wobble = self.dice.noise(len(points), 2) * 0.012 * self.pitch
        line = [(points + wobble).astype(np.int32)]
        cv2.polylines(self.page, line, False, self.ink, self.dice.choice([2, 2, 3, 4]))

    def _circle(self, word: Line) -> None:
        dice = self.dice
        turns = dice.around(3) + np.linspace(0, dice.uniform(5.8, 8.5), 30)
        x = (word.left + word.right) / 2 + dice.around(0.15) * self.pitch
        y = word.baseline - word.height / 2 + dice.around(0.15) * self.pitch
        wide = (word.right - word.left) * dice.uniform(0.42, 0.65) + 0.2 * self.pitch
        high = self.pitch * dice.scale(0.4, 2.2)
        spiral = np.linspace(1, dice.uniform(0.8, 1.2), 30)
        across = wide * np.cos(turns) + high * np.sin(turns) * dice.around(0.4)
        self._pen_stroke(np.stack([x + across * spiral, y + high * np.sin(turns) * spiral], 1))

    def _tick(self, x: float, y: float, side: float) -> None:
        dice = self.dice
        tick = [[(-0.4, -0.1), (0, 0.4), (0.8, -0.9)]]
        cross = [[(-0.6, -0.6), (0.6, 0.6)], [(0.6, -0.6), (-0.6, 0.6)]]
        blot = [[(dice.around(0.55), dice.around(0.55)) for _ in range(dice.randint(14, 50))]]
        if dice.chance(0.12):
            self._shade(x - side / 2, y - side / 2, x + side / 2, y + side / 2, self.ink)
            return
        for stroke in dice.choice([tick, cross, blot]):
            self._pen_stroke(np.array(stroke) * side * dice.uniform(0.9, 1.4) + (x, y))

    def options(self, left: float, top: float, right: float, chosen: int | None) -> float:
        """The three results, of which one may be ticked or circled."""
        dice = self.dice
        pitch = self.pitch
        bottom = top + pitch * dice.scale(1, 4)
        baseline = (top + bottom + 0.7 * self.type_size) / 2
        if dice.chance(0.5):
            self._frame(left, top, right, bottom)
        x = self.print(self._label("Result"), left + 6, baseline).right
        side = dice.choice([0, pitch * dice.uniform(0.35, 0.6)])
        gap = pitch * dice.scale(0.7, 4)
        x -= dice.choice([0, gap - 0.5 * pitch])
        for index, text in enumerate(dice.choice(OPTIONS)):
            x += gap
            if side:
                self._frame(x, baseline - side, x + side, baseline)
            word = self.print(self.case(text), x + side * 1.5, baseline)
            if index == chosen and side and dice.chance(0.85):
                self._tick(x + side / 2, baseline - side / 2, side)
                self.marks.append((x + side / 2, baseline - side / 2))
            elif index == chosen:
                self._circle(word)
                self.marks.append(((word.left + word.right) / 2, baseline - word.height / 2))
            x = word.right
        return bottom

    def table(self, left: float, top: float, right: float, rows: int) -> float:
        """Rows of moves, with a result or a signature across the empty ones."""
        dice = self.dice
        pitch = self.pitch
        cell = pitch * dice.scale(1.8, 5)
        bottom = top + rows * pitch
        has_heading = dice.chance(0.5)
        has_figurines = dice.chance(0.3)
        x = left
        while x < right - cell:
            filled = dice.choice([0, 0, rows, dice.randint(0, rows)])
            for row in range(rows):
                y = top + (row + 1) * pitch
                for start in (x + pitch, x + pitch + cell):
                    self._frame(start, y - pitch, start + cell, y)
                    if row == 0 and has_heading and has_figurines:
                        self._ornament(start + 0.4 * cell, y - 0.9 * pitch, 0.9 * pitch)
                    elif row == 0 and has_heading:
                        self.print(self._label("White"), start + 0.2 * cell, y - 0.25 * pitch)
                    elif row < filled:
                        self.write("Move", start + 6, y - pitch * dice.uniform(0, 0.2), cell * 0.85)
                self.print(str(dice.randint(1, 60)), x + 4, y - 0.25 * pitch)
            if rows - filled > 2 and dice.chance(0.6):
                size = min(pitch * dice.scale(0.6, 2.2), (rows - filled - 1.3) * pitch)
                y = dice.uniform(top + (filled + 1) * pitch + size, bottom)
                self.write("Result", x + pitch + cell * dice.random(), y, 1.5 * cell, size)
            x += pitch + 2 * cell
        return bottom
