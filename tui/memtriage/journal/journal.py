"""Apply, undo and redo a Plan. Each is one transaction and one history entry, under a lock."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout

from memtriage.base.errors import MovedOn, Refusal
from memtriage.base.folders import make_private_folder
from memtriage.changes.plan import Append, Plan, paths_of
from memtriage.guards.scopes import Site
from memtriage.journal import guard_files, transaction
from memtriage.journal.file_format import Damaged
from memtriage.journal.history import Action, Content, History, HistoryEntry, Record
from memtriage.journal.nodes import Conflict, Swap
from memtriage.journal.simulation import Simulation

LOCK_SECONDS = 10
APPEND_LOCK_SECONDS = 300  # many processes may log at once, and each must get its turn


class _Busy(Refusal):
    pass


class Journal:
    """The undo history of one store, in a private folder that the first change creates."""

    def __init__(self, folder: Path, guard_sites: Sequence[Site] = ()) -> None:
        self._folder = folder.absolute()
        self._guard_sites = guard_sites

    def apply(self, plan: Plan) -> Record:
        only_appends = all(isinstance(step, Append) for step in plan.steps)
        with self._writing(APPEND_LOCK_SECONDS if only_appends else None) as recovered:
            simulation = Simulation()
            for step in plan.steps:
                simulation.play(step)
            for folder in plan.vacated:
                simulation.remove_empty_folders(folder)
            paths = tuple(dict.fromkeys(path for step in plan.steps for path in paths_of(step)))
            content = Content(plan.summary, paths, plan.notes, simulation.all_effects())
            return self._commit("change", None, content, simulation, recovered)

    def undo(self, skip: bool = False) -> Record:
        """With skip, no file changes: the last change stays, and undo goes on to the one before."""
        return self._skip() if skip else self._take_back("undo")

    def withdraw(self, change: Record) -> Record:
        """Undo this change, and never one that another process has made since."""
        return self._take_back("undo", change.number)

    def redo(self) -> Record:
        return self._take_back("redo")

    def preview_undo(self) -> Plan:
        return self._preview("undo")

    def preview_redo(self) -> Plan:
        return self._preview("redo")

    def history(self) -> list[Record]:
        """The changes, undos and redos, newest first."""
        with self._refusing():
            return History(self._folder).records()

    def recover(self) -> list[str]:
        """Finish or roll back a killed change. A failure is returned as a message."""
        if not transaction.is_pending(self._folder):
            return []
        try:
            with self._locked():
                return transaction.recover(self._folder)
        except _Busy:  # the change is still being made, and whoever writes next recovers first
            return []
        except Refusal as refusal:
            return [str(refusal)]

    def purge(self) -> None:
        """Delete every stored text and all history."""
        if not self._folder.exists():
            return
        with self._locked():
            transaction.recover(self._folder)
            for entry in History(self._folder).entries:
                entry.path.unlink()
            with suppress(FileNotFoundError):
                shutil.rmtree(self._folder / transaction.RESCUED)

    def _preview(self, action: Action) -> Plan:
        with self._refusing():
            content, simulation = self._reverse(self._last(action), action)
        return Plan(content.summary, tuple(simulation.steps), content.notes)

    def _take_back(self, action: Action, only: int | None = None) -> Record:
        if not self._folder.exists():
            raise _nothing_to(action)
        with self._writing() as recovered:
            entry = self._last(action)
            if only not in (None, entry.change):
                raise Refusal(f"Change {only} is no longer the last one, so it stays.")

            def attempt() -> Record:
                content, simulation = self._reverse(entry, action)
                return self._commit(action, entry.change, content, simulation, recovered)

            for _ in range(transaction.ATTEMPTS):
                with suppress(MovedOn):  # the agent wrote just now, so merge again
                    return attempt()
            return attempt()

    def _skip(self) -> Record:
        if not self._folder.exists():
            raise _nothing_to("undo")
        with self._writing() as recovered:
            entry = self._last("undo")
            _, skipped = entry.describe()
            note = "Its files stay as they are. The next undo takes back the change before it."
            content = Content(f"Skipped: {skipped.summary}", notes=(note,))
            return self._commit("skip", entry.change, content, Simulation(), recovered)

    def _last(self, action: Action) -> HistoryEntry:
        entry = History(self._folder).to_take_back(action)
        if entry is None:
            raise _nothing_to(action)
        return entry

    def _reverse(self, entry: HistoryEntry, action: Action) -> tuple[Content, Simulation]:
        simulation = Simulation()
        try:
            _, content = entry.load()
            guard_files.take_back(simulation, content.effects, self._guard_sites)
        except (Conflict, Damaged) as cause:
            advice = " Skip it to reach older changes (undo --skip)." if action == "undo" else ""
            summary = entry.describe()[1].summary
            what = f"change {entry.change}" if isinstance(cause, Damaged) else f"“{summary}”"
            raise Conflict(f"Cannot {action} {what}: {cause}.{advice}") from cause
        return replace(
            content, notes=tuple(simulation.notes), effects=simulation.all_effects()
        ), simulation

    def _commit(
        self,
        action: Action,
        change: int | None,
        content: Content,
        simulation: Simulation,
        recovered: list[str],
    ) -> Record:
        entry, now = History(self._folder).next_entry(action, change), datetime.now(UTC)
        content = replace(content, notes=(*recovered, *content.notes))
        new_entry = Swap(entry.path, None, content.encode(now))
        transaction.run(self._folder, content.summary, simulation, new_entry)
        with suppress(OSError):  # the change is committed, and the next one trims again
            History(self._folder).trim()
        return entry.record(now, content)

    @contextmanager
    def _writing(self, seconds: float | None = None) -> Iterator[list[str]]:
        with self._locked(seconds):
            for newest in History(self._folder).entries[-1:]:
                newest.describe()  # refuses a history that a newer memtriage has added to
            yield transaction.recover(self._folder)

    @contextmanager
    def _locked(self, seconds: float | None = None) -> Iterator[None]:
        with self._refusing():
            make_private_folder(self._folder)
            try:
                with FileLock(self._folder / "lock", timeout=seconds or LOCK_SECONDS):
                    yield
            except Timeout as error:
                raise _Busy("Another memtriage is changing this memory. Try again.") from error

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise Refusal(f"{error.strerror or error}: {error.filename or self._folder}") from error


def _nothing_to(action: Action) -> Refusal:
    return Refusal(f"There is nothing to {action}.")
