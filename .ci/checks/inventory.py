"""What a real host says that it has loaded. None of it is invoked."""

import re
import sys
from pathlib import Path

from disarm import disarmed
from real_host import RealHost, Run, real_hosts
from report import StepError
from workspace import Workspace

Entry = tuple[str, str]  # a name and its description


def listing_hosts() -> dict[str, RealHost]:
    return {name: host for name, host in real_hosts().items() if "listings" in host.facts}


def listing(host: RealHost, kind: str, run: Run) -> list[Entry]:
    where = host.facts["listings"][kind]
    text = run.first.text if where["in"] == "request" else run.stdout
    part = re.search(where["within"], text, re.DOTALL)
    entries = re.findall(where["each"], part[1], re.DOTALL) if part else []
    if not entries:
        # Every host has built-in ones, so the listing itself was not found.
        raise StepError(f"{host.name} listed no {kind}\n{run.stderr[-2000:]}")
    return sorted((name, " ".join(description.split())) for name, description in entries)


def screen(space: Workspace, host: RealHost, project: Path) -> Run:
    facts = host.facts["screen"]
    driver = [sys.executable, str(Path(__file__).with_name("terminal.py")), facts["until"], *facts["command"]]
    return host.run(space, project, command=driver)


def inventory(space: Workspace, host: RealHost, project: Path) -> dict[str, list[Entry]]:
    """Every listing of `host`, taken in a disarmed copy of `project`."""
    copy = disarmed(space, project)
    headless = host.run(space, copy)
    seen: dict[str, list[Entry]] = {}
    for kind, where in host.facts["listings"].items():
        run = screen(space, host, copy) if where["in"] == "screen" else headless
        others = {name for name, _ in seen.get(where.get("without"), [])}
        seen[kind] = [entry for entry in listing(host, kind, run) if entry[0] not in others]
    return seen
