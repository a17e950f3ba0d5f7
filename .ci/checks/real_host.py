"""Runs a real host through the probe, and reads what it sent to the mock model."""

import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from report import StepError
from workspace import Workspace, data, fill

Step = dict[str, Any]


def strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from strings(inner)


def tool_names(tools: Any) -> Iterator[str]:
    """The declared names, however the model API wraps or groups them."""
    for tool in tools:
        if group := tool.get("functionDeclarations") or tool.get("tools"):
            yield from tool_names(group)
        elif name := tool.get("function", tool).get("name"):
            yield name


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
        """The mock model's step for an action, or none if the host has no such tool."""
        calls = self.facts["calls"]
        return [fill(calls[action], **values)] if action in calls else []

    def arguments(self, prompt: str | list[str]) -> list[str]:
        words = [prompt] if isinstance(prompt, str) else prompt
        return [word for item in self.facts["arguments"] for word in (words if item == "<prompt>" else [item])]

    def run(
        self,
        space: Workspace,
        project: Path,
        prompt: str | list[str] = "hello",
        script: Sequence[Step] = (),
        options: Sequence[str] = (),
        arguments: Sequence[str] = (),
    ) -> Run:
        """`options` go to the probe; `arguments` replace the host's headless ones."""
        variables = [word for item in self.facts.get("environment", []) for word in ("--env", item)]
        command = [
            *(sys.executable, str(space.shared / "tools/probe/probe.py"), self.name, str(project)),
            *("--hosts-dir", str(space.hosts), "--node-dir", str(space.hosts / "node/bin")),
            *("--script", json.dumps(script), *variables, *options),
            *("--", *(arguments or self.arguments(prompt))),
        ]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
        if done.returncode:
            raise StepError(f"the probe could not run {self.name}\n{done.stderr[-2000:]}")
        (space.folder(f"probe/{self.name}") / "run.json").write_text(done.stdout, encoding="utf-8")
        seen = json.loads(done.stdout)
        if seen["timed_out"]:
            raise StepError(f"{self.name} timed out\n{seen['stderr'][-2000:]}")
        requests = [
            Request("\n".join(strings(body)), body.get("model", request["path"]), sorted(tool_names(body["tools"])))
            for request in seen["model_requests"]
            if (body := request["body"]).get("tools")
        ]
        return Run(requests, seen["stdout"], seen["stderr"])


def real_hosts() -> dict[str, RealHost]:
    return {name: RealHost(name, facts) for name, facts in data("real-hosts").items()}
