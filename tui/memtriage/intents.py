"""What a user wants done, as plain data. `plans` turns each into a Plan."""

from dataclasses import dataclass
from pathlib import Path

from memtriage.errors import Refusal
from memtriage.memory.entry import Tier


@dataclass(frozen=True)
class Intent:
    pass


class Question(Refusal):
    """Planning needs a decision. Set the intent's `field` to one of the choices and plan again."""

    def __init__(
        self, message: str, field: str, choices: list[tuple[str, object]], option: str
    ) -> None:
        super().__init__(message)
        self.field = field
        self.choices = choices  # a label and a value each
        self.option = option  # how to answer on the command line


@dataclass(frozen=True)
class Several(Intent):
    """One undoable step. Each intent is planned on the result of those before it."""

    intents: tuple[Intent, ...]
    summary: str


@dataclass(frozen=True)
class MoveTo(Intent):
    ids: tuple[str, ...]
    tier: Tier
    share: bool = False  # private text may enter the repository
    bank_file: str | None = None  # one of the six, without .md; by default the proposed one
    rule: str | None = None  # the line under "## Always"; by default taken from the entry
    leaving: str | None = None  # the id that leaves a full "## Always"


@dataclass(frozen=True)
class Drop(Intent):
    ids: tuple[str, ...]


@dataclass(frozen=True)
class Edit(Intent):
    """A file was edited from `before` to `after`. What others wrote meanwhile is kept."""

    path: Path
    before: str
    after: str


@dataclass(frozen=True)
class Enqueue(Intent):
    ids: tuple[str, ...]


@dataclass(frozen=True)
class Dequeue(Intent):
    ids: tuple[str, ...]
