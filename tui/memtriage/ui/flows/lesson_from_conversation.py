"""Start a lesson from the latest conversation: picked by the user, or drafted by the reader."""

import asyncio
import json
from functools import partial

from memtriage.app.judging import Estimate, Judging, Reader, claude_reader
from memtriage.base.errors import Refusal
from memtriage.judge.conversation_lessons import NO_CANDIDATES, Candidate, candidates
from memtriage.judge.reading.lesson import DraftedLesson, drafted, question_about
from memtriage.judge.reading.question import ReaderQuestion
from memtriage.memory.conversation import Conversation, StepKind, latest_conversation
from memtriage.memory.lesson import Lesson
from memtriage.ui.flow_context import FlowContext
from memtriage.ui.screens.decision_page import DecisionPage
from memtriage.ui.screens.menu import Choice, Menu
from memtriage.ui.screens.waiting import Waiting
from memtriage.ui.styling.text import styled

_DRAFT = "Let a model draft the whole lesson…"
_ROWS_IN_SIGHT = 10  # in a low window; below more, the last choice is named above the list too


async def start_lesson(flow: FlowContext, *, pick_first: bool) -> Lesson | DraftedLesson | None:
    """None if the user leaves. A reader that the config names comes before the list."""
    conversation = await flow.with_progress(
        "Reading the conversation…", partial(latest_conversation, flow.workspace.memory)
    )
    found, reader = candidates(conversation), _reader(flow)
    if not found and not reader:
        raise Refusal(NO_CANDIDATES)
    wants_draft = bool(flow.workspace.places.settings.reader) and not pick_first
    while True:
        problem = ""
        if reader and wants_draft:
            try:
                if draft := await _draft(flow, reader, conversation):
                    return draft
            except Refusal as refusal:
                problem = str(refusal)
        picked = await flow.ask(_menu(found, problem, can_draft=bool(reader)))
        if picked is None:
            return None
        if isinstance(picked, Candidate):
            return picked.lesson
        wants_draft = True


def _reader(flow: FlowContext) -> Reader | None:
    try:
        return None if flow.reading.is_recorded else claude_reader()
    except Refusal:
        return None


def _menu(found: list[Candidate], problem: str, *, can_draft: bool) -> Menu[Candidate | str]:
    choices: list[Choice[Candidate | str]] = [
        Choice(
            f"{'You said' if each.kind is StepKind.CORRECTION else 'Failed':8}  {each.label}", each
        )
        for each in found
    ]
    intro = [styled((problem, "warning"))] if problem else []
    intro.append(
        styled("What is the lesson about? The newest is first." if found else NO_CANDIDATES)
    )
    if can_draft and len(found) > _ROWS_IN_SIGHT:
        intro.append(styled(("r ", "key"), _DRAFT))
    if can_draft:
        choices.append(Choice(_DRAFT, "draft", key="r"))
    return Menu("A lesson from the latest conversation", choices, intro)


async def _draft(
    flow: FlowContext, reader: Reader, conversation: Conversation
) -> DraftedLesson | None:
    question, workspace = question_about(conversation), flow.workspace
    size = Estimate.of([question]).size
    if not workspace.places.settings.reader_conversations and not await _agrees(flow, question):
        return None
    run = Judging(workspace, reader)
    # Python waits for this thread on exit, so that it can end the client.
    asking = asyncio.ensure_future(asyncio.to_thread(run.ask, question))
    message = f"The end of the conversation was sent with secrets masked: {size}."
    try:
        if not await flow.ask(Waiting("The reader is drafting the lesson", message, asking)):
            return None
    finally:
        run.cancel()
    if problems := asking.result().problems:
        raise Refusal(problems[0])
    return drafted(conversation, run.reading(question.about["key"]))


async def _agrees(flow: FlowContext, question: ReaderQuestion) -> bool:
    disclosure = (
        "A model can draft the lesson from the end of your latest conversation. The text below "
        "would go through your own `claude` to Anthropic, or to the provider that you have set up "
        f"for it: {Estimate.of([question]).size}. Secrets that memtriage recognises are masked; "
        "other private text is not. It draws on your Claude plan, or is billed to your API key.\n"
    )
    parts = [
        styled(disclosure),
        *map(styled, question.prompt.split("\n")),
        styled(("\nThe instructions for the model, and the form of its answer:", "heading")),
        *map(styled, question.system.split("\n")),
        styled(json.dumps(question.schema)),
    ]
    choices = [
        Choice("no, pick from a list", False, key="enter,n"),
        Choice("send it", True, key="y"),
    ]
    return bool(await flow.ask(DecisionPage("Send this part of the conversation?", parts, choices)))
