"""The runner's rule, with what only memtriage needs: examples, a description and checks."""

import re
from dataclasses import asdict, dataclass, field
from typing import Any

from memtriage.base.errors import Refusal
from memtriage.guards.runner.errors import Problem
from memtriage.guards.runner.rule import (
    MATCHES_BY,
    BaseRule,
    Response,
    RuleKind,
    fields_in,
    text_in,
    texts_in,
)
from memtriage.secrets import find_secrets

__all__ = ["MATCHES_BY", "Example", "Response", "Rule", "RuleKind"]

_VERBS = {Response.DENY: "Deny", Response.ASK: "Ask before", Response.REMIND: "Remind on"}


@dataclass(frozen=True)
class Example:
    blocks: bool  # whether the rule must fire on it
    text: str  # a command or, with a path, what is written there
    path: str = ""  # from the project's root

    def __str__(self) -> str:
        text = " ⏎ ".join(self.text.splitlines())
        return f"{self.path}: {text}".rstrip(": ") if self.path else text


# The runner avoids importing `dataclasses`, so its class becomes a dataclass here.
dataclass(frozen=True)(BaseRule)


@dataclass(frozen=True)
class Rule(BaseRule):
    examples: tuple[Example, ...] = ()
    # In the scope `all`: a key for each store that has installed it.
    installed_by: tuple[str, ...] = field(default=(), compare=False)

    @property
    def installers(self) -> set[str]:
        """A rule that names no store was installed by one whose key is unknown."""
        return set(self.installed_by or [""])

    def describe(self) -> str:
        plain = _whole_word(self.text) if self.is_regex else self.text
        if self.is_regex and not plain and self.statement:
            what = "edits that break" if self.paths else "commands that break"
            return f"{_VERBS[self.response]} {what} “{self.statement}”"
        commands, flags, paths = (" or ".join(w) for w in (self.commands, self.flags, self.paths))
        text = f"the pattern “{self.text}”" if self.is_regex and not plain else f"“{plain}”"
        what = {
            RuleKind.FORBID_FLAG: f"{commands} with {flags}",
            RuleKind.REQUIRE_FLAG: f"{commands} without {flags}",
            RuleKind.FORBID_COMMAND_TEXT: f"{text} in {commands or 'a command'}",
            RuleKind.PROTECT_PATH: f"changes to {paths}",
            RuleKind.FORBID_TEXT: f"{text} in {paths}",
            RuleKind.REQUIRE_TEXT: f"{paths} without {text}",
            RuleKind.APPEND_ONLY: f"changes other than appending to {paths}",
            RuleKind.OWN_TASK: f"changes to another task's folder in {paths}",
        }.get(self.kind, commands)
        return f"{_VERBS[self.response]} {what}"

    @property
    def target(self) -> tuple[object, ...]:
        """Equal for two rules that stop the same calls, however they are worded."""
        kind = RuleKind.FORBID_COMMAND if self.kind is RuleKind.USE_INSTEAD else self.kind
        return kind, *map(frozenset, (self.commands, self.flags, self.paths)), self.text

    def problem(self) -> str | None:
        """Why it cannot be installed as it is."""
        for name in MATCHES_BY[self.kind]:
            if not name.endswith("?") and not getattr(self, name):
                return f"A {self.kind} rule needs its {name}."
        said = [self.text, self.statement, self.reason, self.instead, *map(str, self.examples)]
        if any(map(find_secrets, [*said, *self.commands, *self.flags, *self.paths])):
            return "The rule holds a secret, and would be stored with it."
        try:
            re.compile(self.text if self.is_regex else "")
        except (re.error, OverflowError, RecursionError) as error:
            return f"Its text is not a regular expression: {error}."
        return None

    def example(self, typed: str, blocks: bool) -> Example:
        """What a person types: a command or, for a rule about files, `path: text`."""
        located = re.fullmatch(r"([^\s:=]*[./][^\s:=]*)(?::\s?(.*))?", typed, re.DOTALL)
        if self.paths and located and (located[2] is not None or not self.text):
            return Example(blocks, located[2] or "", located[1])
        if self.paths and self.text:  # Text alone is tried in a file that the rule covers.
            return Example(
                blocks, typed, next((e.path for e in self.examples if e.blocks), self.paths[0])
            )
        return Example(blocks, typed)

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value}

    @classmethod
    def from_json(cls, data: Any) -> "Rule":
        """Refuses what is not a rule, as a file may have been edited or cloned."""
        try:
            fields = fields_in(data)
            fields["id"] = data["id"]  # The runner does without one, but memtriage cannot.
            examples = tuple(
                Example(bool(each["blocks"]), text_in(each, "text"), text_in(each, "path"))
                for each in data.get("examples", [])
            )
            return cls(**fields, examples=examples, installed_by=texts_in(data, "installed_by"))
        except KeyError as error:
            raise Refusal(f"A guard's rule lacks {error}.") from None
        except (Problem, TypeError) as error:
            raise Refusal(f"A guard's rule is damaged: {error}.") from None


def _whole_word(pattern: str) -> str:
    """The plain text of a pattern that only adds word boundaries to it."""
    inner = pattern.removeprefix(r"\b").removesuffix(r"\b")
    text = inner.replace("\\", "")
    escaped = "".join("\\" + char if char in "()[]{}?*+-|^$.&~# " else char for char in text)
    return text if escaped == inner != pattern else ""
