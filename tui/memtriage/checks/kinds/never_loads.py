"""Memos in a place from which Claude Code never loads them."""

from collections.abc import Iterator
from pathlib import Path

from memtriage.base.display import count
from memtriage.checks.check import Check, Inputs
from memtriage.checks.finding import Finding, Severity
from memtriage.claude.places import Area, shorten
from memtriage.judge.verdict import Basis
from memtriage.memory.startup import STRAY, memory_obstacle, stray_folder

CHECK = Check(
    name="never-loads",
    rank=25,
    severity="warning",
    finds="Memos while memory is switched off, or in `memory/` directly in the config folder",
    fixes="None: switch memory on, or move the files into a project's memory or your rules",
)

NAMED_FILES = 3


def check(inputs: Inputs) -> Iterator[Finding]:
    memory = inputs.memory
    places = memory.places
    if obstacle := memory_obstacle(memory):
        files = [path for path in memory.documents if places.area_of(path) is Area.MEMORY]
        yield from _finding(places.memory, files, obstacle)
    stray = stray_folder(memory)
    if stray and stray != places.memory:
        yield from _finding(stray, sorted(stray.glob("[!.]*.md")), STRAY)


def _finding(folder: Path, files: list[Path], obstacle: str) -> Iterator[Finding]:
    if not files:
        return
    message = (
        f"The agent never sees the {count(len(files), 'file')} in {shorten(folder)}: {obstacle}."
    )
    if obstacle == STRAY:
        message += (
            f" What should load in every project belongs in {shorten(folder.parent / 'rules')}."
        )
    yield Finding(
        CHECK.name,
        Severity.WARNING,
        (shorten(folder),),
        message,
        tuple(path.name for path in files[:NAMED_FILES]),
        at=(files[0], 1),
        basis=Basis.FACT,
    )
