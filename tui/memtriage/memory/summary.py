"""Sentences about a store that both front ends show."""

from memtriage.memory.cutoff import MAX_LINES, MAX_UNITS
from memtriage.memory.model import Memory
from memtriage.memory.places import Places, shorten


def index_size(memory: Memory) -> str:
    """By the limit that is nearer."""
    cut = memory.cutoff
    if cut.units / MAX_UNITS > cut.lines / MAX_LINES:
        return f"{cut.units:,}/{MAX_UNITS:,} chars"
    return f"{cut.lines:,}/{MAX_LINES} lines"


def where_it_looked(places: Places) -> str:
    return (
        f"No memory yet. memtriage looked in {shorten(places.memory)}, "
        f"because {places.found_by}.\n\n"
        "Ask Claude Code to remember something in this project, open another folder with "
        "`memtriage -C PATH`, or try `memtriage demo`."
    )
