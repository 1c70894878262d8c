"""Joins a workspace's heed to an approval server."""

import json
import subprocess

from support.workspace import HEED


def use_server(space, url, settings=""):
    """`settings` continue the [approval] table."""
    space.configure(f'production = ["prod*"]\n[approval]\nserver = "{url}"\n{settings}\n')


def log_in(space, url, key):
    done = space.heed("login", url, "--json", "--key-file", "-", stdin=key)
    assert done.returncode == 0, done.stdout
    return json.loads(done.stdout)


def start_heed(space, *arguments):
    return subprocess.Popen([HEED, *arguments], cwd=space.project, env=space.env, text=True, start_new_session=True,
                            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
