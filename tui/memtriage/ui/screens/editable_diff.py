"""The diff of a change whose proposed text the user may edit."""

from collections.abc import Iterable
from typing import ClassVar, Literal

from rich.console import RenderableType
from textual.binding import BindingType

from memtriage.ui.screens.dialog import SCROLLING, PageDialog, on_keys


class EditableDiff(PageDialog[Literal["apply", "edit"]]):
    BINDINGS: ClassVar[list[BindingType]] = [
        *SCROLLING,
        on_keys("enter", "choose('apply')"),
        on_keys("e", "choose('edit')"),
        on_keys("n,q", "leave"),
    ]

    def __init__(self, title: str, parts: Iterable[RenderableType], *, can_apply: bool) -> None:
        super().__init__(title, parts)
        self._can_apply = can_apply

    def hints(self) -> list[tuple[str, str]]:
        hints = [("e", "edit the result"), ("↑↓", "scroll"), ("esc", "cancel")]
        return [("enter", "apply"), *hints] if self._can_apply else hints

    def action_choose(self, choice: Literal["apply", "edit"]) -> None:
        if choice == "edit" or self._can_apply:
            self.finish(choice)
