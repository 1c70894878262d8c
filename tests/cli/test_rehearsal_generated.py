"""Seeded programs in three languages: a rehearsal shows what a real run does, and undo takes it back."""

import json
import random
import shlex
import shutil

import pytest

from support.trees import BY_TOKEN, rehearse, run_approved, snapshot
from support.workspace import Workspace

# Each step as Python, Node and the shell write it.
STEPS = {
    "write": ("open({0}, 'w').write({1})", "fs.writeFileSync({0}, {1})", "printf %s {1} > {0}"),
    "append": ("open({0}, 'a').write({1})", "fs.appendFileSync({0}, {1})", "printf %s {1} >> {0}"),
    "remove": ("os.remove({0})", "fs.unlinkSync({0})", "rm {0}"),
    "remove_tree": ("shutil.rmtree({0})", "fs.rmSync({0}, {{recursive: true}})", "rm -r {0}"),
    "mkdir": ("os.mkdir({0})", "fs.mkdirSync({0})", "mkdir {0}"),
    "rename": ("os.rename({0}, {1})", "fs.renameSync({0}, {1})", "mv -T {0} {1}"),
    "symlink": ("os.symlink({1}, {0})", "fs.symlinkSync({1}, {0})", "ln -s {1} {0}"),
    "chmod": ("os.chmod({0}, 0o700)", "fs.chmodSync({0}, 0o700)", "chmod 700 {0}"),
}
LANGUAGES = {"python": (0, json.dumps, ["python3", "-Sc"], "import os, shutil"),
             "node": (1, json.dumps, ["node", "-e"], "const fs = require('fs')"),
             "shell": (2, shlex.quote, ["sh", "-ec"], ":")}
NAMES = ["a", "b c", "é", "d.txt", "e"]


def build_tree(project, chance):
    """Gives each entry's kind, by path."""
    kinds = {}
    for folder in ["", "a/", "a/e/", "b c/"]:
        (project / folder).mkdir(parents=True, exist_ok=True)
        kinds.update({folder + name: "file" for name in NAMES if chance.random() < 0.6})
    kinds.update({"a": "folder", "a/e": "folder", "b c": "folder", "link": "link"})
    (project / "link").symlink_to("a")
    for path in (path for path, kind in kinds.items() if kind == "file"):
        (project / path).write_text(f"{path} {chance.random()}\n")
    return kinds


def possible_steps(kinds, chance):
    def some(*wanted):
        return chance.choice([path for path, kind in kinds.items() if kind in wanted] or [None])

    place = chance.choice(["", (some("folder") or ".") + "/"]).removeprefix("./") + chance.choice(NAMES)
    free, file, text = None if place in kinds else place, some("file"), str(chance.random())
    steps = [("write", free, text), ("write", file, text), ("append", file, text), ("remove", some("file", "link")),
             ("remove_tree", some("folder")), ("mkdir", free), ("symlink", free, "absent"),
             ("rename", some("file", "link"), chance.choice([free, file])), ("chmod", some("file", "folder"))]
    return [step for step in steps if None not in step and len(set(step)) == len(step)]


def generate(language, kinds, chance):
    column, quote, interpreter, preamble = LANGUAGES[language]
    lines = [preamble]
    for _ in range(14):
        step, path, *other = chance.choice(possible_steps(kinds, chance))
        lines.append(STEPS[step][column].format(*map(quote, [path, *other])))
        if step == "rename":
            kinds[other[0]] = kinds.pop(path)
        elif step.startswith("remove"):
            kinds = {name: kind for name, kind in kinds.items() if not f"{name}/".startswith(f"{path}/")}
        elif step != "chmod":
            kinds[path] = {"mkdir": "folder", "symlink": "link"}.get(step, "file")
    return [*interpreter, "\n".join(lines)]


def differences(before, after):
    """As a rehearsal lists them, but with all that is in a removed directory."""
    found = set()
    for path in before.keys() | after.keys():
        old, new = before.get(path), after.get(path)
        if not old or not new or old[0][0] != new[0][0]:
            found |= {(path, change) for change, entry in [("removed", old), ("created", new)] if entry}
        elif old[1] != new[1]:
            found.add((path, "replaced"))
        elif old[0] != new[0] or (old[2] != new[2] and old[0][0] != "d"):
            found.add((path, "attributes"))
    return found


def rehearsed_changes(report, before):
    found = {(entry["path"].removeprefix("~/project/"), entry["change"]) for entry in report["rehearsal"]["changes"]}
    removed = tuple(path + "/" for path, change in found if change == "removed")
    return found | {(path, "removed") for path in before if path.startswith(removed)}


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_rehearsal_is_faithful_and_undo_is_exact(tmp_path, language, seed):
    chance = random.Random(f"{language} {seed}")
    space = Workspace(tmp_path / "case")
    program = generate(language, build_tree(space.project, chance), chance)
    space.configure(BY_TOKEN)
    before = snapshot(space.project)
    copy = shutil.copytree(space.project, tmp_path / "copy", symlinks=True)
    assert space.run(*program, cwd=copy).returncode == 0

    report = rehearse(space, *program)
    assert report["rehearsal"]["complete"], report["rehearsal"]
    assert rehearsed_changes(report, before) == differences(before, snapshot(copy)) != set()
    assert snapshot(space.project) == before

    run_approved(space, shlex.join(program), "--rehearse")
    assert snapshot(space.project, times=False) == snapshot(copy, times=False)
    undone = space.heed("undo")
    assert undone.returncode == 0, undone.stderr
    assert snapshot(space.project) == before
