"""Two entries that give opposite instructions about the same subject."""

from collections.abc import Iterable

from memtriage.checks.finding import Finding, Severity
from memtriage.checks.neighbours import close_pairs
from memtriage.memory.entry import Entry
from memtriage.memory.model import Memory
from memtriage.text.lexicon import pattern
from memtriage.text.plain import first_line
from memtriage.text.secrets import mask
from memtriage.text.terms import terms


def clash(a: Entry, b: Entry) -> tuple[str, str] | None:
    ours, theirs = (first_line(mask(entry.body[:500]), 300) for entry in (a, b))
    negated = [bool(pattern("similarity", "negation").search(r.lower())) for r in (ours, theirs)]
    return (ours, theirs) if negated[0] != negated[1] and terms(ours) == terms(theirs) else None


def check(memory: Memory) -> Iterable[Finding]:
    for a, b in close_pairs(memory):
        if rules := clash(a, b):
            message = "These give opposite instructions, so the agent may follow either."
            yield Finding("conflict", Severity.WARNING, (a.id, b.id), message, rules)
