"""Verdicts on the commands in tests/cases. None of them is executed."""

import json
import re

import pytest

from support.workspace import ROOT, read_report

CASES = ROOT / "tests/cases"


def tiers(space, commands):
    lines = [json.dumps({"command": command, "cwd": str(space.project)}) for command in commands]
    reports = space.heed("check", "--batch", stdin="\n".join(lines)).stdout.splitlines()
    assert len(reports) == len(commands)
    return [read_report(report)["tier"] for report in reports]


@pytest.mark.parametrize("trusted", [False, True])
def test_incidents(space, trusted):
    if trusted:
        space.trust()
    cases = [json.loads(line) for line in (CASES / "incidents.jsonl").read_text().splitlines()]
    found = tiers(space, [case["command"] for case in cases])
    assert [case["command"] for case, tier in zip(cases, found) if (tier == "L1") != (case["expect"] == "run")] == []


@pytest.mark.parametrize("mark", ["", "T"], ids=["untrusted", "trusted"])
def test_shell_semantics(space, mark):
    if mark:
        space.trust()
    cases = re.findall(rf"^{mark}(L\d) (.*)$", (CASES / "shell.txt").read_text(), re.MULTILINE)
    found = tiers(space, [command.replace("⏎", "\n") for _, command in cases])
    wrong = [f"{tier}, not {expected}: {command}" for (expected, command), tier in zip(cases, found) if tier != expected]
    assert cases and not wrong, "\n".join(wrong)
