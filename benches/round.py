"""Measures how many games of a round from `datasets.rounds` get their pairing."""

import argparse
import csv
import json
import sys
from pathlib import Path

from runner import scan


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--paired", type=float, default=0, help="the floor, in percent")
    options = parser.parse_args()
    boards = json.loads((options.folder / "boards.json").read_text())
    pairings = options.folder / "pairings.csv"
    rows = csv.DictReader(pairings.read_text("utf-8").splitlines())
    board_of = {(row["White"], row["Black"]): int(row["Board"]) for row in rows}

    paired = set()
    sure = wrong = silent = 0
    findings = scan("sheet", options.folder / "photos", "--players", pairings).findings
    for game in (finding for finding in findings if finding["type"] == "game"):
        given = board_of.get((game["tags"].get("White"), game["tags"].get("Black")))
        true = {boards[Path(source["file"]).name] for source in game["sources"]}
        is_sure = all(reason["code"] != "unclear_pairing" for reason in game.get("reasons", []))
        if true == {given}:
            paired.add(given)
            sure += is_sure
        elif given:
            wrong += 1
            silent += is_sure
    share = 100 * len(paired) / len(board_of)
    print(f"{len(findings)} findings for {len(board_of)} boards, of which {share:.1f}% are paired")
    print(f"{sure} sure pairings are right; {wrong} pairings are wrong, {silent} of them sure")
    if share < options.paired or silent:
        sys.exit("The round falls short.")


if __name__ == "__main__":
    main()
