"""A store in a few numbers, to compare before and after."""

from collections import Counter

from memtriage.memory.entry import Tier
from memtriage.memory.model import Memory
from memtriage.memory.summary import estimated_tokens

Figures = dict[str, int]


def figures(memory: Memory, findings: int) -> Figures:
    rules = [memory.documents[path] for path in memory.rule_files if path in memory.documents]
    always = [document.text.strip() for document in rules if "paths" not in document.meta]
    loaded = [text for text in (memory.cutoff.loaded_text, *always) if text]
    tiers = Counter(entry.tier for entry in memory.entries)
    return {
        "Lines loaded at each start": sum(text.count("\n") + 1 for text in loaded),
        "Tokens loaded (estimate)": sum(map(estimated_tokens, loaded)),
        "Entries that never load": sum(map(memory.is_cut_off, memory.entries)),
        **{f"Entries in {tier}": tiers[tier] for tier in Tier},
        "Findings": findings,
    }
