"""What a flow can see and do: the current entries, dialogs, and changes."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeVar

from rich.text import Text
from textual.screen import Screen

from memtriage.app.workspace import Workspace
from memtriage.base.errors import MovedOn, Refusal
from memtriage.intents import Editable, Intent, Question
from memtriage.memory.model import Memory
from memtriage.ui.runtime.background import in_background
from memtriage.ui.screens.form import Field, Form, Values
from memtriage.ui.screens.menu import Choice, Menu
from memtriage.ui.screens.text_viewer import TextViewer
from memtriage.ui.styling.text import diff_lines, safe_text, styled

if TYPE_CHECKING:
    from memtriage.changes.plan import Plan
    from memtriage.journal import Record
    from memtriage.ui.app import MemtriageApp
    from memtriage.ui.listing.views import Listing
    from memtriage.ui.screens.main_screen import MainScreen

T = TypeVar("T")
PATIENCE = 0.4  # seconds after which work says that it is under way
_MOVED_ON = "The files changed while you looked. This is the change as it is now."


@dataclass(frozen=True)
class Offer:
    """A change that is shown as part of another page."""

    intent: Intent
    plan: "Plan | None"  # None if planning has a question or refuses
    parts: list[Text]

    @property
    def is_empty(self) -> bool:
        return self.plan is not None and not self.plan.steps


@dataclass
class FlowContext:
    app: "MemtriageApp"
    main: "MainScreen"
    workspace: Workspace
    last_told: str = ""
    given: dict[str, str] = field(default_factory=dict)  # by the command line, for the first form

    async def ask(self, dialog: Screen[T]) -> T:
        return await self.app.push_screen_wait(dialog)

    async def run(self, flow: str) -> None:
        """Flows are imported on first use, so that the list shows without them."""
        module, function = flow.split(".")
        await getattr(import_module(f"memtriage.ui.flows.{module}"), function)(self)

    def tell(self, message: str, *, problem: bool = False) -> None:
        self.last_told = safe_text(message)
        self.app.clear_notifications()
        severity: Any = "warning" if problem else "information"
        self.app.notify(self.last_told, severity=severity, markup=False, timeout=4 + 4 * problem)

    async def with_progress(self, message: str, work: Callable[[], T]) -> T:
        """For work that only reads."""
        running = asyncio.ensure_future(in_background(work))
        if not (await asyncio.wait([running], timeout=PATIENCE))[0]:
            self.app.notify(message, timeout=3600)
            await asyncio.wait([running])
            self.app.clear_notifications()
        return running.result()

    async def checked(self) -> "Listing":
        """The listing of the files as they are now, with its findings."""
        await asyncio.to_thread(self.workspace.reload)
        await self.main.take_memory()
        return await self.app.checked()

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
        parts = [styled((warning, "warning"))] * bool(warning) + await self._shown(plan)
        if isinstance(intent, Editable) and plan.proposal is not None:
            from memtriage.ui.flows.revising import revise

            return await revise(self, intent, Offer(intent, plan, parts), quietly=quietly)
        if plan.steps and not await self.ask(TextViewer(plan.summary, parts, "apply")):
            return None
        return await self.accept(Offer(intent, plan, parts), quietly=quietly)

    async def change_by_form(
        self,
        title: str,
        fields: list[Field],
        intend: Callable[[Values], Intent],
        *,
        preview: bool = False,
    ) -> "Record | None":
        """A refusal, or leaving the diff, leads back to the form with what was typed."""
        problem: list[Text] = []
        while values := await self.ask(Form(title, fields, problem)):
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
        """The intent with the planner's questions answered, and its Plan."""
        while True:
            try:
                return intent, await self._preview(intent, memory)
            except Question as question:
                answer = await self._answer_to(question)
                if not answer:
                    return None
                changes: dict[str, Any] = {question.field: answer}
                intent = replace(intent, **changes)

    async def _answer_to(self, question: Question) -> object:
        if question.choices:
            return await self.ask(_dialog_for(question))
        field = Field(question.field, question.field.capitalize(), required=True)
        values = await self.ask(Form("One question", [field], [styled(str(question))]))
        return values[question.field] if values else None

    async def offer(self, intent: Intent, memory: Memory | None = None) -> Offer:
        try:
            plan = await self._preview(intent, memory)
        except Refusal as refusal:
            return Offer(intent, None, [styled((str(refusal), "warning"))])
        return Offer(intent, plan, await self._shown(plan))

    async def accept(self, offer: Offer, *, quietly: bool = False) -> "Record | None":
        """Apply what the user has seen, or else show what it has become."""
        if offer.plan:
            with suppress(MovedOn):
                return await self._apply(offer.intent, offer.plan, quietly)
        return await self.change(
            offer.intent, quietly=quietly, warning=_MOVED_ON * bool(offer.plan)
        )

    async def _preview(self, intent: Intent, memory: Memory | None) -> "Plan":
        return await self.with_progress("Planning…", lambda: self.workspace.preview(intent, memory))

    async def _shown(self, plan: "Plan") -> list[Text]:
        from memtriage.changes.diff import diff

        memory = self.workspace.memory
        lines = diff_lines(
            await asyncio.to_thread(diff, plan, memory.places, memory.secrets.values)
        )
        notes = [styled((note, "warning")) for note in plan.notes]
        return notes + (lines if notes else lines[1:])

    async def _apply(self, intent: Intent, seen: "Plan | None", quietly: bool) -> "Record | None":
        record = await asyncio.to_thread(self.workspace.apply, intent, seen)
        self.main.selected.clear()  # What was selected may now be out of sight.
        if quietly:
            await self.main.take_memory(anyway=True)
        else:
            await self.report(record, seen.notes if seen else ())
        return record

    async def report(self, record: "Record | None", seen: tuple[str, ...] = ()) -> None:
        """Say what was done, with the notes that the user has not `seen` in the preview."""
        await self.main.take_memory(anyway=True)  # Guards lie outside the Memory.
        if record is None:
            self.tell("Nothing to change.")
        else:
            notes = [note for note in record.notes if note not in seen]
            self.tell("\n".join([f"{record.outcome}: {record.summary}", *notes[:3]]))


def _dialog_for(question: Question) -> Menu[object]:
    intro = [styled(str(question))]
    if len(question.choices) > 1:
        offered = [Choice(*choice) for choice in question.choices]
        # The cursor starts on this last row, so that a run of Enter keys chooses nothing.
        leave: Choice[object] = Choice("None of these", False, key="n")
        return Menu("Choose", [*offered, leave], intro, start=len(offered))
    # Consent is never the default: a run of Enter keys must not give it.
    [(label, value)] = question.choices
    choices = [Choice("No, leave it", False, key="n"), Choice(label, value, key="y")]
    return Menu("Are you sure?", choices, intro)
