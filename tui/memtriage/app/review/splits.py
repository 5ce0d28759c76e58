"""The card that offers to split a long file of many lessons."""

from collections.abc import Iterator

from memtriage.base.errors import Refusal
from memtriage.changes.entries.lessons import lessons_of
from memtriage.checks.dismissals import is_dismissed
from memtriage.checks.finding import Finding, Fix, Severity
from memtriage.intents import Split
from memtriage.memory.entry import Kind, Tier
from memtriage.memory.model import Memory

SPLIT = "catch-all"
# A file that reads as one memo must be much longer than one that is plainly a collection.
MIN_LINES = {Kind.CATCH_ALL: 80, Kind.MEMO: 200}
MIN_LESSONS = 4
_CONFIDENCE = 0.6


def split_cards(memory: Memory) -> Iterator[Finding]:
    for entry in memory.entries:
        if entry.is_part or entry.kind not in MIN_LINES or entry.tier is not Tier.ON_DEMAND:
            continue
        lines = entry.body.count("\n") + 1
        try:
            lessons = len(lessons_of(entry)) if lines >= MIN_LINES[entry.kind] else 0
        except Refusal:
            continue
        if lessons < MIN_LESSONS:
            continue
        card = Finding(
            SPLIT,
            Severity.HINT,
            (entry.id,),
            f"It has {lines:,} lines on {lessons:,} subjects. Should each be a memo of its own? "
            "The agent now has to read them all to find one.",
            fixes=(Fix(f"Split it into {lessons:,} memos", Split(entry.id)),),
            confidence=_CONFIDENCE,
        )
        if not is_dismissed(memory, card):
            yield card
