"""Writes whole diagrams in the piece sets that training holds out, with `labels.jsonl`."""

import argparse
import json
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from . import boards, degrade, finishes, grounds, overlays, real_boards, typefaces
from .common import Array, Dice, blur, flat, resize, stamp, to_bytes
from .glyphs import EMPTY, ORDER
from .piece_sets import piece_sets
from .positions import positions

PAINTS = [
    ((0.35, 0.8, 0.35), (0.85, 0.2, 0.2)),
    ((1, 0.35, 0.35), (0.2, 0.3, 0.85)),
    ((1, 0.8, 0.25), (0.55, 0.55, 0.6)),
    ((0.45, 0.85, 0.9), (0.9, 0.4, 0.15)),
]
"""White's red, green and blue, and Black's, in sets whose sides are near each other in grey."""


class Artist:
    """Draws one position in one held-out set. Each method is a kind of picture."""

    def __init__(self, dice: Dice, material: Path) -> None:
        self.dice = dice
        self.side = dice.randint(36, 72)
        self.pieces = dice.choice(positions(material)).reshape(8, 8)
        self.sets = piece_sets(material, True)
        self.dark = boards.dark_squares(dice, 8, 8)

    def _glyphs(self, in_print: bool) -> list[Array]:
        suited = [s for s in self.sets if s.is_font == in_print]
        return self.dice.choice(suited or self.sets).glyphs

    def _sized(self, glyphs: list[Array]) -> list[Array]:
        return [resize(glyph, self.side, self.side) for glyph in glyphs]

    def _framed(self, board: Array, glyphs: list[Array], in_print: bool) -> Array:
        boards.place(self.dice, board, self.pieces, glyphs, self.side, in_print)
        return boards.framed(self.dice, board, self.side, in_print, labels=False)

    def _on_screen(self, glyphs: list[Array]) -> Array:
        return self._framed(grounds.on_screen(self.dice, self.dark, self.side), glyphs, False)

    def _in_perspective(self, page: Array, wobble: float) -> Array:
        frame = degrade.box(0, 0, len(page), len(page))
        view = degrade.viewpoint(
            self.dice, frame, frame * 0.8 + 0.1 * len(page), wobble * len(page)
        )
        return cv2.warpPerspective(page, view, page.shape, borderMode=cv2.BORDER_REPLICATE)

    def screen(self) -> Array:
        """The set as it was designed."""
        return self._on_screen(self._sized(self._glyphs(False)))

    def refinished(self) -> Array:
        """In metal, glass, wood or neon, or with little contrast."""
        return self._on_screen(self._sized(finishes.refinished(self.dice, self._glyphs(False))))

    def coloured(self) -> Array:
        """In two hues, on a tinted board."""
        shapes = self._sized(self._glyphs(False)[:6])
        paints = self.dice.choice(PAINTS)
        ground = grounds.on_screen(self.dice, self.dark, self.side)
        seed = self.dice.random()
        channels = []
        for white, black in zip(*paints, strict=True):
            glyphs = [
                shape * np.array([tone, 1], np.float32)
                for tone in (white, black)
                for shape in shapes
            ]
            board = ground * self.dice.uniform(0.75, 1)
            boards.place(Dice(seed), board, self.pieces, glyphs, self.side, False)
            channels.append(boards.framed(Dice(seed), board, self.side, False, labels=False))
        return np.dstack(channels)

    def pixels(self) -> Array:
        return self._on_screen(self._sized(finishes.pixelated(self.dice, self._glyphs(False))))

    def raised(self) -> Array:
        return boards.draw_raised(self.dice, self.sets, self.pieces, self.side, True)

    def book(self) -> Array:
        shaded = np.tile(grounds.shading(self.dice, self.side), (8, 8))
        board = np.where(self.dark.repeat(self.side, 0).repeat(self.side, 1), shaded, np.float32(1))
        return blur(self._framed(board, self._sized(self._glyphs(True)), True), 0.6)

    def unshaded(self) -> Array:
        board = grounds.ruled(self.dice, 8, 8, self.side)
        page = self._framed(board, self._sized(self._glyphs(True)), True)
        return degrade.light(self.dice, self._in_perspective(page, 0.01))

    def obstructed(self) -> Array:
        page = self.book() if self.dice.chance(0.5) else self.screen()
        overlays.obstruct(self.dice, page, self.side)
        return degrade.light(self.dice, self._in_perspective(page, 0.02))

    def show_through(self) -> Array:
        """A page of text, and a diagram on its back."""
        back = blur(self.book()[:, ::-1].copy(), self.dice.uniform(0.5, 1.5))
        page = flat(len(back) + 200, len(back) + 100, 1)
        stamp(page, (1 - back) * self.dice.uniform(0.05, 0.25), 50, 150, 0)
        for top in range(20, self.dice.choice([140, 140, len(page)]), 32):
            stamp(page, typefaces.any_text_line(self.dice), 30, top, 0.05)
        return page * self.dice.uniform(0.8, 1)

    def real_board(self) -> Array:
        return self._in_perspective(real_boards.draw(self.dice, self.pieces, self.side), 0.04)


DIAGRAMS: list[Callable[[Artist], Array]] = [
    Artist.screen,
    Artist.book,
    Artist.refinished,
    Artist.coloured,
    Artist.pixels,
    Artist.raised,
    Artist.unshaded,
    Artist.obstructed,
]
NO_DIAGRAMS: list[Callable[[Artist], Array]] = [Artist.show_through, Artist.real_board]


def placement(pieces: Array) -> str:
    """The first field of a FEN."""
    text = "/".join("".join("1" if p == EMPTY else ORDER[p] for p in row) for row in pieces)
    for run in range(8, 1, -1):
        text = text.replace("1" * run, str(run))
    return text


def write(material: Path, folder: Path, each: int, seed: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    labels = []
    for draw in DIAGRAMS + NO_DIAGRAMS:
        for number in range(each):
            kind = draw.__name__
            name = f"{kind}-{number}.jpg"
            artist = Artist(Dice(f"{seed} {name}"), material)
            Image.fromarray(to_bytes(draw(artist))).save(folder / name, quality=85)
            shown = [{"placement": placement(artist.pieces)}] if draw in DIAGRAMS else []
            labels.append(json.dumps({"file": name, "kind": kind, "boards": shown}) + "\n")
    (folder / "labels.jsonl").write_text("".join(labels), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("material", type=Path)
    parser.add_argument("folder", type=Path, help="the pictures go to its subfolder `diagrams`")
    parser.add_argument("--each", type=int, default=60, help="pictures of each kind")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    write(options.material, options.folder / "diagrams", options.each, options.seed)


if __name__ == "__main__":
    main()
