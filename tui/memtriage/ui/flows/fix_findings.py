"""Fix or dismiss a finding."""

import asyncio
from dataclasses import replace
from typing import Any

from rich.console import RenderableType

from memtriage.app.review.safety import why_enter_leaves
from memtriage.checks.dismissals import dismissal
from memtriage.checks.finding import Finding, Fix
from memtriage.intents import Intent, Redact, Undismiss
from memtriage.ui.flow_context import FlowContext
from memtriage.ui.flows.edit_files import edit_file
from memtriage.ui.listing.items import key_of
from memtriage.ui.render import review_pages
from memtriage.ui.render.preview import check_name, finding_parts
from memtriage.ui.screens.card_page import CardPage
from memtriage.ui.screens.form import Field, Form
from memtriage.ui.screens.menu import Choice, Menu
from memtriage.ui.styling.text import styled


async def fix(flow: FlowContext) -> None:
    finding = await _chosen_finding(flow)
    if not finding:
        return
    memory = flow.main.listing.memory
    first = finding.fixes[0] if finding.fixes else None
    offer = await flow.offer(first.intent) if first and not first.asks else None
    reason = why_enter_leaves([finding], offer.plan if offer else None, memory.places)
    choices: list[Choice[Fix | str]] = [
        Choice("leave it", "leave", key="enter,s")
        if reason
        else Choice("fix", "accept", key="enter"),
        *([Choice("accept" if reason else "", "accept", key="a")] if first else []),
        Choice("dismiss for good", "dismiss", key="x"),
        *([] if reason else [Choice("leave it", "leave", key="s")]),
        Choice("edit by hand", "edit", key="e"),
        *(Choice("", each, key=str(number)) for number, each in enumerate(finding.fixes, 1)),
    ]
    question = [
        *review_pages.enter_parts(reason, can_accept=bool(first)),
        *review_pages.card_parts(memory, finding),
    ]
    change = review_pages.change_parts(finding.fixes, first, offer.parts if offer else [])
    choice = await flow.ask(CardPage(check_name(finding), question, change, choices, flow.reading))
    chosen = first if choice == "accept" else choice
    if choice == "edit":
        await edit_file(flow, *finding.location(memory))
    elif choice == "dismiss":
        await flow.change(dismissal(memory, finding), preview=False)
    elif isinstance(chosen, Fix) and (intent := await completed_intent(flow, finding, chosen)):
        is_shown = choice == "accept"
        record = await (flow.accept(offer) if offer and is_shown else flow.change(intent))
        if record and isinstance(intent, Redact):
            await purge(flow)


def finding_summary(finding: Finding) -> list[RenderableType]:
    """Summarise a finding for a form that hides its card."""
    return [styled((", ".join(finding.entries[:3]), "bold")), *finding_parts(finding, 2)]


async def completed_intent(
    flow: FlowContext, finding: Finding, chosen: Fix, refused: Intent | None = None
) -> Intent | None:
    """The fix's intent, with the user's answers. The form starts from those that were refused."""
    if not chosen.asks:
        return chosen.intent
    fields = [
        Field(ask.field, ask.prompt, getattr(refused, ask.field, ""), ask.required)
        for ask in chosen.asks
    ]
    values: dict[str, Any] | None = await flow.ask(
        Form(chosen.label, fields, finding_summary(finding))
    )
    return replace(chosen.intent, **values) if values else None


async def _chosen_finding(flow: FlowContext) -> Finding | None:
    item = flow.main.current
    listing = await flow.checked()
    if isinstance(item, Finding):
        found = [f for f in listing.findings or () if key_of(f) == key_of(item)][:1]
    else:
        found = listing.findings_of.get(item.id, []) if item else []
    if not found:
        flow.app.tell("Nothing is wrong with it.")
    if len(found) < 2:
        return found[0] if found else None
    return await flow.ask(
        Menu("Which finding?", [Choice(check_name(f), f, f.message) for f in found])
    )


async def dismiss(flow: FlowContext) -> None:
    if finding := await _chosen_finding(flow):
        await flow.change(dismissal(flow.main.listing.memory, finding), preview=False)


async def undismiss(flow: FlowContext) -> None:
    await flow.change(Undismiss(), preview=False)


async def purge(flow: FlowContext) -> bool:
    intro = styled(
        "The undo history, snapshots and caches hold old text, and so any secret that was in it. "
        "Purging deletes them all. Nothing that was done so far can be undone afterwards."
    )
    if is_wanted := await flow.confirm("Purge the history?", "Keep them", "Purge them", intro):
        await asyncio.to_thread(flow.workspace.purge)
        flow.app.tell("The history, snapshots and caches are purged.")
    return is_wanted
