"""Writers: letter shapes as pen strokes, and a hand that joins them into words."""

from collections import defaultdict
from functools import cache
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
from skimage.morphology import skeletonize

from . import typefaces
from .alphabet import unaccented
from .common import Array, Dice, to_floats

Strokes = list[Array]
Shapes = dict[str, list[Strokes]]

SHAPED_LIKE = dict(zip("ΑΒΙΡасекрхп×†", "ABIPacekpxПx+", strict=True))
SHAPED_LIKE |= {"л": "Л", "ф": "Ф", "ц": "Ц", "з": "З", "в": "В", "Π": "П"}
GREEK_HANDS = {"α": "a", "β": "B6b", "γ": "y", "ε": "E", "ζ": "JJJ7Z", "η": "n", "θ": "0"}
"""Omniglot's writers copied printed Greek. Those who write it daily use shapes like these too."""
SHORT, DESCENDING = "acemnorsuvwxzαεасекхпвгжзлц×", "gpqyjγηдрф"
SIGNS = {"+": (0.2, 0.8), "=": (0.3, 0.6), ":": (0.1, 0.6), ".": (0, 0.08), ",": (-0.1, 0.1)}


def is_held_out(writer: int) -> bool:
    return writer % 10 == 0


def _unit(strokes: Strokes, symbol: str) -> Strokes:
    """The strokes moved to the origin and scaled to height 1 (a dash: to width 1)."""
    points = np.concatenate(strokes)
    low = points.min(0)
    size = np.ptp(points, axis=0) + 1e-3
    return [((s - low) / size[0 if symbol == "-" else 1]).astype(np.float32) for s in strokes]


def _recorded(file: Path) -> dict[int, Shapes]:
    if not file.exists():
        return {}
    data = dict(np.load(file))
    stroke_ends = np.cumsum(data["n_strokes"], dtype=int)
    point_ends = np.r_[0, np.cumsum(data["n_points"], dtype=int)]
    points = np.cumsum(data["dxy"], 0)
    writers: dict[int, Shapes] = defaultdict(lambda: defaultdict(list))
    for symbol, writer, end, count in zip(
        data["label"].tolist(), data["writer"], stroke_ends, data["n_strokes"].tolist(), strict=True
    ):
        if len(writers[writer][symbol]) < 8:
            strokes = [points[point_ends[s] : point_ends[s + 1]] for s in range(end - count, end)]
            writers[writer][symbol].append(_unit(strokes, symbol))
    return writers


def _traced(ink: Array, symbol: str) -> Strokes:
    """Pen strokes along the middle of a glyph's picture."""
    left = {(x, y) for y, x in np.argwhere(skeletonize(ink > 0.35)).tolist()}
    every = set(left)
    strokes = []
    steps = [(0, 1), (1, 0), (-1, 0), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)]
    while left:
        x, y = min(left)
        path = [(x + dx, y + dy) for dx, dy in steps if (x + dx, y + dy) in every - left][:1]
        following = [(x, y)]
        while following:
            x, y = following[0]
            left.remove((x, y))
            path.append((x, y))
            following = [(x + dx, y + dy) for dx, dy in steps if (x + dx, y + dy) in left]
        strokes.append(np.array(path[:-1:2] + path[-1:], np.float32))
    return _unit(strokes or [np.array([[0, 0], [1, 1]])], symbol)


@cache
def _font_shape(face: Path, symbol: str) -> Strokes:
    return _traced(typefaces.printed(symbol, face, 56), symbol)


