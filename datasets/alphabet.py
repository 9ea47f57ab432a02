"""The classes of a text model, read from the file that the product compiles in."""

import unicodedata
from functools import cache
from pathlib import Path

import numpy as np

from .common import Array

MODELS = Path(__file__).parent.parent / "models"


@cache
def classes(model: str) -> dict[str, int]:
    """Each line of the file is one class of look-alikes. Class 0 is the CTC blank."""
    lines = (MODELS / f"{model}.alphabet").read_text("utf-8").splitlines()
    return {symbol: index for index, line in enumerate(lines, 1) for symbol in line}


def unaccented(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))


def encode(model: str, text: str, length: int) -> Array:
    """`text` as classes, padded with zeros. What has no class, such as a space, is left out."""
    known = classes(model)
    text = text.replace("½", "1/2") if "½" not in known else text
    symbols = "".join(symbol if symbol in known else unaccented(symbol) for symbol in text)
    encoded = [known[symbol] for symbol in symbols if symbol in known][:length]
    return np.array(encoded + [0] * (length - len(encoded)))
