"""The commands of tests/cases, and heed's verdicts on many commands at once."""

import json

from support.workspace import ROOT, read_report

CASES = ROOT / "tests/cases"


def incidents():
    return [json.loads(line) for line in (CASES / "incidents.jsonl").read_text().splitlines()]


def tiers(space, commands):
    lines = [json.dumps({"command": command, "cwd": str(space.project)}) for command in commands]
    reports = space.heed("check", "--batch", stdin="\n".join(lines), timeout=300).stdout.splitlines()
    assert len(reports) == len(commands)
    return [read_report(report)["tier"] for report in reports]
