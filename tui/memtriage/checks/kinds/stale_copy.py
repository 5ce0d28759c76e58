"""A copy whose source has changed since it was last verified."""

from collections.abc import Iterator

from memtriage.checks.check import Check, Inputs
from memtriage.checks.finding import Ask, Finding, Fix, Severity
from memtriage.files.document import Unreadable
from memtriage.intents import MarkRole, MoveTo, PointAtSource, Verify
from memtriage.judge.verdict import Basis
from memtriage.memory.entry import Tier
from memtriage.memory.sources import source_hash, source_path

CHECK = Check(
    name="stale-copy",
    rank=80,
    severity="warning",
    finds="A copy whose source has changed or cannot be read",
    fixes="Point at the source, or verify again; without a source, archive it or name the "
    "source again",
)


def check(inputs: Inputs) -> Iterator[Finding]:
    memory = inputs.memory
    for entry in memory.entries if memory.places.project else ():
        source = entry.meta.get("source", "")
        if entry.meta.get("role") != "copy" or not source or entry.tier is Tier.ARCHIVE:
            continue
        fixes: tuple[Fix, ...] = (
            Fix("Replace the copy with a pointer to its source", PointAtSource(entry.id)),
            Fix("It is still right: verify it again", Verify(entry.id)),
        )
        try:
            inputs.watch(source_path(memory.places, source))
            now = source_hash(memory.places, source)
            problem = (
                "has changed" if entry.meta.get("source_hash") else "it was never compared with"
            )
        except Unreadable as error:
            now, problem = "", f"cannot be read ({error.cause})"
            where = Ask("source", "Which file of the project is it a copy of?")
            fixes = (
                Fix("Archive it", MoveTo((entry.id,), Tier.ARCHIVE)),
                Fix("Name its source again", MarkRole(entry.id, "copy"), (where,)),
            )
        if not now or now != entry.meta.get("source_hash"):
            day = entry.meta.get("verified", "never")
            yield Finding(
                CHECK.name,
                Severity.WARNING,
                (entry.id,),
                f"It is a copy of {source}, which {problem}. The agent may trust the old version.",
                (f"source: {source}", f"last verified: {day}"),
                fixes=fixes,
                about=now,
                basis=Basis.FACT,
            )
