"""Find the work folders of a project, and read each into a Task."""

import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Protocol

from memtriage.claude.places import Places
from memtriage.files.document import Document
from memtriage.work.log import Log
from memtriage.work.task import ARCHIVE, CONTEXT, LOG, TASK, Task, own_files


class LoadedTasks(Protocol):
    """The part of a Memory that this package needs."""

    @property
    def places(self) -> Places: ...
    @property
    def tasks(self) -> tuple[Task, ...]: ...
    @property
    def documents(self) -> Mapping[Path, Document]: ...
    @property
    def unreadable(self) -> Mapping[Path, str]: ...


def read_tasks(
    places: Places, read: Callable[[Path], Document | None], unreadable: dict[Path, str]
) -> Iterator[Task]:
    """Each file that cannot be read is added to `unreadable`, with the cause."""
    roots = (root for root in places.work_roots if not places.escape_of(root))
    for folder in (folder for root in roots for folder in sorted(root.glob("*/"))):
        # A folder with none of the three files is not a task: tasks/ may also hold code.
        if folder.name != ARCHIVE and (files := own_files(folder)):
            task, context = (read(files[n]) if n in files else None for n in (TASK, CONTEXT))
            log = _log(places, files[LOG], unreadable) if LOG in files else None
            causes = {name: unreadable[path] for name, path in files.items() if path in unreadable}
            idle_days = places.settings.idle_days
            yield Task(places.name_of(folder), folder, task, context, log, idle_days, causes)


def _log(places: Places, path: Path, unreadable: dict[Path, str]) -> Log | None:
    cause = places.escape_of(path)
    if cause or not os.path.isfile(path) or not os.access(path, os.R_OK):
        unreadable[path] = cause or "it is not a regular file that can be opened"
        return None
    status = path.stat()
    return Log(path, status.st_size, status.st_mtime_ns)
