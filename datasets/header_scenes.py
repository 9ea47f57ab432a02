"""Samples for the finder of fields: photographed parts of forms, and maps of their lines."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np

from . import degrade, headers, scenes
from .common import Array, Dice, flat, resize, stamp, to_bytes, to_floats
from .hands import Hand, is_held_out
from .headers import Header, Line

HEIGHT, WIDTH = 160, 352
STRIDE = 4
USUAL_HEIGHT = 12
"""Heights are the log of their ratio to this, as `src/read/sheet/header/lines.rs` expects."""
ZOOM = 2
"""Forms are drawn this much larger, so that a pen can be finer than a pixel."""
KINDS = ["Date", "Round", "Board", "Result", "Event", "Player", "White", "Black", "Other"]
ROWS = {"fields": 12, "title": 2, "advertisement": 3, "options": 3, "table": 2.5}
"""How often each kind of row is drawn."""
WRITERS = 400
CORE = 0.22
"""The core of a line reaches this share of its height from its middle."""
MARK_RADIUS = 6


@cache
def _writing(material: Path, writer: int) -> dict[str, list[Array]]:
    """What one writer puts in each kind of field, as bytes to save memory."""
    dice = Dice(f"header {writer}")
    hand = Hand(dice, material, is_held_out(writer))
    pen = dice.choice([1, 2, 2, 2, 3])

    def values(kind: str, count: int) -> list[Array]:
        texts = [headers.any_value(dice, kind) for _ in range(count)]
        return [to_bytes(headers.handwritten(hand, text, pen)) for text in texts]

    made = {kind: values(kind, 2) for kind in KINDS} | {"Move": values("Move", 6)}
    return made | {"Signature": [to_bytes(hand.ink(hand.signature(), dice.scale(30, 110), pen))]}


def _form(dice: Dice, material: Path, held_out: bool) -> Header:
    writer = dice.choice([n for n in range(WRITERS) if is_held_out(n) == held_out])
    writing = _writing(material, writer)

    def value(kind: str) -> Array | None:
        is_written = kind == "Move" or dice.chance(0.8)
        return to_floats(dice.choice(writing[kind])) if is_written else None

    pitch = ZOOM * dice.scale(19, 33)
    page = flat(ZOOM * HEIGHT, ZOOM * WIDTH, 1)
    form = Header(dice, page, pitch, value)
    if dice.chance(0.2):
        form.take_large_condensed_type()
    left = dice.uniform(-2, 1.5) * pitch
    right = page.shape[1] + dice.uniform(-1.5, 3) * pitch
    y = dice.uniform(-0.7, 0.8) * pitch
    while y < len(page):
        row = dice.choices(list(ROWS), list(ROWS.values()))[0]
        if row == "fields":
            y = form.fields(left, y, right, dice.choices(KINDS, k=dice.choice([1, 2, 2, 3, 3, 4])))
        elif row == "title":
            y = form.title(left, y, right)
        elif row == "advertisement":
            y = form.advertisement(left, y, right)
        elif row == "options":
            y = form.options(left, y, right, dice.choice([0, 0, 1, 1, 2, None]))
        else:
            y = form.table(left, y, right, dice.randint(2, 7))
        y += dice.choice([0, 0, dice.random() * pitch])
    if dice.chance(0.2):
        where = dice.uniform(0, page.shape[1]), dice.uniform(-pitch, len(page))
        stamp(page, to_floats(writing["Signature"][0]), *where, form.ink)
    return form


def _line_maps(lines: list[Line], x: Array, y: Array) -> list[Array]:
    """The cores of `lines`, the way down to their middles in cells, and their heights."""
    core, offset, height = (np.zeros_like(x) for _ in range(3))
    for line in lines:
        down = line.baseline - line.height / 2 - y
        reach = max(CORE * line.height, 0.6 * STRIDE * ZOOM)
        half_width = max((line.right - line.left) / 2 - ZOOM, 0.8 * STRIDE * ZOOM)
        inside = (np.abs(down) < reach) & (np.abs(x - (line.left + line.right) / 2) < half_width)
        core[inside] = 1
        offset[inside] = down[inside] / (STRIDE * ZOOM)
        height[inside] = np.log(line.height / (USUAL_HEIGHT * ZOOM))
    return [core, offset, height]


def _cover_an_edge(dice: Dice, scene: Array, maps: Array) -> None:
    """Puts a table, a cloth or a binding along one side."""
    turns = dice.randrange(4)
    scene, maps = np.rot90(scene, turns), np.rot90(maps, turns, (1, 2))
    cells = dice.randint(2, 14)
    cover = dice.clouds(cells * STRIDE, scene.shape[1], dice.scale(2, 30)) * dice.uniform(0, 0.25)
    if dice.chance(0.4):
        cover += np.sin(np.arange(scene.shape[1]) / dice.uniform(1, 6)) * dice.uniform(0.1, 0.5)
    scene[: cells * STRIDE] = np.clip(cover + dice.uniform(0.1, 0.7), 0, 1)
    maps[:, :cells] = 0


def sample(dice: Dice, material: Path, held_out: bool) -> tuple[Array, Array]:
    """A picture, and its maps: three for handwriting, three for print, one for marks."""
    form = _form(dice, material, held_out)
    scene = resize(form.page, WIDTH, HEIGHT)
    turn = cv2.getRotationMatrix2D((WIDTH / 2, HEIGHT / 2), dice.gauss(0, 1.5), 1)
    turn[0, 1] += dice.gauss(0, 0.05)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    scene = cv2.warpAffine(scene, turn, (WIDTH, HEIGHT), None, flags, cv2.BORDER_CONSTANT, (1,))
    centres = np.meshgrid(np.arange(1.5, WIDTH, STRIDE), np.arange(1.5, HEIGHT, STRIDE))
    x, y = (ZOOM * (a * centres[0] + b * centres[1] + c + 0.5) for a, b, c in turn)
    marks = np.zeros_like(x)
    for mark_x, mark_y in form.marks:
        marks[np.hypot(x - mark_x, y - mark_y) < MARK_RADIUS * ZOOM] = 1
    maps = np.stack([*_line_maps(form.written, x, y), *_line_maps(form.printed, x, y), marks])
    if dice.chance(0.25):
        _cover_an_edge(dice, scene, maps)
    elif dice.chance(0.1):  # show-through
        scene *= 1 - dice.uniform(0.03, 0.1) * (1 - scenes.clutter(dice, HEIGHT, WIDTH)[:, ::-1])
    if dice.chance(0.85):
        scene = degrade.sensor(dice, degrade.light(dice, scene), 0.55)
    return to_bytes(scene), maps.astype(np.float16)
