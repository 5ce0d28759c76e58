"""The definition of a rule: its kinds, its fields and its JSON form. memtriage shares it."""

from __future__ import annotations

from enum import Enum

from .errors import Problem
from .text import composed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, dataclass_transform

FORMAT, VERSION = "memtriage-guards", 1


class _TextEnum(str, Enum):  # noqa: UP042 (Python 3.9 has no StrEnum)
    def __str__(self) -> str:
        return str(self.value)


class RuleKind(_TextEnum):
    FORBID_COMMAND = "forbid-command"
    USE_INSTEAD = "use-instead"
    FORBID_FLAG = "forbid-flag"
    REQUIRE_FLAG = "require-flag"
    FORBID_COMMAND_TEXT = "forbid-command-text"
    PROTECT_PATH = "protect-path"
    FORBID_TEXT = "forbid-text"
    REQUIRE_TEXT = "require-text"
    APPEND_ONLY = "append-only"
    OWN_TASK = "own-task"


class Response(_TextEnum):
    """The strongest comes first."""

    DENY = "deny"
    ASK = "ask"
    REMIND = "remind"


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


if TYPE_CHECKING:

    @dataclass_transform(frozen_default=True)
    class _Record: ...

else:

    class _Record:
        """Stands in for a dataclass, as importing `dataclasses` would slow every tool call."""

        def __init__(self, **fields):
            vars(self).update(fields)


class BaseRule(_Record):
    """All of a rule that the hook needs. memtriage's `Rule` adds examples to it."""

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

    def message(self) -> str:
        """What the model is told when the rule fires."""
        subject = [", ".join(each) for each in (self.commands, self.flags, self.paths, [self.text])]
        statement = self.statement or " ".join(filter(None, [self.kind, *subject]))
        lines = [f"Guard {self.id}: {statement}"]
        if self.reason:
            lines.append(f"Why: {self.reason}")
        if self.instead:
            lines.append(f"Instead: {self.instead}")
        elif self.kind is RuleKind.APPEND_ONLY:
            lines.append("Instead: Leave what is written, and append a correction below it.")
        return "\n".join(lines)


def fields_in(data: Any) -> dict[str, Any]:
    """The fields of a BaseRule from its JSON form, which may have been edited by hand."""
    if not isinstance(data, dict):
        raise Problem("it is not an object")
    fields: dict[str, Any] = {"is_regex": bool(data.get("is_regex"))}
    for key in ("id", "text", "statement", "reason", "instead"):
        fields[key] = text_in(data, key)
    for key in ("commands", "flags", "paths"):
        fields[key] = texts_in(data, key)
    for key, choices, default in (("kind", RuleKind, ""), ("response", Response, "deny")):
        try:
            fields[key] = choices(data.get(key, default))
        except ValueError:
            raise Problem(f"its {key} {data.get(key, default)!r} is unknown") from None
    return fields


def text_in(data: dict[str, Any], key: str) -> str:
    value = data.get(key, "")
    if not isinstance(value, str):
        raise Problem(f"its {key} is not text")
    return value


def texts_in(data: dict[str, Any], key: str) -> tuple[str, ...]:
    values = data.get(key, [])
    if not isinstance(values, (list, tuple)) or not all(isinstance(each, str) for each in values):
        raise Problem(f"its {key} are not a list of texts")
    return tuple(values)


def read_rule(data: Any) -> BaseRule:
    """A rule that is ready for matching: complete, with its texts trimmed and composed."""
    fields = fields_in(data)
    fields["text"] = composed(fields["text"])
    for key in ("commands", "flags", "paths"):
        fields[key] = tuple(composed(each.strip()) for each in fields[key] if each.strip())
    for key in ("commands", "flags", "paths", "text"):
        if key in MATCHES_BY[fields["kind"]] and not fields[key]:
            raise Problem(f"it has no {key}")
    return BaseRule(**fields)
