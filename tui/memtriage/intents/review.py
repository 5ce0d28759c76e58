"""Intents that record what a review decided."""

from dataclasses import dataclass
from pathlib import Path

from memtriage.intents.base import Intent


@dataclass(frozen=True)
class Dismiss(Intent):
    check: str
    entries: tuple[str, ...]
    fingerprint: str


@dataclass(frozen=True)
class Undismiss(Intent):
    """Bring back every dismissed finding."""


@dataclass(frozen=True)
class NoteReview(Intent):
    """Record that a review has ended, with the points that two reviewers left open."""

    reviewers: tuple[str, ...] = ()
    parked: tuple[tuple[str, str], ...] = ()  # a card's fingerprint, and both views


@dataclass(frozen=True)
class SaveReport(Intent):
    path: Path
    text: str
