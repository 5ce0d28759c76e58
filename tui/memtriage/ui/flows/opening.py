"""Read the item under the cursor on the whole screen or, for a task, choose what to do with it."""

from memtriage.ui.actions import ACTIONS, WORK
from memtriage.ui.desk import Desk
from memtriage.ui.render.preview import describe
from memtriage.ui.screens.card import Card
from memtriage.ui.screens.choosing import Choice
from memtriage.ui.screens.reading import Reading
from memtriage.work.task import Task


async def open_item(desk: Desk) -> None:
    main, item = desk.main, desk.main.current
    if not item:
        return
    parts = describe(main.listing, item, main.log_tag)
    if not isinstance(item, Task):
        await desk.ask(Reading(main.entry.id if main.entry else "", parts))
        return
    actions = [action for action in ACTIONS if action.group == WORK and action.footer]
    choices = [
        Choice(action.help, action, key=desk.app.keys[action.id].partition(",")[0])
        for action in actions
    ]
    if chosen := await desk.ask(Card(item.id, parts, choices)):
        await desk.run(chosen.run)
