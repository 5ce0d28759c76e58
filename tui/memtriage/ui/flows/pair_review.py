"""The pair review: two people vote on each card, and what they agree on is applied at the end."""

import asyncio
import os
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from pathlib import Path

from memtriage.app.review.ballots import Ballot, BallotBox
from memtriage.app.review.cards import Pile, cards, key_of
from memtriage.app.review.consequences import Stage, caused_keys
from memtriage.app.review.figures import Figures, figures
from memtriage.app.review.pair import Decision, PairReview
from memtriage.base.errors import Refusal
from memtriage.changes.plan import Plan
from memtriage.changes.planner import outcome
from memtriage.checks.dismissals import dismissal
from memtriage.checks.finding import Finding, Fix
from memtriage.claude.places import shorten
from memtriage.intents import Intent, Redact
from memtriage.memory.context_text import context_text, entries_with_context
from memtriage.memory.model import Memory
from memtriage.ui.flow_context import FlowContext
from memtriage.ui.flows import fix_findings
from memtriage.ui.render import review_pages
from memtriage.ui.render.parts import Parts
from memtriage.ui.screens.card_page import CardPage
from memtriage.ui.screens.form import Field, Form
from memtriage.ui.screens.menu import Choice, Menu
from memtriage.ui.styling.text import styled

# To accept, to dismiss and to write a note: one hand's keys for each reviewer.
_KEYS = (("a", "x", "d"), ("l", ".", "i"))


async def pair_review(flow: FlowContext) -> None:
    box = await _ballot_box(flow)
    if not box:
        return
    workspace, listing = flow.workspace, await flow.checked()
    review = PairReview(box.names)
    voting = Voting(flow, review, box)
    before = figures(listing.memory, len(listing.findings or ()))
    reads = await flow.with_progress("Reading the transcripts…", workspace.reads)
    caused: list[str] = []
    earlier: Stage | None = None
    decided = 0

    def next_pile() -> tuple[Memory, Pile]:
        # Each card is about the memory as it will be once what is staged has been applied.
        parked = [review.record()] if review.tally("parked") else []
        memory = outcome(listing.memory, review.staged(*parked))
        found = (memory, workspace.check(None, memory), reads)
        deal = partial(cards, *found, review.seen, listing.memory.by_id, review.guesses, caused)
        pile = deal()
        is_after_decision = len(review.decisions) > decided
        if earlier and is_after_decision and (new := caused_keys(earlier, (memory, pile.found))):
            caused.extend(new)
            pile = deal()
        return memory, pile

    while True:
        memory, pile = await flow.with_progress("Finding the next card…", next_pile)
        earlier, decided = (memory, pile.found), len(review.decisions)
        review.left_out = pile.left_out_in_words
        ending = await voting.decide_one(memory, pile.waiting) if pile.waiting else "finish"
        voting.save()
        if ending == "leave":
            if not box.is_empty:
                flow.app.tell("The votes and notes are kept. The pair review resumes at this card.")
            return
        if ending == "finish":
            review.other_notes = voting.notes_without_decision()
            if await _finish(flow, review, before, is_complete=not pile.waiting):
                return


async def _ballot_box(flow: FlowContext) -> BallotBox | None:
    if box := BallotBox.load(flow.workspace.snapshots):
        choices = [
            Choice("Resume it", "resume"),
            Choice("Start a new one, and throw its votes and notes away", "new"),
        ]
        title = f"{' and '.join(box.names)} left a pair review unfinished"
        if (answer := await flow.ask(Menu(title, choices))) != "new":
            return box if answer else None
    sides = [Field(side, f"Who sits on the {side}?", required=True) for side in ("left", "right")]
    names = await flow.ask(Form("Pair review", sides))
    return BallotBox(tuple(names.values())) if names else None


