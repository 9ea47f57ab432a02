"""Whole scoresheets with known games, by writers that the handwriting model has not seen.

It writes a folder in the layout that the scorer reads: pictures, and `labels.jsonl`.
"""

import argparse
import json
from pathlib import Path

from PIL import Image

from . import grids
from .common import Array, Dice, to_bytes
from .forms import Printer
from .games import games
from .hands import Hand

LOCALES = ("en", "de", "fr", "es", "nl", "ru", "eu", "pl", "el")
PITCH = 56


def translated(san: str, locale: str) -> str:
    """A move in the letters of `locale`, from the product's own table."""
    table = (Path(__file__).parent.parent / "src/chess/notation/letters.tsv").read_text("utf-8")
    row = next(line.split("\t") for line in table.splitlines() if line.startswith(f"{locale}\t"))
    letters = {old: new.split("/")[0] for old, new in zip("KQRBN", row[2].split(), strict=True)}
    if locale == "el":
        letters |= dict(zip("abcdefgh", row[4], strict=True))
    return "".join(letters.get(symbol, symbol) for symbol in san).replace("O", "0")


def sheet(dice: Dice, material: Path, moves: list[str], locale: str) -> Array:
    """A photographed sheet with `moves`."""
    while True:
        printer = Printer(dice, material, PITCH)
        if printer.room >= len(moves):
            break
    hand = Hand(dice, material, held_out=True)
    omitted = dice.choice(["", "", "+", "x+"])
    printer.ink = dice.uniform(0, 0.3)
    printer.hand_size = dice.uniform(0.5, 0.7) * PITCH / 20
    texts = ["".join(s for s in translated(san, locale) if s not in omitted) for san in moves]
    form = printer.filled([hand.ink(hand.strokes(text), 40, 2) for text in texts])
    return grids.photographed(dice, form.page, 0.85)[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("material", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--each", type=int, default=6, help="sheets for each locale")
    options = parser.parse_args()
    folder = options.output / "sheets"
    dice = Dice(0)
    labels = []
    folder.mkdir(parents=True, exist_ok=True)
    for locale in LOCALES:
        for number in range(options.each):
            moves = dice.choice(games(options.material))[:80]
            name = f"{locale}{number}.jpg"
            Image.fromarray(to_bytes(sheet(dice, options.material, moves, locale))).save(
                folder / name
            )
            labels.append(json.dumps({"kind": locale, "copies": [[name]], "moves": moves}))
    (folder / "labels.jsonl").write_text("\n".join(labels) + "\n")


if __name__ == "__main__":
    main()
