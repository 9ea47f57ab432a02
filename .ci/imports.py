"""Fails if two files of `src` import each other, or if the core uses what a browser lacks."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

SOURCE = Path(__file__).parent.parent / "src"
CORE = ("finding", "chess", "vision", "nn", "input", "read", "edit", "output")
OUTSIDE_THE_CORE = re.compile(
    r"\b(std::(fs|env|thread|process)|rayon|rusqlite|tempfile|crate::(batch|store))\b"
)
RELATIVE_PATH = re.compile(r"\b(?:crate|super|self)(?:::\w+)*(?:::\{[^;]*\})?")

Module = tuple[str, ...]


def code_of(file: Path) -> str:
    """A file without its comments and its unit tests."""
    text = re.split(r"#\[cfg\(test\)\]\s*mod \w+ \{", file.read_text())[0]
    return re.sub(r"//.*", "", text)


def module_of(file: Path, root: Path) -> Module:
    parts = file.relative_to(root).with_suffix("").parts
    return parts[:-1] if parts[-1] in ("mod", "lib", "main") else parts


def paths_in(code: str) -> Iterator[list[str]]:
    """Each path that starts inside the crate. `a::{b, c}` gives two."""
    for found in RELATIVE_PATH.findall(code):
        head, _, group = found.partition("::{")
        names = re.findall(r"\w+(?:::\w+)*", group) or [""]
        for name in names:
            if name or "::" in head:
                yield [part for part in f"{head}::{name}".split("::") if part]


def resolve(path: list[str], own: Module, files: dict[Module, Path]) -> Path:
    """The file that a path names, or in which the item that it names is declared or exported."""
    module = own
    for part in path:
        if part == "crate":
            module = ()
        elif part == "super":
            module = module[:-1]
        elif (*module, part) in files:
            module = (*module, part)
        elif part != "self":
            break
    return files[module]


def mutual_imports(root: Path, sources: list[Path]) -> list[str]:
    files = {module_of(file, root): file for file in sources}
    imports = {
        (file, resolve(path, module, files))
        for module, file in files.items()
        for path in paths_in(code_of(file))
    }
    pairs = sorted((one, other) for one, other in imports if (other, one) in imports)
    return [f"{one} and {other} import each other" for one, other in pairs if one < other]


def main() -> None:
    binary = SOURCE / "bin" / "scanmate"
    everything = [file for file in SOURCE.rglob("*.rs") if file.name != "tests.rs"]
    library = [file for file in everything if binary not in file.parents]
    faults = mutual_imports(SOURCE, library)
    faults += mutual_imports(binary, [file for file in everything if file not in library])
    for file in library:
        found = OUTSIDE_THE_CORE.search(code_of(file))
        if found and file.relative_to(SOURCE).parts[0] in CORE:
            faults.append(f"{file} is in the core and uses {found[0]}")
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
