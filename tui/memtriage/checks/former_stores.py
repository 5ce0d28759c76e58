"""Find the store that a project had before it was renamed or moved."""

import json
import os
import re
import shlex
from contextlib import suppress
from enum import Enum
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from memtriage.base.errors import Refusal
from memtriage.base.json_folder import JsonFolder
from memtriage.claude.hook_settings import LOCAL_SETTINGS
from memtriage.claude.locate import recorded_projects
from memtriage.claude.places import INDEX_NAME, Area, Places, inside, path_key, shorten
from memtriage.claude.stores import folders_with_key
from memtriage.memory.model import Memory

MAX_FILES_OF_NEW_STORE = 20
_RECORD = "project"
_TRANSCRIPTS_READ = 10
_BYTES_READ = 500_000  # of each transcript
_FEWEST_FILES = 4
_SHARE_OF_FILES = 0.75


class Sign(Enum):
    """What links an abandoned store to this project."""

    REPOSITORY = "memtriage has seen this repository there"
    GUARDS = "this project's guards were installed there"
    COMMITS = "its conversations made commits of this checkout"
    SETTING = "autoMemoryDirectory still names a folder there"
    FOLDER = "this folder has the same number on disk"
    FILES = "the files of its conversations are here"
    NAME = "the folder has the same name"

    @property
    def is_sure(self) -> bool:
        return self in (Sign.REPOSITORY, Sign.GUARDS, Sign.COMMITS, Sign.SETTING)


class AbandonedStore(NamedTuple):
    memory: Path
    project: Path | None  # None if nothing records it
    # A folder that the user has chosen, by a symlink or a setting. It stays where it is.
    chosen_folder: Path | None = None

    @property
    def advice(self) -> str:
        if self.chosen_folder:
            folder = json.dumps(shorten(self.chosen_folder), ensure_ascii=False)
            return f'To use it again, set "autoMemoryDirectory": {folder} in {LOCAL_SETTINGS}.'
        return f"`memtriage relink {shlex.quote(str(self.project or self.memory))}` brings it over."


class FormerStore(NamedTuple):
    store: AbandonedStore
    sign: Sign

    @property
    def sentence(self) -> str:
        was = self.store.project or self.store.memory
        opening = (
            f"This project was at {shorten(was)}: {self.sign.value}."
            if self.sign.is_sure
            else f"Was this project at {shorten(was)}? That is gone, and {self.sign.value}."
        )
        return (
            f"{opening} Its memory is in {shorten(self.store.chosen_folder or self.store.memory)}, "
            f"which Claude Code does not read here. {self.store.advice}"
        )


def remember_project(memory: Memory, state_folder: Path) -> None:
    """Record whose store this is, by marks of the folder that outlast a change of its name."""
    root = memory.places.main_checkout
    if root and memory.index:
        record = {"version": 1, "path": str(root), **_identity(root)}
        folder = JsonFolder(state_folder)
        if folder.get(_RECORD) != record:
            with suppress(Refusal):  # The other signs remain.
                folder.put(_RECORD, record)


def forget_project(state_folder: Path) -> None:
    JsonFolder(state_folder).put(_RECORD, None)


def _identity(root: Path) -> dict[str, object]:
    """git writes `description` when it creates a repository, and never again."""
    with suppress(OSError):
        return {"repository": (root / ".git" / "description").stat().st_mtime_ns}
    with suppress(OSError):
        return {"folder": root.stat().st_ino}
    return {}


def _record_of(store: Path, state_folder: Path | None) -> dict[str, object]:
    """`state_folder` is that of the open store. Those of the others lie beside it."""
    if not state_folder:
        return {}
    record = JsonFolder(state_folder.with_name(path_key(store.resolve()))).get(_RECORD)
    return record if isinstance(record, dict) and record.get("version") == 1 else {}


def abandoned_stores(places: Places, state_folder: Path | None) -> list[AbandonedStore]:
    """The other stores that hold memos and that belong to no project that is known to exist."""
    found = []
    for store in sorted(places.config.glob("projects/*/memory")):
        linked = Path(os.path.realpath(store)) if store.is_symlink() else None
        if places.memory in (store, linked) or not next(store.glob("*.md"), None):
            continue
        path = _record_of(store, state_folder).get("path")
        project = Path(path) if isinstance(path, str) else None
        project = project or next(recorded_projects(store.parent), None)
        if not (project and os.path.isdir(project)) and not living_project(store):
            found.append(AbandonedStore(store, project, linked))
    return found


