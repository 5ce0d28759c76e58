"""Show a change whose proposed text the user may replace, until it is accepted or left."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from memtriage.app.editor import chosen_editor, working_copy
from memtriage.base.errors import Refusal
from memtriage.files.document import read_document
from memtriage.intents import Editable
from memtriage.ui.flow_context import FlowContext, Offer
from memtriage.ui.runtime.external_editor import open_in_editor
from memtriage.ui.runtime.unsaved import Typed
from memtriage.ui.screens.editable_diff import EditableDiff, TextEditor
from memtriage.ui.screens.menu import Choice, Menu

if TYPE_CHECKING:
    from memtriage.journal import Record


async def revise(
    flow: FlowContext, intent: Editable, offer: Offer, *, quietly: bool
) -> "Record | None":
    """`offer` is the intent's, and its plan has a proposal."""
    assert offer.plan and offer.plan.proposal is not None
    title = offer.plan.summary
    proposal = intent.edited_from or offer.plan.proposal
    text = intent.result or proposal
    while True:
        choice = await flow.ask(EditableDiff(title, offer.parts, can_apply=bool(offer.plan)))
        if choice == "edit":
            text = await _edited(flow, title, text)
            # If the app is ended at the diff, the edit is kept as a form's text is.
            flow.app.read_form = partial(Typed, text)
            offer = await flow.offer(replace(intent, result=text, edited_from=proposal))
        elif choice == "apply":
            if text == proposal:
                return await flow.accept(offer, quietly=quietly)
            with working_copy(flow.workspace.cache.made(), "result.md", text):
                return await flow.accept(offer, quietly=quietly)
        elif text == proposal or await _may_discard(flow):
            return None


async def _edited(flow: FlowContext, title: str, text: str) -> str:
    if chosen_editor():
        with working_copy(flow.workspace.cache.made(), "result.md", text) as copy:
            return _from_editor(flow, copy)
    if flow.workspace.memory.secrets.found_in(text):
        raise Refusal("This text holds a secret, which the app does not show. Set $EDITOR.")
    edited = await flow.ask(TextEditor(title, text))
    return text if edited is None else edited


def _from_editor(flow: FlowContext, copy: Path) -> str:
    """What the copy holds, also after a failure: the diff is shown before anything is written."""
    if failure := open_in_editor(flow.app, copy):
        flow.tell(failure, problem=True)
    return read_document(copy).text


async def _may_discard(flow: FlowContext) -> bool:
    choices = [Choice("No, go back", False, key="n"), Choice("Throw it away", True, key="y")]
    return bool(await flow.ask(Menu("Throw away your edit?", choices)))
