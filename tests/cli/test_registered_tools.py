"""heed as the caller of tools that follow the protocol, and as their examiner."""

import json
import shutil

import pytest

from support import gate
from support.hooks import Conversation
from support.terminal import approve
from support.tools import MODELS, NOTES, altered_notes, as_person, call, listed_models, register, stock_registry
from support.workspace import read_report

DELETE = "models delete --id 63760"
LOGGING = ("    call = parse()\n",
           "    call = parse()\n    print(*sys.argv[1:], file=open(Path.home() / 'calls', 'a'))\n")
# With no more than the protocol demands: neither a declaration nor a hand-over.
MINIMAL = ('["--heed-declaration"]', "None", " or approved_through_heed(report[\"plan_id\"])", "")


@pytest.fixture
def space(space):
    (space.home / "bin").mkdir()
    space.env["PATH"] += f":{space.home}/bin"
    return space


@pytest.fixture
def models(space):
    (space.home / "bin/models").symlink_to(MODELS)
    stock_registry(space)
    register(space, MODELS)
    return space


def calls(space):
    log = space.home / "calls"
    return log.read_text().splitlines() if log.exists() else []


def test_only_a_person_registers_and_nothing_is_probed_before(space):
    notes = altered_notes(space, *LOGGING)
    assert space.heed("tools", "add", notes).returncode == 77
    assert space.check(f"heed tools add {notes}")["tier"] == "L4"
    assert space.check("notes.py list")["danger"]["source"] == "default" and calls(space) == []
    register(space, notes)
    assert space.check("notes.py list")["tier"] == "L1" and calls(space) == ["list --output json --dry-run"]
    assert space.heed("tools", "remove", "notes.py").returncode == 77
    assert as_person(space, "tools", "remove", "notes.py")[0] == 0
    assert space.check("notes.py list")["tier"] == "L2" and len(calls(space)) == 1


def test_what_cannot_be_registered(space):
    assert as_person(space, "tools", "add", "absent")[0] == 64
    assert as_person(space, "tools", "add", altered_notes(space, 'tool = "notes.py"', 'tool = "rm"'))[0] == 64
    for name, text, status in ("notes.py.toml", "mine", 64), ("notes.py.registered", '{"format": 2}', 78):
        kept = space.write(space.home / ".config/heed/tools" / name, text)
        assert as_person(space, "tools", "add", str(NOTES))[0] == status and kept.read_text() == text


@pytest.mark.parametrize("command", [
    'notes.py delete "$x"', "XDG_DATA_HOME=/srv notes.py delete a", "LD_PRELOAD=x notes.py list", "./notes.py list",
    "ssh box notes.py delete a", "cp README.md ~/bin/notes.py; notes.py list", 'cd "$x" && notes.py delete a'])
def test_no_dry_run_unless_it_is_that_call_of_that_program(space, command):
    notes = altered_notes(space, *LOGGING)
    register(space, notes)
    shutil.copy(notes, space.project)
    space.trust()
    assert space.check(command)["tier"] == "L2" and calls(space) == []


def test_a_changed_program_is_not_run_until_it_is_added_again(space):
    register(space, altered_notes(space))
    notes = altered_notes(space, *LOGGING)
    assert "changed since it was registered" in space.check("notes.py list")["question"] and calls(space) == []
    register(space, notes)
    assert space.check("notes.py list")["tier"] == "L1"


@pytest.mark.parametrize("command, tier", [
    ("models list", "L1"), ("models --help", "L1"), ("models create --id 1 --name a", "L1"),
    ("models create --id 1 --name a && models create --id 2 --name b", "L1"), (DELETE + " --dry-run", "L1"),
    ("models list --require-approval", "L2"), (DELETE + " --env --dry-run", "L2"), ("models delete --id 5", "L2"),
    (f"timeout 5 {MODELS} delete --id 7 -y", "L2"), ("models flash", "L3"), ("models review", "L4"),
    ("models frobnicate", "L4")])
def test_tiers(models, command, tier):
    assert models.check(command)["tier"] == tier
    assert set(listed_models(models)) == {7, 63760}


def test_policy_tightens_the_tools_word_and_cannot_loosen_it(models):
    models.configure('[[rules]]\ntool = "models"\ntier = "L1"\n'
                     '[[rules]]\ntool = "models"\ncommand = "create"\ntier = "L4"\n')
    report = models.check(DELETE + " --yes")
    assert (report["tier"], report["danger"]["source"], report["danger"]["unrecoverable_count"]) == ("L2", "tool", 3)
    assert models.check('models delete --id "$x" --yes')["tier"] == "L2"
    assert models.check("models create --id 1 --name a")["tier"] == "L4"


