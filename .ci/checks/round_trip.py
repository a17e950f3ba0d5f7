"""Each corpus project is imported, and its specs alone give native files that mean the same."""

import shutil
from collections import Counter
from pathlib import Path

from compare import differences
from native import items
from report import Report, StepError
from workspace import CI, Workspace, data, files


def snapshot(project: Path) -> dict[str, bytes]:
    return {name: path.read_bytes() for name, path in files(project) if not name.startswith(".hostmap/.state/")}


def imported(space: Workspace, host: str, original: Path) -> Path:
    """A copy of a corpus project after its import and first sync."""
    project = space.copy(original, "imported")
    space.hostmap(project, "import", host)
    space.hostmap(project, "sync")
    return project


def from_specs_alone(space: Workspace, project: Path) -> Path:
    fresh = space.folder("from-specs")
    shutil.copy(project / "hostmap.yaml", fresh)
    if (project / ".hostmap").exists():
        shutil.copytree(
            project / ".hostmap", fresh / ".hostmap", ignore=shutil.ignore_patterns("hostmap.lock", ".state")
        )
    space.hostmap(fresh, "sync")
    return fresh


def check_project(space: Workspace, report: Report, label: str, original: Path, listed: set[str]) -> Counter[str]:
    host = original.parent.name
    before = items(host, original)
    if not before:
        raise StepError("native-files.yaml finds no item in this project")

    project = imported(space, host, original)
    space.hostmap(project, "sync", "--check")
    fresh = from_specs_alone(space, project)
    synced = snapshot(project)
    space.hostmap(project, "import", host)
    again = snapshot(project)
    report.check(
        f"{label}: imports, syncs and is up to date; a second import changes nothing",
        [f"changed: {name}" for name in sorted(synced | again) if synced.get(name) != again.get(name)],
    )

    # What the specs cannot hold must at least stay where it was, so no exception excuses a loss here.
    compared = {item.file for item in before}
    others = {name: content for name, content in snapshot(original).items() if name not in compared}
    report.check(
        f"{label}: loses nothing in place",
        [str(d) for d in differences(before, items(host, project)) if d.what == "lost" or d.key not in listed]
        + [f"not an item, but changed or removed: {name}" for name in others if synced.get(name) != others[name]],
    )

    found = list(differences(before, items(host, fresh)))
    excepted = [difference for difference in found if difference.key in listed]
    report.check(
        f"{label}: means the same from its specs alone (files: {len(compared)}, exceptions: {len(excepted)})",
        [str(difference) for difference in found if difference.key not in listed]
        + [f"stale exception: {key}" for key in sorted(listed - {difference.key for difference in found})],
    )
    return Counter(
        projects=1,
        files=len(compared),
        items=len(before),
        exceptions=len(excepted),
        excepted_files=len({difference.item.file for difference in excepted}),
    )


def check(space: Workspace, report: Report) -> None:
    exceptions: dict[str, set[str]] = {}
    for group in data("exceptions"):
        for label, keys in group["differences"].items():
            if not group["reason"].strip() or not (space.corpus / label).is_dir():
                report.check(f"exceptions for {label}", ["they need a reason and a corpus project"])
            exceptions.setdefault(label, set()).update(keys)

    totals: Counter[str] = Counter()
    for host in sorted(folder.name for folder in space.corpus.iterdir()):
        if (CI.parent / "mappings" / f"{host}.yaml").exists():
            for label, original in space.projects(host):
                with report.steps(label):
                    totals += check_project(space, report, label, original, exceptions.get(label, set()))
    print(
        f"round trip: {totals['projects']} projects, {totals['files']} files compared ({totals['items']} items), "
        f"{totals['exceptions']} exceptions in {totals['excepted_files']} files"
    )
