"""Tell the tracker what each journal entry did to the memos."""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from memtriage.app.since.tracker import Tracker
from memtriage.changes.plan import MoveFolder, Overwrite
from memtriage.claude.places import inside
from memtriage.journal.history import HistoryEntry
from memtriage.journal.nodes import File, Link, Rename, Swap
from memtriage.memory.model import Memory


class Replay:
    def __init__(self, tracker: Tracker, memory: Memory, texts: dict[str, str]) -> None:
        self._tracker = tracker
        self._places = memory.places
        self._texts = texts
        self._real_folder = Path(os.path.realpath(memory.places.memory))

    def play(self, entries: Iterable[HistoryEntry]) -> None:
        for entry in entries:
            self._play(entry)

    def _play(self, entry: HistoryEntry) -> None:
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
