"""A real host sees the same items after an import as before, and Gemini loads converted agents."""

from collections import Counter
from pathlib import Path

from disarm import disarmed
from inventory import Entry, inventory, listing, listing_hosts
from native import items
from real_host import RealHost
from report import Report, same
from round_trip import imported
from workspace import Workspace, write

MARKED_NAMES = {"agents": "auditor", "skills": "notes", "commands": "say:twice", "descriptions": "say:twice"}


def names(entries: list[Entry]) -> Counter[str]:
    return Counter(name for name, _ in entries)


def built_in(space: Workspace, report: Report, host: RealHost) -> dict[str, set[str]]:
    """The host's own names. Finding the marked ones among them proves that the listings are read."""
    project = space.folder("marked")
    space.hostmap(project, "init", "--targets", host.name)
    for path in ("agents/auditor.md", "skills/notes/SKILL.md", "commands/say/twice.md"):
        write(project / ".hostmap" / path, "---\ndescription: Is marked\n---\nSay so.\n")
    space.hostmap(project, "sync")
    seen = inventory(space, host, project)
    report.check(
        f"marked/{host.name}: lists the agent, the skill and the command",
        [f"{kind}: {fault}" for kind in seen for fault in same(names(seen[kind])[MARKED_NAMES[kind]], 1)],
    )
    return {kind: set(names(entries)) - set(MARKED_NAMES.values()) for kind, entries in seen.items()}


def changes(kind: str, before: list[Entry], after: list[Entry]) -> list[str]:
    old, new = Counter(before), Counter(after)
    return [
        *(f"{kind}: only before: {name}: {text:.200}" for name, text in old - new),
        *(f"{kind}: only after: {name}: {text:.200}" for name, text in new - old),
        *(f"{kind}: {name} is listed {count} times" for name, count in names(after).items() if count > 1),
    ]


def check_imports(space: Workspace, report: Report, host: RealHost) -> None:
    projects = list(space.projects(host.name))
    own = built_in(space, report, host) if projects else {}
    for label, original in projects:
        with report.steps(f"{label}: before and after"):
            after = inventory(space, host, imported(space, host.name, original))
            before = inventory(space, host, original)
            counts = ", ".join(f"{kind}: {len(names(before[kind]).keys() - own[kind])}" for kind in before)
            report.check(
                f"{label}: the host sees the same before and after, each once ({counts})",
                [fault for kind in before for fault in changes(kind, before[kind], after[kind])],
            )


def check_convert(space: Workspace, report: Report, label: str, original: Path, gemini: RealHost) -> None:
    project = space.copy(original, "converted")
    space.hostmap(project, "convert", "--from", "claude", "--to", "gemini", "--allow-lossy")
    written = [item.name for item in items("gemini", project) if item.kind == "agent"]
    sources = [item for item in items("claude", original) if item.kind == "agent"]
    loaded = names(listing(gemini, "agents", gemini.run(space, disarmed(space, project))))
    report.check(
        f"{label}: converts, and gemini loads all {len(sources)} agents",
        [f"agents written: {fault}" for fault in same(len(written), len(sources))]
        + [f"{name} is loaded {loaded[name]} times" for name in written if loaded[name] != 1]
        + [f"left behind: {name}" for name in ("hostmap.yaml", ".hostmap") if (project / name).exists()],
    )


def check(space: Workspace, report: Report) -> None:
    hosts = listing_hosts()
    for host in hosts.values():
        with report.steps(f"{host.name}: listings"):
            check_imports(space, report, host)
    for label, original in space.projects("claude"):
        with report.steps(f"{label}: convert"):
            check_convert(space, report, label, original, hosts["gemini"])
