"""Have the reader go through what is new or changed, once the user has agreed."""

from functools import partial
from typing import TYPE_CHECKING

from memtriage.app.demo_reading import recorded_readings
from memtriage.app.judging import Estimate, Progress, open_questions
from memtriage.app.reader_offer import note_offered, was_offered
from memtriage.base.errors import Refusal
from memtriage.judge.reading.question import ReaderQuestion
from memtriage.ui.flow_context import FlowContext
from memtriage.ui.render import reader_pages
from memtriage.ui.screens.decision_page import DecisionPage
from memtriage.ui.screens.menu import Choice
from memtriage.ui.screens.reading_progress import ReadingProgress
from memtriage.ui.screens.text_viewer import TextViewer

if TYPE_CHECKING:
    from memtriage.ui.background_reading import Run


async def read(flow: FlowContext) -> None:
    """Start a run, or show the one that is under way or has failed."""
    reading = flow.reading
    is_shown = reading.is_running or reading.progress.problems
    if is_shown and not await flow.ask(ReadingProgress(reading)):
        return
    await _start(flow)


async def offer_once(flow: FlowContext) -> None:
    """The first review in which a reader could run offers it."""
    if was_offered(flow.workspace) or flow.reading.is_running:
        return
    try:
        run, questions = await _prepare(flow)
    except Refusal:
        return
    if questions and await _agrees(flow, questions):
        flow.reading.start(run)
        while await flow.ask(ReadingProgress(flow.reading)) and await _start(flow):
            pass


async def _start(flow: FlowContext) -> bool:
    await flow.updater.reload()
    run, questions = await _prepare(flow)
    reading, workspace = flow.reading, flow.workspace
    is_agreed_for_good = workspace.places.settings.reader and not reading.is_recorded
    if reading.is_recorded and recorded_readings().keys() <= workspace.memory.readings.keys():
        flow.app.tell("The demo has no further recorded answers.")
    elif not questions:
        flow.app.tell(Progress().summary)
    elif is_agreed_for_good or await _agrees(flow, questions):
        reading.start(run)
    return reading.is_running


async def _prepare(flow: FlowContext) -> "tuple[Run, list[ReaderQuestion]]":
    """Both come from one Memory, so the run sends the text that the user was shown."""
    run, memory = flow.reading.prepare(), flow.workspace.memory
    questions = await flow.with_progress("Preparing…", partial(open_questions, memory))
    return run, questions


async def _agrees(flow: FlowContext, questions: list[ReaderQuestion]) -> bool:
    is_recorded, key_name = flow.reading.is_recorded, flow.key_names["read"][0]
    parts = reader_pages.consent_parts(Estimate.of(questions), key_name, is_recorded=is_recorded)
    choices = [
        Choice("not now", "decline", key="enter,n"),
        Choice("replay the answers" if is_recorded else "send it", "send", key="y"),
        Choice("show the text", "show", key="t"),
    ]
    title = "Let a model read the memory?"
    while (answer := await flow.ask(DecisionPage(title, parts, choices))) == "show":
        await flow.ask(TextViewer("What would be sent", reader_pages.exact_text_parts(questions)))
    note_offered(flow.workspace)
    return answer == "send"