@dataclass
class Voting:
    flow: FlowContext
    review: PairReview
    box: BallotBox

    def save(self) -> None:
        self.box.save(self.flow.workspace.snapshots, self.flow.workspace.memory.secrets)

    def notes_without_decision(self) -> list[str]:
        return [
            f"{name} on {', '.join(key.splitlines()[2:])}: {note}"
            for key, ballot in self.box.ballots.items()
            for name, note in zip(self.box.names, ballot.notes, strict=True)
            if note and key not in self.review.seen
        ]

    async def decide_one(self, memory: Memory, waiting: list[Finding]) -> str | None:
        """Return "leave" or "finish" if they ask for that.

        A resumed review first repeats its closed ballots, without showing their cards.
        """
        by_key = {key_of(card): card for card in waiting}
        closed = (key for key, each in self.box.ballots.items() if each.is_closed and key in by_key)
        card = by_key[next(closed, key_of(waiting[0]))]
        ballot = self._ballot(memory, card)
        while not ballot.is_closed and None in ballot.votes:
            answer = await self._ask(memory, card, ballot, len(waiting))
            if answer is None:
                return "leave"
            if answer == "finish":
                return "finish"
            if answer == "undo":
                self.box.ballots[key_of(self.review.decisions.pop().card)].reopen()
                return None
            if answer == "skip":
                break
            await self._take_key(card, ballot, answer)
            self.save()
        await self._close(memory, card, ballot)
        return None

    def _ballot(self, memory: Memory, card: Finding) -> Ballot:
        """Votes hold only for the text and the proposal that they were cast on."""
        fingerprint = dismissal(memory, card).fingerprint
        labels = [fix.label for fix in card.fixes] or [""]
        ballot = self.box.ballots.setdefault(key_of(card), Ballot(fingerprint, labels[0]))
        if ballot.fingerprint != fingerprint or ballot.proposed not in labels:
            ballot.fingerprint, ballot.proposed = fingerprint, labels[0]
            ballot.reopen()
            self.flow.app.tell("This card has changed since your votes, so it is asked again.")
        return ballot

    async def _ask(
        self, memory: Memory, card: Finding, ballot: Ballot, left: int
    ) -> Fix | str | None:
        flow, review, proposed = self.flow, self.review, _proposed_fix(card, ballot)
        title = f"Pair review  {review_pages.progress_title(len(review.decisions), left)}"
        staged, parked = review.tally("changed"), review.tally("parked")
        # The tally and what is left out would not both fit.
        if staged or parked or not review.left_out:
            title += f"  {staged} staged, {parked} parked"
        else:
            title += review_pages.left_out_title(review.left_out)
        choices: list[Choice[Fix | str]] = [
            *(Choice("", key, key=key.replace(".", "full_stop")) for keys in _KEYS for key in keys),
            *(Choice("", fix, key=str(number)) for number, fix in enumerate(card.fixes, 1)),
            Choice("skip", "skip", key="s,space"),
            *([Choice("undo", "undo", key="u,backspace")] if review.decisions else []),
            Choice("finish", "finish", key="f"),
        ]
        offer = (
            await flow.offer(proposed.intent, memory) if proposed and not proposed.asks else None
        )
        question = [*_ballot_parts(review, ballot), *review_pages.card_parts(memory, card)]
        change = review_pages.change_parts(card.fixes, proposed, offer.parts if offer else [])
        return await flow.ask(CardPage(title, question, change, choices, flow.reading))

    async def _take_key(self, card: Finding, ballot: Ballot, answer: Fix | str) -> None:
        if isinstance(answer, Fix):
            ballot.proposed = answer.label
            ballot.reopen()
            return
        side = next(number for number, keys in enumerate(_KEYS) if answer in keys)
        accept, dismiss, _ = _KEYS[side]
        if answer == dismiss or (answer == accept and ballot.proposed):
            ballot.votes[side] = answer == accept
        elif answer != accept:
            await self._take_notes(card, ballot, "A note", [side])

    async def _take_notes(
        self, card: Finding, ballot: Ballot, title: str, sides: list[int]
    ) -> None:
        names = self.box.names
        fields = [Field(f"note{side}", f"{names[side]} says", ballot.notes[side]) for side in sides]
        if values := await self.flow.ask(Form(title, fields, fix_findings.finding_summary(card))):
            for side in sides:
                ballot.notes[side] = values[f"note{side}"]

    async def _close(self, memory: Memory, card: Finding, ballot: Ballot) -> None:
        intent: Intent | None = None
        effects: tuple[str, ...] = ()
        if all(ballot.votes) and (proposed := _proposed_fix(card, ballot)):
            planned = await self._agreed_change(memory, card, ballot, proposed)
            if not planned:
                ballot.reopen()
                return
            intent, effects = planned[0], tuple(planned[1].notes)
        elif ballot.votes == [False, False]:
            intent = dismissal(memory, card)
        elif set(ballot.votes) == {True, False} and not all(ballot.notes) and not ballot.is_closed:
            await self._take_notes(card, ballot, "Parked: why does each of you see it so?", [0, 1])
        ballot.is_closed = True
        shown = entries_with_context(memory, card.entries[:5])
        contexts = tuple(f"{entry.id}: {context_text(entry)}" for entry in shown)
        label, votes, notes = ballot.proposed or "none", tuple(ballot.votes), tuple(ballot.notes)
        self.review.decisions.append(
            Decision(card, ballot.fingerprint, label, votes, notes, intent, contexts, effects)
        )

    async def _agreed_change(
        self, memory: Memory, card: Finding, ballot: Ballot, fix: Fix
    ) -> tuple[Intent, Plan] | None:
        """The fix with the answers to its questions, which the ballot then holds."""
        unanswered = vars(fix.intent)
        filled: Intent | None
        if ballot.is_closed and ballot.answers.keys() <= unanswered.keys():
            filled = replace(fix.intent, **ballot.answers)
        else:
            filled = await fix_findings.completed_intent(self.flow, card, fix)
        planned = None
        while filled:
            try:
                planned = await self.flow.plan(filled, memory)
                break
            except Refusal as refusal:
                self.flow.app.tell(str(refusal), problem=True)
            if not fix.asks:
                break
            # The votes stand while a refused answer is corrected.
            filled = await fix_findings.completed_intent(self.flow, card, fix, refused=filled)
        if not planned:
            return None
        ballot.answers = {
            name: value
            for name, value in vars(planned[0]).items()
            if value != unanswered[name] and (type(value) in (str, bool) or name == "picks")
        }
        return planned


