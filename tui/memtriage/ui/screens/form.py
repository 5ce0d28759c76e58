"""A dialog with one-line fields."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from rich.console import Group, RenderableType
from textual import events
from textual.binding import BindingType
from textual.containers import VerticalScroll
from textual.widget import Widget
from textual.widgets import Input, Static

from memtriage.text.plain import visible
from memtriage.ui.ink import ink
from memtriage.ui.screens.dialog import Dialog, on_keys

Values = dict[str, str]


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    value: str = ""
    required: bool = False
    example: str = ""


class Form(Dialog[Values]):
    """Enter goes to the next field and, from the last, ends with the values."""

    BINDINGS: ClassVar[list[BindingType]] = [
        on_keys("tab,down", "turn(1)"),
        on_keys("shift+tab,up", "turn(-1)"),
        on_keys("enter", "next"),
        on_keys("ctrl+s", "save"),
    ]

    def __init__(
        self,
        title: str,
        fields: Sequence[Field],
        intro: Iterable[RenderableType] = (),
        *,
        classes: str = "",
    ) -> None:
        super().__init__(title, classes=classes)
        self.fields = fields
        self.inputs = {
            field.name: Input(
                visible(field.value),
                field.example,
                id=field.name,
                compact=True,
                select_on_focus=False,
            )
            for field in fields
        }
        for each in self.inputs.values():
            each.cursor_blink = False
        self.labels = {f.name: Static(ink((f.label, "muted")), classes="label") for f in fields}
        self.warning = ""
        self._intro = list(intro)
        self._warned_of: Values | None = None

    @property
    def values(self) -> Values:
        return {name: field.value.strip() for name, field in self.inputs.items()}

    @property
    def shown_inputs(self) -> list[Input]:
        return [field for field in self.inputs.values() if field.display]

    @property
    def is_untouched(self) -> bool:
        return self.values == {field.name: field.value.strip() for field in self.fields}

    def contents(self) -> Iterable[Widget]:
        if self._intro:
            yield Static(Group(*self._intro), id="intro")
        yield self.field_list()

    def field_list(self) -> Widget:
        labelled = [w for name in self.inputs for w in (self.labels[name], self.inputs[name])]
        return VerticalScroll(*labelled, id="fields", can_focus=False)

    def ready(self) -> None:
        self.set_focus(next(iter(self.inputs.values())))

    def hints(self) -> list[tuple[str, str]]:
        if self.warning:
            return [("!", self.warning)]
        if len(self.inputs) == 1:
            return [("enter", "save"), ("esc", "cancel")]
        return [("enter", "next"), ("ctrl+s", "save"), ("↑↓", "field"), ("esc", "cancel")]

    def warn(self, sentence: str) -> None:
        self.warning = sentence
        self.query_one("#hints").refresh()

    def takes_text(self, event: events.Key | events.Paste) -> bool:
        if isinstance(event, events.Paste):
            self.keyboard.after_typing(partial(self.take_paste, event.text))
        return isinstance(event, events.Paste)

    def take_paste(self, text: str) -> None:
        """A field would keep only the first line."""
        if isinstance(self.focused, Input):
            self.focused.insert_text_at_cursor(" ".join(visible(text.replace("\r", "\n")).split()))

    def on_input_changed(self) -> None:
        self.warn("")

    def _position(self) -> int:
        return next((n for n, field in enumerate(self.shown_inputs) if field is self.focused), 0)

    def action_turn(self, direction: int) -> None:
        inputs = self.shown_inputs
        self.set_focus(inputs[(self._position() + direction) % len(inputs)])

    def action_next(self) -> None:
        if self._position() + 1 < len(self.shown_inputs):
            self.action_turn(1)
        else:
            self.action_save()

    def action_save(self) -> None:
        self.keyboard.after_typing(self.save)

    def objection(self) -> str | None:
        """Why these values cannot be saved."""
        for field in self.fields:
            if field.required and not self.values[field.name]:
                self.set_focus(self.inputs[field.name])
                return f"“{field.label}” is needed."
        return None

    def save(self) -> None:
        if objection := self.objection():
            self.warn(objection)
        else:
            self.finish(self.values)

    def action_leave(self) -> None:
        self.keyboard.after_typing(self._leave)

    def _leave(self) -> None:
        if self.is_untouched or self._warned_of == self.values:
            self.finish(None)
        else:
            self._warned_of = self.values
            self.warn("Escape again throws away what you typed.")
