"""`verify` finds the demo's specs in all real hosts at once, runs none of its commands, and sees what is broken."""

from pathlib import Path
from typing import Any

from real_host import ask, real_hosts
from report import Report, holds, same
from workspace import Workspace, data, files, fill, write


def build(space: Workspace, targets: list[str]) -> tuple[Path, Path]:
    """The demo with more specs, and the folder in which their commands would leave a trace."""
    project, traces = space.folder("verify"), space.folder("traces")
    space.hostmap(project, "init", "--demo", "--targets", ",".join(targets))
    for path, content in fill(data("verified-project"), traces=str(traces)).items():
        write(project / path, content)
    space.hostmap(project, "sync", "--allow-lossy")
    return project, traces


def specs(host: Any, status: str) -> dict[str, str]:
    return {f"{spec['kind']} {spec['name']}": spec["detail"] for spec in host["specs"] if spec["status"] == status}


def all_hosts(space: Workspace, report: Report, label: str) -> None:
    hosts = real_hosts()
    project, traces = build(space, list(hosts))
    before = {name: path.read_bytes() for name, path in files(project)}
    result = ask(space, project, "verify", "--offline")
    for host in result["hosts"]:
        kinds = {name.split()[0] for name in specs(host, "loaded")}
        wanted = {"instructions", "rule", "agent", "skill", "hook", "mcp"} | set(hosts[host["host"]].facts["loads"])
        report.check(
            f"{label}: {host['host']} loads {len(specs(host, 'loaded'))} specs",
            same(host["reason"], None) + same(specs(host, "not-loaded"), {}) + same(kinds, wanted),
        )
    report.check(f"{label}: passes", same(result["ok"], True) + same(len(result["hosts"]), len(hosts)))
    report.check(f"{label}: runs none of the project's commands", same([name for name, _ in files(traces)], []))
    report.check(f"{label}: leaves the project", same({n: p.read_bytes() for n, p in files(project)} == before, True))


def commands(space: Workspace, report: Report, label: str) -> None:
    project, traces = build(space, ["claude"])
    [host] = ask(space, project, "verify", "--offline", "--run-commands")["hosts"]
    ran = [name for name, _ in files(traces)]
    report.check(f"{label}: runs them on request", same(ran, ["hook", "server", "skill-hook", "snippet"]))
    report.check(f"{label}: sees that the server names no tools", same(list(specs(host, "not-loaded")), ["mcp quits"]))


def broken(space: Workspace, report: Report, label: str) -> None:
    project, _ = build(space, ["gemini", "codex"])
    edits = {
        ".gemini/agents/reviewer.md": ("name:", "colour: red\nname:"),
        ".codex/agents/reviewer.toml": ("name =", "colour = 1\nname ="),
    }
    for name, (old, new) in edits.items():
        write(project / name, (project / name).read_text(encoding="utf-8").replace(old, new, 1))
    result = ask(space, project, "verify", "--offline")
    for host in result["hosts"]:
        missing = specs(host, "not-loaded")
        report.check(
            f"{label}: {host['host']} drops an agent with an unknown key, and says why",
            same(list(missing), ["agent reviewer"])
            + holds("".join(missing.values()), "colour")
            + same(result["ok"], False),
        )


def check(space: Workspace, report: Report) -> None:
    for part in (all_hosts, commands, broken):
        label = f"verify/{part.__name__}"
        if space.only in label:
            with report.steps(label):
                part(space, report, label)
