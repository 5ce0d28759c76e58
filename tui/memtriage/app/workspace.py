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

from memtriage.app.first_reading import first_reading
from memtriage.base.errors import MovedOn, Refusal
from memtriage.base.json_folder import JsonFolder
from memtriage.checks.check import Inputs
from memtriage.checks.registry import run_checks
from memtriage.claude.locate import locate
from memtriage.claude.places import Places, path_key
from memtriage.memory.model import Memory
from memtriage.memory.reader import read_memory

if TYPE_CHECKING:
    from memtriage.app.review.snapshot import Changes
    from memtriage.changes.plan import Plan
    from memtriage.checks.finding import Finding
    from memtriage.claude.reads import Reads
    from memtriage.intents import InstallGuards, Intent
    from memtriage.journal import Journal, Record

REPLANS = 5


@contextmanager
def _refusing() -> Iterator[None]:
    """A disk that says no is not a bug."""
    try:
        yield
    except OSError as error:
        named = f": {error.filename}" if error.filename else "."
        raise Refusal(f"{error.strerror or error}{named}") from error


class Workspace:
    """Checks and plans are imported on first use, so that the list shows without them."""

    @_refusing()
    def __init__(self, places: Places, private: Path | None = None) -> None:
        """`private` replaces the user's state and cache folders."""
        self.places = places
        self._private = private
        key = path_key(places.memory)
        self.state_folder = (private or platformdirs.user_state_path("memtriage", False)) / key
        cache = private / "cache" if private else platformdirs.user_cache_path("memtriage", False)
        self.cache = JsonFolder(cache / key)
        self.snapshots = JsonFolder(self.state_folder / "snapshots")
        self.logs = JsonFolder(self.state_folder / "logs")
        self._reading = threading.Lock()
        self.recovered = self._recover()
        self.memory = first_reading(places, self.cache)

    @classmethod
    @_refusing()
    def open(cls, path: Path) -> "Workspace":
        return cls(locate(path))

    def sibling(self, places: Places) -> "Workspace":
        return Workspace(replace(places, data=self.places.data), self._private)

    @cached_property
    def journal(self) -> "Journal":
        from memtriage.guards.scopes import sites
        from memtriage.journal import Journal

        return Journal(self.state_folder / "journal", sites(self.places))

    @cached_property
    def _reports(self) -> "Journal":
        from memtriage.journal import Journal

        return Journal(self.state_folder / "reports")

    def _recover(self) -> list[str]:
        """Without importing the journal, unless a change was interrupted."""
        if not glob("*/intent.*", root_dir=self.state_folder):
            return []
        return [*self.journal.recover(), *self._reports.recover()]

    @_refusing()
    def reload(self) -> bool:
        """Read what has changed on disk, and say whether anything has."""
        with self._reading:
            old, new = self.memory, read_memory(self.places, self.memory)
            is_same = new.documents == old.documents and new.unreadable == old.unreadable
            if is_same and (new.tasks, new.secrets) == (old.tasks, old.secrets):
                return False
            self.memory = new
            # A later task of the same name starts a log of its own.
            for folder in {task.folder for task in old.tasks} - {t.folder for t in new.tasks}:
                from memtriage.work import seen_logs as log_watch

                log_watch.forget(self.logs, folder)
            return True

    @_refusing()
    def check(
        self, only: Collection[str] | None = None, memory: Memory | None = None
    ) -> "list[Finding]":
        return run_checks(Inputs(memory or self.memory, self.logs), only)

    @_refusing()
    def reads(self) -> "Reads | None":
        """Which memos the agent has read. None without transcripts: unknown, not unused."""
        from memtriage.claude.reads import scan

        cached = self.cache.get("reads")
        reads, scanned = scan(self.places, cached)
        if reads and scanned != cached:
            with suppress(Refusal):  # Without a cache it is only slower.
                self.cache.put("reads", scanned)
        return reads

    def changes(self) -> "Changes | None":
        """Since the last review on this machine."""
        from memtriage.app.review.snapshot import changes_since

        return changes_since(self.snapshots.get("reviewed"), self.memory, self.journal.history())

    def take_snapshot(self) -> None:
        from memtriage.app.review.cards import undecided_deletions
        from memtriage.app.review.snapshot import snapshot_of

        undecided = undecided_deletions(self.memory, self.changes())
        self.snapshots.put("reviewed", snapshot_of(self.memory, undecided))

    @_refusing()
    def preview(self, intent: "Intent", memory: Memory | None = None) -> "Plan":
        """On the files as they are now, unless another Memory is given."""
        from memtriage.changes.planner import plan

        if not memory:
            self.reload()
        return plan(memory or self.memory, intent)

    def apply(self, intent: "Intent", seen: "Plan | None" = None) -> "Record | None":
        """None if there is nothing to change.

        A file that has moved on is planned for again. If that changes other lines than the plan
        that the user has `seen`, MovedOn is raised.
        """
        from memtriage.intents import InstallGuards

        recovered = self._recover()  # Another process may have been killed since the start.
        for _ in range(REPLANS):
            plan = self.preview(intent)
            if seen and plan.changed_lines() != seen.changed_lines():
                raise MovedOn("The files have changed since the preview.")
            if not plan.steps:
                return None
            with suppress(MovedOn):
                record = self.journal.apply(plan)
                record = replace(record, notes=(*recovered, *record.notes))
                self.reload()
                self._remember_logs(plan)
                return self._proved(intent, record) if isinstance(intent, InstallGuards) else record
        raise MovedOn("Something else keeps changing these files. Nothing was done; try again.")

    def _remember_logs(self, plan: "Plan") -> None:
        from memtriage.changes.plan import Append

        if written := {step.path for step in plan.steps if isinstance(step, Append)}:
            from memtriage.work import seen_logs as log_watch

            log_watch.remember(self.logs, self.memory, written)

    def _proved(self, intent: "InstallGuards", record: "Record") -> "Record":
        """Run the installed command on the examples, and take back a guard that fails them."""
        from memtriage.guards.doctor import examine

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
        """Outside the history, so that one undo still takes back the review that it is about."""
        from memtriage.intents import SaveReport

        self._reports.apply(self.preview(SaveReport(path, text)))
        self._reports.purge()

    @_refusing()
    def undo(self, *, skip: bool = False) -> "Record":
        record = self.journal.undo(skip)
        self.reload()
        return record

    @_refusing()
    def purge(self) -> None:
        """Delete every copy of the user's text that memtriage keeps."""
        self.journal.purge()
        self._reports.purge()
        self.snapshots.clear()
        self.logs.clear()
        self.cache.clear()

    @_refusing()
    def redo(self) -> "Record":
        record = self.journal.redo()
        self.reload()
        return record
