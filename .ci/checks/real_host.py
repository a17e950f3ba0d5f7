"""Runs hostmap with the pinned real hosts on its PATH, and reads what they sent to the mock model."""

import json
import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from install import path_of
from report import StepError
from workspace import Workspace, data

Step = dict[str, Any]


def ask(space: Workspace, project: Path, *arguments: str, older: bool = False) -> Any:
    """The JSON report of a command that starts hosts, whatever its exit code."""
    done = subprocess.run(
        [space.binary, "-C", project, "--json", *arguments],
        env={**os.environ, "PATH": path_of(space.hosts, older)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    (space.folder(f"report/{arguments[0]}") / "report.json").write_text(done.stdout, encoding="utf-8")
    if not done.stdout:
        raise StepError(f"`hostmap {arguments[0]}` exited {done.returncode}\n{done.stderr[-2000:]}")
    report = json.loads(done.stdout)
    if faults := [finding["message"] for finding in report["findings"] if finding["code"] != "disproved"]:
        raise StepError("\n".join(faults))
    if report["ok"] != (done.returncode == 0):
        raise StepError(f"`hostmap {arguments[0]}` exited {done.returncode}, against its report")
    return report


@dataclass(frozen=True)
class Request:
    text: str
    model: str
    tools: list[str]


@dataclass(frozen=True)
class Run:
    """`requests` holds those that declare tools; the others only ask for titles and the like."""

    requests: list[Request]
    stdout: str
    stderr: str

    @property
    def first(self) -> Request:
        if not self.requests:
            raise StepError(f"the host sent no request\n{self.stderr[-2000:]}")
        return self.requests[0]

    @property
    def text(self) -> str:
        return "\n".join(request.text for request in self.requests)


@dataclass(frozen=True)
class RealHost:
    name: str
    facts: dict[str, Any]

    def call(self, action: str, **values: str) -> list[Step]:
        """The mock model's step for one of the calls in the host's runtime."""
        return [{"call": action, **values}]

    def run(self, space: Workspace, project: Path, script: Sequence[Step] = (), command: Sequence[str] = ()) -> Run:
        """One headless run in `project` itself, or another `command` in the host's sandbox."""
        other = ["--exec", "--", *command] if command else []
        seen = ask(space, project, "sandbox", self.name, "--offline", "--script", json.dumps(script), *other)["result"]
        if seen["timed_out"]:
            raise StepError(f"{self.name} timed out\n{seen['stderr'][-2000:]}")
        requests = [Request(**request) for request in seen["requests"] if request["tools"]]
        return Run(requests, seen["stdout"], seen["stderr"])


def real_hosts(only: str = "") -> dict[str, RealHost]:
    """An optional host is among them only if `only` names it."""
    hosts = data("real-hosts").items()
    return {
        name: RealHost(name, facts) for name, facts in hosts if not facts.get("optional") or name in only.split("/")
    }
