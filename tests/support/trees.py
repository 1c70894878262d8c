"""Snapshots of directory trees, and the steps that the tests of rehearsal and undo share."""

import json
import os
import stat
from pathlib import Path

BY_TOKEN = '[approval]\nby = "token"\n'


def snapshot(root, times=True):
    """Every entry's type, mode, content and time, by its path from the root."""
    entries = {}
    for folder, folders, files in os.walk(root):
        for path in (Path(folder, name) for name in folders + files):
            info = path.lstat()
            content = os.readlink(path) if path.is_symlink() else path.read_bytes() if path.is_file() else None
            entries[str(path.relative_to(root))] = (stat.filemode(info.st_mode), content, times and info.st_mtime_ns)
    return entries


def report_of(space, *arguments, **options):
    done = space.heed(*arguments[:1], "--json", *arguments[1:], **options)
    return json.loads(done.stdout)


def rehearse(space, *argv, flags=("--dry-run",), **options):
    return report_of(space, "run", "--rehearse", *flags, "--", *argv, **options)


def run_approved(space, command, *flags):
    """Runs it, with its token if it needs one, where holding the token is enough. Gives the last report."""
    report = report_of(space, "run", *flags, "-c", command)
    if not report["executed"]:
        report = report_of(space, "run", *flags, f"--confirm={report['confirm_token']}", "-c", command)
    assert report["executed"], report
    return report
