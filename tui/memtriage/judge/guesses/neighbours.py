"""Which entries are about the same thing."""

from collections import deque
from unicodedata import normalize

from memtriage.base.caching import per_entry, per_memory
from memtriage.judge.guesses.similarity.index import Index, Profile, profile_of
from memtriage.memory.entry import Entry, Kind, Tier
from memtriage.memory.model import Memory

_CONTAINERS = (Kind.SUB_INDEX, Kind.CATCH_ALL)
_latest: deque[Index] = deque(maxlen=1)  # only saves work: no answer depends on it


def similar(memory: Memory, entry: Entry, limit: int = 10) -> list[tuple[Entry, float]]:
    """The live entries nearest to this one, nearest first, with scores from 0 to 1."""
    own = {e.id for e in memory.entries_of(entry.document)} if not entry.is_part else {entry.id}
    found = index(memory).nearest(profile(entry), limit + len(own))
    return [(memory.by_id[name], score) for name, score in found if name not in own][:limit]


def similar_to_text(memory: Memory, text: str, limit: int = 5) -> list[tuple[Entry, float]]:
    found = index(memory).nearest(profile_of("", normalize("NFC", text)), limit)
    return [(memory.by_id[name], score) for name, score in found]


@per_entry
def profile(entry: Entry) -> Profile:
    return profile_of(f"{name_of(entry)}\n{entry.description}", entry.body)


def name_of(entry: Entry) -> str:
    """The words of a memo's file name."""
    return "" if entry.is_part else normalize("NFC", entry.path.stem.replace("_", " "))


@per_memory
def index(memory: Memory) -> Index:
    live = (e for e in memory.entries if e.tier is not Tier.ARCHIVE and e.kind not in _CONTAINERS)
    built = Index({entry.id: profile(entry) for entry in live}, _latest[0] if _latest else None)
    _latest.append(built)
    return built
