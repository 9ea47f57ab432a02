"""Draws scoresheets of random games quickly, for batches too large to write by hand."""

import random
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

import chess

ROWS, PITCH = 20, 44


def random_game(dice: random.Random, plies: int) -> list[str]:
    board, moves = chess.Board(), list[str]()
    while len(moves) < plies and (legal := list(board.legal_moves)):
        moves.append(board.san_and_push(dice.choice(legal)))
    return moves


def page(dice: random.Random, moves: list[str], first_number: int) -> Image.Image:
    picture = Image.new("L", (900, 1200), 240)
    pen = ImageDraw.Draw(picture)
    small, large = ImageFont.load_default(18), ImageFont.load_default(30)
    edges = (160, 220, 450, 680)
    for row in range(ROWS):
        top = 160 + row * PITCH
        for left, right in zip(edges, edges[1:], strict=False):
            pen.rectangle((left, top, right, top + PITCH), outline=60)
        pen.text((175, top + 12), str(first_number + row), 40, small)
        for left, move in zip(edges[1:], moves[2 * row : 2 * row + 2], strict=False):
            pen.text((left + dice.randint(20, 60), top + dice.randint(2, 6)), move, 50, large)
    return picture


def tournament(folder: Path, photos: int) -> int:
    """Writes both copies of each game; every fifth runs over two pages. Gives the games' count."""
    dice, written, games = random.Random(0), 0, 0
    folder.mkdir()
    while written < photos:
        moves = random_game(dice, 64 if games % 5 == 0 else 32)
        for first in 2 * list(range(0, len(moves), 2 * ROWS)):
            if written < photos:
                page(dice, moves[first:], first // 2 + 1).save(folder / f"{written}.jpg")
                written += 1
        games += 1
    return games
