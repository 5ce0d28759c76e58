"""Record which project a store belongs to, and tell whether that project has left its folder."""

import os
from contextlib import suppress
from pathlib import Path

from memtriage.base.errors import Refusal
from memtriage.base.json_folder import JsonFolder
from memtriage.claude.places import path_key, recorded_path
from memtriage.memory.model import Memory

_RECORD = "project"
_EARLIER_RECORD = "earlier-project"  # Two projects can share a store.
Record = dict[str, object]


def remember_project(memory: Memory, state_folder: Path) -> None:
    """Record whose store this is, by marks of the folder that outlast a change of its name."""
    root = memory.places.main_checkout
    if not root or not memory.index:
        return
    record = {"version": 1, "path": str(root), **marks_of(root)}
    folder = JsonFolder(state_folder)
    if (earlier := folder.get(_RECORD)) == record:
        return
    records = _records_in(folder)
    if root in records and has_left(root, records[root]):
        return  # The record is what leads the project back to this store.
    with suppress(Refusal):  # The other signs remain.
        if isinstance(earlier, dict) and earlier.get("path") != str(root):
            folder.put(_EARLIER_RECORD, earlier)
        folder.put(_RECORD, record)


def forget_project(state_folder: Path) -> None:
    for name in (_RECORD, _EARLIER_RECORD):
        JsonFolder(state_folder).put(name, None)


def remembered_projects(store: Path, state_folder: Path) -> dict[Path, bool]:
    """The paths at which memtriage has seen a store's project, and whether it has left each."""
    return {path: has_left(path, each) for path, each in records_of(store, state_folder).items()}


def marks_of(root: Path) -> Record:
    """git writes `description` when it creates a repository, and never again."""
    with suppress(OSError):
        return {"repository": (root / ".git" / "description").stat().st_mtime_ns}
    with suppress(OSError):
        return {"folder": root.stat().st_ino}
    return {}


def same_marks(root: Path, record: Record) -> set[str]:
    return {name for name, value in marks_of(root).items() if record.get(name) == value}


def records_of(store: Path, state_folder: Path | None) -> dict[Path, Record]:
    """`state_folder` is that of the open store. Those of the others lie beside it."""
    if not state_folder:
        return {}
    return _records_in(JsonFolder(state_folder.with_name(path_key(store.resolve()))))


def _records_in(folder: JsonFolder) -> dict[Path, Record]:
    """The latest comes first."""
    records: dict[Path, Record] = {}
    for record in map(folder.get, (_RECORD, _EARLIER_RECORD)):
        if not isinstance(record, dict):
            break
        if record.get("version") == 1 and (path := recorded_path(record.get("path"))):
            records.setdefault(path, record)
    return records


def is_in_use(folder: Path, apart_from: str = "") -> bool:
    """Whether it holds .git or a visible file. An open editor creates a renamed folder again."""
    if os.path.lexists(folder / ".git"):
        return True
    try:
        visible = [p for p in folder.iterdir() if p.name[0] != "." and p.name != apart_from]
    except (OSError, ValueError):
        return os.path.isdir(folder)  # What cannot be read may be in use.
    return any(os.path.islink(p) or not os.path.isdir(p) or is_in_use(p) for p in visible)


def has_left(project: Path, record: Record) -> bool:
    """A project may have no files at all, and then its folder is still the recorded one."""
    return not is_in_use(project) and not same_marks(project, record)
