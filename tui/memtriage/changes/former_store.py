"""Bring the store of a renamed or moved project into the store that it has now."""

import os
import re
from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

from memtriage.base.display import count
from memtriage.base.errors import Refusal
from memtriage.changes.bank.bank import project_of
from memtriage.changes.draft import Draft
from memtriage.changes.editing import relink
from memtriage.changes.guards import relinking
from memtriage.changes.index.joining import join_indexes
from memtriage.changes.plan import Move, Write
from memtriage.changes.settle import settle
from memtriage.checks.former_stores import AbandonedStore, advice_to_copy, living_project
from memtriage.claude.places import Area, inside, shorten
from memtriage.files.document import Document, Unreadable
from memtriage.intents import Relink
from memtriage.memory import state
from memtriage.memory.reader import read_memory
from memtriage.memory.startup import other_store


def bring_over(draft: Draft, intent: Relink) -> str:
    project_of(draft)
    _refuse_wrong_store(draft, intent)
    places = draft.places
    former = Draft(read_memory(replace(places, memory=intent.store)))
    files = _files_in(intent.store)
    _rename_clashing(draft, former, files)
    # Only where two indexes are joined does the draft need the memos, to keep them reachable.
    is_joining = draft.memory.index is not None
    for source in files:
        now = former.current_path(source)
        target = places.memory / now.relative_to(intent.store)
        document = former.memory.documents.get(now)
        if os.path.lexists(target):
            _join(draft, former, source, target)
        elif document and (is_joining or document is not former.original.documents.get(source)):
            draft.rename(source, target)
            draft.write(target, document.text)
        else:
            draft.direct_steps.append(Move(source, target))
    # Such a file is new in this change, such as a sub-index that made room for a longer pointer.
    renamed = set(map(former.current_path, files))
    for path, document in former.memory.documents.items():
        if inside(path, intent.store) and path not in renamed and not path.exists():
            _write_new(draft, places.memory / path.relative_to(intent.store), document)
    relinking.follow_store(draft, former, intent.project)
    if intent.project and intent.project != places.main_checkout:
        _note_old_paths(draft, former, intent.project)
    draft.vacated.append(intent.store)
    was = shorten(intent.project or intent.store)
    return f"Bring over the memory of {was} ({count(len(files), 'file')})"


def _refuse_wrong_store(draft: Draft, intent: Relink) -> None:
    store, own = intent.store, draft.places.memory
    if inside(own, store) or inside(store, own) or store.resolve() == own:
        raise Refusal(f"{shorten(store)} is this project's store already.")
    if store.is_symlink():
        advice = AbandonedStore(store, intent.project, store.resolve()).advice(draft.places)
        raise Refusal(f"{shorten(store)} is a symlink, so its files stay where they are. {advice}")
    if store.name != "memory" or not _files_in(store):
        raise Refusal(f"Claude Code has no memory for {shorten(intent.project or store)}.")
    # This project's own former store is free, now that autoMemoryDirectory names another.
    own_project = None if other_store(draft.places) else draft.places.main_checkout
    living = living_project(store, intent.project, other_than=own_project)
    if living and intent.project and living != intent.project:
        advice = AbandonedStore(store, intent.project, shared_with=living).advice(draft.places)
        raise Refusal(f"The memory of {shorten(intent.project)} is in {shorten(store)}. {advice}")
    if living:
        raise Refusal(
            f"{shorten(living)} still exists, and {shorten(store)} is its memory. "
            f"{advice_to_copy(draft.places)} If no project lives there any more, rename the "
            "folder and run `relink` again."
        )


def _files_in(folder: Path) -> list[Path]:
    """A symlink to a folder counts as a file."""
    found = []
    for parent, folders, names in os.walk(folder):
        links = [name for name in folders if Path(parent, name).is_symlink()]
        found += [Path(parent, name) for name in (*names, *links)]
    return sorted(found)


def _folded(path: Path) -> str:
    return normalize("NFC", str(path)).casefold()


def _rename_clashing(draft: Draft, former: Draft, files: list[Path]) -> None:
    """Give a new name, and new links, to each memo whose name a different memo has here."""
    store, own = former.places.memory, draft.places.memory
    present = {_folded(path.relative_to(own)) for path in _files_in(own)}
    taken = present | {_folded(path.relative_to(store)) for path in files}
    for source in files:
        name, document = source.relative_to(store), former.original.documents.get(source)
        if _folded(name) not in present or source == former.places.index:
            continue
        here = draft.memory.documents.get(own / name)
        if not document or source.suffix == ".jsonl" or (here and here.text == document.text):
            continue
        number = 2
        while _folded(free := name.with_stem(f"{name.stem}-{number}")) in taken:
            number += 1
        taken.add(_folded(free))
        relink.move_file(former, source, store / free)
        key = document.meta.get("name")
        if key and key in (name.stem, here and here.meta.get("name")):
            _change_name_key(former, store / free)
        draft.note(f"{name.as_posix()} comes as {free.as_posix()}, as its name is taken.")
    if former.new_ids:
        settle(former)


def _change_name_key(former: Draft, path: Path) -> None:
    """Otherwise a [[name]] link to this memo would lead to the other store's memo."""
    links = former.memory.graph.references_to(path)
    former.set_keys(path, {"name": path.stem})
    relink.repoint(former, links, path)


def _note_old_paths(draft: Draft, former: Draft, project: Path) -> None:
    old_path = re.compile(rf"(?:{re.escape(str(project))}|{re.escape(shorten(project))})(?![\w-])")
    names = [
        former.places.name_of(path)
        for path, document in former.memory.documents.items()
        if former.places.area_of(path) is Area.MEMORY and old_path.search(document.text)
    ]
    if names:
        draft.note(f"The old path {shorten(project)} is still in the text of {', '.join(names)}.")


def _write_new(draft: Draft, target: Path, document: Document) -> None:
    if os.path.lexists(target):
        raise Refusal(f"Both stores need the name {draft.places.name_of(target)}. Rename it here.")
    draft.write(target, document.text)


def _join(draft: Draft, former: Draft, source: Path, target: Path) -> None:
    """Both stores have this file. Whatever cannot be joined stays in the former one."""
    document = former.memory.documents.get(source)
    if source == former.places.index:
        if not document:
            raise Unreadable(source, former.memory.unreadable.get(source, "it cannot be read"))
        join_indexes(draft, document)
    elif document and source.parent == former.places.state and not state.problem(document):
        known = state.records(draft.memory, source.stem)
        records = state.records(former.memory, source.stem)
        draft.change_state(source.stem, add=[each for each in records if each not in known])
    elif not document or source.suffix == ".jsonl":
        draft.note(f"{shorten(source)} stays, as {draft.places.name_of(target)} exists.")
        return
    draft.direct_steps.append(Write(source, former.original.documents[source].text, None))
