"""The monthly cleanup: one card at a time."""

import asyncio
from dataclasses import dataclass, field
from functools import partial

from memtriage.app.review.cards import Pile, cards, is_limited, key_of
from memtriage.app.review.consequences import Stage, caused_keys, unread
from memtriage.app.review.figures import figures
from memtriage.app.review.groups import SMALLEST_GROUP, batch, group_name, like_the_first
from memtriage.app.review.progress import Progress
from memtriage.app.review.safety import changes_shared_files, why_enter_leaves
from memtriage.base.display import count
from memtriage.base.errors import MovedOn, Refusal
from memtriage.checks.dismissals import dismissal
from memtriage.checks.finding import Finding, Fix
from memtriage.intents import Intent, NoteReview, Redact, Several
from memtriage.ui.flow_context import FlowContext, Offer
from memtriage.ui.flows import ask_reader, edit_files, fix_findings, move_entries, said_again
from memtriage.ui.render import review_pages
from memtriage.ui.screens.card_page import CardPage
from memtriage.ui.screens.decision_page import DecisionPage
from memtriage.ui.screens.menu import Choice
from memtriage.ui.styling.text import styled

_PROGRESS = "cleanup"
Answer = Fix | str


@dataclass(frozen=True)
class Step:
    """A decision made since the review was opened, recorded so that it can be undone."""

    cards: list[Finding]
    has_changed_files: bool


@dataclass(frozen=True)
class Page:
    """What is being decided: one card, or a group."""

    cards: list[Finding]
    alike: list[Finding]  # all waiting cards of this kind
    offer: Offer | None  # the proposed change, unless it needs the user's words
    why_enter_leaves: str | None

    @property
    def is_group(self) -> bool:
        return len(self.cards) > 1

    @property
    def can_accept(self) -> bool:
        return bool(self.offer if self.is_group else self.cards[0].fixes)


async def review(flow: FlowContext) -> None:
    await ask_reader.offer_once(flow)
    if not await said_again.ask_about_each(flow):
        return
    workspace, listing = flow.workspace, await flow.checked()
    resumed = Progress.from_json(workspace.snapshots.get(_PROGRESS))
    before = figures(listing.memory, len(listing.findings or ()))
    cleanup = Cleanup(flow, resumed or Progress(before, list(listing.memory.by_id)))
    reads = await flow.with_progress("Reading the transcripts…", workspace.reads)
    unread_before = await asyncio.to_thread(unread, listing.memory)
    before_change: Stage | None = None
    while True:
        listing, progress = await flow.checked(), cleanup.progress
        found = (listing.memory, listing.findings or (), reads)
        deal = partial(
            cards, *found, progress.seen, progress.known, progress.guesses, progress.caused
        )
        pile = await asyncio.to_thread(deal)
        stage, steps = (listing.memory, pile.found), len(cleanup.steps)
        if before_change and (caused := await asyncio.to_thread(caused_keys, before_change, stage)):
            progress.caused += caused
            workspace.snapshots.put(_PROGRESS, progress.to_json())
            pile = await asyncio.to_thread(deal)
        page = await cleanup.page(pile.waiting) if pile.waiting else None
        answer = await cleanup.ask(page, pile) if page else "finish"
        if answer is None:
            left = count(len(pile.waiting), "card")
            flow.app.tell(f"{left} left. The review resumes where you left it.")
            return
        if not page or answer == "finish":
            await cleanup.finish(pile.left_out_in_words, unread_before)
            return
        try:
            await cleanup.act(page, answer)
        except Refusal as refusal:
            flow.app.tell(str(refusal), problem=True)
        has_changed = any(step.has_changed_files for step in cleanup.steps[steps:])
        before_change = stage if has_changed else None
        workspace.snapshots.put(_PROGRESS, progress.to_json())


