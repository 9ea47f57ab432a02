"""Writes the pictures in `tests/fixtures`, which the tests, the benches and the README use.

Pieces come from the free cburnett set, and the games are classics that anyone may print.
Besides what `datasets.books` needs, this needs `heif-enc` from libheif and `c44` from DjVuLibre.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw

from . import books, degrade, diagrams, headers, staunton, typefaces
from .common import Array, Dice, flat, resize, stamp, to_bytes, to_floats
from .glyphs import EMPTY
from .hands import Hand
from .piece_sets import theme
from .positions import classes
from .sheets import translated

OPERA = (
    "e4 e5 Nf3 d6 d4 Bg4 dxe5 Bxf3 Qxf3 dxe5 Bc4 Nf6 Qb3 Qe7 Nc3 c6 Bg5 b5 Nxb5 cxb5 Bxb5+ Nbd7"
    " O-O-O Rd8 Rxd7 Rxd7 Rd1 Qe6 Bxd7+ Nxd7 Qb8+ Nxb8 Rd8#"
).split()
IMMORTAL = (
    "e4 e5 f4 exf4 Bc4 Qh4+ Kf1 b5 Bxb5 Nf6 Nf3 Qh6 d3 Nh5 Nh4 Qg5 Nf5 c6 g4 Nf6 Rg1 cxb5 h4 Qg6"
    " h5 Qg5 Qf3 Ng8 Bxf4 Qf6 Nc3 Bc5 Nd5 Qxb2 Bd6 Bxg1 e5 Qxa1+ Ke2 Na6 Nxg7+ Kd8 Qf6+ Nxf6 Be7#"
).split()
AFTER_12 = "3rkb1r/p2nqppp/5n2/1B2p1B1/4P3/1Q6/PPP2PPP/2KR3R"
MATE_IN_TWO = "4kb1r/p2n1ppp/4q3/4p1B1/4P3/1Q6/PPP2PPP/2KR4"
FORM_SEED = 3
"""It gives a form with a circle, and no colour beside the names."""
BOOK = """*Morphy - Consultants, Paris 1858

*1.e4 e5 2.Nf3 d6 3.d4 Bg4
A weak move. Better is 3...exd4 4.Nxd4 with a playable game.
*4.dxe5 Bxf3 5.Qxf3 dxe5 6.Bc4 Nf6 7.Qb3 Qe7
The queen guards f7, but shuts in the bishop.
*8.Nc3 (8.Qxb7 Qb4+) *8...c6 9.Bg5 b5 10.Nxb5 cxb5
*11.Bxb5+ Nbd7 12.0-0-0 Rd8
@
*13.Rxd7 Rxd7 14.Rd1 Qe6 15.Bxd7+ Nxd7
*16.Qb8+ Nxb8 17.Rd8# 1-0"""


def write(page: Array, text: str, x: float, y: float, size: int, bold: bool = False) -> float:
    """Prints `text` with its baseline at `y`, and gives the x at which it ends."""
    font = typefaces.font(
        typefaces.faces(f"LiberationSerif-{'Bold.t' if bold else 'Regular'}")[0], size
    )
    layer = Image.new("L", page.shape[::-1])
    ImageDraw.Draw(layer).text((x, y), text, 255, font, "ls")
    page *= 1 - np.asarray(layer) / np.float32(255)
    return x + font.getlength(text)


