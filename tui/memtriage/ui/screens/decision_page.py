"""A page of text, and a line of keys that each end it with an answer."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, TypeVar

from rich.console import RenderableType
from textual.binding import BindingType

from memtriage.ui.screens.dialog import PageDialog, on_keys
from memtriage.ui.screens.menu import Choice

T = TypeVar("T")


class DecisionPage(PageDialog[T]):
    BINDINGS: ClassVar[list[BindingType]] = [
        on_keys("down,j", "step(2)"),
        on_keys("up,k", "step(-2)"),
        on_keys("pagedown,ctrl+d", "page(1)"),
        on_keys("pageup,ctrl+u", "page(-1)"),
    ]

    def __init__(
        self,
        title: str,
        parts: Iterable[RenderableType],
        choices: Sequence[Choice[T]],
        leave: str = "leave",
    ) -> None:
        """A choice without a label has its key explained in the text."""
        super().__init__(title, parts)
        self._choices = choices
        self._leave = leave
        for number, choice in enumerate(choices):
            self._bindings.bind(choice.key, f"take({number})", show=False, priority=True)

    def hints(self) -> list[tuple[str, str]]:
        named = [(c.key.partition(",")[0], c.label) for c in self._choices if c.label]
        return [*named, ("↑↓", "scroll"), ("esc", self._leave)]

    def action_take(self, number: int) -> None:
        self.finish(self._choices[number].value)
