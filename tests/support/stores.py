"""The workspace in which the samples of tests/stores are recorded and opened."""

from pathlib import Path

from support.workspace import Workspace

# Stores hold absolute paths, so heed always sees the workspace here.
SEEN_ROOT = Path("/srv")
STORES = {"config": "home/.config/heed", "state": "home/.local/state/heed", "bin": "home/bin", "server": "server"}


class FixedWorkspace(Workspace):
    def __init__(self, root, network=False):
        super().__init__(root)
        self.env.update(HOME=f"{SEEN_ROOT}/home", PATH=f"/usr/bin:/bin:{SEEN_ROOT}/home/bin")
        self.entry = ["bwrap", "--dev-bind", "/", "/", "--bind", str(self.root), str(SEEN_ROOT),
                      "--unshare-uts", "--hostname", "sample", *([] if network else ["--unshare-net"]),
                      "--chdir", f"{SEEN_ROOT}/home/project"]

    def run(self, *argv, **options):
        return super().run(*self.entry, *argv, **options)
