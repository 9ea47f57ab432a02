"""Times this build beside the first release, pgn-extract and ONNX Runtime, all in one run.

    python benches/compare.py ../shared

The first release is built from git once, unless `--first` names its binary. The networks are
compared if `SCANMATE_ORT` names ONNX Runtime's library. The programs take turns on small shares of
each input, so that a busy machine slows them alike.
"""

import argparse
import lzma
import os
import resource
import shutil
import subprocess
import tempfile
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from runner import BINARY, labels

ROOT = Path(__file__).parent.parent
FIRST_RELEASE = "d0ef111"
DIAGRAMS_A_TURN = 50
SHEETS_A_TURN = 8
TURNS_OF_TEXT = 5
ORT = os.environ.pop("SCANMATE_ORT", None)

Arguments = Sequence[str | Path]


class Job(NamedTuple):
    name: str
    turns: list[Arguments]
    items: int
    floor: float
    """The most CPU time that it may take, as a share of the first release's."""


def cpu_seconds(*call: str | Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(call, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    if done.returncode:
        raise SystemExit(f"{call[0]} ended with status {done.returncode}: {done.stderr[-500:]}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def first_release() -> Path:
    folder = ROOT / "target/first-release"
    if not folder.exists():
        folder.mkdir(parents=True)
        tree = subprocess.check_output(["git", "archive", FIRST_RELEASE], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=tree, cwd=folder, check=True)
        # Or else Cargo takes it for a stray member of this workspace.
        with (folder / "Cargo.toml").open("a") as manifest:
            manifest.write("\n[workspace]\n")
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=folder, check=True)
    return folder / "target/release/scanmate"


def write_clean_pgn(games: list[str], path: Path) -> None:
    """Each game is a line of moves in SAN."""
    with path.open("w") as file:
        for number, game in enumerate(games):
            moves = [
                san if ply % 2 else f"{ply // 2 + 1}. {san}" for ply, san in enumerate(game.split())
            ]
            result = "*"
            if game.endswith("#"):
                result = "1-0" if len(moves) % 2 else "0-1"
            text = textwrap.fill(" ".join([*moves, result]), 79, break_on_hyphens=False)
            file.write(f'[Event "Club"]\n[Round "{number}"]\n[Result "{result}"]\n\n{text}\n\n')


def in_turns(command: str, files: list[Path], size: int) -> list[Arguments]:
    return [[command, *files[first : first + size]] for first in range(0, len(files), size)]


def jobs(shared: Path, pgn: Path, games: int) -> list[Job]:
    folder = shared / "real/diagrams"
    diagrams = [folder / own["file"] for own in labels(folder) if own["kind"] == "book"]
    folder = shared / "real/sheets"
    copies = [copy for label in labels(folder) for copy in label["copies"]]
    # Two copies of one game in one call would be read as one.
    sheets = sorted((folder / copy[0] for copy in copies if len(copy) == 1), key=copy_then_game)
    return [
        Job("a book diagram", in_turns("diagram", diagrams, DIAGRAMS_A_TURN), len(diagrams), 0.8),
        Job("a scoresheet", in_turns("sheet", sheets, SHEETS_A_TURN), len(sheets), 0.6),
        Job("`games2.pdf`, 109 pages", [["book", shared / "wild/books/games2.pdf"]], 1, 0.5),
        Job(
            "1,000 clean games", [["text", pgn]] * TURNS_OF_TEXT, TURNS_OF_TEXT * games // 1000, 0.4
        ),
    ]


def copy_then_game(sheet: Path) -> tuple[str, str]:
    """A sheet is named by its game, its copy and its page, as in `d001a1`."""
    return sheet.stem[-2:], sheet.stem


def compare_releases(first: Path, jobs: list[Job]) -> bool:
    """Prints the table, and tells whether every floor holds."""
    print("| CPU time on one core, ms | now | first release | share | floor |")
    print("|---|---|---|---|---|")
    holds = True
    for job in jobs:
        now = then = 0.0
        for turn in job.turns:
            now += cpu_seconds(BINARY, *turn, "--jobs", "1") * 1000 / job.items
            then += cpu_seconds(first, *turn, "--jobs", "1") * 1000 / job.items
        print(
            f"| {job.name} | {now:,.0f} | {then:,.0f} | {now / then:.2f} | {job.floor} |",
            flush=True,
        )
        holds &= now <= job.floor * then
    return holds


def compare_pgn_extract(pgn: Path) -> None:
    program = shutil.which("pgn-extract") or shutil.which("pgn-extract", path="/usr/games")
    if program is None:
        print("\npgn-extract is not installed.")
        return
    ours = theirs = 0.0
    for _ in range(TURNS_OF_TEXT):
        ours += cpu_seconds(BINARY, "text", pgn, "--jobs", "1")
        theirs += cpu_seconds(program, "-s", "--quiet", pgn)
    print(
        f"\nOn the clean games, pgn-extract takes {theirs / ours:.2f} times as long.\n", flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder with `real`, `wild` and `material`")
    parser.add_argument("--first", type=Path, help="the first release's binary")
    options = parser.parse_args()
    first = options.first or first_release()
    with lzma.open(options.shared / "material/games/club.txt.xz", "rt") as file:
        games = file.read().splitlines()[:7000]
    with tempfile.TemporaryDirectory() as work:
        pgn = Path(work) / "clean.pgn"
        write_clean_pgn(games, pgn)
        holds = compare_releases(first, jobs(options.shared, pgn, len(games)))
        compare_pgn_extract(pgn)
    if ORT:
        engines = ["cargo", "run", "--release", "--quiet"]
        environment = os.environ | {"SCANMATE_ORT": ORT}
        subprocess.run(engines, cwd=ROOT / "benches/engines", env=environment, check=True)
    if not holds:
        raise SystemExit("A floor is missed.")


if __name__ == "__main__":
    main()
