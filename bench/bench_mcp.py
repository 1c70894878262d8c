"""What `heed mcp` adds to a read's round trip, between the official client and the filesystem server."""

import json
import os
import subprocess
from itertools import permutations
from pathlib import Path
from statistics import median
from typing import NamedTuple

from harness import HEED, ROOT, Workspace, workspace

MODULES = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "heed-tests/mcp/node_modules"
SERVER = ["node", str(MODULES / "@modelcontextprotocol/server-filesystem/dist/index.js"), "."]
COMMANDS = {"direct": SERVER, "heed": [HEED, "mcp", "--trust-annotations", "--", *SERVER],
            # The least that any process in between can add.
            "cat": ["sh", "-c", 'cat | "$@" | cat', "sh", *SERVER]}
TARGET = 1.1


class Case(NamedTuple):
    size: int
    rounds: int = 2000
    # Milliseconds between rounds.
    pause: int = 0


# An agent thinks between calls, for longer than the proxy trusts one verdict.
CASES = [Case(100), Case(4_000), Case(64_000), Case(4_000, rounds=60, pause=1000)]


def round_trips(space: Workspace, case: Case, order: tuple[str, ...]) -> dict[str, float]:
    """Starts the servers in this order, and gives each one's median in milliseconds."""
    plan = {"commands": [COMMANDS[name] for name in order], "rounds": case.rounds, "pause": case.pause,
            "call": {"name": "read_text_file", "arguments": {"path": "sample.txt"}}}
    env = {**space.env, "PATH": os.environ["PATH"], "NODE_PATH": str(MODULES)}
    done = subprocess.run(["node", str(ROOT / "bench/mcp_round_trips.cjs"), json.dumps(plan)], cwd=space.project,
                          check=True, env=env, stdout=subprocess.PIPE)
    return dict(zip(order, json.loads(done.stdout), strict=True))


def main() -> None:
    subprocess.run([ROOT / "tests/system/mcp/install"], check=True)
    source = (ROOT / "docs/actions.md").read_text() * 10
    print("\nread_text_file through heed mcp, against the server alone (medians of 6 starts, calls interleaved)")
    with workspace() as space:
        for case in CASES:
            (space.project / "sample.txt").write_text(source[:case.size])
            # Two processes of the same server differ by a few percent for as long as they live.
            starts = [round_trips(space, case, order) for order in permutations(COMMANDS)]
            ratios = {name: [start[name] / start["direct"] for start in starts] for name in COMMANDS}
            ratio = median(ratios["heed"])
            print(f"  {case.size:>6} bytes, {case.rounds:>4} calls {case.pause / 1000:g} s apart"
                  f"  {ratio:.3f}x ({min(ratios['heed']):.2f} to {max(ratios['heed']):.2f})"
                  f"  of {median(start['direct'] for start in starts):.2f} ms"
                  f"  (through cat: {median(ratios['cat']):.3f}x)"
                  f"  target: {TARGET:g}x {'met' if ratio < TARGET else 'MISSED'}", flush=True)


if __name__ == "__main__":
    main()
