"""What heed adds to a harmless command, against the cost of starting any program."""

from harness import HEED, Subject, workspace


def main() -> None:
    with workspace() as space:
        space.compare("A harmless command", [
            Subject("/bin/true", ["/bin/true"]),
            Subject("heed check -- git status", [HEED, "check", "--", "git", "status"], ratio=2.5),
            Subject("heed run -- true", [HEED, "run", "--", "true"]),
        ], rounds=1000)


if __name__ == "__main__":
    main()
