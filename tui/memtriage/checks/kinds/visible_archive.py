"""Archived memos in archive/, where Claude Code still finds them."""

from collections.abc import Iterator

from memtriage.base.display import count
from memtriage.checks.check import Check, Inputs
from memtriage.checks.finding import Finding, Fix, Severity
from memtriage.claude.places import inside
from memtriage.intents import HideArchive
from memtriage.judge.verdict import Basis

CHECK = Check(
    name="visible-archive",
    rank=120,
    severity="warning",
    finds="Memos in `archive/`, where Claude Code still finds them",
    fixes="Move the folder's files to `.archive/`. A file whose name is taken there gets a number",
)


NAMED_FILES = 3


def check(inputs: Inputs) -> Iterator[Finding]:
    memory = inputs.memory
    places = memory.places
    paths = [
        p for p in (*memory.documents, *memory.unreadable) if inside(p, places.visible_archive)
    ]
    if paths:
        yield Finding(
            CHECK.name,
            Severity.WARNING,
            (places.visible_archive.name,),
            f"archive/ holds {count(len(paths), 'memo')}. Claude Code can recall what is there, "
            "and points at it when it rebuilds a missing index. It passes over .archive/.",
            tuple(map(places.name_of, paths[:NAMED_FILES])),
            fixes=(Fix("Move archive/ to .archive/", HideArchive(), loses_nothing=True),),
            at=(paths[0], 1),
            basis=Basis.FACT,
        )
