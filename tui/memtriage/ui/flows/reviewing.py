"""The monthly cleanup: one card at a time."""

import asyncio
from dataclasses import dataclass, field

from memtriage.checks.dismissed import dismissal
from memtriage.checks.finding import Finding, Fix
from memtriage.errors import Refusal
from memtriage.intents import NoteReview, Redact
from memtriage.review.cards import batch, cards, key_of
from memtriage.review.figures import figures
from memtriage.review.progress import Progress
from memtriage.text.plain import count
from memtriage.ui import review_text
from memtriage.ui.desk import Desk
from memtriage.ui.flows import editing, fixing, moving
from memtriage.ui.ink import ink
from memtriage.ui.screens.choosing import Choice
from memtriage.ui.screens.deciding import Deciding
from memtriage.ui.screens.reading import Reading

_PROGRESS = "cleanup"


@dataclass
class Step:
    """A decision of this sitting, so that it can be taken back."""

    keys: list[str] = field(default_factory=list)
    has_changed_files: bool = False


async def review(desk: Desk) -> None:
    workspace, listing = desk.workspace, await desk.checked()
    resumed = Progress.from_json(workspace.snapshots.get(_PROGRESS))
    progress = resumed or Progress(figures(listing.memory, len(listing.findings or ())))
    changes = await asyncio.to_thread(workspace.changes)
    reads = await desk.with_progress("Reading the transcripts…", workspace.reads)
    if (
        changes
        and not resumed
        and not await desk.ask(Reading("Review", review_text.changes_parts(changes), "start"))
    ):
        return
    steps: list[Step] = []
    while True:
        listing = await desk.checked()
        waiting = await asyncio.to_thread(
            cards, listing.memory, listing.findings or (), changes, reads, progress.seen
        )
        if not waiting:
            break
        try:
            if not await _decide(desk, waiting, progress, steps):
                desk.tell(
                    f"{count(len(waiting), 'card')} left. The review resumes where you left it."
                )
                return
        except Refusal as refusal:
            desk.tell(str(refusal), problem=True)
        workspace.snapshots.put(_PROGRESS, progress.to_json())
    after = figures(listing.memory, len(listing.findings or ()))
    if listing.memory.entries:
        await desk.change(NoteReview(), preview=False, quietly=True)
        workspace.take_snapshot()
    workspace.snapshots.put(_PROGRESS, None)
    await desk.ask(
        Reading("The review is done", [review_text.before_and_after(progress.before, after)])
    )
    decided, left = count(len(progress.seen), "decision"), count(after["Findings"], "finding")
    desk.tell(f"The review is done: {decided}, {left} left.")


async def _decide(
    desk: Desk, waiting: list[Finding], progress: Progress, steps: list[Step]
) -> bool:
    """Show the first card and act on the answer. False if the user leaves."""
    card, memory = waiting[0], desk.main.listing.memory
    proposed = card.fixes[0] if card.fixes else None
    offer = await desk.offer(proposed.intent) if proposed and not proposed.asks else None
    together = batch(card, waiting)
    choices: list[Choice[Fix | str]] = (
        [Choice("accept", proposed, key="enter,a")] if proposed else []
    )
    choices += [Choice("", fix, key=str(number)) for number, fix in enumerate(card.fixes, 1)]
    choices += [Choice(f"all {len(together.intents)}", "all", key="A")] if together else []
    choices += [Choice("keep", "keep", key="k"), Choice("skip", "skip", key="s")]
    choices += [Choice("move", "move", key="m")] if card.entries[-1] in memory.by_id else []
    choices += [Choice("edit", "edit", key="e")] if card.check != "deleted" else []
    choices += [Choice("undo", "undo", key="u")] if steps else []
    asked = (
        [ink((f"It asks: {' '.join(a.prompt for a in proposed.asks)}", "muted"))]
        if proposed
        else []
    )
    parts = review_text.card_parts(memory, card, proposed, offer.parts if offer else asked)
    title = f"Review  {review_text.progress_title(len(progress.seen), len(waiting))}"
    answer = await desk.ask(Deciding(title, parts, choices))
    if answer is None:
        return False
    if answer == "undo":
        await _take_back(desk, progress, steps.pop())
        return True
    step = Step([key_of(card)], has_changed_files=True)
    if answer is proposed and offer:
        is_done = await desk.accept(offer, quietly=True) is not None or offer.is_empty
    elif answer == "all" and together:
        is_done = await desk.change(together, quietly=True) is not None
        step.keys = [
            key_of(each)
            for each in waiting
            if each.fixes and each.fixes[0].intent in together.intents
        ]
    elif answer == "skip" or (answer == "keep" and card.check == "deleted"):
        is_done, step.has_changed_files = True, False
    else:
        is_done = await _otherwise(desk, card, answer)
    if is_done:
        progress.seen += step.keys
        steps.append(step)
        if (
            isinstance(answer, Fix)
            and isinstance(answer.intent, Redact)
            and await fixing.purge(desk)
        ):
            steps.clear()
    return True


async def _otherwise(desk: Desk, card: Finding, answer: Fix | str) -> bool:
    memory = desk.main.listing.memory
    if answer == "edit":
        return await editing.edit_file(desk, *card.location(memory))
    if answer == "keep":
        return await desk.change(dismissal(memory, card), preview=False, quietly=True) is not None
    if isinstance(answer, Fix):
        intent = await fixing.filled_in(desk, card, answer)
    else:
        entries = [memory.by_id[card.entries[-1]]]
        tier = await moving.choose_tier(desk, entries)
        intent = await moving.move_intent(desk, entries, tier) if tier else None
    return bool(intent and await desk.change(intent, quietly=True))


async def _take_back(desk: Desk, progress: Progress, step: Step) -> None:
    if step.has_changed_files:
        await desk.report(await asyncio.to_thread(desk.workspace.undo))
    progress.seen = [key for key in progress.seen if key not in step.keys]
