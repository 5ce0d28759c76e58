"""Files that a merge has left unfinished."""

from collections.abc import Iterable, Iterator

from memtriage.checks.check import Check, Inputs
from memtriage.checks.finding import Finding, Severity
from memtriage.files.conflict_markers import conflict_row
from memtriage.judge.verdict import Basis
from memtriage.memory.model import Memory

CHECK = Check(
    name="conflict-markers",
    rank=40,
    severity="error",
    finds="The markers of an unresolved merge conflict, outside code. Until it is resolved, "
    "the file's other findings are hidden, except for secrets",
    fixes="None; resolve it in an editor",
)


# These hold whichever side of the conflict the user keeps.
_STILL_REPORTED = (CHECK.name, "secret", "visible-archive")


def check(inputs: Inputs) -> Iterator[Finding]:
    memory = inputs.memory
    for path, document in memory.documents.items():
        if path.suffix != ".jsonl" and (row := conflict_row(document)) is not None:
            name = memory.places.name_of(path)
            yield Finding(
                CHECK.name,
                Severity.ERROR,
                (name,),
                f"{name} has the markers of an unresolved merge conflict, so the agent reads both "
                "sides. memtriage leaves it as it is until you resolve that in an editor.",
                (f"line {row + 1}: {document.mask(document.lines[row]).strip()}",),
                at=(path, row + 1),
                basis=Basis.FACT,
            )


def without_conflicted(memory: Memory, findings: Iterable[Finding]) -> list[Finding]:
    """The two sides of a conflict look like duplicates and contradictions, and no fix may run."""
    names = {
        memory.places.name_of(path)
        for path, document in memory.documents.items()
        if conflict_row(document) is not None
    }
    return [
        finding
        for finding in findings
        if finding.check in _STILL_REPORTED
        or names.isdisjoint(name.partition("#")[0] for name in finding.entries)
    ]
