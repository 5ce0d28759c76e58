"""The one object that both front ends call: load, check, preview, apply."""

import shutil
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
from memtriage.app.since.snapshot import Snapshot
from memtriage.app.stored_readings import StoredReadings
from memtriage.base.errors import MovedOn, Refusal
from memtriage.base.json_folder import JsonFolder
from memtriage.changes.plan import Append, Plan, Write
from memtriage.checks.breaches import Breaches, breaches
from memtriage.checks.check import Inputs
from memtriage.checks.finding import Finding
from memtriage.checks.registry import run_checks
from memtriage.claude.locate import locate
from memtriage.claude.places import Places, path_key
from memtriage.claude.reads import Reads, scan
from memtriage.claude.transcript_files import conversations
from memtriage.guards.doctor import examine
from memtriage.guards.runner.conversation import StoredMarks
from memtriage.guards.scopes import sites
from memtriage.intents import InstallGuards, Intent, MoveTo, SaveReport, Several
from memtriage.judge.reading.moves import readings_after_move
from memtriage.memory.model import Memory
from memtriage.memory.reader import read_memory
from memtriage.work import seen_logs

if TYPE_CHECKING:
    from memtriage.journal import Journal, Record

MAX_PLANNING_ATTEMPTS = 5


@contextmanager
def _os_error_as_refusal() -> Iterator[None]:
    """Turn an OSError into a refusal, so that it is not reported as a crash."""
    try:
        yield
    except OSError as error:
        named = f": {error.filename}" if error.filename else "."
        raise Refusal(f"{error.strerror or error}{named}") from error


def _only_moves(intent: Intent) -> bool:
    if isinstance(intent, Several):
        return all(map(_only_moves, intent.intents))
    return isinstance(intent, MoveTo)


def state_folder_of(places: Places, private: Path | None = None) -> Path:
    return (private or platformdirs.user_state_path("memtriage", False)) / path_key(places.memory)


def cache_of(places: Places, private: Path | None = None) -> JsonFolder:
    folder = private / "cache" if private else platformdirs.user_cache_path("memtriage", False)
    return JsonFolder(folder / path_key(places.memory))


def readings_of(places: Places, private: Path | None = None) -> StoredReadings:
    return StoredReadings(JsonFolder(state_folder_of(places, private) / "readings"))


class Workspace:
    """The planners and the journal are imported on first use, as only a change needs them."""

    @_os_error_as_refusal()
    def __init__(self, places: Places, private: Path | None = None) -> None:
        """`private` replaces the user's state and cache folders."""
        self.places = places
        self._private = private
        self.state_folder = state_folder_of(places, private)
        self.cache = cache_of(places, private)
        self.snapshots = JsonFolder(self.state_folder / "snapshots")
        self.snapshot = Snapshot(self.state_folder)
        self.logs = JsonFolder(self.state_folder / "logs")
        self.readings = readings_of(places, private)
        self._reload_lock = threading.Lock()
        self.recovered = self._recover()
        self.memory = replace(first_load(places, self.cache), readings=self.readings.load())

    @classmethod
    @_os_error_as_refusal()
    def open(cls, path: Path) -> "Workspace":
        return cls(locate(path))

    def sibling(self, places: Places) -> "Workspace":
        """Open another store with the same state, cache and data folders."""
        return type(self)(replace(places, data=self.places.data), self._private)

    @cached_property
    def journal(self) -> "Journal":
        from memtriage.journal import Journal

        return Journal(self.state_folder / "journal", sites(self.places))

    @cached_property
    def _reports(self) -> "Journal":
        from memtriage.journal import Journal

        return Journal(self.state_folder / "reports")

    def _recover(self) -> list[str]:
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
        inputs = Inputs(memory or self.memory, self.logs, self.cache, self.snapshot.deleted())
        return run_checks(inputs, only)

    @_os_error_as_refusal()
    def breaches(self, memory: Memory | None = None) -> dict[str, Breaches]:
        """Return the breaches of each lesson that has been broken since it was saved."""
        return breaches(memory or self.memory, self.cache)

    @_os_error_as_refusal()
    def reads(self) -> Reads | None:
        """Return which memos the agent has read, or None if there are no transcripts."""
        cached = self.cache.get("reads")
        reads, scanned = scan(self.places, cached)
        if reads and scanned != cached:
            with suppress(Refusal):  # Without a cache it is only slower.
                self.cache.put("reads", scanned)
        return reads

    @_os_error_as_refusal()
    def preview(self, intent: Intent, memory: Memory | None = None) -> Plan:
        """Plan a change to the files as they are now, or to the given Memory."""
        from memtriage.changes.planner import plan

        if not memory:
            self.reload()
        return plan(memory or self.memory, intent)

    def apply(self, intent: Intent, seen: Plan | None = None) -> "Record | None":
        """Make a change. Return None if there is nothing to change.

        If a file changes meanwhile, the change is planned again. If the new plan touches other
        lines than the one that the user has `seen`, MovedOn is raised.
        """
        recovered = self._recover()  # Another process may have been killed since the start.
        for _ in range(MAX_PLANNING_ATTEMPTS):
            plan, before = self.preview(intent), self.memory
            if seen and plan.changed_lines() != seen.changed_lines():
                raise MovedOn("The files have changed since the preview.")
            if not plan.steps:
                return None
            with suppress(MovedOn):
                record = self.journal.apply(plan)
                record = replace(record, notes=(*recovered, *record.notes))
                self.reload()
                self.snapshot.take(self.memory)  # At once, as it may hold a secret just redacted.
                self._remember_logs(plan)
                if before.readings and _only_moves(intent):
                    self._keep_readings(before, plan)
                if isinstance(intent, InstallGuards):
                    return self._tested_guards(intent, record)
                return record
        raise MovedOn("Something else keeps changing these files. Nothing was done; try again.")

    def _remember_logs(self, plan: Plan) -> None:
        if written := {step.path for step in plan.steps if isinstance(step, Append)}:
            seen_logs.remember(self.logs, self.memory, written)

    def _keep_readings(self, before: Memory, plan: Plan) -> None:
        texts = {step.path: step.after for step in plan.steps if isinstance(step, Write)}
        now = self.memory.documents
        written = {path for path, text in texts.items() if path in now and now[path].text == text}
        with suppress(OSError, Refusal):  # The move is done, and its entries can be read again.
            self.readings.add(readings_after_move(before, self.memory, written))
            self.reload()

    def _tested_guards(self, intent: InstallGuards, record: "Record") -> "Record":
        """Run the installed command on the examples, and take back a guard that fails them."""
        found = [health for health in examine(self.memory) if health.site.scope == intent.scope]
        if problem := next((health.problem for health in found if health.problem), None):
            self.journal.withdraw(record)
            self.reload()
            raise Refusal(f"The guard would not work, so it was taken back. {problem}")
        examples = sum(len(health.rule.examples) for health in found if health.rule)
        return replace(
            record, notes=(*record.notes, f"The installed hook passes {examples} examples.")
        )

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
        # All projects keep their marks in one folder, and the guards of the others still need them.
        for transcript in conversations(self.places):
            with suppress(FileNotFoundError):
                shutil.rmtree(StoredMarks(transcript.stem).folder)

    @_os_error_as_refusal()
    def redo(self) -> "Record":
        record = self.journal.redo()
        self.reload()
        return record
