"""Turn what a reader has said about pairs of entries into verdicts."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from memtriage.judge.reading import records
from memtriage.judge.reading.records import PairReading, Relation
from memtriage.judge.standing import best_first
from memtriage.judge.verdict import SURE, UNSURE, Basis, Quote, Succession, Verdict
from memtriage.memory.entry import Entry, Kind
from memtriage.memory.model import Memory


def conflicts(memory: Memory) -> list[Verdict[Succession]]:
    return [_conflict(pair) for pair in _pairs(memory, Relation.CONFLICT)]


def duplicates(memory: Memory) -> list[Verdict[tuple[str, ...]]]:
    """Memos that are all duplicates of each other are one verdict. Any other pair is its own."""
    left = {frozenset((pair.a, pair.b)): pair for pair in _pairs(memory, Relation.DUPLICATE)}
    partners: dict[Entry, list[Entry]] = defaultdict(list)
    for pair in left.values():
        if pair.a.kind is pair.b.kind is Kind.MEMO:
            partners[pair.a].append(pair.b)
            partners[pair.b].append(pair.a)
    found = []
    while left:
        first = next(iter(left.values()))
        group = [first.a, first.b]
        for candidate in partners[first.a] if first.b.kind is Kind.MEMO else ():
            if all(frozenset((candidate, member)) in left for member in group):
                group.append(candidate)
        pairs = [left.pop(frozenset(two)) for two in combinations(group, 2)]
        found.append(_duplicate(group, pairs))
    return found


def _pairs(memory: Memory, relation: Relation) -> list[PairReading]:
    """In an order that does not depend on when each was read."""
    return sorted(records.pairs(memory, relation), key=lambda pair: sorted((pair.a.id, pair.b.id)))


def _quotes(pairs: Sequence[PairReading], entries: Sequence[Entry]) -> tuple[Quote, ...]:
    texts: dict[Entry, str] = {}
    for pair in reversed(pairs):
        texts |= {pair.a: pair.quote_a, pair.b: pair.quote_b}
    return tuple(Quote(entry.id, texts[entry]) for entry in entries)


def _conflict(pair: PairReading) -> Verdict[Succession]:
    entries = (pair.b, pair.a) if pair.newer is pair.a else (pair.a, pair.b)
    quotes = _quotes([pair], entries)
    return Verdict(
        "conflict",
        tuple(entry.id for entry in entries),
        pair.reason,
        Succession(pair.newer.id if pair.newer else "", pair.is_partial),
        quotes,
        marks=tuple(quote.text for quote in quotes),
        confidence=SURE if pair.sure else UNSURE,
        basis=Basis.READING,
    )


def _duplicate(group: Sequence[Entry], pairs: Sequence[PairReading]) -> Verdict[tuple[str, ...]]:
    entries = best_first(*group)
    quotes = _quotes(pairs, entries)
    return Verdict(
        "duplicate",
        tuple(entry.id for entry in entries),
        pairs[0].reason,
        (),
        quotes,
        marks=tuple(quote.text for quote in quotes),
        confidence=SURE if all(pair.sure for pair in pairs) else UNSURE,
        basis=Basis.READING,
    )
