"""The one object that both front ends call: load, check, preview, apply."""

import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from glob import glob
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from memtriage.app.first_load import first_load
from memtriage.app.stored_readings import StoredReadings
from memtriage.base.deferred import deferred
from memtriage.base.errors import Refusal
from memtriage.base.json_folder import JsonFolder
from memtriage.checks.finding import Finding
from memtriage.checks.project_records import forget_project, remember_project
from memtriage.claude.locate import locate
from memtriage.claude.places import Places, path_key
from memtriage.intents import Intent, SaveReport
from memtriage.memory.model import Memory
from memtriage.memory.reader import read_memory

if TYPE_CHECKING:
    from memtriage.app import applying
    from memtriage.app.since import snapshot as snapshots
    from memtriage.changes import planner
    from memtriage.changes.plan import Plan
    from memtriage.checks import breaches, registry
    from memtriage.checks import check as checks
    from memtriage.checks.breaches import Breaches
    from memtriage.claude import reads as memo_reads
    from memtriage.guards import scopes
    from memtriage.journal import journal as journals
    from memtriage.journal.history import Record
    from memtriage.journal.journal import Journal
    from memtriage.work import seen_logs
else:
    applying = deferred("memtriage.app.applying")
    planner = deferred("memtriage.changes.planner")
    snapshots = deferred("memtriage.app.since.snapshot")
    checks = deferred("memtriage.checks.check")
    memo_reads = deferred("memtriage.claude.reads")
    breaches = deferred("memtriage.checks.breaches")
    registry = deferred("memtriage.checks.registry")
    scopes = deferred("memtriage.guards.scopes")
    journals = deferred("memtriage.journal.journal")
    seen_logs = deferred("memtriage.work.seen_logs")


@contextmanager
def _os_error_as_refusal() -> Iterator[None]:
    """Turn an OSError into a refusal, so that it is not reported as a crash."""
    try:
        yield
    except OSError as error:
        named = f": {error.filename}" if error.filename else "."
        raise Refusal(f"{error.strerror or error}{named}") from error


def state_folder_of(places: Places, private: Path | None = None) -> Path:
    return (private or platformdirs.user_state_path("memtriage", False)) / path_key(places.memory)


def cache_of(places: Places | None, private: Path | None = None) -> JsonFolder:
    """A store's cache or, for None, the cache of what is computed from all stores."""
    folder = private / "cache" if private else platformdirs.user_cache_path("memtriage", False)
    return JsonFolder(folder / (path_key(places.memory) if places else "all"))


def readings_of(places: Places, private: Path | None = None) -> StoredReadings:
    return StoredReadings(JsonFolder(state_folder_of(places, private) / "readings"))


class Workspace:
    @_os_error_as_refusal()
    def __init__(self, places: Places, private: Path | None = None) -> None:
        """`private` replaces the user's state and cache folders."""
        self.places = places
        self._private = private
        self.state_folder = state_folder_of(places, private)
        self.cache = cache_of(places, private)
        self.snapshots = JsonFolder(self.state_folder / "snapshots")
        self.logs = JsonFolder(self.state_folder / "logs")
        self.readings = readings_of(places, private)
        self._reload_lock = threading.Lock()
        self.recovered = self.recover()
        self.memory = replace(first_load(places, self.cache), readings=self.readings.load())
        remember_project(self.memory, self.state_folder)

    @classmethod
    @_os_error_as_refusal()
    def open(cls, path: Path) -> "Workspace":
        return cls(locate(path))

    def readings_of_store(self, store: Path) -> StoredReadings:
        return readings_of(replace(self.places, memory=store), self._private)

    def sibling(self, places: Places) -> "Workspace":
        """Open another store with the same state, cache and data folders."""
        return type(self)(replace(places, data=self.places.data), self._private)

    @cached_property
    def snapshot(self) -> "snapshots.Snapshot":
        return snapshots.Snapshot(self.state_folder)

    @cached_property
    def journal(self) -> "Journal":
        return journals.Journal(self.state_folder / "journal", scopes.sites(self.places))

    @cached_property
    def _reports(self) -> "Journal":
        return journals.Journal(self.state_folder / "reports")

    def recover(self) -> list[str]:
        """Recover from an interrupted change, if there is one, and say what was done."""
        if not glob("*/intent.*", root_dir=self.state_folder):
            return []
        return [*self.journal.recover(), *self._reports.recover()]

    @_os_error_as_refusal()
    def reload(self) -> bool:
        """Read what has changed on disk, and say whether anything has."""
        with self._reload_lock:
            old = self.memory
            new = replace(read_memory(self.places, old), readings=self.readings.load())
            is_same = new.documents == old.documents and new.unreadable == old.unreadable
            is_same = is_same and new.tasks == old.tasks and new.secrets == old.secrets
            if is_same and new.readings == old.readings:
                return False
            self.memory = new
            # A later task of the same name starts a log of its own.
            for folder in {task.folder for task in old.tasks} - {t.folder for t in new.tasks}:
                seen_logs.forget(self.logs, folder)
            return True

    @_os_error_as_refusal()
    def check(
        self, only: Collection[str] | None = None, memory: Memory | None = None
    ) -> list[Finding]:
        self.snapshot.take(self.memory)
        inputs = checks.Inputs(
            memory or self.memory, self.logs, self.cache, self.snapshot.deleted(), self.state_folder
        )
        return registry.run_checks(inputs, only)

    @_os_error_as_refusal()
    def breaches(self, memory: Memory | None = None) -> "dict[str, Breaches]":
        """Return the breaches of each lesson that has been broken since it was saved."""
        return breaches.breaches(memory or self.memory, self.cache)

    @_os_error_as_refusal()
    def reads(self) -> "memo_reads.Reads | None":
        """Return which memos the agent has read, or None if there are no transcripts."""
        cached = self.cache.get("reads")
        reads, scanned = memo_reads.scan(self.places, cached)
        if reads and scanned != cached:
            with suppress(Refusal):  # Without a cache it is only slower.
                self.cache.put("reads", scanned)
        return reads

    @_os_error_as_refusal()
    def preview(self, intent: Intent, memory: Memory | None = None) -> "Plan":
        """Plan a change to the files as they are now, or to the given Memory."""
        if not memory:
            self.reload()
        return planner.plan(memory or self.memory, intent)

    def apply(self, intent: Intent, seen: "Plan | None" = None) -> "Record | None":
        """Make a change. Return None if there is nothing to change.

        If a file changes meanwhile, the change is planned again. If the new plan touches other
        lines than the one that the user has `seen`, MovedOn is raised.
        """
        return applying.apply(self, intent, seen)

    def save_report(self, path: Path, text: str) -> None:
        """Write a report outside the history, so that one undo takes back the review itself."""
        self._reports.apply(self.preview(SaveReport(path, text)))
        self._reports.purge()

    @_os_error_as_refusal()
    def undo(self, *, skip: bool = False) -> "Record":
        record = self.journal.undo(skip)
        self.reload()
        return record

    @_os_error_as_refusal()
    def purge(self) -> None:
        """Delete every copy of the user's text that memtriage keeps."""
        self.journal.purge()
        self._reports.purge()
        self.snapshot.clear()
        self.logs.clear()
        self.readings.clear()
        self.cache.clear()
        cache_of(None, self._private).clear()
        forget_project(self.state_folder)
        applying.forget_marks(self.places)

    @_os_error_as_refusal()
    def redo(self) -> "Record":
        record = self.journal.redo()
        self.reload()
        return record
