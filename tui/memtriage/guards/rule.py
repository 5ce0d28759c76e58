"""The runner's rule, with what only memtriage needs: examples, a description and checks."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from memtriage.base.errors import Refusal
from memtriage.guards.runner.errors import Problem
from memtriage.guards.runner.rule import (
    CONDITIONS,
    MATCHES_BY,
    SHARED_WITH_PARTS,
    BaseRule,
    Response,
    RuleKind,
    fields_in,
    parts_in,
    text_in,
    texts_in,
)
from memtriage.guards.sentence import sentence
from memtriage.secrets import find_secrets

__all__ = [
    "CONDITIONS",
    "MATCHES_BY",
    "Example",
    "Response",
    "Rule",
    "RuleKind",
    "Step",
    "fields_of",
]


@dataclass(frozen=True)
class Step:
    """What the agent did before an example: it ran a command, or it edited a file."""

    command: str = ""
    edited: str = ""  # a path from the project's root

    def __str__(self) -> str:
        return self.command or f"an edit of {self.edited}"


@dataclass(frozen=True)
class Example:
    """A command, a file's text, a call of any tool, a command with its output, or a stop."""

    blocks: bool  # whether the rule must fire on it
    text: str = ""  # a command or, with a path, what is written there
    path: str = ""  # from the project's root
    branch: str = ""  # the one that is checked out
    tool: str = ""  # with `input`, in place of a text and a path
    input: tuple[tuple[str, str], ...] = ()  # the name and the value of each field
    earlier: tuple[Step, ...] = ()  # the oldest comes first
    output: str = ""  # of the command, which has then run already

    @property
    def is_stop(self) -> bool:
        """An example with no call stands for the agent's attempt to finish."""
        return not (self.text or self.path or self.tool or self.output)

    def __str__(self) -> str:
        call = f"{self.path}: {self.text}".rstrip(": ") if self.path else self.text
        if self.tool:
            call = " ".join([self.tool, *(f"{name}={value}" for name, value in self.input)])
        if self.output:
            call = f"{call or 'a command'} prints {self.output}"
        if self.is_stop:
            call = "finishing"
        context = [f"on {self.branch}"] if self.branch else []
        if self.earlier:
            context.append("after " + ", then ".join(map(str, self.earlier)))
        return " ⏎ ".join((f"{call} ({'; '.join(context)})" if context else call).splitlines())

    def to_json(self) -> dict[str, Any]:
        earlier = [
            {"command": s.command} if s.command else {"edited": s.edited} for s in self.earlier
        ]
        fields = {**vars(self), "input": dict(self.input), "earlier": earlier}
        always = ("blocks", "text", "path")
        return {key: value for key, value in fields.items() if value or key in always}

    @classmethod
    def from_json(cls, data: Any) -> "Example":
        blocks, given, steps = bool(data["blocks"]), data.get("input", {}), data.get("earlier", [])
        if not isinstance(given, dict):
            raise Problem("an example's input is not an object")
        if not isinstance(steps, list) or not all(isinstance(step, dict) for step in steps):
            raise Problem("an example's earlier steps are not a list of objects")
        return cls(
            blocks,
            **{key: text_in(data, key) for key in ("text", "path", "branch", "tool", "output")},
            input=tuple((name, text_in(given, name)) for name in given),
            earlier=tuple(Step(text_in(s, "command"), text_in(s, "edited")) for s in steps),
        )


# The runner avoids importing `dataclasses`, so its class becomes a dataclass here.
dataclass(frozen=True)(BaseRule)


