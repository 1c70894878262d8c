"""Steps that the tests of `heed run` share."""

import json

from support.workspace import read_report

# Harmless, but held: it changes a file outside the workspace. Each execution leaves one line.
MARK = "echo ran >> ~/marks"


def marks(space):
    path = space.home / "marks"
    return len(path.read_text().splitlines()) if path.exists() else 0


def run(space, *flags, command=MARK, **options):
    """The exit status and the report."""
    done = space.heed("run", "--json", *flags, "-c", command, **options)
    return done.returncode, read_report(done.stdout)


def outcome(space, *flags, **options):
    """The exit status and the error's code."""
    status, report = run(space, *flags, **options)
    return status, report.get("error", {}).get("code")


def hold(space, *flags, **options):
    """The token of a new request."""
    status, report = run(space, *flags, **options)
    assert (status, report["executed"]) == (75, False), report
    return report["confirm_token"]


def records(space, *filters):
    return json.loads(space.heed("log", "--json", *filters).stdout)


def state(space):
    return space.home / ".local/state/heed"


def declare_widgets(space):
    """A declared tool that only leaves a mark."""
    space.write(space.home / "bin/widgets", f"#!/bin/sh\n{MARK}\n").chmod(0o755)
    space.env["PATH"] += f":{space.home}/bin"
    space.write(space.home / ".config/heed/tools/widgets.toml", """
tool = "widgets"
version = "1"
complete = true
[commands.list]
effects = [{ do = "query" }]
[commands.rename]
effects = [{ do = "change", level = "reversible", object = "widget 7", instead = "widgets list" }]
[commands.delete]
effects = [{ do = "change", level = "irreversible", object = "widget 7", instead = "widgets rename" }]
[commands.publish]
effects = [{ do = "change", level = "reversible", object = "widget 7", declaration = "I own this widget." }]
[commands.flash]
effects = [{ do = "handoff", operation = "flash", object = "the board", link = "https://example.com/flash" }]
[commands.review]
effects = [{ do = "refuse", operation = "review", object = "widget 7" }]
[examples]
"widgets list" = "L1 none"
""")


def verify(space):
    """What `heed log --verify` finds."""
    done = space.heed("log", "--verify", "--json")
    found = json.loads(done.stdout)
    assert done.returncode == (0 if found["intact"] else 1)
    return found


def pending(space):
    """The tokens of the requests that wait."""
    return [request["confirm_token"] for request in json.loads(space.heed("pending", "--json").stdout)]


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
