"""Mark an entry as an original or a copy, and verify it against the project."""

from memtriage.base.errors import Refusal
from memtriage.intents import MarkRole, Verify
from memtriage.ui.flow_context import FlowContext
from memtriage.ui.screens.form import Field, Form
from memtriage.ui.screens.menu import Choice, Menu
from memtriage.ui.styling.text import styled


async def mark(flow: FlowContext) -> None:
    entry = flow.main.chosen[0]
    choices = [
        Choice("The original", MarkRole(entry.id, "original"), "nothing else says this"),
        Choice("A copy of a file", MarkRole(entry.id, "copy"), "you are told when that changes"),
        Choice("Neither", MarkRole(entry.id, None)),
    ]
    intent = await flow.ask(Menu(f"“{entry.title}” is", choices))
    if intent and intent.role == "copy":
        field = Field(
            "source", "The file, from the project's root", entry.meta.get("source", ""), True
        )
        values = await flow.ask(Form("A copy of", [field]))
        intent = MarkRole(entry.id, "copy", values["source"]) if values else None
    if intent:
        await flow.change(intent)


async def verify(flow: FlowContext) -> None:
    entry = flow.main.chosen[0]
    try:
        await flow.change(Verify(entry.id))
    except Refusal as refusal:
        if entry.is_part:
            raise
        field = Field("how", "How did you verify it?", required=True)
        if values := await flow.ask(Form("Verify", [field], [styled(str(refusal))])):
            await flow.change(Verify(entry.id, values["how"]))