@dataclass(frozen=True)
class Rule(BaseRule):
    examples: tuple[Example, ...] = ()  # They are judged by the rule together with `also`.
    also: tuple["Rule", ...] = ()  # further rules of the same guard; see `parts`
    # In the scope `all`: a key for each store that has installed it.
    installed_by: tuple[str, ...] = field(default=(), compare=False)

    @property
    def parts(self) -> tuple["Rule", ...]:
        """The rule itself and each of `also`, as the runner applies them."""
        shared = {name: getattr(self, name) for name in SHARED_WITH_PARTS}
        return tuple(replace(each, also=(), examples=(), **shared) for each in (self, *self.also))

    @property
    def version(self) -> int:
        """The lowest version of the format that can hold the rule."""
        new_kinds = (RuleKind.FORBID_TOOL, RuleKind.BEFORE_STOP, RuleKind.ON_SYMPTOM)
        new_fields = (getattr(self, name) for name in (*CONDITIONS, "whole_file", "also"))
        has_new_example = any(e != Example(e.blocks, e.text, e.path) for e in self.examples)
        return 2 if self.kind in new_kinds or any(new_fields) or has_new_example else 1

    @property
    def installers(self) -> set[str]:
        """A rule that names no store was installed by one whose key is unknown."""
        return set(self.installed_by or [""])

    def describe(self) -> str:
        return sentence(self.parts)

    @property
    def target(self) -> tuple[object, ...]:
        """Equal for two rules that stop the same calls, however they are worded."""
        kind = RuleKind.FORBID_COMMAND if self.kind is RuleKind.USE_INSTEAD else self.kind
        further = frozenset(part.target for part in self.also)
        lists = (getattr(self, name) for name in ("commands", "flags", "paths", *CONDITIONS))
        return kind, *map(frozenset, lists), self.text, self.whole_file, further

    def problem(self) -> str | None:
        """Why it cannot be installed as it is."""
        lacks_instead = self.kind is RuleKind.USE_INSTEAD and not self.instead
        if missing := self.missing_field() or ("instead" if lacks_instead else None):
            return f"A {self.kind} rule needs its {missing}."
        said = [self.text, self.statement, self.reason, self.instead, *map(str, self.examples)]
        said += [each for name in CONDITIONS for each in getattr(self, name)]
        if any(map(find_secrets, [*said, *self.commands, *self.flags, *self.paths])):
            return "The rule holds a secret, and would be stored with it."
        try:
            re.compile(self.text if self.is_regex else "")
        except (re.error, OverflowError, RecursionError) as error:
            return f"Its text is not a regular expression: {error}."
        return next(filter(None, (part.problem() for part in self.also)), None)

    def to_json(self) -> dict[str, Any]:
        fields = {**vars(self), "examples": [example.to_json() for example in self.examples]}
        fields["also"] = [
            {key: value for key, value in part.to_json().items() if key not in SHARED_WITH_PARTS}
            for part in self.parts[1:]
        ]
        return {key: value for key, value in fields.items() if value}

    @classmethod
    def from_json(cls, data: Any) -> "Rule":
        """Refuses what is not a rule, as a file may have been edited or cloned."""
        try:
            fields = fields_in(data)
            fields["id"] = data["id"]  # The runner does without one, but memtriage cannot.
            examples = tuple(map(Example.from_json, data.get("examples", [])))
            # A part holds only its own fields, so that it is equal to what was stored.
            also = tuple(
                cls(**fields_in(part)) for part in parts_in({"also": data.get("also", [])})
            )
            installed_by = texts_in(data, "installed_by")
            return cls(**fields, examples=examples, also=also, installed_by=installed_by)
        except KeyError as error:
            raise Refusal(f"A guard's rule lacks {error}.") from None
        except (Problem, TypeError) as error:
            raise Refusal(f"A guard's rule is damaged: {error}.") from None


def fields_of(kind: RuleKind) -> set[str]:
    """The fields that can say what a rule of this kind matches, its conditions among them."""
    names = {name.rstrip("?") for name in MATCHES_BY[kind]} | set(CONDITIONS)
    if "text" in names:
        names.add("is_regex")
    if kind in (RuleKind.FORBID_TEXT, RuleKind.REQUIRE_TEXT):
        names.add("whole_file")
    return names
