"""Reads a project's native files into items, as data/native-files.yaml says that the host does."""

import hashlib
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import yaml

from documents import markdown, read, structured
from meaning import Fields, plain_body, plain_fields
from report import StepError
from workspace import data, files, fill

OUR_FILES = re.compile(r"hostmap\.yaml|\.hostmap/.*")
# Keys that describe a structured file and set nothing.
FILE_KEYS = ("$schema", "version")
# Maps that hold rules beside unrelated preferences, so each of their keys is a setting of its own.
SETTING_GROUPS = ("permissions",)


@dataclass(frozen=True)
class Item:
    kind: str
    name: str
    fields: Fields
    file: str = field(compare=False)
    shares_file: bool = field(compare=False, default=False)

    @property
    def place(self) -> str:
        return f"{self.file} {self.kind} {self.name}" if self.shares_file else self.file


def item(source: Fields, name: str, written: Fields, body: str, file: str) -> Item:
    written = dict(written)
    name = str(written.pop(source.get("name-key", ""), name))
    body = plain_body(written.pop(source.get("body-key", ""), body), file, source.get("includes"))
    if source["kind"] == "rule":
        # A rule is only text to the model, so it goes by its first line.
        name = body.partition("\n")[0][:60].strip()
    if source["kind"] == "command":
        name = name.replace("/", ":")
    return Item(source["kind"], name, plain_fields(written, source) | ({"body": body} if body else {}), file)


def hooks(source: Fields, events: Fields, file: str) -> Iterator[Item]:
    """One item for each handler, whether it stands alone or in a group."""
    beside = {key: value for key, value in events.items() if not isinstance(value, list)}
    for event in sorted(events.keys() - beside.keys()):
        for group in events[event]:
            for handler in group.get("hooks", [{}]):
                fields = beside | {key: value for key, value in group.items() if key != "hooks"} | handler
                if fields.get("event") == event:  # it only repeats the list that it stands in
                    del fields["event"]
                runs = next((fields[key] for key in ("command", "bash", "url", "prompt") if key in fields), "")
                yield item(source, f"{event} {runs}", fields, "", file)


def entries(sources: list[Fields], document: Fields, file: str) -> Iterator[Item]:
    """The items of a structured file. Each key that no source takes is a setting."""
    rest = {key: value for key, value in document.items() if key not in FILE_KEYS}
    for source in sources:
        if source["at"] == "*":
            for name in list(rest):
                yield from hooks(source, {"group": name, **rest.pop(name)}, file)
        elif source["kind"] == "hook":
            yield from hooks(source, rest.pop(source["at"], {}), file)
        else:
            for name, fields in rest.pop(source["at"], {}).items():
                yield item(source, name, fields, "", file)
    for group in SETTING_GROUPS:
        rest |= {f"{group}.{key}": value for key, value in rest.pop(group, {}).items()}
    for key, value in rest.items():
        if value not in ([], {}):
            yield Item("setting", key, plain_fields({key: value}, {}), file)


def assets(skill: Item, folder: Path) -> Iterator[Item]:
    for name, path in files(folder):
        if name != "SKILL.md":
            content: Any = hashlib.sha256(path.read_bytes()).hexdigest()
            if name == "agents/openai.yaml":  # a host's own fields, which sync may lay out afresh
                content = yaml.safe_load(read(path))
            fields = {"content": content, "executable": os.access(path, os.X_OK)}
            yield Item("asset", f"{skill.name}/{name}", fields, skill.file.removesuffix("SKILL.md") + name)


def file_items(sources: list[Fields], file: str, path: Path) -> Iterator[Item]:
    source = sources[0]
    if "at" in source:
        yield from (replace(entry, shares_file=True) for entry in entries(sources, structured(path), file))
    elif source["kind"] == "ignore":
        patterns = [line.rstrip() for line in read(path).splitlines() if line.strip() and line[0] != "#"]
        yield Item("ignore", "patterns", {"patterns": patterns}, file)
    else:
        fields, body = (structured(path), "") if path.suffix == ".toml" else markdown(read(path))
        if all(fields.get(key) for key in source.get("needs", [])):
            found = item(source, source["name"], fields, body, file)
            yield found
            if found.kind == "skill":
                yield from assets(found, path.parent)


def items(host: str, project: Path) -> list[Item]:
    all_sources = data("native-files")[host]
    found: list[Item] = []
    for file, path in files(project):
        sources = [
            fill({"name": "<name>", **source}, **match.groupdict(""))
            for source in all_sources
            if (match := re.fullmatch(source["path"], file))
        ]
        if sources and not OUR_FILES.fullmatch(file):
            try:
                found += file_items(sources, file, path)
            except ValueError as error:
                raise StepError(f"{file} does not parse: {error}") from error
    return found
