"""Samples for the grid finder: photographed forms, and maps of what is where."""

from pathlib import Path

import cv2
import numpy as np

from . import boards, degrade, scenes
from .common import Array, Dice, remap, resize, stamp, to_bytes
from .forms import Box, Form, Printer

STRIDE = 4
CORE = 0.72
"""The share of a column's width that counts as its core, as in `src/read/sheet/columns.rs`."""
SMALLEST = 288
CLOSE_CROP, THRESHOLDED = 0.08, 0.08
"""Shares of the samples."""


def _inside(boxes: list[Box], x: Array, y: Array, shape: tuple[int, ...]) -> Array:
    mask = np.zeros(shape, np.uint8)
    for left, top, right, bottom in boxes:
        inset = (bottom - top) * 0.12
        mask[max(0, int(top + inset)) : int(bottom - inset) + 1, int(left) : int(right)] = 1
    return cv2.remap(mask, x, y, cv2.INTER_NEAREST)


def _maps(form: Form, x: Array, y: Array) -> Array:
    """Cell, core, the cosine and sine of the place within a row, header print, header ink."""
    row = (y - form.top) / form.pitch
    cell = np.zeros_like(x)
    core = np.zeros_like(x)
    for left, right, rows in form.columns:
        off = np.where((row >= 0) & (row < rows), np.abs(2 * x - left - right) / (right - left), 9)
        cell[off <= 1] = 1
        core[off <= CORE] = 1
    phase = 2 * np.pi * (row - 0.5)
    header = [_inside(boxes, x, y, form.page.shape) for boxes in (form.printed, form.written)]
    return np.stack([cell, core, np.cos(phase), np.sin(phase), *header]).astype(np.float16)


def _close_crop(dice: Dice, form: Form) -> Form:
    """The first rows of a form's first block, with nothing around them."""
    (left, _, rows), (_, right, _) = form.columns[:2]
    rows = min(rows, dice.randint(6, 16))
    top = form.top - dice.randint(0, form.pitch // 4)
    start = max(0, left + dice.randint(-6, 4))
    bottom = form.top + rows * form.pitch + dice.randint(0, form.pitch // 3)
    page = form.page[top:bottom, start : right + dice.randint(-10, 10)]
    margin = dice.choice([0, dice.randint(0, 200)])
    page = np.pad(page, margin, constant_values=1)
    columns = [(a - start + margin, b - start + margin, rows) for a, b, _ in form.columns[:2]]
    return Form(page, form.pitch, form.top - top + margin, columns)


def photographed(dice: Dice, page: Array, zoom: float) -> tuple[Array, Array]:
    """The page on a table, and for every `STRIDE`th pixel its place on the page."""
    if dice.chance(THRESHOLDED):  # a black-and-white scan, which breaks pale lines up
        grainy = page + dice.noise(*page.shape) * dice.uniform(0.02, 0.15)
        page = (grainy > dice.uniform(0.65, 0.8)).astype(np.float32)
    small = resize(page, page.shape[1] * zoom, len(page) * zoom)
    rows, columns = small.shape
    height, width = (max(SMALLEST, int(n * dice.uniform(1, 1.2))) // 16 * 16 for n in small.shape)
    place = degrade.box((width - columns) / 2, (height - rows) / 2, columns, rows)
    place = degrade.turned(place, dice.gauss(0, 0.04))
    wobble = columns * dice.choice([0, 0.015, 0.03, 0.05])
    back = np.linalg.inv(degrade.viewpoint(dice, degrade.box(0, 0, columns, rows), place, wobble))
    centres = np.dstack(np.meshgrid(np.arange(2, width, STRIDE), np.arange(2, height, STRIDE)))
    where = cv2.perspectiveTransform(centres.astype(np.float32), back)
    if dice.chance(0.6):
        bends = [dice.clouds_over(where, dice.uniform(25, 70)) for _ in "xy"]
        where += np.dstack([bends[0], np.abs(bends[1])]) * dice.uniform(0, 6)
    scene = scenes.clutter(dice, height, width)
    full = cv2.resize(where, (width, height), interpolation=cv2.INTER_LINEAR) - 0.5
    # OpenCV 5 leaves garbage where BORDER_TRANSPARENT should keep the table.
    opaque = np.dstack([small, np.ones_like(small)])
    sheet, cover = cv2.split(remap(opaque, full))
    scene = sheet + scene * (1 - cover)
    if dice.chance(0.25):  # a fold
        fold = np.abs(dice.clouds(height, width, 400))
        scene *= 1 - dice.uniform(0.1, 0.35) * np.exp(-fold * dice.uniform(20, 150))
    if dice.chance(0.85):
        scene = degrade.sensor(dice, degrade.light(dice, scene), 0.65)
    return scene, where * np.array([page.shape[1] / columns, len(page) / rows], np.float32)


def sample(dice: Dice, material: Path) -> tuple[Array, Array]:
    if dice.chance(0.06):
        form = Form(scenes.clutter(dice, 600, 500), 24, 0)
        if dice.chance(0.6):
            pieces = boards.random_pieces(dice, 8, 8, 0.3)
            board = boards.draw(dice, material, pieces, dice.randint(20, 60), dice.chance(0.6))
            stamp(form.page, np.ones_like(board), dice.randrange(99), dice.randrange(200), board)
    else:
        form = Printer(dice, material, 24).filled()
        if dice.chance(CLOSE_CROP):
            form = _close_crop(dice, form)
    scene, where = photographed(dice, form.page, dice.scale(10, 30) / form.pitch)
    return to_bytes(scene), _maps(form, where[..., 0].copy(), where[..., 1].copy())
