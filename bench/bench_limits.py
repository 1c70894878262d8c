"""How long heed takes to give up past a limit, and how its time grows below one. Nothing is executed."""

import runpy
from collections.abc import Callable

from harness import HEED, ROOT, Subject, Workspace, workspace

GROWING: dict[str, Callable[[int], str]] = {
    "commands": lambda count: "ls src; " * count,
    "operands": lambda count: "rm -f " + " ".join(f"build/{number}" for number in range(count)),
    "new files": lambda count: "".join(f"echo x > build/{number}\n" for number in range(count)),
    "heredoc": lambda count: "cat <<EOF\n" + "a line with $HOME in it, and more text\n" * count + "EOF",
    "pipeline": lambda count: "ls" + " | cat" * count,
}


def checking(space: Workspace, name: str, command: str, exit_code: int, ratio: float | None = None) -> Subject:
    source = space.home / f"{name}.txt"
    source.write_text(command)
    return Subject(name, [HEED, "check", "--json", "-c", "-"], exit_code, source, ratio=ratio, megabytes=256)


def main() -> None:
    with workspace() as space:
        bombs = runpy.run_path(str(ROOT / "tests/cases/bombs.py"))["bombs"](space.project)
        space.compare("Past a limit", [Subject("sleep 1", ["sleep", "1"]), *(
            checking(space, name, command, 75, ratio=1) for name, (command, _) in bombs.items())], rounds=3)
        for name, make in GROWING.items():
            space.compare(f"Ten times the {name}", [checking(space, "500", make(500), 0),
                                                    checking(space, "5,000", make(5000), 0, ratio=12)], rounds=7)


if __name__ == "__main__":
    main()