def _proposed_fix(card: Finding, ballot: Ballot) -> Fix | None:
    return next((fix for fix in card.fixes if fix.label == ballot.proposed), None)


def _ballot_parts(review: PairReview, ballot: Ballot) -> Parts:
    for name, keys, vote, note in zip(review.names, _KEYS, ballot.votes, ballot.notes, strict=True):
        labels = zip(keys, (" accept  ", " dismiss  ", " note  "), strict=True)
        hints = [piece for key, label in labels for piece in ((key, "key"), (label, "muted"))]
        cast = {True: ("✓ accepts", "success"), False: ("✖ dismisses", "warning"), None: ("", "")}
        said = (f" “{note}”" if note else "", "muted")
        yield styled(*hints, (f" {name} ", "bold"), cast[vote], said)


async def _finish(
    flow: FlowContext, review: PairReview, before: Figures, *, is_complete: bool
) -> bool:
    """Apply what was agreed and save the report. Return False to go back to the cards."""
    if not review.decisions:
        flow.app.tell("There is nothing to review." if is_complete else "Nothing was decided.")
        return True
    secrets = flow.workspace.memory.secrets  # now, before the changes redact any
    try:
        is_applied = await flow.change(review.staged(review.record())) is not None
    except Refusal as refusal:
        flow.app.tell(str(refusal), problem=True)
        is_applied = False
    if not is_applied:
        choices = [
            Choice("Go back", "back", key="b"),
            Choice("Leave, and resume later", "leave", key="s"),
            Choice("End without applying anything", "end", key="x"),
        ]
        answer = await flow.ask(Menu("Nothing was applied", choices))
        if answer != "end":
            return answer == "leave"
    else:
        BallotBox.discard(flow.workspace.snapshots)  # The votes must not be applied twice.
    listing = await flow.checked()
    after = figures(listing.memory, len(listing.findings or ()))
    report = review.report(before, after, applied=is_applied)
    report = secrets.mask(report)
    flow.app.read_notes = lambda: report  # It is kept if the app is ended before it is saved.
    BallotBox.discard(flow.workspace.snapshots)
    await _save_report(flow, report)
    if is_applied and any(isinstance(each.intent, Redact) for each in review.decisions):
        await fix_findings.purge(flow)
    return True


async def _save_report(flow: FlowContext, report: str) -> None:
    # Not in the repository unless they say so: it quotes private memos.
    typed = shorten(Path.home() / f"memory-review-{date.today()}.md")
    intro = "The report quotes the memos, with secrets masked. Escape goes without one."
    while values := await flow.ask(
        Form("Save the report", [Field("path", "As", typed, True)], [styled(intro)])
    ):
        typed = values["path"]
        try:
            path = Path(os.path.abspath(os.path.expanduser(typed)))
            await asyncio.to_thread(flow.workspace.save_report, path, report)
        except Refusal as refusal:
            intro = str(refusal)
        else:
            flow.app.tell(f"The report is in {shorten(path)}.")
            return
