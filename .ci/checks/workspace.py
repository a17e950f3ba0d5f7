"""Where things are, scratch copies of projects, and the binary under test."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from report import StepError

CI = Path(__file__).resolve().parent.parent


def data(name: str) -> Any:
    return yaml.safe_load((CI / "data" / f"{name}.yaml").read_text(encoding="utf-8"))


def fill(template: Any, **values: str) -> Any:
    """Replace `<key>` in the strings of a data file, at any depth."""
    if isinstance(template, dict):
        return {key: fill(value, **values) for key, value in template.items()}
    if isinstance(template, list):
        return [fill(value, **values) for value in template]
    if isinstance(template, str):
        return re.sub(r"<(\w+)>", lambda found: values.get(found[1], found[0]), template)
    return template


def files(root: Path) -> Iterator[tuple[str, Path]]:
    """Each file below `root`, with its relative name, in a stable order."""
    for path in sorted(root.rglob("*")):
        if path.is_file():
            yield path.relative_to(root).as_posix(), path


def write(path: Path, content: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content, encoding="utf-8", newline="")


@dataclass(frozen=True)
class Workspace:
    binary: Path
    hosts: Path
    shared: Path
    scratch: Path
    only: str

    @property
    def corpus(self) -> Path:
        folder = self.scratch / "corpus"
        if not folder.exists():
            subprocess.run(["tar", "-xzf", self.shared / "corpus.tar.gz", "-C", self.scratch], check=True)
        return folder

    def projects(self, host: str) -> Iterator[tuple[str, Path]]:
        """The corpus projects of one host that `--only` selects, each with its label."""
        for project in sorted(self.corpus.glob(f"{host}/*")):
            label = f"{host}/{project.name}"
            if self.only in label:
                yield label, project

    def folder(self, label: str) -> Path:
        return Path(tempfile.mkdtemp(prefix=label.replace("/", "-") + "-", dir=self.scratch))

    def copy(self, project: Path, purpose: str) -> Path:
        folder = self.folder(f"{purpose}/{project.name}")
        shutil.copytree(project, folder, symlinks=True, dirs_exist_ok=True)
        return folder

    def hostmap(self, project: Path, *arguments: str) -> str:
        """Run the binary in `project` and return its output. Raise `StepError` unless it exits 0."""
        done = subprocess.run(
            [self.binary, "-C", project, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
        if done.returncode:
            output = (done.stderr + done.stdout).strip()[:2000]
            raise StepError(f"`hostmap {' '.join(arguments)}` exited {done.returncode}\n{output}")
        return done.stdout
