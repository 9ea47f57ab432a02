"""Samples for the handwriting reader: composed cells, and real ones varied."""

from pathlib import Path

import cv2
import numpy as np

from . import degrade, headers, scribbles, typefaces
from .common import Array, Dice, blur, flat, remap, resize, stamp, to_bytes, to_floats
from .hands import Hand

HEIGHT, WIDTH = 48, 144
WIDEST = 256
"""Wide cells and header fields may be wider than `WIDTH`."""
ABOVE, BELOW, BESIDE = 0.35, 0.45, 0.1
"""The margins around a cell, in rows and in cell widths, as in `src/read/sheet/cells.rs`."""
ROW = 2 * HEIGHT / (1 + ABOVE + BELOW)
"""The height of a row while composing, which is done at twice the final size."""
BARE_ROWS = slice(15, 31)
FAINTEST_STROKE = 0.95
UPRIGHT_STROKE = 0.8
ROOM_BESIDE_INK = 6
NARROWEST = 16
"""These five say how gaps are closed, as in `src/read/sheet/cells.rs`."""


def _ruled(dice: Dice, width: int) -> Array:
    """An empty cell with its rules and a glimpse of the printed move numbers."""
    paper = flat(2 * HEIGHT, width, 1)
    tone = dice.uniform(0, 0.8)
    thick = dice.randint(1, 3)
    left = int(width * (BESIDE / (1 + 2 * BESIDE) + dice.around(0.04)))
    right = int(width * ((1 + BESIDE) / (1 + 2 * BESIDE) + dice.around(0.04)))
    if dice.chance(0.4):
        face = dice.choice(typefaces.faces(typefaces.PRINT))
        paper[:, :left] = dice.choice([1, 0.8, 0.6])
        for row in (-1, 0, 1):
            number = typefaces.printed(str(dice.randint(1, 60)), face, 26)
            stamp(paper, number, left - number.shape[1] - 4, ROW * (ABOVE + row + 0.3), 0.1)
    if dice.chance(0.95):
        top = ROW * (ABOVE + dice.around(0.07))
        slope = dice.gauss(0, 2)
        for y in (top, top + ROW):
            cv2.line(paper, (0, int(y - slope)), (width, int(y + slope)), tone, thick)
    if dice.chance(0.8):
        paper[:, left : left + thick] = paper[:, right : right + thick] = tone
    if dice.chance(0.04):  # a box for each character
        paper[:, left : right : int(ROW * dice.uniform(0.8, 1.2))] = max(tone, 0.4)
    if dice.chance(0.06):  # a watermark
        paper *= 1 - np.clip(dice.clouds_over(paper, 60) * 9, 0, 1) * dice.uniform(0.1, 0.4)
    return paper


def _timed(dice: Dice, hand: Hand, move: str) -> tuple[list[Array], str]:
    """A move with the time on the clock before or after it, which is often written smaller."""
    time = scribbles.clock_time(dice)
    is_before = dice.chance(0.5)
    if dice.chance(0.12):
        time = "-" if is_before else f"({time})"
    size = dice.uniform(0.55, 1)
    parts = [hand.strokes(move), [stroke * size for stroke in hand.strokes(time)]]
    first, second = parts[::-1] if is_before else parts
    start = max(float(stroke[:, 0].max()) for stroke in first) + dice.uniform(0.15, 1)
    strokes = first + [stroke + (start, 0) for stroke in second]
    return strokes, time + move if is_before else move + time


def _content(dice: Dice, hand: Hand) -> tuple[list[Array], str]:
    kind = dice.random()
    text = scribbles.move(dice)
    if hand.has_script_capitals and dice.chance(0.7):
        text = scribbles.descriptive(dice)
    if kind < 0.05:
        return [], ""
    if kind < 0.065:
        return hand.crossed_out(text) if dice.chance(0.7) else hand.signature(), ""
    if kind < 0.11:
        return hand.corrected(scribbles.move(dice)[: dice.randint(1, 3)], text), text
    if kind < 0.135:
        text = dice.choice(scribbles.RESULTS + scribbles.ENDINGS)
    elif kind < 0.145:
        text = dice.choice("-/v")
    elif kind < 0.23:
        return _timed(dice, hand, text)
    strokes = hand.strokes(text)
    if dice.chance(0.04):  # written twice over itself
        strokes += [
            s + (dice.around(0.07), dice.around(0.07)) for s in strokes[: dice.randint(1, 3)]
        ]
    return strokes, text


