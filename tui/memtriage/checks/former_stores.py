"""Find the store that a project had before it was renamed or moved."""

import json
import os
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from memtriage.base.errors import Refusal
from memtriage.checks.project_records import (
    Record,
    has_left,
    is_in_use,
    marks_of,
    records_of,
    same_marks,
)
from memtriage.claude.hook_settings import LOCAL_SETTINGS
from memtriage.claude.locate import project_key, recorded_projects
from memtriage.claude.places import INDEX_NAME, Area, Places, inside, path_key, shorten
from memtriage.claude.stores import folders_with_key
from memtriage.files import git
from memtriage.memory.model import Memory

MAX_FILES_OF_NEW_STORE = 20
_TRANSCRIPTS_READ = 10
_TRANSCRIPTS_ASKED = 3  # for their project, while this one has no memory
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
    shared_with: Path | None = None  # a project that still uses it
    # Its folder is there without files and was never recorded, so it may never have had any.
    may_be_there: bool = False

    @property
    def can_move(self) -> bool:
        return not (self.chosen_folder or self.shared_with)

    def advice(self, places: Places) -> str:
        if self.chosen_folder:
            folder = json.dumps(shorten(self.chosen_folder), ensure_ascii=False)
            return f'To use it again, set "autoMemoryDirectory": {folder} in {LOCAL_SETTINGS}.'
        if self.shared_with:
            return (
                f"That store was shared with {shorten(self.shared_with)}, which still exists, so "
                f"it stays where it is. {advice_to_copy(places)}"
            )
        return f"`memtriage relink {shlex.quote(str(self.project or self.memory))}` brings it over."


def advice_to_copy(places: Places) -> str:
    return (
        f"To have some of its memos here, copy them to {shorten(places.memory)}, "
        f"with their lines in {INDEX_NAME}."
    )


class FormerStore(NamedTuple):
    store: AbandonedStore
    sign: Sign

    def sentence(self, places: Places) -> str:
        was = self.store.project or self.store.memory
        state = "holds no visible file" if self.store.project and was.is_dir() else "is gone"
        opening = (
            f"This project was at {shorten(was)}: {self.sign.value}."
            if self.sign.is_sure
            else f"Was this project at {shorten(was)}? That {state}, and {self.sign.value}."
        )
        return (
            f"{opening} Its memory is in {shorten(self.store.chosen_folder or self.store.memory)}, "
            f"which Claude Code does not read here. {self.store.advice(places)}"
        )


def abandoned_stores(
    places: Places, state_folder: Path | None, *, transcripts: int | None = None
) -> Iterator[AbandonedStore]:
    """The other stores that hold memos, once for each project that has left them.

    `transcripts` limits how many of each store are asked for their project.
    """
    for store in sorted(places.config.glob("projects/*/memory")):
        linked = Path(os.path.realpath(store)) if store.is_symlink() else None
        if places.memory in (store, linked) or not next(store.glob("*.md"), None):
            continue
        records = records_of(store, state_folder)
        most = 1 if transcripts == 0 and not records else transcripts
        known = dict.fromkeys((*records, *islice(recorded_projects(store.parent), most)))
        left = [path for path in known if has_left(path, records.get(path, {}))]
        if known and not left:
            continue
        # Transcripts also name other folders, such as worktrees.
        keyed = [path for path in left if project_key(path) == store.parent.name]
        staying = next((path for path in records if path not in left), None)
        unsure = [path for path in left if path not in records and os.path.isdir(path)]
        for project in [p for p in keyed if p not in unsure] or keyed or left[:1] or (None,):
            living = staying or living_project(store, project)
            if keyed or not living:
                yield AbandonedStore(store, project, linked, living, project in unsure)


def living_project(store: Path, former: Path | None, other_than: Path | None = None) -> Path | None:
    """A folder for which Claude Code would use this store, unless a setting names another.

    Only `former`, where the project is said to have been, must be in use to count.
    """
    if former and former != other_than and is_in_use(former):
        return former
    passed = (former, other_than)
    recorded = filter(os.path.isdir, recorded_projects(store.parent))
    if living := next((path for path in recorded if path not in passed), None):
        return living
    # A folder inside a repository uses the repository's store.
    keyed = (p for p in folders_with_key(store.parent.name) if git.checkout_root(p) in (None, p))
    return next((path for path in keyed if path not in passed), None)


def store_that_moved_along(places: Places) -> AbandonedStore | None:
    """A memory folder inside the project, if autoMemoryDirectory still has its old path."""
    root, named = places.main_checkout, places.memory
    if not root or inside(named, root) or not places.found_by.startswith("autoMemoryDirectory"):
        return None
    for former in named.parents:
        tail = named.relative_to(former)
        # Claude Code creates the named folder again, but nothing else of the old project.
        if is_in_use(former, apart_from=tail.parts[0]):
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
    # Only a shared store needs more than one transcript, and each costs time in every check.
    transcripts = (0 if memory.index else _TRANSCRIPTS_ASKED) if only_if_new else None
    best: dict[Path, FormerStore] = {}
    for store in abandoned_stores(places, state_folder, transcripts=transcripts):
        sign = _sign(memory, root, store, records_of(store.memory, state_folder))
        if sign and (not store.shared_with or (sign.is_sure and _awaits_copying(memory, store))):
            each = FormerStore(store, sign)
            best[store.memory] = min(best.get(store.memory, each), each, key=_doubt)
    return [each for each in best.values() if each.sign.is_sure] or list(best.values())


def _doubt(former: FormerStore) -> int:
    return list(Sign).index(former.sign)


def _awaits_copying(memory: Memory, store: AbandonedStore) -> bool:
    """Nothing but a copied memo shows that the user has dealt with a shared store."""
    names = (path.name for path in store.memory.glob("*.md") if path.name != INDEX_NAME)
    return not any(memory.places.memory / name in memory.documents for name in names)


def _are_copies(a: Path, b: Path) -> bool:
    first = _reflog(a).partition(b"\n")[0]
    return bool(same_marks(a, marks_of(b)) or (first and _reflog(b).startswith(first)))


def _sign(
    memory: Memory, root: Path, store: AbandonedStore, records: dict[Path, Record]
) -> Sign | None:
    # A copy of the project that still has the store shows all of that project's signs.
    if not store.project or (store.shared_with and _are_copies(root, store.shared_with)):
        return None
    same = same_marks(root, records.get(store.project, {}))
    if "repository" in same:
        return Sign.REPOSITORY
    if path_key(store.project) in _local_settings(memory, root):
        return Sign.GUARDS
    said = _transcript_openings(store.memory.parent)
    if _tells_of_commits(said, root):
        return Sign.COMMITS
    if _has_same_files(said, store.project, root):
        return Sign.FILES
    if store.project.name == root.name and not store.may_be_there:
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
    log = _reflog(root) if printed else b""
    return not printed.isdisjoint(re.findall(rb"(?m)^\w+ (\w{7})[^\t\n]*\tcommit", log))


def _reflog(root: Path) -> bytes:
    with suppress(OSError):
        return (root / ".git" / "logs" / "HEAD").read_bytes()
    return b""


def _has_same_files(said: bytes, former: Path, root: Path) -> bool:
    paths = set()
    for quoted in set(re.findall(rb'"file_path": ?("(?:[^"\\]|\\.)*")', said)):
        with suppress(ValueError):
            path = Path(json.loads(quoted))
            if inside(path, former):
                paths.add(root / path.relative_to(former))
    here = sum(map(os.path.isfile, paths))
    return here >= max(_FEWEST_FILES, len(paths) * _SHARE_OF_FILES)
