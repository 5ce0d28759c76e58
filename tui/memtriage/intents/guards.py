"""Intents that turn a repeated lesson into a guard."""

from dataclasses import dataclass
from typing import Annotated

from memtriage.guards.rule import Rule
from memtriage.intents.base import Intent, Typed


@dataclass(frozen=True)
class RecordRepeat(Intent):
    """Record that the mistake has happened again."""

    id: str
    account: Annotated[str, Typed("The account")] = ""  # what happened this time


@dataclass(frozen=True)
class Enqueue(Intent):
    ids: tuple[str, ...]


@dataclass(frozen=True)
class Dequeue(Intent):
    ids: tuple[str, ...]


@dataclass(frozen=True)
class SetRule(Intent):
    """Queue an entry with this rule."""

    id: str
    rule: Rule


@dataclass(frozen=True)
class InstallGuards(Intent):
    ids: tuple[str, ...] = ()  # by default every queued rule that passes its examples
    scope: str = "personal"
    share: bool = False


@dataclass(frozen=True)
class UninstallGuards(Intent):
    names: tuple[str, ...]  # ids of rules or of their memos


@dataclass(frozen=True)
class ExportTest(Intent):
    id: str
    share: bool = False


@dataclass(frozen=True)
class QueueWorkGuards(Intent):
    """Queue the guards that protect logs and the folders of other tasks."""

    append_only: Annotated[tuple[str, ...], Typed("A pattern")] = ()  # globs of more such files
