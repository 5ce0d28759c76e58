"""Read the files of a store into a Memory."""

import os
from collections.abc import Container, Mapping
from dataclasses import replace
from pathlib import Path

from memtriage.base.errors import Refusal
from memtriage.claude import instructions
from memtriage.claude.loading import instruction_loads
from memtriage.claude.places import Places
from memtriage.files.document import (
    Document,
    Unreadable,
    labelled_secrets_in,
    read_document,
    with_known_secrets,
)
from memtriage.memory.model import Memory
from memtriage.secrets import StoreSecrets
from memtriage.work.folders import read_tasks
from memtriage.work.notes import logs_and_notes
from memtriage.work.secret_search import search_files
from memtriage.work.task import Task

MAX_FILES = 50_000
MAX_DEPTH = 12
MAX_TOTAL_BYTES = 200_000_000


def read_memory(
    places: Places, previous: Memory | None = None, clean: Container[int] = ()
) -> Memory:
    """Files that are as they were in `previous` are not read or analysed again.

    `clean` has the checksums of files, and of parts of logs, that are known to hold no secret.
    """
    places.forget_ignored()
    reader = _Reader(places, previous.documents if previous else {}, clean)
    for folder in (places.memory, places.archive, places.bank, places.rules_archive):
        if folder:
            reader.read_folder(folder, ".md")
    reader.read_folder(places.state, ".jsonl")
    rule_files = reader.read_rules()
    tasks = tuple(read_tasks(places, reader.read, reader.unreadable))
    memory = Memory(places, reader.documents, rule_files, reader.unreadable, tasks=tasks)
    return _with_secrets(memory, previous, clean)


def _with_secrets(memory: Memory, previous: Memory | None, clean: Container[int]) -> Memory:
    earlier = previous.searched if previous else {}
    searched = search_files(logs_and_notes(memory), earlier, clean)
    values = labelled_secrets_in(memory.documents.values())
    values = values.union(*(file.values for file in searched.values()))
    documents = {
        path: with_known_secrets(document, values) for path, document in memory.documents.items()
    }
    tasks = tuple(_task_with_known_secrets(task, documents, values) for task in memory.tasks)
    return replace(
        memory, documents=documents, tasks=tasks, secrets=StoreSecrets(values), searched=searched
    )


def _task_with_known_secrets(
    task: Task, documents: Mapping[Path, Document], values: frozenset[str]
) -> Task:
    return replace(
        task,
        task=task.task and documents[task.task.path],
        context=task.context and documents[task.context.path],
        log=task.log and replace(task.log, known=values),
    )


class _Reader:
    def __init__(
        self, places: Places, known: Mapping[Path, Document], clean: Container[int]
    ) -> None:
        self.places = places
        self.clean = clean
        self.known = {str(path): document for path, document in known.items()}
        self.documents: dict[Path, Document] = {}
        self.unreadable: dict[Path, str] = {}
        self.visited: set[str] = set()
        self.files = self.bytes = 0

    def read_folder(
        self, folder: Path, suffix: str, depth: int = 0, *, with_hidden: bool = False
    ) -> list[Path]:
        real = os.path.realpath(folder)
        if real in self.visited or not os.path.isdir(real):
            return []
        self.visited.add(real)
        too_deep = f"folders nest deeper than {MAX_DEPTH}" if depth > MAX_DEPTH else None
        if cause := too_deep or self.places.escape_of(folder):
            self.unreadable[folder] = cause
            return []
        try:
            with os.scandir(folder) as listing:
                items = sorted(listing, key=lambda item: item.name)
        except OSError as error:
            self.unreadable[folder] = (error.strerror or "it cannot be listed").lower()
            return []
        self.files += len(items)
        if self.files > MAX_FILES:
            raise Refusal(f"{folder} holds more than the limit of {MAX_FILES:,} files.")
        found, folders = [], []
        for item in items:
            if (item.name.startswith(".") and not with_hidden) or item.name == "node_modules":
                continue
            if item.name.lower().endswith(suffix):
                known = self.known.get(item.path)
                path = known.path if known else folder / item.name
                if self.read(path, is_link=item.is_symlink()):
                    found.append(path)
            elif os.path.isdir(item.path):
                folders.append(item)
        # Real folders first, so that a symlink to one of them is the name that is passed over.
        for item in sorted(folders, key=os.DirEntry.is_symlink):
            found += self.read_folder(
                folder / item.name, suffix, depth + 1, with_hidden=with_hidden
            )
        return found

    def read(self, path: Path, *, is_link: bool = True) -> Document | None:
        try:
            if is_link and (cause := self.places.escape_of(path)):
                raise Unreadable(path, cause)
            document = read_document(path, self.known.get(str(path)), self.clean)
        except Unreadable as error:
            if os.path.lexists(path):  # Else the agent has just deleted it.
                self.unreadable[path] = error.cause
            return None
        self.bytes += document.stamp[2]
        if self.bytes > MAX_TOTAL_BYTES:
            raise Refusal(f"The memory is larger than the limit of {MAX_TOTAL_BYTES // 10**6} MB.")
        self.documents[path] = document
        return document

    def read_rules(self) -> frozenset[Path]:
        rules = {
            folder: self.read_folder(folder, ".md", with_hidden=True)
            for folder in instructions.rule_folders(self.places)
        }
        loads = instruction_loads(self.places, self._look_at, lambda folder: rules.get(folder, ()))
        return frozenset(load.path for load in loads if load.is_rule_file and self.read(load.path))

    def _look_at(self, path: Path) -> Document | None:
        """Read a file without making it a part of the store."""
        if path in self.documents or not os.path.lexists(path):
            return self.documents.get(path)
        if cause := self.places.escape_of(path):
            raise Unreadable(path, cause)
        self.known[str(path)] = read_document(path, self.known.get(str(path)), self.clean)
        return self.known[str(path)]
