"""A dialog that follows the reader's run, lets the user cancel it, and shows how it ended."""

from collections.abc import Callable, Iterable
from typing import ClassVar, Protocol

from textual.binding import BindingType
from textual.widget import Widget
from textual.widgets import Static

from memtriage.app.judging import Progress
from memtriage.ui.render.reader_pages import running_line
from memtriage.ui.screens.dialog import Dialog, on_keys
from memtriage.ui.styling.text import styled

_WHILE_RUNNING = (
    "A question can take a few minutes. Each answer is kept as it arrives, also if you cancel."
)


class Reading(Protocol):
    """What the dialog needs of a `BackgroundReading`."""

    on_change: Callable[[], None] | None

    @property
    def progress(self) -> Progress: ...

    @property
    def is_running(self) -> bool: ...

    @property
    def is_recorded(self) -> bool: ...

    @property
    def report(self) -> str: ...

    def cancel(self) -> None: ...


class ReadingProgress(Dialog[bool]):
    """It ends with True if the user wants a run that failed to be tried again."""

    BINDINGS: ClassVar[list[BindingType]] = [
        on_keys("enter", "leave"),
        on_keys("c", "cancel"),
        on_keys("r", "retry"),
    ]

    def __init__(self, reading: Reading) -> None:
        super().__init__("The reader")
        self._reading = reading
        self._text = Static(id="intro")

    @property
    def _can_retry(self) -> bool:
        return bool(self._reading.progress.problems) and not self._reading.is_running

    def contents(self) -> Iterable[Widget]:
        yield self._text

    def ready(self) -> None:
        self.app.clear_notifications()
        self._reading.on_change = self._show
        self._show()

    def finish(self, result: bool | None) -> None:
        self._reading.on_change = None
        super().finish(result)

    def hints(self) -> list[tuple[str, str]]:
        if self._reading.is_running:
            return [("enter", "go on while it reads"), ("c", "cancel the reading")]
        return [("enter", "go on"), *([("r", "try again")] if self._can_retry else [])]

    def _show(self) -> None:
        reading = self._reading
        if reading.is_running:
            line = running_line(reading.progress, is_recorded=reading.is_recorded)
            self._text.update(styled(line, "\n\n", (_WHILE_RUNNING, "muted")))
        else:
            self._text.update(styled(reading.report))
        self.update_hints()

    def action_cancel(self) -> None:
        self._reading.cancel()

    def action_retry(self) -> None:
        if self._can_retry:
            self.finish(True)
