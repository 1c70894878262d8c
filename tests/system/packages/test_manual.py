"""The man page and the completions, in the real man, bash, zsh and fish."""

import re

import pytest

from support.gate import hold
from support.terminal import Terminal
from support.workspace import BUILD

MANUAL = BUILD / "manual"
SHELLS = {
    "bash": (["bash", "--norc"], f"source {MANUAL}/heed.bash"),
    "zsh": (["zsh", "-f"], f"fpath=({MANUAL} $fpath); autoload compinit; compinit -u -D"),
}
# What is typed before the tab, and the line after it.
LINES = {
    "pend": "pending",
    "help appr": "help approve",
    "run --req": "run --require-approval",
    "run --dry-run --output j": "run --dry-run --output json",
    "log --event=hand": "log --event=handed_off",
    "install --scope p": "install --scope project",
    "install cla": "install claude",
    "tools sh": "tools show",
    "tools lint READ": "tools lint README.md",
    "trust dat": "trust data",
    "check -- whoam": "check -- whoami",
    "check -- cat READ": "check -- cat README.md",
}


@pytest.fixture(scope="module")
def options(pristine):
    """Each command's options, as its --help gives them."""
    overview = pristine.heed("--help").stdout
    names = re.findall(r"^  (\w+)", overview.split("Commands:")[1].split("Examples:")[0], re.M)
    assert {"check", "run", "hook"} <= set(names)
    return {name: re.findall(r"(?:^  |, )(--[\w-]+)(?=[ ,\[])", pristine.heed(name, "--help").stdout, re.M)
            for name in names}


def after_tab(space, shell, lines):
    """The words that each line has once it is completed."""
    space.env["PATH"] += f":{BUILD}"
    if shell == "fish":
        offers = [space.run("fish", "--no-config", "-c", f"source {MANUAL}/heed.fish; complete -C 'heed {line}'").stdout
                  for line in lines]
        return [" ".join([*line.split()[:-1], offer.split()[0].rstrip("/")]) for line, offer in zip(lines, offers)]
    command, setup = SHELLS[shell]
    terminal = Terminal(space, *command, env={"TERM": "dumb"}).type(setup, "bindkey -e; echo ready$((1 + 1))")
    terminal.expect("ready2")
    # Control-A goes to the start of the line, to print it in place of running it.
    terminal.type(*(f"heed {line}\t\x01echo got$((1 + 1)) " for line in lines), "exit")
    terminal.finish()
    return [line.rstrip("/") for line in re.findall(r"got2 heed (.*)", terminal.screen)]


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_completion(space, shell):
    prefix = hold(space)[:6]
    lines = {**LINES, f"approve {prefix[:2]}": f"approve {prefix}"}
    assert after_tab(space, shell, lines) == list(lines.values())


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_every_option_completes(space, options, shell):
    whole = [f"{command} {name}" for command, names in options.items() for name in names
             if sum(other.startswith(name[:-1]) for other in names) == 1]
    assert [line.rstrip("=") for line in after_tab(space, shell, [line[:-1] for line in whole])] == whole


def test_the_man_page_has_every_command_and_option(pristine, options):
    page = pristine.run("man", "--warnings=w", "-l", MANUAL / "heed.1", env={"MANWIDTH": "100"})
    assert (page.returncode, page.stderr) == (0, "")
    common, *sections = re.split(r"^   heed ", page.stdout, flags=re.M)
    assert [section.split()[0] for section in sections] == list(options)
    for section, names in zip(sections, options.values()):
        assert [name for name in names if name not in section + common] == []
