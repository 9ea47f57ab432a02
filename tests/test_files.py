"""Files as other programs write them, and the networks as ONNX Runtime runs them."""

import json
import os
import struct
import subprocess
import zipfile
import zlib
from pathlib import Path

import onnxruntime
import pytest
from PIL import Image, TiffImagePlugin

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests/fixtures"
BINARY = os.environ.get("SCANMATE", ROOT / "target/release/scanmate")
PLACEMENT = "3rkb1r/p2nqppp/5n2/1B2p1B1/4P3/1Q6/PPP2PPP/2KR3R"


def scan(*arguments, **environment):
    call = [BINARY, "--format", "json", *arguments]
    done = subprocess.run(call, capture_output=True, env=os.environ | environment)
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize(
    ("mode", "options"),
    [
        ("YCbCr", {"compression": "jpeg"}),
        ("LA", {}),
        ("P", {}),
        ("1", {"compression": "group3"}),
        ("1", {"compression": "group3", "tiffinfo": {292: 1}}),
        ("1", {"compression": "tiff_ccitt"}),
        ("1", {"compression": "group4", "tiffinfo": {266: 2}}),
    ],
)
def test_kinds_of_tiff(tmp_path, mode, options):
    large = Image.open(FIXTURES / "diagram.png").convert("RGB").resize((1400, 1400))
    large.convert(mode).save(tmp_path / "a.tif", **options)
    assert scan(tmp_path / "a.tif")[0]["fen"].startswith(PLACEMENT)


def test_a_coarse_fax_is_read(tmp_path: Path) -> None:
    squashed = Image.open(FIXTURES / "diagram.png").convert("L").resize((1632, 784))
    squashed.convert("1").save(tmp_path / "a.tif", compression="group3", dpi=(204, 98))
    assert scan(tmp_path / "a.tif")[0]["fen"].startswith(PLACEMENT)


def test_the_preview_in_a_tiff_is_no_page(tmp_path: Path) -> None:
    picture = Image.open(FIXTURES / "diagram.png").convert("RGB")
    with TiffImagePlugin.AppendingTiffWriter(tmp_path / "a.tif", new=True) as tiff:
        for subfile_type, page in enumerate([picture.resize((900, 900)), picture]):
            page.save(tiff, "TIFF", tiffinfo={254: subfile_type})
            tiff.newFrame()
    assert [found["fen"].split()[0] for found in scan(tmp_path / "a.tif")] == [PLACEMENT]


def test_jpeg_2000(tmp_path: Path) -> None:
    Image.open(FIXTURES / "diagram.png").convert("RGB").save(tmp_path / "a.jp2")
    assert scan(tmp_path)[0]["fen"].startswith(PLACEMENT)


def test_exif_after_the_pixels_of_a_png(tmp_path):
    file, exif = tmp_path / "a.png", Image.Exif()
    exif[0x112] = 2
    Image.open(FIXTURES / "diagram.png").transpose(Image.Transpose.FLIP_LEFT_RIGHT).save(file)
    chunk, png = b"eXIf" + exif.tobytes()[6:], file.read_bytes()
    chunk = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    file.write_bytes(png[:-12] + chunk + png[-12:])
    assert scan(file)[0]["fen"].startswith(PLACEMENT)


def test_names_in_an_archive_from_windows(tmp_path):
    file = tmp_path / "a.zip"
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("M#ller.txt", "1. e4 e5")
    file.write_bytes(file.read_bytes().replace(b"M#ller", "Müller".encode("cp437")))
    assert scan(file)[0]["sources"][0]["file"].endswith("/Müller.txt")


def test_onnx_runtime_reads_as_the_built_in_engine_does():
    library = next(Path(onnxruntime.__file__).parent.glob("capi/libonnxruntime.*"))
    files = [FIXTURES / name for name in ("diagram.png", "sheet.jpg", "book.png", "puzzles.tif")]
    ours, theirs = scan(*files), scan(*files, SCANMATE_ORT=str(library))
    assert len(ours) == 5
    for own, other in zip(ours, theirs, strict=True):
        for a, b in zip(own.get("moves", [own]), other.get("moves", [other]), strict=True):
            assert (a.get("san"), a.get("fen")) == (b.get("san"), b.get("fen"))
            assert a["confidence"] == pytest.approx(b["confidence"], abs=0.01)
    assert "cannot be loaded" in scan(files[0], SCANMATE_ORT="/nowhere.so")[0]["message"]
