"""--paste and --copy, on a display of their own, with xclip as the other program."""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
BINARY = os.environ.get("SCANMATE", ROOT / "target/release/scanmate")
PICTURE = ROOT / "tests/fixtures/diagram.png"
DIAGRAM = "3rkb1r/p2nqppp/5n2/1B2p1B1/4P3/1Q6/PPP2PPP/2KR3R w k - 0 1"


class Desktop:
    def __init__(self, display: str) -> None:
        self.environment = {**os.environ, "DISPLAY": display, "WAYLAND_DISPLAY": ""}

    def scanmate(self, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        call = [BINARY, *arguments]
        return subprocess.run(call, env=self.environment, capture_output=True, text=True)

    def copy(self, content: bytes, kind: str = "UTF8_STRING") -> None:
        call = ["xclip", "-selection", "clipboard", "-target", kind]
        subprocess.run(call, env=self.environment, input=content, check=True)
        # xclip takes the clipboard only after it has returned.
        while kind not in self.paste("TARGETS"):
            pass

    def paste(self, kind: str = "UTF8_STRING") -> str:
        call = ["xclip", "-out", "-selection", "clipboard", "-target", kind]
        return subprocess.run(call, env=self.environment, capture_output=True, text=True).stdout


@pytest.fixture
def desktop() -> Iterator[Desktop]:
    call = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "64x64x24"]
    with subprocess.Popen(call, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        yield Desktop(":" + server.stdout.readline().strip())
        server.terminate()


def test_a_pasted_picture_is_copied_back_as_its_fen(desktop: Desktop) -> None:
    desktop.copy(PICTURE.read_bytes(), "image/png")
    assert desktop.scanmate("diagram", "--paste", "--copy").stdout == DIAGRAM + "\n"
    assert desktop.paste() == DIAGRAM


def test_pasted_text_is_copied_back_as_pgn(desktop: Desktop) -> None:
    desktop.copy("1. e4 e5 2. ♘f3".encode())
    assert desktop.scanmate("--paste", "--copy").returncode == 0
    assert desktop.paste().endswith("1. e4 e5 2. Nf3 *")


def test_a_copied_file_is_read(desktop: Desktop) -> None:
    desktop.copy(PICTURE.as_uri().encode() + b"\r\n", "text/uri-list")
    assert desktop.scanmate("diagram", "--paste").stdout == DIAGRAM + "\n"


def test_without_a_finding_the_clipboard_stays(desktop: Desktop) -> None:
    desktop.copy(b"milk and eggs")
    assert desktop.scanmate("--paste", "--copy").returncode == 1
    assert desktop.paste() == "milk and eggs"


def test_an_empty_clipboard_is_said_to_be_empty(desktop: Desktop) -> None:
    run = desktop.scanmate("--paste")
    assert run.returncode == 1
    assert run.stderr == "scanmate: clipboard: it holds no picture, text or file\n"


def test_without_a_display_the_result_is_still_printed() -> None:
    run = Desktop("").scanmate("diagram", PICTURE, "--copy")
    assert (run.returncode, run.stdout) == (1, DIAGRAM + "\n")
    assert "clipboard: it cannot be reached" in run.stderr
