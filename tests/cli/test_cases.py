"""Verdicts on the commands in tests/cases. None of them is executed."""

import re

import pytest

from support.cases import CASES, incidents, tiers


@pytest.mark.parametrize("trusted", [False, True])
def test_incidents(space, trusted):
    if trusted:
        space.trust()
    cases = incidents()
    found = tiers(space, [case["command"] for case in cases])
    assert [case["command"] for case, tier in zip(cases, found) if (tier == "L1") != (case["expect"] == "run")] == []


@pytest.mark.parametrize("mark", ["", "T"], ids=["untrusted", "trusted"])
def test_shell_semantics(space, mark):
    if mark:
        space.trust()
    cases = re.findall(rf"^{mark}(L\d) (.*)$", (CASES / "shell.txt").read_text(), re.MULTILINE)
    found = tiers(space, [command.replace("⏎", "\n") for _, command in cases])
    wrong = [f"{tier}, not {wanted}: {command}" for (wanted, command), tier in zip(cases, found) if tier != wanted]
    assert cases and not wrong, "\n".join(wrong)