def board(
    page: Array, material: Path, fen: str, place: tuple[int, int, int], flip: bool = False
) -> None:
    """Draws a board with coordinates; `place` is its left, its top and the side of a square."""
    (left, top, side) = place
    glyphs = theme(material / "pieces" / "cburnett").glyphs
    for at, piece in enumerate(classes(fen)[:: -1 if flip else 1]):
        x, y = left + at % 8 * side, top + at // 8 * side
        page[y : y + side, x : x + side] = 0.72 if (at + at // 8) % 2 else 1
        if piece != EMPTY:
            tone, body = cv2.split(resize(glyphs[piece], side, side))
            stamp(page, body, x, y, tone / np.maximum(body, 1e-3))
    cv2.rectangle(page, (left - 1, top - 1), (left + 8 * side, top + 8 * side), 0, 2)
    for at in range(8):
        index = 7 - at if flip else at
        size = side * 2 // 5
        write(page, "87654321"[index], left - side * 0.4, top + (at + 0.65) * side, size)
        write(page, "abcdefgh"[index], left + (at + 0.4) * side, top + 8.45 * side, size)


def neat_hand(dice: Dice, material: Path) -> Hand:
    hand = Hand(dice, material, held_out=True)
    hand.mess = 0.5
    hand.joins = 0
    hand.gap = 0.2
    return hand


def sheet(
    material: Path, writer: int, moves: list[str], locale: str, rows: int, first: int = 1
) -> Array:
    dice = Dice(writer)
    page = flat(290 + 56 * rows, 1060, 1)
    hand = neat_hand(dice, material)
    for x, label, value in ((50, "Round", "3"), (380, "Board", "12"), (710, "Result", "1-0")):
        cv2.rectangle(page, (x, 70), (x + 300, 130), 0.2, 1)
        stamp(
            page,
            hand.ink(hand.strokes(value), 30, 2),
            write(page, label, x + 12, 110, 28) + 50,
            70,
            0.1,
        )
    table(page, hand, [translated(san, locale) for san in moves], rows, first)
    return photographed(dice, page)


def headed_sheet(material: Path) -> Array:
    """A sheet with names that lack their colours, a circled result, and the board in its margin."""
    dice = Dice(5)
    page = flat(950, 1200, 1)
    hand = neat_hand(dice, material)
    values = iter(["Paul Morphy", "28.3.26", "Isouard", "7", "15"])
    form = headers.Header(
        Dice(FORM_SEED), page, 56, lambda _: headers.handwritten(hand, next(values), 2)
    )
    form.style, form.type_size, form.hand_size, form.ink = "line", 28, 30, 0.1
    form.words = {"Player": ["name"]} | {
        kind: [kind] for kind in ("Date", "Round", "Board", "Result")
    }
    for top, kinds in ((30, ["Player", "Date"]), (105, ["Player", "Round"])):
        form.fields(50, top, 1010, kinds)
    table(page, hand, OPERA[:16], 10, 1)
    form.options(50, 800, 1010, 0)
    form.page = np.rot90(page, -1).copy()
    form.field("Board", 300, 1040, 650, 1100)
    return photographed(dice, np.rot90(form.page).copy())


def table(page: Array, hand: Hand, moves: list[str], rows: int, first: int) -> None:
    """Rules two blocks of `rows`, numbered from `first`, and writes the moves in them."""
    for block, row in np.ndindex(2, rows):
        x, y = 50 + block * 480, 220 + row * 56
        for left, right in ((0, 60), (60, 270), (270, 480)):
            cv2.rectangle(page, (x + left, y), (x + right, y + 56), 0.2, 1)
        write(page, str(first + block * rows + row), x + 14, y + 38, 28)
        for side, san in enumerate(moves[2 * (block * rows + row) :][:2]):
            ink = hand.ink(hand.strokes(san), 30, 2, 170)
            stamp(page, ink, x + 80 + 210 * side + hand.dice.around(8), y - 3, 0.15)


def photographed(dice: Dice, page: Array) -> Array:
    frame = degrade.box(0, 0, *page.shape[::-1])
    view = degrade.viewpoint(dice, frame, degrade.turned(frame * 0.94 + 30, 0.015), 6)
    page = cv2.warpPerspective(page, view, page.shape[::-1], borderValue=0.45)
    return page * (0.9 + 0.03 * dice.clouds_over(page, 700))


def book_page(material: Path) -> Array:
    page = flat(1500, 1100, 1)
    y = 170
    for line in BOOK.splitlines():
        if line == "@":
            board(page, material, AFTER_12, (300, y, 56))
            y += 510
            continue
        x = 110.0
        for part in line.replace("(", "|(").replace(") ", ") |").split("|"):
            x = write(page, part.lstrip("*"), x, y, 32, part.startswith("*"))
        y += 48
    return page


def puzzles(material: Path) -> list[Array]:
    """A page with two numbered diagrams, the second from Black's side, and a page of solutions."""
    first = flat(900, 1200, 1)
    second = flat(900, 1200, 1)
    for left, number, fen, side in (
        (110, 1, MATE_IN_TWO, "White"),
        (690, 2, "6k1/5ppp/8/8/8/8/r4PPP/6K1", "Black"),
    ):
        board(first, material, fen, (left, 190, 50), side == "Black")
        write(first, f"Diagram {number}", left + 130, 165, 30, True)
        write(first, f"{side} to move", left + 110, 665, 30)
    for y, line in ((200, "Solutions"), (270, "1) 1.Qb8+ Nxb8 2.Rd8#"), (320, "2) 1...Ra1#")):
        write(second, line, 110, y, 32)
    return [first, second]


def artist(material: Path, seed: int = 2) -> diagrams.Artist:
    """Draws the position of `diagram.png` in a set of the project's own design."""
    made = diagrams.Artist(Dice(seed), material)
    made.pieces = classes(AFTER_12).reshape(8, 8)
    made.sets = [staunton.design(3)]
    made.side = 44
    return made


def printed_table(moves: list[str]) -> Array:
    """A game in ruled rows, as a program prints it."""
    pitch = 40
    font = typefaces.font(typefaces.faces("LiberationSerif-Regular")[0], 26)
    page = Image.new("L", (620, pitch * (len(moves) // 2 + 5)), 255)
    pen = ImageDraw.Draw(page)
    for ply, san in enumerate(moves):
        y = pitch * (ply // 2 + 3)
        if ply % 2 == 0:
            pen.text((80, y - 12), f"{ply // 2 + 1}.", 0, font, "ls")
            pen.line((70, y, 550, y), 0)
        pen.text((150 + 200 * (ply % 2), y - 12), san, 0, font, "ls")
    return to_floats(np.asarray(page))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("material", type=Path)
    material = parser.parse_args().material
    folder = Path(__file__).parent.parent / "tests/fixtures"
    diagram = flat(520, 520, 1)
    board(diagram, material, AFTER_12, (50, 36, 54))
    pictures = {
        "diagram.png": diagram,
        "raised.jpg": artist(material).raised(),
        "coloured.jpg": artist(material).coloured(),
        "hand-ruled.jpg": artist(material, 6).unshaded(),
        "pixels.jpg": artist(material).pixels(),
        "real-board.jpg": artist(material).real_board(),
        "book.png": book_page(material),
        "printed-table.png": printed_table(OPERA),
        "sheet.jpg": sheet(material, 1, OPERA, "en", 15),
        "sheet-de.jpg": sheet(material, 2, OPERA, "de", 15),
        "headed.jpg": headed_sheet(material),
        "long-1.jpg": sheet(material, 4, IMMORTAL[:32], "fr", 8),
        "long-2.jpg": sheet(material, 4, IMMORTAL[32:], "fr", 8, 17),
    }
    folder.mkdir(exist_ok=True)
    for name, picture in pictures.items():
        Image.fromarray(to_bytes(picture)).save(folder / name, quality=70)
    first, second = (Image.fromarray(to_bytes(page)) for page in puzzles(material))
    first.save(
        folder / "puzzles.pdf",
        save_all=True,
        append_images=[second],
        creationDate=None,
        modDate=None,
    )
    first.copy().save(
        folder / "puzzles.tif",
        save_all=True,
        append_images=[second.copy()],
        compression="tiff_deflate",
    )
    Image.fromarray(to_bytes(diagram)).convert("CMYK").save(folder / "cmyk.jpg", quality=60)
    subprocess.run(["heif-enc", folder / "diagram.png", "-o", folder / "diagram.heic"], check=True)
    subprocess.run(
        ["heif-enc", *[folder / "diagram.png"] * 2, "-o", folder / "two.heic"], check=True
    )
    with tempfile.NamedTemporaryFile(suffix=".pgm") as grey:
        Image.fromarray(to_bytes(diagram)).convert("L").save(grey.name)
        subprocess.run(["c44", grey.name, folder / "diagram.djvu"], check=True)
    books.typeset(Dice(0), books.DESIGNS[0], [OPERA, IMMORTAL], folder / "typeset.pdf")


if __name__ == "__main__":
    main()
