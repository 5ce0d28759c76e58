"""A store in a few numbers, to compare before and after."""

from collections import Counter

from memtriage.memory.entry import Tier
from memtriage.memory.model import Memory
from memtriage.memory.startup import startup_loads

Figures = dict[str, int]


def figures(memory: Memory, findings: int) -> Figures:
    loaded = [load for load in startup_loads(memory) if load.loads and load.sent]
    tiers = Counter(entry.tier for entry in memory.entries)
    return {
        "Lines loaded at each start": sum(load.sent.count("\n") + 1 for load in loaded),
        "Tokens loaded (estimate)": sum(load.tokens for load in loaded),
        "Entries that never load": sum(map(memory.is_cut_off, memory.entries)),
        **{f"Entries in {tier}": tiers[tier] for tier in Tier},
        "Findings": findings,
    }
