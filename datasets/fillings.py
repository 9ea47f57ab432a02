"""What one player writes on a form, as masks with capitals 20 pixels tall."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from . import scribbles
from .common import Array, Dice
from .hands import Hand

CAPITAL = 20
WRITERS = 250


@dataclass(frozen=True)
class Writing:
    moves: list[Array]
    clock_times: list[Array]
    characters: list[Array]
    """Single ones, for a form with a box for each."""
    header_values: list[Array]
    signature: Array


@cache
def writing(material: Path, writer: int) -> Writing:
    dice = Dice(writer)
    hand = Hand(dice, material)
    pen = dice.choice([1, 1, 1, 1, 2])
    move = scribbles.move
    if dice.chance(0.12):
        move = scribbles.descriptive
        hand.joins = 0.9
        hand.slant = dice.uniform(0.2, 0.7)

    def inks(texts: list[str]) -> list[Array]:
        return [hand.ink(hand.strokes(text), CAPITAL, pen) for text in texts]

    values = [" ".join(scribbles.header_value(dice) for _ in range(1 + n % 2)) for n in range(4)]
    values += [str(dice.randint(1, 9)), str(dice.randint(10, 60)), dice.choice(["1-0", "0-1"])]
    return Writing(
        moves=inks([move(dice) for _ in range(14)]),
        clock_times=inks(["-", *(scribbles.clock_time(dice) for _ in range(5))]),
        characters=inks(dice.choices("KQRBNabcdefgh12345678x+", k=12)),
        header_values=inks(values),
        signature=hand.ink(hand.signature(), 50, pen),
    )


def with_clock_time(dice: Dice, move: Array, time: Array, is_before: bool) -> Array:
    """A move and the time on the clock, side by side in one cell."""
    gap = np.zeros((len(move), dice.randint(4, 24)), move.dtype)
    return np.hstack([time, gap, move] if is_before else [move, gap, time])
