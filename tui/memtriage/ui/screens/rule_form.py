"""Edit a guard's rule, and try it on a command or on some file text."""

import asyncio
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

from textual.binding import BindingType
from textual.containers import Horizontal
from textual.widget import Widget

from memtriage.base.errors import Refusal
from memtriage.guards.rule import (
    CONDITIONS,
    MATCHES_BY,
    Example,
    Response,
    Rule,
    RuleKind,
    fields_of,
)
from memtriage.guards.trial import Verdict, call_for, verdicts
from memtriage.guards.typed_example import example_form, typed_example, with_examples
from memtriage.judge.guard_draft import of_kind, revised
from memtriage.ui.render.guard_preview import expectation
from memtriage.ui.render.parts import Parts
from memtriage.ui.screens.dialog import on_keys
from memtriage.ui.screens.form import Field, Form
from memtriage.ui.styling.text import styled
from memtriage.ui.widgets.pager import Pager

# The label and the example of each field that holds a list.
_LISTS = {
    "commands": ("Commands, with commas between", "git push"),
    "flags": ("Flags, with commas between", "--force"),
    "paths": ("Paths, with commas between", "src/**/*.ts"),
    "branches": ("Only on these branches", "main, release/*"),
    "unless": ("Unless one of these is there", "--dry-run"),
    "except_paths": ("Except in these paths", "tests/**"),
    "tools": ("Only for these tools", "NotebookEdit, mcp__db__*"),
    "fields": ("Only in these fields of the tool", "query"),
    "after": ("Unless this passed since the last edit", "make test"),
}
_MATCHING = (*_LISTS, "text")
_KINDS_WITH_ONE_RESPONSE = (RuleKind.BEFORE_STOP, RuleKind.ON_SYMPTOM)
_TYPING_PAUSE = 0.05


