"""What a rehearsal costs beyond bubblewrap's own start, in a small workspace and in a large one."""

import tempfile
from pathlib import Path

from harness import HEED, Subject, Workspace, workspace

FOLDERS = 1000
FILES_A_FOLDER = 100


def compare(space: Workspace, title: str) -> None:
    project = str(space.project)
    # In memory, as heed's are: on a disk, bubblewrap would also wait for a sync.
    with tempfile.TemporaryDirectory(dir="/dev/shm") as scratch:
        upper, work = Path(scratch, "upper"), Path(scratch, "work")
        upper.mkdir()
        work.mkdir()
        bare = ["bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--ro-bind", "/", "/", "--dev", "/dev",
                "--proc", "/proc", "--overlay-src", project, "--overlay", str(upper), str(work), project, "true"]
        if '"complete":true' not in space.run(HEED, "run", "--dry-run", "--rehearse", "--json", "--", "true"):
            raise SystemExit("no rehearsal is possible here")
        space.compare(title, [
            Subject("bwrap, with one overlay", bare),
            Subject("heed run --dry-run --rehearse -- true", [HEED, "run", "--dry-run", "--rehearse", "--", "true"],
                    ratio=1.5),
        ], rounds=200)


def main() -> None:
    with workspace() as space:
        compare(space, "Rehearsing in the sample workspace")
        for number in range(FOLDERS):
            folder = space.project / "many" / str(number)
            folder.mkdir(parents=True)
            for name in range(FILES_A_FOLDER):
                (folder / str(name)).touch()
        compare(space, f"Rehearsing in a workspace of {FOLDERS * FILES_A_FOLDER:,} files")


if __name__ == "__main__":
    main()
