"""What a person at a terminal sees and can answer, and who does not count as one."""

import pytest

from support.gate import MARK, declare_widgets, hold, marks, outcome, records
from support.terminal import Terminal
from support.workspace import HEED


def test_approving_takes_a_terminal(space):
    token = hold(space)
    assert space.heed("approve", token, stdin="confirm\n").returncode == 77
    assert outcome(space, f"--confirm={token}") == (75, "confirmation_required")
    assert records(space, "--event", "refused")[0]["request"] == token[:6]


def test_the_answer_comes_from_the_terminal_and_not_from_a_pipe(space):
    token = hold(space)
    assert Terminal(space, "sh", "-c", f"echo confirm | {HEED} approve {token}").type("").finish() == 75


@pytest.mark.parametrize("variable", ["CLAUDECODE", "CODEX_THREAD_ID", "COPILOT_AGENT_SESSION_ID", "GEMINI_CLI"])
def test_a_terminal_under_a_hosts_variable_is_no_person(space, variable):
    token = hold(space)
    assert Terminal(space, HEED, "approve", token, env={variable: "1"}).type("confirm").finish() == 77
    assert Terminal(space, HEED, "run", "-c", MARK, env={variable: "1"}).type("confirm").finish() == 75
    assert marks(space) == 0


@pytest.mark.parametrize("parent, status", [("claude", 77), ("helper", 0)])
def test_a_terminal_shared_with_a_host_is_no_person(space, parent, status):
    script = space.write(space.home / parent, f"{HEED} approve {hold(space)}\nexit $?\n")
    assert Terminal(space, "sh", str(script)).type("confirm").finish() == status


@pytest.mark.parametrize("answer, status", [("confirm", 0), (" YES ", 0), ("no", 76), ("y", 75), ("yes please", 75),
                                            ("\x04", 75)])
def test_run_asks_directly(space, answer, status):
    terminal = Terminal(space, HEED, "run", "-c", MARK).expect("Confirm? (request ")
    assert marks(space) == 0
    assert terminal.type(answer).finish() == status
    assert marks(space) == (status == 0)


def test_run_asks_about_a_declaration_separately(space):
    declare_widgets(space)
    assert Terminal(space, HEED, "run", "--", "widgets", "publish").type("confirm", "yes").finish() == 75
    assert marks(space) == 0
    assert Terminal(space, HEED, "run", "--", "widgets", "publish").type("confirm", "I agree").finish() == 0
    assert marks(space) == 1


def test_what_changes_while_the_person_reads_is_not_approved(space):
    script = space.write("step.sh", MARK + "\n")
    terminal = Terminal(space, HEED, "run", "--", "bash", "step.sh").expect("Confirm?")
    script.write_text(f"{MARK}\n{MARK}\n")
    assert terminal.type("confirm").finish() == 76
    assert marks(space) == 0


def test_json_never_prompts(space):
    assert Terminal(space, HEED, "run", "--json", "-c", MARK).type("confirm").finish() == 75


def test_colour_only_on_a_terminal_and_without_no_color(pristine):
    def screen(**env):
        terminal = Terminal(pristine, HEED, "check", "--", "rm", "-rf", "data", env=env)
        assert terminal.finish() == 75
        return terminal.screen

    assert "\x1b[1;31mIrreversible." in screen()
    assert "\x1b" not in screen(NO_COLOR="1") + screen(TERM="dumb")
    assert "\x1b" not in pristine.heed("check", "--", "rm", "-rf", "data").stdout


def test_control_characters_reach_no_person(space):
    space.write("data/a\x1b[2J\u202eb", "only copy")
    command = "rm -rf data '\x1b]0;title\x07\u202e\x9b'"
    token = hold(space, command=command)
    for arguments in (["approve", token], ["pending"], ["pending", "--json"], ["log"], ["log", "--stats"],
                      ["check", "-c", command], ["run", "--dry-run", "-c", command], [command]):
        terminal = Terminal(space, HEED, *arguments, env={"NO_COLOR": "1"}).type("")
        terminal.finish()
        assert "\\u202e" in terminal.screen and not set(terminal.screen) & set("\x1b\x07\u202e\x9b"), arguments


def test_slow_measuring_shows_progress(space):
    once = space.home / "slept"
    slow = f'#!/bin/sh\n[ -e {once} ] || {{ : > {once}; sleep 1.2; }}\nexec /usr/bin/git "$@"\n'
    space.write(space.home / "bin/git", slow).chmod(0o755)
    terminal = Terminal(space, HEED, "check", "--", "git", "stash", "clear",
                        env={"PATH": f"{space.home}/bin:/usr/bin:/bin"})
    assert terminal.finish() == 75
    assert terminal.screen.startswith("heed: measuring")
