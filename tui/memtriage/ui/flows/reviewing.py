"""The monthly cleanup: one card at a time."""

import asyncio
from dataclasses import dataclass, field

from memtriage.checks.dismissed import dismissal
from memtriage.checks.finding import Finding, Fix, Severity
from memtriage.errors import Refusal
from memtriage.intents import NoteReview, Redact, Several
from memtriage.review.cards import batch, cards, is_doubtful, key_of
from memtriage.review.figures import figures
from memtriage.review.progress import Progress
from memtriage.text.plain import count
from memtriage.ui import review_text
from memtriage.ui.desk import Desk, Offer
from memtriage.ui.flows import editing, fixing, moving
from memtriage.ui.ink import ink
from memtriage.ui.screens.choosing import Choice
from memtriage.ui.screens.deciding import Deciding
from memtriage.ui.screens.reading import Reading

_PROGRESS = "cleanup"
Answer = Fix | Several | str


@dataclass(frozen=True)
class Step:
    """A decision of this sitting, so that it can be taken back."""

    keys: list[str]
    has_changed_files: bool


async def review(desk: Desk) -> None:
    workspace, listing = desk.workspace, await desk.checked()
    resumed = Progress.from_json(workspace.snapshots.get(_PROGRESS))
    before = figures(listing.memory, len(listing.findings or ()))
    cleanup = Cleanup(desk, resumed or Progress(before, list(listing.memory.by_id)))
    changes = await asyncio.to_thread(workspace.changes)
    reads = await desk.with_progress("Reading the transcripts…", workspace.reads)
    opening = Reading("Review", review_text.changes_parts(changes), "start") if changes else None
    if opening and not resumed and not await desk.ask(opening):
        return
    while True:
        listing, progress = await desk.checked(), cleanup.progress
        found = (listing.memory, listing.findings or (), changes, reads)
        waiting = await asyncio.to_thread(cards, *found, progress.seen, progress.known)
        answer, offer = await cleanup.ask(waiting) if waiting else ("finish", None)
        if answer is None:
            desk.tell(f"{count(len(waiting), 'card')} left. The review resumes where you left it.")
            return
        if answer == "finish":
            await cleanup.finish()
            return
        try:
            await cleanup.act(waiting, answer, offer)
        except Refusal as refusal:
            desk.tell(str(refusal), problem=True)
        workspace.snapshots.put(_PROGRESS, progress.to_json())


@dataclass
class Cleanup:
    desk: Desk
    progress: Progress
    steps: list[Step] = field(default_factory=list)

    async def ask(self, waiting: list[Finding]) -> tuple[Answer | None, Offer | None]:
        """Show the first card, with the change that its first fix would make."""
        card, memory = waiting[0], self.desk.main.listing.memory
        first = card.fixes[0] if card.fixes else None
        offer = await self.desk.offer(first.intent) if first and not first.asks else None
        asks = [ink((f"It asks: {ask.prompt}", "muted")) for ask in first.asks] if first else []
        proposed = None if is_doubtful(card) else first
        parts = review_text.card_parts(memory, card, proposed, offer.parts if offer else asks)
        title = f"Review  {review_text.progress_title(len(self.progress.seen), len(waiting))}"
        title += "  only guesses from here on" * (card.severity is Severity.HINT)
        return await self.desk.ask(Deciding(title, parts, self._choices(waiting, proposed))), offer

    def _choices(self, waiting: list[Finding], proposed: Fix | None) -> list[Choice[Answer]]:
        card, together = waiting[0], batch(waiting[0], waiting)
        offered: list[tuple[object, str, Answer | None, str]] = [
            (proposed, "accept", proposed, "enter,a"),
            (together, f"all {len(together.intents) if together else 0}", together, "A"),
            (True, "keep", "keep", "k" if proposed else "enter,k"),
            (True, "skip", "skip", "s"),
            (card.severity is Severity.HINT, "finish", "finish", "f"),
            (self.steps, "undo", "undo", "u"),
            (card.entries[-1] in self.desk.main.listing.memory.by_id, "move", "move", "m"),
            (card.check != "deleted", "edit", "edit", "e"),
            *((True, "", fix, str(number)) for number, fix in enumerate(card.fixes, 1)),
        ]
        return [
            Choice(label, value, key=key) for fits, label, value, key in offered if fits and value
        ]

    async def act(self, waiting: list[Finding], answer: Answer, offer: Offer | None) -> None:
        card = waiting[0]
        if answer == "undo":
            await self._take_back(self.steps.pop())
            return
        is_passed_over = answer == "skip" or (answer == "keep" and card.check == "deleted")
        if offer and answer is card.fixes[0] and offer.is_empty:
            is_passed_over = True
        if not is_passed_over and not await self._change(card, answer, offer):
            return
        together = answer.intents if isinstance(answer, Several) else ()
        done = [each for each in waiting if each.fixes and each.fixes[0].intent in together]
        self.steps.append(Step([key_of(each) for each in done or [card]], not is_passed_over))
        self.progress.seen += self.steps[-1].keys
        is_redaction = isinstance(answer, Fix) and isinstance(answer.intent, Redact)
        if is_redaction and await fixing.purge(self.desk):
            self.steps.clear()

    async def _change(self, card: Finding, answer: Answer, offer: Offer | None) -> bool:
        desk, memory = self.desk, self.desk.main.listing.memory
        if offer and answer is card.fixes[0]:
            return bool(await desk.accept(offer, quietly=True))
        if answer == "edit":
            return await editing.edit_file(desk, *card.location(memory))
        if answer == "keep":
            return bool(await desk.change(dismissal(memory, card), preview=False, quietly=True))
        if isinstance(answer, str):
            entries = [memory.by_id[card.entries[-1]]]
            tier = await moving.choose_tier(desk, entries)
            intent = await moving.move_intent(desk, entries, tier) if tier else None
        else:
            intent = (
                await fixing.filled_in(desk, card, answer) if isinstance(answer, Fix) else answer
            )
        return bool(intent and await desk.change(intent, quietly=True))

    async def _take_back(self, step: Step) -> None:
        if step.has_changed_files:
            await self.desk.report(await asyncio.to_thread(self.desk.workspace.undo))
        self.progress.seen = [key for key in self.progress.seen if key not in step.keys]

    async def finish(self) -> None:
        desk, listing = self.desk, self.desk.main.listing
        after = figures(listing.memory, len(listing.findings or ()))
        if listing.memory.index:
            await desk.change(NoteReview(), preview=False, quietly=True)
            desk.workspace.take_snapshot()
        desk.workspace.snapshots.put(_PROGRESS, None)
        table = review_text.before_and_after(self.progress.before, after)
        await desk.ask(Reading("The review is done", [table]))
        decided, left = (
            count(len(self.progress.seen), "decision"),
            count(after["Findings"], "finding"),
        )
        desk.tell(f"The review is done: {decided}, {left} left.")
