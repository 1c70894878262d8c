"""File names with newlines, leading dashes, escape codes and invalid UTF-8."""

import json
import os
import subprocess

import pytest

from support.gate import hold, outcome, state
from support.hooks import HOSTS, Conversation
from support.terminal import approve
from support.workspace import HEED

# Each name, and how a person reads it.
NAMES = {
    b"two\nFORGED lines": "two\\nFORGED lines",
    b"-rf": "-rf",
    b"\x1b[2Jclear\r": "\\x1b[2Jclear\\r",
    b"bad\xff\xfe": "bad\\xff\\xfe",
    b"bad\xfe\xff": "bad\\xfe\\xff",
    "back\u202ewards\u009b".encode(): "back\\u202ewards\\u009b",
    b'"quoted" *\\': '"quoted" *\\',
    "caf\u00e9".encode(): "caf\u00e9",
}


def fill(folder):
    folder.mkdir()
    for number, name in enumerate(NAMES):
        (folder / os.fsdecode(name)).write_text(f"only copy {number}\n")


def quoted(name):
    return "$'" + "".join(f"\\x{byte:02x}" for byte in name) + "'"


def assert_safe(output):
    text = output.decode() if isinstance(output, bytes) else output
    assert not set(text) & set("\x1b\r\u202e\u009b") and "\nFORGED" not in text, text


def raw(space, *arguments, cwd=None):
    done = subprocess.run([HEED, *arguments], cwd=cwd or space.project, env=space.env, capture_output=True,
                          stdin=subprocess.DEVNULL, start_new_session=True)
    return done.stdout + done.stderr


@pytest.mark.parametrize("command", [
    "rm -rf odd", "rm odd/*", "cd odd && rm -- *", "find odd -type f -delete", "git clean -fd odd",
    "find odd -type f -print0 | xargs -0 rm", 'for f in odd/*; do rm "$f"; done'])
def test_each_name_counts_once(space, command):
    fill(space.project / "odd")
    danger = space.check(command)["danger"]
    assert (danger["affected_resource_count"], danger["unrecoverable_count"]) == (len(NAMES), len(NAMES))


def test_git_is_asked_about_the_exact_name(space):
    fill(space.project / "odd")
    space.git("add", "odd")
    assert space.check("rm -rf odd")["tier"] == "L1"
    for changed, name in enumerate(NAMES, 1):
        (space.project / "odd" / os.fsdecode(name)).write_text("changed, and held nowhere\n")
        for command in ("rm -rf odd", "git checkout -- odd"):
            assert space.check(command)["danger"]["unrecoverable_count"] == changed, name


def test_a_name_that_a_glob_turns_into_a_flag(space):
    space.write("notes/-rf", "")
    space.write("notes/deep/only.txt", "only copy")
    assert "notes/deep/only.txt" in json.dumps(space.check("cd notes && rm *")["operations"])


def test_an_approval_tells_apart_names_that_are_not_utf8(space):
    fill(space.project / "odd")
    token = hold(space, command="rm -rf odd")
    approve(space, token)
    (space.project / "odd" / os.fsdecode(b"bad\xff\xfe")).rename(space.project / "odd" / os.fsdecode(b"bad\xff\xff"))
    assert outcome(space, f"--confirm={token}", command="rm -rf odd") == (76, "plan_changed")


@pytest.mark.parametrize("name, shown", NAMES.items(), ids=range(len(NAMES)))
def test_a_name_is_shown_safely_everywhere(space, name, shown):
    fill(space.project / "odd")
    words = ["--", "rm", b"odd/" + name]
    report = json.loads(raw(space, "run", "--json", *words).decode())
    assert shown in report["question"] and report["danger"]["unrecoverable_count"] == 1
    assert_safe(report["question"])
    assert shown in approve(space, report["confirm_token"])
    for arguments in (["check", *words], ["check", "-c", "rm -r odd"], ["run", *words], ["pending"], ["log"],
                      ["pending", "--json"], ["log", "--json"], ["log", "--stats"]):
        assert_safe(raw(space, *arguments))
    for host in HOSTS:
        answer = Conversation(space, host).shell("rm " + quoted(b"odd/" + name))
        assert answer.decision in ("deny", "ask") and shown in answer.reason
        assert_safe(answer.reason + answer.errors)
    log = (state(space) / "audit.jsonl").read_bytes()
    assert_safe(log)
    assert [json.loads(line)["sequence"] for line in log.splitlines()] == list(range(1, 4 + len(HOSTS)))
    assert space.heed("log", "--verify").returncode == 0


def test_a_workspace_with_such_a_name(space):
    odd = space.home / os.fsdecode(b"-a\nFORGED\x1b[2J\xff")
    space.env["NO_COLOR"] = "1"
    space.project = space.project.rename(odd)
    for arguments in (["check", "--", "rm", "-r", "data"], ["run", "--", "rm", "-r", "data"], ["pending"], ["log"]):
        assert_safe(raw(space, *arguments))
    assert space.check("rm -r src")["danger"]["unrecoverable_count"] == 1
    token = hold(space, command="rm -r data")
    assert_safe(approve(space, token))
    assert outcome(space, f"--confirm={token}", command="rm -r data") == (0, None)
    assert not (odd / "data").exists()
