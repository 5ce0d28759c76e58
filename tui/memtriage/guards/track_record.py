"""Count the calls that broke each installed guard's rule, before and since it was installed."""

from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime

from memtriage.base.display import count
from memtriage.base.json_folder import JsonFolder
from memtriage.guards.hits import Fate, Hit, hits_of, is_countable
from memtriage.guards.installed import Guard, installed
from memtriage.memory.model import Memory

OFTEN = 3  # the fewest overrides for which a narrower rule is offered
MAX_SHOWN = 5


@dataclass(frozen=True)
class TrackRecord:
    guard: str
    broken_before: int
    stopped: int
    overridden: int
    got_through: int
    passed_calls: tuple[str, ...]  # the newest that were overridden or got through, masked

    @property
    def summary(self) -> str:
        since = [f"{count(self.stopped, 'call')} stopped"]
        since += [f"{self.overridden:,} allowed anyway"] if self.overridden else []
        since += [f"{self.got_through:,} got through" if self.got_through else "none got through"]
        before = count(self.broken_before, "time")
        return f"Broken {before} before it was installed. Since then: {', '.join(since)}."

    @property
    def is_often_overridden(self) -> bool:
        """Whether at least half of its objections were overridden."""
        return self.overridden >= OFTEN and 2 * self.overridden >= self.overridden + self.stopped

    @property
    def advice(self) -> str:
        if not self.is_often_overridden:
            return ""
        return f"It is often overridden. Narrow it with `memtriage hooks edit {self.guard}`."

    def to_json(self) -> dict[str, object]:
        names = ("broken_before", "stopped", "overridden", "got_through", "is_often_overridden")
        return {name: getattr(self, name) for name in names}


def track_records(memory: Memory, cache: JsonFolder | None) -> dict[str, TrackRecord]:
    """By the guard's id. There are none without transcripts, nor for rules that cannot count."""
    guards = [guard for guard in installed(memory) if is_countable(guard.rule)]
    hits = hits_of((guard.rule for guard in guards), memory.places, cache, "guard-records")
    return {
        guard.id: _record(memory, guard, hits[guard.rule])
        # A guard that is in several scopes counts from the one that has had it longest.
        for guard in sorted(guards, key=lambda each: _rules_written(memory, each), reverse=True)
        if guard.rule in hits
    }


def _record(memory: Memory, guard: Guard, hits: list[Hit]) -> TrackRecord:
    # The rules file is written again with each further guard, so a firing may be earlier.
    firings = (hit.time for hit in hits if hit.fate not in (Fate.RAN, Fate.STOPPED_OTHERWISE))
    start = min([_rules_written(memory, guard), *firings])
    since = [hit for hit in hits if hit.time >= start]
    fates = Counter(hit.fate for hit in since)
    passed = [hit for hit in since if hit.fate in (Fate.RAN, Fate.REMINDED, Fate.OVERRIDDEN)]
    return TrackRecord(
        guard.id,
        broken_before=sum(hit.fate is Fate.RAN and hit.time < start for hit in hits),
        stopped=fates[Fate.STOPPED_BY_GUARD],
        overridden=fates[Fate.OVERRIDDEN],
        got_through=fates[Fate.RAN] + fates[Fate.REMINDED],
        passed_calls=tuple(hit.shown(memory.secrets) for hit in reversed(passed[-MAX_SHOWN:])),
    )


def _rules_written(memory: Memory, guard: Guard) -> datetime:
    document = memory.document(guard.site.rules)
    return datetime.fromtimestamp(document.modified, UTC) if document else datetime.now(UTC)
