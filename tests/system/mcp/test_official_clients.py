"""The official TypeScript clients, talking to real servers through `heed mcp`."""

import json
import os
import subprocess
import threading
from pathlib import Path

import pytest

from support.terminal import approve
from support.workspace import HEED

HERE = Path(__file__).parent
MODULES = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "heed-tests/mcp/node_modules"
FILESYSTEM = ("node", MODULES / "@modelcontextprotocol/server-filesystem/dist/index.js", ".")
PROXY = (HEED, "mcp", "--trust-annotations", "--")
ACCEPT = {"action": "accept", "content": {"confirm": True}}
READ = {"name": "read_text_file", "arguments": {"path": "data/customers.csv"}}
WRITE = {"name": "write_file", "arguments": {"path": "data/orders.csv", "content": "replaced"}}


@pytest.fixture
def connect(space):
    started = []

    def start(style, *command):
        process = subprocess.Popen(["node", HERE / "client.cjs", style, *command], cwd=space.project, text=True,
                                   env={**space.env, "PATH": os.environ["PATH"], "NODE_PATH": str(MODULES)},
                                   stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True)
        watchdog = threading.Timer(90, process.kill)
        watchdog.start()
        started.append((process, watchdog))

        def order(**fields):
            print(json.dumps(fields), file=process.stdin, flush=True)
            printed = json.loads(process.stdout.readline())
            assert "failure" not in printed
            return printed

        return order

    yield start
    for process, watchdog in started:
        process.communicate()
        watchdog.cancel()


def test_reads_are_unchanged_and_go_on_while_a_write_waits(space, connect):
    direct, proxied = connect("forms", *FILESYSTEM), connect("forms", *PROXY, *FILESYSTEM)
    orders = space.project / "data/orders.csv"
    before = orders.read_text()
    assert proxied(list=True) == direct(list=True)
    assert "write_file on the MCP server server-filesystem" in proxied(call=WRITE)["message"]
    read = proxied(call=READ)
    assert read == direct(call=READ) and read["content"][0]["text"] == (orders.parent / "customers.csv").read_text()
    assert orders.read_text() == before
    assert "isError" not in proxied(answer=ACCEPT) and orders.read_text() == "replaced"


def test_a_client_without_forms_retries_after_approval(space, connect):
    proxied = connect("plain", *PROXY, *FILESYSTEM)
    proxied(list=True)
    approve(space, proxied(call=WRITE)["_meta"]["heed/report"]["confirm_token"])
    assert "isError" not in proxied(call=WRITE) and (space.project / "data/orders.csv").read_text() == "replaced"
    assert proxied(call=WRITE)["isError"]


def test_the_stateless_revision(connect):
    proxied = connect("stateless", *PROXY, "node", HERE / "stateless_server.cjs")
    assert "bump on the MCP server" in proxied(call={"name": "bump"})["message"]
    assert proxied(call={"name": "show"})["content"][0]["text"] == "0"
    assert proxied(answer=ACCEPT)["content"][0]["text"] == "1"
    proxied(call={"name": "bump"})
    assert proxied(answer={"action": "decline"})["isError"]
