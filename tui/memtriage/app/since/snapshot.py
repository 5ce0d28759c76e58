"""A store's snapshot, as the workspace and the app use it."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from memtriage.app.since.change import Change, Kind
from memtriage.app.since.snapshot_files import SnapshotFiles, texts_of
from memtriage.base.deferred import deferred
from memtriage.base.errors import Refusal
from memtriage.base.json_folder import JsonFolder
from memtriage.checks.dismissals import is_dismissed
from memtriage.checks.kinds.deleted import deletion, have_only_moved
from memtriage.intents import RestoreMemo
from memtriage.memory.model import Memory

if TYPE_CHECKING:
    from memtriage.app.since import updating
else:
    updating = deferred("memtriage.app.since.updating")


class Snapshot:
    def __init__(self, state_folder: Path) -> None:
        self._state_folder = state_folder
        self._folder = JsonFolder(state_folder / "snapshots")
        self._stored = SnapshotFiles(self._folder)

    def take(self, memory: Memory) -> None:
        """Note what the memos hold now. If that cannot be stored, the next call tries again."""
        texts = texts_of(memory)
        with suppress(OSError, Refusal):
            has_store = memory.places.memory.is_dir() or self._state_folder.is_dir()
            if has_store and not self._stored.is_current(texts):
                with updating.locked(self._state_folder):
                    updating.update(self._stored, memory, self._state_folder / "journal")

    def deleted(self) -> tuple[RestoreMemo, ...]:
        return tuple(each.restoration for each in self._stored.changes()[0] if each.is_deleted)

    def waiting(self, memory: Memory) -> list[Change]:
        """Take the snapshot, and return what the user has yet to decide, deletions first."""
        self.take(memory)
        changes = self._stored.changes()[0]
        if any(each.is_deleted for each in changes) and have_only_moved(memory):
            changes = [each for each in changes if not each.is_deleted]
        undecided = [
            each
            for each in changes
            if not (each.is_deleted and is_dismissed(memory, deletion(memory, each.restoration)))
        ]
        order = get_args(Kind)
        return sorted(undecided, key=lambda each: (order.index(each.kind), each.name))

    def keep(self, changes: Sequence[Change], *, undo: bool = False) -> None:
        """Accept changes to files that still exist or, with `undo`, ask about them again."""
        try:
            with updating.locked(self._state_folder):
                (updating.reopen if undo else updating.keep)(self._stored, changes)
        except OSError as error:
            cause = error.strerror or "another memtriage is using it"
            raise Refusal(f"{self._state_folder} cannot be written: {cause}.") from None

    def clear(self) -> None:
        """Delete all of `snapshots/`, without letting a running update write old text back."""
        if self._state_folder.is_dir():
            with updating.locked(self._state_folder):
                self._folder.clear()
