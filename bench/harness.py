"""What the benchmarks share: a scratch workspace, interleaved timing of whole processes, and printed ratios."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("HEED_BUILD", ROOT / "build")).resolve()
HEED = str(BUILD / "heed")
PATH = "/usr/local/bin:/usr/bin:/bin"


@dataclass(frozen=True)
class Subject:
    """A process to time. Its output is thrown away."""

    name: str
    argv: Sequence[str]
    # Any other status ends the benchmark: a program that fails early would look fast.
    exit_code: int = 0
    stdin: Path = Path("/dev/null")
    env: Mapping[str, str] = field(default_factory=dict)
    # Targets, where it has any: the most times the baseline, and the most megabytes.
    ratio: float | None = None
    megabytes: float | None = None


@dataclass(frozen=True)
class Timing:
    milliseconds: float
    megabytes: float


@dataclass(frozen=True)
class Workspace:
    home: Path

    @property
    def project(self) -> Path:
        return self.home / "project"

    @property
    def env(self) -> dict[str, str]:
        return {"HOME": str(self.home), "PATH": PATH, "LANG": "C.UTF-8"}

    def run(self, *argv: str, check: bool = True) -> str:
        return subprocess.run(argv, cwd=self.project, env=self.env, check=check, stdout=subprocess.PIPE,
                              text=True).stdout

    def time(self, subjects: Sequence[Subject], rounds: int) -> list[Timing]:
        """The median time and the peak memory of each."""
        plan = [{"argv": [shutil.which(subject.argv[0], path=PATH) or subject.argv[0], *subject.argv[1:]],
                 "env": [f"{name}={value}" for name, value in {**self.env, **subject.env}.items()],
                 "cwd": str(self.project), "stdin": str(subject.stdin)} for subject in subjects]
        results = json.loads(subprocess.run([BUILD / "time_processes"], check=True, stdout=subprocess.PIPE, text=True,
                                            input=json.dumps({"rounds": rounds, "subjects": plan})).stdout)
        for subject, result in zip(subjects, results):
            if result["exit_codes"] != [subject.exit_code]:
                raise SystemExit(f"{subject.name} exited with {result['exit_codes']}, not {subject.exit_code}")
        return [Timing(result["median_nanoseconds"] / 1e6, result["peak_kilobytes"] / 1024) for result in results]

    def compare(self, title: str, subjects: Sequence[Subject], rounds: int) -> list[Timing]:
        """Prints each as a ratio to the first, which is the baseline."""
        timings = self.time(subjects, rounds)
        print(f"\n{title} (medians of {rounds} interleaved runs)")
        width = max(len(subject.name) for subject in subjects)
        for subject, timing in zip(subjects, timings):
            ratio = timing.milliseconds / timings[0].milliseconds
            targets = [f"{limit:g}{unit} {'met' if found <= limit else 'MISSED'}"
                       for found, limit, unit in [(ratio, subject.ratio, "x"),
                                                  (timing.megabytes, subject.megabytes, " MB")] if limit]
            print(f"  {subject.name:<{width}}  {ratio:6.2f}x  {timing.milliseconds:9.2f} ms  {timing.megabytes:6.1f} MB"
                  + (f"  target: {', '.join(targets)}" if targets else ""), flush=True)
        return timings


@contextmanager
def workspace() -> Iterator[Workspace]:
    """The sample workspace, under a scratch home."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve() / "case"
        subprocess.run(["bash", ROOT / "catalog/sample-workspace.sh", root], check=True)
        yield Workspace(root / "home")
