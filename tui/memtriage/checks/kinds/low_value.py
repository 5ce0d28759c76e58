"""A complaint with no information, or what git already shows."""

from collections.abc import Iterable

from memtriage.base.caching import per_entry
from memtriage.checks.check import Check, Inputs
from memtriage.checks.finding import Finding, Fix, Severity
from memtriage.intents import Drop, MoveTo
from memtriage.judge.guesses.low_value import worthless
from memtriage.judge.guesses.wording import lessons, quote, wording_of
from memtriage.memory.entry import Entry, Tier

CHECK = Check(
    name="low-value",
    rank=200,
    severity="hint",
    finds="A complaint, or what git already shows",
    fixes="Archive; drop",
)


def check(inputs: Inputs) -> Iterable[Finding]:
    return filter(None, map(_finding, lessons(inputs.memory)))


@per_entry
def _finding(entry: Entry) -> Finding | None:
    found = worthless(wording_of(entry))
    if found is None:
        return None
    evidence = (quote(found.sentence),)
    fixes = (
        Fix("Archive it", MoveTo((entry.id,), Tier.ARCHIVE)),
        Fix("Drop it", Drop((entry.id,))),
    )
    return Finding(
        CHECK.name,
        Severity.HINT,
        (entry.id,),
        found.reason,
        evidence,
        found.words,
        fixes,
        confidence=0.6 if found.sure else 0.3,
    )
