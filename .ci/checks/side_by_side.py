"""Real hosts as workers in tmux, in one project at once."""

import os
import subprocess
import time
from pathlib import Path

from headless import REPORTS, WRITES, agent
from report import Report, holds, lacks, same
from scene import Checks, Stage, Step, command_lines, play
from workspace import Workspace, files

WORKERS = {"ash": "gemini", "birch": "gemini", "cedar": "claude"}


def three_workers(stage: Stage) -> Checks:
    before = {name: path.read_bytes() for name, path in files(Path())}
    for name, host in WORKERS.items():
        role = ["--agent", "reader"] if name == "ash" else []
        stage.worker("start", name, "--host", host, *role, f"FIRST_{name}\nand a second line")
    for name in WORKERS:
        stage.worker("wait", name)
        stage.worker("send", name, f"!echo SECOND_{name}")
    listed = [stage.worker("wait", name)["worker"] for name in WORKERS]
    yield "two turns each", same([(worker["state"], worker["turns_done"]) for worker in listed], [("idle", 2)] * 3)
    for name in WORKERS:
        text = stage.requests(f"!echo SECOND_{name}")[-1]["text"]
        others = [mark for other in WORKERS if other != name for mark in (f"worker `{other}`", f"FIRST_{other}")]
        own = holds(text, f"worker `{name}`", f"ANSWER_{name}") + same("MARK_ROLE" in text, name == "ash")
        yield f"{name} sees only its own context", own + lacks(text, *others)
        yield f"{name}'s log", holds(stage.start("worker", "logs", name).stdout, f"ANSWER_{name}", f"SLOW_{name}")
    steps = [(worker["progress"] or {}).get("step") for worker in stage.worker("list")["workers"]]
    yield "the list shows progress", same(steps, ["MARK_STEP", None, "MARK_STEP"])
    yield "and the models", same([bool(worker["model"]) for worker in listed], [True] * 3)
    lines = b"".join(command_lines())
    kept = b"".join(path.read_bytes() for _, path in files(Path.home() / ".local/state") if not path.is_symlink())
    yield "the key is in no argument or file", lacks(repr(lines + kept), os.environ["GEMINI_API_KEY"])
    for name in ["birch", "cedar"]:
        stage.worker("send", name, f"THIRD_{name}")
    states = [stage.worker("wait", name, exits=1)["worker"]["state"] for name in ["birch", "cedar"]]
    yield "a command waits for approval", same(states, ["needs-input"] * 2)
    stage.worker("stop", "--all")
    yield "the project is as it was", same({name: path.read_bytes() for name, path in files(Path())}, before)


def untrusted(stage: Stage) -> Checks:
    stage.worker("start", "a", "--yolo", "MARK_TASK", without="GEMINI_CLI_TRUST_WORKSPACE")
    state = stage.worker("wait", "a", exits=1)["worker"]["state"]
    time.sleep(3)
    yield "the dialog stays", same(state, "needs-input") + holds(stage.start("worker", "logs", "a").stdout, "trust")
    yield "nothing is sent meanwhile", same(Path(os.environ["HOSTMAP_MOCK_REQUESTS"]).read_text(), "")
    tmux = stage.worker("attach", "a")["argv"][:-1]
    subprocess.run([*tmux, "send-keys", "Enter"], check=True)
    while stage.worker("list")["workers"][0]["state"] == "needs-input":
        time.sleep(0.2)
    stage.worker("wait", "a")
    stage.worker("stop", "a")
    yield "the turn follows the user's answer", holds(stage.requests("MARK_TASK")[0]["text"], "worker `a`")
    yield "which is kept", holds((Path.home() / ".gemini/trustedFolders.json").read_text(), str(Path.cwd()))


def check(space: Workspace, report: Report) -> None:
    script: list[Step] = [REPORTS[WORKERS[name]] | {"when": f"FIRST_{name}"} for name in ["ash", "cedar"]]
    for name, host in WORKERS.items():
        script += [
            {"text": f"ANSWER_{name}", "when": f"FIRST_{name}"},
            # Longer than a terminal must look idle for a turn to be over.
            {"text": f"SLOW_{name}", "when": f"SECOND_{name}", "delay": 6},
            {"call": "shell", "host": host, "command": WRITES, "when": f"THIRD_{name}"},
        ]
    play(space, report, three_workers, ["gemini", "claude"], script, agent("reader", "tools: [Read]"))
    play(space, report, untrusted, ["gemini"], [], {})
