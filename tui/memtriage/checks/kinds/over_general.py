"""A rule wider than its evidence, or too vague to follow."""

from collections.abc import Iterable

from memtriage.base.caching import per_entry
from memtriage.checks.check import Check, Inputs
from memtriage.checks.finding import Ask, Finding, Fix, Severity
from memtriage.intents import AddConditions, MoveTo
from memtriage.judge.guesses.breadth import breadth_of
from memtriage.judge.guesses.wording import lessons, quote, wording_of
from memtriage.memory.entry import Entry, Tier
from memtriage.memory.lesson import OPENING

CHECK = Check(
    name="over-general",
    rank=150,
    severity="hint",
    finds="A rule that is wider than its evidence, or too vague to follow",
    fixes="Say when it applies and when not; archive",
)


def check(inputs: Inputs) -> Iterable[Finding]:
    return filter(None, map(_finding, lessons(inputs.memory)))


@per_entry
def _finding(entry: Entry) -> Finding | None:
    # A long report or reference quotes rules more often than it lays one down.
    if entry.meta.get("type") in ("project", "reference") and len(entry.body) > OPENING:
        return None
    breadth = breadth_of(wording_of(entry), entry.description)
    if breadth is None:
        return None
    evidence = (quote(breadth.sentence),)
    asks = (Ask("when", "When does it apply?"), Ask("unless", "When does it not?", required=False))
    fixes = (
        Fix("Say when it applies, and when it does not", AddConditions(entry.id), asks),
        Fix("Archive it", MoveTo((entry.id,), Tier.ARCHIVE)),
    )
    return Finding(
        CHECK.name,
        Severity.HINT,
        (entry.id,),
        breadth.reason,
        evidence,
        breadth.words,
        fixes,
        confidence=0.55 if breadth.sure else 0.35,
    )
