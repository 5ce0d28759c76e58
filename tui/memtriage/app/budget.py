"""The start-up budget as rows with bars, for the app and the command line alike."""

from math import ceil
from typing import NamedTuple

from memtriage.base.display import count
from memtriage.claude.loading import Load, When
from memtriage.claude.places import shorten
from memtriage.memory.model import Memory
from memtriage.memory.startup import startup_loads

BAR_WIDTH = 12
_HEADINGS = {When.ON_REQUEST: "Not at the start, but on request", When.NEVER: "Never loaded"}


class Row(NamedTuple):
    bar: str  # This and the next have one width in all rows.
    tokens: str
    name: str
    why: str


class Group(NamedTuple):
    heading: str
    loads: bool
    rows: list[Row]


def budget_groups(memory: Memory) -> list[Group]:
    """A full bar stands for the largest file that loads at every start."""
    loads = startup_loads(memory)
    loaded = [load.tokens for load in loads if load.loads]
    heading = "Nothing loads at the start."
    if loaded:
        total = count(sum(loaded), "token")
        heading = f"At every start: about {total}, from {count(len(loaded), 'file')}"
    groups = []
    for when in When:
        rows = [_row(memory, load, max(loaded, default=0)) for load in loads if load.when is when]
        if rows or when is When.AT_START:
            groups.append(Group(_HEADINGS.get(when, heading), when is When.AT_START, rows))
    return groups


def _row(memory: Memory, load: Load, largest: int) -> Row:
    length = min(ceil(BAR_WIDTH * load.tokens / max(largest, 1)), BAR_WIDTH)
    bar = ("█" if load.loads else "░") * length
    places = memory.places
    name = shorten(load.path) if load.path == places.memory else places.name_of(load.path)
    return Row(bar.ljust(BAR_WIDTH), f"{load.tokens:>7,}", name, load.why)
