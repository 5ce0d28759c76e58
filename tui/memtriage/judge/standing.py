"""Which of several entries that say the same thing is best kept."""

from memtriage.memory.entry import Entry, Kind, Tier


def best_first(*entries: Entry) -> list[Entry]:
    return sorted(entries, key=_standing, reverse=True)


def _standing(entry: Entry) -> tuple[int, ...]:
    """Rank first what the team shares, then a whole memo, then the more used, then the longer."""
    return (
        entry.tier is Tier.RULES,
        entry.tier is Tier.STRUCTURED,
        not entry.is_part,
        entry.tier is Tier.INDEX and entry.kind is not Kind.BLOCK,
        entry.repeats,
        len(entry.body),
        -entry.line,
    )
