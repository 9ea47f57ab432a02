"""Draws a board of any number of squares, as a book or a screen would."""

from pathlib import Path

import cv2
import numpy as np

from . import grounds, overlays, typefaces
from .common import Array, Dice, blur, resize, stamp
from .glyphs import EMPTY, PieceSet
from .piece_sets import piece_sets
from .pieces import breed, raised

RAISED = 0.1
"""The share of screen boards whose pieces stand up into the square behind."""


def random_pieces(dice: Dice, rows: int, columns: int, filled: float) -> Array:
    kinds = [*range(12), *[5, 11] * dice.choice([0, 1, 4])]
    classes = [dice.choice(kinds) if dice.chance(filled) else EMPTY for _ in range(rows * columns)]
    return np.array(classes).reshape(rows, columns)


def dark_squares(dice: Dice, rows: int, columns: int) -> Array:
    """Which squares are dark. A part of a board may start with either shade."""
    first = rows != 8 and dice.chance(0.5)
    return np.asarray((np.add.outer(range(rows), range(columns)) + first) % 2 == 1)


def place(
    dice: Dice, board: Array, pieces: Array, glyphs: list[Array], side: int, in_print: bool
) -> None:
    """Stands each glyph on the bottom edge of its square, from the back row to the front."""
    halo = dice.choice([0, 3, 3, 5, 7]) * side // 48 if in_print else 0
    shadow = 0 if in_print or dice.chance(0.6) else dice.uniform(0.2, 0.7)
    softness = side * dice.uniform(0.02, 0.06)
    cast = side * dice.uniform(0, 0.08)
    see_through = in_print and dice.chance(0.06)
    loose = side * dice.uniform(0, 0.04) * (in_print or dice.chance(0.3))
    drop = side * dice.around(0.05)
    for (row, column), piece in np.ndenumerate(pieces):
        if piece == EMPTY:
            continue
        tone, body = cv2.split(glyphs[piece])
        left = (column + 0.5) * side - body.shape[1] / 2 + dice.around(loose)
        top = (row + 1) * side - len(body) + drop + dice.around(loose)
        if see_through:
            stamp(board, np.clip(body - tone, 0, 1), left, top, 0)
            continue
        if halo > 1:
            stamp(board, cv2.dilate(body, np.ones((halo, halo), np.uint8)), left, top, 1)
        if shadow:
            stamp(board, blur(body, softness) * shadow, left + cast, top + cast / 2, 0)
        stamp(board, body, left, top, tone / np.maximum(body, 1e-3))


def _typeset(dice: Dice, squares: list[Array], pieces: Array, side: int) -> Array:
    """A board from a diagram font's own light squares (the first 13) and dark ones."""
    sorts = pieces + 13 * dark_squares(dice, *pieces.shape)
    return np.vstack([np.hstack([resize(squares[s], side, side) for s in row]) for row in sorts])


def draw(
    dice: Dice, material: Path, pieces: Array, side: int, in_print: bool, held_out: bool = False
) -> Array:
    """A board with `pieces` (classes in `glyphs.ORDER`) on squares of `side` pixels."""
    font = dice.choice(piece_sets(material, held_out))
    if in_print and font.hatched and dice.chance(0.35):
        light = [glyph[..., 0] + 1 - glyph[..., 1] for glyph in font.glyphs]
        board = _typeset(dice, [*light, np.ones_like(light[0]), *font.hatched], pieces, side)
    else:
        ground = grounds.printed if in_print else grounds.on_screen
        board = ground(dice, dark_squares(dice, *pieces.shape), side)
        if dice.chance(0.15):
            board[::side] = board[:, ::side] = dice.uniform(0, 0.5)
        if not in_print and dice.chance(0.3):
            overlays.corner_labels(dice, board, side)
        glyphs = breed(dice, piece_sets(material, held_out), in_print, held_out)
        if not in_print and dice.chance(0.1) and (pieces == EMPTY).any():
            square = dice.choice(list(np.argwhere(pieces == EMPTY)))
            overlays.logo(dice, board, side, square, dice.choice(glyphs)[..., 1])
        place(dice, board, pieces, [resize(g, side, side) for g in glyphs], side, in_print)
    if dice.chance(0.12 if in_print else 0.25):
        overlays.annotate(dice, board, side, in_print)
    if not in_print and dice.chance(0.08):
        overlays.badge(dice, board, side)
    return board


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
        size = max(4, int(side * dice.uniform(0.3, 0.55)))
        gap = reach + side * 0.1
        for at in range(1, height // side - 1):
            digit = typefaces.printed(dice.choice("12345678"), face, size)
            stamp(page, digit, side - gap - digit.shape[1], (at + 0.35) * side, ink)
        for at in range(1, width // side - 1):
            letter = typefaces.printed(dice.choice("abcdefgh"), face, size)
            stamp(page, letter, (at + 0.35) * side, height - side + gap, ink)
    return page


def draw_raised(
    dice: Dice, sets: list[PieceSet], pieces: Array, side: int, held_out: bool
) -> Array:
    """A screen's board with a margin, and pieces that reach up into the square behind."""
    board = grounds.on_screen(dice, dark_squares(dice, *pieces.shape), side)
    page = framed(dice, board, side, False, labels=not held_out)
    width, height = side * dice.uniform(1, 1.35), side * dice.uniform(1.1, 1.6)
    lift = ((0, int(side * dice.uniform(0, 0.12))), (0, 0), (0, 0))
    glyphs = [np.pad(resize(glyph, width, height), lift) for glyph in raised(dice, sets, held_out)]
    place(dice, page, np.pad(pieces, 1, constant_values=EMPTY), glyphs, side, False)
    return page


def draw_framed(
    dice: Dice, material: Path, pieces: Array, side: int, in_print: bool, held_out: bool
) -> Array:
    """A board of any kind, with a margin one square wide."""
    if not in_print and dice.chance(RAISED):
        return draw_raised(dice, piece_sets(material, held_out), pieces, side, held_out)
    return framed(dice, draw(dice, material, pieces, side, in_print, held_out), side, in_print)
