"""A complaint with no information, or what git already shows."""

from collections.abc import Iterator

from memtriage.checks.check import Check, Inputs
from memtriage.checks.finding import Finding, Fix
from memtriage.checks.from_verdict import finding_from, quoted
from memtriage.intents import Drop, MoveTo
from memtriage.judge import verdicts
from memtriage.memory.entry import Tier

CHECK = Check(
    name="low-value",
    rank=200,
    severity="hint",
    finds="A complaint, or what git already shows",
    fixes="Archive; drop",
)


def check(inputs: Inputs) -> Iterator[Finding]:
    for entry in inputs.memory.entries:
        if verdict := verdicts.low_value(inputs.memory, entry):
            fixes = (
                Fix("Archive it", MoveTo((entry.id,), Tier.ARCHIVE)),
                Fix("Drop it", Drop((entry.id,))),
            )
            yield finding_from(verdict, quoted(verdict), fixes)
