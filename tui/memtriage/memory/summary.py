"""Sentences about a store that both front ends show."""

from memtriage.base.display import count
from memtriage.claude.cutoff import MAX_LINES, MAX_UNITS
from memtriage.claude.places import Places, shorten
from memtriage.claude.tokens import estimate_tokens
from memtriage.files.document import Unreadable
from memtriage.memory.model import Memory


def index_size(memory: Memory) -> str:
    """By the limit that is nearer."""
    cut = memory.cutoff
    if cut.units / MAX_UNITS > cut.lines / MAX_LINES:
        return f"{cut.units:,}/{MAX_UNITS:,} chars"
    return f"{cut.lines:,}/{MAX_LINES} lines"


def where_it_looked(places: Places) -> str:
    """What to say where there is no index to show."""
    try:
        Memory(places, {}).document(places.index)
    except Unreadable as error:
        return f"{shorten(places.index)} cannot be read: {error.cause}."
    return (
        f"No memory yet. memtriage looked in {shorten(places.memory)}, "
        f"because {places.found_by}.\n\n"
        "Ask Claude Code to remember something in this project, open another folder with "
        "`memtriage -C PATH`, or try `memtriage demo`."
    )


def loaded_at_start(memory: Memory) -> str:
    text = memory.cutoff.loaded_text
    lines = text.count("\n") + 1 if text else 0
    lost = sum(map(memory.is_cut_off, memory.entries))
    missing = f"; {count(lost, 'entry', 'entries')} not loaded" if lost else ""
    size = f"{count(lines, 'line')} (about {estimate_tokens(text):,} tokens)"
    return f"{size} of MEMORY.md load{missing}."
