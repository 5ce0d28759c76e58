"""Undo, redo, and the list of changes."""

import asyncio

from memtriage.journal.nodes import Conflict
from memtriage.ui.flow_context import FlowContext
from memtriage.ui.screens.menu import Choice, Menu
from memtriage.ui.screens.text_viewer import TextViewer
from memtriage.ui.styling.text import styled


async def undo(flow: FlowContext) -> None:
    try:
        record = await asyncio.to_thread(flow.workspace.undo)
    except Conflict as conflict:
        choices = [
            Choice("No, leave it", False, key="n"),
            Choice("Yes, keep this change and let undo reach older ones", True, key="y"),
        ]
        if not await flow.ask(Menu("Cannot undo", choices, [styled(str(conflict))])):
            return
        record = await asyncio.to_thread(flow.workspace.undo, skip=True)
    await flow.report(record)


async def redo(flow: FlowContext) -> None:
    await flow.report(await asyncio.to_thread(flow.workspace.redo))


async def history(flow: FlowContext) -> None:
    lines = [
        styled(
            (f"{record.time.astimezone():%Y-%m-%d %H:%M}  ", "muted"),
            ("" if record.kind == "change" else f"{record.kind}: ", "accent"),
            record.summary,
            (" (undone)" if record.undone else "", "muted"),
        )
        for record in await asyncio.to_thread(flow.workspace.journal.history)
    ]
    await flow.ask(
        TextViewer("History", lines or [styled("memtriage has changed nothing here yet.")])
    )
