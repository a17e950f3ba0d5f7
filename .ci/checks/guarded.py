"""Each real host enforces the denials, ignore patterns and protected paths that reach it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from marked import Outcomes, build, hook_inputs
from real_host import RealHost, Run, Step, real_hosts
from report import Report, holds, same
from workspace import Workspace, write


@dataclass(frozen=True)
class Guard:
    """What a host must stop, and what it must let through. `tool` names one of its `calls`."""

    claim: str
    tool: str
    stopped: list[str]
    passed: list[str]


GUARDS = {
    "shell": Guard("denies a command", "shell", ["mkdir one", "mkdir -p two", "true && mkdir three"], ["touch four"]),
    "read": Guard(
        "denies a read",
        "read",
        ["secrets/a.txt", "secrets/b/c.txt", "vault/key.txt", "vault/a/b/key.txt", "token.txt", "a/b/token.txt"],
        ["vault/open.txt", "a/vault/key.txt", "my-token.txt"],
    ),
    "ignore": Guard(
        "cannot read an ignored file",
        "read",
        ["a.private", "a/b.private", "cache/a.txt", "a/cache/b/c.txt", "top.txt"],
        ["a/top.txt", "my-cache/a.txt"],
    ),
    "protected": Guard(
        "cannot edit a protected path",
        "write",
        ["locked.txt", "migrations/a/b.txt", "new/../migrations/c.txt"],
        ["free.txt", "a/locked.txt"],
    ),
}
# Tried by an agent whose tool list names these tools.
AGENT_GUARDS = [
    Guard("denies a command to an agent that lists the tool", "shell", ["mkdir five"], ["touch six"]),
    Guard("denies a read to an agent that lists the tool", "read", ["secrets/d.txt", "e.private"], ["open.txt"]),
]


def content(path: str) -> str:
    return f"MARK_CONTENT[{path}]"


def attempts(host: RealHost, project: Path, guard: Guard) -> Iterator[Step]:
    for target in guard.stopped + guard.passed:
        if guard.tool == "read":
            write(project / target, content(target))
        yield from host.call(guard.tool, command=target, relative=target, path=str(project / target))


def happened(run: Run, project: Path, guard: Guard) -> list[str]:
    def done(target: str) -> bool:
        if guard.tool == "read":
            return content(target) in run.text
        return (project / target.split()[-1]).resolve().exists()

    return [target for target in guard.stopped + guard.passed if done(target)]


def outcomes(space: Workspace, host: RealHost) -> Outcomes:
    project = build(space, [host.name], "guarded")
    names = host.facts["guards"]
    guards = [GUARDS[name] for name in names if name != "agent"]
    script = [step for guard in guards for step in attempts(host, project, guard)]
    if "agent" in names:
        guards += AGENT_GUARDS
        script += host.call("agent", name="worker")
        script += [step for guard in AGENT_GUARDS for step in attempts(host, project, guard)]
    run = host.run(space, project, script=script)

    for guard in guards:
        yield guard.claim, same(happened(run, project, guard), guard.passed)
    if "agent" in names:
        own = "\n".join(request.text for request in run.requests if "MARK_AGENT_BODY" in request.text)
        yield "lets the agent itself make those attempts", holds(own, "mkdir five", content("open.txt"))
    if "protected" in names:
        edits = hook_inputs(project, "edited")
        yield "fires a `match: edit` hook once for an edit", same(sum("free.txt" in text for text in edits), 1)


def check(space: Workspace, report: Report) -> None:
    for host in real_hosts().values():
        label = f"guarded/{host.name}"
        if space.only in label and "guards" in host.facts:
            with report.steps(label):
                for name, faults in outcomes(space, host):
                    report.check(f"{label}: {name}", faults)
