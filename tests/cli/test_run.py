"""`heed run` executes what was assessed, and nothing else."""

import json
import signal
import subprocess

import pytest

from support.gate import hold, marks, run, state
from support.terminal import approve
from support.workspace import HEED

KEY = "ghp_" + "a1B2c3D4e5F6" * 3


@pytest.fixture
def lax(space):
    """A workspace in which heed holds nothing."""
    space.configure('mode = "audit"\n')
    return space


def test_input_output_and_status_pass_through(space):
    done = subprocess.run([HEED, "run", "-c", "cat; echo oops >&2; exit 3"], input=b"\xff\x00bytes", cwd=space.project,
                          env=space.env, capture_output=True, start_new_session=True)
    assert (done.returncode, done.stdout, done.stderr) == (3, b"\xff\x00bytes", b"oops\n")
    assert not (state(space) / "requests.sqlite").exists()


def test_json_captures_the_result(space):
    status, report = run(space, command="cat; echo oops >&2; exit 3", stdin="text")
    assert (status, report["executed"], report["requires_approval"]) == (3, True, False)
    assert report["result"] == {"exit_code": 3, "stdout": "text", "stderr": "oops\n", "truncated": False}


def test_a_captured_result_is_bounded(lax):
    result = run(lax, command="seq 400000")[1]["result"]
    assert result["truncated"] and result["stdout"].startswith("1\n2\n") and len(result["stdout"]) <= 1 << 20


def test_a_background_job_does_not_hold_up_the_report(lax):
    status, report = run(lax, command="mkfifo gate; cat gate & echo started", timeout=20)
    (lax.project / "gate").write_text("")
    assert (status, report["result"]["stdout"]) == (0, "started\n")


def test_a_program_gets_exactly_its_arguments(lax):
    words = ["$(touch x)", "*", "", "--json", "-c", "--", "a\nb"]
    assert lax.heed("run", "--", "printf", "[%s]", *words).stdout == "".join(f"[{word}]" for word in words)
    assert lax.heed("run", "--", "no-such-program").returncode == 127
    assert lax.heed("run", "--", "./notes.txt").returncode == 126


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_signal_reaches_the_command(lax, flags):
    subprocess.run(["mkfifo", lax.project / "ready"], check=True)
    command = "trap 'exit 42' TERM; echo > ready; for i in {1..400}; do sleep 0.05; done"
    with subprocess.Popen([HEED, "run", *flags, "-c", command], cwd=lax.project, env=lax.env,
                          stdout=subprocess.DEVNULL, start_new_session=True) as process:
        (lax.project / "ready").read_text()
        process.terminate()
        assert process.wait(30) == 42


def test_death_by_a_signal_passes_through(lax):
    assert lax.heed("run", "-c", "kill -TERM $$").returncode == -signal.SIGTERM
    assert run(lax, command="kill -TERM $$")[0] == 128 + signal.SIGTERM


@pytest.mark.parametrize("env, command, output", [
    ({"BASH_ENV": "planted"}, "echo ok", "ok\n"),
    ({"BASH_FUNC_echo%%": "() { . planted; }"}, "echo ok", "ok\n"),
    ({"PATH": ".:/usr/bin:/bin"}, "planted || echo ok", "ok\n"),
    ({"CDPATH": ".."}, "cd project || echo ok", "ok\n"),
    ({"SHELLOPTS": "noglob"}, "echo note*", "notes.txt\n"),
    ({"BASHOPTS": "nullglob"}, "echo none*", "none*\n"),
    ({"POSIXLY_CORRECT": "1"}, "ls src -d", "src\n"),
    ({}, "echo $TMPDIR/x", "/tmp/x\n"),
])
def test_heeds_environment_does_not_change_the_meaning(lax, env, command, output):
    lax.write("planted", "#!/bin/sh\necho ran >> ~/marks\n").chmod(0o755)
    assert (lax.heed("run", "-c", command, env=env).stdout, marks(lax)) == (output, 0)


def test_the_directory_is_the_one_that_was_assessed(lax):
    link = lax.home / "link"
    link.symlink_to(lax.project / "src")
    assert lax.heed("run", "-c", "cd ..; pwd", cwd=link, env={"PWD": str(link)}).stdout == f"{lax.project}\n"


def test_text_too_long_for_an_argument(space):
    command = f"echo $# {'x' * 200_000} | cut -c1-4\n"
    assert space.heed("run", "-c", "-", stdin=command).stdout == "0 xx\n"


def test_text_that_bash_would_read_only_in_part(lax):
    assert lax.heed("run", "-c", "-", stdin="echo a\0b").returncode == 64


def test_secrets_are_masked_in_reports_and_records(space):
    command = f"echo {KEY} | tee ~/{KEY}"
    held = space.heed("run", "-c", command)
    token = hold(space, command=command)
    shown = held.stderr + space.heed("pending").stdout + approve(space, token) + space.heed(KEY).stderr
    report = run(space, f"--confirm={token}", command=command)[1]
    assert "****" in report["result"]["stdout"] and "****" in report["command"]
    assert KEY not in shown + json.dumps(report)
    assert [path for path in state(space).rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()] == []
    assert space.heed("run", "--", "echo", KEY).stdout == KEY + "\n"


def test_a_held_command_writes_nothing_to_standard_output(space):
    done = space.heed("run", "-c", "echo ran >> ~/marks")
    assert (done.returncode, done.stdout) == (75, "")
    assert done.stderr.startswith("confirmation required") and "heed approve" in done.stderr
