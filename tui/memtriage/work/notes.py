"""The Markdown of work folders that no Memory holds: notes, and all files of closed tasks.

It is read only to look for secrets, so no screen lists it and no other check sees it.
"""

import os
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from memtriage.files.document import Unreadable, read_document, stamp_of
from memtriage.work.folders import LoadedTasks
from memtriage.work.log import Log
from memtriage.work.task import ARCHIVE, LOG, own_files


def note_files(memory: LoadedTasks) -> Iterator[tuple[Path, Path]]:
    """Yield each task's folder with each of its notes. A file with two names comes once."""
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


def logs_and_notes(memory: LoadedTasks) -> list[Path]:
    logs = [task.log.path for task in memory.tasks if task.log]
    return logs + [path for _, path in note_files(memory)]


def _closed_folders(memory: LoadedTasks) -> Iterator[Path]:
    for root in memory.places.work_roots:
        for folder in sorted((root / ARCHIVE).glob("*/")):
            if not memory.places.escape_of(folder) and own_files(folder):
                yield folder


def _markdown_in(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(n for n in folders if not n.startswith(".") and n != "node_modules")
        yield from (Path(parent, name) for name in sorted(names) if name.lower().endswith(".md"))


def unreadable_notes(memory: LoadedTasks) -> dict[Path, str]:
    """The notes that cannot be searched for secrets, each with the cause."""
    causes = {}
    for _, path in note_files(memory):
        try:
            cause = _cause(path, stamp_of(path.stat()))
        except OSError as error:
            cause = (error.strerror or "it cannot be opened").lower()
        if cause and path not in memory.unreadable:
            causes[path] = cause
    return causes


@lru_cache(maxsize=10_000)
def _cause(path: Path, stamp: tuple[int, int, int, int]) -> str | None:
    if path.name.lower() == LOG:  # A log may be of any size.
        modified, _, size, _ = stamp
        return None if Log(path, size, modified).ends_in_utf8 else "it is not UTF-8 text"
    try:
        read_document(path)
    except Unreadable as error:
        return error.cause
    return None