@dataclass
class Cleanup:
    flow: FlowContext
    progress: Progress
    steps: list[Step] = field(default_factory=list)
    one_by_one: set[str] = field(default_factory=set)  # the keys of cards whose group was opened
    failed: set[str] = field(default_factory=set)  # the keys of cards whose fix was not written

    async def page(self, waiting: list[Finding]) -> Page:
        card, memory = waiting[0], self.flow.main.listing.memory
        alike = like_the_first(memory, waiting)
        intent: Intent | None
        if len(alike) >= SMALLEST_GROUP and key_of(card) not in self.one_by_one:
            shown, intent = alike, batch(alike)
        else:
            shown = [card]
            intent = card.fixes[0].intent if card.fixes and not card.fixes[0].asks else None
        offer = await self.flow.offer(intent) if intent else None
        plan = offer.plan if offer and key_of(card) not in self.failed else None
        return Page(shown, alike, offer, why_enter_leaves(shown, plan, memory.places))

    async def ask(self, page: Page, pile: Pile) -> Answer | None:
        card, memory = page.cards[0], self.flow.main.listing.memory
        change = page.offer.parts if page.offer else []
        if page.is_group and not change and any(each.fixes for each in page.cards):
            change = [styled("These are fixed one by one: press ", ("o", "key"), " to see each.")]
        fixes = () if page.is_group else card.fixes
        question = [
            *review_pages.enter_parts(page.why_enter_leaves, can_accept=page.can_accept),
            *(
                review_pages.group_parts(memory, page.cards)
                if page.is_group
                else review_pages.card_parts(memory, card)
            ),
        ]
        below = review_pages.change_parts(fixes, fixes[0] if fixes else None, change)
        title = f"Review  {review_pages.progress_title(len(self.progress.seen), len(pile.waiting))}"
        rest = review_pages.rest_title(pile.waiting) if is_limited(card) else ""
        title += review_pages.left_out_title(pile.left_out_in_words) or rest  # Both would not fit.
        return await self.flow.ask(
            CardPage(title, question, below, self._choices(page), self.flow.reading)
        )

    def _choices(self, page: Page) -> list[Choice[Answer]]:
        card, is_one = page.cards[0], not page.is_group
        every = "" if is_one else " all"
        is_entry = card.entries[-1] in self.flow.main.listing.memory.by_id
        is_editable = page.offer and page.offer.is_editable
        has_file = is_one and card.check != "deleted"
        offered: list[tuple[object, str, Answer, str]] = [
            (not page.why_enter_leaves, f"fix{every}", "apply", "enter"),
            (page.why_enter_leaves, f"skip{every}", "skip", "enter,s"),
            (page.can_accept, f"accept{every}" if page.why_enter_leaves else "", "accept", "a"),
            (page.is_group, "one by one", "open", "o"),
            (batch(page.alike), f"all {len(page.alike)}" if is_one else "", "all", "A"),
            (True, f"dismiss{every} for good", "keep", "x"),
            (not page.why_enter_leaves, "skip", "skip", "s"),
            (is_limited(card), "finish", "finish", "f"),
            (self.steps, "undo", "undo", "u"),
            (is_one and is_entry, "move", "move", "m"),
            (is_editable, "edit", "revise", "e"),
            (has_file, "" if is_editable else "edit", "edit", "E" if is_editable else "e"),
            *((is_one, "", fix, str(number)) for number, fix in enumerate(card.fixes, 1)),
        ]
        return [Choice(label, value, key=key) for fits, label, value, key in offered if fits]

    async def act(self, page: Page, answer: Answer) -> None:
        card = page.cards[0]
        if answer == "undo":
            await self._undo(self.steps.pop())
            return
        if answer == "open":
            self.one_by_one.update(map(key_of, page.cards))
            return
        is_passed_over = answer == "skip"
        if answer in ("apply", "accept") and page.offer and page.offer.is_empty:
            is_passed_over = True
        if not is_passed_over and not await self._change(page, answer):
            return
        done = page.alike if answer == "all" else page.cards
        self.steps.append(Step(done, not is_passed_over))
        self.progress.seen += map(key_of, done)
        self.progress.guesses += sum(map(is_limited, done))
        taken = card.fixes[0] if answer in ("apply", "accept", "all") else answer
        is_redaction = isinstance(taken, Fix) and isinstance(taken.intent, Redact)
        if is_redaction and await fix_findings.purge(self.flow):
            self.steps.clear()

    async def _change(self, page: Page, answer: Answer) -> bool:
        flow, memory, card = self.flow, self.flow.main.listing.memory, page.cards[0]
        if answer == "apply" and page.offer:
            return await self._apply_as_shown(card, page.offer)
        if answer == "accept" and page.offer:
            return bool(await flow.accept(page.offer, quietly=True))
        if answer == "revise" and page.offer:
            return bool(await flow.revise(page.offer, quietly=True, editor_first=True))
        if answer == "edit":
            return await edit_files.edit_file(flow, *card.location(memory))
        if answer == "keep":
            each = tuple(dismissal(memory, one) for one in page.cards)
            kept = Several(each, f"Dismiss {group_name(page.cards)}") if page.is_group else each[0]
            return bool(await flow.change(kept, preview=False, quietly=True))
        intent: Intent | None
        if answer == "all":
            intent = batch(page.alike)
        elif answer == "move":
            entries = [memory.by_id[card.entries[-1]]]
            tier = await move_entries.choose_tier(flow, entries)
            intent = await move_entries.move_intent(flow, entries, tier) if tier else None
        else:
            fix = answer if isinstance(answer, Fix) else card.fixes[0]
            intent = await fix_findings.completed_intent(flow, card, fix)
        return bool(intent and await flow.change(intent, quietly=True))

    async def _apply_as_shown(self, card: Finding, offer: Offer) -> bool:
        """Open no other dialog, which the next Enter would answer.

        If the files have changed, the refusal leads back to the card, which is judged again.
        """
        try:
            record = await asyncio.to_thread(self.flow.workspace.apply, offer.intent, offer.plan)
        except Refusal as refusal:
            if not isinstance(refusal, MovedOn):
                self.failed.add(key_of(card))
            raise
        return record is not None

    async def _undo(self, step: Step) -> None:
        if step.has_changed_files:
            await self.flow.report(await asyncio.to_thread(self.flow.workspace.undo))
        keys = set(map(key_of, step.cards))
        self.progress.seen = [key for key in self.progress.seen if key not in keys]
        self.progress.guesses -= sum(map(is_limited, step.cards))

    async def finish(self, left_out: str, unread_before: set[str]) -> None:
        flow, listing = self.flow, self.flow.main.listing
        after = figures(listing.memory, len(listing.findings or ()))
        note = (await flow.offer(NoteReview())).plan if listing.memory.index else None
        is_shared = note is not None and changes_shared_files(note, listing.memory.places)
        if listing.memory.index and not is_shared:
            await flow.change(NoteReview(), preview=False, quietly=True)
        flow.workspace.snapshots.put(_PROGRESS, None)
        parts = [
            review_pages.before_and_after(self.progress.before, after),
            *review_pages.left_out_parts(left_out),
            *review_pages.unread_parts(listing.memory, unread_before),
        ]
        choices = [Choice("close", False, key="enter")]
        if is_shared:
            choices.append(Choice("record today's date in the shared folder", True, key="a"))
        if await flow.ask(DecisionPage("The review is done", parts, choices, "close")):
            await flow.change(NoteReview(), preview=False, quietly=True)
        seen, left = count(len(self.progress.seen), "card"), count(after["Findings"], "finding")
        flow.app.tell(f"The review is done: {seen} seen, {left} left.")
