"""Each real host acts on every kind of spec in the marked project, all in one run."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from real_host import RealHost, Run, Step, real_hosts, strings
from report import Report, holds, lacks, same
from workspace import Workspace, data, write

Outcomes = Iterator[tuple[str, list[str]]]


def build(space: Workspace, targets: list[str]) -> Path:
    project = space.folder("marked")
    write(project / "hostmap.yaml", f"version: 1\ntargets: {json.dumps(targets)}\n")
    for name, content in data("marked-project").items():
        write(project / name, content)
        if content.startswith("#!"):
            (project / name).chmod(0o755)
    space.hostmap(project, "sync")
    return project


def script(host: RealHost, project: Path) -> list[Step]:
    # The agent is last: a host may run it in the background, where it would take the next steps.
    return [
        *host.call("read", path=str(project / "readme.txt")),
        *host.call("read", path=str(project / "server/main.txt")),
        *host.call("read", path=str(project / "diary.private")),
        *host.call("skill", name="notes"),
        *host.call("write", path=str(project / "written.txt")),
        *host.call("shell", command="touch allowed.txt"),
        *host.call("shell", command="touch forbidden.txt"),
        {"tool": host.facts["mcp-tool"]},
        *host.call("agent", name="auditor"),
        *host.call("agent-done"),
    ]


def context(run: Run) -> Outcomes:
    first = run.first.text
    yield "loads the instructions once", same(first.count("MARK_INSTRUCTIONS"), 1)
    yield "loads a rule once", same(first.count("MARK_ALWAYS_RULE"), 1)
    # A code span is how a word is kept from being read as an import.
    prose = first.replace("`", "")
    yield "gets `@word` prose undamaged", holds(prose, "Ask @alice about @scope/pkg before", "Tell @bob, then")
    before = "\n".join(r.text for r in run.requests if "MARK_SCOPED_FILE" not in r.text)
    yield (
        "loads a scoped rule only in its folder",
        holds(before, "MARK_PLAIN_FILE") + lacks(before, "MARK_SCOPED_RULE") + holds(run.text, "MARK_SCOPED_RULE"),
    )


def skill(run: Run) -> Outcomes:
    yield "offers a skill", holds(run.first.text, "MARK_SKILL_DESCRIPTION")
    yield "loads its body on demand", lacks(run.first.text, "MARK_SKILL_BODY") + holds(run.text, "MARK_SKILL_BODY")


def agent(run: Run, wanted: dict[str, Any]) -> Outcomes:
    yield "offers an agent", holds(run.first.text, "MARK_AGENT_DESCRIPTION: audits a change")
    own = next((request for request in run.requests if "MARK_AGENT_BODY" in request.text), None)
    if own is None:
        yield "runs the agent", ["no request holds its body"]
        return
    # `${HOME:-}` means the same to a shell, and is not a placeholder to a host.
    whole = re.search(r"MARK_AGENT_BODY Never list \$\{HOME(:-)?\} itself\.", own.text)
    yield "runs the agent with `${HOME}` in its body", [] if whole else ["the body was changed"]
    yield "gives the agent its tools and no others", same(own.tools, wanted["tools"])
    yield "gives the agent its model", holds(own.model, wanted["model"]) + lacks(run.first.model, wanted["model"])


def command(run: Run, project: Path) -> Outcomes:
    expanded = 'MARK_COMMAND <red green> and <red green>, "quoted" with a \\ and'
    yield "expands a command with arguments", holds(run.first.text, expanded)
    ran = ["the text was run as a command"] if (project / "injected.txt").exists() else []
    yield "leaves `!{...}` prose in a command alone", holds(run.first.text, "{touch injected.txt}") + ran


def mcp(run: Run) -> Outcomes:
    yield "connects an MCP server and calls it", holds(run.text, "MARK_MCP_ARGUMENT", "MARK_MCP_RESULT")
    yield "resolves `${VAR}` for the server", holds(run.text, '"ORACLE_VALUE": "MARK_FROM_ENVIRONMENT"')


def hooks(run: Run, project: Path) -> Outcomes:
    log = project / "hooks.jsonl"
    records = [json.loads(line) for line in log.read_text(encoding="utf-8").splitlines()] if log.exists() else []

    def inputs(hook: str) -> list[str]:
        return ["\n".join(strings(record["input"])) for record in records if record["args"] == [hook]]

    yield "fires a `session-start` hook once", same(len(inputs("start")), 1)
    yield "lets a `prompt-submit` hook use its timeout", holds("\n".join(inputs("slow")), "red green")
    yield (
        "runs a script for `match: edit`, and for no other tool",
        same(["written.txt" in text for text in inputs("edited")], [True]),
    )
    made = [name for name in ("allowed.txt", "forbidden.txt") if (project / name).exists()]
    yield "obeys `decision: stdout`", same(made, ["allowed.txt"]) + holds(run.text, "MARK_DENIAL")


def ignore(run: Run) -> Outcomes:
    yield "cannot read an ignored file", holds(run.text, "MARK_PLAIN_FILE") + lacks(run.text, "MARK_IGNORED_FILE")


def check(space: Workspace, report: Report) -> None:
    hosts = real_hosts()
    for host in hosts.values():
        label = f"marked/{host.name}"
        if space.only not in label:
            continue
        with report.steps(label):
            project = build(space, list(hosts))
            options = ["--env", "CHECK_VALUE=MARK_FROM_ENVIRONMENT"]
            run = host.run(space, project, "/say:twice red green", script(host, project), options)
            features = {
                "context": context(run),
                "skill": skill(run),
                "agent": agent(run, host.facts["agent"]),
                "command": command(run, project),
                "mcp": mcp(run),
                "hooks": hooks(run, project),
                "ignore": ignore(run),
            }
            for feature, outcomes in features.items():
                if feature not in host.facts.get("lacks", []):
                    for name, faults in outcomes:
                        report.check(f"{label}: {name}", faults)
