"""The hook queue."""

from memtriage.intents import Dequeue, Enqueue
from memtriage.ui.desk import Desk
from memtriage.ui.listing import Gone


async def toggle_queue(desk: Desk) -> None:
    item = desk.main.current
    ids = (item.id,) if isinstance(item, Gone) else tuple(entry.id for entry in desk.main.chosen)
    are_queued = all(name in desk.main.listing.queued for name in ids)
    await desk.change(Dequeue(ids) if are_queued else Enqueue(ids), preview=False)
