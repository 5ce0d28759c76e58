"""Intents that turn a repeated lesson into a guard."""

from typing import TYPE_CHECKING, Annotated

from memtriage.intents.base import Intent, Typed

if TYPE_CHECKING:
    from memtriage.guards.rule import Rule


class RecordRepeat(Intent):
    """Record that the mistake has happened again."""

    id: str
    account: Annotated[str, Typed("The account")] = ""  # what happened this time


class Enqueue(Intent):
    ids: tuple[str, ...]


class Dequeue(Intent):
    ids: tuple[str, ...]


class SetRule(Intent):
    """Queue an entry with this rule."""

    id: str
    rule: "Rule"


class InstallGuards(Intent):
    ids: tuple[str, ...] = ()  # by default every queued rule that passes its examples
    scope: str = "personal"
    share: bool = False


class UninstallGuards(Intent):
    names: tuple[str, ...]  # ids of rules or of their memos


class ExportTest(Intent):
    id: str
    share: bool = False


class QueueWorkGuards(Intent):
    """Queue the guards that protect logs and the folders of other tasks."""

    append_only: Annotated[tuple[str, ...], Typed("A pattern")] = ()  # globs of more such files
