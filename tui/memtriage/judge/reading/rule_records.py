"""What came of asking a reader for an entry's rule, as typed values over `Memory.readings`.

A record is kept by the hash of the entry's text and description, so it lapses when either changes.
One that is damaged counts as absent.
"""

from dataclasses import dataclass, replace
from enum import StrEnum

from memtriage.base.errors import Refusal
from memtriage.guards.installed import guard_id
from memtriage.guards.rule import Rule
from memtriage.judge.reading.question import Json
from memtriage.judge.reading.quotes import one_line
from memtriage.judge.reading.texts import hash_of, text_key
from memtriage.memory.entry import Entry
from memtriage.memory.model import Memory


class Outcome(StrEnum):
    PROVEN = "proven"
    NO_RULE_FITS = "no-rule-fits"
    FAILED_ONCE = "failed-once"
    FAILED_TWICE = "failed-twice"
    PASSED_OVER = "passed-over"  # not asked, or not answered; it is asked once it is queued


@dataclass(frozen=True)
class RuleReading:
    outcome: Outcome
    reason: str = ""  # the reader's, or why its rule failed
    rule: Rule | None = None  # only a proven one
    attempt: str = ""  # the answer that failed once, as JSON

    @property
    def is_final(self) -> bool:
        return self.outcome not in (Outcome.FAILED_ONCE, Outcome.PASSED_OVER)


def rule_key(entry: Entry) -> str:
    return f"guard:{hash_of(text_key(entry), entry.description)}"


def rule_reading(memory: Memory, entry: Entry) -> RuleReading | None:
    """None if nothing was asked about the entry's present text."""
    stored = memory.readings.get(rule_key(entry), {}) if memory.readings else {}
    match stored:
        case {"outcome": str(name), "reason": str(reason), "attempt": str(attempt)}:
            try:
                outcome = Outcome(name)
                rule = Rule.from_json(stored.get("rule")) if outcome is Outcome.PROVEN else None
            except (ValueError, Refusal):
                return None
            # The id follows the entry's name, which is no part of the key.
            rule = replace(rule, id=guard_id(memory, entry)) if rule else None
            return RuleReading(outcome, one_line(reason, 1_000), rule, attempt)
    return None


def rule_record(key: str, reading: RuleReading) -> dict[str, Json]:
    rule = reading.rule.to_json() if reading.rule else None
    return {key: vars(reading) | {"rule": rule}}
