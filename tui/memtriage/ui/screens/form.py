"""A dialog with fields that wrap and grow."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from rich.console import Group, RenderableType
from textual import events
from textual.binding import BindingType
from textual.containers import VerticalScroll
from textual.widget import Widget
from textual.widgets import Static

from memtriage.base.display import visible
from memtriage.ui.runtime.unsaved import Typed
from memtriage.ui.screens.dialog import Dialog, on_keys
from memtriage.ui.styling.text import styled
from memtriage.ui.widgets.text_field import TextField

Values = dict[str, str]


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    value: str = ""
    required: bool = False
    example: str = ""
    has_lines: bool = False

    def shown(self, text: str) -> str:
        return visible(text) if self.has_lines else visible(text).replace("\n", " ")

    def meant(self, shown: str) -> str:
        return (shown if self.has_lines else shown.replace("\n", " ")).strip()


class Form(Dialog[Values]):
    """Enter goes to the next field and, from the last, ends with the values."""

    BINDINGS: ClassVar[list[BindingType]] = [
        on_keys("tab", "turn(1)"),
        on_keys("shift+tab", "turn(-1)"),
        on_keys("down", "move(1)"),
        on_keys("up", "move(-1)"),
        on_keys("enter", "next"),
        on_keys("ctrl+s", "save"),
        on_keys("ctrl+j", "break_line"),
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
            field.name: TextField(field.shown(field.value), field.example, f"field-{field.name}")
            for field in fields
        }
        self.labels = {f.name: Static(styled((f.label, "muted")), classes="label") for f in fields}
        self.warning = ""
        self._intro = list(intro)
        self._warned_of: Values | None = None

    @property
    def values(self) -> Values:
        return {field.name: field.meant(self.inputs[field.name].value) for field in self.fields}

    @property
    def focused_field(self) -> Field | None:
        return next((f for f in self.fields if self.inputs[f.name] is self.focused), None)

    @property
    def shown_inputs(self) -> list[TextField]:
        return [field for field in self.inputs.values() if field.display]

    @property
    def is_untouched(self) -> bool:
        return self.values == {field.name: field.value.strip() for field in self.fields}

    def typed(self) -> Typed | None:
        if self.is_untouched:
            return None
        lines = [f"{field.label}: {self.values[field.name]}\n" for field in self.fields]
        return Typed("".join([f"{self.heading}\n\n", *lines]))

    def on_mount(self) -> None:
        # A form that comes back filled in after a refusal still holds what was typed before.
        earlier = self.base_app.read_form and self.base_app.read_form()
        self.base_app.read_form = lambda: self.typed() or earlier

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
        hints = [("enter", "next"), ("ctrl+s", "save"), ("↑↓", "field"), ("esc", "cancel")]
        if any(field.has_lines for field in self.fields):
            hints.append(("ctrl+j", "new line"))
        return hints

    def warn(self, sentence: str) -> None:
        self.warning = sentence
        self.update_hints()

    def takes_text(self, event: events.Key | events.Paste) -> bool:
        if isinstance(event, events.Paste):
            self.base_app.after_typing(partial(self.take_paste, "\n".join(event.text.splitlines())))
        return isinstance(event, events.Paste)

    def take_paste(self, text: str) -> None:
        """Insert pasted text in place of the selection."""
        self._insert(text.strip())

    def action_break_line(self) -> None:
        self.base_app.after_typing(partial(self._insert, "\n"))

    def _insert(self, text: str) -> None:
        if field := self.focused_field:
            fitted = text if field.has_lines else " ".join(text.split())
            box = self.inputs[field.name]
            box.replace(field.shown(fitted), *box.selection, maintain_selection_offset=False)

    def on_text_area_changed(self) -> None:
        self.warn("")

    def _position(self) -> int:
        return next((n for n, field in enumerate(self.shown_inputs) if field is self.focused), 0)

    def action_turn(self, direction: int) -> None:
        inputs = self.shown_inputs
        self.set_focus(inputs[(self._position() + direction) % len(inputs)])

    def action_move(self, direction: int) -> None:
        """The arrows go through the rows of a field, and then to the next field."""

        def move() -> None:
            if not self.shown_inputs[self._position()].move_by_row(direction):
                self.action_turn(direction)

        self.base_app.after_typing(move)

    def action_next(self) -> None:
        if self._position() + 1 < len(self.shown_inputs):
            self.action_turn(1)
        else:
            self.action_save()

    def action_save(self) -> None:
        self.base_app.after_typing(self.save)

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
        self.base_app.after_typing(self._leave)

    def _leave(self) -> None:
        if self.is_untouched or self._warned_of == self.values:
            self.base_app.read_form = None
            self.finish(None)
        else:
            self._warned_of = self.values
            self.warn("Escape again throws away what you typed.")


def filled_form(screen: object) -> Form | None:
    """The screen, if it is a form in which the user has changed something."""
    return screen if isinstance(screen, Form) and not screen.is_untouched else None
