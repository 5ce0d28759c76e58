"""What a row of the main list can be."""

from typing import TYPE_CHECKING, NamedTuple

from memtriage.app.guard_candidates import Candidate
from memtriage.checks.finding import Finding
from memtriage.memory.entry import Entry
from memtriage.work.task import Task

if TYPE_CHECKING:
    from memtriage.guards.doctor import Health
    from memtriage.guards.rule import Rule
    from memtriage.guards.track_record import TrackRecord


class Unattached(NamedTuple):
    """On the queue without an entry: a guard for work folders, or one whose memo is gone."""

    id: str
    rule: "Rule | None"


class Installed(NamedTuple):
    rule: "Rule"
    health: "Health"
    entry: Entry | None  # the memo that it enforces
    record: "TrackRecord | None" = None

    @property
    def id(self) -> str:
        return self.rule.id


Item = Entry | Finding | Unattached | Installed | Candidate | Task


def key_of(item: object) -> object:
    """Return a key that identifies the item after the files are read again."""
    if isinstance(item, Finding):
        return item.check, item.entries, item.about
    if isinstance(item, Installed):
        return item.health.site.scope, item.id
    return item.id if isinstance(item, Entry | Unattached | Candidate | Task) else None
