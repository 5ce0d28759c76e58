"""The entries that wait to become hooks."""

from memtriage.memory import state
from memtriage.memory.model import Memory

QUEUE = "queue"


def queued(memory: Memory) -> dict[str, state.Record]:
    """The queue's records by entry id, oldest first."""
    return {record["id"]: record for record in state.records(memory, QUEUE, "id")}
