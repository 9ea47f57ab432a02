"""Scoresheet forms of many designs, filled in by a generated hand."""

from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from . import boards, fillings, typefaces
from .common import Array, Dice, flat, resize, stamp
from .glyphs import EMPTY
from .hands import Hand

LABELS = ["Event", "Date", "Round", "Board", "White", "Black", "Result", "Name", "Elo", "Club"]
LABELS += ["Runde", "Datum", "Brett", "Weiß", "Schwarz", "Ronda", "Mesa", "Fecha", "Opening"]
Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""


@dataclass
class Form:
    """A page and what is where on it."""

    page: Array
    pitch: int
    top: int
    columns: list[tuple[int, int, int]] = field(default_factory=list)
    """The left edge, right edge and number of rows of each column of moves, in playing order."""
    printed: list[Box] = field(default_factory=list)
    written: list[Box] = field(default_factory=list)


NUMBER, MOVE, CLOCK = "nmc"
"""The kinds of column. A block's order of columns is a string of them."""


class _Look:
    """How the grid of one form is shaded and ruled. Tones run from 0 (black) to 1."""

    def __init__(self, dice: Dice, pitch: int) -> None:
        self.shade = dice.choice([1, 1, 0.85, 0.7, dice.uniform(0.1, 0.9)])
        self.stripe = dice.uniform(0.6, 0.95)
        self.stripes = dice.choice(["", "", "", "", "rows", "columns"])
        self.heading = dice.choice([0, 1, 1, 1, 1.5, 0.7]) * pitch
        self.heading_tone = dice.choice([1, 1, 0.8, 0.1])
        self.open_numbers = dice.chance(0.2)
        self.bold = dice.choice([0, 0, 1])
        self.after_number = dice.choice(["", "", "."])
        self.dot_step = dice.randint(1, 4)
        self.dot_tone = dice.uniform(0.4, 0.92)
        self.comb_tone = dice.uniform(0, 0.8)
        self.comb_start = dice.choice([0, 0, pitch * 2 // 3])


class Printer:
    """Prints one form and fills it in. Lengths are in pixels."""

    def __init__(self, dice: Dice, material: Path, pitch: int) -> None:
        self.dice = dice
        self.material = material
        self.pitch = pitch
        self.face = dice.choice(typefaces.faces(typefaces.PRINT))
        self.size = int(pitch * dice.uniform(0.38, 0.7))
        self.rule = dice.choice([0, dice.uniform(0, 0.8)])
        self.thick = dice.choice([1, 1, 1, 1, 2])
        styles = ["boxed", "underlined", "apart", "notebook", "dotted", "combed"]
        self.style = dice.choices(styles, [11, 4, 2, 2, 4, 1.5])[0]
        self.boxes_in_a_cell = dice.randint(4, 7)
        """In a combed form, which has a box for each character."""
        self.writing = fillings.writing(material, dice.randrange(fillings.WRITERS))
        self.stretch = dice.choice([1, 1, 1, dice.uniform(1, 2.2)])
        self.ink = dice.uniform(0, 0.72)
        self.hand_size = dice.uniform(0.35, 1) * pitch / 20
        self._lay_out()

    def _lay_out(self) -> None:
        """Places the columns, and makes a blank page to hold them."""
        dice = self.dice
        pitch = self.pitch
        blocks = dice.choice([1, 2, 2, 2, 3, 3, 4])
        self.rows = dice.choice([15, 20, 20, 20, 20, 25, 25, 30, 30, 40])
        cell = int(pitch * dice.scale(*{1: (3, 7), 2: (2.4, 6), 3: (1.8, 4), 4: (1.6, 3)}[blocks]))
        if self.style == "combed":
            cell = int(pitch * self.boxes_in_a_cell * dice.uniform(0.7, 1.05))
        number = int(pitch * dice.uniform(0.6, 1.5))
        clock = int(cell * dice.uniform(0.3, 0.6))
        number = min(number, int(cell * 0.6))
        gap = dice.choice([0, 0, int(pitch * dice.random())])
        order = dice.choices(["nmm", "mnm", "mm", "nmcmc", "nmmc", "nmnm"], [24, 8, 3, 2, 2, 1])[0]
        widths = {NUMBER: number, MOVE: cell, CLOCK: clock}
        self.side = int(pitch * dice.uniform(0.5, 2.5))
        self.strips: list[tuple[str, int, int, int]] = []
        x = self.side
        for block in range(blocks):
            for kind in "nmm" if self.style == "notebook" else order:
                self.strips.append((kind, block, x, x + widths[kind]))
                x += widths[kind]
            x += gap
        self.room = 2 * self.rows * blocks
        top = int(pitch * dice.uniform(2, 10))
        height = top + int(pitch * (self.rows + dice.uniform(0.7, 5)))
        self.form = Form(flat(height, x - gap + self.side, 1), pitch, top)

    def _print(self, text: str, x: float, middle: float, tone: float = 0, size: int = 0) -> Box:
        mask = typefaces.printed(text, self.face, size or self.size)
        stamp(self.form.page, mask, x, middle - len(mask) / 2, tone)
        return x, middle - len(mask) / 2, x + mask.shape[1], middle + len(mask) / 2

    def _write(self, mask: Array, x: float, baseline: float, room: float) -> Box:
        size = self.hand_size
        width = mask.shape[1] * self.stretch * 48 * size / len(mask)
        mask = resize(mask, min(room, width), 48 * size)
        stamp(self.form.page, mask, x, baseline - 30 * size, self.ink)
        return x, baseline - 20 * size, x + mask.shape[1], baseline

    def _frame(self, left: float, top: float, right: float, bottom: float, extra: int = 0) -> None:
        corners = (int(left), int(top)), (int(right), int(bottom))
        cv2.rectangle(self.form.page, *corners, self.rule, self.thick + extra)

    def _title(self, top: float, bottom: float, right: int) -> None:
        """A title and a logo, perhaps on a dark band."""
        dice = self.dice
        height = bottom - top
        tone = dice.choice([0.0, 0.0, 1.0])
        x = dice.uniform(self.side, right / 2)
        self.form.page[int(top) : int(bottom), self.side : right] = 1 - tone
        title = dice.choice(LABELS).upper() + " " + dice.choice(LABELS)
        self.form.printed.append(self._print(title, x, top + height / 2, tone, int(height * 0.7)))
        logo = np.clip(dice.clouds(int(height), int(height * 1.5), 5) * 4, 0, 1)
        stamp(self.form.page, logo, right - height * 1.5, top, tone)

    def _fields(self, top: float, bottom: float) -> None:
        """Rows of labelled fields, titles and logos above or below the grid."""
        dice = self.dice
        pitch = self.pitch * dice.uniform(0.95, 1.8)
        boxed = dice.chance(0.5)
        right = self.form.page.shape[1] - self.side
        raised = dice.chance(0.3)
        apart = dice.choice([0, self.pitch // 2])
        bottom -= dice.choice([0, 0, 2]) * dice.random() * self.pitch
        while bottom - pitch > top:
            y = bottom
            bottom = bottom - pitch
            if dice.chance(0.2):
                self._title(bottom, y, right)
                continue
            count = dice.randint(1, max(1, min(4, right // (5 * self.pitch))))
            edges = np.linspace(self.side, right, count + 1)
            edges[1:-1] += dice.around(self.pitch)
            for left, end in zip(edges, edges[1:], strict=False):
                label = dice.choice(LABELS) + dice.choice(["", ":"])
                label = label.upper() if dice.chance(0.4) else label
                box = self._print(label, left + 4, y - pitch * (0.75 if raised else 0.4))
                self.form.printed.append(box)
                self._frame(left if boxed else box[2], bottom if boxed else y, end - apart, y)
                x = box[2] + dice.uniform(0.2, 2) * self.pitch
                if dice.chance(0.7) and end - x > self.pitch:
                    value = dice.choice(self.writing.header_values)
                    baseline = y - pitch * dice.uniform(0.05, 0.25)
                    self.form.written.append(self._write(value, x, baseline, end - x))

    def _heading(self, look: _Look, kind: str, left: int, right: int) -> None:
        form = self.form
        form.page[int(form.top - look.heading) : form.top, left:right] = look.heading_tone
        if self.style == "boxed":
            self._frame(left, form.top - look.heading, right, form.top, look.bold)
        if kind != NUMBER:
            text = "Time" if kind == CLOCK else ("Black", "White")[len(form.columns) % 2]
            x = left + (right - left) * (0.22 if kind == MOVE else 0)
            self._print(text, x, form.top - look.heading / 2, float(look.heading_tone < 0.5))

    def _rules(self, look: _Look, kind: str, left: int, right: int, top: int) -> None:
        """The lines around one cell."""
        bottom = top + self.pitch
        if self.style == "boxed":
            self._frame(left, top, right, bottom)
        elif self.style == "combed":
            edges = np.linspace(left, right, self.boxes_in_a_cell + 1).astype(int)
            if kind == MOVE:
                self.form.page[top + look.comb_start : bottom, edges] = max(
                    self.rule, look.comb_tone
                )
            self._frame(left, top, right, bottom)
            self.form.page[top:bottom, left - 1 : left + 2] = self.rule
        elif self.style == "apart":
            self._frame(left + 2, top + 2, right - 2, bottom - 2)
        elif self.style == "dotted":
            tone = look.dot_tone if kind != NUMBER or look.bold else look.shade
            self.form.page[top:bottom, [left, right]] = self.rule
            self.form.page[bottom, left : right : look.dot_step] = tone
        elif kind != NUMBER:
            self._frame(left + 3, bottom, right - 3, bottom)

    def _strip(self, look: _Look, strip: tuple[str, int, int, int], rows: int) -> None:
        """One column of numbers, moves or clock times."""
        form = self.form
        kind, block, left, right = strip
        bottom = form.top + rows * self.pitch
        if kind == MOVE:
            form.columns.append((left, right, rows))
        if kind == NUMBER:
            form.page[form.top : bottom, left:right] = look.shade
        elif look.stripes == "columns" and kind == MOVE and len(form.columns) % 2 == 0:
            form.page[form.top : bottom, left:right] = look.stripe
        if look.heading:
            self._heading(look, kind, left, right)
        for row in range(rows):
            y = form.top + row * self.pitch
            if look.stripes == "rows" and row % 2:
                form.page[y + 1 : y + self.pitch, left + 1 : right] *= look.stripe
            if kind == NUMBER:
                text = f"{1 + block * self.rows + row}{look.after_number}"
                self._print(text, left + 2, y + self.pitch / 2, float(look.shade < 0.4))
            if kind != NUMBER or not look.open_numbers:
                self._rules(look, kind, left, right, y)
        if look.bold and kind == NUMBER and self.style == "boxed":
            self._frame(left, form.top, right, bottom, 1)

    def _blank_board(self, rows: int) -> None:
        """A board to sketch on, in place of the last block's lowest `rows`."""
        form = self.form
        left = form.columns[-2][0]
        side = max(4, min((rows - 1) * self.pitch, form.columns[-1][1] - left) // 8)
        board = boards.draw(self.dice, self.material, np.full((8, 8), EMPTY), side, True)
        top = form.top + (self.rows - rows) * self.pitch + self.pitch // 2
        stamp(form.page, np.ones_like(board), left, top, board)

    def _grid(self, plies: int, has_fields: bool) -> None:
        dice = self.dice
        form = self.form
        pitch = self.pitch
        look = _Look(dice, pitch)
        missing = dice.randint(3, self.rows - 5) if dice.chance(0.12) else 0
        missing = min(missing, (self.room - plies) // 2)
        last_block = self.strips[-1][1]
        for strip in self.strips:
            is_short = last_block > 0 and strip[1] == last_block
            self._strip(look, strip, self.rows - missing if is_short else self.rows)
        if missing > 6 and last_block > 0:
            self._blank_board(missing)
        if has_fields:
            gap = dice.choice([0, dice.random() * pitch])
            self._fields(pitch * 0.3, form.top - look.heading - gap)
            self._fields(form.top + self.rows * pitch, len(form.page) - pitch * 0.3)

    def _notebook(self, plies: int) -> None:
        """Ruled or squared paper, on which only the written rows are cells."""
        dice = self.dice
        form = self.form
        pitch = self.pitch
        if dice.chance(0.85):
            form.page[form.top % pitch :: pitch] = dice.uniform(0.5, 0.9)
        if dice.chance(0.3):
            form.page[:, ::pitch] = dice.uniform(0.6, 0.9)
        hand = Hand(dice, self.material)
        dot = dice.choice(["", ".", ".", ")"])
        for kind, block, left, right in self.strips:
            rows = min(self.rows, (plies + 1) // 2 - block * self.rows)
            if kind == MOVE and rows > 0:
                form.columns.append((left, right, rows))
            for row in range(rows if kind == NUMBER else 0):
                mask = hand.ink(hand.strokes(f"{block * self.rows + row + 1}{dot}"), 20, 1)
                self._write(mask, left, form.top + (row + 0.9) * pitch, right - left)
        title = dice.choice(self.writing.header_values)
        form.written.append(self._write(title, self.side, form.top - pitch, 300))

    def _write_in_boxes(self, left: int, right: int, baseline: float) -> None:
        box = (right - left) / self.boxes_in_a_cell
        for at in range(self.dice.choice([2, 3, 3, 4])):
            x = left + (at + self.dice.uniform(0.1, 0.3)) * box
            self._write(self.dice.choice(self.writing.characters), x, baseline, box * 0.7)

    def filled(self, cells: list[Array] | None = None, has_fields: bool = True) -> Form:
        """The form with `cells` (masks from `Hand.ink`) or any moves."""
        dice = self.dice
        form = self.form
        pitch = self.pitch
        room = self.room
        plies = len(cells) if cells else min(room, dice.randint(14, room + 10))
        if self.style == "notebook":
            self._notebook(plies)
        else:
            self._grid(plies, has_fields)
        habit = dice.uniform(0, 0.3)
        base = dice.uniform(0.65, 0.92) + self.hand_size * 3 / pitch
        if self.style == "notebook":
            habit = 0.1
            base = 0.9
        pairs = zip(form.columns[::2], form.columns[1::2], strict=True)
        places = [(c, row) for pair in pairs for row in range(pair[0][2]) for c in pair]
        timed_share = dice.choice([0] * 7 + [0.5, 0.9, 1])
        is_time_before = dice.chance(0.5)
        if timed_share:
            habit = 0.04
        for ply, ((left, right, _), row) in enumerate(places[:plies]):
            x = left + (right - left) * (habit + dice.around(0.06))
            y = form.top + (row + base + dice.around(0.07)) * pitch
            if self.style == "combed" and not cells:
                self._write_in_boxes(left, right, y)
                continue
            move = cells[ply] if cells else dice.choice(self.writing.moves)
            if not cells and dice.chance(timed_share):
                time = dice.choice(self.writing.clock_times)
                move = fillings.with_clock_time(dice, move, time, is_time_before)
            self._write(move, x, y, right - x + 2)
        for _ in range(0 if cells else dice.choice([0, 0, 1, 2])):
            where = dice.randrange(form.page.shape[1]), dice.randrange(form.top, len(form.page))
            stamp(form.page, self.writing.signature, *where, self.ink)
        return form