def composed(dice: Dice, material: Path, blanks: list[Array], held_out: bool) -> tuple[Array, str]:
    """A cell written by a generated hand, on ruled paper or on one of the real `blanks`."""
    hand = Hand(dice, material, held_out)
    if dice.chance(0.12):
        hand.take_up_copperplate()
    strokes, text = _content(dice, hand)
    if dice.chance(0.5 if hand.has_script_capitals else 0.05):
        paper = _ruled(dice, 2 * dice.randint(WIDTH, WIDEST))
    elif blanks and dice.chance(0.35):
        paper = to_floats(dice.choice(blanks))
    else:
        paper = _ruled(dice, int(2 * WIDTH * min(1, dice.uniform(0.55, 1.5))))
    width = paper.shape[1]
    cell = width / (1 + 2 * BESIDE)
    ink = flat(2 * HEIGHT, width, 0)
    size = ROW * dice.uniform(0.42, 0.95)
    pen = dice.choice([1, 1, 2, 2, 2, 3] if size > 32 else [1, 1, 2])
    habit = dice.random() ** 1.5
    base = dice.uniform(-0.25, 0.12) + 0.2 * (size / ROW - 0.6)

    def write(strokes: list[Array], row: int, column: int) -> None:
        mask = hand.ink(strokes, size, pen, cell * dice.uniform(0.85, 1.08))
        x = cell * (BESIDE + column) + (cell - mask.shape[1]) * np.clip(
            habit + dice.around(0.15), 0, 1
        )
        y = ROW * (ABOVE + 1 + row + base + dice.around(0.07)) - 1.5 * size
        stamp(ink, mask, x, y, 1)

    if strokes:
        write(strokes, 0, 0)
    elif dice.chance(0.25):  # print, as in a column's heading, is not handwriting
        face = dice.choice(typefaces.faces(typefaces.PRINT))
        stamp(ink, typefaces.printed(typefaces.any_word(dice), face, 26), cell / 3, ROW * 0.65, 1)
    for row, column, chance in ((-1, 0, 0.8), (1, 0, 0.8), (0, -1, 0.25), (0, 1, 0.3)):
        if dice.chance(chance):
            write(hand.strokes(scribbles.move(dice)), row, column)
    if dice.chance(0.04):
        stamp(
            ink, hand.ink(hand.signature(), ROW * 2, 1)[:, :width], dice.around(cell), -ROW * 2, 0.6
        )
    pressure = 1 + dice.clouds_over(ink, dice.scale(2, 25)) * dice.uniform(0.05, 0.35)
    strength = dice.uniform(0.15, 0.35) if pen > 1 and dice.chance(0.12) else dice.uniform(0.45, 1)
    cell_picture = paper * (1 - np.clip(ink * pressure, 0, 1) * strength)
    if dice.chance(0.1):
        cell_picture = _coarse(dice, cell_picture)
    return _photographed(dice, cell_picture), text


def _rule_as_table(dice: Dice, page: Array, pitch: float) -> None:
    """Draws the empty rows across which players write the result and sign."""
    tone = dice.uniform(0, 0.7)
    thick = dice.randint(1, 2)
    face = dice.choice(typefaces.faces(typefaces.PRINT))
    columns = np.arange(-dice.random() * 6 * pitch, page.shape[1], pitch * dice.uniform(4, 8))
    for x in columns.astype(int):
        page[:, max(0, x) : max(0, x + thick)] *= tone
    for y in np.arange(dice.random() * pitch, len(page), pitch).astype(int):
        page[y : y + thick] *= tone
        number = typefaces.printed(str(dice.randint(1, 60)), face, 2 * int(pitch / 4) + 2)
        for x in columns:
            stamp(page, number, x + 0.15 * pitch, y + 0.3 * pitch, 0.1)


