"""A guard's rule is plain data. The runner reads the JSON form of it."""

import re
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any

from memtriage.base.errors import Refusal
from memtriage.guards.runner import whole_word
from memtriage.secrets import find_secrets


class RuleKind(StrEnum):
    FORBID_COMMAND = "forbid-command"  # commands
    USE_INSTEAD = "use-instead"  # commands, instead
    FORBID_FLAG = "forbid-flag"  # commands, flags
    REQUIRE_FLAG = "require-flag"  # commands, flags
    FORBID_COMMAND_TEXT = "forbid-command-text"  # text, and commands to narrow it
    PROTECT_PATH = "protect-path"  # paths
    FORBID_TEXT = "forbid-text"  # paths, text
    REQUIRE_TEXT = "require-text"  # paths, text
    APPEND_ONLY = "append-only"  # paths
    OWN_TASK = "own-task"  # paths: the folders that hold the tasks


class Response(StrEnum):
    DENY = "deny"
    ASK = "ask"
    REMIND = "remind"


_VERBS = {Response.DENY: "Deny", Response.ASK: "Ask before", Response.REMIND: "Remind on"}


@dataclass(frozen=True)
class Example:
    blocks: bool  # whether the rule must fire on it
    text: str  # a command or, with a path, what is written there
    path: str = ""  # from the project's root

    def __str__(self) -> str:
        text = " ⏎ ".join(self.text.splitlines())
        return f"{self.path}: {text}".rstrip(": ") if self.path else text


@dataclass(frozen=True)
class Rule:
    id: str
    kind: RuleKind
    response: Response = Response.DENY
    commands: tuple[str, ...] = ()  # each a program and its subcommands: "git push"
    flags: tuple[str, ...] = ()  # any one of them counts
    paths: tuple[str, ...] = ()  # globs; a bare file name matches at any depth
    text: str = ""
    is_regex: bool = False  # whether `text` is a regular expression for one line
    statement: str = ""  # these three are what the model is told
    reason: str = ""
    instead: str = ""
    examples: tuple[Example, ...] = ()
    # In the scope `all`: a key for each store that has installed it.
    installed_by: tuple[str, ...] = field(default=(), compare=False)

    @property
    def installers(self) -> set[str]:
        """A rule that names no store was installed by one whose key is unknown."""
        return set(self.installed_by or [""])

    def describe(self) -> str:
        plain = whole_word(self.text) if self.is_regex else self.text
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
            words = {
                key: _text(data.get(key, "")) for key in ("text", "statement", "reason", "instead")
            }
            lists = {
                key: _texts(data.get(key, []))
                for key in ("commands", "flags", "paths", "installed_by")
            }
            fields: dict[str, Any] = {**words, **lists}
            examples = tuple(
                Example(bool(each["blocks"]), _text(each["text"]), _text(each.get("path", "")))
                for each in data.get("examples", [])
            )
            kind, response = RuleKind(data["kind"]), Response(data.get("response", "deny"))
            is_regex = bool(data.get("is_regex"))
            return cls(
                _text(data["id"]), kind, response, is_regex=is_regex, examples=examples, **fields
            )
        except KeyError as error:
            raise Refusal(f"A guard's rule lacks {error}.") from None
        except (AttributeError, TypeError, ValueError) as error:
            raise Refusal(f"A guard's rule is damaged: {error}.") from None


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{value!r} is not text")
    return value


def _texts(values: Any) -> tuple[str, ...]:
    if not isinstance(values, list | tuple):
        raise TypeError(f"{values!r} is not a list")
    return tuple(map(_text, values))


# The fields that say what a rule of each kind matches. A "?" marks one that may be empty.
MATCHES_BY: dict[RuleKind, tuple[str, ...]] = {
    RuleKind.FORBID_COMMAND: ("commands",),
    RuleKind.USE_INSTEAD: ("commands", "instead"),
    RuleKind.FORBID_FLAG: ("commands", "flags"),
    RuleKind.REQUIRE_FLAG: ("commands", "flags"),
    RuleKind.FORBID_COMMAND_TEXT: ("commands?", "text"),
    RuleKind.PROTECT_PATH: ("paths",),
    RuleKind.FORBID_TEXT: ("paths", "text"),
    RuleKind.REQUIRE_TEXT: ("paths", "text"),
    RuleKind.APPEND_ONLY: ("paths",),
    RuleKind.OWN_TASK: ("paths",),
}
