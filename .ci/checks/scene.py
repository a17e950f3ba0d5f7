"""Plays a function inside a sandbox, where hostmap can start real hosts as it would a user's own."""

import importlib
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from install import path_of
from report import Report, StepError
from workspace import Workspace, write

Step = dict[str, Any]
Checks = Iterator[tuple[str, list[str]]]


@dataclass(frozen=True)
class Stage:
    """What a scene can do from inside."""

    binary: str
    host: str

    def start(self, *arguments: str, without: str = "") -> subprocess.CompletedProcess[str]:
        """`without` names a variable to take away."""
        environment = {name: text for name, text in os.environ.items() if name != without}
        command = [self.binary, "--json", *arguments]
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=400, check=False)

    def run(self, *arguments: str, without: str = "") -> list[Any]:
        """The events of a run, whose exit code must agree with its result."""
        done = self.start("run", "--host", self.host, *arguments, without=without)
        events = [json.loads(line) for line in done.stdout.splitlines()]
        if not events or done.returncode != {"success": 0, "error": 1}.get(events[-1].get("status")):
            raise StepError(f"`run` exited {done.returncode}\n{done.stdout}{done.stderr}")
        return events

    def worker(self, *arguments: str, exits: int = 0, without: str = "") -> Any:
        done = self.start("worker", *arguments, without=without)
        if done.returncode != exits:
            log = self.start("worker", "logs", *arguments[1:2]).stdout
            raise StepError(f"`worker {' '.join(arguments)}` exited {done.returncode}\n{done.stdout}{log[-4000:]}")
        return json.loads(done.stdout)

    def requests(self, marker: str) -> list[Any]:
        """The requests for the model so far that declare tools and hold the marker."""
        lines = Path(os.environ["HOSTMAP_MOCK_REQUESTS"]).read_text(encoding="utf-8").splitlines()
        found = [request for request in map(json.loads, lines) if request["tools"] and marker in request["text"]]
        if not found:
            raise StepError(f"no request holds {marker}")
        return found


def command_lines() -> list[bytes]:
    lines = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        if int(path.parent.name) not in (1, os.getpid()):
            with suppress(OSError):
                lines.append(path.read_bytes())
    return [line for line in lines if line]


def strays() -> list[str]:
    """Every live process in the sandbox but its first and this one. A supervisor gets a moment to finish exiting."""
    for _ in range(20):
        if not (found := command_lines()):
            break
        time.sleep(0.1)
    return [f"still running: {line!r}" for line in found]


def play(
    space: Workspace,
    report: Report,
    scene: Callable[[Stage], Checks],
    hosts: Sequence[str],
    script: Sequence[Step],
    files: Mapping[str, str],
) -> None:
    """Make a project of `files`, play the scene in it, and report its checks."""
    label = f"{scene.__module__}/{'+'.join(hosts)}/{scene.__name__}"
    if space.only not in label:
        return
    project = space.folder(label)
    for name, text in {"hostmap.yaml": f"targets: [{', '.join(hosts)}]\n", **files}.items():
        write(project / name, text)
    subprocess.run(["git", "init", "-q", project], check=True)
    path = path_of(space.hosts)
    inner = [sys.executable, "-B", __file__, scene.__module__, scene.__name__, str(space.binary), hosts[0]]
    sandbox = ["sandbox", ",".join(hosts), "--offline", "--timeout", "10m", "--script", json.dumps(script)]
    command = [str(space.binary), "-C", str(project), *sandbox, "--exec", "--", *inner]
    done = subprocess.run(command, env={**os.environ, "PATH": path}, capture_output=True, text=True, check=False)
    if done.returncode:
        report.check(label, [done.stderr])
        return
    seen = json.loads(done.stdout)
    for name, faults in map(json.loads, seen["stdout"].splitlines()):
        report.check(f"{label}: {name}", faults)
    if seen["exit_code"] != 0:
        report.check(label, [seen["stderr"][-6000:] or "it did not end"])


def main(module: str, function: str, binary: str, host: str) -> None:
    try:
        for check in getattr(importlib.import_module(module), function)(Stage(binary, host)):
            print(json.dumps(check), flush=True)
    except StepError as error:
        sys.exit(str(error))
    print(json.dumps(["nothing is left running", strays()]))


if __name__ == "__main__":
    main(*sys.argv[1:])
