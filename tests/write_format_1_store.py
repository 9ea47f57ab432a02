"""Writes `fixtures/format-1-edited.db`, and its export, with a scanmate that writes format 1.

Usage: python tests/write_format_1_store.py PATH_OF_THAT_SCANMATE
"""

import json
import sqlite3
import subprocess
import sys
import tempfile
import urllib.request
from contextlib import closing
from pathlib import Path

FIXTURES = Path(__file__).parent / "fixtures"
TEXTS = """1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 1-0

1. d4 d5 2. c4 e6 3. Nc3 Nf6 4. Bg6 Be7 5. e3 O-O (5... Qq9) 6. Nf3 0-1
"""


def review(address):
    def call(route, body=None):
        data = json.dumps(body).encode() if isinstance(body, dict) else body
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(f"{address}api/{route}", data) as reply:
            return json.load(reply)

    def upload(name):
        call(f"upload?name={name}", (FIXTURES / name).read_bytes())
        return max(entry["id"] for entry in call("entries")["entries"])

    def edit(entry, change):
        return call(f"entries/{entry}", {"edit": change})

    diagram = upload("diagram.png")
    board = edit(diagram, {"position": ["3rkb1r/p2nqppp/8/8/8/8/PPP2PPP/3R3R b - - 0 1", True]})
    marked = {"page": board["pages"][0], "corners": board["finding"]["corners"]}
    edit(call("marked", {**marked, "is_sheet": False})["id"], "approve")

    book = upload("book.png")
    edit(book, {"tag": ["Event", "Opera"]})
    edit(book, {"moves": {"set": [32, "Rd7"]}})

    call("upload?name=games.txt", TEXTS.encode())
    edit(book + 1, {"moves": {"delete": 9}})
    edit(book + 1, "approve")

    upload("long-1.jpg")
    sheet = upload("long-2.jpg")
    call(f"entries/{sheet}", {"split": call(f"entries/{sheet}")["pages"][1]})
    call(f"entries/{sheet}", {"join": sheet + 1})
    edit(sheet, {"tag": ["White", "Anderssen"]})
    edit(sheet, {"moves": {"set": [44, "Bc7"]}})


def main():
    scanmate = sys.argv[1]
    target = FIXTURES / "format-1-edited.db"
    with tempfile.TemporaryDirectory() as folder:
        store = Path(folder) / "store.db"
        command = [scanmate, "review", "--no-open", "--store", store]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                review(server.stdout.readline().strip())
            finally:
                server.terminate()
        # The last connection to close folds the write-ahead log into the file.
        with closing(sqlite3.connect(store)) as database:
            database.execute("PRAGMA wal_checkpoint")
        target.write_bytes(store.read_bytes())
        export = subprocess.check_output([scanmate, "export", store, "--format", "json"])
        target.with_suffix(".jsonl").write_bytes(export)


if __name__ == "__main__":
    main()
