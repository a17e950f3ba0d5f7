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


@dataclass
class Trial:
    command: list[str]
    # Gives the folder for one run.
    prepare: Callable[[], Path]
    # In each round.
    runs: int
    code: int = 0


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


def peak(trial: Trial) -> float:
    """In MiB. GNU time gives it, since a child of this process would inherit its own."""
    with tempfile.NamedTemporaryFile("r") as file:
        once(["time", "--quiet", "--format=%M", f"--output={file.name}", *trial.command], trial.prepare(), trial.code)
        return int(file.read()) / 1024


def costs(rounds: int, *trials: Trial) -> list[Cost]:
    """The trials take turns, so that a change in the machine's speed meets them all."""
    peaks = [peak(trial) for trial in trials]
    times: list[list[float]] = [[] for _ in trials]
    for _ in range(rounds):
        for trial, seconds in zip(trials, times, strict=True):
            seconds += [once(trial.command, trial.prepare(), trial.code) for _ in range(trial.runs)]
    return [Cost(statistics.median(seconds), most) for seconds, most in zip(times, peaks, strict=True)]


def fresh(parent: Path, source: Path | None = None) -> Path:
    """A new folder each time: making files where others were just deleted is slower on some file systems."""
    folder = Path(tempfile.mkdtemp(dir=parent))
    if source:
        shutil.copytree(source, folder, ignore=shutil.ignore_patterns(".state"), dirs_exist_ok=True)
    return folder


class Project:
    """One tool's copy of the specs."""

    def __init__(self, tool: Tool, work: Path, count: int) -> None:
        self.tool, self.work, self.specs = tool, work, fresh(work)
        self.spec = tool.generate(self.specs, count).relative_to(self.specs)
        self.synced = self.unsynced()
        once(tool.sync, self.synced, 0)
        self.clone = fresh(work, self.synced)

    def unsynced(self) -> Path:
        return fresh(self.work, self.specs)

    def edited(self) -> Path:
        with (self.synced / self.spec).open("a") as file:
            file.write("- One more line.\n")
        return self.synced

    def trials(self) -> list[Trial]:
        """One for each of the scenarios."""
        tool = self.tool
        syncs = [Trial(tool.sync, prepare, tool.runs) for prepare in (self.unsynced, lambda: self.synced, self.edited)]
        return [*syncs, Trial(tool.check, lambda: self.clone, tool.runs)]


def report(hostmap: str, tools: list[Tool], work: Path, count: int, rounds: int) -> None:
    projects = [Project(tool, work, count) for tool in tools]
    clone, spec, runs = projects[0].clone, projects[0].spec, tools[0].runs
    files = sum(path.is_file() for path in clone.rglob("*"))
    print(f"\n| {count:,} specs, {files:,} files | hostmap | rulesync | Ratio |\n|---|---|---|---|")
    for name, *trials in zip(SCENARIOS, *(project.trials() for project in projects), strict=True):
        ours, *peer = costs(rounds, *trials)
        theirs = f"{peer[0]} | {peer[0].seconds / ours.seconds:.0f}" if peer else "|"
        print(f"| {name} | {ours} | {theirs} |", flush=True)
    outputs = [str(path) for path in clone.iterdir() if "hostmap" not in path.name]
    others = {
        "Floor: `cp -r` of the outputs": Trial(["cp", "-r", *outputs, "."], lambda: fresh(work), runs),
        "Floor: reading every file": Trial(
            ["sh", "-c", "find . -type f -exec cat {} + >/dev/null"], lambda: clone, runs
        ),
        "`validate` of one file": Trial([hostmap, "validate", str(spec)], lambda: clone, 50),
        "`--version`": Trial([hostmap, "--version"], lambda: clone, 50),
    }
    for name, cost in zip(others, costs(rounds, *others.values()), strict=True):
        print(f"| {name} | {cost} | | |", flush=True)


def refusal(hostmap: str, project: Path, files: dict[str, str], runs: int) -> Cost:
    for path, text in files.items():
        workload.write(project / path, None, text)
    return costs(1, Trial(["sh", "-c", 'ulimit -v 262144; exec "$0" sync', hostmap], lambda: project, runs, code=1))[0]


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("hostmap", type=Path, help="a release build")
    parser.add_argument("--rulesync", type=Path, help="the peer's program; without it, only hostmap is timed")
    parser.add_argument("--sizes", type=int, nargs="*", default=[50, 500, 5000])
    parser.add_argument("--rounds", type=int, default=5, help="above 500 specs there is one")
    parser.add_argument("--runs", type=int, default=7, help="of hostmap in each round; the peer has one")
    given = parser.parse_args()
    hostmap = str(given.hostmap.absolute())
    tools = [Tool([hostmap, "sync"], [hostmap, "sync", "--check"], workload.for_hostmap, given.runs)]
    if given.rulesync:
        generate = [str(given.rulesync.absolute()), "generate"]
        tools.append(Tool(generate, [*generate, "--check"], workload.for_rulesync, 1))
    with tempfile.TemporaryDirectory() as work:
        for count in given.sizes:
            report(hostmap, tools, Path(work), count, given.rounds if count <= 500 else 1)
        print("\n| Refusal, under a cap of 256 MiB | hostmap |\n|---|---|")
        for name, files in refusals.projects():
            print(f"| {name} | {refusal(hostmap, fresh(Path(work)), files, given.runs)} |", flush=True)


main()
