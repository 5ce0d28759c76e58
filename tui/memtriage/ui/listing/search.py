"""The filter: by name, by text, and by what nearly matches."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, AnyStr

from memtriage.app.guard_candidates import Candidate
from memtriage.base.caching import per_entry
from memtriage.base.deferred import deferred
from memtriage.checks.finding import Finding
from memtriage.memory.entry import Entry
from memtriage.memory.model import Memory
from memtriage.ui.listing.items import Item

if TYPE_CHECKING:
    from memtriage.base import nearest_name
else:
    nearest_name = deferred("memtriage.base.nearest_name")


FUZZY_SCORE = 75
MAX_NEAR_MISSES = 50


@per_entry
def _name(entry: Entry) -> str:
    return f"{entry.title} {entry.id} {entry.description}".casefold()


@per_entry
def _text(entry: Entry) -> bytes:
    # Bytes are searched several times faster than a str with one wide character in it.
    return entry.body.casefold().encode()


def _containing(texts: Sequence[AnyStr], words: Sequence[AnyStr]) -> Sequence[int]:
    rows: Sequence[int] = range(len(texts))
    for word in words:
        rows = [row for row in rows if word in texts[row]]
    return rows


class Matcher:
    """Finds the positions of matching items. Each search is wider than the one before."""

    def __init__(self, memory: Memory, items: Sequence[Item]) -> None:
        self._memory = memory
        self._items = items

    @cached_property
    def names(self) -> list[str]:
        return [" ".join(self._names_of(item)) for item in self._items]

    @cached_property
    def texts(self) -> list[bytes]:
        return [_text(item) if isinstance(item, Entry) else b"" for item in self._items]

    @cached_property
    def _titles(self) -> list[str]:
        return [name[:48] for name in self.names]

    def _names_of(self, item: Item) -> Iterator[str]:
        if isinstance(item, Finding):
            yield from (item.check, item.severity, *item.entries[:3])
            yield from map(_name, filter(None, map(self._memory.by_id.get, item.entries[:3])))
        elif isinstance(item, Candidate):
            yield _name(item.entry)
        else:
            yield _name(item) if isinstance(item, Entry) else item.id.casefold()

    def in_names(self, query: str) -> Sequence[int]:
        return _containing(self.names, query.split())

    def in_text(self, query: str) -> Sequence[int]:
        return _containing(self.texts, query.encode(errors="replace").split())

    def nearly_in_names(self, query: str) -> Sequence[int]:
        """Match letters in order with a few left out, or else a typing error: "qtenv", "pnmp"."""
        titles = self._titles
        in_order = re.compile(".{0,3}?".join(map(re.escape, query.replace(" ", "")[:12])))
        rows = [row for row, title in enumerate(titles) if in_order.search(title)]
        if rows:
            return rows
        return nearest_name.near_misses(query, titles, FUZZY_SCORE, MAX_NEAR_MISSES)
