"""What a survey has counted, kept for as long as what it was counted from stays the same."""

import hashlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from memtriage.base.errors import Refusal
from memtriage.base.json_folder import JsonFolder
from memtriage.claude.transcript_files import transcript_files
from memtriage.files import git
from memtriage.files.document import stamp_of
from memtriage.memory.model import Memory

VERSION = 1
_SETTINGS = ("settings.json", "settings.local.json")
Numbers = TypeVar("Numbers", bound=list[Any])


def fingerprint(memory: Memory, journal: Path) -> str:
    """A hash of what the findings depend on. The project's other files count by its commit."""
    places = memory.places
    folders = [places.config, *([places.project / ".claude"] if places.project else [])]
    others = [
        journal,
        places.start,
        *(folder / name for folder in folders for name in _SETTINGS),
        places.config / "projects",
        *(path for folder in folders for path in sorted(folder.glob("skills/*/SKILL.md"))),
        *transcript_files(places),
    ]
    return _hash_of(
        (
            date.today(),
            places,
            [(str(path), document.stamp) for path, document in memory.documents.items()],
            [(str(path), file.stamp) for path, file in memory.searched.items()],
            memory.unreadable,
            memory.readings,
            [(str(path), _stamp(path)) for path in others],
            places.project and git.run(places.project, "rev-parse", "HEAD"),
        )
    )


def remembered(
    folder: JsonFolder, name: str, fingerprints: Iterable[str], compute: Callable[[], Numbers]
) -> Numbers:
    """Only numbers are stored, so the cache can hold no secret."""
    key = [VERSION, _program_version(), *fingerprints]
    stored = folder.get(name)
    with suppress(KeyError, TypeError):
        # The hash covers the numbers too, so that damaged ones are computed again.
        if stored["hash"] == _hash_of((key, stored["numbers"])):
            known: Numbers = stored["numbers"]
            return known
    numbers = compute()
    with suppress(Refusal):  # Without a cache it is only slower.
        folder.put(name, {"version": VERSION, "hash": _hash_of((key, numbers)), "numbers": numbers})
    return numbers


@cache
def _program_version() -> str:
    return version("memtriage")


def _stamp(path: Path) -> tuple[int, ...]:
    try:
        return stamp_of(path.stat())
    except OSError:
        return ()


def _hash_of(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()
