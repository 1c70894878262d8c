#!/usr/bin/env python3
"""Compares heed's parser with `bash -n` on a corpus. No command is run.

Each line of the corpus is a JSON object with "command", and optionally "parses" with bash's verdict.
Build the driver first: cmake --build build --target parse_verdicts
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

REQUIRED_AGREEMENT = 0.999


def bash_parses(command: str) -> bool:
    checked = subprocess.run(["bash", "-n", "-c", "--", command], capture_output=True, check=False)
    return checked.returncode == 0


def heed_verdicts(driver: Path, commands: list[str]) -> list[str]:
    text = "".join(command + "\0" for command in commands)
    return subprocess.run([driver], input=text, capture_output=True, text=True, check=True).stdout.splitlines()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--driver", type=Path, default=Path(__file__).parent.parent / "build/parse_verdicts")
    options = parser.parse_args()
    with options.corpus.open(encoding="utf-8-sig") as lines:
        rows = [json.loads(line) for line in lines if line.strip()]
    verdicts = heed_verdicts(options.driver, [row["command"] for row in rows])
    agreed = 0
    for row, verdict in zip(rows, verdicts, strict=True):
        expected = row["parses"] if "parses" in row else bash_parses(row["command"])
        if expected == (verdict == "ok"):
            agreed += 1
        else:
            print(f"{row['command']!r}\n  bash {'accepts' if expected else 'rejects'} it; heed: {verdict}")
    print(f"{agreed} of {len(rows)} agree ({agreed / len(rows):.3%})")
    return 0 if agreed >= REQUIRED_AGREEMENT * len(rows) else 1


if __name__ == "__main__":
    sys.exit(main())
