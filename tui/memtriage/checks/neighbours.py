"""Which entries are about the same thing: rare words count for more, and so does the opening."""

import math
from collections import Counter, defaultdict
from itertools import chain
from typing import NamedTuple

from memtriage.memory.entry import Entry, Kind, Tier, per_entry
from memtriage.memory.model import Memory, per_memory
from memtriage.text.terms import terms


class Profile(NamedTuple):
    lead: frozenset[str]
    whole: frozenset[str]


@per_entry
def profile(entry: Entry) -> Profile:
    lead = terms(f"{entry.description} {entry.body[:200]}")
    return Profile(lead, lead | terms(entry.body[:20_000]))


class Index:
    def __init__(self, entries: list[Entry]) -> None:
        self.entries = entries
        self.holders: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            for term in profile(entry).whole:
                self.holders[term].append(entry)
        size = len(entries) + 20
        self.weights = {t: math.log(size / len(h)) ** 2 for t, h in self.holders.items()}
        self.mass = {entry: self._mass(profile(entry).whole) for entry in entries}

    def _mass(self, held: frozenset[str]) -> float:
        return sum(self.weights.get(term, 9) for term in held) or 1

    def nearest(self, wanted: Profile, limit: int) -> list[tuple[Entry, float]]:
        lists = sorted((self.holders[t] for t in wanted.whole if t in self.holders), key=len)
        votes = Counter(chain.from_iterable(h[:50] for h in lists[:100]))
        mass = self._mass(wanted.whole)
        scored = [
            (e, self._mass(wanted.whole & profile(e).whole) / math.sqrt(mass * self.mass[e]))
            for e, _ in votes.most_common(limit * 3)
        ]
        return sorted(scored, key=lambda pair: (-pair[1], pair[0].id))[:limit]


@per_memory
def index(memory: Memory) -> Index:
    skipped = (Kind.SUB_INDEX, Kind.CATCH_ALL)
    return Index([e for e in memory.entries if e.tier != Tier.ARCHIVE and e.kind not in skipped])


def similar(memory: Memory, entry: Entry, limit: int = 10) -> list[tuple[Entry, float]]:
    found = index(memory).nearest(profile(entry), limit + 1)
    return [(other, min(score, 1)) for other, score in found if other.id != entry.id][:limit]


def similar_to_text(memory: Memory, text: str, limit: int = 5) -> list[tuple[Entry, float]]:
    held = terms(text)
    return index(memory).nearest(Profile(held, held), limit)


@per_memory
def close_pairs(memory: Memory) -> list[tuple[Entry, Entry]]:
    pairs = {
        (entry, other) if entry.id < other.id else (other, entry): None
        for entry in index(memory).entries
        for other, score in similar(memory, entry, 2)
        if score >= 0.3
    }
    return list(pairs)
