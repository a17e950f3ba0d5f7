"""Installs the pinned real hosts of data/real-hosts.yaml into a folder. It needs micromamba."""

import argparse
import json
import os
import subprocess
from pathlib import Path

from workspace import data

NODE = "nodejs=22"
PYTHON = "python=3.12"


def path_of(folder: Path, older: bool = False) -> str:
    """A PATH on which the pinned copies come before any other."""
    own = ["older/node_modules/.bin"] if older else []
    own += ["node_modules/.bin", "bin", "node/bin"]
    return os.pathsep.join([*(str(folder / name) for name in own), os.environ["PATH"]])


def conda(prefix: Path, package: str) -> None:
    if not (prefix / "conda-meta").exists():
        subprocess.run(["micromamba", "create", "-q", "-y", "-p", prefix, "-c", "conda-forge", package], check=True)


def pip(prefix: Path, package: str) -> None:
    conda(prefix, PYTHON)
    subprocess.run([prefix / "bin/pip", "install", "--quiet", "--disable-pip-version-check", package], check=True)


def npm(folder: Path, prefix: Path, packages: list[str]) -> None:
    def is_there(package: str) -> bool:
        name, _, version = package.rpartition("@")
        manifest = prefix / "node_modules" / name / "package.json"
        return manifest.exists() and json.loads(manifest.read_text(encoding="utf-8"))["version"] == version

    if missing := [package for package in packages if not is_there(package)]:
        options = ["--prefix", str(prefix), "--save-exact", "--no-audit", "--no-fund", "--loglevel=error"]
        subprocess.run(["npm", "install", *options, *missing], env={**os.environ, "PATH": path_of(folder)}, check=True)


def main() -> None:
    hosts = data("real-hosts")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", metavar="HOST", help="default: all that are not optional")
    args = parser.parse_args()
    if unknown := set(args.names) - set(hosts):
        parser.error(f"no pins for {', '.join(sorted(unknown))}")
    folder = args.folder.resolve()
    wanted = [hosts[name] for name in args.names] or [host for host in hosts.values() if not host.get("optional")]

    (folder / "bin").mkdir(parents=True, exist_ok=True)
    conda(folder / "node", NODE)
    npm(folder, folder, [host["npm"] for host in wanted if "npm" in host])
    npm(folder, folder / "older", [host["older"] for host in wanted if "older" in host])
    for source, install in {"conda": conda, "pip": pip}.items():
        for program, package in (pair for host in wanted for pair in host.get(source, {}).items()):
            prefix = folder / source / package.replace("=", "-")
            install(prefix, package)
            (folder / "bin" / program).unlink(missing_ok=True)
            (folder / "bin" / program).symlink_to(prefix / "bin" / program)
    print(f"PATH={path_of(folder).removesuffix(os.environ['PATH'])}$PATH")


if __name__ == "__main__":
    main()
