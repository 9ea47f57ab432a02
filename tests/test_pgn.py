"""Other programs read our PGN without complaint."""

import io
import os
import shutil
import subprocess
from pathlib import Path

import chess.pgn
import pytest

ROOT = Path(__file__).parent.parent
BINARY = os.environ.get("SCANMATE", ROOT / "target/release/scanmate")
TEXT = """[White "Quote \\" and é"]
{ 100% [sure] } 1. e4!? e5 (1... c5 ± 2. Sf3 (2. c3)) 2. Sf3 (=) Sc6 3. Lb9 a6 4. La4 Sf6 5. 0-0 ½-½
1. d4 d5 2. Nf3 Nf6 3. Nd2 e6 4. Qh8 Kxa1
[FEN "8/P6k/8/8/8/8/8/K7 b - - 0 40"] 40... Kg6 41. a8(D)"""


@pytest.fixture(scope="module")
def pgn():
    pictures = [
        ROOT / "tests/fixtures" / name
        for name in ("book.png", "typeset.pdf", "sheet.jpg", "diagram.png")
    ]
    return subprocess.run(
        [BINARY, "-", *pictures], input=TEXT, capture_output=True, text=True, check=True
    ).stdout


def test_python_chess(pgn):
    source = io.StringIO(pgn)
    games = list(iter(lambda: chess.pgn.read_game(source), None))
    assert [game.errors for game in games] == [[]] * 8
    assert max(map(len, pgn.split("\n\n")[1].splitlines())) < 80


def test_pgn_extract(pgn):
    program = shutil.which("pgn-extract") or shutil.which("pgn-extract", path="/usr/games")
    done = subprocess.run([program, "-s", "--quiet"], input=pgn, capture_output=True, text=True)
    assert (done.stderr, done.stdout.count("[Event ")) == ("", 8)