@cache
def writers(material: Path, held_out: bool) -> tuple[list[Shapes], Shapes]:
    """Each writer of Latin letters, and all shapes of every script pooled."""
    folder = material / "handwriting"
    latin, greek = (
        [shapes for who, shapes in _recorded(folder / name).items() if is_held_out(who) == held_out]
        for name in ("unipen_strokes.npz", "omniglot_greek_strokes.npz")
    )
    pooled: Shapes = defaultdict(list)
    for shapes in latin + greek:
        for symbol, examples in shapes.items():
            pooled[symbol] += examples
    for file in folder.glob("comnist_48.npz"):
        cyrillic = dict(np.load(file))
        for index, symbol in enumerate(cyrillic["label"].tolist()):
            if is_held_out(index) == held_out and len(pooled[symbol]) < 200:
                pooled[symbol].append(_traced(to_floats(cyrillic["image"][index]), symbol))
    return latin, dict(pooled)


def _ligature(before: Array, after: Array, sag: float) -> Array:
    """The curve along which a pen that is not lifted runs from one stroke to the next."""
    start, end = before[-1], after[0]
    bend = (start + end) / 2 + (0.1, sag * np.abs(end - start).sum())
    t = np.linspace(0, 1, 7)[1:-1, None]
    return np.concatenate(
        [before, (1 - t) ** 2 * start + 2 * t * (1 - t) * bend + t**2 * end, after]
    )


def _hurried(points: Array, haste: float) -> Array:
    """A quick pen cuts corners and flattens loops."""
    if len(points) < 6:
        return points
    for _ in range(2):
        middle = (points[:-2] + points[2:]) / 2
        points[1:-1] += haste * (middle - points[1:-1])
    return points


