"""Compares the browser app with the command on the same files: their findings and their time.

    web/build /tmp/app && python benches/app.py /tmp/app ../shared/real

Both read the files as one import. The command has one thread, and the app one reading worker.
"""

import argparse
import functools
import http.server
import json
import os
import resource
import shutil
import subprocess
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from playwright.sync_api import Browser, sync_playwright

ROOT = Path(__file__).parent.parent
BINARY = os.environ.get("SCANMATE", str(ROOT / "target/release/scanmate"))
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
ONE_WORKER = "Object.defineProperty(navigator, 'hardwareConcurrency', {value: 1})"
# Each finding of the app, as its first file and its position or moves.
FINDINGS = """async () => {
    const {backend} = await import("./app/backend.js");
    const found = [];
    for (const {id} of (await backend.list()).entries) {
        const {sources, diagram, game} = await backend.open(id);
        const moves = game?.line.moves.map(({san}) => san).join(" ");
        found.push([sources[0].file, diagram?.fen ?? moves]);
    }
    return found;
}"""


class Run(NamedTuple):
    findings: Counter[tuple[str, str]]
    seconds: float
    cpu_seconds: float


class Silent(http.server.SimpleHTTPRequestHandler):
    def log_message(self, format: str, *values: Any) -> None:
        pass


def run_command(files: list[Path]) -> Run:
    call = [BINARY, "--jobs", "1", "--quiet", "--format", "json", *(file.name for file in files)]
    start = time.monotonic()
    lines = subprocess.run(call, cwd=files[0].parent, capture_output=True).stdout.splitlines()
    seconds, usage = time.monotonic() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    findings = Counter(
        (own["sources"][0]["file"], own.get("fen") or " ".join(ply["san"] for ply in own["moves"]))
        for own in map(json.loads, lines)
        if own["type"] != "error"
    )
    return Run(findings, seconds, usage.ru_utime + usage.ru_stime)


def cpu_seconds(browser: Browser) -> float:
    """Of all its processes, so that drawing the page and storing the files count too."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return float(sum(process["cpuTime"] for process in processes))


def run_app(address: str, files: list[Path]) -> Run:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        # Without a graphics card, a moving progress bar is drawn by the processor.
        page = browser.new_page(reduced_motion="reduce")
        page.add_init_script(ONE_WORKER)
        page.goto(address)
        page.wait_for_selector("[data-offline=ready]")
        start, cpu_start = time.monotonic(), cpu_seconds(browser)
        page.set_input_files("#files", files)
        page.wait_for_selector("#toast:not(:empty)", timeout=0)
        seconds, cpu = time.monotonic() - start, cpu_seconds(browser) - cpu_start
        return Run(Counter(map(tuple, page.evaluate(FINDINGS))), seconds, cpu)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("app", type=Path, help="what web/build has written")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=int, default=5, help="take every so many files")
    options = parser.parse_args()
    server = http.server.ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(Silent, directory=options.app)
    )
    threading.Thread(target=server.serve_forever, daemon=True).start()

    chosen = sorted(file for file in options.folder.rglob("*") if file.is_file())[:: options.every]
    with tempfile.TemporaryDirectory() as folder:
        # A file input gives no folders, so the names must differ by themselves.
        files = [Path(folder, f"{at:04}-{file.name}") for at, file in enumerate(chosen)]
        for file, copy in zip(chosen, files, strict=True):
            shutil.copy(file, copy)
        command = run_command(files)
        app = run_app(f"http://127.0.0.1:{server.server_port}/", files)

    for name, _ in (command.findings - app.findings) + (app.findings - command.findings):
        print(f"differs: {name}")
    same, total = (command.findings & app.findings).total(), command.findings.total()
    print(f"{len(files)} files; the app has {app.findings.total()} findings, the command {total}")
    print(f"the same: {same} ({100 * same / total:.1f}%)")
    for name, own, other in [
        ("elapsed", app.seconds, command.seconds),
        ("CPU", app.cpu_seconds, command.cpu_seconds),
    ]:
        print(f"{name}: the app {own:.1f} s, the command {other:.1f} s: {own / other:.2f} times")


if __name__ == "__main__":
    main()
