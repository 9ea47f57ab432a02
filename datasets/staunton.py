"""Designs whole piece sets in the Staunton manner: a foot, a stem, a collar and a head."""

from functools import cache

import cv2
import numpy as np

from .common import Array, Dice, resize, to_floats
from .glyphs import SIDE, PieceSet

CANVAS, CENTRE, GROUND = 128, 64, 117
DESIGNS = 1200
Points = list[tuple[float, float]]

HORSES: list[Points] = [
    [(-0.7, 1), (-0.6, 0.78), (-0.1, 0.5), (-0.15, 0.42), (-0.5, 0.48), (-0.75, 0.58), (-1, 0.46)]
    + [(-0.6, 0.2), (-0.3, 0.1), (-0.25, 0), (0, 0.1), (0.5, 0.2), (0.85, 0.5), (0.75, 1)],
    [(-0.6, 1), (-0.75, 0.75), (-0.2, 0.42), (-0.5, 0.36), (-0.9, 0.38), (-0.95, 0.2)]
    + [(-0.2, 0.06), (-0.1, 0), (0.1, 0.04), (0.6, 0.14), (0.8, 0.45), (0.55, 0.8), (0.65, 1)],
    [(-0.65, 1), (-0.05, 0.52), (-0.2, 0.45), (-0.6, 0.7), (-0.95, 0.58), (-0.55, 0.2)]
    + [(-0.55, 0), (-0.3, 0.1), (-0.1, 0), (0.05, 0.12), (0.6, 0.3), (0.85, 0.65), (0.85, 1)],
]
"""Outlines of a knight above its foot: x in half widths, y from the ears (0) to the foot (1)."""


class _Drawing:
    """One piece, painted part over part, so that lines remain where the parts meet."""

    def __init__(self, line: int) -> None:
        self.line = line
        self.body = np.zeros((CANVAS, CANVAS), np.uint8)
        self.lines = np.zeros_like(self.body)

    def polygon(self, points: Points | Array) -> None:
        outline = [(np.asarray(points) + (CENTRE, 0)).round().astype(np.int32)]
        cv2.fillPoly(self.body, outline, 255)
        cv2.polylines(self.body, outline, True, 255, self.line)
        cv2.fillPoly(self.lines, outline, 0)
        cv2.polylines(self.lines, outline, True, 255, self.line)

    def mirrored(self, right: Points) -> None:
        self.polygon(right + [(-x, y) for x, y in reversed(right)])

    def oval(self, x: float, y: float, across: float, down: float) -> None:
        angles = np.linspace(0, 2 * np.pi, 24)
        self.polygon(np.column_stack([x + across * np.cos(angles), y + down * np.sin(angles)]))

    def stroke(self, points: Points, width: int, cuts: bool = False) -> None:
        path = [(np.asarray(points) + (CENTRE, 0)).round().astype(np.int32)]
        cv2.polylines(self.lines, path, False, 255, width + self.line * cuts)
        if cuts:
            cv2.polylines(self.body, path, False, 0, width)


