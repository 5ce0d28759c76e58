"""The notes and closed tasks that cannot be read, and so cannot be searched for secrets."""

from functools import lru_cache
from pathlib import Path

from memtriage.files.document import Unreadable, read_document, stamp_of
from memtriage.memory.model import Memory
from memtriage.work.log import Log
from memtriage.work.task import LOG
from memtriage.work.unloaded import unloaded_files


def unsearched_files(memory: Memory) -> dict[Path, str]:
    """The cause for each."""
    causes = {}
    for _, path in unloaded_files(memory):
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
