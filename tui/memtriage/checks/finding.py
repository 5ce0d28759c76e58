"""What a check reports."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from memtriage.intents import Intent
from memtriage.judge.verdict import Basis
from memtriage.memory.model import Memory


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    HINT = "hint"


class Ask(NamedTuple):
    """A text that the user gives before a fix is planned. It fills one field of the intent."""

    field: str
    prompt: str
    required: bool = True


class Fix(NamedTuple):
    label: str
    intent: Intent
    asks: tuple[Ask, ...] = ()
    loses_nothing: bool = False  # the agent can still find every statement, with its meaning


@dataclass(frozen=True)
class Finding:
    check: str
    severity: Severity
    entries: tuple[str, ...]  # ids; for a fault of a whole file, that file's name
    message: str  # what is wrong and why it matters, in a sentence or two
    evidence: tuple[str, ...] = ()  # quotations or facts, one line each
    marks: tuple[str, ...] = ()  # the exact words to highlight in the entry's text
    fixes: tuple[Fix, ...] = ()  # the recommended one first
    at: tuple[Path, int] | None = None  # file and line, if not where the first entry starts
    about: str = ""  # tells apart several findings of one check on the same entries
    basis: Basis = Basis.GUESS  # A guess must be worded as a question; a mechanical find is a FACT.
    confidence: float = 0.5  # roughly how often such a guess is right; it orders the guesses

    @property
    def is_doubtful(self) -> bool:
        """Whether it is a guess, or a reading of which the reader was not sure."""
        is_unsure_reading = self.basis is Basis.READING and self.severity is Severity.HINT
        return self.basis is Basis.GUESS or is_unsure_reading

    def to_json(self) -> dict[str, object]:
        return {
            "check": self.check,
            "severity": self.severity,
            "basis": self.basis,
            "confidence": 1.0 if self.basis is Basis.FACT else round(self.confidence, 2),
            "entries": self.entries,
            "message": self.message,
            "evidence": self.evidence,
            "fixes": [fix.label for fix in self.fixes],
        }

    def location(self, memory: Memory) -> tuple[Path, int]:
        if self.at:
            return self.at
        entry = memory.by_id[self.entries[0]]
        start = entry.document.span(entry.rows)[0] if entry.rows else entry.document.body_start
        found = entry.document.text.find(self.marks[0], start) if self.marks else -1
        return entry.path, entry.document.row_at(found) + 1 if found >= 0 else entry.line
