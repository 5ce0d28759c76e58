"""Slim, split, merge, mark and verify."""

import asyncio

from memtriage.base.errors import Refusal
from memtriage.intents import MarkRole, Merge, Slim, Split, Verify
from memtriage.judge.guesses.neighbours import similar
from memtriage.memory.entry import Entry
from memtriage.ui.desk import Desk
from memtriage.ui.render.side_by_side import side_by_side
from memtriage.ui.render.text import ink
from memtriage.ui.screens.card import Card
from memtriage.ui.screens.choosing import Choice, Choosing
from memtriage.ui.screens.form import Field, Form


async def slim(desk: Desk) -> None:
    choices = [
        Choice("Until it loads with room to spare", Slim(), "pointers stay while they fit"),
        *(
            Choice(f"To {lines} lines", Slim(lines), "pointers are grouped by topic")
            for lines in (50, 20)
        ),
    ]
    if intent := await desk.ask(Choosing("Slim MEMORY.md", choices)):
        await desk.change(intent)


async def split(desk: Desk) -> None:
    await desk.change(Split(desk.main.chosen[0].id))


async def compare(desk: Desk) -> None:
    """With the other selected entry, or else with a neighbour."""
    entry, *others = desk.main.chosen
    other = others[0] if others else await _neighbour(desk, entry)
    if not other:
        return
    choices: list[Choice[Merge | Entry]] = [
        Choice(f"Go to “{other.title}”", other),
        Choice("Merge into the left one", Merge(entry.id, other.id)),
        Choice("Merge into the right one", Merge(other.id, entry.id)),
    ]
    choice = await desk.ask(Card("Side by side", side_by_side(entry, other, ()), choices))
    if isinstance(choice, Entry):
        desk.main.go_to(choice)
    elif choice:
        await desk.change(choice)


async def _neighbour(desk: Desk, entry: Entry) -> Entry | None:
    nearest = await asyncio.to_thread(similar, desk.main.listing.memory, entry)
    if not nearest:
        raise Refusal("No other entry shares a telling word with it.")
    choices = [Choice(other.title, other, f"{other.tier}  {score:.2f}") for other, score in nearest]
    return await desk.ask(Choosing(f"Nearest to “{entry.title}”", choices))


async def mark(desk: Desk) -> None:
    entry = desk.main.chosen[0]
    choices = [
        Choice("The original", MarkRole(entry.id, "original"), "nothing else says this"),
        Choice("A copy of a file", MarkRole(entry.id, "copy"), "you are told when that changes"),
        Choice("Neither", MarkRole(entry.id, None)),
    ]
    intent = await desk.ask(Choosing(f"“{entry.title}” is", choices))
    if intent and intent.role == "copy":
        field = Field(
            "source", "The file, from the project's root", entry.meta.get("source", ""), True
        )
        values = await desk.ask(Form("A copy of", [field]))
        intent = MarkRole(entry.id, "copy", values["source"]) if values else None
    if intent:
        await desk.change(intent)


async def verify(desk: Desk) -> None:
    entry = desk.main.chosen[0]
    try:
        await desk.change(Verify(entry.id))
    except Refusal as refusal:
        if entry.is_part:
            raise
        field = Field("how", "How did you verify it?", required=True)
        if values := await desk.ask(Form("Verify", [field], [ink(str(refusal))])):
            await desk.change(Verify(entry.id, values["how"]))
