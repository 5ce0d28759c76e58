"""How often each lesson has been broken since it was saved, by its rule and the transcripts."""

from contextlib import suppress
from datetime import date, datetime, time
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from memtriage.base.deferred import deferred
from memtriage.base.display import count
from memtriage.base.json_folder import JsonFolder
from memtriage.claude.memo_format import ORIGIN_KEY
from memtriage.claude.transcript_files import transcript_files
from memtriage.memory.entry import Entry
from memtriage.memory.model import Memory

if TYPE_CHECKING:
    from memtriage.files import line_dates
    from memtriage.guards import hits as guard_hits
    from memtriage.guards.hits import Hit
    from memtriage.guards.rule import Rule
    from memtriage.judge import guard_draft
else:
    line_dates = deferred("memtriage.files.line_dates")
    guard_hits = deferred("memtriage.guards.hits")
    guard_draft = deferred("memtriage.judge.guard_draft")


class Breaches(NamedTuple):
    rule: "Rule"
    calls: "tuple[Hit, ...]"  # those that ran, the newest first
    stopped: int  # further tries, which the user, a permission rule or a hook kept from running

    @property
    def times(self) -> int:
        return len(self.calls)

    @property
    def conversations(self) -> int:
        return len({call.session for call in self.calls})

    @property
    def summary(self) -> str:
        return f"broken {count(self.times, 'time')} since you saved it"


def breaches(memory: Memory, cache: JsonFolder | None) -> dict[str, Breaches]:
    """By the id of each entry that has been broken. A queued rule takes the place of the draft."""
    transcripts = {path.stem: path for path in transcript_files(memory.places)}
    if not transcripts:
        return {}
    waiting = {name: rule for name, rule in guard_draft.queued_rules(memory).items() if rule}
    rules = {
        memory.by_id[name]: rule
        for name, rule in (guard_draft.drafted_rules(memory) | waiting).items()
        if name in memory.by_id and guard_hits.is_countable(rule)
    }
    hits, found = guard_hits.hits_of(rules.values(), memory.places, cache, "breaches"), {}
    for entry, rule in rules.items():
        if not hits.get(rule):
            continue
        saved = saved_by(entry, transcripts.get(entry.meta.get(ORIGIN_KEY, "")))
        later = [hit for hit in reversed(hits[rule]) if hit.time.timestamp() > saved]
        ran = tuple(hit for hit in later if hit.ran_unopposed)
        if ran:
            found[entry.id] = Breaches(rule, ran, sum(hit.was_stopped for hit in later))
    return found


def saved_by(entry: Entry, origin: Path | None) -> float:
    """The earliest Unix time at which the lesson is known to have been there.

    The mistake that taught a lesson comes just before it, so a bare day counts from its end.
    """
    stated = [entry.meta.get(key, "") for key in ("created", "modified")]
    if not any(stated):
        rows = entry.rows or range(len(entry.document.lines))
        written = [row for row in rows if entry.document.lines[row].strip()]
        days = line_dates.days_written(entry.document, written).values()
        stated = [max(filter(None, days))] if days and all(days) else []
    known = [entry.document.modified]
    for stamp in stated:
        with suppress(ValueError, OverflowError, OSError):
            known.append(_moment(stamp).timestamp())
    if origin:  # The conversation that wrote it.
        with suppress(OSError):
            known.append(origin.stat().st_mtime)
    return min(known)


def _moment(stamp: str) -> datetime:
    try:
        return datetime.combine(date.fromisoformat(stamp), time.max)
    except ValueError:
        return datetime.fromisoformat(stamp)
