"""The record of past reviews."""

from memtriage.memory import state
from memtriage.memory.model import Memory

REVIEWS = "reviews"


def last_review(memory: Memory) -> str | None:
    """The day on which the last one ended."""
    return max(
        (record["day"][:10] for record in state.records(memory, REVIEWS, "day")), default=None
    )


def parked_views(memory: Memory) -> dict[str, str]:
    """What two reviewers disagreed on, by the fingerprint of the card."""
    return {r["parked"]: r["views"] for r in state.records(memory, REVIEWS, "parked", "views")}