class _Designer:
    """The proportions that the pieces of one set share."""

    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.line = dice.randint(2, 4)
        self.foot = dice.uniform(25, 45)
        self.foot_height = dice.uniform(7, 22)
        self.steps = dice.choice([1, 1, 2, 2, 3])
        self.rounded = dice.chance(0.5)
        self.head = self.foot * dice.uniform(0.55, 0.9)
        self.stem = self.head * dice.uniform(0.3, 0.7)
        self.flare = dice.uniform(1, 3.5)
        self.hip = dice.uniform(0.5, 0.85)
        self.collars = dice.choice([0, 1, 1, 1, 2])
        self.collar = dice.uniform(2, 4)
        self.head_share = dice.uniform(0.38, 0.75)
        self.fall = dice.uniform(0, 7)

    def _foot(self, drawing: _Drawing, scale: float) -> None:
        height = self.foot_height / self.steps
        for step in reversed(range(self.steps)):
            radius = self.foot * scale * (1 - 0.13 * step)
            low = GROUND - step * height
            inset = height * 0.7 * self.rounded
            shoulder = (radius - inset * 0.25, low - height * 0.65)
            drawing.mirrored([(radius - inset, low - height), shoulder, (radius, low)])

    def _trunk(self, neck: float, scale: float, stem: float, collars: int) -> _Drawing:
        """Everything below the head."""
        drawing = _Drawing(self.line)
        low = GROUND - self.foot_height
        hip = max(stem, self.foot * scale * self.hip)
        shares = np.linspace(0, 1, 9)
        drawing.mirrored(
            [(stem + (hip - stem) * t**self.flare, neck + (low - neck) * t) for t in shares]
        )
        self._foot(drawing, scale)
        for ring in reversed(range(collars)):
            radius = stem + self.head * scale * (0.35 + 0.12 * ring)
            drawing.oval(0, neck + self.collar * (1 + 2 * ring), radius, self.collar)
        return drawing

    def _neck(self, top: float, share: float) -> float:
        return top + (GROUND - self.foot_height - top) * min(0.88, self.head_share * share)

    def king(self) -> _Drawing:
        dice = self.dice
        top = 7.0
        neck = self._neck(top, 1.25)
        radius = self.head * dice.uniform(0.8, 1.3)
        drawing = self._trunk(neck, 1, self.stem, self.collars)
        cross = min(dice.uniform(19, 33), (neck - top) * 0.55)
        arm = cross * dice.uniform(0.38, 0.62)
        bar = dice.uniform(2.5, 6)
        brim = top + cross
        middle = top + cross * 0.42
        splay = dice.choice([0, 0, 2])
        if dice.chance(0.88):
            right = [(bar + splay, top), (bar, middle - bar), (arm, middle - bar - splay)]
            right += [(arm, middle + bar + splay), (bar, middle + bar), (bar, brim + 8)]
            drawing.mirrored(right)
        else:
            drawing.oval(0, brim - cross * 0.3, cross * 0.3, cross * 0.45)
        if dice.chance(0.4):  # two arches
            half = (neck - brim) / 2
            for side in (-1, 1):
                drawing.oval(side * radius * 0.62, brim + half, radius * 0.7, half)
            drawing.mirrored([(2, brim), (radius * 0.3, brim + half), (self.stem, neck)])
        else:
            shoulder = brim + (neck - brim) * dice.uniform(0.05, 0.4)
            waist = ((radius + self.stem) * dice.uniform(0.42, 0.58), (shoulder + neck) / 2)
            drawing.mirrored([(radius * 0.35, brim), (radius, shoulder), waist, (self.stem, neck)])
        return drawing

    def queen(self) -> _Drawing:
        dice = self.dice
        top = 11 + self.fall
        neck = self._neck(top, 1.1)
        radius = self.head * dice.uniform(0.85, 1.5)
        drawing = self._trunk(neck, 1, self.stem, self.collars)
        tips = dice.choice([3, 4, 5, 5, 5, 6, 7])
        depth = (neck - top) * dice.uniform(0.15, 0.65)
        arch = dice.uniform(0, 0.3) * (neck - top)
        pearl = dice.choice([0, 0, 3, 4, 6])
        if dice.chance(0.35):  # a dome and a ball inside a low coronet
            drawing.oval(0, top + 14, radius * 0.6, 8)
            drawing.oval(0, top + 2, 4.5, 4.5)
            top = top + 9
            depth = depth * 0.4
            arch = 0
            pearl = 0
        crown = [
            (x * radius * (0.8 if at % 2 else 1), top + arch * x * x + depth * (at % 2))
            for at, x in enumerate(np.linspace(-1, 1, 2 * tips - 1))
        ]
        drawing.polygon([*crown, (self.stem, neck), (-self.stem, neck)])
        if pearl:
            for x, y in crown[::2]:
                drawing.oval(x, y, pearl, pearl)
        return drawing

    def rook(self) -> _Drawing:
        dice = self.dice
        top = 15 + self.fall * dice.uniform(1.5, 3)
        radius = self.foot * dice.uniform(0.62, 0.9)
        neck = top + dice.uniform(16, 30)
        stem = radius * dice.uniform(0.55, 0.85)
        drawing = self._trunk(neck, 0.97, stem, 0)
        merlons = dice.choice([2, 3, 3, 3, 3, 4, 4, 5])
        depth = dice.uniform(4, 12)
        gap = radius / merlons * dice.uniform(0.2, 0.5)
        wall: Points = [(-radius, top)]
        for x in np.linspace(-radius, radius, merlons + 1)[1:-1]:
            wall += [(x - gap, top), (x - gap, top + depth), (x + gap, top + depth), (x + gap, top)]
        low = radius * dice.uniform(0.85, 1)
        chamfer = dice.choice([0, 4, 7])
        wall += [(radius, top), (low, neck - chamfer), (stem, neck)]
        drawing.polygon([*wall, (-stem, neck), (-low, neck - chamfer)])
        return drawing

    def bishop(self) -> _Drawing:
        dice = self.dice
        top = 11 + self.fall * dice.uniform(1, 2)
        neck = self._neck(top, 1.15)
        radius = self.head * dice.uniform(0.6, 1)
        drawing = self._trunk(neck, 0.93, self.stem * 0.9, self.collars)
        ball = dice.choice([0, 3, 4, 5, 7])
        belly = dice.uniform(1.1, 1.8)
        height = neck - top - ball
        drawing.mirrored(
            [
                (radius * np.sin(t**belly * 2.6) ** 0.8, top + ball + height * t)
                for t in np.linspace(0, 1, 12)
            ]
        )
        if ball:
            drawing.oval(0, top + ball * 0.6, ball, ball)
        middle = top + ball + height * 0.6
        if dice.chance(0.7):
            mouth = (radius * dice.uniform(0.2, 0.8), middle - height * 0.45)
            drawing.stroke([(0, middle), mouth], dice.randint(2, 5), dice.chance(0.7))
        elif dice.chance(0.75):
            drawing.stroke([(0, middle - height * 0.2), (0, middle + height * 0.2)], 3)
            drawing.stroke([(-radius * 0.35, middle), (radius * 0.35, middle)], 3)
        return drawing

    def knight(self) -> _Drawing:
        dice = self.dice
        top = 11 + self.fall * dice.uniform(1, 2.5)
        drawing = _Drawing(self.line)
        height = GROUND - self.foot_height - top
        outline = np.array([(x + dice.around(0.1), y) for x, y in dice.choice(HORSES)])
        outline[1:-1, 1] += [dice.around(0.035) for _ in outline[1:-1]]
        if dice.chance(0.7):  # cut every corner
            after = np.roll(outline, -1, 0)
            outline = np.hstack([3 * outline + after, outline + 3 * after]).reshape(-1, 2) / 4
        width = self.foot * dice.uniform(0.9, 1.15)
        drawing.polygon(outline * (width, height) + (0, top))
        if dice.chance(0.6):
            drawing.oval(-0.33 * width, top + 0.23 * height, 2, 1.5)
        if dice.chance(0.5):
            mane = [(0.1, 0.2), (0.45, 0.33), (0.6, 0.6), (0.5, 0.95)]
            drawing.stroke([(x * width, top + y * height) for x, y in mane], 2)
        self._foot(drawing, 0.97)
        return drawing

    def pawn(self) -> _Drawing:
        dice = self.dice
        top = 20 + self.fall * 2 + dice.uniform(0, 12)
        ball = max(8, self.head * dice.uniform(0.45, 0.75))
        drawing = self._trunk(
            top + 1.8 * ball, dice.uniform(0.72, 0.92), ball * 0.5, min(1, self.collars)
        )
        drawing.oval(0, top + ball, ball, ball)
        return drawing


@cache
def design(seed: int) -> PieceSet:
    """One set, in black and white with outlines."""
    dice = Dice(seed)
    designer = _Designer(dice)
    roles = [designer.king, designer.queen, designer.rook]
    roles += [designer.bishop, designer.knight, designer.pawn]
    white = []
    black = []
    inner_lines = dice.choice([0, 0.5, 1])
    for role in roles:
        drawing = role()
        body = to_floats(drawing.body)
        lines = to_floats(drawing.lines)
        inside = cv2.erode(body, np.ones((2 * designer.line + 3,) * 2, np.uint8))
        white.append(resize(np.dstack([body * (1 - lines), body]), SIDE, SIDE))
        black.append(resize(np.dstack([inside * lines * inner_lines, body]), SIDE, SIDE))
    return PieceSet(white + black, False)


def any_design(dice: Dice) -> PieceSet:
    return design(dice.randrange(DESIGNS))
