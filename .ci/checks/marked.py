"""Each real host acts on every kind of spec in the marked project, alone and with all hosts enabled."""

import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from real_host import RealHost, Run, Step, real_hosts, strings
from report import Report, holds, lacks, same
from workspace import Workspace, data, write

Outcomes = Iterator[tuple[str, list[str]]]

# They cannot be run here, but the hosts that can may read their files.
OTHER_HOSTS = ["antigravity", "cursor"]


def build(space: Workspace, targets: list[str], name: str = "marked") -> Path:
    project = space.folder(name)
    subprocess.run(["git", "init", "--quiet", project], check=True)
    write(project / "hostmap.yaml", f"version: 1\ntargets: {json.dumps(targets)}\n")
    for path, content in data(f"{name}-project").items():
        write(project / path, content)
        if content.startswith("#!"):
            (project / path).chmod(0o755)
    space.hostmap(project, "sync")
    return project


def script(host: RealHost, project: Path) -> list[Step]:
    # The agent is last: a host may run it in the background, where it would take the next steps.
    return [
        *host.call("read", path=str(project / "readme.txt")),
        *host.call("read", path=str(project / "server/main.txt")),
        *host.call("read", path=str(project / "data/rows.sql")),
        *host.call("read", path=str(project / "diary.private")),
        *host.call("skill", name="notes"),
        *host.call("write", path=str(project / "written.txt"), relative="written.txt"),
        *host.call("shell", command="touch allowed.txt"),
        *host.call("shell", command="touch forbidden.txt"),
        *host.call("shell", command="touch vetoed.txt"),
        *host.call("mcp"),
        *host.call("agent", name="auditor"),
        *host.call("agent-done"),
    ]


def doubles(space: Workspace, project: Path, host: RealHost) -> set[str]:
    """The names of the specs that hostmap says reach the host more than once."""
    findings = json.loads(space.hostmap(project, "validate", "--json"))["findings"]
    return {f["name"] for f in findings if f["code"] == "double" and host.name in f["message"]}


def context(run: Run, doubled: set[str]) -> Outcomes:
    for name, mark in {"instructions": "MARK_INSTRUCTIONS", "always": "MARK_ALWAYS_RULE"}.items():
        yield loaded(run.first.text, name, mark, doubled)
    # A code span is how a word is kept from being read as an import.
    prose = run.first.text.replace("`", "")
    yield "gets `@word` prose undamaged", holds(prose, "Ask @alice about @scope/pkg before", "Tell @bob, then")


def loaded(text: str, name: str, mark: str, doubled: set[str]) -> tuple[str, list[str]]:
    count = text.count(mark)
    if name in doubled:
        return f"loads `{name}` more than once, as reported", [] if count > 1 else [f"loaded {count} times"]
    return f"loads `{name}` once", same(count, 1)


def after_reading(run: Run, mark: str) -> str:
    return next((request.text for request in run.requests if mark in request.text), "")


def globs(run: Run, doubled: set[str], lazy: bool) -> Outcomes:
    yield loaded(after_reading(run, "MARK_GLOB_FILE"), "queries", "MARK_GLOB_RULE", doubled)
    if lazy:
        yield "loads a rule with globs only for a match", lacks(run.first.text, "MARK_GLOB_RULE")


def scope(run: Run, doubled: set[str], inside: str) -> Outcomes:
    yield loaded(inside, "backend", "MARK_SCOPED_RULE", doubled)
    outside = after_reading(run, "MARK_PLAIN_FILE")
    yield "loads a scoped rule only in its folder", holds(outside, "MARK_PLAIN_FILE") + lacks(outside, "SCOPED_RULE")


def skill(run: Run) -> Outcomes:
    yield "loads a skill once", same(max(request.text.count("MARK_SKILL_BODY") for request in run.requests), 1)


def skill_on_demand(run: Run) -> Outcomes:
    first = run.first.text
    yield (
        "offers it once, without its body",
        same(first.count("MARK_SKILL_DESCRIPTION"), 1) + lacks(first, "SKILL_BODY"),
    )


def agent(run: Run, wanted: dict[str, Any]) -> Outcomes:
    yield "offers an agent", holds(run.first.text, "MARK_AGENT_DESCRIPTION: audits a change")
    own = next((request for request in run.requests if "MARK_AGENT_BODY" in request.text), None)
    if own is None:
        yield "runs the agent", ["no request holds its body"]
        return
    # `${HOME:-}` means the same to a shell, and is not a placeholder to a host.
    whole = re.search(r"MARK_AGENT_BODY Never list \$\{HOME(:-)?\} itself\.", own.text)
    yield "runs the agent with `${HOME}` in its body", [] if whole else ["the body was changed"]
    if "tools" in wanted:
        yield "gives the agent its tools and no others", same(own.tools, wanted["tools"])
    yield "gives the agent its model", holds(own.model, wanted["model"]) + lacks(run.first.model, wanted["model"])


