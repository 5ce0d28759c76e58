"""What a survey has counted, kept for as long as what it was counted from stays the same."""

import hashlib
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from memtriage.base.errors import Refusal
from memtriage.base.json_folder import JsonFolder
from memtriage.claude.settings import memory_switch, settings_of
from memtriage.claude.skills import skills
from memtriage.claude.transcript_files import transcript_files
from memtriage.files import git
from memtriage.files.document import stamp_of
from memtriage.memory.model import Memory

VERSION = 1
Watch = Callable[[Path], None]
Numbers = TypeVar("Numbers", bound=list[Any])


def fingerprint(memory: Memory, journal: Path) -> str:
    """A hash of what the findings depend on, apart from the paths that the checks watch."""
    places = memory.places
    settings = settings_of(places)
    others = [
        journal,
        places.config / "projects",
        places.config / "memory",
        *transcript_files(places),
    ]
    return _hash_of(
        (
            date.today(),
            places,
            [(str(path), document.stamp) for path, document in memory.documents.items()],
            [(str(path), file.stamp) for path, file in memory.searched.items()],
            [(str(skill.path), skill.stamp) for skill in skills(places)],
            [task.folder for task in memory.tasks],
            sorted(memory.rule_files),
            settings,
            memory_switch(settings),
            memory.unreadable,
            memory.readings,
            [(str(path), _stamp(path)) for path in others],
            places.project and git.run(places.project, "rev-parse", "HEAD"),
        )
    )


def remembered(
    folder: JsonFolder, name: str, inputs: Iterable[object], compute: Callable[[Watch], Numbers]
) -> Numbers:
    """Compute the numbers again if the inputs have changed, or a path that `compute` watched.

    Only numbers and paths that exist are stored, so the cache holds no text of a memo.
    """
    key = [VERSION, _program_version(), *inputs]
    stored = folder.get(name)
    with suppress(KeyError, TypeError):
        stamps = {path: _stamp(Path(path)) for path in stored["watched"]}
        # The hash covers the numbers too, so that damaged ones are computed again.
        if stored["hash"] == _hash_of((key, stamps, stored["numbers"])):
            known: Numbers = stored["numbers"]
            return known
    stamps = {}

    def watch(path: Path) -> None:
        # When a missing path is created, the nearest folder above it changes.
        existing = next(filter(os.path.lexists, (path, *path.parents)), Path(path.anchor))
        stamps.setdefault(str(existing), _stamp(existing))

    numbers = compute(watch)
    record = {"version": VERSION, "watched": list(stamps), "numbers": numbers}
    with suppress(Refusal):  # Without a cache it is only slower.
        folder.put(name, record | {"hash": _hash_of((key, stamps, numbers))})
    return numbers


@cache
def _program_version() -> str:
    return version("memtriage")


def _stamp(path: Path) -> tuple[int, ...]:
    """A symlink that leads nowhere has its own stamp."""
    for read_status in (os.stat, os.lstat):
        with suppress(OSError, ValueError):
            return stamp_of(read_status(path))
    return ()


def _hash_of(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()
