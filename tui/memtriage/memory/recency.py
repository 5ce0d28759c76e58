"""When a file of the project was last written, and what was committed after that."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from memtriage.base.caching import per_memory
from memtriage.files import git
from memtriage.files.document import Document
from memtriage.memory.model import Memory

MAX_COMMITS = 500
_LOG = ("log", "--no-merges")


class Commit(NamedTuple):
    time: int
    subject: str


@per_memory
def _head(memory: Memory) -> str | None:
    return git.run(memory.places.project, "rev-parse", "HEAD") if memory.places.project else None


def written(memory: Memory, document: Document) -> float:
    """A clone gives every file the time of cloning, so an unedited file goes by its commit."""
    head = _head(memory)
    return _written(document, head) if head else document.modified


@lru_cache(maxsize=1024)
def _written(document: Document, head: str) -> float:
    """`head` is only a part of the cache's key, so that a new commit is seen."""
    path, modified = document.path, document.modified
    time = git.run(path.parent, *_LOG, "-1", "--format=%ct", "--", f":(literal){path.name}")
    if not time or int(time) >= modified:
        return modified
    # Not `git status`, which would run the filters that the repository's configuration names.
    committed = git.run(path.parent, "cat-file", "blob", f"HEAD:./{path.name}") or ""
    is_unedited = committed.split() == document.text.split()
    return int(time) if is_unedited else modified


def commits_after(memory: Memory, time: float, outside: Path) -> list[Commit]:
    """Newest first, without those that touch only this folder."""
    project = memory.places.project
    if not project or not _head(memory) or not outside.is_relative_to(project):
        return []
    log = git.run(
        project,
        *(*_LOG, f"--max-count={MAX_COMMITS}", f"--since=@{int(time) + 1} +0000"),
        *("--format=%ct %s", "--", ".", f":(exclude,literal){outside.relative_to(project)}"),
    )
    rows = (line.partition(" ") for line in (log or "").split("\n") if line)
    return [Commit(int(stamp), subject) for stamp, _, subject in rows]
