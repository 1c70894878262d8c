"""What `heed mcp` adds to a read's round trip, between the official client and the filesystem server."""

import json
import os
import subprocess
from pathlib import Path

from harness import HEED, ROOT, workspace

MODULES = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "heed-tests/mcp/node_modules"
SERVER = ["node", str(MODULES / "@modelcontextprotocol/server-filesystem/dist/index.js"), "."]
# The least that any process in between can add.
RELAY = ["sh", "-c", 'cat | "$@" | cat', "sh"]
ROUNDS = 2000
TARGET = 1.1


def main() -> None:
    subprocess.run([ROOT / "tests/system/mcp/install"], check=True)
    source = (ROOT / "docs/actions.md").read_text() * 10
    print(f"\nread_text_file through heed mcp, against the server alone (medians of {ROUNDS} interleaved calls)")
    with workspace() as space:
        for size in 100, 4_000, 64_000:
            (space.project / "sample.txt").write_text(source[:size])
            plan = {"commands": [SERVER, [HEED, "mcp", "--trust-annotations", "--", *SERVER], RELAY + SERVER],
                    "rounds": ROUNDS, "call": {"name": "read_text_file", "arguments": {"path": "sample.txt"}}}
            env = {**space.env, "PATH": os.environ["PATH"], "NODE_PATH": str(MODULES)}
            direct, proxied, relayed = json.loads(subprocess.run(
                ["node", str(ROOT / "bench/mcp_round_trips.cjs"), json.dumps(plan)], cwd=space.project, check=True,
                env=env, stdout=subprocess.PIPE).stdout)
            ratio = proxied / direct
            print(f"  {size:>6} bytes  {ratio:6.2f}x  {proxied:7.3f} ms against {direct:.3f} ms"
                  f"  (through cat: {relayed / direct:.2f}x)"
                  f"  target: {TARGET:g}x {'met' if ratio <= TARGET else 'MISSED'}", flush=True)


if __name__ == "__main__":
    main()
