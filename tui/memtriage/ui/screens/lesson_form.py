"""The form for a new lesson. Similar entries and advice appear beside it while one types."""

import asyncio
from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import Any, ClassVar

from textual.binding import BindingType
from textual.containers import Horizontal
from textual.widget import Widget

from memtriage.intents import AddLesson
from memtriage.judge import verdicts
from memtriage.markdown.plain import clip, first_line
from memtriage.memory.entry import Entry
from memtriage.memory.lesson import Wording
from memtriage.memory.lesson_text import lesson_body, objection
from memtriage.memory.model import Memory
from memtriage.ui.render.parts import Parts, indented
from memtriage.ui.runtime.unsaved import Typed
from memtriage.ui.screens.dialog import on_keys
from memtriage.ui.screens.form import Field, Form, Values
from memtriage.ui.styling.text import styled
from memtriage.ui.widgets.pager import Pager

_TYPING_PAUSE = 0.04
_MIN_SIMILARITY = 0.15  # Unrelated lessons reach lower scores by their everyday words alone.
_AGAIN_KEYS = ("ctrl+r", "f2", "f3")
_FIELDS = (
    ("rule", "Rule", "One line: what to do, and when"),
    ("why", "Why", "What went wrong"),
    ("symptom", "Symptom", "How to recognise it next time"),
    ("check", "Check or alternative", "How to check it, or what to do instead"),
    ("source", "Source (optional; Tab leads here)", "A file, a commit or a page"),
)


class LessonForm(Form):
    BINDINGS: ClassVar[list[BindingType]] = [
        *(on_keys(key, f"again({number})") for number, key in enumerate(_AGAIN_KEYS)),
        on_keys("ctrl+l", "from_conversation"),
    ]

    def __init__(self, memory: Memory, values: Values, problem: str = "") -> None:
        fields = [
            Field(name, label, values.get(name, ""), example=hint, has_lines=True)
            for name, label, hint in _FIELDS
        ]
        super().__init__("Save a lesson", fields, classes="large split")
        self.happened_again: Entry | None = None  # set if the user chose that instead
        self.wants_conversation = False  # likewise
        self._memory = memory
        self._problem = problem
        self._similar: list[Entry] = []
        self._pager = Pager(id="side-pane")

    @property
    def lesson(self) -> AddLesson:
        values: dict[str, Any] = self.values
        return AddLesson(**values)

    @property
    def is_untouched(self) -> bool:
        return not any(self.values.values())

    def typed(self) -> Typed | None:
        typed = super().typed()
        return replace(typed, lesson=self.values) if typed else None

    def contents(self) -> Iterable[Widget]:
        yield Horizontal(self.field_list(), self._pager)

    def ready(self) -> None:
        super().ready()
        self.on_text_area_changed()

    def hints(self) -> list[tuple[str, str]]:
        hints = super().hints()
        if self.warning:
            return hints
        hints.insert(-1, ("ctrl+l", "from the conversation"))
        if self._similar:
            hints.insert(2, ("ctrl+r", "it happened again"))
        return hints

    def take_paste(self, text: str) -> None:
        wording, here = Wording(text), (self.focused_field or self.fields[0]).name
        parts = {name: words for name, words in asdict(wording.lesson).items() if words}
        if set(parts) == {here}:
            super().take_paste(parts[here])
            return
        # Further down a lesson must begin with a label, for an error may have a "cause:" too.
        if not parts or (here != "rule" and (len(parts) == 1 or wording.part("lead"))):
            super().take_paste(text)
            return
        for field in self.fields:
            if field.name in parts:
                joined = f"{self.values[field.name]} {parts[field.name]}".strip()
                self.inputs[field.name].value = field.shown(joined)
        self.set_focus(self.inputs["check"])

    def action_next(self) -> None:
        if self.focused is self.inputs["check"]:
            self.action_save()
        else:
            super().action_next()

    def objection(self) -> str | None:
        return objection(self.lesson.parts)

    def action_again(self, number: int) -> None:
        if number >= len(self._similar):
            return
        if self.lesson.rule and (refused := self.objection()):
            self.warn(refused)
        else:
            self.happened_again = self._similar[number]
            self.finish(self.values)

    def action_from_conversation(self) -> None:
        self.wants_conversation = True
        self.base_app.after_typing(lambda: self.finish(self.values))

    def on_text_area_changed(self) -> None:
        self.run_worker(self._update_side_pane, exclusive=True)  # type: ignore[arg-type]

    async def _update_side_pane(self) -> None:
        await asyncio.sleep(_TYPING_PAUSE)
        lesson = self.lesson
        found = await asyncio.to_thread(
            verdicts.similar_to_text, self._memory, lesson_body(lesson.parts), len(_AGAIN_KEYS)
        )
        self._similar = [each.detail for each in found if each.confidence >= _MIN_SIMILARITY]
        self._pager.show(self._side_pane_parts(lesson))
        self.update_hints()

    def _side_pane_parts(self, lesson: AddLesson) -> Parts:
        refused = objection(lesson.parts) if lesson.rule else None
        for sentence in filter(None, (self._problem, refused)):
            yield styled(("✖ ", "error"), sentence, "\n")
        for fault in verdicts.advice(lesson.parts) if lesson.rule and not refused else ():
            yield styled(("▲ ", "warning"), fault.reason, "\n")
        if self._similar:
            yield styled(("Is it one of these again?", "heading"))
        for key, entry in zip(_AGAIN_KEYS, self._similar, strict=False):
            yield styled((f"{key} ", "key"), (entry.title, "bold"))
            yield indented((clip(entry.description or first_line(entry.body), 160), "muted"))
        if self.is_untouched:
            yield styled(("Type, or paste text with labels such as “Why:” or “이유:”.", "muted"))
            yield styled(("ctrl+l ", "key"), ("starts from your latest conversation.", "muted"))
