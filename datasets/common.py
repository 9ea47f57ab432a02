"""What every generator shares: the picture type, dice, and painting."""

import random
from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
"""Pictures are float32 arrays from 0 (black) to 1 (white); ink masks are 1 where there is ink."""

cv2.setNumThreads(1)


class Dice(random.Random):
    """A seeded source of the small random choices that generators are made of."""

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def around(self, spread: float) -> float:
        return self.uniform(-spread, spread)

    def scale(self, low: float, high: float) -> float:
        """A log-uniform value, for sizes."""
        return float(low * (high / low) ** self.random())

    def noise(self, height: int, width: int) -> Array:
        """Unit Gaussian noise, cut from one large field because drawing it afresh is slow."""
        field = _noise_field()
        if height >= len(field) or width >= len(field):
            field = np.tile(field, (height // len(field) + 1, width // len(field) + 1))
        top, left = self.randrange(field.shape[0] - height), self.randrange(field.shape[1] - width)
        return field[top : top + height, left : left + width]

    def clouds(self, height: int, width: int, grain: float) -> Array:
        """Smooth noise whose blobs are about `grain` pixels across."""
        coarse = self.noise(int(height / grain) + 2, int(width / grain) + 2)
        return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)

    def clouds_over(self, picture: Array, grain: float) -> Array:
        return self.clouds(picture.shape[0], picture.shape[1], grain)


@cache
def _noise_field() -> Array:
    return np.random.default_rng(0).standard_normal((1500, 1500), dtype=np.float32)


def flat(height: int, width: int, tone: float) -> Array:
    return np.full((height, width), tone, np.float32)


def blur(picture: Array, sigma: float) -> Array:
    return cv2.GaussianBlur(picture, (0, 0), sigma)


def resize(picture: Array, width: float, height: float) -> Array:
    size = (max(1, round(width)), max(1, round(height)))
    shrinks = size[0] < picture.shape[1]
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)


def remap(picture: Array, where: Array, border: int = cv2.BORDER_CONSTANT) -> Array:
    """For each pixel of `where`, which holds x and y, the tone at that place in `picture`."""
    # Given both in one array, OpenCV 5.1 returns garbage for a grey picture of floats.
    x, y = cv2.split(where)
    return cv2.remap(picture, x, y, cv2.INTER_LINEAR, None, border)


def to_bytes(picture: Array) -> Array:
    return (np.clip(picture, 0, 1) * 255 + 0.5).astype(np.uint8)


def to_floats(picture: Array) -> Array:
    return picture.astype(np.float32) * np.float32(1 / 255)


def stamp(picture: Array, mask: Array, left: float, top: float, tone: float | Array) -> None:
    """Paints `tone` through `mask` onto `picture`, clipped at its edges."""
    x, y = round(left), round(top)
    x0, y0 = max(x, 0), max(y, 0)
    x1, y1 = min(x + mask.shape[1], picture.shape[1]), min(y + mask.shape[0], picture.shape[0])
    if x1 <= x0 or y1 <= y0:
        return
    part = np.s_[y0 - y : y1 - y, x0 - x : x1 - x]
    under = picture[y0:y1, x0:x1]
    under += mask[part] * ((tone[part] if isinstance(tone, np.ndarray) else tone) - under)
