"""Bring the snapshot up to date. The journal tells memtriage's own writes from all others."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from filelock import FileLock

from memtriage.app.since.change import Change
from memtriage.app.since.snapshot_files import SnapshotFiles, texts_of
from memtriage.app.since.tracker import Tracker
from memtriage.base.folders import make_private_folder
from memtriage.changes.plan import MoveFolder, Overwrite
from memtriage.claude.places import inside
from memtriage.journal.history import History, HistoryEntry
from memtriage.journal.nodes import File, Link, Rename, Swap
from memtriage.memory.model import Memory
from memtriage.memory.reader import read_memory

LOCK_SECONDS = 5


@contextmanager
def locked(state_folder: Path) -> Iterator[None]:
    make_private_folder(state_folder)
    with FileLock(state_folder / "snapshots.lock", timeout=LOCK_SECONDS, mode=0o600):
        yield


def update(stored: SnapshotFiles, memory: Memory, journal_folder: Path) -> None:
    """Call this with the lock held."""
    entries = History(journal_folder).entries
    last_entry = entries[-1].number if entries else 0
    seen = stored.seen() or _from_last_review(stored, entries)
    if seen or entries:
        # The Memory may be older than the journal, or than what another process has stored.
        memory = read_memory(memory.places, memory)
    texts = texts_of(memory)
    files, included = seen or (dict(texts), last_entry)
    changes, settled = stored.changes()
    tracker = Tracker(files, {change.name: change for change in changes}, settled)
    replay = _Replay(tracker, memory, texts)
    for entry in entries:
        if entry.number > included:
            replay.play(entry)
    unreadable = set(memory.unreadable)
    for name in sorted(files.keys() - texts.keys()):
        path = memory.places.memory / name
        if unreadable.isdisjoint([path, *path.parents]):
            tracker.see(name, None)
    for name, text in texts.items():
        tracker.see(name, text)
    tracker.join_related()
    # The changes go first: if the rest is not written, they are only found again.
    stored.save_changes(list(tracker.changes.values()), tracker.settled)
    stored.save_seen(tracker.files, last_entry)
    stored.mark_current(texts)


def keep(stored: SnapshotFiles, kept: Sequence[Change]) -> None:
    """Accept changes as they were shown. What has been written since then stays open."""
    changes, settled = stored.changes()
    shown = {change.name: change.after for change in kept}
    rest = [
        replace(each, before=shown[each.name], old_name="") if each.name in shown else each
        for each in changes
    ]
    stored.save_changes([each for each in rest if not each.is_empty], settled)


def reopen(stored: SnapshotFiles, kept: Sequence[Change]) -> None:
    """Take back `keep`."""
    changes, settled = stored.changes()
    by_name = {change.name: change for change in changes}
    for each in kept:
        now = by_name.get(each.name, each)
        by_name[each.name] = replace(now, before=each.before, old_name=each.old_name)
    stored.save_changes(list(by_name.values()), settled)


def _from_last_review(
    stored: SnapshotFiles, entries: Sequence[HistoryEntry]
) -> tuple[dict[str, str], int] | None:
    reviewed = stored.reviewed()
    if reviewed is None:
        return None
    files, time = reviewed
    earlier = (entry.number for entry in reversed(entries) if entry.describe()[0] <= time)
    return files, next(earlier, 0)


class _Replay:
    """Tells the tracker what each journal entry did to the memos."""

    def __init__(self, tracker: Tracker, memory: Memory, texts: dict[str, str]) -> None:
        self._tracker = tracker
        self._places = memory.places
        self._texts = texts
        self._real_folder = Path(os.path.realpath(memory.places.memory))

    def play(self, entry: HistoryEntry) -> None:
        for effect in entry.describe()[1].effects:
            if isinstance(effect, Swap):
                self._swap(effect, entry.change)
            elif isinstance(effect, Rename | MoveFolder):
                self._rename(effect.source, effect.target, entry.change)
            elif isinstance(effect, Overwrite):
                self._tracker.forget_secrets(effect.before, effect.after)
        if entry.action == "undo":
            self._tracker.reopen(entry.change)

    def _swap(self, swap: Swap, number: int) -> None:
        tracker = self._tracker
        before, after = (n.text if isinstance(n, File) else None for n in (swap.before, swap.after))
        if name := self._name(swap.path):
            if not isinstance(swap.before, Link) and tracker.files.get(name) != before:
                tracker.see(name, before)
            text = self._texts.get(name) if isinstance(swap.after, Link) else after
            tracker.write(name, text, number)
        if before and after:
            tracker.forget_secrets(before, after)

    def _rename(self, source: Path, target: Path, number: int) -> None:
        files = self._tracker.files
        old, new = self._name(source), self._name(target)
        if old or new:
            pairs = [(old, new)]
        else:
            folder = self._in_memory_folder(source)
            prefix = f"{self._places.name_of(folder)}/"
            pairs = [
                (name, self._name(target / name.removeprefix(prefix)))
                for name in files
                if name.startswith(prefix)
            ]
        for old, new in pairs:
            text = files.get(old, self._texts.get(new))
            if old:
                self._tracker.write(old, None, number)
            if new:
                self._tracker.write(new, text, number)

    def _name(self, path: Path) -> str:
        """The name of the memo at this path. Empty if it is no memo."""
        path = self._in_memory_folder(path)
        if inside(path, self._places.memory):
            return self._places.name_of(path) if self._places.area_of(path) else ""
        return self._names_by_real_path.get(str(path), "") if path.suffix == ".md" else ""

    def _in_memory_folder(self, path: Path) -> Path:
        """The journal records paths with their symlinks resolved."""
        with suppress(ValueError):
            return self._places.memory / path.relative_to(self._real_folder)
        return path

    @cached_property
    def _names_by_real_path(self) -> dict[str, str]:
        return {os.path.realpath(self._places.memory / name): name for name in self._texts}
