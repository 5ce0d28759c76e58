"""The Markdown of work folders that no Memory holds: notes, and all files of closed tasks.

It is read only to look for secrets, so neither the first screen nor another check sees it.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from memtriage.memory.document import Document, Unreadable, read_document, stamp_of
from memtriage.memory.model import Memory
from memtriage.memory.work.log_audit import MAX_BYTES
from memtriage.memory.work.log_reading import Leak, read_lines
from memtriage.memory.work.task import ARCHIVE, LOG, own_files


class Searched(NamedTuple):
    """What is left of a file once it has been searched."""

    document: Document | None = None  # only if it holds a secret; never a log
    leaks: tuple[Leak, ...] = ()  # of a log


def unloaded_files(memory: Memory) -> Iterator[tuple[Path, Path]]:
    """Each with its task's folder. A file with two names comes once."""
    folders = [task.folder for task in memory.tasks] + list(_closed_folders(memory))
    own = (file for task in memory.tasks for file in (task.task, task.context, task.log) if file)
    seen = {os.path.realpath(file.path) for file in own}
    for folder in folders:
        for path in _markdown_in(folder):
            real = os.path.realpath(path)
            is_new = real not in seen and not {path, Path(real)} & memory.documents.keys()
            if is_new and os.path.isfile(real) and not memory.places.escape_of(path):
                seen.add(real)
                yield folder, path


def searched(path: Path) -> Searched:
    """A file that cannot be read cannot be redacted either, and is passed over."""
    with suppress(OSError, Unreadable):
        status = path.stat()
        if status.st_size <= MAX_BYTES:
            return _searched(path, stamp_of(status))
    return Searched()


@lru_cache(maxsize=10_000)
def _searched(path: Path, stamp: tuple[int, ...]) -> Searched:
    """The app checks after each edit, and these files seldom change."""
    if os.path.basename(os.path.realpath(path)).lower() == LOG or path.name.lower() == LOG:
        with path.open(encoding="utf-8", errors="replace") as file:
            return Searched(leaks=tuple(read_lines(file, []).leaks))
    document = read_document(path)
    return Searched(document if document.secrets else None)


def _closed_folders(memory: Memory) -> Iterator[Path]:
    for root in memory.places.work_roots:
        for folder in sorted((root / ARCHIVE).glob("*/")):
            if not memory.places.escape_of(folder) and own_files(folder):
                yield folder


def _markdown_in(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(n for n in folders if not n.startswith(".") and n != "node_modules")
        yield from (Path(parent, name) for name in sorted(names) if name.lower().endswith(".md"))