def living_project(store: Path, other_than: Path | None = None) -> Path | None:
    """A folder for which Claude Code would use this store, unless a setting names another."""
    recorded = filter(os.path.isdir, recorded_projects(store.parent))
    living = next((path for path in recorded if path != other_than), None)
    return living or next((p for p in folders_with_key(store.parent.name) if p != other_than), None)


def store_that_moved_along(places: Places) -> AbandonedStore | None:
    """A memory folder inside the project, if autoMemoryDirectory still has its old path."""
    root, named = places.main_checkout, places.memory
    if not root or inside(named, root) or not places.found_by.startswith("autoMemoryDirectory"):
        return None
    for former in named.parents:
        tail = named.relative_to(former)
        # Claude Code creates the named folder again, but nothing else of the old project.
        is_gone = all(path.name == tail.parts[0] for path in former.glob("*"))
        if not is_gone:
            break
        # One common name, such as memory/, is too weak a sign while the named folder is in use.
        if len(tail.parts) == 1 and os.path.isfile(places.index):
            continue
        if os.path.isfile(root / tail / INDEX_NAME) and not places.escape_of(root / tail):
            return AbandonedStore(root / tail, former, root / tail)
    return None


def former_stores(
    memory: Memory, state_folder: Path | None, *, only_if_new: bool = True
) -> list[FormerStore]:
    """The abandoned stores that seem to be this project's. A sure one rules out the guesses."""
    places = memory.places
    files = (path for path in memory.documents if places.area_of(path) is Area.MEMORY)
    is_new = not next(islice(files, MAX_FILES_OF_NEW_STORE, None), None)
    if (only_if_new and not is_new) or not (root := places.main_checkout):
        return []
    if moved := store_that_moved_along(places):
        return [FormerStore(moved, Sign.SETTING)]
    found = [
        FormerStore(store, sign)
        for store in abandoned_stores(places, state_folder)
        if (sign := _sign(memory, root, store, _record_of(store.memory, state_folder)))
    ]
    return [each for each in found if each.sign.is_sure] or found


def _sign(
    memory: Memory, root: Path, store: AbandonedStore, record: dict[str, object]
) -> Sign | None:
    if not store.project:
        return None
    same = {name for name, value in _identity(root).items() if record.get(name) == value}
    if "repository" in same:
        return Sign.REPOSITORY
    if path_key(store.project) in _local_settings(memory, root):
        return Sign.GUARDS
    said = _transcript_openings(store.memory.parent)
    if _tells_of_commits(said, root):
        return Sign.COMMITS
    if _has_same_files(said, store.project, root):
        return Sign.FILES
    if store.project.name == root.name:
        return Sign.NAME
    return Sign.FOLDER if "folder" in same else None


def _local_settings(memory: Memory, root: Path) -> str:
    """A personal hook in it names a folder that is called after the project's path."""
    with suppress(Refusal):
        if settings := memory.document(root / LOCAL_SETTINGS):
            return settings.text
    return ""


def _transcript_openings(folder: Path) -> bytes:
    openings = []
    for path in islice(filter(os.path.isfile, folder.glob("*.jsonl")), _TRANSCRIPTS_READ):
        with suppress(OSError), path.open("rb") as file:
            openings.append(file.read(_BYTES_READ))
    return b"\n".join(openings)


def _tells_of_commits(said: bytes, root: Path) -> bool:
    """`git commit` prints "[main 1a2b3c4]", and only the checkout that made it logs it so."""
    printed = set(re.findall(rb" ([0-9a-f]{7})[0-9a-f]*\] ", said))
    try:
        log = (root / ".git" / "logs" / "HEAD").read_bytes() if printed else b""
    except OSError:
        return False
    return not printed.isdisjoint(re.findall(rb"(?m)^\w+ (\w{7})[^\t\n]*\tcommit", log))


def _has_same_files(said: bytes, former: Path, root: Path) -> bool:
    paths = set()
    for quoted in set(re.findall(rb'"file_path": ?("(?:[^"\\]|\\.)*")', said)):
        with suppress(ValueError):
            path = Path(json.loads(quoted))
            if inside(path, former):
                paths.add(root / path.relative_to(former))
    here = sum(map(os.path.isfile, paths))
    return here >= max(_FEWEST_FILES, len(paths) * _SHARE_OF_FILES)
