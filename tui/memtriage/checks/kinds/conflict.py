"""Two entries that give opposite instructions about the same subject."""

from collections.abc import Iterator

from memtriage.checks.check import Check, Inputs
from memtriage.checks.finding import Finding, Fix
from memtriage.checks.from_verdict import finding_from, named_quotes
from memtriage.intents import MoveTo
from memtriage.judge import verdicts
from memtriage.judge.verdict import Verdict
from memtriage.memory.entry import Tier
from memtriage.memory.model import Memory

CHECK = Check(
    name="conflict",
    rank=60,
    severity="hint",
    finds="Opposite instructions on one subject, such as a ban or a reversed preference, order "
    "or comparison; two values for one thing",
    fixes="Archive either one",
)


def check(inputs: Inputs) -> Iterator[Finding]:
    for verdict in verdicts.conflicts(inputs.memory):
        yield finding_from(verdict, named_quotes(verdict), _fixes(inputs.memory, verdict))


def _fixes(memory: Memory, verdict: Verdict[str]) -> tuple[Fix, ...]:
    """The team's rule, or else the newer entry, is the likelier to hold, and comes first."""
    entries = (memory.by_id[name] for name in verdict.entries)
    other, likelier = sorted(entries, key=lambda e: (e.tier is Tier.RULES, e.id == verdict.detail))
    return tuple(
        Fix(f"“{valid.title}” holds: archive the other", MoveTo((outdated.id,), Tier.ARCHIVE))
        for valid, outdated in ((likelier, other), (other, likelier))
    )
