"""The history has a file per entry. The file names give the order, even of damaged entries."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from memtriage.changes.plan import MoveFolder
from memtriage.journal import file_format
from memtriage.journal.nodes import Effect, File, Rename, Swap
from memtriage.journal.past_tense import past_tense

MAX_ENTRIES = 1000
MAX_BYTES = 64 * 2**20

Kind = Literal["change", "undo", "redo"]
Action = Literal["change", "undo", "redo", "skip"]
_KINDS: dict[str, Kind] = {"change": "change", "undo": "undo", "redo": "redo", "skip": "undo"}
_NAME = re.compile(r"(\d+)-(change|undo|redo|skip)-(\d+)\.jsonl")


@dataclass(frozen=True)
class Record:
    number: int
    time: datetime
    kind: Kind
    summary: str  # for an undo or a redo, that of the change
    paths: tuple[Path, ...]
    undone: bool
    notes: tuple[str, ...]
    removed: tuple[Path, ...] = ()  # deleted, or moved away

    @property
    def sentence(self) -> str:
        if self.kind == "change":
            return past_tense(self.summary)
        return f"{'Undid' if self.kind == 'undo' else 'Redid'} “{self.summary}”"


@dataclass(frozen=True)
class Content:
    summary: str
    paths: tuple[Path, ...] = ()
    notes: tuple[str, ...] = ()
    effects: tuple[Effect, ...] = ()

    def encode(self, time: datetime) -> File:
        return file_format.encode({"time": time.isoformat(), **vars(self)})


@dataclass(frozen=True, order=True)
class HistoryEntry:
    number: int
    action: str
    change: int  # the number of the change that this entry makes, undoes, redoes or skips
    path: Path

    def load(self) -> tuple[datetime, Content]:
        fields = file_format.load(self.path)
        lists = (tuple(fields[name]) for name in ("paths", "notes", "effects"))
        return datetime.fromisoformat(fields["time"]), Content(fields["summary"], *lists)

    def describe(self) -> tuple[datetime, Content]:
        """Like load, but a damaged entry is described as such."""
        try:
            return self.load()
        except file_format.Damaged:
            time = datetime.fromtimestamp(self.path.stat().st_mtime, UTC)
            return time, Content(f"Damaged record {self.path}")

    def record(self, time: datetime, content: Content, undone: bool = False) -> Record:
        kind = _KINDS[self.action]
        removed = tuple(
            effect.source if isinstance(effect, Rename | MoveFolder) else effect.path
            for effect in content.effects
            if isinstance(effect, Rename | MoveFolder)
            or (isinstance(effect, Swap) and effect.after is None)
        )
        return Record(
            self.number, time, kind, content.summary, content.paths, undone, content.notes, removed
        )


class History:
    """The entries as they are now, oldest first."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.entries = sorted(
            HistoryEntry(int(name[1]), name[2], int(name[3]), path)
            for path in folder.glob("*.jsonl")
            if (name := _NAME.fullmatch(path.name))
        )

    def next_entry(self, action: Action, change: int | None = None) -> HistoryEntry:
        number = self.entries[-1].number + 1 if self.entries else 1
        change = change or number
        return HistoryEntry(
            number, action, change, self._folder / f"{number:06}-{action}-{change}.jsonl"
        )

    def to_take_back(self, action: Action) -> HistoryEntry | None:
        """A redo takes back the last undo, just as an undo takes back the last change or redo."""
        done: dict[int, HistoryEntry] = {}
        undone: dict[int, HistoryEntry] = {}
        for entry in self.entries:
            done.pop(entry.change, None)
            undone.pop(entry.change, None)
            if entry.action == "change":
                undone.clear()
            if entry.action == "undo":
                undone[entry.change] = entry
            elif entry.action != "skip":
                done[entry.change] = entry
        return next(reversed((undone if action == "redo" else done).values()), None)

    def records(self) -> list[Record]:
        last_action = {entry.change: entry.action for entry in self.entries}
        records = []
        for entry in reversed(self.entries):
            with suppress(FileNotFoundError):  # another process has just trimmed the history
                undone = last_action.get(entry.number) == "undo"
                records.append(entry.record(*entry.describe(), undone))
        return records

    def trim(self) -> None:
        """Delete the oldest entries that exceed the limits. The newest always stays."""
        size = 0
        for age, entry in enumerate(reversed(self.entries)):
            size += entry.path.stat().st_size
            if age and (age >= MAX_ENTRIES or size > MAX_BYTES):
                for old in self.entries[:-age]:
                    old.path.unlink()
                return
