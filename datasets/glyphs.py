"""The form in which the generators hold a set of pieces."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.ndimage import binary_fill_holes

from .common import Array, resize

ORDER = "KQRBNPkqrbnp"
EMPTY = 12
SIDE = 64


@dataclass(frozen=True)
class PieceSet:
    """Twelve glyphs in `ORDER`, each `SIDE` pixels square.

    A glyph has two planes: its tone, premultiplied by its opacity, and its opacity.
    """

    glyphs: list[Array]
    is_font: bool
    hatched: list[Array] | None = None
    """A font's own thirteen dark squares."""


def from_ink(tone: Array) -> Array:
    """A glyph from black ink on white: whatever the outline encloses is opaque."""
    closed = cv2.morphologyEx(
        np.pad(tone < 0.6, 8).astype(np.uint8), cv2.MORPH_CLOSE, np.ones((7, 7), np.uint8)
    )
    body = binary_fill_holes(closed)[8:-8, 8:-8].astype(np.float32)
    return resize(np.dstack([np.where(body > 0, tone, 0), body]), SIDE, SIDE)
