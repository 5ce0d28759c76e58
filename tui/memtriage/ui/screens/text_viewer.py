"""A dialog that shows text, and perhaps asks for a yes."""

from collections.abc import Iterable
from typing import ClassVar

from rich.console import RenderableType
from textual.binding import BindingType

from memtriage.ui.screens.dialog import SCROLLING, PageDialog, on_keys


class TextViewer(PageDialog[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [
        *SCROLLING,
        on_keys("enter", "accept"),
        on_keys("n,q", "leave"),
    ]

    def __init__(self, title: str, parts: Iterable[RenderableType], accept: str = "") -> None:
        """`accept` says what Enter does."""
        super().__init__(title, parts)
        self._accept = accept

    def hints(self) -> list[tuple[str, str]]:
        if self._accept:
            return [("enter", self._accept), ("↑↓", "scroll"), ("esc", "cancel")]
        return [("↑↓", "scroll"), ("esc", "close")]

    def action_accept(self) -> None:
        self.finish(True)
