"""The definition of a rule: its kinds, its fields and its JSON form. memtriage shares it."""

from __future__ import annotations

from enum import Enum

from .errors import Problem
from .text import composed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, dataclass_transform

FORMAT = "memtriage-guards"
VERSIONS = (1, 2)  # Version 2 only adds kinds and fields, so a rule of version 1 is read as it is.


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
    FORBID_TOOL = "forbid-tool"
    BEFORE_STOP = "before-stop"
    ON_SYMPTOM = "on-symptom"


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
    RuleKind.FORBID_TOOL: ("tools", "text?", "paths?"),
    RuleKind.BEFORE_STOP: ("commands", "paths?"),
    RuleKind.ON_SYMPTOM: ("commands?", "text"),
}
# The lists that narrow a rule of any kind.
CONDITIONS = ("branches", "unless", "except_paths", "tools", "fields", "after")
# These kinds have no call to stop: one keeps the agent going, and the other shows a text.
_FIXED_RESPONSES = {RuleKind.BEFORE_STOP: Response.DENY, RuleKind.ON_SYMPTOM: Response.REMIND}
SHARED_WITH_PARTS = ("id", "response", "statement", "reason", "memo")
_LISTS = {"commands", "flags", "paths", *CONDITIONS}
_TEXTS = {"id", "text", "statement", "reason", "instead", "memo"}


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
    branches: tuple[str, ...] = ()  # globs: the checked-out branch, or the one that is pushed to
    unless: tuple[str, ...] = ()  # any one, as an argument or in the written text, lets it pass
    except_paths: tuple[str, ...] = ()  # globs of the files that do not count
    tools: tuple[str, ...] = ()  # names or globs; the rule then applies to these tools alone
    fields: tuple[str, ...] = ()  # the input fields of those tools that are looked at; else all
    after: tuple[str, ...] = ()  # the call passes if one of these has passed since the last edit
    whole_file: bool = False  # whether `text` is looked for in the whole resulting file
    memo: str = ""  # the file that an on-symptom rule shows; the installer sets it

    def missing_field(self) -> str | None:
        """The first field that the rule's kind needs and that is empty."""
        is_about_text = self.kind in (RuleKind.FORBID_TEXT, RuleKind.REQUIRE_TEXT)
        for name in MATCHES_BY[self.kind]:
            # The input of a tool need not belong to a file.
            is_optional = name.endswith("?") or (name == "paths" and is_about_text and self.tools)
            if not is_optional and name != "instead" and not getattr(self, name):
                return name
        return None

    def message(self) -> str:
        """What the model is told when the rule fires."""
        named = (self.tools, self.commands, self.flags, self.paths, [self.text])
        subject = [", ".join(each) for each in named]
        statement = self.statement or " ".join(filter(None, [self.kind, *subject]))
        lines = [f"Guard {self.id}: {statement}"]
        if self.reason:
            lines.append(f"Why: {self.reason}")
        if self.instead:
            lines.append(f"Instead: {self.instead}")
        elif self.kind is RuleKind.APPEND_ONLY:
            lines.append("Instead: Leave what is written, and append a correction below it.")
        if self.kind is RuleKind.BEFORE_STOP:
            lines.append(
                f"Run {_either(self.commands)} before you finish, "
                "as it has not passed since you changed files."
            )
        elif self.after and self.kind is not RuleKind.ON_SYMPTOM:
            lines.append(
                f"First run {_either(self.after)}, after your last edit: "
                "in a call of its own, or before this one with &&. It must pass."
            )
        return "\n".join(lines)


def _either(commands: tuple[str, ...]) -> str:
    return " or ".join(f"`{command}`" for command in commands)


def fields_in(data: Any) -> dict[str, Any]:
    """The fields of a BaseRule from its JSON form, which may have been edited by hand."""
    if not isinstance(data, dict):
        raise Problem("it is not an object")
    fields: dict[str, Any] = {"id": ""}
    for key in data:  # A field that is left out has its default.
        if key in _TEXTS:
            fields[key] = text_in(data, key)
        elif key in _LISTS:
            fields[key] = texts_in(data, key)
        elif key in ("is_regex", "whole_file"):
            fields[key] = bool(data[key])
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


def parts_in(data: dict[str, Any]) -> list[dict[str, Any]]:
    """The further rules of a guard, which share its id, its response and its words."""
    if "also" not in data:
        return []
    parts = data["also"]
    if not isinstance(parts, list) or not all(isinstance(part, dict) for part in parts):
        raise Problem("its further rules are not a list of objects")
    shared = {key: data[key] for key in SHARED_WITH_PARTS if key in data}
    return [{**part, "also": [], "examples": [], **shared} for part in parts]


def read_rule(data: Any) -> BaseRule:
    """A rule that is ready for matching: complete, with its texts trimmed and composed."""
    fields = fields_in(data)
    fields["text"] = composed(fields.get("text", ""))
    for key in _LISTS.intersection(fields):
        fields[key] = tuple(composed(each.strip()) for each in fields[key] if each.strip())
    fields["response"] = _FIXED_RESPONSES.get(fields["kind"], fields["response"])
    rule = BaseRule(**fields)
    if missing := rule.missing_field():
        raise Problem(f"it has no {missing}")
    return rule
