"""Bring the snapshot up to date. The journal tells memtriage's own writes from all others."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from memtriage.app.since.change import Change
from memtriage.app.since.snapshot_files import SnapshotFiles, texts_of
from memtriage.app.since.tracker import Tracker
from memtriage.base.deferred import deferred
from memtriage.base.folders import make_private_folder
from memtriage.memory.model import Memory
from memtriage.memory.reader import read_memory

if TYPE_CHECKING:
    from memtriage.app.since import replay
    from memtriage.journal import history
    from memtriage.journal.history import HistoryEntry
else:
    replay = deferred("memtriage.app.since.replay")
    history = deferred("memtriage.journal.history")

LOCK_SECONDS = 5


@contextmanager
def locked(state_folder: Path) -> Iterator[None]:
    make_private_folder(state_folder)
    with FileLock(state_folder / "snapshots.lock", timeout=LOCK_SECONDS, mode=0o600):
        yield


def update(stored: SnapshotFiles, memory: Memory, journal_folder: Path) -> None:
    """Call this with the lock held."""
    entries = history.History(journal_folder).entries if journal_folder.is_dir() else []
    last_entry = entries[-1].number if entries else 0
    seen = stored.seen() or _from_last_review(stored, entries)
    if seen or entries:
        # The Memory may be older than the journal, or than what another process has stored.
        memory = read_memory(memory.places, memory)
    texts = texts_of(memory)
    files, included = seen or (dict(texts), last_entry)
    changes, settled = stored.changes()
    tracker = Tracker(files, {change.name: change for change in changes}, settled)
    if included < last_entry:
        replay.Replay(tracker, memory, texts).play(e for e in entries if e.number > included)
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
    stored: SnapshotFiles, entries: "Sequence[HistoryEntry]"
) -> tuple[dict[str, str], int] | None:
    reviewed = stored.reviewed()
    if reviewed is None:
        return None
    files, time = reviewed
    earlier = (entry.number for entry in reversed(entries) if entry.describe()[0] <= time)
    return files, next(earlier, 0)
