"""What a hook adds to each event of a conversation, against starting any program, and against another guard."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from harness import HEED, Subject, Workspace, workspace

OTHER_GUARD = "cc-safety-net"
OTHER_VERSION = "2.4.5"
HOOK = [HEED, "hook", "claude"]
ROUNDS = 1000
# Starting Node takes long enough to need fewer.
ROUNDS_WITH_OTHER = 100


def other_guard() -> list[str]:
    """Its hook command, installed from npm if need be."""
    node = shutil.which("node")
    if node is None:
        raise SystemExit(f"Comparing with {OTHER_GUARD} needs node and npm.")
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    prefix = cache / "heed-tests" / f"{OTHER_GUARD}-{OTHER_VERSION}"
    script = prefix / "node_modules/.bin" / OTHER_GUARD
    if not script.exists():
        subprocess.run(["npm", "install", "--prefix", str(prefix), "--ignore-scripts", "--no-audit", "--no-fund",
                        f"{OTHER_GUARD}@{OTHER_VERSION}"], check=True)
    return [node, str(script), "hook", "--coding-cli"]


def message(space: Workspace, event: str, **fields: object) -> Path:
    path = space.home.parent / f"{event}.json"
    path.write_text(json.dumps({"session_id": "0b6f1c52-7d1e-4f0a-9a57-3c2e8d94b1aa", "hook_event_name": event,
                                "transcript_path": str(space.home / "transcript.jsonl"), "cwd": str(space.project),
                                "prompt_id": "5d0c7e19-42b8-4c63-8f21-a9e6b3d70c44", "permission_mode": "default",
                                **fields}))
    return path


def main() -> None:
    with workspace() as space:
        call = {"tool_name": "Bash", "tool_input": {"command": "git status"}, "tool_use_id": "toolu_01"}
        before = message(space, "PreToolUse", **call)
        after = message(space, "PostToolUse", **call, tool_response={"stdout": space.run("git", "status")})
        floor = Subject("/bin/true", ["/bin/true"])
        hook = Subject("heed hook: git status", HOOK, stdin=before, ratio=2, megabytes=8)
        space.compare("Hook events, with nothing pending", [
            floor, hook,
            Subject("heed hook: its output", HOOK, stdin=after),
            Subject("heed hook: a prompt", HOOK, stdin=message(space, "UserPromptSubmit", prompt="Fix the test.")),
            Subject("heed hook: a stop", HOOK, stdin=message(space, "Stop", last_assistant_message="Done.")),
        ], rounds=ROUNDS)
        records = json.loads(space.run(HEED, "log", "--json"))
        if len(records) < ROUNDS or any(record["event"] != "allowed" for record in records):
            raise SystemExit("The hook did not allow and record every call.")
        other = Subject(f"{OTHER_GUARD} {OTHER_VERSION}", other_guard(), stdin=before)
        space.compare("Against another guard", [floor, hook, other], rounds=ROUNDS_WITH_OTHER)


if __name__ == "__main__":
    main()
