"""How much the agent has used an entry."""

from dataclasses import dataclass
from datetime import date

LONG_WINDOW_DAYS = 30  # Claude Code keeps transcripts this long by default
RECENT_DAYS = 14


@dataclass(frozen=True)
class Usage:
    """Reads within the days that the transcripts cover. Unknown usage is None, not zero reads."""

    reads: int
    last_read: date | None
    window_days: int

    @property
    def is_neglected(self) -> bool:
        return self.reads == 0 and self.window_days >= LONG_WINDOW_DAYS

    def is_recent(self, today: date) -> bool:
        return self.last_read is not None and (today - self.last_read).days <= RECENT_DAYS
