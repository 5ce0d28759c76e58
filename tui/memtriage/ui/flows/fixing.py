"""Fix or dismiss a finding."""

import asyncio
from dataclasses import replace
from typing import Any

from rich.console import RenderableType

from memtriage.app.review.safety import why_enter_leaves
from memtriage.checks.dismissed import dismissal
from memtriage.checks.finding import Finding, Fix
from memtriage.intents import Intent, Redact, Undismiss
from memtriage.ui.desk import Desk
from memtriage.ui.flows.editing import edit_file
from memtriage.ui.items import key_of
from memtriage.ui.render.preview import check_name, finding_parts, finding_with_entries
from memtriage.ui.render.text import ink
from memtriage.ui.screens.card import Card
from memtriage.ui.screens.choosing import Choice, Choosing
from memtriage.ui.screens.form import Field, Form


async def fix(desk: Desk) -> None:
    finding = await _chosen_finding(desk)
    if not finding:
        return
    memory = desk.main.listing.memory
    choices: list[Choice[Fix | str]] = [
        *(Choice(each.label, each) for each in finding.fixes),
        Choice("Edit it by hand", "edit", key="e"),
        Choice("Dismiss this finding until the text changes", "dismiss", key="x"),
        Choice("Leave it as it is", "leave", key="s"),
    ]
    first = finding.fixes[0] if finding.fixes else None
    could_be_safe = first and first.loses_nothing and not first.asks
    plan = (await desk.offer(first.intent)).plan if first and could_be_safe else None
    start = len(choices) - 1 if why_enter_leaves([finding], plan, memory.places) else 0
    parts = finding_with_entries(memory, finding)
    choice = await desk.ask(Card(check_name(finding), parts, choices, start))
    if choice == "edit":
        await edit_file(desk, *finding.location(memory))
    elif choice == "dismiss":
        await desk.change(dismissal(memory, finding), preview=False)
    elif isinstance(choice, Fix) and (intent := await filled_in(desk, finding, choice)):
        await apply_fix(desk, intent)


async def apply_fix(desk: Desk, intent: Intent, *, preview: bool = True) -> bool:
    record = await desk.change(intent, preview=preview)
    if record and isinstance(intent, Redact):
        await purge(desk)
    return record is not None


def about(finding: Finding) -> list[RenderableType]:
    """For a dialog that covers the finding's card."""
    return [ink((", ".join(finding.entries[:3]), "bold")), *finding_parts(finding, 2)]


async def filled_in(desk: Desk, finding: Finding, chosen: Fix) -> Intent | None:
    """The fix's intent, with the user's answers to what it asks."""
    if not chosen.asks:
        return chosen.intent
    fields = [Field(ask.field, ask.prompt, required=ask.required) for ask in chosen.asks]
    values: dict[str, Any] | None = await desk.ask(Form(chosen.label, fields, about(finding)))
    return replace(chosen.intent, **values) if values else None


async def _chosen_finding(desk: Desk) -> Finding | None:
    item = desk.main.current
    listing = await desk.checked()
    if isinstance(item, Finding):
        found = [f for f in listing.findings or () if key_of(f) == key_of(item)][:1]
    else:
        found = listing.findings_of.get(item.id, []) if item else []
    if not found:
        desk.tell("Nothing is wrong with it.")
    if len(found) < 2:
        return found[0] if found else None
    return await desk.ask(
        Choosing("Which finding?", [Choice(check_name(f), f, f.message) for f in found])
    )


async def dismiss(desk: Desk) -> None:
    if finding := await _chosen_finding(desk):
        await desk.change(dismissal(desk.main.listing.memory, finding), preview=False)


async def undismiss(desk: Desk) -> None:
    await desk.change(Undismiss(), preview=False)


async def purge(desk: Desk) -> bool:
    intro = ink(
        "The undo history, snapshots and caches hold old text, and so any secret that was in it. "
        "Purging deletes them all. Nothing that was done so far can be undone afterwards."
    )
    choices = [Choice("Keep them", False, key="n"), Choice("Purge them", True, key="y")]
    if is_wanted := bool(await desk.ask(Choosing("Purge the history?", choices, [intro]))):
        await asyncio.to_thread(desk.workspace.purge)
        desk.tell("The history, snapshots and caches are purged.")
    return is_wanted
