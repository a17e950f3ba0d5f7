"""The corpus's agnostic-ai project syncs in place, and the real hosts load the result."""

import re
from pathlib import Path

from disarm import disarmed
from documents import as_list, markdown, read, structured
from inventory import listing, listing_hosts
from real_host import RealHost
from report import Report, StepError, holds, same
from workspace import Workspace, files, write


def retarget(config: Path, targets: list[str]) -> None:
    text, count = re.subn(r"(?m)^targets:\n(?: +- .*\n)+", f"targets: [{', '.join(targets)}]\n", read(config))
    if count != 1:
        raise StepError(f"{config.name} has no list of targets")
    write(config, text)


def prose(text: str) -> str:
    """Text without the code-span marks and heading levels that a sync may change."""
    return re.sub(r"[`#]", "", text)


def lines_missing(text: str, spec: Path) -> list[str]:
    body = prose(markdown(read(spec))[1])
    return [f"{spec.name}: {fault}" for fault in holds(prose(text), *map(str.strip, body.splitlines()))]


def check_host(space: Workspace, report: Report, label: str, host: RealHost, synced: Path) -> None:
    def specs(pattern: str) -> list[Path]:
        if found := sorted((synced / ".agnostic-ai").glob(pattern)):
            return found
        raise StepError(f"the project has no {pattern}")

    project = disarmed(space, synced)
    rules = specs("rules/*.md")
    script = []
    if host.facts.get("lazy-globs"):
        globs = {glob for rule in rules for glob in as_list(markdown(read(rule))[0].get("globs"))[:1]}
        for glob in sorted(globs):
            sample = project / glob.replace("**", "deep").replace("*", "sample")
            write(sample, "sample\n")
            script += host.call("read", path=str(sample))
    run = host.run(space, project, script=script)

    texts = [*specs("AGNOSTIC_AI.md"), *rules]
    report.check(
        f"{label}: {host.name} loads the instructions and {len(rules)} rules",
        [fault for spec in texts for fault in lines_missing(run.text, spec)],
    )
    agents = [markdown(read(spec))[0]["description"] for spec in specs("agents/*.md")]
    report.check(f"{label}: {host.name} offers {len(agents)} agents", holds(run.first.text, *agents))

    skills = {spec.parent.name: markdown(read(spec))[0] for spec in specs("skills/*/SKILL.md")}
    # A host may keep a skill that only the user can start from the model. It must still list it.
    names = {name for name, _ in listing(host, "skills", run)}
    faults = []
    for name, fields in skills.items():
        listed = fields.get("disable-model-invocation") and name in names
        faults += [] if listed else holds(run.first.text, fields["description"])
    report.check(f"{label}: {host.name} offers {len(skills)} skills", faults)


def check_untouched(space: Workspace, report: Report, label: str, original: Path) -> None:
    project = space.copy(original, "untouched")
    space.hostmap(project, "sync")
    space.hostmap(project, "sync", "--check")
    report.check(
        f"{label}: syncs untouched, is then up to date, and keeps its own files",
        [f"changed: {name}" for name, path in files(original) if path.read_bytes() != (project / name).read_bytes()],
    )
    wanted = structured(original / ".agnostic-ai/overlays/claude.settings.json")["permissions"]["deny"]
    settings = project / ".claude/settings.json"
    written = structured(settings).get("permissions", {}).get("deny") if settings.exists() else None
    report.check(f"{label}: has its overlay's {len(wanted)} deny rules in .claude/settings.json", same(written, wanted))


def check(space: Workspace, report: Report) -> None:
    hosts = listing_hosts()
    for label, original in space.projects("agnostic-ai"):
        with report.steps(f"{label}: untouched"):
            check_untouched(space, report, label, original)
        with report.steps(label):
            project = space.copy(original, "legacy")
            retarget(project / "agnostic-ai.yaml", [*hosts, "antigravity"])
            space.hostmap(project, "sync")
            space.hostmap(project, "sync", "--check")
            report.check(f"{label}: syncs with only `targets` changed, and is then up to date", [])
            for host in hosts.values():
                with report.steps(f"{label}: {host.name}"):
                    check_host(space, report, label, host, project)
