"""`table verify` passes for each real host (alone, with all, at an older release), and fails when it should."""

import json
from collections.abc import Iterator
from typing import Any

from real_host import RealHost, ask, real_hosts
from report import Report, same
from workspace import Workspace, data, write

# They cannot be run here, but the hosts that can may read their files.
OTHER_HOSTS = ["antigravity", "cursor"]
QUICKEST = "claude"
PATCH = ".hostmap/mappings/{}.yaml"

Outcomes = Iterator[tuple[str, list[str]]]


def verify(space: Workspace, host: RealHost, *options: str, patch: str = "", older: bool = False) -> Any:
    project = space.folder(f"tables/{host.name}")
    if patch:
        write(project / "hostmap.yaml", f"targets: [{host.name}]\n")
        write(project / PATCH.format(host.name), patch)
    return ask(space, project, "table", "verify", host.name, "--offline", *options, older=older)


def failures(result: Any) -> list[str]:
    return [f"{claim['id']}: {claim['detail']}" for claim in result["claims"] if claim["status"] == "failed"]


def unproved(result: Any, wanted: list[str]) -> list[str]:
    """A table that drops a route makes fewer claims, and would pass."""
    passed = {claim["id"] for claim in result["claims"] if claim["status"] == "passed"}
    return [claim for claim in wanted if claim not in passed]


def alone(space: Workspace, host: RealHost) -> Outcomes:
    result, claims = verify(space, host), data("claims")
    tables = json.loads(space.hostmap(space.scratch, "table", "list", "--json"))["tables"]
    table = next(table for table in tables if table["host"] == host.name)
    passed = sum(claim["status"] == "passed" for claim in result["claims"])
    yield f"its table's claims hold ({passed})", failures(result) + same(result["ok"], True)
    every = [claim for run in claims.values() for claim in run]
    yield "all claims are checked but those that it lacks", same(unproved(result, every), host.facts.get("lacks", []))
    yield "is the release that its table names", same(result["host_version"], table["release"])
    yield "proves the cells that the support matrix marks", same(result["proved"], table["proved"])


def with_all(space: Workspace, host: RealHost) -> Outcomes:
    others = ",".join([*real_hosts(), *OTHER_HOSTS])
    result = verify(space, host, "--with", others, "--only", "main,scope,skill,command")
    # Other hosts' entry files hold a rule with globs at all times, and this host may read them.
    excused = [*host.facts.get("lacks", []), "rule-globs-waits"]
    wanted = [claim for claim in data("claims")["loading"] if claim not in excused]
    yield "loads each spec once, or as reported", failures(result) + same(unproved(result, wanted), [])


def broken(space: Workspace, host: RealHost) -> Outcomes:
    breaks = host.facts.get("breaks", {})
    if breaks:
        result = verify(space, host, "--only", ",".join(breaks), patch="\n".join(breaks.values()))
        failed = {claim["id"]: claim["lines"][0] for claim in result["claims"] if claim["status"] == "failed"}
        for line, (claim, patch) in enumerate(breaks.items(), 1):
            place = f"{PATCH.format(host.name)}:{line}"
            yield f"`{patch}` fails `{claim}`", same(failed.get(claim), place) + same(result["ok"], False)


def older(space: Workspace, host: RealHost) -> Outcomes:
    if "older" in host.facts:
        release, result = host.facts["older"].rpartition("@")[2], verify(space, host, older=True)
        faults = failures(result) + same(result["ok"], True) + same(result["host_version"], release)
        yield f"the patches for {release} hold", faults


def check(space: Workspace, report: Report) -> None:
    for host in real_hosts(space.only).values():
        # The rest would take CI past its time, so it needs `--only`, as in `--only tables/`.
        usual = [alone, broken] if host.name == QUICKEST else [alone]
        for part in [alone, broken, with_all, older] if space.only else usual:
            label = f"tables/{host.name}/{part.__name__}"
            if space.only in label:
                with report.steps(label):
                    for name, faults in part(space, host):
                        report.check(f"{label}: {name}", faults)