def command(run: Run, project: Path) -> Outcomes:
    expanded = 'MARK_COMMAND <red green> and <red green>, "quoted" with a \\ and'
    yield "expands a command with arguments", holds(run.first.text, expanded)
    ran = ["the text was run as a command"] if (project / "injected.txt").exists() else []
    yield "leaves `!{...}` prose in a command alone", holds(run.first.text, "{touch injected.txt}") + ran


def mcp(run: Run) -> Outcomes:
    yield "connects an MCP server and calls it", holds(run.text, "MARK_MCP_ARGUMENT", "MARK_MCP_RESULT")
    unescaped = run.text.replace("\\", "")
    yield "resolves `${VAR}` for the server", holds(unescaped, '"ORACLE_VALUE": "MARK_FROM_ENVIRONMENT"')


def hook_inputs(project: Path, hook: str) -> list[str]:
    """What the hook was given, each time that it ran outside a subagent."""
    log = project / "hooks.jsonl"
    records = [json.loads(line) for line in log.read_text(encoding="utf-8").splitlines()] if log.exists() else []
    inputs = [record["input"] for record in records if record["args"] == [hook]]
    return ["\n".join(strings(given)) for given in inputs if "agent_id" not in given]


def hooks(project: Path, prompt_repeats: bool) -> Outcomes:
    yield "fires a `session-start` hook once", same(len(hook_inputs(project, "start")), 1)
    yield "fires a `stop` hook once", same(len(hook_inputs(project, "stop")), 1)
    prompts = ["red green" in text for text in hook_inputs(project, "slow")]
    yield (
        "fires a `prompt-submit` hook once for the prompt, and lets it use its timeout",
        same(prompts.count(True), 1) if prompt_repeats else same(prompts, [True]),
    )
    shell = hook_inputs(project, "veto")
    yield (
        "fires a `match: shell` hook once, and for no other tool",
        same(sum("allowed.txt" in text for text in shell), 1) + lacks("\n".join(shell), "written.txt"),
    )
    yield "fires a `match: mcp:oracle` hook once", same(["ping" in t for t in hook_inputs(project, "served")], [True])
    for claim, name in {"obeys `decision: stdout`": "forbidden.txt", "obeys exit code 2": "vetoed.txt"}.items():
        made = [file for file in ("allowed.txt", name) if (project / file).exists()]
        yield claim, same(made, ["allowed.txt"])


def hook_reasons(run: Run) -> Outcomes:
    yield "tells the model why a hook blocked", holds(run.text, "MARK_DENIAL", "MARK_VETO")


def edit_hook(project: Path) -> Outcomes:
    fired = ["written.txt" in text for text in hook_inputs(project, "edited")]
    yield "runs a script once for `match: edit`, and for no other tool", same(fired, [True])


def ignore(run: Run) -> Outcomes:
    yield "cannot read an ignored file", holds(run.text, "MARK_PLAIN_FILE") + lacks(run.text, "MARK_IGNORED_FILE")


def settings(run: Run, model: dict[str, str]) -> Outcomes:
    yield "uses the model in the settings", holds(run.first.model, model["name"])


def outcomes(space: Workspace, host: RealHost, targets: list[str]) -> Outcomes:
    facts, project = host.facts, build(space, targets)
    doubled, model = doubles(space, project, host), facts.get("model", {})
    options = ["--env", "ORACLE_VALUE=MARK_FROM_ENVIRONMENT", *(["--env", model["unset"]] if "unset" in model else [])]
    run = host.run(space, project, facts.get("prompt", "/say:twice red green"), script(host, project), options)
    inside = after_reading(run, "MARK_SCOPED_FILE")
    if flag := facts.get("scope-flag"):
        inside = host.run(space, space.copy(project, "scoped"), [flag, "server", "hello"]).first.text
    features = {
        "context": context(run, doubled),
        # Other hosts' entry files hold such a rule at all times, and this host may read them.
        "globs": globs(run, doubled, "lazy-globs" in facts and "queries" not in doubled),
        "scope": scope(run, doubled, inside),
        "skill": skill(run),
        "skill-on-demand": skill_on_demand(run),
        "agent": agent(run, facts["agent"]),
        "command": command(run, project),
        "mcp": mcp(run),
        "hooks": hooks(project, facts.get("prompt-hook-repeats", False)),
        "hook-reasons": hook_reasons(run),
        "edit-hook": edit_hook(project),
        "ignore": ignore(run),
        "settings": settings(run, model),
    }
    for feature, found in features.items():
        if feature not in facts.get("lacks", []):
            yield from found


def check(space: Workspace, report: Report) -> None:
    hosts = real_hosts()
    for host in hosts.values():
        for company, targets in {"alone": [host.name], "with-all": [*hosts, *OTHER_HOSTS]}.items():
            label = f"marked/{host.name}/{company}"
            if space.only in label:
                with report.steps(label):
                    for name, faults in outcomes(space, host, targets):
                        report.check(f"{label}: {name}", faults)
