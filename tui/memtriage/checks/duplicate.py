"""Two entries that teach the same thing."""

from collections.abc import Iterable

from memtriage.checks.conflict import clash
from memtriage.checks.finding import Finding, Severity
from memtriage.checks.neighbours import close_pairs, profile
from memtriage.memory.entry import Tier
from memtriage.memory.model import Memory
from memtriage.text.secrets import mask
from memtriage.text.terms import words_for


def check(memory: Memory) -> Iterable[Finding]:
    for pair in close_pairs(memory):
        if clash(*pair):
            continue
        keep, other = sorted(pair, key=lambda e: (e.tier != Tier.RULES, -len(e.body)))
        words = words_for(profile(keep).whole & profile(other).whole, mask(keep.body[:2000]))[:8]
        yield Finding(
            "duplicate",
            Severity.WARNING,
            (keep.id, other.id),
            "These say the same thing. One of them will go stale when the other is edited.",
            (f"both: {', '.join(words)}",),
            tuple(words),
        )
