"""What presses, scanners, screens and phones do to a picture."""

import cv2
import numpy as np

from .common import Array, Dice, blur, resize, to_bytes, to_floats


def press(dice: Dice, picture: Array, unit: float) -> Array:
    """Ink spread, worn type and bleed-through. `unit` is a thin stroke's width in pixels."""
    height, width = picture.shape
    if dice.chance(0.4):
        soft = blur(picture, unit * dice.uniform(0.3, 0.8))
        soft += dice.clouds(height, width, unit * dice.uniform(1, 3)) * dice.uniform(0, 0.1)
        cut = dice.uniform(0.5, 0.7)
        picture = np.clip((soft - cut) * dice.scale(1.5, 10) + cut, 0, 1)
    if dice.chance(0.25):
        wear = dice.clouds(height, width, unit * dice.uniform(0.8, 3)) + dice.uniform(-1.2, 0.5)
        picture = picture + (1 - picture) * np.clip(wear * dice.uniform(0.15, 0.6), 0, 0.85)
    if dice.chance(0.15):
        back = np.roll(picture[:, ::-1], (dice.randrange(height), dice.randrange(width)), (0, 1))
        picture = picture * (1 - dice.uniform(0.05, 0.25) * (1 - blur(back, unit * 1.2)))
    if dice.chance(0.1):
        specks = dice.clouds(height, width, unit * dice.uniform(1.5, 4)) > dice.uniform(2.2, 3)
        picture = np.where(specks, np.float32(dice.uniform(0, 0.5)), picture)
    return picture


def moire(dice: Dice, picture: Array) -> Array:
    """The fringes of a photographed screen."""
    height, width = picture.shape
    period = dice.scale(2.2, 14)
    angle = dice.uniform(0, np.pi)
    across = np.arange(width, dtype=np.float32) * float(np.cos(angle))
    down = np.arange(height, dtype=np.float32)[:, None] * float(np.sin(angle))
    wave = (across + down) * (6.28 / period) + dice.clouds(height, width, 90) * dice.uniform(0, 5)
    return picture * (1 + dice.uniform(0.02, 0.16) * np.sin(wave))


def light(dice: Dice, picture: Array) -> Array:
    """Uneven light, hard shadows, glare and a camera's tone curve."""
    height, width = picture.shape
    span = max(height, width)
    if dice.chance(0.6):
        picture = picture * (1 + dice.clouds(height, width, span / 1.5) * dice.uniform(0, 0.18))
    if dice.chance(0.15):
        edge = np.clip(dice.clouds(height, width, span) * dice.scale(2, 25), 0, 1)
        picture = picture * (1 - edge * dice.uniform(0.15, 0.75))
    if dice.chance(0.1):
        glare = np.clip(dice.clouds(height, width, span / 2) * 0.3, 0, 0.55)
        picture = picture + glare * (1 - picture)
    if dice.chance(0.12):  # the shade of a book's gutter, or of the hand that holds the phone
        ramp = np.linspace(dice.uniform(0.35, 0.8), 1, width, dtype=np.float32)
        picture = picture * ramp[:: dice.choice([1, -1])]
    black, white = dice.uniform(0, 0.3), dice.uniform(0.65, 1.08)
    return black + (white - black) * np.clip(picture, 1e-4, 1) ** dice.scale(0.65, 1.55)


def jpeg(picture: Array, quality: int) -> Array:
    packed = cv2.imencode(".jpg", to_bytes(picture), [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
    return to_floats(np.asarray(cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE)))


def sensor(dice: Dice, picture: Array, smallest: float) -> Array:
    """Blur, lost resolution (down to `smallest` of the size), sharpening, noise and JPEG."""
    height, width = picture.shape
    if dice.chance(0.45):
        factor = dice.uniform(smallest, 1)
        picture = resize(picture, width * factor, height * factor)
    if dice.chance(0.35):
        picture = blur(picture, dice.uniform(0.3, 0.85))
    elif dice.chance(0.1):
        picture = cv2.blur(picture, dice.choice([(3, 1), (1, 3), (2, 2)]))
    if dice.chance(0.2):
        picture = picture + (picture - blur(picture, dice.uniform(0.8, 2))) * dice.uniform(0.3, 1.3)
    if dice.chance(0.5):
        picture = picture + dice.noise(*picture.shape) * dice.scale(0.004, 0.04)
    if dice.chance(0.45):
        picture = jpeg(picture, dice.randint(30, 92))
    return picture if picture.shape == (height, width) else resize(picture, width, height)


def viewpoint(dice: Dice, source: Array, target: Array, wobble: float) -> Array:
    """The homography that takes four points to `target`, each missing it by about `wobble`."""
    missed = target + np.array([[dice.gauss(0, wobble) for _ in "xy"] for _ in range(4)])
    return cv2.getPerspectiveTransform(source.astype(np.float32), missed.astype(np.float32))


def box(left: float, top: float, width: float, height: float) -> Array:
    """The corners of a rectangle, clockwise from the top left."""
    return np.array([[0, 0], [width, 0], [width, height], [0, height]]) + [left, top]


def turned(points: Array, angle: float) -> Array:
    """`points`, rotated about their centre."""
    centre = points.mean(0)
    cos = np.cos(angle)
    sin = np.sin(angle)
    return np.asarray((points - centre) @ np.array([[cos, sin], [-sin, cos]]) + centre)
