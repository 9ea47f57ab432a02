"""The labelled cells of the material's sheets, as cut by the product's own grid finder.

`cargo run --release --example cut_cells` writes them to the work folder.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from .common import Array, Dice

PORTUGUESE = str.maketrans("KQRBN", "RDTBC")


@dataclass
class RealSheet:
    cells: list[Array]
    """In playing order."""
    labels: dict[int, str]
    """By ply, counting from 0."""
    held_out: bool


@dataclass
class Written:
    """A cell whose label has been vetted."""

    picture: Array
    text: str
    seams: list[int]
    """The columns between its characters, if they are known."""
    cost: float
    """How unlikely the model found its label."""


def recombined(dice: Dice, hand: list[Written]) -> tuple[Array, str]:
    """A new move, from the start of one of a writer's cells and the end of another."""
    first, second = dice.choices(hand, k=2)
    kept = dice.randint(1, len(first.seams))
    # The end begins with a rank only if the start ends with a file.
    wants_rank = first.text[kept].isdigit()
    places = [at for at in range(1, len(second.text)) if second.text[at].isdigit() == wants_rank]
    if not places:
        return first.picture, first.text
    dropped = dice.choice(places)
    start = first.picture[:, : first.seams[kept - 1]].astype(np.float32)
    end = second.picture[:, second.seams[dropped - 1] :].astype(np.float32)
    end *= np.median(start) / (np.median(end) + 1)
    return np.hstack([start, end]).clip(0, 255).astype(np.uint8), first.text[:kept] + second.text[
        dropped:
    ]


def _labels(sheet: dict[str, Any]) -> dict[int, str]:
    """A sheet is labelled cell by cell as it is written, or with its game in Portuguese."""
    if "cells" in sheet:
        return {2 * (n - 1) + (side == "black"): text for n, side, text in sheet["cells"]}
    return {ply: san.translate(PORTUGUESE) for ply, san in enumerate(sheet["moves"])}


def load(material: Path, work: Path) -> Iterator[RealSheet]:
    """The sheets that have been cut. Every tenth game is held out, with both of its copies."""
    for folder in ("sheets", "openings-pt"):
        listing = material / folder / "labels.jsonl"
        for line in listing.read_text("utf-8").splitlines() if listing.exists() else []:
            sheet = json.loads(line)
            labels = _labels(sheet)
            files = (work / "cells" / Path(sheet["file"]).stem).glob("*.png")
            cells = [np.asarray(Image.open(f)) for f in sorted(files, key=lambda f: int(f.stem))]
            if labels and cells:
                held_out = int(re.findall(r"\d+", sheet["file"])[0]) % 10 == 0
                yield RealSheet(cells, labels, held_out)


def spellings(label: str) -> list[str]:
    """How the writer may have put a labelled move: labels often tidy up signs."""
    bare = label.rstrip("+#")
    bodies = {bare, bare.replace("x", ""), bare.replace("=", "")}
    if re.fullmatch(r"[A-Z][a-h][1-8]", bare):
        bodies.add(f"{bare[0]}x{bare[1:]}")
    if re.fullmatch(r"[a-h]x[a-h][1-8]", bare):
        bodies |= {bare[:-1], bare[0] + bare[2], bare[1:]}
    return sorted({body + sign for body in bodies for sign in ("", "+", label[len(bare) :])})
