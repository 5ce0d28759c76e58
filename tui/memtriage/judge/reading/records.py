"""What a reader has said about entries and pairs, as typed values over `Memory.readings`.

A record that is damaged, or whose quote no longer stands in its entry, counts as absent. Each
function named `..._record` gives the items to put in `Intake.readings`.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, fields, is_dataclass
from enum import StrEnum
from functools import cache
from types import NoneType, UnionType
from typing import Any, TypeVar, get_args, get_origin

from memtriage.base.caching import per_memory
from memtriage.base.display import visible
from memtriage.claude.places import BANK_FILES
from memtriage.judge.reading.question import Json
from memtriage.judge.reading.texts import entries_by_key, hash_of, index_line, text_key
from memtriage.memory.entry import Entry, Tier
from memtriage.memory.model import Memory

Record = TypeVar("Record")
MAX_TEXT = 1_000
MAX_TIMES = 999


@dataclass(frozen=True)
class Claim:
    quote: str  # exactly as in the entry's `body` or `description`
    reason: str
    sure: bool


@dataclass(frozen=True)
class Placement(Claim):
    tier: Tier | None  # None proposes to drop the entry; never Tier.RULES
    bank_file: str  # one of BANK_FILES, or "" if the reader named none


@dataclass(frozen=True)
class OverGeneral(Claim):
    harm: str  # a case in which obeying the rule does harm


@dataclass(frozen=True)
class Perishable(Claim):
    more_quotes: tuple[str, ...]
    is_whole_entry: bool  # nothing of lasting use stands beside the temporary state

    @property
    def quotes(self) -> tuple[str, ...]:
        return (self.quote, *self.more_quotes)


@dataclass(frozen=True)
class Repeated(Claim):
    times: int  # how often the entry itself says that the mistake happened; at least 2


@dataclass(frozen=True)
class WrongSummary(Claim):
    """A description or an index line that misleads or says nothing. The quote is the memo's."""

    corrected: str  # one line; for an index line, only the words that follow the link


@dataclass(frozen=True)
class EntryReading:
    """A fault that is None was looked for and not found, unless its name is in `undecided`."""

    placement: Placement | None = None
    over_general: OverGeneral | None = None
    perishable: Perishable | None = None
    repeated: Repeated | None = None
    checkable: Claim | None = None  # a hook could check the rule
    undecided: tuple[str, ...] = ()  # the fields whose verdict was dropped
    read_in: Tier = Tier.ON_DEMAND  # the entry's tier when it was read


@dataclass(frozen=True)
class SummaryReading:
    wrong: WrongSummary | None = None


class Relation(StrEnum):
    DUPLICATE = "duplicate"
    CONFLICT = "conflict"
    SUSPECTED = "suspected"  # named from the catalogue, and not yet read side by side
    UNRELATED = "unrelated"  # read side by side, and neither of the two
    UNDECIDED = "undecided"  # the verdict was dropped


@dataclass(frozen=True)
class PairReading:
    relation: Relation
    a: Entry
    b: Entry
    quote_a: str = ""  # a duplicate and a conflict have both quotes
    quote_b: str = ""
    reason: str = ""
    newer: Entry | None = None  # `a`, `b`, or None if the reader could not tell
    sure: bool = False
    is_partial: bool = True  # of a conflict: the older entry holds more that is still of use


@dataclass(frozen=True)
class _StoredPair:
    relation: Relation
    a: str
    b: str
    quote_a: str
    quote_b: str
    reason: str
    newer: str
    sure: bool
    is_partial: bool


@dataclass(frozen=True)
class _Batch:
    judged: tuple[str, ...]
    beside: tuple[str, ...]  # shown only to be compared with the judged ones


