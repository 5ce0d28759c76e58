"""What a flow can see and do: the current entries, dialogs, and changes."""

import asyncio
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeVar

from textual.screen import Screen

from memtriage.errors import MovedOn
from memtriage.intents import Intent, Question
from memtriage.text.plain import visible
from memtriage.text.secrets import mask
from memtriage.ui.ink import diff_lines, ink
from memtriage.ui.screens.choosing import Choice, Choosing
from memtriage.ui.screens.reading import Reading
from memtriage.workspace import Workspace

if TYPE_CHECKING:
    from memtriage.journal import Record
    from memtriage.plans.plan import Plan
    from memtriage.ui.app import MemtriageApp
    from memtriage.ui.listing import Listing
    from memtriage.ui.screens.main import MainScreen

T = TypeVar("T")


@dataclass
class Desk:
    app: "MemtriageApp"
    main: "MainScreen"
    workspace: Workspace

    async def ask(self, dialog: Screen[T]) -> T:
        return await self.app.push_screen_wait(dialog)

    async def checked(self) -> "Listing":
        """The listing of the files as they are now, with its findings."""
        await asyncio.to_thread(self.workspace.reload)
        await self.main.take_memory()
        return await self.app.checked()

    def tell(self, message: str, *, problem: bool = False) -> None:
        self.app.clear_notifications()
        severity: Any = "warning" if problem else "information"
        self.app.notify(
            visible(mask(message)), severity=severity, markup=False, timeout=4 + 4 * problem
        )

    async def change(self, intent: Intent, *, preview: bool = True) -> "Record | None":
        """Plan, show the diff, and apply. None if the user cancels or nothing needs to change."""
        warning = ""
        while planned := await self.plan(intent):
            intent, plan = planned
            if plan.steps and preview and not await self.confirm(plan, warning):
                break
            try:
                record = await asyncio.to_thread(
                    self.workspace.apply, intent, plan if preview else None
                )
            except MovedOn:
                if not preview:
                    raise
                warning = "The files changed while you looked. This is the change as it is now."
                continue
            await self.report(record, plan.notes if preview else ())
            return record
        return None

    async def plan(self, intent: Intent) -> "tuple[Intent, Plan] | None":
        """The intent with the planner's questions answered, and its Plan."""
        while True:
            try:
                return intent, await asyncio.to_thread(self.workspace.preview, intent)
            except Question as question:
                answer = await self.ask(_dialog_for(question))
                if not answer:
                    return None
                changes: dict[str, Any] = {question.field: answer}
                intent = replace(intent, **changes)

    async def confirm(self, plan: "Plan", warning: str = "") -> bool:
        from memtriage.plans.diff import diff

        lines = diff_lines(await asyncio.to_thread(diff, plan, self.workspace.places))
        notes = [ink((mask(note), "warning")) for note in filter(None, (warning, *plan.notes))]
        return bool(await self.ask(Reading(plan.summary, notes + lines[not notes :], "apply")))

    async def report(self, record: "Record | None", seen: tuple[str, ...] = ()) -> None:
        """Say what was done, with the notes that the user has not `seen` in the preview."""
        await self.main.take_memory(anyway=True)  # Guards lie outside the Memory.
        if record is None:
            self.tell("Nothing to change.")
        else:
            notes = [note for note in record.notes if note not in seen]
            self.tell("\n".join([f"{record.outcome}: {record.summary}", *notes[:3]]))


def _dialog_for(question: Question) -> Choosing[object]:
    intro = [ink(str(question))]
    if len(question.choices) > 1:
        return Choosing("Choose", [Choice(*choice) for choice in question.choices], intro)
    # Consent is never the default: a run of Enter keys must not give it.
    [(label, value)] = question.choices
    choices = [Choice[object]("No, leave it", False, key="n"), Choice(label, value, key="y")]
    return Choosing("Are you sure?", choices, intro)
