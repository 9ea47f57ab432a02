"""Positions such as diagrams show: from games, puzzles and composed problems."""

import lzma
from functools import cache
from pathlib import Path

import chess
import numpy as np

from .common import Array, Dice, games
from .pieces import EMPTY, ORDER


def classes(fen: str) -> Array:
    """The 64 squares of a FEN as classes, from a8 to h1."""
    squares: list[int] = []
    for symbol in fen.split()[0].replace("/", ""):
        squares += [EMPTY] * int(symbol) if symbol.isdigit() else [ORDER.index(symbol)]
    return np.array(squares)


@cache
def positions(material: Path) -> list[Array]:
    dice, fens = Dice(0), []
    for name in ("puzzles.tsv.xz", "problems.tsv.xz"):
        fens += lzma.decompress((material / "games" / name).read_bytes()).decode().splitlines()
    for game in dice.sample(games(material), 5000):
        board = chess.Board()
        for ply, san in enumerate(game):
            board.push_san(san)
            if dice.chance(0.03 if ply < 70 else 0.15):
                fens.append(board.board_fen())
    return [classes(fen) for fen in fens]
