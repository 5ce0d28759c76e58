"""The memos as they were at the last review, and what has become of them."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime

from memtriage.app.workspace import Workspace
from memtriage.claude.places import INDEX_NAME, inside
from memtriage.intents import RestoreMemo
from memtriage.markdown.links import find_links
from memtriage.memory.model import Memory

VERSION = 1
_NAME = "reviewed"


@dataclass(frozen=True)
class Changes:
    since: datetime
    new: tuple[str, ...]
    changed: tuple[str, ...]
    deleted: tuple[RestoreMemo, ...]  # by something other than memtriage


def _texts(memory: Memory) -> dict[str, str]:
    places = memory.places
    return {
        places.name_of(path): document.text
        for path, document in memory.documents.items()
        if inside(path, places.memory) and places.area_of(path)
    }


def save_snapshot(workspace: Workspace, deleted: Iterable[RestoreMemo]) -> None:
    """The `deleted` memos stay in it, so that a later review can still restore them."""
    files = {memo.id: memo.text for memo in deleted} | _texts(workspace.memory)
    now = datetime.now(UTC).isoformat()
    workspace.snapshots.put(_NAME, {"version": VERSION, "time": now, "files": files})


def changes_since_review(workspace: Workspace) -> Changes | None:
    """Return None if there is no snapshot that this version can read."""
    snapshot, memory = workspace.snapshots.get(_NAME), workspace.memory
    try:
        since = datetime.fromisoformat(snapshot["time"]).astimezone(UTC)
        old = {name: text for name, text in snapshot["files"].items() if isinstance(text, str)}
        if snapshot["version"] != VERSION:
            return None
    except (AttributeError, KeyError, TypeError, ValueError):
        return None
    places, now = memory.places, _texts(memory)
    removed = {
        places.name_of(path)
        for record in workspace.journal.history()
        if record.time > since and record.kind == "change" and not record.undone
        for path in record.removed
    }
    index, present = old.pop(INDEX_NAME, ""), set(now.values())
    unreadable = set(map(places.name_of, memory.unreadable))
    gone = [n for n in old if n not in now.keys() | removed | unreadable and old[n] not in present]
    return Changes(
        since,
        tuple(name for name in now if name not in old and name != INDEX_NAME),
        tuple(name for name in now if name in old and now[name] != old[name]),
        tuple(RestoreMemo(name, old[name], _pointer(index, name)) for name in gone),
    )


def _pointer(index: str, name: str) -> str:
    lines = (line.strip("\r\ufeff") for line in index.split("\n") if line.startswith(("- ", "* ")))
    own = (
        line for line in lines if [k.target.removeprefix("./") for k in find_links(line)] == [name]
    )
    return next(own, "")
