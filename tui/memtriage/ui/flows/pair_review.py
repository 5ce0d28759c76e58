"""The pair review: two people vote on each card, and what they agree on is applied at the end."""

import asyncio
import os
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from memtriage.app.review.cards import cards
from memtriage.app.review.figures import Figures, figures
from memtriage.app.review.pair import Decision, PairReview
from memtriage.base.errors import Refusal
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
from memtriage.ui.screens.decision_page import DecisionPage
from memtriage.ui.screens.form import Field, Form
from memtriage.ui.screens.menu import Choice, Menu
from memtriage.ui.styling.text import styled

# For accept, keep and a note: one hand's keys for each reviewer.
_KEYS = (("a", "s", "d"), ("j", "k", "l"))


@dataclass
class Ballot:
    card: Finding
    proposed: Fix | None
    votes: list[bool | None] = field(default_factory=lambda: [None, None])
    notes: list[str] = field(default_factory=lambda: ["", ""])


async def pair_review(flow: FlowContext) -> None:
    sides = [Field(side, f"Who sits on the {side}?", required=True) for side in ("left", "right")]
    names = await flow.ask(Form("Pair review", sides))
    if not names:
        return
    workspace, listing = flow.workspace, await flow.checked()
    review = PairReview(tuple(names.values()))
    ballots: list[Ballot] = []
    flow.app.read_notes = lambda: workspace.memory.secrets.mask(_notes_text(review, ballots))
    before = figures(listing.memory, len(listing.findings or ()))
    reads = await flow.with_progress("Reading the transcripts…", workspace.reads)
    while True:
        # Each card is about the memory as it will be once what is staged has been applied.
        memory = await asyncio.to_thread(outcome, listing.memory, review.staged())
        findings = await asyncio.to_thread(workspace.check, None, memory)
        pile = await asyncio.to_thread(
            cards,
            memory,
            findings,
            reads,
            review.seen,
            listing.memory.by_id,
            review.guesses,
        )
        waiting, review.left_out = pile.waiting, pile.left_out_in_words
        if waiting and await _vote(flow, review, memory, waiting, ballots):
            continue
        if await _finish(flow, review, before, is_complete=not waiting):
            return


def _notes_text(review: PairReview, ballots: list[Ballot]) -> str:
    return "".join(
        f"{', '.join(ballot.card.entries)}: {ballot.card.message}\n{name} says: {note}\n\n"
        for ballot in ballots
        for name, note in zip(review.names, ballot.notes, strict=True)
        if note
    )


async def _vote(
    flow: FlowContext,
    review: PairReview,
    memory: Memory,
    waiting: list[Finding],
    ballots: list[Ballot],
) -> bool:
    """Adds the first card's ballot to `ballots`. False if they leave."""
    card = waiting[0]
    ballot = Ballot(card, card.fixes[0] if card.fixes else None)
    ballots.append(ballot)
    title = f"Pair review  {review_pages.progress_title(len(review.decisions), len(waiting))}"
    title += f"  {review.tally('changed')} staged, {review.tally('parked')} parked"
    title += review_pages.left_out_title(review.left_out)
    choices: list[Choice[Fix | str]] = [Choice("", key, key=key) for keys in _KEYS for key in keys]
    choices += [Choice("", fix, key=str(number)) for number, fix in enumerate(card.fixes, 1)]
    choices += [Choice("skip", "skip", key="space")]
    choices += [Choice("take back the last", "undo", key="backspace")] if review.decisions else []
    while None in ballot.votes:
        proposed = ballot.proposed
        change = (
            (await flow.offer(proposed.intent, memory)).parts
            if proposed and not proposed.asks
            else []
        )
        parts = [
            *_ballot_parts(review, ballot),
            *review_pages.card_parts(memory, card, proposed, change),
        ]
        answer = await flow.ask(DecisionPage(title, parts, choices, "finish"))
        if answer is None:
            return False
        if answer == "undo":
            review.decisions.pop()
            return True
        if answer == "skip":
            break
        await _apply_key(flow, review, ballot, answer)
    await _record_decision(flow, review, memory, card, ballot)
    return True


def _ballot_parts(review: PairReview, ballot: Ballot) -> Parts:
    for name, keys, vote, note in zip(review.names, _KEYS, ballot.votes, ballot.notes, strict=True):
        labels = zip(keys, (" accept  ", " keep  ", " note  "), strict=True)
        hints = [piece for key, label in labels for piece in ((key, "key"), (label, "muted"))]
        cast = {True: ("✓ accepts", "success"), False: ("✖ keeps", "warning"), None: ("", "")}[vote]
        yield styled(*hints, (f" {name} ", "bold"), cast, (f" “{note}”" if note else "", "muted"))
    yield styled()


async def _apply_key(
    flow: FlowContext, review: PairReview, ballot: Ballot, answer: Fix | str
) -> None:
    if isinstance(answer, Fix):
        ballot.proposed, ballot.votes = answer, [None, None]
        return
    side = next(number for number, keys in enumerate(_KEYS) if answer in keys)
    accept, keep, _ = _KEYS[side]
    if answer == keep or (answer == accept and ballot.proposed):
        ballot.votes[side] = answer == accept
    elif answer != accept:
        await _take_notes(flow, review, ballot, "A note", [side])


async def _take_notes(
    flow: FlowContext, review: PairReview, ballot: Ballot, title: str, sides: list[int]
) -> None:
    fields = [
        Field(f"note{side}", f"{review.names[side]} says", ballot.notes[side]) for side in sides
    ]
    values = await flow.ask(Form(title, fields, fix_findings.finding_summary(ballot.card)))
    if values:
        for side in sides:
            ballot.notes[side] = values[f"note{side}"]


async def _record_decision(
    flow: FlowContext, review: PairReview, memory: Memory, card: Finding, ballot: Ballot
) -> None:
    intent: Intent | None = None
    if all(ballot.votes) and ballot.proposed:
        filled = await fix_findings.completed_intent(flow, card, ballot.proposed)
        try:
            planned = await flow.plan(filled, memory) if filled else None
        except Refusal as refusal:
            flow.app.tell(str(refusal), problem=True)
            return
        if not planned:
            return
        intent = planned[0]
    elif ballot.votes == [False, False]:
        intent = dismissal(memory, card)
    elif set(ballot.votes) == {True, False} and not all(ballot.notes):
        await _take_notes(flow, review, ballot, "Parked: why does each of you see it so?", [0, 1])
    label = ballot.proposed.label if ballot.proposed else "none"
    fingerprint = dismissal(memory, card).fingerprint
    shown = entries_with_context(memory, card.entries[:5])
    contexts = tuple(f"{entry.id}: {context_text(entry)}" for entry in shown)
    review.decisions.append(
        Decision(
            card, fingerprint, label, tuple(ballot.votes), tuple(ballot.notes), intent, contexts
        )
    )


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
            Choice("Go back", False, key="b"),
            Choice("End without applying anything", True, key="e"),
        ]
        if not await flow.ask(Menu("Nothing was applied", choices)):
            return False
    listing = await flow.checked()
    after = figures(listing.memory, len(listing.findings or ()))
    report = review.report(before, after, applied=is_applied)
    await _save_report(flow, secrets.mask(report))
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
