import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parent.parent.parent
BINARY = os.environ.get("SCANMATE", ROOT / "target/release/scanmate")
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"), args=QUIET
        )


@pytest.fixture
def page(browser, tmp_path):
    """The review page on an empty store. A script error fails the test."""
    with subprocess.Popen(
        [BINARY, "review"], cwd=tmp_path, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            page, errors = browser.new_page(viewport={"width": 1360, "height": 820}), []
            page.on("pageerror", lambda error: errors.append(error))
            page.goto(server.stdout.readline().strip())
            yield page
            page.close()
            assert errors == []
        finally:
            server.kill()
