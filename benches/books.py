"""Scores generated books: their main lines, their variations and their players.

`python -m datasets.books` and `python -m datasets.documents` write such folders.
"""

import argparse
import sys
from collections import Counter, defaultdict
from pathlib import Path

from runner import Json, labels, scan

NOTHING: Json = {"moves": [], "tags": {}}


def shared_start(truth: list[str], plies: list[Json]) -> int:
    same = [a == b["san"] for a, b in zip(truth, plies, strict=False)]
    return [*same, False].index(False)


def compare(game: Json, found: Json) -> Counter[str]:
    plies = found["moves"]
    count = Counter(main=len(game["moves"]))
    for truth, ply in zip(game["moves"], plies, strict=False):
        if truth == ply["san"]:
            count["main right"] += 1
        elif ply["status"] == "sure":
            count["silent"] += 1
    for at, moves in game["variations"]:
        lines = plies[at].get("variations", []) if at < len(plies) else []
        count["side"] += len(moves)
        count["side right"] += max((shared_start(moves, own["moves"]) for own in lines), default=0)
    for tag, name in game.get("tags", {}).items():
        count["names"] += 1
        count["names right"] += found["tags"].get(tag) == name
    return count


def percent(count: Counter[str], part: str) -> float:
    return 100 * count[f"{part} right"] / count[part]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", help="one kind: digital or scan")
    parser.add_argument("--main", type=float, default=0, help="fail below this share of main lines")
    parser.add_argument("--side", type=float, default=0, help="fail below this share of variations")
    options = parser.parse_args()
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for label in labels(options.folder):
        if options.only not in (None, label["kind"]):
            continue
        findings = scan("book", options.folder / label["file"]).findings
        read = [found for found in findings if found["type"] == "game"] or [NOTHING]
        for game in label["games"]:
            best = max((compare(game, found) for found in read), key=lambda own: own["main right"])
            counts[label["file"]].update(best)
            totals[f"all {label['kind']}"].update(best)
    print("| book | main line | variations | names | silent plies |\n|---|---|---|---|---|")
    for name, count in (counts | totals).items():
        parts = ("main", "side", "names")
        shares = [f"{percent(count, part):.1f}" if count[part] else "" for part in parts]
        print("|", " | ".join([name, *shares, str(count["silent"])]), "|")
    total = sum(totals.values(), Counter[str]())
    return int(percent(total, "main") < options.main or percent(total, "side") < options.side)


if __name__ == "__main__":
    sys.exit(main())
