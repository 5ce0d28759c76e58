"""The cards of a review that show corrections which the user has had to repeat."""

from memtriage.app.review.said_again import SaidAgain, note_shown, said_again
from memtriage.base.errors import Refusal
from memtriage.ui.flow_context import FlowContext
from memtriage.ui.flows.manage_guards import record_repeat
from memtriage.ui.flows.save_lesson import save_lesson
from memtriage.ui.screens.card_page import CardPage
from memtriage.ui.screens.menu import Choice
from memtriage.ui.styling.text import styled


async def ask_about_each(flow: FlowContext) -> bool:
    """Return False if the user left the review."""
    workspace = flow.workspace
    found = await flow.with_progress("Reading the transcripts…", lambda: said_again(workspace))
    for number, card in enumerate(found, 1):
        answer = await flow.ask(_page(flow, card, f"Said again  {number} of {len(found)}"))
        if answer is None:
            return False
        try:
            note_shown(workspace, card)
            if answer == "accept":
                await _accept(flow, card)
        except Refusal as refusal:
            flow.app.tell(str(refusal), problem=True)
    return True


def _page(flow: FlowContext, card: SaidAgain, title: str) -> CardPage[str]:
    note = "This is a guess, so Enter changes no memo. It is shown only once."
    question = [styled(card.question), styled((note, "muted")), styled(), *map(styled, card.quotes)]
    memo = (
        [styled(), styled((card.entry.id, "muted")), styled(card.entry.body)] if card.entry else []
    )
    choices = [
        Choice("skip for good", "skip", key="enter,s,x"),
        Choice("record a repeat" if card.entry else "save a lesson", "accept", key="a"),
    ]
    return CardPage(title, question, memo, choices, flow.reading)


async def _accept(flow: FlowContext, card: SaidAgain) -> None:
    if card.entry:
        await record_repeat(flow, card.entry, card.quotes[-1])
    else:
        await save_lesson(flow, {"rule": card.lesson.rule, "source": card.lesson.source})