class Hand:
    """One writer with one pen. Lengths are in capital heights, with y downwards."""

    def __init__(self, dice: Dice, material: Path, held_out: bool = False) -> None:
        own, self.pooled = writers(material, held_out)
        self.dice = dice
        self.own = dice.choice(own) if own else {}
        uses_font = not own or (not held_out and dice.chance(0.12))
        self.face = dice.choice(typefaces.faces(typefaces.HANDWRITING)) if uses_font else None
        self.slant = dice.gauss(0.08, 0.2)
        self.width = dice.scale(0.7, 1.35)
        self.gap = dice.uniform(0, 0.32)
        self.short = dice.uniform(0.45, 0.8)
        self.joins = dice.choice([0, 0, 0.3, 0.6, 0.95])
        self.mess = dice.uniform(0.3, 1.5)
        self.continental = dice.chance(0.4)
        self.sag = dice.uniform(-0.1, 0.4)
        self.haste = dice.choice([0, 0, dice.uniform(0.2, 0.7)])
        self.has_script_capitals = False
        self.greek = {
            letter: dice.choice(shapes)
            for letter, shapes in GREEK_HANDS.items()
            if dice.chance(0.5)
        }

    def take_up_copperplate(self) -> None:
        """Writes as schools once taught: wide, slanted and joined up, with looped capitals."""
        dice = self.dice
        self.has_script_capitals = True
        self.slant = dice.uniform(0.2, 0.8)
        self.width = dice.scale(0.9, 1.6)
        self.gap = dice.uniform(-0.1, 0.35)
        self.short = dice.uniform(0.35, 0.65)
        self.joins = dice.choice([0.3, 0.95])
        self.haste = dice.uniform(0, 0.7)

    def _half(self) -> Strokes:
        """`½`, with a slanted or a level bar."""
        is_level = self.dice.chance(0.2)
        one, two = ((0.15, 0), (0.05, 0.58)) if is_level else ((0, 0), (0.5, 0.55))
        bar = [(0, 0.5), (0.55, 0.5)] if is_level else [(0.7, 0.05), (0.1, 0.95)]
        strokes = [stroke * 0.43 + one for stroke in self._shape("1")]
        strokes.append(np.linspace(bar[0], bar[1], 4))
        return strokes + [stroke * 0.43 + two for stroke in self._shape("2")]

    def _barred(self, symbol: str, heights: list[float]) -> Strokes:
        """A symbol with level strokes across it, at `heights` from its top."""
        strokes = self._shape(symbol)
        points = np.concatenate(strokes)
        for y in heights:
            near = points[np.argsort(np.abs(points[:, 1] - y))[: 1 + len(points) // 4], 0]
            reach = max(np.ptp(near) / 2, self.dice.uniform(0.15, 0.3))
            ends = (near.mean() - reach, y), (near.mean() + reach, y + self.dice.around(0.06))
            strokes = [*strokes, np.linspace(*ends, 3)]
        return _unit(strokes, symbol)

    def _shape(self, symbol: str) -> Strokes:
        dice = self.dice
        if like := self.greek.get(symbol):
            return self._barred(like, {"J": [0.0], "0": [0.5]}.get(like, []))
        if symbol == "Ι" and dice.chance(0.6):
            return self._barred("l", [0, 1])
        if symbol == "½":
            return self._half()
        if self.has_script_capitals and "A" <= symbol <= "Z" and dice.chance(0.6):
            return _font_shape(dice.choice(typefaces.faces(typefaces.COPPERPLATE)), symbol)
        if symbol == "/" and dice.chance(0.6):  # often as upright as a 1, but longer
            lean = dice.uniform(0.02, 0.45)
            return [np.linspace((lean, 0), (0, 1), 5)]
        if self.face and symbol in typefaces.characters(self.face):
            return _font_shape(self.face, symbol)
        if symbol == "1" and self.continental:
            flag = dice.uniform(0.25, 0.6), dice.uniform(0.3, 0.85)
            corners = np.array([[0, flag[1]], [flag[0], 0], [flag[0] + dice.around(0.1), 1]])
            return [np.concatenate([np.linspace(a, b, 5) for a, b in (corners[:2], corners[1:])])]
        twin = SHAPED_LIKE.get(symbol, symbol)
        if examples := self.own.get(twin) or self.pooled.get(twin):
            strokes = dice.choice(examples)
            if symbol == "7" and self.continental and len(strokes) == 1:
                strokes = [*strokes, np.linspace((0.1, 0.55), (0.75, 0.5 + dice.around(0.1)), 3)]
            return strokes
        faces = typefaces.faces(typefaces.HANDWRITING + "|cmunti|OldStandard-It|NotoSans-Italic")
        return _font_shape(
            dice.choice([f for f in faces if symbol in typefaces.characters(f)]), symbol
        )

    def _extent(self, symbol: str) -> tuple[float, float]:
        """How far above the baseline a symbol's bottom and top are."""
        if self.greek.get(symbol) == "n":
            return 0, self.short
        if symbol in DESCENDING or (symbol == "ζ" and self.dice.chance(0.5)):
            drop = self.dice.uniform(0.1, 0.55)
            return -drop, max(self.short, 0.9 - drop)
        if symbol == "f":
            return -self.dice.choice([0, 0, 0.35]), 1
        if symbol == "-":
            return 0, 0.5
        if symbol == "/":
            return -self.dice.uniform(0.05, 0.45), self.dice.uniform(1, 1.35)
        if symbol == "½":
            return -0.15, 1.1
        return SIGNS.get(symbol, (0, self.short if symbol in SHORT else 1))

    def strokes(self, text: str) -> Strokes:
        dice = self.dice
        x = 0.0
        word: Strokes = []
        joinable = False
        for symbol in unaccented(text):
            if symbol == " ":
                x = x + dice.uniform(0.3, 0.7)
                joinable = False
                continue
            bottom, top = self._extent(symbol)
            shape = self._shape(symbol)
            tall = (top - bottom) * (1 + dice.gauss(0, 0.08) * self.mess)
            natural = max(float(stroke[:, 0].max()) for stroke in shape)
            wide = min(tall * self.width * dice.uniform(0.85, 1.15), 1.3 / (natural + 1e-3))
            lean = dice.gauss(0, 0.07) * self.mess
            form = np.array([[wide, 0], [-lean, tall]])
            origin = (x + lean / 2, -top + dice.gauss(0, 0.055) * self.mess)
            placed = [stroke @ form + origin for stroke in shape]
            if self.haste:
                placed = [_hurried(stroke, self.haste) for stroke in placed]
            if not self.face and len(placed) > 1 and dice.chance(self.joins * 0.4):
                placed = [np.concatenate(placed)]
            if joinable and not self.face and dice.chance(self.joins):
                placed[0] = _ligature(word.pop(), placed[0], self.sag)
            word += placed
            x += natural * wide + self.gap + dice.gauss(0, 0.05) * self.mess
            joinable = symbol.isalpha()
        return word

    def ink(self, strokes: Strokes, height: float, pen: float, room: float = 1e9) -> Array:
        """A mask with capitals `height` pixels tall and its baseline at 1.5 heights."""
        dice = self.dice
        points = np.concatenate(strokes)
        waves = np.sin(points[:, ::-1] * dice.uniform(2, 5) + (dice.around(3), dice.around(3)))
        points = points + waves * 0.035 * self.mess
        points[:, 0] -= points[:, 1] * self.slant
        points[:, 1] += (points[:, 0] - points[:, 0].mean()) * dice.gauss(-0.01, 0.035)
        points[:, 0] -= points[:, 0].min()
        across = min(height, room / (points[:, 0].max() + 1e-3))
        points = points * (across, height) + (3, 1.5 * height)
        mask = np.zeros((int(2.4 * height), int(points[:, 0].max()) + 4), np.uint8)
        fixed = (points * 16).astype(np.int32)
        lines = []
        start = 0
        for stroke in strokes:
            lines.append(fixed[start : start + len(stroke)].repeat(1 + (len(stroke) == 1), 0))
            start += len(stroke)
        cv2.polylines(mask, lines, False, 255, max(1, round(pen)), cv2.LINE_AA, 4)
        return to_floats(mask)

    def crossed_out(self, text: str) -> Strokes:
        dice = self.dice
        word = self.strokes(text)
        right = max(float(stroke[:, 0].max()) for stroke in word)
        if dice.chance(0.5):
            ends = [(-0.15, right + 0.15)[n % 2] for n in range(dice.randint(2, 9))]
            scrawl = [(x + dice.around(0.15), -0.45 + dice.around(0.35)) for x in ends]
        else:
            turns = np.linspace(0, right, dice.randint(8, 26))
            scrawl = [
                (x + dice.around(0.2), -(n % 2) + dice.around(0.2)) for n, x in enumerate(turns)
            ]
        return [*word, np.array(scrawl)]

    def corrected(self, wrong: str, text: str) -> Strokes:
        """`text`, squeezed in beside a crossed-out `wrong`."""
        old = self.crossed_out(wrong)
        size = self.dice.uniform(0.7, 1)
        right = max(float(stroke[:, 0].max()) for stroke in old)
        return old + [s * size + (right + 0.1, size - 1) for s in self.strokes(text)]

    def signature(self) -> Strokes:
        dice = self.dice
        t = np.linspace(0, 1, 120)
        x = t * dice.uniform(1, 4) + np.sin(t * dice.uniform(10, 50)) * dice.uniform(0.1, 0.6)
        y = np.sin(t * dice.uniform(10, 60)) * np.cos(t * dice.uniform(1, 9)) * 0.8 - 0.4
        return [np.stack([x, y], 1)]

    def flourish(self) -> Strokes:
        """A few loops and long strokes, such as a signature has."""
        dice = self.dice
        strokes = []
        for _ in range(dice.randint(1, 2)):
            corners = [
                (dice.uniform(0, 2), dice.uniform(-1.4, 0.6)) for _ in range(dice.randint(4, 9))
            ]
            points = np.concatenate([np.linspace(a, b, 4)[:-1] for a, b in pairwise(corners)])
            strokes.append(_hurried(points, dice.uniform(0.3, 1)))
        return strokes + (self.signature() if dice.chance(0.4) else [])
