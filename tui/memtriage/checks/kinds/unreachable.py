"""Memos that no index leads to."""

from collections.abc import Iterator

from memtriage.checks.check import Check, Inputs
from memtriage.checks.finding import Finding, Fix, Severity
from memtriage.checks.kinds.index_overflow import has_room
from memtriage.intents import MoveTo
from memtriage.judge.verdict import Basis
from memtriage.memory.entry import Entry, Kind, Tier
from memtriage.memory.mentions import is_named_in_rules

CHECK = Check(
    name="unreachable",
    rank=110,
    severity="warning",
    finds="A memo that nothing leads to from `MEMORY.md`, and that no instruction file names",
    fixes="Add a pointer, to one or to all that are not dismissed or parked; archive",
)


def check(inputs: Inputs) -> Iterator[Finding]:
    memory = inputs.memory
    if memory.places.index in memory.unreadable:
        return  # What it points to is unknown.
    graph = memory.graph
    lost = [
        memory.entries_of(memory.documents[path])[0]
        for path in graph.memos
        if not graph.route_to(path)
        and path.name != "README.md"
        and not is_named_in_rules(memory, path)
    ]
    # One pointer to a lost sub-index brings back all that it lists.
    listed = {
        path
        for entry in lost
        if entry.kind is Kind.SUB_INDEX
        for _, path in graph.targets(entry.document)
    }
    lost = [entry for entry in lost if entry.path not in listed or entry.kind is Kind.SUB_INDEX]
    fits = has_room(memory, len(lost))
    undecided = dict.fromkeys(e.id for e in lost if not inputs.is_set_aside(_finding(e, fits)))
    everyone = MoveTo(tuple(undecided), Tier.ON_DEMAND)
    for_all = (
        [Fix(f"Add pointers to all {len(undecided):,} such memos", everyone)]
        if len(undecided) > 1
        else []
    )
    for entry in lost:
        yield _finding(entry, fits, *(for_all if entry.id in undecided else ()))


def _finding(entry: Entry, fits: bool, *more_fixes: Fix) -> Finding:
    return Finding(
        CHECK.name,
        Severity.WARNING,
        (entry.id,),
        "Nothing leads here from MEMORY.md, so the agent does not know that it exists.",
        (f"no index, and no memo that one leads to, mentions {entry.path.name}",),
        fixes=(
            Fix("Add a pointer to it", MoveTo((entry.id,), Tier.ON_DEMAND), loses_nothing=fits),
            Fix("Archive it", MoveTo((entry.id,), Tier.ARCHIVE)),
            *more_fixes,
        ),
        basis=Basis.FACT,
    )
