"""The subject of the first round: each new or changed entry, beside its neighbours."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice

from memtriage.base.caching import per_memory
from memtriage.judge.reading import cards, records
from memtriage.judge.reading.batches import NEAREST, Batch, Neighbours, batches, neighbours_of
from memtriage.judge.reading.entries_answer import shown_as, take_answer
from memtriage.judge.reading.prompt import SCHEMA, SYSTEM
from memtriage.judge.reading.question import Json, ReaderQuestion
from memtriage.judge.reading.texts import index_line, readable
from memtriage.memory.entry import Entry
from memtriage.memory.model import Memory

__all__ = ["open_questions", "take_answer", "unread"]

# All sizes are those of `cards.size_of`.
_BUDGET_PER_ENTRY = 2_950
_FIXED_PER_QUESTION = 11_000  # the instructions and the schema
_IDS_PER_CARD = 50
_CATALOGUE = 7_000
_MIN_SPARE = 25_000  # so that a few changed entries are read beside whole openings
_MAX_SPARE = 70_000
_SHARE_OF_NEIGHBOURS = 0.7  # of what is spare; later passages get the rest
_MIN_LATER, _MAX_LATER = 150, 1_500


def open_questions(memory: Memory) -> list[ReaderQuestion]:
    waiting = unread(memory)
    if not waiting:
        return []
    judged = {entry: cards.card_to_judge(memory, entry) for entry in waiting}
    sizes = {entry: cards.size_of(card) + _IDS_PER_CARD for entry, card in judged.items()}
    near = neighbours_of(memory, waiting)
    planned = batches(sizes, near)
    beside = sum(len(batch.beside) for batch in planned)
    short = {e: cards.size_of(cards.short_card(e)) for e in {e for b in planned for e in b.beside}}
    needed = sum(sizes.values()) + sum(short[e] for batch in planned for e in batch.beside)
    needed += len(planned) * (_FIXED_PER_QUESTION + _CATALOGUE)
    spare = max(_BUDGET_PER_ENTRY * len(waiting) - needed, _MIN_SPARE)
    questions = []
    for number, batch in enumerate(planned):
        share = (len(batch.beside) + len(batch.judged) / 2) / (beside + len(waiting) / 2)
        room = min(int(spare * share), _MAX_SPARE)
        questions.append(_question(memory, batch, judged, near, room, number))
    return questions


@per_memory
def unread(memory: Memory) -> list[Entry]:
    return [entry for entry in readable(memory) if _is_waiting(memory, entry)]


def _is_waiting(memory: Memory, entry: Entry) -> bool:
    if not records.reading_of(memory, entry):
        return True
    if entry.description and not records.description_reading(memory, entry):
        return True
    return bool(index_line(memory, entry)) and not records.index_line_reading(memory, entry)


def _question(
    memory: Memory,
    batch: Batch,
    to_judge: Mapping[Entry, Json],
    near: Neighbours,
    room: int,
    number: int,
) -> ReaderQuestion:
    beside, used = _cards_beside(batch, int(room * _SHARE_OF_NEIGHBOURS))
    catalogue = _catalogue(memory, batch, number)
    ids = {e: f"e{n}" for n, e in enumerate((*batch.judged, *beside, *catalogue), 1)}
    long = [entry for entry in batch.judged if len(entry.body) > cards.OPENING]
    room_for_later = min((room - used) // max(len(long), 1), _MAX_LATER)
    judged = {}
    for entry in batch.judged:
        shown = [other for other in near[entry] if other in ids and other not in catalogue]
        nearest = sorted(shown, key=lambda other: -near[entry][other])[: NEAREST + 1]
        card = dict(to_judge[entry])
        if entry in long and room_for_later >= _MIN_LATER:
            card["later"] = cards.later_passages(memory, entry, nearest, room_for_later)
        judged[entry] = card | {"near": " ".join(ids[other] for other in nearest)}
    lines = []
    for heading, group in (("JUDGE", judged), ("COMPARE", beside), ("CATALOGUE", catalogue)):
        if group:
            lines.append(f"# {heading}")
            lines += (cards.as_line({"id": ids[entry]} | card) for entry, card in group.items())
    lines.append(f"# END\nGive a verdict on each of e1 to e{len(judged)}, and then the pairs.")
    whole = [entry for entry, card in beside.items() if _is_whole(entry, card)]
    about = {
        "shown": {name: shown_as(memory, entry) for entry, name in ids.items()},
        "judged": [ids[entry] for entry in judged],
        "beside": [ids[entry] for entry in whole],
    }
    return ReaderQuestion("entries", SYSTEM, "\n".join(lines), SCHEMA, about)


def _is_whole(entry: Entry, card: Json) -> bool:
    """Only a neighbour whose whole opening was shown counts as read together with the batch."""
    return bool(card.get("text", "").startswith(entry.body[: cards.OPENING]))


def _cards_beside(batch: Batch, room: int) -> tuple[dict[Entry, Json], int]:
    """The nearest get their whole opening while there is room. Also says how much that took."""
    shown, used = {}, 0
    for entry in sorted(batch.beside, key=lambda entry: -batch.beside[entry]):
        short, whole = cards.short_card(entry), cards.card_to_compare(entry)
        more = cards.size_of(whole) - cards.size_of(short)
        fits = used + more <= room
        shown[entry] = whole if fits else short
        used += more if fits else 0
    return shown, used


def _catalogue(memory: Memory, batch: Batch, number: int) -> dict[Entry, Json]:
    """One line for each other entry while there is room, first for those in another script."""
    shown = {*batch.judged, *batch.beside}
    scripts = Counter(map(cards.script_of, batch.judged))
    groups = _by_script(memory)
    catalogue, room = {}, _CATALOGUE
    for script in sorted(groups, key=lambda script: scripts[script]):
        # Each batch starts elsewhere, so that together they cover more of a large store.
        for entry in _from(groups[script], number * 50):
            if entry not in shown:
                catalogue[entry] = cards.catalogue_card(entry)
                room -= cards.size_of(catalogue[entry]) + 12
            if room <= 0:
                return catalogue
    return catalogue


def _from(entries: list[Entry], start: int) -> Iterator[Entry]:
    yield from islice(entries, start % len(entries), None)
    yield from islice(entries, start % len(entries))


@per_memory
def _by_script(memory: Memory) -> Mapping[str, list[Entry]]:
    found = defaultdict(list)
    for entry in sorted(readable(memory), key=lambda entry: entry.is_part):
        found[cards.script_of(entry)].append(entry)
    return found
