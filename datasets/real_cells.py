"""The labelled cells of the material's sheets, as cut by the product's own grid finder.

`cargo run --release --example cut_cells` writes them to the work folder.
"""

import json
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from .common import Array


@dataclass
class RealCell:
    picture: Array
    text: str
    """Empty for a cell that lies well past the last labelled move."""
    held_out: bool


def load(material: Path, work: Path) -> list[RealCell]:
    """Every tenth game is held out, with both of its copies."""
    found = []
    for line in (material / "sheets" / "labels.jsonl").read_text("utf-8").splitlines():
        sheet = json.loads(line)
        folder = work / "cells" / Path(sheet["file"]).stem
        texts = {2 * (n - 1) + (side == "black"): text for n, side, text in sheet["cells"]}
        if not texts:
            continue
        held_out = int(re.findall(r"\d+", sheet["file"])[0]) % 10 == 0
        for file in sorted(folder.glob("*.png")):
            ply = int(file.stem)
            if ply in texts or (ply > max(texts) + 8 and ply % 3 == 0):
                found.append(RealCell(np.asarray(Image.open(file)), texts.get(ply, ""), held_out))
    return found


def spellings(label: str) -> list[str]:
    """How the writer may have put a labelled move: labels often tidy up signs."""
    if not label:
        return [label]
    bare = label.rstrip("+#")
    bodies = {bare, bare.replace("x", ""), bare.replace("=", "")}
    if re.fullmatch(r"[KQRBN][a-h][1-8]", bare):
        bodies.add(f"{bare[0]}x{bare[1:]}")
    if re.fullmatch(r"[a-h]x[a-h][1-8]", bare):
        bodies |= {bare[:-1], bare[0] + bare[2], bare[1:]}
    return sorted({body + sign for body in bodies for sign in ("", "+", label[len(bare) :])})
