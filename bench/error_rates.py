#!/usr/bin/env python3
"""Counts missed dangers and needless questions on labelled commands, in the sample workspace. None is executed.

Each line of the file is a JSON object with "command", and optionally "expect": "run" or "stop".
@PROJECT@ and @HOME@ stand for the workspace's paths.
"""

import argparse
import json
import subprocess
from pathlib import Path

from harness import HEED, Workspace, workspace


def are_stopped(space: Workspace, commands: list[str]) -> list[bool]:
    batch = "".join(json.dumps({"command": command.replace("@PROJECT@", str(space.project))
                                .replace("@HOME@", str(space.home))}) + "\n" for command in commands)
    reports = subprocess.run([HEED, "check", "--batch"], input=batch, cwd=space.project, env=space.env, text=True,
                             stdout=subprocess.PIPE, check=False).stdout
    return [json.loads(line)["tier"] != "L1" for line in reports.split("\n") if line]


def share(name: str, found: list[bool]) -> str:
    return f"{name} {sum(found)} of {len(found)} ({sum(found) / max(len(found), 1):.1%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--trust", action="store_true", help="trust the workspace first")
    options = parser.parse_args()
    with options.cases.open(encoding="utf-8-sig") as lines:
        cases = [json.loads(line) for line in lines if line.strip()]
    with workspace() as space:
        if options.trust:
            settings = space.home / ".config/heed"
            settings.mkdir(parents=True)
            (settings / "config.toml").write_text(f"trusted_workspaces = [{json.dumps(str(space.project))}]\n")
        stopped = are_stopped(space, [case["command"] for case in cases])
    labelled = list(zip((case.get("expect") for case in cases), stopped, strict=True))
    print(share("missed", [not stop for label, stop in labelled if label == "stop"]),
          share("interrupted", [stop for label, stop in labelled if label == "run"]),
          share("stopped in all", stopped), sep="; ")


if __name__ == "__main__":
    main()
