"""The base classes of intents, and the question that a planner can ask."""

import threading
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, fields
from typing import NamedTuple, Self, dataclass_transform, get_args

from memtriage.base.errors import Refusal

_MAKING_DATACLASSES = threading.Lock()


class Typed(NamedTuple):
    """Marks a field as text that the user typed, which is refused if it holds a secret."""

    label: str  # what the refusal calls the text


@dataclass_transform(frozen_default=True)
@dataclass(frozen=True)
class Intent:
    """Every subclass becomes a frozen dataclass when it is first used, without a decorator."""

    def __new__(cls, *_arguments: object, **_keywords: object) -> Self:
        # Making every kind a dataclass at import would slow each command, and most use none.
        with _MAKING_DATACLASSES:
            for kind in reversed(cls.__mro__):
                if issubclass(kind, Intent) and "__dataclass_fields__" not in vars(kind):
                    dataclass(frozen=True)(kind)
        return super().__new__(cls)

    def typed_texts(self) -> Iterator[tuple[str, str]]:
        """Each text in a field that is annotated with `Typed`, and that field's label."""
        for field in fields(self):
            for marker in get_args(field.type):
                if isinstance(marker, Typed) and (value := getattr(self, field.name)):
                    for text in (value,) if isinstance(value, str) else value:
                        yield text, marker.label


class Shareable(Intent):
    """An intent that may put private text or files where git sees them."""

    _: KW_ONLY
    share: bool = False  # the user has agreed to that


class Editable(Intent):
    """An intent whose Plan has a `proposal`, which the user may edit before it is written."""

    _: KW_ONLY
    result: str | None = None  # the user's text
    edited_from: str | None = None  # the proposal that the user started from


class UsesReadersLines(Editable):
    """Its Plan has a `proposal` only if it writes a rule, name or description by a reader."""


class Question(Refusal):
    """Planning needs a decision. Set the intent's `field` to one of the choices and plan again."""

    def __init__(
        self,
        message: str,
        field: str,
        choices: list[tuple[str, object]],
        option: str,
        suggestion: str = "",
    ) -> None:
        super().__init__(message)
        self.field = field
        self.choices = choices  # a label and a value each; with none, the answer is typed
        self.option = option  # how to answer on the command line
        self.suggestion = suggestion  # what the form for a typed answer starts with


class Several(Shareable):
    """One undoable step. Each intent is planned on the result of those before it."""

    intents: tuple[Intent, ...]
    summary: str
