"""Annotated books with known games, typeset with LaTeX's xskak, as PDFs and as scans.

Needs `pdflatex` with texlive-games, and `pdftoppm`. It writes a folder in the scorer's layout;
each label also lists the variations, as the ply that they replace and their moves.
"""

import argparse
import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image

import chess

from . import degrade
from .common import Dice, to_bytes, to_floats
from .games import games
from .sheets import translated

LEADS = ["Better was", "A plausible try is", "The alternative is", "Too slow would be"]
ENDS = ["with a fine game.", "and the position is unclear.", "which holds the d5 square."]


@dataclass(frozen=True)
class Design:
    name: str
    font: str
    """A LaTeX package. Bookman is the face that the print model has not seen."""
    columns: int
    locale: str
    """`fig` for figurines."""
    bracketed: bool = False
    tabular: bool = False


DESIGNS = [
    Design("modern", "lmodern", 1, "fig"),
    Design("times", "mathptmx", 2, "fig", bracketed=True),
    Design("bookman", "bookman", 2, "de"),
    Design("palatino", "mathpazo", 2, "es", tabular=True),
    Design("charter", "charter", 1, "en", bracketed=True),
]


def _move(design: Design, san: str) -> str:
    if design.locale == "fig":
        names = dict(zip("KQRBN", ["king", "queen", "rook", "bishop", "knight"], strict=True))
        san = "".join(rf"\sym{names[s]}{{}}" if s in names else s for s in san)
    else:
        san = translated(san, design.locale)
    return r"\mbox{" + san.replace("#", r"\#") + "}"


def _line(design: Design, moves: list[str], first: int) -> str:
    def number(ply: int) -> str:
        return f"{ply // 2 + 1}." if ply % 2 == 0 else f"{ply // 2 + 1}..." if ply == first else ""

    return " ".join(number(ply) + _move(design, san) for ply, san in enumerate(moves, first))


def _main_line(design: Design, moves: list[str], first: int) -> str:
    if not design.tabular:
        return r"\textbf{" + _line(design, moves, first) + "}"
    cells = ["..."] * (first % 2) + [_move(design, san) for san in moves]
    rows = (
        f"{first // 2 + 1 + at // 2}. & {' & '.join(cells[at : at + 2])}"
        for at in range(0, len(cells), 2)
    )
    return "".join(
        rf"\par\noindent{{\bfseries\begin{{tabular}}{{p{{2em}}p{{5em}}l}}{row}\end{{tabular}}}}"
        for row in rows
    )


def _game(dice: Dice, design: Design, moves: list[str], number: int) -> tuple[str, dict[str, Any]]:
    text = [rf"\subsection*{{Game {number}}}"]
    variations = []
    board = chess.Board()
    gap = " " if design.bracketed else "\n\n"
    done = 0
    while done < len(moves):
        end = min(len(moves), done + dice.randint(5, 14))
        text.append(_main_line(design, moves[done:end], done))
        for san in moves[done:end]:
            board.push_san(san)
        other = board.copy()
        played = other.pop()
        line = list[str]()
        while (
            end < len(moves)
            and len(line) < 4
            and (legal := [m for m in other.legal_moves if m != played])
        ):
            line.append(other.san_and_push(dice.choice(legal)))
        if line:
            note = _line(design, line, end - 1)
            text.append(
                f"({note})"
                if design.bracketed
                else f"{dice.choice(LEADS)} {note} {dice.choice(ENDS)}"
            )
            variations.append([end - 1, line])
        if dice.chance(0.15):
            text.append(
                rf"\begin{{center}}\chessboard[smallboard,setfen={board.fen()}]\end{{center}}"
            )
        done = end
    return gap.join(text) + r" \textbf{1-0}", {"moves": moves, "variations": variations}


def typeset(dice: Dice, design: Design, played: list[list[str]], pdf: Path) -> list[dict[str, Any]]:
    """Writes a book to `pdf`, and gives its games."""
    parts = [_game(dice, design, moves, number) for number, moves in enumerate(played, 1)]
    source = (
        rf"\documentclass[{'twocolumn' if design.columns == 2 else ''}]{{article}}"
        rf"\usepackage[T1]{{fontenc}}\usepackage[paperwidth={9 + 4.5 * design.columns}cm,"
        r"paperheight=22cm,margin=1.8cm]{geometry}"
        rf"\usepackage{{{design.font},xskak}}\sloppy\begin{{document}}"
        + "\n\n".join(text for text, _ in parts)
        + r"\end{document}"
    )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "book.tex").write_text(source)
        subprocess.run(
            ["pdflatex", "-interaction=batchmode", "book"],
            cwd=folder,
            check=True,
            capture_output=True,
        )
        pdf.write_bytes(Path(folder, "book.pdf").read_bytes())
    return [game for _, game in parts]


def scan(dice: Dice, pdf: Path, output: Path) -> None:
    """The same book as a skewed, worn scan at 200 dots an inch."""
    pages = []
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["pdftoppm", "-r", "200", "-gray", pdf, Path(folder, "page")], check=True)
        for file in sorted(Path(folder).iterdir()):
            page = to_floats(np.asarray(Image.open(file)))
            frame = degrade.box(0, 0, *page.shape[::-1])
            view = degrade.viewpoint(dice, frame, degrade.turned(frame, dice.around(0.02)), 3)
            page = cv2.warpPerspective(page, view, page.shape[::-1], borderValue=1)
            page = degrade.sensor(dice, degrade.light(dice, degrade.press(dice, page, 1)), 0.75)
            pages.append(Image.fromarray(to_bytes(page)))
    pages[0].save(output, save_all=True, append_images=pages[1:], resolution=200)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("material", type=Path)
    parser.add_argument("output", type=Path)
    options = parser.parse_args()
    folder = options.output / "pages"
    dice = Dice(0)
    labels = []
    folder.mkdir(parents=True, exist_ok=True)
    for design in DESIGNS:
        played = [dice.choice(games(options.material))[:70] for _ in range(4)]
        known = typeset(dice, design, played, folder / f"{design.name}.pdf")
        scan(dice, folder / f"{design.name}.pdf", folder / f"{design.name}-scan.pdf")
        for kind, file in (("digital", f"{design.name}.pdf"), ("scan", f"{design.name}-scan.pdf")):
            labels.append(json.dumps({"kind": kind, "file": file, "games": known}))
    (folder / "labels.jsonl").write_text("\n".join(labels) + "\n")


if __name__ == "__main__":
    main()
