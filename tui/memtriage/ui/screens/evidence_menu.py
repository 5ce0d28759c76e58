"""One decision: the evidence above, and what can be done below, one key each."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, TypeVar

from rich.console import RenderableType
from textual.binding import BindingType
from textual.widget import Widget

from memtriage.ui.screens.dialog import on_keys
from memtriage.ui.screens.menu import Choice, Menu
from memtriage.ui.widgets.pager import Pager

T = TypeVar("T")


class EvidenceMenu(Menu[T]):
    BINDINGS: ClassVar[list[BindingType]] = [
        on_keys("J,shift+down,space", "page(1)"),
        on_keys("K,shift+up", "page(-1)"),
    ]

    def __init__(
        self,
        title: str,
        parts: Iterable[RenderableType],
        choices: Sequence[Choice[T]],
        start: int = 0,
    ) -> None:
        super().__init__(title, choices, start=start, classes="large")
        self._parts = parts

    def contents(self) -> Iterable[Widget]:
        yield Pager(self._parts)
        yield from super().contents()

    def hints(self) -> list[tuple[str, str]]:
        return [("enter", "choose"), ("↑↓", "move"), ("J K", "scroll"), ("esc", "leave")]