def header_field(dice: Dice, material: Path, held_out: bool) -> tuple[Array, str]:
    """A value in a form's header, cut out as `src/read/sheet/header/lines.rs` does."""
    hand = Hand(dice, material, held_out)
    if dice.chance(0.08):
        hand.take_up_copperplate()
    pen = dice.choice([1, 2, 2, 2, 3])
    text = scribbles.header_value(dice)
    value = headers.handwritten(hand, text, pen)
    if dice.chance(0.08):  # a piece of a signature must not pass for a result
        text = ""
        value = hand.ink(hand.flourish(), headers.CAPITAL, pen)
    pitch = 56
    page = flat(5 * pitch, 11 * pitch, 1)
    form = headers.Header(dice, page, pitch, lambda _: value)
    while not form.written:
        page[:] = 1
        kind = dice.choice(list(headers.labels()))
        form.field(kind, 0.5 * pitch, 2 * pitch, 10 * pitch, pitch * dice.uniform(3, 3.5))
        form.hand_size *= 0.9
    line = form.written[0]
    if text in ["", *scribbles.RESULTS] and dice.chance(0.5):
        _rule_as_table(dice, page, line.height * dice.scale(0.45, 1.5))
    if dice.chance(0.5):
        other = headers.handwritten(hand, scribbles.header_value(dice), pen)
        form.writer = lambda _: other
        away = max(1.3 * line.height, pitch * dice.uniform(0.9, 1.4)) * dice.choice([-1, 1])
        form.write("Other", line.left + dice.around(pitch), line.baseline + away, 6 * pitch)
    height = line.height * dice.scale(2.1, 3.4)
    top = line.baseline - line.height / 2 - height * (0.5 + dice.around(0.07))
    left = line.left - line.height * dice.uniform(0.1, 0.7)
    width = line.right + line.height * dice.uniform(0.1, 0.7) - left
    size = int(min(2 * WIDEST, 2 * HEIGHT * width / height * dice.uniform(1.05, 1.45))), 2 * HEIGHT
    window = np.array([[width / size[0], 0, left], [0, height / size[1], top]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    cut = cv2.warpAffine(page, window, size, None, flags, cv2.BORDER_REPLICATE)
    return _photographed(dice, cut), text


def varied(dice: Dice, cell: Array, others: list[Array]) -> Array:
    """A real cell, cut at twice the final size, as another pen and camera might have given it."""
    picture = to_floats(cell)
    height, width = picture.shape
    stretch = dice.scale(0.85, 1.25), dice.scale(0.85, 1.2)
    shear = dice.gauss(0, 0.13)
    tilt = dice.gauss(0, 0.02)
    x, y = np.meshgrid(np.linspace(-0.5, 0.5, 24) * width, np.linspace(-0.5, 0.5, 8) * height)
    shift = dice.around(0.04) * width, dice.around(0.06) * height
    across = x * max(stretch[0], 0.92) + y * shear + width / 2 + shift[0]
    down = y * stretch[1] + x * tilt + height / 2 + shift[1]
    where = np.dstack([across, down]).astype(np.float32)
    where += np.dstack([dice.clouds(8, 24, 2) for _ in "xy"]) * dice.uniform(0, 2.2)
    width = min(2 * WIDEST, int(width * min(1, dice.uniform(0.65, 1.5))))
    where = cv2.resize(where, (width, height), interpolation=cv2.INTER_LINEAR)
    picture = remap(picture, where, cv2.BORDER_REPLICATE)
    if dice.chance(0.3):
        picture = cv2.erode(picture, np.ones((2, dice.randint(1, 3)), np.uint8))
    elif dice.chance(0.1):
        picture = (picture + cv2.dilate(picture, np.ones((2, 2), np.uint8))) / 2
    if dice.chance(0.12):  # a carbon copy's ghost of other writing
        ghost = resize(to_floats(dice.choice(others)), width, height)[:: dice.choice([1, -1])]
        picture = picture * (ghost / ghost.max()) ** dice.uniform(0.1, 0.3)
    if dice.chance(0.15):
        picture = _coarse(dice, picture)
    if dice.chance(0.3):  # paler ink, under the rules of another form
        picture = picture ** dice.choice([1, dice.uniform(0.3, 0.8)]) * _ruled(dice, width)
    return _photographed(dice, picture)


def _coarse(dice: Dice, picture: Array) -> Array:
    """The cell as a small picture of the sheet gives it."""
    height, width = picture.shape
    factor = dice.uniform(0.2, 0.4)
    return resize(resize(picture, width * factor, height * factor), width, height)


def _photographed(dice: Dice, picture: Array) -> Array:
    if dice.chance(0.08):
        level = float(np.median(picture[::4, ::4]))
        picture = np.clip((blur(picture, 0.8) / level - dice.uniform(0.68, 0.78)) * 5, 0, 1)
    picture = resize(picture, picture.shape[1] / 2, HEIGHT)
    if dice.chance(0.3):
        picture = degrade.light(dice, picture)
    if dice.chance(0.6):
        picture = degrade.sensor(dice, picture, 0.65)
    return picture


def plain(cell: Array) -> Array:
    """A real cell at the model's size."""
    return resize(to_floats(cell), cell.shape[1] / 2, HEIGHT)


def without_gaps(picture: Array) -> Array:
    """A cell without the columns that are far from any ink, as the product shows it."""
    middle = picture[BARE_ROWS]
    darkest = middle.min(0)
    has_ink = (darkest < FAINTEST_STROKE * middle.max(0)) | (
        darkest < UPRIGHT_STROKE * middle.mean()
    )
    is_near_ink = np.convolve(has_ink, np.ones(2 * ROOM_BESIDE_INK + 1), "same") > 0
    return picture[:, is_near_ink] if is_near_ink.sum() >= NARROWEST else picture


def padded(picture: Array, width: int) -> Array:
    """The picture as bytes, filled up on the right with its mean tone."""
    missing = width - picture.shape[1]
    return to_bytes(np.hstack([picture, flat(HEIGHT, missing, float(picture.mean()))]))
