"""The labelled cells of the material's sheets, as cut by the product's own grid finder.

`cargo run --release --example cut_cells` writes them to the work folder.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from .common import Array


@dataclass
class RealSheet:
    cells: list[Array]
    """In playing order."""
    labels: dict[int, str]
    """By ply, counting from 0."""
    held_out: bool


def load(material: Path, work: Path) -> Iterator[RealSheet]:
    """The sheets that have been cut. Every tenth game is held out, with both of its copies."""
    listing = material / "sheets" / "labels.jsonl"
    if not listing.exists():
        return
    for line in listing.read_text("utf-8").splitlines():
        sheet = json.loads(line)
        labels = {2 * (n - 1) + (side == "black"): text for n, side, text in sheet["cells"]}
        files = (work / "cells" / Path(sheet["file"]).stem).glob("*.png")
        cells = [np.asarray(Image.open(f)) for f in sorted(files, key=lambda f: int(f.stem))]
        if labels and cells:
            held_out = int(re.findall(r"\d+", sheet["file"])[0]) % 10 == 0
            yield RealSheet(cells, labels, held_out)


def spellings(label: str) -> list[str]:
    """How the writer may have put a labelled move: labels often tidy up signs."""
    bare = label.rstrip("+#")
    bodies = {bare, bare.replace("x", ""), bare.replace("=", "")}
    if re.fullmatch(r"[KQRBN][a-h][1-8]", bare):
        bodies.add(f"{bare[0]}x{bare[1:]}")
    if re.fullmatch(r"[a-h]x[a-h][1-8]", bare):
        bodies |= {bare[:-1], bare[0] + bare[2], bare[1:]}
    return sorted({body + sign for body in bodies for sign in ("", "+", label[len(bare) :])})
