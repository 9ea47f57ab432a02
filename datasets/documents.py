"""Annotated books with known games, set by Chromium, LibreOffice and Typst, as PDFs and as scans.

Needs `chromium`, `soffice` and `typst` on the path, or those that `--tool` names, and `pdftoppm`.
`benches/books.py` scores the folder that it writes.
"""

import argparse
import html
import json
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import chess.svg

import chess

from .annotated import LANGUAGES, Block, Book, Heading, Notes, Span
from .books import scan
from .common import Dice
from .games import games

GAMES_A_BOOK = 4
LONGEST_GAME = 70
RUNNING_HEAD = "Selected Games"
CSS_MARKS = {
    "bold": "font-weight:bold",
    "underline": "text-decoration:underline",
    "colour": "color:#0030b0",
    "plain": "",
}
TYPST_MARKS = {
    "bold": "strong",
    "underline": "underline",
    "colour": "text.with(fill: blue)",
    "plain": "text",
}


@dataclass(frozen=True)
class Design:
    tool: str
    language: str
    font: str
    columns: int
    mark: str
    """How the main line is marked."""
    notes: Notes


DESIGNS = [
    Design("chromium", "en", "DejaVu Serif", 1, "bold", Notes.PARAGRAPHS),
    Design("chromium", "ru", "DejaVu Sans", 2, "bold", Notes.RUN_IN),
    Design("chromium", "fig", "DejaVu Sans", 3, "colour", Notes.BRACKETS),
    Design("soffice", "de", "Liberation Serif", 1, "underline", Notes.RUN_IN),
    Design("soffice", "ru", "Liberation Serif", 2, "bold", Notes.PARAGRAPHS),
    Design("soffice", "en", "Liberation Mono", 1, "plain", Notes.BRACKETS),
    Design("typst", "fr", "Libertinus Serif", 2, "bold", Notes.RUN_IN),
    Design("typst", "es", "New Computer Modern", 3, "plain", Notes.PARAGRAPHS),
    Design("typst", "ru", "Libertinus Serif", 2, "bold", Notes.BRACKETS),
]


def drawn(board: chess.Board, folder: Path) -> str:
    """Draws a diagram into `folder`, and gives the file's name."""
    name = f"{len(list(folder.iterdir()))}.svg"
    colours = {"square light": "#fff", "square dark": "#bbb"}
    (folder / name).write_text(chess.svg.board(board, coordinates=False, colors=colours, size=170))
    return name


def web_page(book: Book, design: Design, folder: Path) -> str:
    def span(span: Span) -> str:
        style = CSS_MARKS[design.mark] if span.is_main_line else ""
        return f'<span style="{style}">{html.escape(span.text)}</span>'

    def block(block: Block) -> str:
        if isinstance(block, Heading):
            return f"<h3>{block.players}</h3><p><i>{block.place}</i></p>"
        if isinstance(block, chess.Board):
            return f'<p align=center><img src="{drawn(block, folder)}" width=170 height=170></p>'
        return f"<p>{' '.join(map(span, block))}</p>"

    body = "".join(map(block, book.blocks))
    # LibreOffice knows no CSS columns, but reads an old tag for them.
    columns = f"<multicol cols={design.columns} gutter=24>{body}</multicol>"
    style = (
        f"body, p, h3 {{font-family:'{design.font}'}} p {{font-size:10pt; margin:4pt 0}}"
        f"body {{column-count:{design.columns}; column-gap:2em; column-fill:auto}}"
        f"@page {{margin:2cm; @top-center {{content:'{RUNNING_HEAD}'}}"
        "@bottom-center {content:counter(page)}}"
    )
    return f"<!DOCTYPE html><meta charset=utf-8><style>{style}</style><body>{columns}</body>"


def typst_source(book: Book, design: Design, folder: Path) -> str:
    def quoted(text: str) -> str:
        return json.dumps(text, ensure_ascii=False)

    def span(span: Span) -> str:
        return f"#{TYPST_MARKS[design.mark] if span.is_main_line else 'text'}({quoted(span.text)})"

    def block(block: Block) -> str:
        if isinstance(block, Heading):
            return f"#heading(level: 3, {quoted(block.players)})\n#emph({quoted(block.place)})"
        if isinstance(block, chess.Board):
            return f'#align(center, image("{drawn(block, folder)}", width: 4.2cm))'
        return " ".join(map(span, block))

    page = f'#set page(columns: {design.columns}, numbering: "1", header: [{RUNNING_HEAD}])'
    text = f'#set text(font: "{design.font}", size: 10pt)\n#set par(justify: true)'
    return "\n\n".join([page, text, *map(block, book.blocks)])


def typeset(book: Book, design: Design, pdf: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if design.tool == "typst":
            (folder / "book.typ").write_text(typst_source(book, design, folder))
            arguments = ["compile", "book.typ"]
        elif design.tool == "soffice":
            (folder / "book.html").write_text(web_page(book, design, folder))
            arguments = ["--headless", "--infilter=HTML (StarWriter)", "--convert-to", "pdf"]
            arguments += ["book.html"]
        else:
            (folder / "book.html").write_text(web_page(book, design, folder))
            arguments = ["--headless", "--disable-background-networking", "--no-pdf-header-footer"]
            arguments += [
                f"--user-data-dir={folder}/profile",
                "--print-to-pdf=book.pdf",
                "book.html",
            ]
            if hasattr(os, "geteuid") and os.geteuid() == 0:
                arguments.append("--no-sandbox")
        subprocess.run([design.tool, *arguments], cwd=folder, check=True, capture_output=True)
        pdf.write_bytes((folder / "book.pdf").read_bytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--material", type=Path, default=Path("material"), help="for real games")
    parser.add_argument("--tool", action="append", help="only this tool's books")
    options = parser.parse_args()
    options.output.mkdir(parents=True, exist_ok=True)
    labels = []
    for design in DESIGNS:
        if options.tool and design.tool not in options.tool:
            continue
        name = f"{design.tool}-{design.language}"
        dice = Dice(name)
        book = Book(LANGUAGES[design.language], design.notes)
        for moves in dice.sample(games(options.material), GAMES_A_BOOK):
            book.add_game(dice, moves[:LONGEST_GAME])
        typeset(book, design, options.output / f"{name}.pdf")
        scan(dice, options.output / f"{name}.pdf", options.output / f"{name}-scan.pdf")
        for kind, file in (("digital", f"{name}.pdf"), ("scan", f"{name}-scan.pdf")):
            labels.append(json.dumps({"kind": kind, "file": file, "games": book.games}))
    (options.output / "labels.jsonl").write_text("\n".join(labels) + "\n")


if __name__ == "__main__":
    main()
