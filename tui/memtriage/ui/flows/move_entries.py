"""Place, move and drop."""

from enum import Enum
from typing import Literal

from memtriage.app.review.proposals import placement_card
from memtriage.base.display import count
from memtriage.changes.entries.move import proposed_bank_file
from memtriage.checks.dismissals import dismissal
from memtriage.claude.places import BANK_FILES
from memtriage.intents import Drop, Intent, MoveTo
from memtriage.journal.history import Record
from memtriage.memory.entry import Entry, Tier
from memtriage.ui.flow_context import FlowContext
from memtriage.ui.screens.form import Field, Form
from memtriage.ui.screens.menu import Choice, Menu
from memtriage.ui.screens.placement_questions import PlacementQuestions

_TIERS = {
    Tier.INDEX: "a one-line rule that is always loaded",
    Tier.ON_DEMAND: "a memo with a pointer in the index",
    Tier.STRUCTURED: "a section of the project's memory bank",
    Tier.ARCHIVE: "kept, but out of the agent's sight",
    Tier.RULES: "a rule for the whole team",
}
_BANK = (
    "what the project is for",
    "users, problems and goals",
    "architecture and decisions",
    "stack, set-up and constraints",
    "what is being worked on",
    "what works and what is left",
)


class _RuleScope(Enum):
    """The destinations that are rules, but not for the whole project."""

    SOME_FILES = ("Rules for some files", "loads only with files that match")
    ALL_PROJECTS = ("User rules", "a rule of your own, for all projects")


async def place(flow: FlowContext) -> None:
    for entry in flow.main.chosen:
        if await place_entry(flow, entry) == "left":
            return


async def place_entry(flow: FlowContext, entry: Entry) -> Record | Literal["stays", "left"] | None:
    """Ask the four questions. Return None if the user then cancels the change."""
    placed = await flow.ask(PlacementQuestions(entry, flow.main.listing.proposal(entry)))
    if placed is None:
        return "left"
    if placed == "leave":
        flow.app.tell(f"“{entry.title}” stays in {entry.tier}.")
        return "stays"
    if placed is entry.tier and not flow.workspace.memory.is_cut_off(entry):
        record = await _reject_proposal(flow, entry)
        flow.app.tell(f"“{entry.title}” stays in {placed}.")
        return record or "stays"
    intent = Drop((entry.id,)) if placed == "drop" else await move_intent(flow, [entry], placed)
    return await flow.change(intent) if intent else None


async def _reject_proposal(flow: FlowContext, entry: Entry) -> Record | None:
    listing = flow.main.listing
    if listing.proposed_tier(entry) is not entry.tier:
        card = placement_card(entry, listing.proposal(entry))
        return await flow.change(dismissal(listing.memory, card), preview=False, quietly=True)
    return None


async def move(flow: FlowContext) -> None:
    entries = flow.main.chosen
    tier = await choose_tier(flow, entries)
    if tier and (intent := await move_intent(flow, entries, tier)):
        await flow.change(intent)


async def choose_tier(flow: FlowContext, entries: list[Entry]) -> Tier | _RuleScope | None:
    subject = (
        f"“{entries[0].title}”" if len(entries) == 1 else count(len(entries), "entry", "entries")
    )
    now, proposed = entries[0].tier, flow.main.listing.proposed_tier(entries[0])
    basis = flow.main.listing.proposal(entries[0]).basis
    marks = {proposed: f" (a {basis})", now: " (now)"}
    choices: list[Choice[Tier | _RuleScope]] = [
        Choice(tier.capitalize() + marks.get(tier, ""), tier, remark)
        for tier, remark in _TIERS.items()
    ]
    choices += [Choice(scope.value[0], scope, scope.value[1]) for scope in _RuleScope]
    # The cursor does not start on the proposal, which Enter would then accept.
    return await flow.ask(Menu(f"Move {subject} to", choices, start=list(_TIERS).index(now)))


async def move_intent(
    flow: FlowContext, entries: list[Entry], tier: Tier | _RuleScope
) -> Intent | None:
    ids = tuple(entry.id for entry in entries)
    if tier is _RuleScope.ALL_PROJECTS:
        return MoveTo(ids, Tier.RULES, for_all_projects=True)
    if tier is _RuleScope.SOME_FILES:
        field = Field("paths", "Patterns, such as src/**/*.ts, docs/**", required=True)
        typed = await flow.ask(Form("A rule for which files?", [field]))
        return MoveTo(ids, Tier.RULES, paths=(typed["paths"],)) if typed else None
    if tier is not Tier.STRUCTURED or not flow.workspace.places.project:
        return MoveTo(ids, tier)
    file = await choose_bank_file(flow, proposed_bank_file(flow.workspace.memory, entries[0]))
    return MoveTo(ids, tier, bank_file=file) if file else None


async def choose_bank_file(flow: FlowContext, proposed: str) -> str | None:
    choices = [
        Choice(f"{name}.md", name, remark) for name, remark in zip(BANK_FILES, _BANK, strict=True)
    ]
    return await flow.ask(
        Menu("Structured: which file?", choices, start=BANK_FILES.index(proposed))
    )


async def drop(flow: FlowContext) -> None:
    await flow.change(Drop(tuple(entry.id for entry in flow.main.chosen)))
