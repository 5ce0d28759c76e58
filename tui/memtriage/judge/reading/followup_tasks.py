"""What the second round has to do, and how that is packed into questions within its budget."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from memtriage.base.caching import per_entry, per_memory
from memtriage.judge.reading import records
from memtriage.judge.reading.question import Json
from memtriage.judge.reading.records import Relation
from memtriage.judge.reading.texts import context_of, entries_by_key, hash_of, readable, text_key
from memtriage.judge.reading.written import Purpose
from memtriage.memory.entry import Entry, Kind, Tier
from memtriage.memory.model import Memory

PAIR = "pair"
MAX_ENTRY = 10_000  # characters; a longer entry is compared by its start, and never rewritten
QUESTION_SIZE = 60_000
LEAST_BUDGET = 84_000  # characters of entries and tasks in one reading
BUDGET_SHARE = 0.32  # of the store's text
ENTRY_OVERHEAD = 120
TASK_OVERHEAD = 80
LINES_TO_SLIM = 10  # of content in MEMORY.md


@dataclass(frozen=True)
class Task:
    kind: str  # PAIR or a Purpose
    entries: tuple[Entry, ...]
    finding: str = ""  # what the first round said

    @property
    def key(self) -> str:
        return hash_of(self.kind, sorted(map(text_key, self.entries)))


def done_record(task_keys: Iterable[str], *, is_left_out: bool = False) -> dict[str, Json]:
    return {f"followed:{key}": {"left_out": True} if is_left_out else {} for key in task_keys}


def count_left_out(memory: Memory) -> int:
    """How many tasks about the present entries the budget had no room for."""
    if not memory.readings:
        return 0
    stored = (memory.readings.get(f"followed:{key}", {}) for key in _tasks(memory))
    return sum(record.get("left_out") is True for record in stored)


def has_task(memory: Memory, entry: Entry) -> bool:
    """Whether the second round has, or had, something to do about this entry."""
    return entry in _with_tasks(memory)


@per_memory
def _with_tasks(memory: Memory) -> set[Entry]:
    # A pair that the second round has rejected is no longer among its tasks.
    pairs = (Task(PAIR, (p.a, p.b)) for each in Relation for p in records.pairs(memory, each))
    done = [task for task in pairs if f"followed:{task.key}" in memory.readings]
    return {entry for task in (*_tasks(memory).values(), *done) for entry in task.entries}


def is_shown_whole(entry: Entry) -> bool:
    return len(entry.body) <= MAX_ENTRY


def open_batches(memory: Memory) -> tuple[list[list[Task]], list[Task]]:
    """The tasks of each question, and those that the budget has no room for."""
    stored = sum(len(entry.body) for entry in readable(memory))
    room = max(LEAST_BUDGET, int(stored * BUDGET_SHARE))
    batches: list[list[Task]] = [[]]
    passed_over: list[Task] = []
    for cluster in _clusters(_open_tasks(memory)):
        # A group is merged from one question, so it starts a new one rather than being cut.
        if _size([*batches[-1], *cluster]) > QUESTION_SIZE >= _size(cluster) <= room:
            batches.append([])
        for task in cluster:
            size = _size([*batches[-1], task])
            is_full = size > QUESTION_SIZE
            cost = _size([task]) if is_full else size - _size(batches[-1])
            if cost > room:
                passed_over.append(task)
                continue
            room -= cost
            if is_full:
                batches.append([])
            batches[-1].append(task)
    return [batch for batch in batches if batch], passed_over


def _size(tasks: list[Task]) -> int:
    entries = {entry for task in tasks for entry in task.entries}
    asked = sum(TASK_OVERHEAD + len(task.finding) + 8 * len(task.entries) for task in tasks)
    return asked + sum(map(_entry_size, entries))


@per_entry
def _entry_size(entry: Entry) -> int:
    body = entry.body[:MAX_ENTRY]
    escapes = sum(map(body.count, '\n\t"\\'))
    head = len(entry.id) + len(entry.description) + sum(map(len, context_of(entry)))
    return ENTRY_OVERHEAD + head + len(body) + escapes


def _clusters(tasks: list[Task]) -> list[list[Task]]:
    """Pairs that share an entry stand together, where the first of them stood."""
    pairs_of: dict[Entry, list[Task]] = defaultdict(list)
    for task in tasks:
        for entry in task.entries if task.kind == PAIR else ():
            pairs_of[entry].append(task)
    clusters, placed = [], set[Task]()
    for task in tasks:
        if task in placed:
            continue
        cluster = [task]
        placed.add(task)
        for member in cluster if task.kind == PAIR else ():
            near = [each for entry in member.entries for each in pairs_of.pop(entry, ())]
            cluster += [each for each in dict.fromkeys(near) if each not in placed]
            placed.update(near)
        clusters.append(cluster)
    return clusters


def _open_tasks(memory: Memory) -> list[Task]:
    return [t for key, t in _tasks(memory).items() if f"followed:{key}" not in memory.readings]


def _tasks(memory: Memory) -> dict[str, Task]:
    """By key. Pairs come first and names last, as the budget may not reach the last."""
    writing = [*_rewrites(memory), *_names(memory)]
    writing = [task for task in writing if sum(len(e.body) for e in task.entries) <= MAX_ENTRY]
    order = (Purpose.NARROW, Purpose.LASTING, Purpose.RULE, Purpose.NAME)
    writing.sort(key=lambda task: order.index(Purpose(task.kind)))
    return {task.key: task for task in (*_pairs(memory), *writing)}


def _pairs(memory: Memory) -> Iterator[Task]:
    for relation in (Relation.DUPLICATE, Relation.SUSPECTED, Relation.CONFLICT):
        found = [
            Task(PAIR, (pair.a, pair.b), f"{relation}: {pair.reason}".removesuffix(": "))
            for pair in records.pairs(memory, relation)
        ]
        yield from sorted(found, key=lambda task: task.key)


def _rewrites(memory: Memory) -> Iterator[Task]:
    for _, (entry, *_copies) in sorted(entries_by_key(memory).items()):
        reading = records.reading_of(memory, entry)
        if not reading:
            continue
        if broad := reading.over_general:
            yield Task(Purpose.NARROW, (entry,), f"“{broad.quote}”: {broad.reason} {broad.harm}")
        if stale := reading.perishable:
            quotes = ", ".join(f"“{quote}”" for quote in stale.quotes)
            if not stale.is_whole_entry:
                yield Task(Purpose.LASTING, (entry,), f"{quotes}: {stale.reason}")
        is_proposed = reading.placement and reading.placement.tier is Tier.INDEX
        was_loaded = reading.read_in in (Tier.INDEX, Tier.RULES) and entry.kind is not Kind.BLOCK
        if is_proposed and not was_loaded:
            yield Task(Purpose.RULE, (entry,))


def _names(memory: Memory) -> Iterator[Task]:
    blocks = [entry for entry in readable(memory) if entry.kind is Kind.BLOCK]
    if sum(entry.body.count("\n") + 1 for entry in blocks) >= LINES_TO_SLIM:
        for section in memory.index_sections:
            if inside := tuple(entry for entry in blocks if entry.line - 1 in section.rows):
                yield Task(Purpose.NAME, inside)
    for entry in readable(memory):
        if entry.kind is Kind.LESSON:
            yield Task(Purpose.NAME, (entry,))
