"""Assessing `rm -rf` on 100,000 files, against reading their sizes. Nothing is removed."""

import json

from harness import HEED, Subject, Workspace, workspace

FOLDERS = 200
FILES_EACH = 500
CHECK = [HEED, "check", "--json", "--", "rm", "-rf", "tree"]


def plant_tree(space: Workspace) -> None:
    for folder in range(FOLDERS):
        path = space.project / "tree" / f"folder-{folder}"
        path.mkdir(parents=True)
        for number in range(FILES_EACH):
            (path / f"file-{number}.txt").write_text(f"{number}\n")


def compare(space: Workspace, state: str, unrecoverable: int) -> None:
    danger = json.loads(space.run(*CHECK, check=False))["danger"]
    if (danger["affected_resource_count"], danger["unrecoverable_count"]) != (FOLDERS * FILES_EACH, unrecoverable):
        raise SystemExit(f"heed miscounted the {state} files: {danger}")
    space.compare(f"{FOLDERS * FILES_EACH:,} {state} files", [
        Subject("find -printf %s", ["find", "tree", "-printf", "%s"]),
        Subject("heed check -- rm -rf", CHECK, exit_code=75 if unrecoverable else 0, ratio=2, megabytes=64),
    ], rounds=11)


def main() -> None:
    with workspace() as space:
        plant_tree(space)
        compare(space, "untracked", FOLDERS * FILES_EACH)
        space.run("git", "add", "tree")
        space.run("git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "commit", "-qm", "Add a tree")
        compare(space, "committed", 0)


if __name__ == "__main__":
    main()
