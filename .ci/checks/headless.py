"""`run` and headless workers on each real host."""

from pathlib import Path

from report import Report, holds, lacks, same
from scene import Checks, Stage, Step, play
from workspace import Workspace

HOSTS = ["gemini", "claude", "codex", "opencode", "copilot", "qwen"]
PROGRESS = {"step": "MARK_STEP", "percent": 60}
# The call with which a model reports progress on each host.
REPORTS: dict[str, Step] = {
    "gemini": {"tool": "mcp_hostmap_report_progress", "args": PROGRESS},
    "claude": {"tool": "mcp__hostmap__report_progress", "args": PROGRESS},
    "codex": {"tool": "report_progress", "namespace": "mcp__hostmap", "args": PROGRESS},
    "opencode": {"tool": "hostmap_report_progress", "args": PROGRESS},
    "copilot": {"tool": "hostmap-report_progress", "args": PROGRESS},
    "qwen": {"tool": "tool_call", "args": {"name": "mcp__hostmap__report_progress", "arguments": PROGRESS}},
}
# No host takes this for a command that needs no approval.
WRITES = "python3 -c \"open('made', 'w')\""


def agent(name: str, fields: str) -> dict[str, str]:
    return {f".hostmap/agents/{name}.md": f"---\nname: {name}\ndescription: A role\n{fields}\n---\n\nMARK_ROLE\n"}


def yolo(host: str) -> list[str]:
    """Claude Code refuses root the flag behind `--yolo`, so its project allows the shell instead."""
    return [] if host == "claude" else ["--yolo"]


def one_task(stage: Stage) -> Checks:
    events = stage.run(*yolo(stage.host), "--", "--- MARK_FIRST")
    kinds = [event["type"] for event in events]
    yield "the event types", same(kinds, ["init", "tool_use", "tool_result", "message", "result"])
    start, call, output, _, result = events
    yield "a portable call", same(call["name"], "Bash") + holds(output["output"], "42")
    yield "the result", same([result["status"], result["text"]], ["success", "MARK_ANSWER"])
    yield "its tokens", same([result["tokens"]["input"] > 0, result["tokens"]["output"] > 0], [True, True])
    again = stage.run("--resume", start["session_id"], "MARK_SECOND")[-1]
    remembered = holds(stage.requests("MARK_SECOND")[0]["text"], "MARK_FIRST", "MARK_ANSWER")
    yield "a resumed run remembers", remembered + same(again["session_id"], result["session_id"])
    yield "an API error", same(again["reason"], "api-error")


def with_a_role(stage: Stage) -> Checks:
    stage.worker("start", "a", "--host", stage.host, "--headless", "--agent", "reader", *yolo(stage.host), "MARK_TASK")
    worker = stage.worker("wait", "a")["worker"]
    stage.worker("stop", "a")
    yield "the context", holds(stage.requests("MARK_TASK")[0]["text"], "MARK_ROLE", "the worker `a`", "`pkill`")
    yield "progress", holds(str(worker["progress"]), "MARK_STEP", "60")
    yield "a portable name", holds(stage.start("worker", "logs", "a").stdout, '"name":"mcp__hostmap__report_progress"')
    yield "the role's limit holds", same(Path("made").exists(), False)


def through_a_subagent(stage: Stage) -> Checks:
    stage.run("--agent", "no-shell", "--yolo", "hi")
    tools = {tool for request in stage.requests("MARK_DELEGATED") for tool in request["tools"]}
    yield "a limit binds it too", same("bash" in tools, False) + same(Path("made").exists(), False)


def unapproved(stage: Stage) -> Checks:
    stage.worker("start", "a", "--host", stage.host, "--headless", "--agent", "runner", "MARK_TASK")
    worker = stage.worker("wait", "a")["worker"]
    stage.worker("stop", "a")
    yield "the bridge needs no approval", holds(str(worker["progress"]), "MARK_STEP")
    yield "a command does", same([Path("made").exists(), worker["result"]["text"]], [False, "MOCK_DONE"])
    yield "nor can a plan lift that", lacks(" ".join(stage.requests("MARK_TASK")[0]["tools"]), "enter_plan_mode")


def failures(stage: Stage) -> Checks:
    yield "no credentials", same(stage.run("hi", without="GEMINI_API_KEY")[-1]["reason"], "no-credentials")
    untrusted = stage.run("--yolo", "hi", without="GEMINI_CLI_TRUST_WORKSPACE")[-1]
    yield "an untrusted folder", same(untrusted["reason"], "untrusted-folder")
    yield "a loop", same(stage.run("MARK_LOOP")[-1]["reason"], "loop-detected")
    result = stage.run("--timeout", "25s", "MARK_BUSY")[-1]
    yield "a constant 429 ends at the deadline", same(result["reason"], "deadline") + holds(result["error"], "429")


def turn_limit(stage: Stage) -> Checks:
    yield "the reason", same(stage.run("--agent", "quick", "hi")[-1]["reason"], "turn-limit")


def check(space: Workspace, report: Report) -> None:
    task: list[Step] = [
        {"status": 400, "when": "MARK_SECOND", "repeat": True},
        {"call": "shell", "command": "echo $((6 * 7))"},
        {"text": "MARK_ANSWER"},
    ]
    shell_allowed = {".claude/settings.json": '{"permissions": {"allow": ["Bash"]}}'}
    for host in HOSTS:
        script = [REPORTS[host], {"call": "shell", "command": WRITES}]
        limit = "readonly: true" if host == "codex" else "tools: [Read]"
        play(space, report, one_task, [host], task, shell_allowed)
        play(space, report, with_a_role, [host], script, shell_allowed | agent("reader", limit))
        # Codex asks for nothing that its own sandbox allows.
        if host != "codex":
            play(space, report, unapproved, [host], script, agent("runner", "tools: [Read, Bash]"))
    delegation = [
        {"call": "agent", "name": "general", "prompt": "MARK_DELEGATED"},
        {"call": "shell", "command": WRITES},
    ]
    play(space, report, through_a_subagent, ["opencode"], delegation, agent("no-shell", "disallowedTools: [Bash]"))
    reading: Step = {"call": "read", "path": "hostmap.yaml", "repeat": True}
    faults = [reading | {"when": "MARK_LOOP"}, {"status": 429, "when": "MARK_BUSY", "repeat": True}]
    play(space, report, failures, ["gemini"], faults, {})
    play(space, report, turn_limit, ["claude"], [reading], agent("quick", "maxTurns: 2"))
