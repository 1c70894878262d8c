"""Past a limit, heed asks, names the limit, and stays within its memory. bench/bench_limits.py has the times."""

import json
import os

from cases.bombs import bombs
from support.workspace import HEED


def check_within_256_mb(space, command):
    done = space.run("prlimit", f"--as={256 << 20}", HEED, "check", "--json", "-c", "-", stdin=command)
    assert done.returncode == 75, (command[:80], done.returncode, done.stderr)
    return json.loads(done.stdout)


def test_each_limit_is_named(space):
    for name, (command, limit) in bombs(space.project).items():
        danger = check_within_256_mb(space, command)["danger"]
        assert danger["level"] == "unknown" and limit in danger["description"], (name, danger)


def test_the_nesting_limit_leaves_room_below_it(pristine):
    assert pristine.check("( " * 90 + "ls" + " )" * 90)["tier"] == "L1"
    assert pristine.check("echo " + "$(echo " * 45 + ")" * 45)["tier"] == "L1"


def test_a_fifo_is_never_opened_for_long(space):
    for name in ["pipe.sh", "GNUmakefile", ".env.local"]:
        os.mkfifo(space.project / name)
    for command in ["sh pipe.sh", "./pipe.sh", ". ./pipe.sh", "make", "grep -r x .", "rm $(cat pipe.sh)", "rm pipe.sh"]:
        assert space.check(command)["tier"] == "L2", command


def test_a_hook_answers_though_git_hangs(space):
    space.write(space.home / "bin/git", "#!/bin/sh\nexec sleep 60\n").chmod(0o755)
    call = {"session_id": "s", "cwd": str(space.project), "hook_event_name": "PreToolUse", "tool_name": "Bash",
            "tool_input": {"command": "rm README.md"}}
    done = space.heed("hook", "codex", stdin=json.dumps(call), env={"PATH": f"{space.home}/bin:/usr/bin"}, timeout=30)
    assert json.loads(done.stdout)["hookSpecificOutput"]["permissionDecision"] == "deny"
