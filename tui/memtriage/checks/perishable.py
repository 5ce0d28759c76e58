"""Temporary state, which the agent will go on quoting after it has stopped being true."""

from collections.abc import Iterable
from datetime import date

from memtriage.checks.finding import Finding, Severity
from memtriage.memory.entry import Entry, Kind, Tier, per_entry
from memtriage.memory.model import Memory
from memtriage.text.temporary import Decay, Temporary, find_temporary

STATE_FILES = ("activecontext", "progress")
SHORT = 500  # characters; in an entry this short, one sentence is much of what it says

_NAMES = {
    Decay.DEADLINE: "a deadline that has passed",
    Decay.PROGRESS: "work in progress",
    Decay.NEXT_STEPS: "next steps",
    Decay.SCORE: "a score",
    Decay.COUNT: "a count",
    Decay.MOMENT: "how things stood at the time",
}


def check(memory: Memory) -> Iterable[Finding]:
    for entry in memory.entries:
        if _may_hold_state(entry) or not (found := temporary_state(entry)):
            continue
        names = list(dict.fromkeys(_NAMES[each.kind] for each in found))
        listed = " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
        yield Finding(
            "perishable",
            Severity.WARNING if len(names) > 1 or len(entry.body) <= SHORT else Severity.HINT,
            (entry.id,),
            f"It records {listed}. The agent will quote this as fact after it has changed.",
            evidence=tuple(dict.fromkeys(each.sentence for each in found)),
            marks=tuple(dict.fromkeys(each.words for each in found)),
        )


def _may_hold_state(entry: Entry) -> bool:
    if entry.tier is Tier.STRUCTURED:
        return entry.path.stem.lower() in STATE_FILES
    return entry.tier is Tier.ARCHIVE or entry.kind in (Kind.SUB_INDEX, Kind.CATCH_ALL)


@per_entry
def temporary_state(entry: Entry) -> list[Temporary]:
    """What will not last in an entry; nothing if that is only a passing remark."""
    return find_temporary(f"{entry.description}\n\n{entry.body}", date.today())
