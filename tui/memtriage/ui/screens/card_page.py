"""A decision that fills the screen: the question and its texts, and below them the change."""

from collections.abc import Callable, Iterable, Sequence
from typing import Protocol, TypeVar

from rich.console import RenderableType
from rich.text import Text
from textual.containers import Vertical
from textual.widget import Widget

from memtriage.ui.screens.decision_page import DecisionPage
from memtriage.ui.screens.menu import Choice
from memtriage.ui.widgets.bar import Bar
from memtriage.ui.widgets.pager import Pager

T = TypeVar("T")
_QUESTION_SHARE = 0.4  # of the rows, if the question and the change do not both fit


class ReaderStatus(Protocol):
    status: Text
    on_status: Callable[[], None] | None


class _Panes(Vertical):
    """The change gets the rows that it needs, and the question the rest, but at least its share."""

    def __init__(self, question: Pager, change: Pager) -> None:
        super().__init__(question, change)
        self._question, self._change = question, change

    def on_mount(self) -> None:
        for pager in (self._question, self._change):
            self.watch(pager, "virtual_size", self.on_resize, init=False)

    def on_resize(self) -> None:
        rows = self.size.height
        room = max(rows - self._change.virtual_size.height, int(rows * _QUESTION_SHARE))
        self._question.styles.height = max(min(self._question.virtual_size.height, room), 1)


class CardPage(DecisionPage[T]):
    """Each part has its own pane, so that a long text cannot push the change out of sight."""

    def __init__(
        self,
        title: str,
        question: Iterable[RenderableType],
        change: Iterable[RenderableType],
        choices: Sequence[Choice[T]],
        reading: ReaderStatus,
    ) -> None:
        super().__init__(title, change, choices)
        self._pager.id = "change"
        self._question = Pager(question, id="question")
        self._reading = reading
        self._status = Bar(lambda width: reading.status)

    def contents(self) -> Iterable[Widget]:
        yield _Panes(self._question, self._pager)
        yield self._status

    def ready(self) -> None:
        self._reading.on_status = self._show_status
        self._show_status()

    def _show_status(self) -> None:
        """The reader's progress, and the demo's label, are on the main screen behind this one."""
        self._status.display = bool(self._reading.status)
        self._status.refresh()

    def action_step(self, rows: int) -> None:
        for pager in self.query(Pager):
            pager.step(rows)
