"""Copies labelled diagrams with their colours inverted, as a dark-mode reader shows them."""

import argparse
import json
from pathlib import Path

from PIL import Image, ImageOps


def inverted(file: Path) -> Image.Image:
    """The negative of a picture as it looks upright and on white paper."""
    with Image.open(file) as opened:
        picture = ImageOps.exif_transpose(opened).convert("RGBA")
    paper = Image.new("RGBA", picture.size, "white")
    return ImageOps.invert(Image.alpha_composite(paper, picture).convert("RGB"))


def write(source: Path, folder: Path, kind: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    labels = map(json.loads, (source / "labels.jsonl").read_text("utf-8").splitlines())
    lines = []
    for label in labels:
        if label["kind"] == kind:
            name = f"{label['file'].replace('/', '-')}.png"
            inverted(source / label["file"]).save(folder / name, compress_level=1)
            lines.append(json.dumps(label | {"file": name}) + "\n")
    (folder / "labels.jsonl").write_text("".join(lines), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="a folder with `diagrams/labels.jsonl`")
    parser.add_argument("folder", type=Path, help="the copies go to its subfolder `diagrams`")
    parser.add_argument("--kind", default="book", help="the kind of label to copy")
    options = parser.parse_args()
    source = options.source / "diagrams"
    if not (source / "labels.jsonl").is_file():
        parser.error(f"there is no {source / 'labels.jsonl'}")
    write(source, options.folder / "diagrams", options.kind)


if __name__ == "__main__":
    main()
