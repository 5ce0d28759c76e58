"""How much the agent has used an entry."""

from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

from memtriage.base.display import count
from memtriage.claude.memo_format import ORIGIN_KEY
from memtriage.claude.places import INDEX_NAME
from memtriage.claude.transcript_files import RETENTION_DAYS
from memtriage.memory.entry import Entry, Tier

if TYPE_CHECKING:
    from memtriage.claude.reads import Reads

RECENT_DAYS = 14


@dataclass(frozen=True)
class Usage:
    """Reads within the days that the transcripts cover. Unknown usage is None, not zero reads."""

    reads: int
    last_read: date | None
    window_days: int

    @property
    def is_neglected(self) -> bool:
        return self.reads == 0 and self.window_days >= RETENTION_DAYS

    def is_recent(self, today: date) -> bool:
        return self.last_read is not None and (today - self.last_read).days <= RECENT_DAYS

    def describe(self) -> str:
        window = f"in the {count(self.window_days, 'day')} that the transcripts cover"
        if not self.last_read:
            return f"not read {window}"
        return f"last read {self.last_read}; read in {count(self.reads, 'conversation')} {window}"


def usage_of(entry: Entry, reads: "Reads | None") -> Usage | None:
    """The usage of a live memo, counted from no earlier than the day it was written."""
    if (
        reads is None
        or entry.tier not in (Tier.INDEX, Tier.ON_DEMAND)
        or entry.path.name == INDEX_NAME
    ):
        return None
    readers = reads.days.get(entry.id.partition("#")[0], {})
    days = [day for who, day in readers.items() if who != entry.meta.get(ORIGIN_KEY)]
    written = (
        date.fromtimestamp(entry.document.modified) if entry.document.modified else date.today()
    )
    since = reads.since if days else max(reads.since, written)
    return Usage(len(days), max(days, default=None), max((date.today() - since).days, 1))
