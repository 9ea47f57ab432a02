"""A tournament's round: both copies of each board's scoresheet, and the pairings.

The writers and the forms' faces are ones that training holds out. The files' names say nothing.
"""

import argparse
import csv
import json
from pathlib import Path

import numpy as np
from PIL import Image

from . import book_type, grids, headers, scribbles
from .common import Array, Dice, flat, to_bytes
from .forms import Printer
from .games import games
from .hands import Hand

PITCH = 48
NARROWEST = 15 * PITCH
LAYOUTS = [
    [["Event", "Date"], ["Round", "Board", "Result"], ["White", "Black"]],
    [["Round", "Board", "Date"], ["White", "Other"], ["Black", "Result"]],
    [["Date", "Round", "Board"], ["Player", "Other"], ["Player", "Other"]],
]
LEFT_EMPTY = 0.12
"""The share of fields that a player does not fill in."""


def _header(form_seed: int, dice: Dice, hand: Hand, width: int, tags: dict[str, str]) -> Array:
    players = iter([tags["White"], tags["Black"]])

    def value(kind: str) -> Array | None:
        text = next(players) if kind == "Player" else tags.get(kind)
        return headers.handwritten(hand, text, 2) if text and not dice.chance(LEFT_EMPTY) else None

    looks = Dice(form_seed)
    form = headers.Header(looks, flat(12 * PITCH, width, 1), PITCH, value)
    form.face = looks.choice(looks.choice(book_type.families(True, "é"))).file
    form.ink = dice.uniform(0, 0.4)
    form.hand_size = PITCH * dice.uniform(0.45, 0.7)
    y = form.title(PITCH, 0.5 * PITCH, width - PITCH)
    for kinds in looks.choice(LAYOUTS):
        y = form.fields(PITCH, y, width - PITCH, kinds)
    return form.page[: int(y + 0.3 * PITCH)]


def copy(dice: Dice, material: Path, moves: list[str], tags: dict[str, str]) -> Array:
    """One player's sheet, photographed."""
    while True:
        printer = Printer(dice, material, PITCH)
        is_wide = printer.form.page.shape[1] >= NARROWEST
        if printer.room >= len(moves) and is_wide and printer.style not in ("notebook", "combed"):
            break
    hand = Hand(dice, material, held_out=True)
    printer.ink = dice.uniform(0, 0.3)
    printer.hand_size = dice.uniform(0.5, 0.7) * PITCH / 20
    form = printer.filled([hand.ink(hand.strokes(san), 40, 2) for san in moves], has_fields=False)
    header = _header(dice.randrange(1000), dice, hand, form.page.shape[1], tags)
    page = np.vstack([header, form.page[form.top - int(1.6 * PITCH) :]])
    return grids.photographed(dice, page, 0.9)[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("material", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--boards", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    dice = Dice(options.seed)
    (options.output / "photos").mkdir(parents=True, exist_ok=True)
    names = [f"IMG_{7000 + number}.jpg" for number in range(2 * options.boards)]
    dice.shuffle(names)
    pairings = []
    boards = {}
    for board in range(1, options.boards + 1):
        white, black = (f"{scribbles.name(dice)} {scribbles.name(dice)}".title() for _ in "wb")
        result = dice.choice(["1-0", "0-1", "½-½"])
        pairings.append([4, board, white, result, black])
        tags = {"White": white, "Black": black, "Board": str(board), "Result": result}
        tags |= {"Round": "4", "Date": "14.3.2026", "Event": "Spring Open"}
        moves = dice.choice(games(options.material))[: dice.randint(40, 70)]
        for name in (names.pop(), names.pop()):
            picture = to_bytes(copy(dice, options.material, moves, tags))
            Image.fromarray(picture).save(options.output / "photos" / name)
            boards[name] = board
    with (options.output / "pairings.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["Round", "Board", "White", "Result", "Black"], *pairings])
    (options.output / "boards.json").write_text(json.dumps(boards))


if __name__ == "__main__":
    main()
