"""Real servers and clients in a sandbox of their own, and the steps that the tests of previews share."""

import json
import os
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from support.gate import hold, outcome, run
from support.terminal import approve
from support.workspace import Workspace, build_sample

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "heed-tests"
IS_ROOT = os.geteuid() == 0

# Only loopback is left, and the sockets of the machine's own servers are covered.
SEAL = """
ip link set lo up
for folder in /run /dev/shm /var/lib/containers; do [ ! -d $folder ] || mount -t tmpfs tmpfs $folder; done
echo ready
exec cat
"""


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.2)


class Sandbox(Workspace):
    """A trusted sample workspace whose programs run in their own network and mount namespaces."""

    def __init__(self, root, name):
        super().__init__(build_sample(root))
        self.env["PATH"] = f"{CACHE / name / 'bin'}:/usr/bin:/bin:/usr/sbin:/sbin"
        self.trust()
        user = [] if IS_ROOT else ["--map-root-user"]
        holder = subprocess.Popen(["unshare", *user, "--net", "--mount", "sh", "-ec", SEAL], env=self.env,
                                  stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert holder.stdout.readline() == b"ready\n", "these tests need network and mount namespaces"
        self.processes = [holder]

    def entry(self, cwd=None):
        """The words that put a program into the sandbox."""
        user = [] if IS_ROOT else ["--user", "--preserve-credentials"]
        return ["nsenter", f"--target={self.processes[0].pid}", *user, "--net", "--mount",
                "env", f"--chdir={cwd or self.project}"]

    def run(self, *argv, cwd=None, timeout=180, **options):
        return super().run(*self.entry(cwd), *argv, timeout=timeout, **options)

    def sh(self, text, **options):
        """Runs shell text without heed, and returns what it prints."""
        done = self.run("bash", "-ec", text, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def serve(self, text):
        with open(self.root / "servers.log", "ab") as log:
            self.processes.append(subprocess.Popen([*self.entry(self.root), "bash", "-c", "exec " + text], env=self.env,
                                                   stdin=subprocess.DEVNULL, stdout=log, stderr=log))

    def wait_for(self, text):
        wait_until(lambda: self.run("bash", "-ec", text).returncode == 0)

    def preview(self, command, **options):
        return json.loads(self.heed("check", "--preview", "--json", "-c", command, **options).stdout)

    def approved(self, command, **options):
        """The flag that confirms a request which a person has approved."""
        token = hold(self, command=command, **options)
        approve(self, token)
        return f"--confirm={token}"

    def confirm(self, flag, command, **options):
        status, report = run(self, flag, command=command, **options)
        assert (status, report["executed"]) == (0, True), report
        return report

    def carry_out(self, command, snapshot, **options):
        """Previews a command, proves that this changed nothing, approves it and executes it.

        `snapshot` gives the set of what exists. Returns the report and what has disappeared.
        """
        before = snapshot()
        status, report = run(self, "--dry-run", command=command, **options)
        assert (status, report["danger"]["source"]) == (0, "measured"), report
        assert snapshot() == before
        approve(self, report["confirm_token"])
        self.confirm(f"--confirm={report['confirm_token']}", command, **options)
        return report, before - snapshot()

    def assert_plan_changes(self, command, change, **options):
        flag = self.approved(command, **options)
        change()
        assert outcome(self, flag, command=command, **options) == (76, "plan_changed")


@contextmanager
def sandbox(name):
    with tempfile.TemporaryDirectory(prefix=f"heed-{name}-") as scratch:
        box = Sandbox(Path(scratch) / "case", name)
        try:
            yield box
        finally:
            for process in reversed(box.processes):
                process.kill()
                process.wait()


def count_of(report):
    """The measured count, and whether it is exact."""
    return report["danger"]["affected_resource_count"], report["danger"]["count_is_exact"]


def words_of(report):
    return " ".join(operation["consequence"] for operation in report["operations"])
