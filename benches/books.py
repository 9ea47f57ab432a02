"""Measures main lines and variations on the books that `datasets.books` generates.

It fails if under 97% of main-line plies are right, or under 90% of variation plies hang at the
right move.
"""

import argparse
import sys
from collections import Counter, defaultdict
from pathlib import Path

from runner import Json, labels, scan


def shared_start(truth: list[str], plies: list[Json]) -> int:
    same = [a == b["san"] for a, b in zip(truth, plies, strict=False)]
    return [*same, False].index(False)


def compare(game: Json, plies: list[Json]) -> Counter[str]:
    count = Counter(main=len(game["moves"]))
    count["main right"] = sum(a == b["san"] for a, b in zip(game["moves"], plies, strict=False))
    for at, moves in game["variations"]:
        lines = plies[at].get("variations", []) if at < len(plies) else []
        count["side"] += len(moves)
        count["side right"] += max(
            (shared_start(moves, line["moves"]) for line in lines), default=0
        )
    return count


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("generated", type=Path)
    folder = parser.parse_args().generated / "pages"
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for label in labels(folder):
        read = [
            found["moves"]
            for found in scan("book", folder / label["file"]).findings
            if found["type"] == "game"
        ]
        for game in label["games"]:
            best = max(
                (compare(game, plies) for plies in read or [list[Json]()]),
                key=lambda count: count["main right"],
            )
            counts[label["file"]].update(best)
    total = counts["all"] = sum(counts.values(), Counter[str]())
    for name, count in counts.items():
        main_line, side = (100 * count[f"{part} right"] / count[part] for part in ("main", "side"))
        print(f"{name:20} main line {main_line:6.2f}   variations {side:6.2f}")
    return int(
        total["main right"] < 0.97 * total["main"] or total["side right"] < 0.9 * total["side"]
    )


if __name__ == "__main__":
    sys.exit(main())
