"""Go through what something else has added, changed or deleted since the user last looked."""

import asyncio
from collections import Counter
from dataclasses import dataclass, field

from memtriage.app.since.change import Change
from memtriage.base.display import count
from memtriage.base.errors import Refusal
from memtriage.checks.dismissals import dismissal
from memtriage.checks.kinds.deleted import deletion
from memtriage.intents import Several
from memtriage.journal.history import Record
from memtriage.ui.flow_context import FlowContext
from memtriage.ui.flows import move_entries
from memtriage.ui.render.change_page import diff_parts, question_parts
from memtriage.ui.screens.card_page import CardPage
from memtriage.ui.screens.menu import Choice


@dataclass(frozen=True)
class Decision:
    """What one key did, so that it can be undone."""

    kept: list[Change] = field(default_factory=list)
    record: Record | None = None
    skipped: str = ""  # the name of the file
    size: int = 1  # how many changes it dealt with


async def waiting_changes(flow: FlowContext) -> list[Change]:
    workspace = flow.workspace
    return await asyncio.to_thread(workspace.snapshot.waiting, workspace.memory)


async def show(flow: FlowContext) -> None:
    if not await go_through(flow):
        flow.app.tell("No memo has been added, changed or deleted since you last looked.")


async def go_through(flow: FlowContext) -> bool:
    """Return whether there was anything to show."""
    decisions: list[Decision] = []
    while True:
        await flow.updater.reload()
        changes = await waiting_changes(flow)
        skipped = {decision.skipped for decision in decisions}
        waiting = [change for change in changes if change.name not in skipped]
        answer = await _ask(flow, waiting, decisions) if waiting else None
        if answer is None:
            break
        try:
            if answer == "undo":
                await _undo(flow, decisions.pop())
            elif decision := await _decide(flow, answer, waiting):
                decisions.append(decision)
        except Refusal as refusal:
            flow.app.tell(str(refusal), problem=True)
    if changes:
        tell_waiting(flow, changes)
    return bool(changes or decisions)


def tell_waiting(flow: FlowContext, changes: list[Change]) -> None:
    key = flow.key_names["since"][0]
    flow.app.tell(f"{count(len(changes), 'change')} to look at: press {key}, now or next time.")


async def _ask(flow: FlowContext, waiting: list[Change], decisions: list[Decision]) -> str | None:
    change, memory = waiting[0], flow.workspace.memory
    can_put_back = change.reversal(memory.places) is not None
    offered = [
        (True, "", "skip" if change.is_deleted else "keep", "enter"),
        (not change.is_deleted, "keep", "keep", "a"),
        (change.is_deleted, "let it go", "keep", "x"),
        (can_put_back, "put back", "put back", "b"),
        (change.name in memory.by_id, "place", "place", "p"),
        (True, "skip", "skip", "s"),
        (len(waiting) > 1, "keep all", "keep all", "A"),
        (bool(decisions), "undo", "undo", "u"),
    ]
    choices = [Choice(label, value, key=key) for fits, label, value, key in offered if fits]
    kinds = Counter(each.kind for each in waiting)
    done = sum(decision.size for decision in decisions)
    left = ", ".join(f"{number} {kind}" for kind, number in kinds.items())
    title = f"Since you last looked  {done + 1} of {done + len(waiting)}  ({left})"
    parts = await asyncio.to_thread(list, diff_parts(memory, change))
    question = question_parts(memory, change, can_put_back=can_put_back)
    return await flow.ask(CardPage(title, question, parts, choices, flow.reading))


async def _decide(flow: FlowContext, answer: str, waiting: list[Change]) -> Decision | None:
    """Return None if the user has backed out."""
    change = waiting[0]
    if answer == "skip":
        return Decision(skipped=change.name)
    if answer == "put back":
        intent = change.reversal(flow.workspace.places)
        record = await flow.change(intent, preview=False) if intent else None
        return Decision(record=record) if record else None
    if answer == "place":
        return await _place(flow, change)
    return await _keep(flow, waiting if answer == "keep all" else [change])


async def _keep(flow: FlowContext, changes: list[Change]) -> Decision | None:
    """A deletion is kept by dismissing its finding, so the snapshot still has the memo's text."""
    memory, record = flow.workspace.memory, None
    if deleted := [change.restoration for change in changes if change.is_deleted]:
        dismissals = tuple(dismissal(memory, deletion(memory, memo)) for memo in deleted)
        intent = Several(dismissals, f"Let go of {count(len(deleted), 'deleted memo')}")
        record = await flow.change(intent, preview=False, quietly=True)
        if record is None:
            return None
    kept = [change for change in changes if not change.is_deleted]
    await asyncio.to_thread(flow.workspace.snapshot.keep, kept)
    return Decision(kept, record, size=len(changes))


async def _place(flow: FlowContext, change: Change) -> Decision | None:
    outcome = await move_entries.place_entry(flow, flow.workspace.memory.entry(change.name))
    if outcome in (None, "left"):
        return None
    # Placing may have rewritten the memo, or moved it, which has already ended its change.
    kept = [each for each in await waiting_changes(flow) if each.name == change.name]
    await asyncio.to_thread(flow.workspace.snapshot.keep, kept)
    return Decision([change] if kept else [], outcome if isinstance(outcome, Record) else None)


async def _undo(flow: FlowContext, decision: Decision) -> None:
    workspace = flow.workspace
    if decision.kept:
        await asyncio.to_thread(workspace.snapshot.keep, decision.kept, undo=True)
    if decision.record:
        record = await asyncio.to_thread(workspace.journal.withdraw, decision.record)
        await asyncio.to_thread(workspace.reload)
        await flow.report(record)
