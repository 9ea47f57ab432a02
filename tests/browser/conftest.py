"""The review page in real Chromium, at the size of a desktop and of a phone.

With PAGE_FROM_DISK set, the page is served from `web/page`, so that a change to it needs no build.
"""

import os
import shutil
import sqlite3
import subprocess
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from person import BINARY, FIXTURES, ROOT, Person
from playwright.sync_api import Browser, BrowserType, expect, sync_playwright

expect.set_options(timeout=30_000)

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
]
DEVICES = {
    "desktop": {"viewport": {"width": 1360, "height": 820}},
    "phone": {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True},
}
TEXTS = {
    "greek.txt": "1. ε4 ε5 2. Αε2 Ιζ6 3. Ιγ3",
    "notes.txt": "1. e4 e5 2. Nf3 {Usual.} Nc6! (2... d6 3. d4 {Open.}) 3. Bb5 $14 a6 *",
    "knights.txt": "1. d4 d5 2. Nf3 Nf6 3. Nd2 e6",
    "ending.txt": "13. Rxd7 Rxd7 14. Rd1 Qe6 15. Bxd7+ Nxd7 16. Qb8+ Nxb8 17. Rd8# 1-0",
}
PICTURES = ["diagram.png", "book.png", "sheet.jpg", "long-1.jpg"]
DOUBTS = """[
    {"square": "b3", "candidates": [
        {"piece": "Q", "probability": 0.6}, {"piece": "K", "probability": 0.4}]},
    {"square": "e5", "candidates": [
        {"piece": "p", "probability": 0.7}, {"piece": "b", "probability": 0.3}]}]"""
# Lets a test make the backend as slow as a long search does.
SLOWING = """
    const plainFetch = fetch;
    window.slowness = 0;
    window.fetch = async (url, options) => {
        if (url.endsWith("actions")) await new Promise((wake) => setTimeout(wake, slowness));
        return plainFetch(url, options);
    };"""


def launch(chromium: BrowserType, *flags: str) -> Browser:
    path = os.environ.get("CHROMIUM") or shutil.which("chromium")
    return chromium.launch(executable_path=path, args=[*QUIET, *flags])


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright.chromium)


@pytest.fixture(scope="session")
def filled_store(tmp_path_factory):
    """A store of `TEXTS` and `PICTURES`, which is read once and copied for each test."""
    folder = tmp_path_factory.mktemp("filled")
    for name, text in TEXTS.items():
        (folder / name).write_text(text)
    files = [*TEXTS, *(FIXTURES / name for name in PICTURES)]
    subprocess.run([BINARY, *files, "--store", "s.db", "-o", "all.pgn"], cwd=folder, check=True)
    # The fixtures are too clear to leave a square in doubt.
    with closing(sqlite3.connect(folder / "s.db")) as database, database:
        database.execute(
            """UPDATE entries SET
                current = json_set(current, '$.doubts', json(?), '$.status', 'check'),
                summary = json_set(summary, '$.doubts', 2, '$.status', 'check')
            WHERE json_extract(current, '$.type') = 'diagram'""",
            [DOUBTS],
        )
    return folder / "s.db"


def from_disk(route):
    path = route.request.url.split("/", 3)[3]
    route.fulfill(path=ROOT / "web/page" / path)


@pytest.fixture(params=DEVICES)
def visit(request, browser, tmp_path):
    """Starts `scanmate review` on a copy of a store. A script error fails the test."""
    errors = []
    with ExitStack() as stack:

        def start(store: Path | None = None) -> Person:
            if store:
                shutil.copy(store, tmp_path / "scanmate.db")
            call = [BINARY, "review", "--jobs", "1"]
            server = subprocess.Popen(call, cwd=tmp_path, stdout=subprocess.PIPE, text=True)
            stack.enter_context(server)
            stack.callback(server.kill)
            context = browser.new_context(**DEVICES[request.param])
            stack.callback(context.close)
            context.on("weberror", lambda error: errors.append(error.error))
            context.add_init_script(SLOWING)
            if os.environ.get("PAGE_FROM_DISK"):
                context.route("**/*.{js,css}", from_disk)
            address = server.stdout.readline().strip()
            return Person(context.new_page(), address, is_on_phone=request.param == "phone")

        yield start
    assert errors == []


@pytest.fixture
def me(visit, filled_store):
    return visit(filled_store)
