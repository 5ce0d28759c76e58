"""Measure the speed of memtriage on generated stores. Times are by the clock.

A cold run starts without memtriage's caches, snapshots and history, and a warm run with those
that the run before it left. Bytecode and the system's file cache are warm in both.
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import guard
import targets
from actions import app, recheck
from commands import commands
from rig import Rig, Row


def guards(_: Rig) -> Iterator[Row]:
    return (Row(*each) for each in guard.measure())


TARGETS = {
    "check": targets.check,
    "list": targets.listing,
    "projects": targets.projects,
    "merge": targets.merge,
    "split": targets.split,
    "launch": targets.launch,
}
MEASURES = TARGETS | {"app": app, "recheck": recheck, "guards": guards, "commands": commands}


def _line(row: Row) -> str:
    verdict = ""
    if row.target is not None:
        verdict = f"at most {row.target:<4} {'ok' if row.figure <= row.target else 'MISSED'}"
    return f"{row.what:56}{row.figure:9.2f}  {verdict:21}{row.parts}".rstrip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    known = f"{', '.join(MEASURES)}; or targets, which is the first {len(TARGETS)}"
    parser.add_argument("names", nargs="*", help=f"the measures to run: {known}")
    parser.add_argument("--released", required=True, help="the commit to compare with")
    parser.add_argument("--size", type=int, action="append", help="in place of 100, 1000 and 10000")
    parser.add_argument("--quick", action="store_true", help="one round in place of a median")
    given = parser.parse_args()
    names = [each for name in given.names for each in (TARGETS if name == "targets" else [name])]
    if unknown := set(names) - MEASURES.keys():
        parser.error(f"there is no measure {', '.join(sorted(unknown))}; choose from {known}")
    print(__doc__)
    has_failed = False
    with tempfile.TemporaryDirectory(prefix="memtriage-bench-") as scratch:
        sizes = given.size or [100, 1000, 10_000]
        rig = Rig(Path(scratch).resolve(), given.released, sizes, given.quick)
        for name in dict.fromkeys(names or MEASURES):
            try:
                for row in MEASURES[name](rig):
                    print(_line(row), flush=True)
            except (RuntimeError, TimeoutError) as error:
                print(f"{name} FAILED: {error}", flush=True)
                has_failed = True
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
