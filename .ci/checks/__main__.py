"""Checks a hostmap binary against real projects and real hosts."""

import argparse
import sys
import tempfile
from pathlib import Path

import headless
import legacy
import migration
import round_trip
import side_by_side
import tables
import verify
from report import Report
from workspace import CI, Workspace

SUITES = {
    "tables": tables,
    "verify": verify,
    "legacy": legacy,
    "round-trip": round_trip,
    "migration": migration,
    "headless": headless,
    "side-by-side": side_by_side,
}


def main() -> int:
    suites = "\n".join(f"  {name:12}{module.__doc__}" for name, module in SUITES.items())
    parser = argparse.ArgumentParser(
        prog="python .ci/checks",
        description=__doc__,
        epilog=f"suites:\n{suites}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("binary", type=Path, help="the hostmap binary")
    parser.add_argument("hosts", type=Path, help="the folder that install.py filled")
    parser.add_argument("--suite", action="append", choices=SUITES, help="run this suite (default: all)")
    parser.add_argument("--only", default="", metavar="TEXT", help="only projects whose label holds TEXT")
    parser.add_argument("--shared", type=Path, default=CI.parent.parent / "shared", help="the folder with the corpus")
    parser.add_argument("--keep", action="store_true", help="keep the projects and the captured requests")
    args = parser.parse_args()

    report = Report()
    with tempfile.TemporaryDirectory(prefix="hostmap-checks-") as temporary:
        scratch = Path(tempfile.mkdtemp(prefix="hostmap-kept-") if args.keep else temporary).resolve()
        if args.keep:
            print(f"keeping {scratch}")
        space = Workspace(args.binary.resolve(), args.hosts.resolve(), args.shared.resolve(), scratch, args.only)
        for name in args.suite or SUITES:
            SUITES[name].check(space, report)
    return report.close()


if __name__ == "__main__":
    sys.exit(main())
