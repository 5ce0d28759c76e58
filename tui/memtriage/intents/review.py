"""Intents that record what a review decided."""

from pathlib import Path

from memtriage.intents.base import Intent


class Dismiss(Intent):
    check: str
    entries: tuple[str, ...]
    fingerprint: str


class Undismiss(Intent):
    """Bring back every dismissed finding."""


class NoteReview(Intent):
    """Record that a review has ended, with the points that two reviewers left open."""

    reviewers: tuple[str, ...] = ()
    parked: tuple[tuple[str, str], ...] = ()  # a card's fingerprint, and both views


class SaveReport(Intent):
    path: Path
    text: str
