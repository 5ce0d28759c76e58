"""A dialog that picks one of several things, each with a key of its own."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from rich.console import Group, RenderableType
from rich.text import Text
from textual.binding import BindingType
from textual.widget import Widget
from textual.widgets import Static

from memtriage.ui.screens.dialog import SCROLLING, SHOW_KEYS, Dialog, on_keys
from memtriage.ui.styling.text import styled
from memtriage.ui.widgets.pager import Pager
from memtriage.ui.widgets.rows import Rows

T = TypeVar("T")
Chosen = TypeVar("Chosen", covariant=True)
_DIGITS = "1234567890"


@dataclass(frozen=True)
class Choice(Generic[Chosen]):
    label: str
    value: Chosen
    remark: str = ""
    key: str = ""  # by default its number


class Menu(Dialog[T]):
    BINDINGS: ClassVar[list[BindingType]] = [*SCROLLING, SHOW_KEYS, on_keys("enter", "take")]

    def __init__(
        self,
        title: str,
        choices: Sequence[Choice[T]],
        intro: Iterable[RenderableType] = (),
        start: int = 0,
        classes: str = "",
    ) -> None:
        super().__init__(title, classes=classes)
        self._choices = choices
        self._keys = [c.key or _DIGITS[row : row + 1] for row, c in enumerate(choices)]
        self._intro = list(intro)
        self._rows = Rows(self._draw, id="choices")
        self._start = start
        for row, key in enumerate(self._keys):
            if key:
                self._bindings.bind(key, f"take({row})", show=False, priority=True)

    def contents(self) -> Iterable[Widget]:
        if self._intro:
            yield Static(Group(*self._intro), id="intro")
        yield self._rows

    def ready(self) -> None:
        self._rows.styles.height = len(self._choices)
        self._rows.show(range(len(self._choices)), self._start)

    def offer(self, choices: Sequence[Choice[T]]) -> None:
        """Show the choices anew. More may have been added at the end."""
        self._choices = choices
        self._keys += [""] * (len(choices) - len(self._keys))
        if self.is_mounted:
            self._start = self._rows.cursor
            self.ready()

    def hints(self) -> list[tuple[str, str]]:
        return [("enter", "choose"), ("↑↓", "move"), ("esc", "cancel")]

    def _draw(self, row: int) -> tuple[Text, Text]:
        choice = self._choices[row]
        return styled((f"{self._keys[row]:1} ", "key"), choice.label), styled(
            (choice.remark, "muted")
        )

    def action_step(self, rows: int) -> None:
        self._rows.step(rows)

    def action_page(self, direction: int) -> None:
        if self.query(Pager):
            super().action_page(direction)
        else:
            self._rows.step(direction * self._rows.size.height)

    def action_take(self, row: int | None = None) -> None:
        self.finish(self._choices[self._rows.cursor if row is None else row].value)

    def on_rows_clicked(self) -> None:
        self.action_take()
