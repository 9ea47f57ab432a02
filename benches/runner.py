"""Runs the release binary for the benches that measure it from outside."""

import json
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]
BINARY = os.environ.get("SCANMATE", str(Path(__file__).parent.parent / "target/release/scanmate"))


@dataclass
class Run:
    findings: list[Json]
    seconds: float
    cpu_seconds: float
    mebibytes: float


def scan(*arguments: str | Path) -> Run:
    with tempfile.TemporaryFile() as output:
        began = time.perf_counter()
        child = subprocess.Popen([BINARY, *arguments, "-q", "--format", "json"], stdout=output)
        _, _, used = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - began
        output.seek(0)
        findings = [json.loads(line) for line in output]
    return Run(findings, seconds, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)


def labels(folder: Path) -> list[Json]:
    return [json.loads(line) for line in (folder / "labels.jsonl").read_text("utf-8").splitlines()]
