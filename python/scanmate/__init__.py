"""Reads chess diagrams, scoresheets, book pages and typed scores into FEN and PGN, offline.

>>> import scanmate
>>> [move["uci"] for move in scanmate.scan_text("1. e4 e5 2. Sf3")[0]["moves"]]
['e2e4', 'e7e5', 'g1f3']
"""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from . import _native, errors
from .errors import Error, OptionError, TooLargeError, UnreadableError
from .findings import Diagram, Failure, Finding, Game, Move

__all__ = [
    "Diagram",
    "Error",
    "Failure",
    "Finding",
    "Game",
    "Input",
    "Move",
    "OptionError",
    "TooLargeError",
    "UnreadableError",
    "scan",
    "scan_text",
    "write",
]
__version__ = _native.VERSION

Input = str | os.PathLike[str] | bytes | bytearray | memoryview
Kind = Literal["any", "diagram", "sheet", "book", "text"]
Side = Literal["white", "black"]
Format = Literal["pgn", "study", "fen", "epd", "json", "csv", "lichess", "board", "anki"]

_CONTENT = (bytes, bytearray, memoryview)
_PATH = (str, os.PathLike)


def scan(
    source: Input | Iterable[Input],
    *,
    kind: Kind = "any",
    one_game: bool = False,
    letters: str | None = None,
    start: str | None = None,
    end: str | None = None,
    turn: Side | None = None,
    bottom: Side | None = None,
    rotate: Literal[0, 90, 180, 270] | None = None,
    pages: str | int | Iterable[int] | None = None,
    tags: Mapping[str, str] | None = None,
    players: Input | None = None,
    jobs: int | None = None,
) -> list[Finding]:
    """Reads a file, a folder, a file's content, or several of those together.

    No option is needed. Each means what the command's flag of that name does, and `kind` stands
    for its subcommand. Other threads run meanwhile, and Ctrl-C ends the scan.

    A single file of which nothing can be read raises `FileNotFoundError`, `OSError`,
    `UnreadableError` or `TooLargeError`. In a folder or a list, it becomes a finding of the type
    `error`, and the others are read. A wrong option raises `OptionError`.
    """
    is_single = isinstance(source, _CONTENT + _PATH)
    sources = [_source(own) for own in _listed(source)]
    options = {
        "kind": kind,
        "one_game": one_game,
        "letters": letters,
        "start": start,
        "end": end,
        "turn": turn,
        "bottom": bottom,
        "rotate": rotate,
        "pages": _ranges(pages),
        "tags": dict(tags or {}),
        "jobs": jobs,
    }
    with _own_errors():
        lines = _native.scan(sources, json.dumps(options), _content(players))
    findings: list[Finding] = [json.loads(line) for line in lines.split("\n") if line]

    failures = [finding for finding in findings if finding["type"] == "error"]
    is_one_file = is_single and not (isinstance(sources[0], str) and os.path.isdir(sources[0]))
    if is_one_file and failures and len(failures) == len(findings):
        first = failures[0]
        raise errors.exception(first["code"], f"{first['sources'][0]['file']}: {first['message']}")
    return findings


def scan_text(
    text: str,
    *,
    letters: str | None = None,
    start: str | None = None,
    end: str | None = None,
    tags: Mapping[str, str] | None = None,
) -> list[Game]:
    """Reads typed or pasted scores, in any notation."""
    if not text.strip():
        return []
    found = scan(text.encode(), kind="text", letters=letters, start=start, end=end, tags=tags)
    return [finding for finding in found if finding["type"] == "game"]


def write(findings: Iterable[Finding], format: Format = "pgn", *, clean: bool = False) -> str:
    """Writes findings as PGN, or in another format. `clean` leaves out scanmate's doubts."""
    with _own_errors():
        return _native.write(json.dumps(list(findings)), format, clean)


@contextmanager
def _own_errors() -> Iterator[None]:
    try:
        yield
    except _native.Failure as failure:
        raise errors.exception(*failure.args) from None


def _listed(source: object) -> Iterable[object]:
    # An open file is iterable too, by lines.
    is_one = isinstance(source, _CONTENT + _PATH) or hasattr(source, "read")
    return source if isinstance(source, Iterable) and not is_one else [source]


def _source(given: object) -> str | tuple[str, bytes]:
    if isinstance(given, _CONTENT):
        return ("bytes", bytes(given))
    if isinstance(given, _PATH):
        return os.fsdecode(given)
    raise TypeError(f"expected a path or the bytes of a file, not {type(given).__name__}")


def _content(given: Input | None) -> bytes | None:
    if given is None:
        return None
    source = _source(given)
    return Path(source).read_bytes() if isinstance(source, str) else source[1]


def _ranges(pages: str | int | Iterable[int] | None) -> str | None:
    """The pages as the command takes them."""
    if pages is None:
        return None
    ranges = str(pages) if isinstance(pages, str | int) else ",".join(map(str, pages))
    if not ranges:
        raise OptionError("pages: none is named")
    return ranges
