"""The cards that a review's own change has raised. They wait for the next review."""

from collections.abc import Sequence

from memtriage.app.review.cards import key_of
from memtriage.checks.dismissals import dismissal
from memtriage.checks.finding import Finding, Severity
from memtriage.judge import verdicts
from memtriage.judge.reading.texts import readable
from memtriage.judge.verdict import Basis
from memtriage.memory.model import Memory

Stage = tuple[Memory, Sequence[Finding]]


def unread(memory: Memory) -> set[str]:
    """The ids of the entries whose text is unread. Empty if the store has never been read."""
    return {entry.id for entry in readable(memory) if verdicts.awaits_reading(memory, entry)}


def caused_keys(before: Stage, after: Stage) -> list[str]:
    """The keys of the cards that are new after a change.

    A card is not new if its entry has only moved, or if it is the rest of an earlier card. An
    error is never held back, and neither is the guard that a counted repeat leads on to.
    """
    (old_memory, old_cards), (memory, cards) = before, after
    old_keys = set(map(key_of, old_cards))
    has_reader_answered = memory.readings != old_memory.readings

    def was_there(card: Finding) -> bool:
        fingerprint = dismissal(memory, card).fingerprint
        return any(
            set(card.entries) <= set(old.entries)
            or dismissal(old_memory, old).fingerprint == fingerprint
            for old in old_cards
            if (old.check, old.about) == (card.check, card.about)
        )

    return [
        key_of(card)
        for card in cards
        if key_of(card) not in old_keys
        and card.severity is not Severity.ERROR
        and card.check != "repeated"
        and not (has_reader_answered and card.basis is Basis.READING)
        and not was_there(card)
    ]