@pytest.mark.parametrize("command", [("--", "notes.py", "delete", "a*"), ("--", "nice", "notes.py", "delete", "a*"),
                                     ("-c", "notes.py list && notes.py delete 'a*' | cat")])
def test_run_passes_the_tools_token_only_after_approval(space, command):
    notes = altered_notes(space, *LOGGING, *MINIMAL)
    register(space, notes)
    call(space, notes, "add", "a", "text")
    held = space.heed("run", "--json", *command)
    token = read_report(held.stdout)["confirm_token"]
    assert space.heed("run", "--confirm", token, *command).returncode == 75
    assert not any("--confirm" in line for line in calls(space))
    assert not any(own.name in held.stdout for own in (space.home / ".local/state/notes/tokens-v1").iterdir())
    approve(space, token)
    assert space.heed("run", "--confirm", token, *command).returncode == 0
    assert calls(space)[-1].startswith("delete a* --confirm=") and call(space, notes, "list")[1]["data"] == []


def test_an_approval_covers_what_the_tool_showed(models):
    token = gate.hold(models, command=DELETE)
    approve(models, token)
    call(models, MODELS, "deploy", "--id", "63760")
    assert gate.outcome(models, "--confirm", token, command=DELETE) == (76, "plan_changed")


@pytest.mark.parametrize("flags", [" --yes", ""])
def test_under_a_hook_confirm_lets_it_run_once(models, flags):
    chat, command = Conversation(models, "claude"), DELETE + flags
    held = chat.shell(command)
    assert held.denied and all(part in held.reason for part in ("model 63760", "Global", "cannot be recovered"))
    assert models.run("bash", "-c", DELETE).returncode == 75
    chat.stop(held.reason)
    chat.say("confirm")
    assert chat.shell(command).passed
    assert models.run("bash", "-c", command).returncode == 0 and set(listed_models(models)) == {7}
    call(models, MODELS, "create", "--id", "63760", "--name", "gestures")
    assert chat.shell(command).denied and models.run("bash", "-c", DELETE).returncode == 75


def test_under_a_hook_the_tools_own_token_is_no_consent(models):
    token = call(models, MODELS, *DELETE.split()[1:], "--dry-run")[1]["confirm_token"]
    assert Conversation(models, "codex").shell(f"{DELETE} --confirm={token}").denied


def test_under_a_hook_publishing_needs_both_answers(models):
    chat, command = Conversation(models, "claude"), "models publish --id 7 --yes"
    chat.ask(command)
    chat.say("confirm")
    chat.ask(command)
    assert models.run("bash", "-c", command).returncode == 75
    chat.say("I agree")
    assert chat.shell(command).passed
    assert models.run("bash", "-c", command).returncode == 0 and listed_models(models)[7]["public"]


def test_under_a_hook_the_python_tool_gets_its_token(space):
    register(space, altered_notes(space))
    chat, command = Conversation(space, "codex"), "notes.py delete '*'"
    chat.ask(command)
    chat.say("confirm")
    assert chat.shell(command).passed
    assert [space.run("bash", "-c", command).returncode for _ in range(2)] == [0, 75]


@pytest.mark.parametrize("program, tiers", [(MODELS, {"L1", "L2", "L3", "L4"}), (NOTES, {"L1", "L2"})])
def test_verify_passes_the_examples(space, program, tiers):
    done = space.heed("tools", "verify", program, "--json", timeout=120)
    assert done.returncode == 0, done.stdout
    assert {sample["tier"] for sample in json.loads(done.stdout)["samples"]} == tiers
    assert not (space.home / ".local/share").exists()


@pytest.mark.parametrize("old, new, fault", [
    ("    if call.dry_run:\n", "    if call.dry_run:\n        (Path.home() / 'x').touch()\n", "--dry-run: it wrote to"),
    ("file.rename(used)", "pass", "it accepted a token twice"),
    ("    if not call.yes or", "    if input('Sure? ') == 'no' or not call.yes or", "it prompted without a terminal"),
    (' or "*" in call.name', "", "with --yes: it exited 0, not 75"),
    ('"dry_run": call.dry_run, ', "", "`dry_run` is not true")])
def test_verify_fails_a_tool_that_breaks_the_protocol(space, old, new, fault):
    samples = space.write("samples.txt", "\ufeff# All of them\r\ndelete '*'\r\n")
    done = space.heed("tools", "verify", altered_notes(space, old, new), "--samples", samples)
    assert done.returncode == 1 and fault in done.stdout


def test_verify_needs_samples(space):
    notes = altered_notes(space, *MINIMAL)
    assert space.heed("tools", "verify", notes).returncode == 64
    assert space.heed("tools", "verify", notes, "--", "delete", "a").returncode == 0
