"""`heed trust`, as a person at a terminal uses it."""

import json

from support.terminal import Terminal
from support.workspace import HEED

ALLOW_ACME = '[[rules]]\ntool = "acme"\ntier = "L1"\n'


def trust(space, *arguments, answer="yes", status=0, env=None):
    terminal = Terminal(space, HEED, "trust", *arguments, env=env).type(answer)
    assert terminal.finish() == status, terminal.screen
    return terminal.screen


def trusted(space):
    return json.loads(space.heed("trust", "--list", "--json").stdout)["trusted_workspaces"]


def test_trust_lets_project_code_run_until_it_is_revoked(space):
    assert "heed trust" in json.dumps(space.check("pytest"))
    trust(space, "src")
    trust(space)
    assert trusted(space) == [str(space.project)]
    assert space.check("pytest")["rule"] == "trust.project_code"
    space.git("worktree", "add", "-q", "../linked")
    assert space.check("pytest", cwd=space.home / "linked")["tier"] == "L1"
    trust(space, "--revoke", "../linked")
    assert trusted(space) == [] and space.check("pytest")["tier"] == "L2"


def test_only_a_persons_yes_trusts_and_never_the_home_directory(space):
    assert space.heed("trust", stdin="yes\n").returncode == 77
    trust(space, env={"CLAUDECODE": "1"}, status=77)
    trust(space, answer="", status=1)
    trust(space, str(space.home), status=77)
    trust(space, "/", status=77)
    assert not (space.home / ".config/heed").exists()


def test_workspace_files_are_shown_and_trusted_byte_for_byte(space):
    space.write(".heed/config.toml", ALLOW_ACME)
    space.write(".heed/notes", "\x1b[2Jhidden")
    screen = trust(space)
    assert 'tool = "acme"' in screen and "hidden" in screen and "\x1b[2J" not in screen
    assert space.check("acme")["rule"] == "workspace.rule-1"
    space.write(".heed/notes", "changed")
    assert space.check("acme")["tier"] == "L2"
    trust(space)
    assert space.check("acme")["tier"] == "L1"


def test_the_users_file_keeps_its_bytes_link_and_mode(space):
    before = '\ufeff# Réglages\r\ntrusted_workspaces = [\r\n  "/srv/a", # old\r\n]\r\n[approval]\r\nchannel = "chat"'
    real = space.write(space.home / "dotfiles/heed.toml", before)
    real.chmod(0o644)
    (space.home / ".config/heed").mkdir(parents=True)
    (space.home / ".config/heed/config.toml").symlink_to(real)
    odd = space.write(space.home / 'my "été" [1]/file', "").parent
    trust(space, str(odd))
    assert trusted(space) == [str(odd), "/srv/a"] and real.read_bytes() != before.encode()
    (odd / "file").unlink()
    odd.rmdir()
    trust(space, "--revoke", str(odd))
    assert real.read_bytes() == before.encode() and real.stat().st_mode & 0o777 == 0o644


def test_a_broken_file_is_left_alone(space):
    space.configure("mdoe = 'audit'\n")
    assert "config.toml:1" in trust(space, status=78)
    assert (space.home / ".config/heed/config.toml").read_text() == "mdoe = 'audit'\n"
