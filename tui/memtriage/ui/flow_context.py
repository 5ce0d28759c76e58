"""What a flow works with. A flow is the async function that carries out an action."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from rich.text import Text
from textual.screen import Screen

from memtriage.app.workspace import Workspace
from memtriage.base.deferred import deferred
from memtriage.base.errors import MovedOn, Refusal
from memtriage.intents import Editable, Intent, Question, Several, SlimInstructions, WhichSections
from memtriage.memory.model import Memory
from memtriage.ui.background_reading import BackgroundReading
from memtriage.ui.listing.views import Listing
from memtriage.ui.runtime.background import in_background
from memtriage.ui.runtime.base_app import BaseApp
from memtriage.ui.runtime.unsaved import Typed
from memtriage.ui.screen_updater import ScreenUpdater
from memtriage.ui.screens.main_screen import MainScreen
from memtriage.ui.styling.text import styled

if TYPE_CHECKING:
    from memtriage.app import editor
    from memtriage.changes.plan import Plan
    from memtriage.journal.history import Record
    from memtriage.ui.render import change as change_text
    from memtriage.ui.render import command_keys
    from memtriage.ui.screens import editable_diff, menu, text_editor, text_viewer
    from memtriage.ui.screens import form as form_dialog
    from memtriage.ui.screens import question as question_dialog
else:
    menu = deferred("memtriage.ui.screens.menu")
    form_dialog = deferred("memtriage.ui.screens.form")
    editor = deferred("memtriage.app.editor")
    change_text = deferred("memtriage.ui.render.change")
    command_keys = deferred("memtriage.ui.render.command_keys")
    editable_diff = deferred("memtriage.ui.screens.editable_diff")
    question_dialog = deferred("memtriage.ui.screens.question")
    text_editor = deferred("memtriage.ui.screens.text_editor")
    text_viewer = deferred("memtriage.ui.screens.text_viewer")


T = TypeVar("T")
WORK_ACTIONS = "Work folders"  # the group of actions that a task's menu offers
PROGRESS_DELAY = 0.4  # seconds before slow work gets a notification
_MOVED_ON = "The files changed while you looked. This is the change as it is now."


class Offer(NamedTuple):
    """A planned change, with its diff ready to show on a page."""

    intent: Intent
    plan: "Plan | None"  # None if planning has a question or refuses
    parts: list[Text]

    @property
    def is_empty(self) -> bool:
        return self.plan is not None and not self.plan.steps

    @property
    def is_editable(self) -> bool:
        has_proposal = self.plan is not None and self.plan.proposal is not None
        return has_proposal and isinstance(self.intent, Editable)


Flow = Callable[["FlowContext"], Awaitable[object]]


class Action(NamedTuple):
    """Something that a key does. All actions are listed in actions.py."""

    group: str  # its heading in the help
    id: str  # its name under [keys] in config.toml
    keys: str  # Textual's key names, separated by commas
    help: str
    run: Flow | str  # a function in flows/, or a Textual action of the main screen
    footer: str = ""  # its word in the footer, which shows it while it has no obstacle
    obstacle: Callable[[MainScreen], str | None] = lambda main: None  # why it cannot run now


@dataclass
class FlowContext:
    """Lets a flow read the main screen, open dialogs, and preview and apply changes.

    Show a message with `app.tell`. Unlike Textual's `notify`, it never reads a text as markup.
    """

    app: BaseApp
    main: MainScreen
    updater: ScreenUpdater
    reading: BackgroundReading
    actions: list[Action]  # with the user's own keys
    key_names: dict[str, list[str]]  # by the action's id
    given: dict[str, str]  # values for the first form, from the command line

    @property
    def workspace(self) -> Workspace:
        return self.app.workspace

    async def ask(self, dialog: Screen[T]) -> T:
        return await self.app.push_screen_wait(dialog)

    async def confirm(self, title: str, no: str, yes: str, *intro: Text) -> bool:
        choices = [menu.Choice(no, False, key="n"), menu.Choice(yes, True, key="y")]
        return bool(await self.ask(menu.Menu(title, choices, intro)))

    async def with_progress(self, message: str, work: Callable[[], T]) -> T:
        """Run work that only reads in a thread, and show the message if it is slow."""
        running = asyncio.ensure_future(in_background(work))
        if not (await asyncio.wait([running], timeout=PROGRESS_DELAY))[0]:
            self.app.notify(message, timeout=3600)
            await asyncio.wait([running])
            self.app.clear_notifications()
        return running.result()

    async def checked(self) -> Listing:
        """Read the files again, and return their listing with its findings."""
        await asyncio.to_thread(self.workspace.reload)
        await self.updater.show_memory()
        return await self.updater.checked_listing()

    async def change(
        self, intent: Intent, *, preview: bool = True, quietly: bool = False, warning: str = ""
    ) -> "Record | None":
        """Plan, show the diff, and apply. None if the user cancels or nothing needs to change."""
        planned = await self.plan(intent)
        if not planned:
            return None
        intent, plan = planned
        if not preview:
            return await self._apply(intent, None, quietly)
        parts = await self._diff_parts(plan)
        if warning:
            parts.insert(0, styled((warning, "warning")))
        offer = Offer(intent, plan, parts)
        if offer.is_editable:
            return await self.revise(offer, quietly=quietly)
        if plan.steps and not await self.ask(text_viewer.TextViewer(plan.summary, parts, "apply")):
            if isinstance(intent, SlimInstructions) and intent.picks:  # Back to the user's choices.
                again = replace(intent, picks=(), by_hand=True, former_picks=intent.picks)
                return await self.change(again, quietly=quietly)
            return None
        return await self.accept(offer, quietly=quietly)

    async def revise(
        self, offer: Offer, *, quietly: bool, editor_first: bool = False
    ) -> "Record | None":
        """Show the diff and let the user edit the proposed text, until they apply it or leave."""
        intent = offer.intent
        assert isinstance(intent, Editable) and offer.plan and offer.plan.proposal is not None
        title = offer.plan.summary
        proposal = intent.edited_from or offer.plan.proposal
        text = intent.result or proposal
        while True:
            page = editable_diff.EditableDiff(title, offer.parts, can_apply=bool(offer.plan))
            choice = "edit" if editor_first else await self.ask(page)
            editor_first = False
            if choice == "edit":
                text = await text_editor.edit_text(self.app, title, text)
                # If the app is ended at the diff, the edit is kept as a form's text is.
                self.app.read_form = partial(Typed, text)
                offer = await self.offer(replace(intent, result=text, edited_from=proposal))
            elif choice == "apply":
                if text == proposal:
                    return await self.accept(offer, quietly=quietly)
                with editor.working_copy(self.workspace.cache.made(), "result.md", text):
                    return await self.accept(offer, quietly=quietly)
            elif text == proposal or await self.confirm(
                "Throw away your edit?", "No, go back", "Throw it away"
            ):
                return None

    async def change_by_form(
        self,
        title: str,
        fields: "list[form_dialog.Field]",
        intend: "Callable[[form_dialog.Values], Intent]",
        *,
        preview: bool = False,
    ) -> "Record | None":
        """A refusal, or leaving the diff, leads back to the form with what was typed."""
        problem: list[Text] = []
        while values := await self.ask(form_dialog.Form(title, fields, problem)):
            fields, problem = [replace(each, value=values[each.name]) for each in fields], []
            try:
                offer = await self.offer(intend(values))
                record = await self.change(offer.intent, preview=preview)
            except Refusal as refusal:
                problem = [styled((str(refusal), "error"))]
                continue
            if record or offer.is_empty or not preview:
                return record
        return None

    async def plan(
        self, intent: Intent, memory: Memory | None = None
    ) -> "tuple[Intent, Plan] | None":
        """Ask the planner's questions, and return the completed intent with its Plan."""
        while True:
            try:
                return intent, await self._preview(intent, memory)
            except Question as question:
                if isinstance(intent, Several) and not hasattr(intent, question.field):
                    completed = await self._answer_for_each(intent, question.field, memory)
                    if completed is None:
                        return None
                    if completed == intent:  # No part asks this when it is planned alone.
                        raise
                    intent = completed
                    continue
                answer = await question_dialog.ask_question(self.app, question)
                if not answer:
                    return None
                changes: dict[str, Any] = {question.field: answer}
                intent = replace(intent, **changes)

    async def _answer_for_each(
        self, several: Several, field: str, memory: Memory | None
    ) -> Several | None:
        """Each part gets its own answer, such as the day on which its entry was written."""
        parts = []
        for part in several.intents:
            planned = await self.plan(part, memory) if hasattr(part, field) else (part, None)
            if not planned:
                return None
            parts.append(planned[0])
        return replace(several, intents=tuple(parts))

    async def offer(self, intent: Intent, memory: Memory | None = None) -> Offer:
        try:
            plan = await self._preview(intent, memory)
        except WhichSections:  # Its message is a table for the command line.
            return Offer(intent, None, [styled(("It asks: Which sections go where?", "muted"))])
        except Refusal as refusal:
            return Offer(intent, None, [styled((str(refusal), "warning"))])
        return Offer(intent, plan, await self._diff_parts(plan))

    async def accept(self, offer: Offer, *, quietly: bool = False) -> "Record | None":
        """Apply the plan that the user saw. If the files have changed, show the new diff first."""
        if offer.plan:
            with suppress(MovedOn):
                return await self._apply(offer.intent, offer.plan, quietly)
        return await self.change(
            offer.intent, quietly=quietly, warning=_MOVED_ON if offer.plan else ""
        )

    async def _preview(self, intent: Intent, memory: Memory | None) -> "Plan":
        return await self.with_progress("Planning…", lambda: self.workspace.preview(intent, memory))

    async def _diff_parts(self, plan: "Plan") -> list[Text]:
        return await asyncio.to_thread(
            change_text.change_lines, plan, self.workspace.memory, self.key_names
        )

    async def _apply(self, intent: Intent, seen: "Plan | None", quietly: bool) -> "Record | None":
        record = await asyncio.to_thread(self.workspace.apply, intent, seen)
        self.main.selected.clear()  # What was selected may now be out of sight.
        if quietly:
            await self.updater.show_memory(anyway=True)
        else:
            await self.report(record, seen.notes if seen else ())
        return record

    async def report(self, record: "Record | None", seen: tuple[str, ...] = ()) -> None:
        """Say what was done, with the notes that the user has not `seen` in the preview."""
        await self.updater.show_memory(anyway=True)  # Guards lie outside the Memory.
        if record is None:
            self.app.tell("Nothing to change.")
        else:
            notes = [
                command_keys.with_keys(note, self.key_names)
                for note in record.notes
                if note not in seen
            ]
            self.app.tell("\n".join([record.sentence, *notes[:3]]))
