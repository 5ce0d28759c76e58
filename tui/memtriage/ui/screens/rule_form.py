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
from memtriage.guards.rule import MATCHES_BY, Response, Rule, RuleKind
from memtriage.guards.trial import Verdict, call_for, verdicts
from memtriage.guards.typed_example import typed_example
from memtriage.judge.guard_draft import revised
from memtriage.ui.render.parts import Parts
from memtriage.ui.screens.dialog import on_keys
from memtriage.ui.screens.form import Field, Form
from memtriage.ui.styling.text import styled
from memtriage.ui.widgets.pager import Pager

_LISTS = ("commands", "flags", "paths")
_TYPING_PAUSE = 0.05


class RuleForm(Form):
    """After it closes, `rule` holds the edited rule."""

    BINDINGS: ClassVar[list[BindingType]] = [
        on_keys("ctrl+t", "next_kind"),
        on_keys("ctrl+r", "next_response"),
        on_keys("ctrl+g", "toggle_regex"),
        on_keys("ctrl+n", "pin(True)"),
        on_keys("ctrl+y", "pin(False)"),
        on_keys("ctrl+o", "drop_failing"),
    ]

    def __init__(self, title: str, rule: Rule, root: Path, note: str = "") -> None:
        fields = [
            Field("trial", "Try it on", example="a command, or  path: text"),
            Field(
                "commands",
                "Commands, with commas between",
                ", ".join(rule.commands),
                example="git push",
            ),
            Field("flags", "Flags, with commas between", ", ".join(rule.flags), example="--force"),
            Field(
                "paths", "Paths, with commas between", ", ".join(rule.paths), example="src/**/*.ts"
            ),
            Field("text", "Text", rule.text),
            Field("instead", "Instead", rule.instead),
            Field("statement", "The rule, as the model is told it", rule.statement, required=True),
            Field("reason", "Why", rule.reason),
        ]
        super().__init__(title, fields, classes="large split")
        self._base = self._opened = rule
        self._root = root
        self._note = note
        self._pager = Pager(id="side-pane")
        self._failing: list[Any] = []

    @property
    def rule(self) -> Rule:
        values = self.values
        changes: dict[str, Any] = {
            key: values[key] for key in ("text", "instead", "statement", "reason")
        }
        changes |= {key: _split(values[key]) for key in _LISTS}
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
        keys = [
            ("^s", "save"),
            ("^t", "kind"),
            ("^r", "response"),
            ("^n", "must block"),
            ("^y", "must allow"),
        ]
        if self.inputs["text"].display:
            keys.append(("^g", "regex"))
        return super().hints() if self.warning else [*keys, ("esc", "cancel")]

    def _show_fields(self) -> None:
        used = {name.rstrip("?") for name in MATCHES_BY[self._base.kind]}
        for name in (*_LISTS, "text"):
            self.inputs[name].display = self.labels[name].display = name in used

    def on_input_changed(self) -> None:
        self._try_soon()

    def _try_soon(self) -> None:
        self.run_worker(self._try_examples, exclusive=True)  # type: ignore[arg-type]

    async def _try_examples(self) -> None:
        await asyncio.sleep(_TYPING_PAUSE)
        rule, typed = self.rule, self.values["trial"]
        examples = [*rule.examples, *([typed_example(rule, typed, True)] if typed else [])]
        try:
            if problem := rule.problem():
                raise Refusal(problem)
            calls = [call_for(example, self._root) for example in examples]
            judged = await asyncio.to_thread(verdicts, [rule], calls, self._root)
        except Refusal as refusal:
            self._pager.show([*self._heading(rule), styled((str(refusal), "warning"))])
        else:
            self._pager.show([*self._heading(rule), *self._verdicts(rule, judged)])

    def _heading(self, rule: Rule) -> Parts:
        if self._note:
            yield styled((self._note + "\n", "warning"))
        is_regex = ", text is a regex" if rule.is_regex else ""
        yield styled(("Kind ", "muted"), (rule.kind + is_regex, "bold"))
        yield styled(("Response ", "muted"), (rule.response, "bold"), "\n")

    def _verdicts(self, rule: Rule, judged: list[Verdict | None]) -> Parts:
        if len(judged) > len(rule.examples):
            verdict = judged.pop()
            yield styled(
                (f"✖ {verdict.response}", "error") if verdict else ("✓ let through", "success")
            )
            yield styled((verdict.message + "\n" if verdict else "", "muted"))
        pairs = list(zip(rule.examples, judged, strict=True))
        self._failing = [example for example, verdict in pairs if example.blocks != bool(verdict)]
        for example in rule.examples:
            mark = ("FAILS ", "error") if example in self._failing else ("✓ ", "success")
            yield styled(mark, ("blocks " if example.blocks else "allows ", "muted"), str(example))
        if self._failing:
            yield styled(("\n^o", "key"), (" drops the failing examples", "muted"))

    def _change_rule(self, **changes: Any) -> None:
        self._base = replace(self.rule, **changes)
        self._show_fields()
        self._try_soon()
        self.warn("")

    def action_next_kind(self) -> None:
        self._change_rule(
            kind=_next_member(list(RuleKind), self._base.kind), examples=(), commands=(), paths=()
        )
        self.set_focus(self.shown_inputs[1])

    def action_next_response(self) -> None:
        self._change_rule(response=_next_member(list(Response), self._base.response))

    def action_toggle_regex(self) -> None:
        self._base = revised(self.rule, is_regex=not self._base.is_regex)
        self._try_soon()

    def action_pin(self, blocks: bool) -> None:
        def pin() -> None:
            if typed := self.values["trial"]:
                added = typed_example(self.rule, typed, blocks)
                kept = [each for each in self.rule.examples if str(each) != str(added)]
                self._change_rule(examples=(*kept, added))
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
