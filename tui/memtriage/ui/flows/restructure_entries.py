"""Slim the index, split a catch-all file, and compare or merge two entries."""

import asyncio

from memtriage.base.errors import Refusal
from memtriage.intents import Intent, Merge, Slim, SlimInstructions, Split
from memtriage.judge import verdicts
from memtriage.memory.entry import Entry
from memtriage.memory.long_instructions import long_files
from memtriage.ui.flow_context import FlowContext
from memtriage.ui.render.side_by_side import side_by_side
from memtriage.ui.screens.evidence_menu import EvidenceMenu
from memtriage.ui.screens.menu import Choice, Menu


async def slim(flow: FlowContext) -> None:
    memory = flow.main.listing.memory
    choices: list[Choice[Intent]] = [
        Choice("Until it loads with room to spare", Slim(), "pointers stay while they fit"),
        *(
            Choice(f"To {lines} lines", Slim(lines), "pointers are grouped by topic")
            for lines in (50, 20)
        ),
    ]
    files = {document.path: memory.places.name_of(document.path) for document in long_files(memory)}
    start = 0
    if files and not memory.index:
        choices.clear()
    elif (entry := flow.main.entry) and entry.path in files:
        start = len(choices) + list(files).index(entry.path)
    title, instead = ("Slim MEMORY.md", " instead") if choices else ("Slim a long file", "")
    choices += [
        Choice(f"Slim {name}{instead}", SlimInstructions(name, by_hand=True), "section by section")
        for name in files.values()
    ]
    if intent := await flow.ask(Menu(title, choices, start=start)):
        await flow.change(intent)


async def split(flow: FlowContext) -> None:
    await flow.change(Split(flow.main.chosen[0].id))


async def compare(flow: FlowContext) -> None:
    """With the other selected entry, or else with a neighbour."""
    entry, *others = flow.main.chosen
    other = others[0] if others else await _neighbour(flow, entry)
    if not other:
        return
    choices: list[Choice[Merge | Entry]] = [
        Choice(f"Go to “{other.title}”", other),
        Choice("Merge into the left one", Merge(entry.id, other.id)),
        Choice("Merge into the right one", Merge(other.id, entry.id)),
    ]
    choice = await flow.ask(EvidenceMenu("Side by side", side_by_side(entry, other, ()), choices))
    if isinstance(choice, Entry):
        flow.main.go_to(choice)
    elif choice:
        await flow.change(choice)


async def _neighbour(flow: FlowContext, entry: Entry) -> Entry | None:
    nearest = await asyncio.to_thread(verdicts.similar, flow.main.listing.memory, entry)
    if not nearest:
        raise Refusal("No other entry shares a telling word with it.")
    scores = {each.detail: each.confidence for each in nearest}
    choices = [
        Choice(other.title, other, f"{other.tier}  {score:.2f}") for other, score in scores.items()
    ]
    return await flow.ask(Menu(f"Nearest to “{entry.title}”", choices))
