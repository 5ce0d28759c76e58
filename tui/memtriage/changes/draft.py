"""A Draft collects edits on a copy of the Memory, and turns them into one Plan."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from memtriage.base.errors import Refusal
from memtriage.changes.plan import Move, Plan, Step, Write
from memtriage.changes.readers_lines import ReadersLines
from memtriage.files.document import Document
from memtriage.markdown import frontmatter
from memtriage.memory import state
from memtriage.memory.entry import Entry
from memtriage.memory.model import Memory

RESERVED_ON_WINDOWS = {"con", "prn", "aux", "nul"} | {
    f"{device}{number}" for device in ("com", "lpt") for number in range(10)
}
# MEMORY.md and the instruction files mean something to the client.
_RESERVED = {"memory", "claude", "agents"} | RESERVED_ON_WINDOWS


class Draft:
    def __init__(self, memory: Memory) -> None:
        self.original = memory
        self.memory = memory  # with the edits so far
        self.places = memory.places
        self.notes: list[str] = []
        self.proposal: str | None = None  # text that the user may edit
        self.has_readers_text = False
        self.readers_lines = ReadersLines()
        self.new_lines: set[str] = set()  # pointers put into MEMORY.md, which must load
        self.new_ids: dict[str, str | None] = {}  # what became of entries; None if dropped
        self.reworded: dict[Path, Entry] = {}  # as they were; their index lines follow them
        self.direct_steps: list[Step] = []  # on logs and folders, which Memory has no copy of
        self.vacated: list[Path] = []  # folders to remove if no file is left in them
        self._before: dict[Path, str | None] = {}
        self._origins: dict[Path, Path] = {}  # of each renamed file
        self._mode_from: dict[Path, Path] = {}

    def document(self, path: Path) -> Document:
        """The file as it now stands; empty if there is none."""
        return self.memory.document(path) or Document(path, "")

    def write(self, path: Path, text: str | None, *, mode_from: Path | None = None) -> None:
        self.write_all({path: text}, mode_from=mode_from)

    def write_all(self, texts: dict[Path, str | None], *, mode_from: Path | None = None) -> None:
        """Write several files at once. A text of None deletes its file."""
        if mode_from:
            self._mode_from |= dict.fromkeys(texts, self._origins.get(mode_from, mode_from))
        for path in texts.keys() - self._before.keys():
            document = self.memory.document(path)
            self._before[path] = document.text if document else None
        if texts:
            self.memory = self.memory.after(texts)

    def set_keys(self, path: Path, keys: Mapping[str, str | None]) -> None:
        """Set keys in a file's frontmatter. None removes a key."""
        self.write(path, frontmatter.with_keys(self.document(path).text, keys))

    def change_state(
        self, name: str, *, add: Sequence[state.Record] = (), without: str | None = None
    ) -> None:
        """Add records to a file in .memtriage/, after removing those whose id is `without`."""
        text = state.changed(
            self.memory,
            name,
            add=add,
            remove=lambda record: without is not None and record.get("id") == without,
        )
        self.write(state.state_path(self.memory, name), text)

    def rename(self, source: Path, target: Path) -> None:
        self.write_all({source: None, target: self.document(source).text})
        origin = self._origins.pop(source, source)
        if self._before[origin] is not None:
            self._origins[target] = origin
        self.new_ids[self.places.name_of(source)] = self.places.name_of(target)

    def current_path(self, path: Path) -> Path:
        if path not in self._before:
            return path
        return next((now for now, origin in self._origins.items() if origin == path), path)

    def free_path(self, folder: Path, stem: str) -> Path:
        return self.free_paths(folder, [stem])[0]

    def free_paths(self, folder: Path, stems: list[str]) -> list[Path]:
        """Names that are new, and differ from each other, also where letter case does not count."""
        taken = {name.casefold() for name in (os.listdir(folder) if folder.is_dir() else ())}
        taken |= {path.name.casefold() for path in self._before if path.parent == folder}
        paths = []
        for wanted in stems:
            is_sub_index = wanted == "MEMORY" and folder != self.places.memory
            is_reserved = wanted.casefold() in _RESERVED and not is_sub_index
            stem = f"{wanted}-memo" if is_reserved else wanted or "memo"
            names = (f"{stem}.md" if n == 1 else f"{stem}-{n}.md" for n in count(1))
            name = next(name for name in names if name.casefold() not in taken)
            taken.add(name.casefold())
            paths.append(folder / name)
        return paths

    def find(self, entry: Entry) -> Entry:
        """An entry of an earlier version, as it now stands."""
        document = self.memory.documents.get(self.current_path(entry.path))
        if document and entry.rows is None:
            return self.memory.entries_of(document)[0]
        if document and entry.rows:
            wanted = [
                line.strip() for line in entry.document.lines[entry.line - 1 : entry.rows.stop]
            ]
            lines = [line.strip() for line in document.lines]
            starts = [r for r in range(len(lines)) if lines[r : r + len(wanted)] == wanted]
            if starts:
                start = min(starts, key=lambda row: abs(row + 1 - entry.line))
                rows = range(start, start + len(wanted))
                return replace(entry, document=document, rows=rows, cache={})
            for now in self.memory.entries_of(document):
                if now.id == entry.id:
                    return now
        raise Refusal(f"{entry.id} is no longer there.")

    def must_load(self, pointer: str) -> None:
        """Ask `settle` to keep a pointer that was put into MEMORY.md above the cutoff."""
        self.new_lines.add(pointer.partition("\n")[0].strip())

    def will_load(self, row: int) -> bool:
        """Whether a row of MEMORY.md loads now, or will once `settle` has made room."""
        line = self.document(self.places.index).lines[row]
        return self.memory.cutoff.loads(row) or line.strip() in self.new_lines

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    def plan(self, summary: str) -> Plan:
        before = dict(self._before)
        steps: list[Step] = []
        for target, origin in self._origins.items():
            if target in self.memory.documents and origin not in self.memory.documents:
                steps.append(Move(origin, target, before[origin]))
                before[target] = before.pop(origin)
        for path, old in before.items():
            document = self.memory.documents.get(path)
            new = document.text if document else None
            if new != old:
                steps.append(Write(path, old, new, self._mode_from.get(path)))
        steps += self.direct_steps
        return Plan(
            summary,
            tuple(steps),
            tuple(self.notes),
            self.proposal,
            tuple(self.vacated),
            self.has_readers_text,
        )
