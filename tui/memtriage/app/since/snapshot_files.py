"""The files of the snapshot in the state folder. A damaged one counts as missing."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from memtriage.app.since.change import Change
from memtriage.base.json_folder import JsonFolder
from memtriage.claude.places import inside
from memtriage.memory.model import Memory

VERSION = 1
MAX_CHARACTERS = 50_000_000  # of the memos, and again of the changes
MAX_SETTLED = 100
_DAMAGE = (AttributeError, KeyError, TypeError, ValueError)


def texts_of(memory: Memory) -> dict[str, str]:
    """The Markdown files in the memory folder, by name."""
    places = memory.places
    return {
        places.name_of(path): document.text
        for path, document in memory.documents.items()
        if inside(path, places.memory) and places.area_of(path)
    }


def digest_of(texts: dict[str, str]) -> str:
    digest = hashlib.sha256()
    for name in sorted(texts):
        digest.update(f"{name}\0{texts[name]}\0".encode(errors="replace"))
    return digest.hexdigest()


class SnapshotFiles:
    def __init__(self, folder: JsonFolder) -> None:
        self._folder = folder

    def is_current(self, texts: dict[str, str]) -> bool:
        """Answered from a small file, so that an unchanged store costs little."""
        return bool(self._get("seen-digest").get("digest") == digest_of(texts))

    def seen(self) -> tuple[dict[str, str], int] | None:
        """The texts as last seen, and the number of the last journal entry that they include."""
        stored = self._get("seen")
        with suppress(*_DAMAGE):
            return _texts(stored["files"]), int(stored["entry"])
        return None

    def reviewed(self) -> tuple[dict[str, str], datetime] | None:
        """The texts and the time that earlier versions stored at the end of a review."""
        stored = self._get("reviewed")
        with suppress(*_DAMAGE):
            return _texts(stored["files"]), datetime.fromisoformat(stored["time"]).astimezone(UTC)
        return None

    def changes(self) -> tuple[list[Change], list[tuple[int, Change]]]:
        """The open changes, and the settled ones with the numbers of their journal entries."""
        stored = self._get("changes")
        with suppress(*_DAMAGE):
            settled = [(int(number), _change(each)) for number, each in stored["settled"]]
            return list(map(_change, stored["open"])), settled
        return [], []

    def save_changes(
        self, changes: Sequence[Change], settled: Sequence[tuple[int, Change]]
    ) -> None:
        """Past the bound, settled changes go first, then the oldest, and deletions last."""
        room = MAX_CHARACTERS

        def fits(change: Change) -> bool:
            nonlocal room
            room -= len(change.before or "") + len(change.after)
            return room >= 0

        by_worth = sorted(changes, key=lambda change: change.is_deleted)[::-1]
        names = {change.name for change in by_worth if fits(change)}
        self._put(
            "changes",
            open=[asdict(change) for change in changes if change.name in names],
            settled=[(n, asdict(change)) for n, change in settled[-MAX_SETTLED:] if fits(change)],
        )

    def save_seen(self, texts: dict[str, str], entry: int) -> None:
        """A store past the bound has no snapshot."""
        self._folder.put("seen-digest", None)
        if sum(map(len, texts.values())) > MAX_CHARACTERS:
            self._folder.put("seen", None)
        else:
            self._put("seen", files=texts, entry=entry)
        self._folder.put("reviewed", None)

    def mark_current(self, texts: dict[str, str]) -> None:
        self._put("seen-digest", digest=digest_of(texts))

    def _get(self, name: str) -> dict[str, Any]:
        stored = self._folder.get(name)
        return stored if isinstance(stored, dict) and stored.get("version") == VERSION else {}

    def _put(self, name: str, **fields: object) -> None:
        self._folder.put(name, {"version": VERSION, **fields})


def _texts(stored: Any) -> dict[str, str]:
    return {name: text for name, text in stored.items() if isinstance(text, str)}


def _change(stored: Any) -> Change:
    change = Change(**stored)
    texts = [change.name, change.after, change.old_name, change.pointer]
    if change.before is not None:
        texts.append(change.before)
    if "\0" in "".join(texts):  # Joining also refuses whatever is not a text.
        raise ValueError("No memo holds a NUL.")
    return change