def reading_of(memory: Memory, entry: Entry) -> EntryReading | None:
    """None if the entry's present text has not been read."""
    if not memory.readings:
        return None
    reading = _load(EntryReading, memory.readings.get(f"entry:{text_key(entry)}"))
    if not reading or not _is_in_range(reading):
        return None
    claims = [claim for claim in vars(reading).values() if isinstance(claim, Claim)]
    quotes = [claim.quote for claim in claims]
    quotes += reading.perishable.more_quotes if reading.perishable else ()
    return reading if all(_stands_in(entry, quote) for quote in quotes) else None


def entry_record(entry: Entry, reading: EntryReading) -> dict[str, Json]:
    return {f"entry:{text_key(entry)}": asdict(reading)}


def description_reading(memory: Memory, entry: Entry) -> SummaryReading | None:
    """None if this description has not been read beside this text."""
    return _summary_reading(memory, entry, _description_key(entry))


def description_record(entry: Entry, wrong: WrongSummary | None) -> dict[str, Json]:
    return {_description_key(entry): asdict(SummaryReading(wrong))}


def index_line_reading(memory: Memory, entry: Entry) -> SummaryReading | None:
    """None if the memo's present index line has not been read beside this text."""
    return _summary_reading(memory, entry, _index_line_key(memory, entry))


def index_line_record(memory: Memory, entry: Entry, wrong: WrongSummary | None) -> dict[str, Json]:
    return {_index_line_key(memory, entry): asdict(SummaryReading(wrong))}


def pairs(memory: Memory, relation: Relation) -> list[PairReading]:
    """The pairs of live entries with this relation."""
    return [pair for pair in _pairs(memory).values() if pair.relation is relation]


def pair_reading(memory: Memory, a: Entry, b: Entry) -> PairReading | None:
    """What was said of these two. The result may name them in the other order."""
    return _pairs(memory).get(frozenset((a.id, b.id)))


def pair_record(pair: PairReading) -> dict[str, Json]:
    """It replaces whatever was said of the pair before."""
    a, b = text_key(pair.a), text_key(pair.b)
    newer = text_key(pair.newer) if pair.newer else ""
    quotes = (pair.quote_a, pair.quote_b)
    stored = _StoredPair(
        pair.relation, a, b, *quotes, pair.reason, newer, pair.sure, pair.is_partial
    )
    return {f"pair:{hash_of(sorted((a, b)))}": asdict(stored)}


def were_read_together(memory: Memory, a: Entry, b: Entry) -> bool:
    """Whether the reader has decided on this pair, so that a guess about it is overruled."""
    if not memory.readings or text_key(a) == text_key(b):
        return False
    if pair := pair_reading(memory, a, b):
        return pair.relation not in (Relation.SUSPECTED, Relation.UNDECIDED)
    ours, theirs = (_batches(memory).get(text_key(entry), {}) for entry in (a, b))
    return any(ours[batch] or theirs[batch] for batch in ours.keys() & theirs.keys())


def was_judged_alone(memory: Memory, entry: Entry) -> bool:
    """Whether a question of the first round was about this text alone, as it is after an edit."""
    return text_key(entry) in _judged_alone(memory)


def batch_record(judged: Iterable[Entry], beside: Iterable[Entry]) -> dict[str, Json]:
    keys = {"judged": sorted(map(text_key, judged)), "beside": sorted(map(text_key, beside))}
    return {f"batch:{hash_of(keys)}": keys}


def batches_with_new_keys(memory: Memory, successors: Mapping[Entry, Entry]) -> dict[str, Json]:
    """The batches in which an entry was read, now also with the entry that it has become."""
    renamed = {text_key(old): text_key(new) for old, new in successors.items()}

    def extended(keys: tuple[str, ...]) -> list[str]:
        return sorted({*keys, *(renamed.get(key, key) for key in keys)})

    return {
        name: {"judged": extended(batch.judged), "beside": extended(batch.beside)}
        for name, data in memory.readings.items()
        if name.startswith("batch:")
        and (batch := _load(_Batch, data))
        and not renamed.keys().isdisjoint((*batch.judged, *batch.beside))
    }


