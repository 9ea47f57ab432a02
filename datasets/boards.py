"""Draws a board of any number of squares, as a book or a screen would."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from . import typefaces
from .common import Array, Dice, blur, flat, resize, stamp, to_floats
from .pieces import EMPTY, breed, piece_sets


def random_pieces(dice: Dice, rows: int, columns: int, filled: float) -> Array:
    kinds = [*range(12), *[5, 11] * dice.choice([0, 1, 4])]
    classes = [dice.choice(kinds) if dice.chance(filled) else EMPTY for _ in range(rows * columns)]
    return np.array(classes).reshape(rows, columns)


@cache
def _textures(material: Path) -> list[Array]:
    files = sorted((material / "boards").glob("*.jpg"))
    return [to_floats(np.asarray(Image.open(f).convert("L").resize((512, 512)))) for f in files]


def _shading(dice: Dice, side: int) -> Array:
    """One dark square of a printed board: hatching, dots, stipple or a flat tint."""
    kind = dice.choices(["hatch", "cross", "dots", "stipple", "tint"], [9, 1, 2, 1, 5])[0]
    if kind == "tint":
        return flat(side, side, dice.uniform(0.4, 0.9))
    y, x = np.mgrid[: side * 2, : side * 2].astype(np.float32) / (side * 2)
    angle = dice.choice([0.785] * 6 + [-0.785] * 2 + [0, 1.57, dice.uniform(0, 3.14)])
    cos, sin, lines = float(np.cos(angle)), float(np.sin(angle)), 6.28 * dice.scale(5, 19)
    wave = np.sin((x * cos + y * sin) * lines)
    if kind in ("cross", "dots"):
        other = np.sin((y * cos - x * sin) * lines)
        wave = np.maximum(wave, other) - 0.3 if kind == "cross" else (wave + other) * 0.7
    if kind == "stipple":
        wave = dice.clouds(side * 2, side * 2, dice.uniform(2, 4)) * 0.7
    return resize(np.clip((dice.uniform(0, 0.85) - wave) * 3 + 0.5, 0, 1), side, side)


def _marks(dice: Dice, board: Array, side: int, in_print: bool) -> None:
    """Arrows, rings, dots, crosses and labels, none of which is a piece."""
    rows, columns = board.shape[0] // side, board.shape[1] // side
    for _ in range(dice.randint(1, 3)):
        mask = np.zeros(board.shape, np.uint8)
        a, b = (
            (int((dice.randrange(columns) + 0.5) * side), int((dice.randrange(rows) + 0.5) * side))
            for _ in "ab"
        )
        thin = max(1, round(side * dice.uniform(0.03, 0.07)))
        kind, opacity = dice.randrange(5), 1.0 if in_print else dice.uniform(0.4, 0.8)
        if kind <= 1 and a != b:
            width = thin if in_print else max(1, round(side * dice.uniform(0.1, 0.22)))
            tip = 0.3 * side / float(np.hypot(a[0] - b[0], a[1] - b[1]))
            cv2.arrowedLine(mask, a, b, 255, width, cv2.LINE_AA, tipLength=tip)
        elif kind == 2:
            cv2.circle(mask, a, int(side * dice.uniform(0.36, 0.48)), 255, thin, cv2.LINE_AA)
        elif kind == 3:
            cv2.circle(mask, a, int(side * dice.uniform(0.07, 0.17)), 255, -1, cv2.LINE_AA)
        else:
            marker = dice.choice([cv2.MARKER_TILTED_CROSS, cv2.MARKER_CROSS, cv2.MARKER_STAR])
            cv2.drawMarker(mask, a, 255, marker, int(side * dice.uniform(0.3, 0.55)), thin)
        stamp(board, to_floats(mask) * opacity, 0, 0, 0 if in_print else dice.uniform(0.2, 0.75))


def _screen_squares(dice: Dice, material: Path, dark: Array, side: int) -> Array:
    rows, columns = dark.shape
    light_tone = dice.uniform(0.55, 1) if dice.chance(0.85) else dice.uniform(0.25, 0.55)
    tones = np.where(
        dark, light_tone * dice.uniform(0.35 if dice.chance(0.9) else 0, 0.88), light_tone
    ).astype(np.float32)
    for _ in range(dice.choice([0, 0, 1, 2, 3])):
        at = dice.randrange(rows), dice.randrange(columns)
        tones[at] += (dice.uniform(0.35, 0.95) - tones[at]) * dice.uniform(0.4, 0.9)
    board = tones.repeat(side, 0).repeat(side, 1)
    if dice.chance(0.3):
        texture = dice.choice(_textures(material))
        left = 64 if dark[0, 0] and columns < 8 else 0
        texture = resize(texture[: rows * 64, left : left + columns * 64], *board.shape[::-1])
        return texture if dice.chance(0.6) else (texture + board) / 2
    if dice.chance(0.2):
        grain = resize(dice.noise(dice.randint(4, 60), dice.randint(4, 90)), *board.shape[::-1])
        board *= 1 + grain * dice.uniform(0.02, 0.1)
    return board


def draw(
    dice: Dice, material: Path, pieces: Array, side: int, in_print: bool, held_out: bool = False
) -> Array:
    """A board with `pieces` (classes in `pieces.ORDER`) on squares of `side` pixels."""
    sets = piece_sets(material, held_out)
    rows, columns = pieces.shape
    dark = (np.add.outer(range(rows), range(columns)) + (rows != 8 and dice.chance(0.5))) % 2 == 1
    font = dice.choice([s for s in sets if s.hatched]) if in_print and dice.chance(0.15) else None
    if in_print:
        shaded, plain = _shading(dice, side), flat(side, side, 1)
        board = np.block([[shaded if is_dark else plain for is_dark in row] for row in dark])
    else:
        board = _screen_squares(dice, material, dark, side)
    if dice.chance(0.15):
        board[::side] = board[:, ::side] = dice.uniform(0, 0.5)
    if not in_print and dice.chance(0.3):
        _corner_labels(dice, board, side)

    glyphs = [resize(g, side, side) for g in (font.glyphs if font else breed(dice, sets, in_print))]
    halo = dice.choice([0, 3, 3, 5, 7]) * side // 48 if in_print else 0
    shadow = 0 if in_print or dice.chance(0.7) else dice.uniform(0.2, 0.6)
    see_through = in_print and dice.chance(0.06)
    loose, drop = (0, 0) if font else (side * dice.uniform(0, 0.04), side * dice.around(0.05))
    for (row, column), piece in np.ndenumerate(pieces):
        x, y = column * side, row * side
        if font and font.hatched and dark[row, column]:
            board[y : y + side, x : x + side] = resize(font.hatched[piece], side, side)
        elif piece != EMPTY:
            tone, body = cv2.split(glyphs[piece])
            left, top = x + dice.around(loose), y + drop + dice.around(loose)
            if see_through:
                stamp(board, np.clip(body - tone, 0, 1), left, top, 0)
                continue
            if halo > 1:
                stamp(board, cv2.dilate(body, np.ones((halo, halo), np.uint8)), left, top, 1)
            if shadow:
                stamp(board, blur(body, side / 30) * shadow, left + side / 24, top + side / 24, 0)
            stamp(board, body, left, top, tone / np.maximum(body, 1e-3))
    if dice.chance(0.15):
        _marks(dice, board, side, in_print)
    return board


def _corner_labels(dice: Dice, board: Array, side: int) -> None:
    """Coordinates inside the squares, as chess sites draw them."""
    face, size = dice.choice(typefaces.faces(typefaces.PRINT)), max(4, side // dice.randint(3, 5))
    x, y, tone = dice.choice([0.04, 0.8]), dice.choice([0.04, 0.72]), dice.random()
    for _ in range(6):
        left = (dice.randrange(board.shape[1] // side) + x) * side
        top = (dice.randrange(board.shape[0] // side) + y) * side
        stamp(
            board, typefaces.printed(dice.choice("12345678abcdefgh"), face, size), left, top, tone
        )


def framed(dice: Dice, board: Array, side: int, in_print: bool, labels: bool = True) -> Array:
    """`board` with a margin one square wide, which may hold a frame and coordinates."""
    if dice.chance(0.12):  # a picture cut at the board's edge is sampled by repeating the edge
        return np.pad(board, side, "edge")
    paper = 1.0 if in_print else dice.choice([dice.random(), 0.15, 1.0])
    page = np.pad(board, side, constant_values=paper)
    height, width = page.shape
    ink = 0.0 if in_print else (paper + dice.uniform(0.3, 0.7)) % 1
    reach = 0
    for _ in range(dice.choice([0, 1, 1, 1, 2] if in_print else [0, 0, 1])):
        reach += round(side * dice.choice([0, dice.uniform(0.02, 0.12)]))
        for _ in range(max(1, round(side * dice.scale(0.02, 0.12)))):
            reach += 1
            near = side - reach
            cv2.rectangle(page, (near, near), (width - 1 - near, height - 1 - near), ink)
    if labels and dice.chance(0.4):
        face = dice.choice(typefaces.faces(typefaces.PRINT))
        size, gap = max(4, int(side * dice.uniform(0.3, 0.55))), reach + side * 0.1
        for at in range(1, height // side - 1):
            digit = typefaces.printed(dice.choice("12345678"), face, size)
            stamp(page, digit, side - gap - digit.shape[1], (at + 0.35) * side, ink)
        for at in range(1, width // side - 1):
            letter = typefaces.printed(dice.choice("abcdefgh"), face, size)
            stamp(page, letter, (at + 0.35) * side, height - side + gap, ink)
    return page
