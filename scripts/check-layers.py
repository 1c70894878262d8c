"""Checks that includes only point down the layers, as the table in docs/architecture.md gives them."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SYSTEM_HEADERS = re.compile(r"<((?:sys|linux)/\w+|unistd|fcntl|dirent|poll|spawn|termios)\.h>")


def read_layers() -> dict[str, set[str]]:
    """What each folder may include. A row can only name rows above it, so there is no cycle."""
    layers: dict[str, set[str]] = {}
    table = (ROOT / "docs/architecture.md").read_text()
    for folder, uses in re.findall(r"^\| `(?:src/)?(\w+)/?` \|.*\|(.*)\|$", table, re.MULTILINE):
        layers[folder] = {folder, "base"}.union(*(layers[used] for used in re.findall(r"\w+", uses)))
    return layers


def faults(folder: Path, layers: dict[str, set[str]]) -> Iterator[str]:
    if folder.name not in layers:
        yield f"{folder.relative_to(ROOT)} is not in docs/architecture.md"
        return
    for source in sorted(folder.rglob("*.[ch]pp")):
        for number, line in enumerate(source.read_text().splitlines(), 1):
            where = f"{source.relative_to(ROOT)}:{number}"
            used = re.match(r'#include "(\w+)/', line)
            if used and used[1] in layers and used[1] not in layers[folder.name]:
                yield f"{where}: {folder.name} may not use {used[1]}"
            if folder.parent.name == "src" and folder.name != "os" and SYSTEM_HEADERS.search(line):
                yield f"{where}: system calls belong in src/os"


def main() -> int:
    layers = read_layers()
    folders = [*sorted((ROOT / "src").iterdir()), ROOT / "sdk", ROOT / "server"]
    found = [fault for folder in folders for fault in faults(folder, layers)]
    print("\n".join(found) or "layers: clean")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
