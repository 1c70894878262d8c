"""Commands past a limit, each with words that the answer must have. The tests and bench/ share them."""

from pathlib import Path


def bombs(project: Path) -> dict[str, tuple[str, str]]:
    """Also makes the files in `project` that some of them need."""
    (project / "again.sh").write_text("sh again.sh; sh again.sh\n")
    (project / "sourced.sh").write_text(". ./sourced.sh\n")
    (project / "again.mk").write_text("all:\n\t$(MAKE) -f again.mk\n\t$(MAKE) -f again.mk\n")
    for name, target in [("ping", "pong"), ("pong", "ping"), ("self", ".")]:
        (project / name).symlink_to(target)
    return {
        "long text": ("echo " + "a" * 2**20, "1 MiB"),
        "deep subshells": ("( " * 5000 + "ls" + " )" * 5000, "100 levels"),
        "deep substitutions": ("echo " + "$(echo " * 5000 + ")" * 5000, "100 levels"),
        "deep wrappers": ("env " * 20000 + "ls", "limit"),
        "wrapped long word": ("env " * 99 + "echo " + "a" * 1_000_000, "limit"),
        "deep eval": ("eval " * 20000 + "ls", "limit"),
        "nested braces": ("echo " + "{a,b}" * 40, "limit"),
        "long range": ("echo {1..999999999}", "limit"),
        "many ranges": ("echo" + " {1..9999}" * 5000, "limit"),
        "nested loops": ("for a in {1..999}; do " * 4 + "ls" + "; done" * 4, "limit"),
        "nested open loops": ("while ls; do x=$x.; " * 40 + "ls" + "; done" * 40, "limit"),
        "doubling value": ("x=ab; " + "x=$x$x; " * 60, "limit"),
        "doubling list": ("set -- a b; " + 'set -- "$@" "$@"; ' * 60, "limit"),
        "recursive function": ("f() { f; f; }; f", "limit"),
        "fork bomb": (":(){ :|:& };:", "limit"),
        "recursive trap": ("f() { (trap f EXIT); }; f", "limit"),
        "recursive script": ("sh again.sh", "limit"),
        "recursive source": (". ./sourced.sh", "limit"),
        "recursive recipe": ("make -f again.mk", "limit"),
        "doubling tree": ("mkdir a; " + "".join(f"cp -r a a/{n}; " for n in range(60)), "limit"),
        "many branches": ("".join(f"ls && touch f{n}; " for n in range(200)), "limit"),
        "symlink cycle": ("rm -rf ping/x", "symbolic links"),
        "wide glob": ("ls " + "{self,self}/" * 12 + "*/../*/../*/../*", "limit"),
    }
