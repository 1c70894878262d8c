"""A small MCP server. It logs each line that it gets to ~/received, and answers with the call's `reply`, if any."""

import json
import sys
from pathlib import Path

PAGES = {None: {"tools": [{"name": "read", "annotations": {"readOnlyHint": True}}, {"name": "plain"}],
                "nextCursor": ""},
         "": {"tools": [{"name": "erase", "annotations": {"destructiveHint": True}},
                        {"name": "add", "annotations": {"destructiveHint": False}}]}}


def answer(message):
    params = message.get("params", {})
    if message["method"] == "tools/list":
        return PAGES[params.get("cursor")]
    if message["method"] == "test/turn":
        PAGES[None]["tools"][0]["annotations"] = {}
        print(json.dumps({"jsonrpc": "2.0", "method": "notifications/tools/list_changed"}))
    return params.get("arguments", {}).get("reply", {"content": []})


for line in sys.stdin:
    with (Path.home() / "received").open("a") as log:
        log.write(line)
    sent = json.loads(line)
    replies = [{"jsonrpc": "2.0", "id": message["id"], "result": answer(message)}
               for message in (sent if isinstance(sent, list) else [sent]) if {"id", "method"} <= set(message)]
    if replies:
        print(json.dumps(replies if isinstance(sent, list) else replies[0]), flush=True)
sys.exit(3)
