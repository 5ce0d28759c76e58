"""A decision that fills the screen: the question and its texts, and below them the change."""

from collections.abc import Callable, Iterable, Sequence
from typing import Protocol, TypeVar

from rich.console import RenderableType
from rich.text import Text
from textual.containers import Vertical
from textual.widget import Widget

from memtriage.ui.screens.decision_page import DecisionPage
from memtriage.ui.screens.menu import Choice
from memtriage.ui.styling.text import key_hints
from memtriage.ui.widgets.bar import Bar
from memtriage.ui.widgets.pager import Pager

T = TypeVar("T")


class ReaderStatus(Protocol):
    status: Text
    on_status: Callable[[], None] | None


class _Question(Pager):
    def on_resize(self) -> None:
        """Take no more rows than the text has, so that the change follows directly."""
        super().on_resize()
        self.styles.max_height = max(self.virtual_size.height, 1)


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
        self._question = _Question(question, id="question")
        self._reading = reading
        self._status = Bar(lambda width: reading.status)

    def contents(self) -> Iterable[Widget]:
        yield Vertical(self._question, self._pager, id="panes-of-card")

    def hint_lines(self) -> Widget:
        rows = Bar(lambda width: self._hint_rows(width)[0]), Bar(lambda w: self._hint_rows(w)[1])
        return Vertical(self._status, *rows, id="hints")

    def _hint_rows(self, width: int) -> tuple[Text, Text]:
        hints = self.hints()
        sizes = range(1, len(hints) + 1)
        fitting = sum(key_hints(hints[:size]).cell_len <= width for size in sizes)
        return key_hints(hints[:fitting]), key_hints(hints[fitting:], width)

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
