"""Show a change whose proposed text the user may replace, until it is accepted or left."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from memtriage.app.editor import chosen_editor, working_copy
from memtriage.base.errors import Refusal
from memtriage.files.document import read_document
from memtriage.intents import Editable
from memtriage.ui.desk import Desk, Offer
from memtriage.ui.in_editor import open_in_editor
from memtriage.ui.screens.choosing import Choice, Choosing
from memtriage.ui.screens.revising import EditableDiff, TextEditing
from memtriage.ui.unsaved import Typed

if TYPE_CHECKING:
    from memtriage.journal import Record


async def revise(desk: Desk, intent: Editable, offer: Offer, *, quietly: bool) -> "Record | None":
    """`offer` is the intent's, and its plan has a proposal."""
    assert offer.plan and offer.plan.proposal is not None
    title = offer.plan.summary
    proposal = intent.edited_from or offer.plan.proposal
    text = intent.result or proposal
    while True:
        choice = await desk.ask(EditableDiff(title, offer.parts, can_apply=bool(offer.plan)))
        if choice == "edit":
            text = await _edited(desk, title, text)
            # If the app is ended at the diff, the edit is kept as a form's text is.
            desk.app.read_form = partial(Typed, text)
            offer = await desk.offer(replace(intent, result=text, edited_from=proposal))
        elif choice == "apply":
            if text == proposal:
                return await desk.accept(offer, quietly=quietly)
            with working_copy(desk.workspace.cache.made(), "result.md", text):
                return await desk.accept(offer, quietly=quietly)
        elif text == proposal or await _may_discard(desk):
            return None


async def _edited(desk: Desk, title: str, text: str) -> str:
    if chosen_editor():
        with working_copy(desk.workspace.cache.made(), "result.md", text) as copy:
            return _from_editor(desk, copy)
    if desk.workspace.memory.secrets.found_in(text):
        raise Refusal("This text holds a secret, which the app does not show. Set $EDITOR.")
    edited = await desk.ask(TextEditing(title, text))
    return text if edited is None else edited


def _from_editor(desk: Desk, copy: Path) -> str:
    """What the copy holds, also after a failure: the diff is shown before anything is written."""
    if failure := open_in_editor(desk.app, copy):
        desk.tell(failure, problem=True)
    return read_document(copy).text


async def _may_discard(desk: Desk) -> bool:
    choices = [Choice("No, go back", False, key="n"), Choice("Throw it away", True, key="y")]
    return bool(await desk.ask(Choosing("Throw away your edit?", choices)))
