"""The diff of a change whose text can be edited, and a text area for when there is no editor."""

from collections.abc import Iterable
from dataclasses import replace
from typing import ClassVar, Literal

from rich.console import RenderableType
from textual import events
from textual.binding import Binding, BindingType
from textual.widget import Widget
from textual.widgets import TextArea

from memtriage.ui.runtime.unsaved import Typed
from memtriage.ui.screens.dialog import SCROLLING, Dialog, on_keys
from memtriage.ui.widgets.pager import Pager


class EditableDiff(Dialog[Literal["apply", "edit"]]):
    BINDINGS: ClassVar[list[BindingType]] = [
        *SCROLLING,
        on_keys("enter,y", "choose('apply')"),
        on_keys("e", "choose('edit')"),
        on_keys("n,q", "leave"),
    ]

    def __init__(self, title: str, parts: Iterable[RenderableType], *, can_apply: bool) -> None:
        super().__init__(title, classes="large")
        self._parts = parts
        self._can_apply = can_apply

    def contents(self) -> Iterable[Widget]:
        yield Pager(self._parts)

    def hints(self) -> list[tuple[str, str]]:
        hints = [("e", "edit the result"), ("↑↓", "scroll"), ("esc", "cancel")]
        return [("enter", "apply"), *hints] if self._can_apply else hints

    def action_choose(self, choice: Literal["apply", "edit"]) -> None:
        if choice == "edit" or self._can_apply:
            self.finish(choice)


class _OrderedTextArea(TextArea):
    """Its keys act at once, as typed text does, so that fast typing stays in order."""

    BINDINGS: ClassVar[list[BindingType]] = [
        replace(binding, priority=True) for binding in Binding.make_bindings(TextArea.BINDINGS)
    ]


class TextEditor(Dialog[str]):
    """Leaving keeps the text too: nothing is written before its diff is accepted."""

    BINDINGS: ClassVar[list[BindingType]] = [on_keys("ctrl+s", "leave")]

    def __init__(self, title: str, text: str) -> None:
        super().__init__(title, classes="large")
        self.area = _OrderedTextArea(text, compact=True)
        self.area.cursor_blink = False

    def contents(self) -> Iterable[Widget]:
        yield self.area

    def ready(self) -> None:
        self.set_focus(self.area)
        self.keyboard.read_form = lambda: Typed(self.area.text)

    def hints(self) -> list[tuple[str, str]]:
        return [("ctrl+s", "show the diff"), ("ctrl+z", "undo")]

    def takes_text(self, event: events.Key | events.Paste) -> bool:
        if isinstance(event, events.Paste):
            text = event.text
        elif event.key == "enter":
            text = "\n"
        elif event.is_printable and event.character:
            text = event.character
        else:
            return False
        self.area.replace(text, *self.area.selection, maintain_selection_offset=False)
        return True

    def action_leave(self) -> None:
        self.finish(self.area.text)
