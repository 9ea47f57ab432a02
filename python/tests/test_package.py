"""The installed wheel. `.ci/check-wheel` runs this in a fresh environment."""

import io
import json
import signal
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

import chess.pgn
import pytest
import scanmate

import chess

FIXTURES = Path(__file__).parent.parent.parent / "tests/fixtures"
COMMAND = Path(sys.executable).parent / "scanmate"
DIAGRAM = "3rkb1r/p2nqppp/5n2/1B2p1B1/4P3/1Q6/PPP2PPP/2KR3R w k - 0 1"


def only_game(findings: list[scanmate.Finding]) -> scanmate.Game:
    [game] = findings
    assert game["type"] == "game"
    return game


def test_a_diagram_is_read_from_a_path_or_from_bytes() -> None:
    path = FIXTURES / "diagram.png"
    sources: list[scanmate.Input] = [path, str(path), path.read_bytes()]
    for source in sources:
        [found] = scanmate.scan(source)
        assert found["type"] == "diagram" and found["fen"] == DIAGRAM


@pytest.mark.parametrize("name", ["sheet.jpg", "book.png", "typeset.pdf"])
def test_findings_are_the_json_of_the_command_and_fit_python_chess(name: str) -> None:
    findings = scanmate.scan(FIXTURES / name)
    printed = subprocess.check_output([COMMAND, FIXTURES / name, "--format", "json"])
    assert findings == [json.loads(line) for line in printed.splitlines()]

    game = findings[0]
    assert game["type"] == "game"
    board = chess.Board(game["start"] or chess.STARTING_FEN)
    for move in game["moves"]:
        assert board.san_and_push(chess.Move.from_uci(move["uci"])) == move["san"]
    written = chess.pgn.read_game(io.StringIO(scanmate.write(findings)))
    assert written and written.end().board() == board and board.is_checkmate()


def test_options_reach_the_readers() -> None:
    [game] = scanmate.scan_text("1. e4 e5 2. Re2", letters="fr", tags={"Event": "Open"})
    assert (game["moves"][2]["san"], game["tags"]) == ("Ke2", {"Event": "Open"})
    found = scanmate.scan(FIXTURES / "puzzles.tif", kind="diagram", pages=[1], turn="black")
    assert {own["sources"][0]["page"] for own in found} == {1}
    assert scanmate.scan(FIXTURES / "puzzles.tif", kind="diagram", pages=[2]) == []
    assert {line.split()[1] for line in scanmate.write(found, "fen").splitlines()} == {"b"}


def test_one_bad_file_raises_with_its_name(tmp_path: Path) -> None:
    with pytest.raises(FileNotFoundError, match="missing.png"):
        scanmate.scan(tmp_path / "missing.png")
    (tmp_path / "cut.png").write_bytes((FIXTURES / "diagram.png").read_bytes()[:200])
    with pytest.raises(scanmate.UnreadableError, match="cut.png: "):
        scanmate.scan(tmp_path / "cut.png")


def test_among_others_a_bad_file_costs_only_itself(tmp_path: Path) -> None:
    (tmp_path / "a.png").write_text("no picture")
    (tmp_path / "b.txt").write_text("1. e4 e5")
    assert [own["type"] for own in scanmate.scan(tmp_path)] == ["error", "game"]
    assert [own["type"] for own in scanmate.scan([tmp_path / "a.png"])] == ["error"]


@pytest.mark.parametrize(
    "options",
    [{"kind": "photo"}, {"rotate": 45}, {"start": "8/8"}, {"pages": 0}, {"players": b""}],
)
def test_a_wrong_option_is_named(options: dict[str, Any]) -> None:
    with pytest.raises(scanmate.OptionError, match=f"^{next(iter(options))}: "):
        scanmate.scan(b"1. e4", **options)


def test_what_is_no_input_raises_a_type_error() -> None:
    with pytest.raises(TypeError, match="not BytesIO"):
        scanmate.scan(io.BytesIO(b"1. e4"))


def test_python_runs_while_a_scan_waits(tmp_path: Path) -> None:
    """The scan cannot end until this thread has written to its pipe."""
    pipe = tmp_path / "pipe"
    subprocess.run(["mkfifo", pipe], check=True)
    found: list[scanmate.Finding] = []
    scanning = threading.Thread(target=lambda: found.extend(scanmate.scan(pipe)))
    scanning.start()
    pipe.write_text("1. e4 e5")
    scanning.join()
    assert len(only_game(found)["moves"]) == 2


def test_ctrl_c_ends_a_scan_that_would_take_an_hour() -> None:
    # A job in a shell's background starts with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    main = threading.main_thread().ident
    assert main
    threading.Timer(0.3, signal.pthread_kill, [main, signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        scanmate.scan([FIXTURES / "sheet.jpg"] * 5000, kind="book", jobs=1)


def test_the_command_has_its_exit_statuses() -> None:
    def status(*arguments: str) -> int:
        return subprocess.run([COMMAND, *arguments], capture_output=True).returncode

    assert (status("--version"), status("missing.png"), status("--no-such-flag")) == (0, 1, 2)
