"""Games to draw positions and moves from: those of the material, or else made-up ones."""

import lzma
from functools import cache
from pathlib import Path

import chess

from .common import Dice

FEWEST_PLIES = 10
MADE_UP_GAMES = 400


def _appeal(board: chess.Board, move: chess.Move) -> float:
    """People favour captures, and leave their king at home."""
    if board.is_capture(move):
        return 6
    return 0.2 if move.from_square == board.king(board.turn) else 1


def _made_up(dice: Dice) -> list[str]:
    board = chess.Board()
    moves = list[str]()
    length = dice.randint(30, 120)
    while len(moves) < length and (legal := list(board.legal_moves)):
        weights = [_appeal(board, move) for move in legal]
        moves.append(board.san_and_push(dice.choices(legal, weights)[0]))
    return moves


@cache
def games(material: Path) -> list[list[str]]:
    """Every game, as English SAN."""
    files = sorted(material.glob("games/*.txt.xz"), reverse=True)
    lines = (line for file in files for line in lzma.decompress(file.read_bytes()).splitlines())
    played = [line.decode().split() for line in lines]
    played = played or [_made_up(Dice(seed)) for seed in range(MADE_UP_GAMES)]
    return [moves for moves in played if len(moves) >= FEWEST_PLIES]
