"""Divide the entries that wait for a reading into batches, with neighbours together."""

import heapq
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import ceil

from memtriage.judge.guesses import neighbours
from memtriage.judge.reading.records import were_read_together
from memtriage.judge.reading.texts import entries_by_key, text_key
from memtriage.memory.entry import Entry
from memtriage.memory.model import Memory

NEAREST = 5
MAX_SIZE = 140_000  # of the entries to judge; about 70 long memos in English
MAX_JUDGED = 120  # so that the answer stays well within a model's output limit
MAX_BESIDE = 200

Neighbours = Mapping[Entry, Mapping[Entry, float]]


@dataclass
class Batch:
    judged: list[Entry] = field(default_factory=list)
    # Their neighbours outside the batch, each with its highest similarity to one of them.
    beside: dict[Entry, float] = field(default_factory=dict)


def neighbours_of(memory: Memory, waiting: list[Entry]) -> Neighbours:
    """For each waiting entry, its nearest entries and those to which it is among the nearest."""
    found: dict[Entry, dict[Entry, float]] = {entry: {} for entry in waiting}
    for entry in waiting:
        for other, score in neighbours.similar(memory, entry, NEAREST):
            if text_key(other) not in entries_by_key(memory):  # It has no text.
                continue
            found[entry][other] = score
            if other in found:
                found[other][entry] = score
    # An interrupted run may have left it to a waiting entry's batch to show such a pair.
    index = neighbours.index(memory)
    for name in index.profiles:
        if (entry := memory.by_id[name]) in found:
            continue
        for other_name, score in index.neighbours(name)[:NEAREST]:
            other = memory.by_id[other_name]
            has_room = other in found and len(found[other]) < 3 * NEAREST
            if has_room and not were_read_together(memory, entry, other):
                found[other][entry] = score
    return found


def batches(sizes: Mapping[Entry, int], near: Neighbours) -> list[Batch]:
    """Each batch grows by the entry most similar to it. Each pair of neighbours is in one batch."""
    total = sum(sizes.values())
    count = max(ceil(total / MAX_SIZE), ceil(len(sizes) / MAX_JUDGED))
    placed: set[Entry] = set()
    order = list(sizes)
    positions = {entry: position for position, entry in enumerate(order)}
    seeds = (entry for entry in order if entry not in placed)
    result = []
    while len(placed) < len(order):
        batch, size = Batch(), 0
        pull: dict[Entry, float] = defaultdict(float)
        queue: list[tuple[float, int]] = []
        while size < total / count and len(batch.judged) < MAX_JUDGED:
            entry = order[heapq.heappop(queue)[1]] if queue else next(seeds, None)
            if entry is None:
                break
            if entry in placed:
                continue
            placed.add(entry)
            batch.judged.append(entry)
            batch.beside.pop(entry, None)
            size += sizes[entry]
            for other, score in near[entry].items():
                if other in placed:  # Its own batch shows this pair.
                    continue
                batch.beside[other] = max(score, batch.beside.get(other, 0))
                if other in positions:
                    pull[other] += score
                    heapq.heappush(queue, (-pull[other], positions[other]))
            if len(batch.beside) >= MAX_BESIDE:
                break
        result.append(batch)
    return result