def _description_key(entry: Entry) -> str:
    return f"description:{hash_of(text_key(entry), entry.description)}"


def _index_line_key(memory: Memory, entry: Entry) -> str:
    return f"line:{hash_of(text_key(entry), index_line(memory, entry))}"


def _summary_reading(memory: Memory, entry: Entry, key: str) -> SummaryReading | None:
    reading = _load(SummaryReading, memory.readings.get(key))
    if reading and reading.wrong and not _stands_in(entry, reading.wrong.quote):
        return None
    return reading


def _is_in_range(reading: EntryReading) -> bool:
    placement, repeated = reading.placement, reading.repeated
    if placement and (placement.tier is Tier.RULES or placement.bank_file not in ("", *BANK_FILES)):
        return False
    return not repeated or 2 <= repeated.times <= MAX_TIMES


def _stands_in(entry: Entry, quote: str) -> bool:
    return bool(quote) and any(quote in visible(text) for text in (entry.body, entry.description))


@per_memory
def _pairs(memory: Memory) -> Mapping[frozenset[str], PairReading]:
    found = {}
    for stored in _all(memory, "pair:", _StoredPair):
        needs_quotes = stored.relation in (Relation.DUPLICATE, Relation.CONFLICT)
        live = entries_by_key(memory)
        if stored.a == stored.b or stored.a not in live or stored.b not in live:
            continue
        # Further copies of either text are reported as identical to the first.
        a, b = live[stored.a][0], live[stored.b][0]
        quotes = (stored.quote_a, stored.quote_b)
        if needs_quotes and not all(map(_stands_in, (a, b), quotes)):
            continue
        newer = {stored.a: a, stored.b: b}.get(stored.newer)
        pair = PairReading(
            stored.relation, a, b, *quotes, stored.reason, newer, stored.sure, stored.is_partial
        )
        found[frozenset((a.id, b.id))] = pair
    return found


@per_memory
def _batches(memory: Memory) -> Mapping[str, dict[int, bool]]:
    """For each text, the batches that it was in, and whether it was judged in each."""
    found: dict[str, dict[int, bool]] = defaultdict(dict)
    for number, batch in enumerate(_all(memory, "batch:", _Batch)):
        for key in batch.beside:
            found[key][number] = False
        for key in batch.judged:
            found[key][number] = True
    return found


@per_memory
def _judged_alone(memory: Memory) -> set[str]:
    return {batch.judged[0] for batch in _all(memory, "batch:", _Batch) if len(batch.judged) == 1}


def _all(memory: Memory, prefix: str, kind: type[Record]) -> list[Record]:
    loaded = (_load(kind, data) for key, data in memory.readings.items() if key.startswith(prefix))
    return [record for record in loaded if record]


def _load(kind: type[Record], data: object) -> Record | None:
    try:
        record: Record | None = None if data is None else _typed(kind, data)
    except ValueError:
        return None
    return record


def _typed(kind: Any, data: object) -> Any:
    """JSON data as a value of this type. Raises ValueError if it is of another."""
    if kind in (bool, int) and type(data) is kind:
        return data
    if kind is str and isinstance(data, str):
        return visible(data[:MAX_TEXT].encode(errors="replace").decode())
    if isinstance(kind, UnionType):
        (other,) = set(get_args(kind)) - {NoneType}
        return None if data is None else _typed(other, data)
    if get_origin(kind) is tuple and isinstance(data, list | tuple):
        return tuple(_typed(get_args(kind)[0], each) for each in data)
    if kind in (Tier, Relation):
        return kind(data)
    if (types := _field_types(kind)) and isinstance(data, dict) and types.keys() <= data.keys():
        return kind(**{name: _typed(each, data[name]) for name, each in types.items()})
    raise ValueError(kind)


@cache
def _field_types(kind: Any) -> dict[str, Any]:
    return {field.name: field.type for field in fields(kind)} if is_dataclass(kind) else {}
