"""Measures routing and grouping on a labelled set, shuffled into one folder under random names.

It fails if under 98% of files reach the right reader, under 95% of games get exactly their own
pages, or any two games are merged.
"""

import argparse
import random
import shutil
import sqlite3
import sys
import tempfile
from pathlib import Path

from runner import labels, scan

READERS = {
    "diagrams": "diagram",
    "sheet": "sheet",
    "print": "book",
    "games": "text",
    "nothing": "none",
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real", type=Path, help="a folder with diagrams, sheets, pages and text")
    parser.add_argument("--every", type=int, default=1, help="take every Nth diagram file")
    options = parser.parse_args()
    real = options.real
    games = [
        {real / "sheets" / page for copy in label["copies"] for page in copy}
        for label in labels(real / "sheets")
    ]
    wanted = dict.fromkeys(set().union(*games), "sheet")
    for label in labels(real / "diagrams")[:: options.every]:
        wanted[real / "diagrams" / label["file"]] = "diagram" if label["boards"] else "none"
    for folder, reader in (("pages", "book"), ("text", "text")):
        wanted |= {real / folder / label["file"]: reader for label in labels(real / folder)}

    with tempfile.TemporaryDirectory() as scratch:
        mixed, store, origins = Path(scratch, "mixed"), Path(scratch, "store.db"), {}
        mixed.mkdir()
        for number, file in zip(
            random.Random(0).sample(range(10**6), len(wanted)), sorted(wanted), strict=True
        ):
            origins[str(shutil.copy(file, mixed / f"{number}{file.suffix}"))] = file
        found = scan(mixed, "--store", store).findings
        query = "SELECT name, key FROM pages JOIN files ON hash = file, json_each(seen)"
        routed = {
            origins[name]: READERS[kind] for name, kind in sqlite3.connect(store).execute(query)
        }

    # The book reader reads diagrams too, so a page with no game on it is judged by what came out.
    kinds: dict[Path, set[str]] = {file: set() for file in wanted}
    groups = [{origins[source["file"]] for source in finding["sources"]} for finding in found]
    for finding, group in zip(found, groups, strict=True):
        for file in group:
            kinds[file].add(finding["type"])
    # A book's page of diagrams may also print their solutions, and then rightly gives games.
    for file in wanted:
        if file.parent.name == "page" and routed.get(file) == "book" and kinds[file]:
            routed[file] = "diagram"
        if routed.get(file, "book") == "book" and "game" not in kinds[file]:
            routed[file] = "diagram" if kinds[file] else "none"
    astray = [file for file in wanted if routed.get(file, wanted[file]) != wanted[file]]
    broken = [game for game in games if game not in groups]
    merged = [group for group in groups if sum(bool(game & group) for game in games) > 1]
    for file in astray:
        print(f"{file.relative_to(real)}: read as {routed[file]}")
    for pages in broken + merged:
        print("badly grouped:", *sorted(page.name for page in pages))
    right, whole = 100 - 100 * len(astray) / len(wanted), 100 - 100 * len(broken) / len(games)
    print(f"{len(wanted)} files, {right:.1f}% to the right reader")
    print(f"{len(games)} games, {whole:.1f}% with exactly their own pages, {len(merged)} merged")
    return int(right < 98 or whole < 95 or bool(merged))


if __name__ == "__main__":
    sys.exit(main())
