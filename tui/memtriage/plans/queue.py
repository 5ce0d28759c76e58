"""Put entries on the hook queue, and take them off."""

from datetime import date

from memtriage.errors import Refusal
from memtriage.intents import Dequeue, Enqueue
from memtriage.memory.queue import QUEUE, queued
from memtriage.plans.draft import Draft
from memtriage.plans.kept import change_state
from memtriage.plans.move import named


def enqueue(draft: Draft, intent: Enqueue) -> str:
    entries = [draft.memory.entry(name) for name in intent.ids]
    for entry in entries:
        if entry.id not in queued(draft.memory):
            change_state(draft, QUEUE, add=[{"id": entry.id, "queued": date.today().isoformat()}])
    return f"Queue {named(entries)} for a hook"


def dequeue(draft: Draft, intent: Dequeue) -> str:
    waiting = queued(draft.memory)
    names = [name if name in waiting else draft.memory.entry(name).id for name in intent.ids]
    for name in names:
        if name not in waiting:
            raise Refusal(f"{name} is not on the hook queue.")
        change_state(draft, QUEUE, without=name)
    return f"Take {', '.join(names)} off the hook queue"
