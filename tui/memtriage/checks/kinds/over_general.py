"""A rule wider than its evidence, or too vague to follow."""

from collections.abc import Iterator

from memtriage.checks.check import Check, Inputs
from memtriage.checks.finding import Ask, Finding, Fix
from memtriage.checks.from_verdict import finding_from, quoted
from memtriage.checks.rewrite_fixes import rewrite_fixes
from memtriage.intents import AddConditions, MoveTo
from memtriage.judge import verdicts
from memtriage.memory.entry import Tier

CHECK = Check(
    name="over-general",
    rank=150,
    severity="warning or hint",
    finds="A rule that is wider than its evidence, or too vague to follow",
    fixes="The reader's narrower rule; say when it applies and when not; archive",
)


_ASKS = (Ask("when", "When does it apply?"), Ask("unless", "When does it not?", required=False))


def check(inputs: Inputs) -> Iterator[Finding]:
    for entry in inputs.memory.entries:
        if verdict := verdicts.over_general(inputs.memory, entry):
            fixes = (
                *rewrite_fixes(inputs.memory, verdict),
                Fix("Say when it applies, and when it does not", AddConditions(entry.id), _ASKS),
                Fix("Archive it", MoveTo((entry.id,), Tier.ARCHIVE)),
            )
            yield finding_from(verdict, quoted(verdict), fixes)
