"""Undo, redo, and the list of changes."""

import asyncio

from memtriage.journal import Conflict
from memtriage.ui.desk import Desk
from memtriage.ui.render.text import ink
from memtriage.ui.screens.choosing import Choice, Choosing
from memtriage.ui.screens.reading import Reading


async def undo(desk: Desk) -> None:
    try:
        record = await asyncio.to_thread(desk.workspace.undo)
    except Conflict as conflict:
        choices = [
            Choice("Leave it", False, key="n"),
            Choice("Skip this change, so that undo reaches older ones", True, key="s"),
        ]
        if not await desk.ask(Choosing("Cannot undo", choices, [ink(str(conflict))])):
            return
        record = await asyncio.to_thread(desk.workspace.undo, skip=True)
    await desk.report(record)


async def redo(desk: Desk) -> None:
    await desk.report(await asyncio.to_thread(desk.workspace.redo))


async def history(desk: Desk) -> None:
    lines = [
        ink(
            (f"{record.time.astimezone():%Y-%m-%d %H:%M}  ", "muted"),
            ("" if record.kind == "change" else f"{record.kind}: ", "accent"),
            record.summary,
            (" (undone)" * record.undone, "muted"),
        )
        for record in await asyncio.to_thread(desk.workspace.journal.history)
    ]
    await desk.ask(Reading("History", lines or [ink("memtriage has changed nothing here yet.")]))
