"""Place, move and drop."""

from memtriage.app.review.proposals import placement_card
from memtriage.base.display import count
from memtriage.checks.dismissed import dismissal
from memtriage.claude.places import BANK_FILES
from memtriage.intents import Drop, Intent, MoveTo
from memtriage.memory.entry import Entry, Tier
from memtriage.ui.desk import Desk
from memtriage.ui.screens.choosing import Choice, Choosing
from memtriage.ui.screens.placing import Placing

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


async def place(desk: Desk) -> None:
    for entry in desk.main.chosen:
        placed = await desk.ask(Placing(entry, desk.main.listing.proposal(entry)))
        if placed is None:
            return
        if placed == "leave":
            desk.tell(f"“{entry.title}” stays in {entry.tier}.")
        elif placed is entry.tier and not desk.workspace.memory.is_cut_off(entry):
            await _reject_proposal(desk, entry)
            desk.tell(f"“{entry.title}” stays in {placed}.")
        elif placed == "drop":
            await desk.change(Drop((entry.id,)))
        elif intent := await move_intent(desk, [entry], placed):
            await desk.change(intent)


async def _reject_proposal(desk: Desk, entry: Entry) -> None:
    listing = desk.main.listing
    if listing.proposed_tier(entry) is not entry.tier:
        card = placement_card(entry, listing.proposal(entry))
        await desk.change(dismissal(listing.memory, card), preview=False, quietly=True)


async def move(desk: Desk) -> None:
    entries = desk.main.chosen
    tier = await choose_tier(desk, entries)
    if tier and (intent := await move_intent(desk, entries, tier)):
        await desk.change(intent)


async def choose_tier(desk: Desk, entries: list[Entry]) -> Tier | None:
    subject = (
        f"“{entries[0].title}”" if len(entries) == 1 else count(len(entries), "entry", "entries")
    )
    now, proposed = entries[0].tier, desk.main.listing.proposed_tier(entries[0])
    marks = {proposed: " (a guess)", now: " (now)"}
    choices = [
        Choice(tier.capitalize() + marks.get(tier, ""), tier, remark)
        for tier, remark in _TIERS.items()
    ]
    # The cursor does not start on the guess, which Enter would then accept.
    return await desk.ask(Choosing(f"Move {subject} to", choices, start=list(_TIERS).index(now)))


async def move_intent(desk: Desk, entries: list[Entry], tier: Tier) -> Intent | None:
    ids = tuple(entry.id for entry in entries)
    if tier is not Tier.STRUCTURED or not desk.workspace.places.project:
        return MoveTo(ids, tier)
    from memtriage.changes.entries.move import proposed_bank_file

    file = await choose_bank_file(desk, proposed_bank_file(entries[0]))
    return MoveTo(ids, tier, bank_file=file) if file else None


async def choose_bank_file(desk: Desk, proposed: str) -> str | None:
    choices = [
        Choice(f"{name}.md", name, remark) for name, remark in zip(BANK_FILES, _BANK, strict=True)
    ]
    return await desk.ask(
        Choosing("Structured: which file?", choices, start=BANK_FILES.index(proposed))
    )


async def drop(desk: Desk) -> None:
    await desk.change(Drop(tuple(entry.id for entry in desk.main.chosen)))
