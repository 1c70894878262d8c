"""The copies that heed keeps before a loss, and `heed undo`."""

import itertools
import json
import os
import shutil
import signal

import pytest

from support.gate import state
from support.terminal import Terminal
from support.trees import BY_TOKEN, report_of, run_approved, snapshot
from support.workspace import HEED, Workspace


@pytest.fixture
def space(space):
    space.configure(BY_TOKEN)
    return space


def files_of(space):
    return {path: entry for path, entry in snapshot(space.project).items() if not path.startswith(".git")}


def undo(space, *arguments):
    done = space.heed("undo", *arguments)
    assert done.returncode == 0, done.stderr


def copies(space):
    return [copy["undo_id"] for copy in report_of(space, "undo", "--list")]


@pytest.mark.parametrize("command", [
    "rm -rf data src papers", "echo new > notes.txt", "echo new > notes.txt; rm notes.txt", "shred -u notes.txt",
    "mv notes.txt data/orders.csv", "find data -type f -delete", "git clean -fdxq", "rm -r data; echo x > data",
    "rm -r data; ln -s ../Documents data", "chmod 600 notes.txt; echo more >> notes.txt; rm notes.txt"])
def test_undo_restores_content_modes_times_and_symlinks(space, command):
    (space.project / "data/link").symlink_to("absent")
    (space.project / os.fsdecode(b"data/odd \xff\n name")).write_text("odd")
    (space.project / "data/empty").mkdir(0o750)
    os.utime(space.write("data/old.sh", "old"), ns=(1, 1_234_567_890_123))
    (space.project / "data/old.sh").chmod(0o541)
    before, documents = files_of(space), snapshot(space.home / "Documents")
    assert copies(space) == []
    assert [run_approved(space, command)["undo_id"]] == copies(space)
    assert files_of(space) != before
    undo(space)
    assert (files_of(space), snapshot(space.home / "Documents")) == (before, documents)


@pytest.mark.parametrize("command", ["git branch -D wip", "git stash clear", "git reset -q --hard HEAD~",
                                     "git reset -q", "git checkout -q HEAD -- ."])
def test_undo_restores_what_git_held(space, command):
    space.git("stash", "-qm", "second")
    space.write("committed.txt", "unpushed")
    space.git("add", "committed.txt")
    space.git("commit", "-qm", "Unpushed")
    space.write("README.md", "staged")
    space.git("add", "README.md")
    space.write("README.md", "rewritten")

    def facts():
        return [space.git(*words.split()) for words in
                ["show-ref --heads", "stash list --format=%H%gs", "ls-files --stage", "diff"]]

    before = facts()
    run_approved(space, command)
    space.git("reflog", "expire", "--expire-unreachable=now", "HEAD", "refs/heads/main")
    space.git("prune", "--expire=now")
    assert facts() != before
    undo(space)
    assert facts() == before


def test_a_kept_ref_is_no_holder_and_expires(space):
    kept = run_approved(space, "git branch -D wip")["undo_id"]
    undo(space)
    assert space.check("git branch -D wip")["danger"]["level"] == "irreversible"
    about = state(space) / "undo" / kept / "about.json"
    about.write_text(json.dumps({**json.loads(about.read_text()), "kept_at": 1}))
    assert copies(space) == []
    assert space.git("for-each-ref", "refs/heed") == ""


def test_copies_come_back_latest_first_or_by_id(space):
    first = run_approved(space, "rm -r data")["undo_id"]
    for text in ["second", "third"]:
        run_approved(space, f"echo {text} > notes.txt")
    for text in ["second\n", "untracked notes\n"]:
        undo(space)
        assert (space.project / "notes.txt").read_text() == text
    assert not (space.project / "data").exists()
    undo(space, first[:6])
    assert (space.project / "data/orders.csv").exists()
    assert [space.heed("undo", *words).returncode for words in [[], ["../x"]]] == [64, 64]


