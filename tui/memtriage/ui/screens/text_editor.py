"""Let the user edit the text that a change proposes."""

from collections.abc import Iterable
from dataclasses import replace
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.widget import Widget
from textual.widgets import TextArea

from memtriage.app.editor import chosen_editor, working_copy
from memtriage.base.errors import Refusal
from memtriage.files.document import read_document
from memtriage.ui.runtime.base_app import BaseApp
from memtriage.ui.runtime.external_editor import open_in_editor
from memtriage.ui.runtime.unsaved import Typed
from memtriage.ui.screens.dialog import Dialog, on_keys
from memtriage.ui.widgets.text_field import WrappingTextArea


async def edit_text(app: BaseApp, title: str, text: str) -> str:
    """Edit in $EDITOR or, if there is none, in a text area."""
    if chosen_editor():
        with working_copy(app.workspace.cache.made(), "result.md", text) as copy:
            if failure := open_in_editor(app, copy):
                app.tell(failure, problem=True)
            # The copy is read after a failure too, since its diff is shown before any write.
            return read_document(copy).text
    if app.workspace.memory.secrets.found_in(text):
        raise Refusal("This text holds a secret, which the app does not show. Set $EDITOR.")
    edited = await app.push_screen_wait(TextEditor(title, text))
    return text if edited is None else edited


class _OrderedTextArea(WrappingTextArea):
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
        self.base_app.read_form = lambda: Typed(self.area.text)

    def hints(self) -> list[tuple[str, str]]:
        return [("ctrl+s", "show the diff"), ("ctrl+z", "undo"), ("esc", "back, keeping the edit")]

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
