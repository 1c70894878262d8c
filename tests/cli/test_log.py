"""The audit log: what it records, and that it shows tampering."""

import json
import subprocess

import pytest

from support.gate import declare_widgets, hold, marks, outcome, records, run, state, verify
from support.terminal import Terminal, approve
from support.workspace import HEED


@pytest.fixture
def log(space):
    """The log's path, once it holds four records."""
    for number in range(4):
        space.heed("run", "--", "echo", f"word{number}")
    return state(space) / "audit.jsonl"


def test_no_log_yet(space):
    assert records(space) == [] and verify(space)["intact"]
    assert not state(space).exists()


def test_filters(space, log):
    token = hold(space, cwd=space.project / "src")

    def sequences(*filters):
        return [record["sequence"] for record in records(space, *filters)]

    assert sequences() == sequences("--since", "1h") == [1, 2, 3, 4, 5]
    assert sequences("--since", "2999-01-01") == []
    assert sequences("--grep", "word1") == [2]
    assert sequences("--tier", "L1", "--limit", "2") == [3, 4]
    assert sequences("--event", "held") == sequences("--request", token) == sequences("--directory", "src") == [5]
    assert "echo word2" in space.heed("log").stdout.splitlines()[2]
    assert token not in log.read_text()


@pytest.mark.parametrize("tamper", [
    lambda lines: [lines[0], lines[1].replace("word1", "other"), *lines[2:]],
    lambda lines: [*lines[:3], lines[3].replace("word3", "other")],
    lambda lines: [*lines[:3], lines[3][:40] + "\n"],
    lambda lines: lines[1:],
    lambda lines: lines[:1] + lines[2:],
    lambda lines: lines[:3],
    lambda lines: [],
    lambda lines: [lines[0], lines[2], lines[1], lines[3]],
    lambda lines: lines + lines[3:],
    lambda lines: lines[:2] + ["a note\n"] + lines[2:],
], ids="edit edit-last spoil-last drop-first drop drop-last drop-all swap repeat insert".split())
def test_tampering_shows_even_after_more_records(space, log, tamper):
    assert verify(space)["records"] == 4
    log.write_text("".join(tamper(log.read_text().splitlines(keepends=True))))
    assert not verify(space)["intact"]
    assert space.heed("run", "--", "true").returncode == 0
    assert not verify(space)["intact"]


@pytest.mark.parametrize("tear, whole", [(lambda text: text + '{"format_ver', 4), (lambda text: text[:-30], 3),
                                         (lambda text: text[:-1], 4)])
def test_a_torn_last_line_is_no_fault(space, log, tear, whole):
    log.write_text(tear(log.read_text()))
    assert verify(space)["intact"]
    assert space.heed("run", "--", "true").returncode == 0
    assert verify(space)["intact"] and len(records(space)) == whole + 1


def test_a_writer_that_died_before_noting_its_record(space, log):
    head = state(space) / "chain-head"
    earlier = head.read_bytes()
    space.heed("run", "--", "true")
    head.write_bytes(earlier)
    space.heed("run", "--", "true")
    assert (verify(space)["intact"], verify(space)["records"]) == (True, 6)


def test_many_writers_at_once(space):
    writers = [subprocess.Popen([HEED, "run", "-c", "-"], cwd=space.project, env=space.env, stdin=subprocess.PIPE)
               for _ in range(64)]
    for number, writer in enumerate(writers):
        writer.stdin.write(f"true {number}".encode())
        writer.stdin.close()
    assert [writer.wait(60) for writer in writers] == [0] * 64
    assert len({record["command"] for record in records(space)}) == 64 and verify(space)["intact"]


def test_nothing_runs_or_is_spent_without_a_record(space, log):
    approved, waiting = hold(space), hold(space)
    approve(space, approved)
    aside = log.rename(log.with_name("aside"))
    log.mkdir()
    status, report = run(space, command="touch new")
    assert status == 70 and str(state(space)) in report["error"]["hint"]
    assert outcome(space, f"--confirm={approved}") == (70, "internal")
    assert Terminal(space, HEED, "approve", waiting).type("confirm").finish() == 70
    assert marks(space) == 0 and not (space.project / "new").exists()

    log.rmdir()
    aside.rename(log)
    assert outcome(space, f"--confirm={waiting}") == (75, "confirmation_required")
    assert outcome(space, f"--confirm={approved}") == (0, None)


def test_a_newer_log_is_refused_and_left_alone(space, log):
    head = state(space) / "chain-head"
    head.write_text("2" + head.read_text()[1:])
    before = log.read_bytes(), head.read_bytes()
    assert outcome(space, command="true") == (78, "bad_config")
    assert space.heed("log").returncode == 78
    assert (log.read_bytes(), head.read_bytes()) == before


def test_stats_name_what_would_settle_each_interruption(space, log):
    declare_widgets(space)
    space.write("tool.py", "print(1)\n")
    for command in ["python3 tool.py"] * 2 + ["widgets rename"] * 4 + ["mystery --fast"] * 3 + ["widgets delete"]:
        hold(space, command=command)
    stats = json.loads(space.heed("log", "--stats", "--json").stdout)
    assert (stats["commands"], stats["interrupted"]) == (14, 10)
    assert [(cause["count"], cause["remedy"]) for cause in stats["causes"]] == [
        (4, "rule"), (3, "declaration"), (2, "trust"), (1, "none")]
    assert "tools/mystery.toml" in space.heed("log", "--stats").stdout

    space.configure(stats["causes"][0]["suggestion"].split("\n", 1)[1])
    assert [space.check(f"widgets {verb}")["tier"] for verb in ["rename", "delete"]] == ["L1", "L2"]
