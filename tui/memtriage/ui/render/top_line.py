"""The top line: which store this is, and how full its index."""

from rich.text import Text

from memtriage.base.caching import per_memory
from memtriage.base.display import count
from memtriage.claude.places import shorten
from memtriage.memory.model import Memory
from memtriage.memory.summary import index_size
from memtriage.ui.styling.text import styled

CELLS = 10


@per_memory
def _unloaded_entries(memory: Memory) -> int:
    if memory.cutoff.first_unloaded_row is None:
        return 0
    return sum(memory.is_cut_off(entry) for entry in memory.entries)


def top_line(memory: Memory, width: int) -> Text:
    fullness, lost = memory.cutoff.fullness, _unloaded_entries(memory)
    style = "error" if fullness > 1 else "warning" if fullness >= 0.8 else "success"
    filled = min(round(fullness * CELLS), CELLS)
    gauge = styled(("index ", "muted"), ("█" * filled, style), ("░" * (CELLS - filled), "faint"))
    gauge += styled(f" {index_size(memory)}")
    if lost:
        verb = "never loads" if lost == 1 else "never load"
        gauge += styled((f" · {count(lost, 'entry', 'entries')} {verb}", "error"))
    place = memory.places.project or memory.places.memory
    room = width - gauge.cell_len - 2
    name = styled(("memtriage", "heading"), "  ", shorten(place))
    if name.cell_len > room:
        name = styled(("memtriage", "heading"), "  ", place.name)
    name.truncate(max(room, 0), overflow="ellipsis", pad=True)
    return styled(name, "  ", gauge)
