"""Scores a folder of labelled diagrams by kind, as they are or with their colours inverted.

`python -m datasets.diagrams` writes such a folder. `--inverted` needs Pillow.
"""

import argparse
import re
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from runner import Json, labels, scan


def squares(fen: str) -> str:
    return re.sub(r"\d", lambda run: "." * int(run[0]), fen.split()[0]).replace("/", "")


def tally(label: Json, found: list[Json]) -> Counter[str]:
    """Counts one picture. A board is exact whichever way up it was taken to be."""
    truths = [squares(board["placement"]) for board in label["boards"]]
    count = Counter(boards=len(truths), false=max(0, len(found) - len(truths)))
    for diagram in found[: len(truths)]:
        read = squares(diagram["fen"])
        exact, sure = read in truths or read[::-1] in truths, diagram["status"] == "sure"
        count.update(exact=int(exact), silent=int(sure and not exact), flagged=int(not sure))
    return count


def inverted_copy(file: Path, folder: Path) -> Path:
    from PIL import Image, ImageOps

    copy = Path(tempfile.mkdtemp(dir=folder), f"{file.stem}.bmp")
    ImageOps.invert(ImageOps.exif_transpose(Image.open(file)).convert("RGB")).save(copy)
    return copy


def report(counts: dict[str, Counter[str]]) -> None:
    print("| kind | boards | exact | silent | flagged | false |\n|---|---|---|---|---|---|")
    for kind, count in {**counts, "all": sum(counts.values(), Counter[str]())}.items():
        shares = (
            f"{100 * count[name] / count['boards']:.1f}" if count["boards"] else ""
            for name in ("exact", "silent", "flagged")
        )
        print("|", " | ".join([kind, str(count["boards"]), *shares, str(count["false"])]), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", help="one kind")
    parser.add_argument("--inverted", action="store_true")
    options = parser.parse_args()
    chosen = [label for label in labels(options.folder) if options.only in (None, label["kind"])]
    with tempfile.TemporaryDirectory() as scratch:
        files = [options.folder / label["file"] for label in chosen]
        if options.inverted:
            files = [inverted_copy(file, Path(scratch)) for file in files]
        findings = scan("diagram", *files).findings
    found: dict[str, list[Json]] = defaultdict(list)
    for finding in findings:
        if finding["type"] == "diagram":
            found[finding["sources"][0]["file"]].append(finding)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for label, file in zip(chosen, files, strict=True):
        counts[label["kind"]] += tally(label, found[str(file)])
    report(counts)


if __name__ == "__main__":
    main()