class RuleForm(Form):
    """After it closes, `rule` holds the edited rule."""

    BINDINGS: ClassVar[list[BindingType]] = [
        on_keys("ctrl+t", "next_kind"),
        on_keys("ctrl+r", "next_response"),
        on_keys("ctrl+g", "toggle_regex"),
        on_keys("ctrl+l", "toggle_conditions"),
        on_keys("ctrl+f", "toggle_whole_file"),
        on_keys("ctrl+n", "pin(True)"),
        on_keys("ctrl+y", "pin(False)"),
        on_keys("ctrl+o", "drop_failing"),
    ]

    def __init__(self, title: str, rule: Rule, root: Path, note: str = "") -> None:
        lists = {
            name: Field(name, label, ", ".join(getattr(rule, name)), example=example)
            for name, (label, example) in _LISTS.items()
        }
        fields = [
            Field("trial", "Try it on", example=example_form(rule)),
            *(field for name, field in lists.items() if name not in CONDITIONS),
            Field("text", "Text", rule.text),
            *(lists[name] for name in CONDITIONS),
            Field("instead", "Instead", rule.instead),
            Field("statement", "The rule, as the model is told it", rule.statement, required=True),
            Field("reason", "Why", rule.reason),
        ]
        super().__init__(title, fields, classes="large split")
        self._base = self._opened = rule
        self._root = root
        self._note = note
        self._pager = Pager(id="side-pane")
        self._failing: list[Example] = []
        self._is_unfolded = False
        # For each kind that was left: its rule, and what stood in the fields that match.
        self._left: dict[RuleKind, tuple[Rule, dict[str, str]]] = {}

    @property
    def rule(self) -> Rule:
        values = self.values
        changes: dict[str, Any] = {}
        for field in self.fields[1:]:
            typed = values[field.name]
            if typed == field.meant(field.shown(field.value)):
                # Reading it back would split a value that has a comma, or trim its spaces.
                changes[field.name] = getattr(self._opened, field.name)
            else:
                changes[field.name] = _split(typed) if field.name in _LISTS else typed
        return revised(self._base, **changes)

    @property
    def is_untouched(self) -> bool:
        return self.rule == self._opened

    def contents(self) -> Iterable[Widget]:
        yield Horizontal(self.field_list(), self._pager)

    def ready(self) -> None:
        self._show_fields()
        self.set_focus(self.shown_inputs[1 if self._base.problem() else 0])
        self._try_soon()

    def hints(self) -> list[tuple[str, str]]:
        keys = [("^s", "save"), ("^l", "conditions"), ("^n", "must block"), ("^y", "must allow")]
        return super().hints() if self.warning else [*keys, ("esc", "cancel")]

    def _show_fields(self) -> None:
        """A condition is shown while it is unfolded or filled in."""
        values = self.values
        used = {name.rstrip("?") for name in MATCHES_BY[self._base.kind]}
        used |= {name for name in CONDITIONS if self._is_unfolded or values[name]}
        for name in _MATCHING:
            self.inputs[name].display = self.labels[name].display = name in used

    def on_text_area_changed(self) -> None:
        self._try_soon()

    def _try_soon(self) -> None:
        self.run_worker(self._try_examples, exclusive=True)  # type: ignore[arg-type]

    async def _try_examples(self) -> None:
        await asyncio.sleep(_TYPING_PAUSE)
        rule, typed = self.rule, self.values["trial"]
        self.inputs["trial"].placeholder = example_form(rule)
        try:
            if problem := rule.problem():
                raise Refusal(problem)
            examples = [*rule.examples, *([typed_example(rule, typed, True)] if typed else [])]
            calls = [call_for(example, self._root) for example in examples]
            judged = await asyncio.to_thread(verdicts, [rule], calls, self._root)
        except Refusal as refusal:
            self._pager.show([*self._heading(rule), styled((str(refusal), "warning"))])
        else:
            self._pager.show([*self._heading(rule), *self._verdicts(rule, judged)])

    def _heading(self, rule: Rule) -> Parts:
        if self._note:
            yield styled((self._note + "\n", "warning"))
        yield styled((rule.describe(), "heading"))
        settings = [("^t", str(rule.kind))]
        if rule.kind not in _KINDS_WITH_ONE_RESPONSE:
            settings.append(("^r", str(rule.response)))
        if "text" in fields_of(rule.kind):
            settings.append(("^g", "regex" if self._base.is_regex else "plain text"))
        if "whole_file" in fields_of(rule.kind):
            settings.append(("^f", "whole file" if rule.whole_file else "new lines"))
        pieces = [each for key, now in settings for each in ((key, "key"), (f" {now}  ", "muted"))]
        yield styled(*pieces, "\n")

    def _verdicts(self, rule: Rule, judged: list[Verdict | None]) -> Parts:
        if len(judged) > len(rule.examples):
            verdict = judged.pop()
            yield styled(
                (f"✖ {verdict.response}", "error") if verdict else ("✓ let through", "success")
            )
            yield styled((verdict.message + "\n" if verdict else "", "muted"))
        pairs = list(zip(rule.examples, judged, strict=True))
        self._failing = [example for example, verdict in pairs if example.blocks != bool(verdict)]
        # In a low window only the first lines are seen.
        for example in sorted(rule.examples, key=lambda each: each not in self._failing):
            mark = ("FAILS ", "error") if example in self._failing else ("✓ ", "success")
            yield styled(mark, (expectation(rule, example), "muted"), str(example))
        if self._failing:
            yield styled(("\n^o", "key"), (" drops the failing examples", "muted"))

    def _change_rule(self, **changes: Any) -> None:
        self._base = replace(self.rule, **changes)
        self._show_fields()
        self._try_soon()
        self.warn("")

    def action_next_kind(self) -> None:
        rule, kind = self.rule, _next_member(list(RuleKind), self._base.kind)
        self._left[rule.kind] = rule, {name: self.inputs[name].value for name in _MATCHING}
        base, typed = self._left.get(kind, (of_kind(rule, kind), {}))
        for name in _MATCHING:
            self.inputs[name].value = typed.get(name, "")
        self._base = base
        self._change_rule(response=rule.response)
        self.set_focus(self.shown_inputs[1])

    def action_next_response(self) -> None:
        self._change_rule(response=_next_member(list(Response), self._base.response))

    def action_toggle_regex(self) -> None:
        self._base = revised(self.rule, is_regex=not self._base.is_regex)
        self._try_soon()

    def action_toggle_whole_file(self) -> None:
        self._base = revised(self.rule, whole_file=not self._base.whole_file)
        self._try_soon()

    def action_toggle_conditions(self) -> None:
        self._is_unfolded = not self._is_unfolded
        self._show_fields()
        if self._is_unfolded:
            first = self.inputs[CONDITIONS[0]]
            self.set_focus(first)
            self.call_after_refresh(self.labels[CONDITIONS[0]].scroll_visible, False, top=True)
        elif self.focused not in self.shown_inputs:
            self.set_focus(self.shown_inputs[0])

    def action_pin(self, blocks: bool) -> None:
        def pin() -> None:
            if typed := self.values["trial"]:
                try:
                    added = typed_example(self.rule, typed, blocks)
                except Refusal as refusal:
                    self.warn(str(refusal))
                    return
                self._change_rule(examples=with_examples(self.rule, [added]).examples)
                self.inputs["trial"].value = ""

        self.base_app.after_typing(pin)

    def action_drop_failing(self) -> None:
        self._change_rule(
            examples=tuple(each for each in self.rule.examples if each not in self._failing)
        )

    def objection(self) -> str | None:
        return super().objection() or self.rule.problem()


def _split(typed: str) -> tuple[str, ...]:
    """Split at commas, but not at those in a glob's {a,b}."""
    return tuple(filter(None, map(str.strip, re.split(r",(?![^{]*\})", typed))))


def _next_member(members: list[Any], member: Any) -> Any:
    return members[(members.index(member) + 1) % len(members)]
