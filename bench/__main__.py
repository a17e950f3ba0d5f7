"""Times hostmap beside rulesync and two floors, and prints Markdown tables. docs/performance.md has the method."""

import argparse
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import refusals
import workload

SCENARIOS = ["First sync", "Sync with nothing to do", "Sync after one edit", "`--check` in a fresh clone"]


@dataclass
class Cost:
    seconds: float
    mebibytes: float

    def __str__(self) -> str:
        took = f"{self.seconds:.2f} s" if self.seconds >= 1 else f"{self.seconds * 1000:.1f} ms"
        return f"{took}, {self.mebibytes:.0f} MiB"


@dataclass
class Tool:
    sync: list[str]
    check: list[str]
    generate: Callable[[Path, int], Path]
    runs: int


def once(command: list[str], folder: Path, code: int) -> float:
    """The seconds that it takes."""
    with tempfile.TemporaryFile() as said:
        environment = {"PATH": os.environ["PATH"], "HOME": str(folder.parent)}
        os.sync()
        started = time.perf_counter()
        ended = subprocess.run(command, cwd=folder, env=environment, stdout=said, stderr=said, check=False)
        seconds = time.perf_counter() - started
        if ended.returncode != code:
            said.seek(0)
            raise SystemExit(f"{command} exited {ended.returncode}:\n{said.read()[-2000:].decode(errors='replace')}")
        return seconds


def median(runs: int, command: list[str], prepare: Callable[[], Path], code: int = 0) -> Cost:
    """A first run warms the caches, under GNU time: a child of this process would inherit its peak memory."""
    with tempfile.NamedTemporaryFile("r") as peak:
        once(["time", "--quiet", "--format=%M", f"--output={peak.name}", *command], prepare(), code)
        mebibytes = int(peak.read()) / 1024
    return Cost(statistics.median(once(command, prepare(), code) for _ in range(runs)), mebibytes)


def fresh(parent: Path, source: Path | None = None) -> Path:
    """A new folder each time: making files where others were just deleted is slower on some file systems."""
    folder = Path(tempfile.mkdtemp(dir=parent))
    if source:
        shutil.copytree(source, folder, ignore=shutil.ignore_patterns(".state"), dirs_exist_ok=True)
    return folder


def measure(tool: Tool, work: Path, count: int) -> tuple[list[Cost], Path, Path]:
    """The cost of each scenario, a synced project, and one spec in it."""
    specs = fresh(work)
    spec = tool.generate(specs, count).relative_to(specs)
    projects: list[Path] = []

    def unsynced() -> Path:
        projects.append(fresh(work, specs))
        return projects[-1]

    def edited() -> Path:
        with (projects[-1] / spec).open("a") as file:
            file.write("- One more line.\n")
        return projects[-1]

    costs = [median(tool.runs, tool.sync, unsynced)]
    costs += [median(tool.runs, tool.sync, prepare) for prepare in (lambda: projects[-1], edited)]
    clone = fresh(work, projects[-1])
    return [*costs, median(tool.runs, tool.check, lambda: clone)], clone, spec


def floors(project: Path, work: Path, runs: int) -> tuple[int, Cost, Cost]:
    outputs = [str(path) for path in project.iterdir() if "hostmap" not in path.name]
    files = sum(path.is_file() for path in project.rglob("*"))
    read = ["sh", "-c", "find . -type f -exec cat {} + >/dev/null"]
    return files, median(runs, ["cp", "-r", *outputs, "."], lambda: fresh(work)), median(runs, read, lambda: project)


def report(hostmap: str, ours: Tool, peer: Tool | None, work: Path, count: int) -> None:
    costs, project, spec = measure(ours, work, count)
    files, copy, read = floors(project, work, ours.runs)
    version, validate = (
        median(50, [hostmap, *words], lambda: project) for words in (["--version"], ["validate", str(spec)])
    )
    theirs: list[Cost | None] = [*measure(peer, work, count)[0]] if peer else [None] * len(costs)
    print(f"\n| {count:,} specs, {files:,} files | hostmap | rulesync | Ratio |\n|---|---|---|---|")
    for name, cost, other in zip(SCENARIOS, costs, theirs, strict=True):
        print(f"| {name} | {cost} | {other or ''} | {f'{other.seconds / cost.seconds:.0f}' if other else ''} |")
    others = {"Floor: `cp -r` of the outputs": copy, "Floor: reading every file": read}
    for name, cost in {**others, "`validate` of one file": validate, "`--version`": version}.items():
        print(f"| {name} | {cost} | | |", flush=True)


def refusal(hostmap: str, project: Path, files: dict[str, str], runs: int) -> Cost:
    for path, text in files.items():
        workload.write(project / path, None, text)
    return median(runs, ["sh", "-c", 'ulimit -v 262144; exec "$0" sync', hostmap], lambda: project, code=1)


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("hostmap", type=Path, help="a release build")
    parser.add_argument("--rulesync", type=Path, help="the peer's program; without it, only hostmap is timed")
    parser.add_argument("--sizes", type=int, nargs="*", default=[50, 500, 5000])
    parser.add_argument("--runs", type=int, default=15)
    parser.add_argument("--peer-runs", type=int, default=1)
    given = parser.parse_args()
    hostmap = str(given.hostmap.absolute())
    ours = Tool([hostmap, "sync"], [hostmap, "sync", "--check"], workload.for_hostmap, given.runs)
    generate = [str(given.rulesync.absolute()), "generate"] if given.rulesync else []
    peer = Tool(generate, [*generate, "--check"], workload.for_rulesync, given.peer_runs) if generate else None
    with tempfile.TemporaryDirectory() as work:
        for count in given.sizes:
            report(hostmap, ours, peer, Path(work), count)
        print("\n| Refusal, under a cap of 256 MiB | hostmap |\n|---|---|")
        for name, files in refusals.projects():
            print(f"| {name} | {refusal(hostmap, fresh(Path(work)), files, given.runs)} |", flush=True)


main()