@pytest.mark.parametrize("command", ["rm -r data", "echo x > data/orders.csv; rm data/customers.csv"])
def test_newer_work_is_overwritten_only_after_asking(space, command):
    run_approved(space, command)
    space.configure("")
    newer = space.write("data/orders.csv", "newer work")
    held = report_of(space, "undo")
    assert held["error"]["code"] == "confirmation_required" and "data/orders.csv" in held["question"]
    assert space.heed("undo", f"--confirm={held['confirm_token']}").returncode == 75
    assert newer.read_text() == "newer work" and (space.project / "data/customers.csv").exists()

    assert Terminal(space, HEED, "undo").expect("overwrite newer work").type("confirm").finish() == 0
    assert newer.read_text() == "id,total\n1,99\n"
    undo(space, copies(space)[0])
    assert newer.read_text() == "newer work"


def test_undo_writes_through_no_new_symlink(space):
    run_approved(space, "rm data/orders.csv")
    shutil.rmtree(space.project / "data")
    (space.project / "data").symlink_to("../Documents")
    assert space.heed("undo").returncode == 75
    assert not (space.home / "Documents/orders.csv").exists()


def test_a_deletion_is_kept_by_links_and_an_overwrite_by_a_private_copy(space):
    for command, name, linked in [("rm .env", ".env", True), (": > notes.txt", "notes.txt", False)]:
        inode = (space.project / name).stat().st_ino
        folder = state(space) / "undo" / run_approved(space, command)["undo_id"]
        [kept] = (path.stat() for path in (folder / "files").iterdir())
        assert (kept.st_ino == inode, folder.stat().st_mode & 0o77) == (linked, 0)
    assert kept.st_mode & 0o77 == 0


def test_copies_are_bounded_and_the_question_says_so(space):
    space.configure(BY_TOKEN + "[undo]\nmegabytes = 1\ndays = 2\n")
    for name, size in [("one", 600_000), ("two", 600_000), ("large", 1_100_000)]:
        space.write(name, "x" * size)
    assert "A copy will be kept for up to 2 days" in space.check("rm one")["question"]
    assert "No copy will be kept: it is larger than" in space.check("rm large")["question"]
    assert "No copy will be kept." in space.check("dropdb app")["question"]
    kept = [run_approved(space, f"rm {name}").get("undo_id") for name in ["one", "two", "large"]]
    assert copies(space) == [kept[1]] and kept[2] is None


def test_a_newer_format_is_refused_and_left_alone(space):
    kept = run_approved(space, "rm notes.txt")["undo_id"]
    about = space.write(state(space) / "undo" / kept / "about.json", '{"format": 2}')
    assert "newer heed" in space.heed("undo", kept).stderr
    assert copies(space) == [] and about.exists()


def test_with_a_full_disk_the_command_does_not_run(space):
    large = space.write("large", "x" * 200_000)
    token = report_of(space, "run", "--", "rm", "large")["confirm_token"]
    done = space.run("bwrap", "--dev-bind", "/", "/", "--size", "65536", "--tmpfs", str(state(space) / "undo"),
                     HEED, "run", f"--confirm={token}", "--", "rm", "large")
    assert done.returncode == 70 and "No space left" in done.stderr
    assert large.exists()


LOSS = "rm -r data; echo new > notes"


def small_space(root):
    space = Workspace(root)
    space.configure('[[rules]]\ntier = "L1"\npath = "**"\n')
    for name in ["data/a", "data/b", "notes"]:
        space.write(name, name)
    return space, snapshot(space.project, times=False)


def was_killed(space, call, count, *arguments):
    """Runs heed until it is about to make that system call for the count-th time."""
    done = space.run("strace", "-o", "/dev/null", "-e", f"inject={call}:signal=KILL:when={count}", HEED, *arguments)
    assert done.returncode in (0, -signal.SIGKILL), done.stderr
    return done.returncode != 0


@pytest.mark.parametrize("call", ["/^mkdir", "write", "/^rename", "fsync"])
@pytest.mark.parametrize("phase", ["keeping", "restoring"])
def test_killing_heed_at_any_step_loses_nothing(tmp_path, phase, call):
    for count in itertools.count(1):
        space, before = small_space(tmp_path / str(count))
        if phase == "restoring":
            assert space.heed("run", "-c", LOSS).returncode == 0
        killed = was_killed(space, call, count, *(["undo"] if phase == "restoring" else ["run", "-c", LOSS]))
        if snapshot(space.project, times=False) != before:
            space.configure(BY_TOKEN)
            if token := report_of(space, "undo").get("confirm_token"):
                undo(space, f"--confirm={token}")
        assert snapshot(space.project, times=False) == before
        if not killed:
            break
    assert count > 1
