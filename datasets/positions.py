"""Positions such as diagrams show: from games, puzzles and composed problems."""

import lzma
from functools import cache
from pathlib import Path

import numpy as np

import chess

from .common import Array, Dice
from .games import games
from .glyphs import EMPTY, ORDER


def classes(fen: str) -> Array:
    """The 64 squares of a FEN as classes, from a8 to h1."""
    squares: list[int] = []
    for symbol in fen.split()[0].replace("/", ""):
        squares += [EMPTY] * int(symbol) if symbol.isdigit() else [ORDER.index(symbol)]
    return np.array(squares)


@cache
def positions(material: Path) -> list[Array]:
    dice = Dice(0)
    played = games(material)
    fens: list[str] = []
    for file in (material / "games" / name for name in ("puzzles.tsv.xz", "problems.tsv.xz")):
        if file.exists():
            fens += lzma.decompress(file.read_bytes()).decode().splitlines()
    for game in dice.sample(played, min(len(played), 5000)):
        board = chess.Board()
        for ply, san in enumerate(game):
            board.push_san(san)
            if dice.chance(0.03 if ply < 70 else 0.15):
                fens.append(board.board_fen())
    return [classes(fen) for fen in fens]
