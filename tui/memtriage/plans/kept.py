"""The pointers of archived memos wait in .memtriage/ until their memos return."""

import os
from dataclasses import replace
from pathlib import Path

from memtriage.memory import state
from memtriage.memory.links import Style, find_links
from memtriage.memory.places import Area
from memtriage.plans.draft import Draft
from memtriage.plans.pointers import Pointer
from memtriage.plans.relink import href
from memtriage.plans.splice import with_spans
from memtriage.text.secrets import redact

POINTERS = "pointers"


def keep_pointers(draft: Draft, path: Path, former: Path, pointers: list[Pointer]) -> None:
    name = draft.places.name_of(path)
    added = [
        {
            "id": name,
            "was": draft.places.name_of(former),
            "file": draft.places.name_of(pointer.file),
            "line": redact(pointer.line),
            "heading": redact(pointer.heading),
            "above": redact(pointer.above),
        }
        | ({} if pointer.left is None else {"left": redact(pointer.left)})
        for pointer in pointers
    ]
    if added:
        change_state(draft, POINTERS, add=added, without=name)


def take_pointers(draft: Draft, path: Path) -> list[Pointer]:
    places, name = draft.places, draft.places.name_of(path)
    records = state.records(draft.memory, POINTERS, "id", "file", "line", "heading", "above")
    pointers = []
    for record in records:
        file = Path(os.path.normpath(places.memory / record["file"]))
        if record["id"] == name and places.area_of(file) is Area.MEMORY:
            left = record["left"] if isinstance(record.get("left"), str) else None
            pointers.append(Pointer(file, record["line"], record["heading"], record["above"], left))
    if pointers:
        change_state(draft, POINTERS, without=name)
    return pointers


def former_path(draft: Draft, archived: Path) -> Path | None:
    places = draft.places
    records = state.records(draft.memory, POINTERS, "id", "was")
    names = [record["was"] for record in records if record["id"] == places.name_of(archived)]
    paths = [Path(os.path.normpath(places.memory / name)) for name in names]
    paths.append(places.memory / archived.relative_to(places.archive))
    return next((path for path in paths if places.area_of(path) is Area.MEMORY), None)


def aimed_at(pointer: Pointer, former: Path, path: Path) -> Pointer:
    """An old pointer for a memo that returns under another name, as its own was taken."""
    edits = [
        (link.target_span, _aim(link.style, path, pointer.file))
        for link in find_links(pointer.line)
        if former != path and Path(link.target).name in (former.name, former.stem)
    ]
    return replace(pointer, line=with_spans(pointer.line, edits))


def _aim(style: Style, path: Path, holder: Path) -> str:
    return path.stem if style is Style.WIKI else href(path, holder)


def change_state(
    draft: Draft, name: str, *, add: list[state.Record] | None = None, without: str | None = None
) -> None:
    """Add records to a state file, after removing those with one id."""
    text = state.changed(
        draft.memory,
        name,
        add=add or [],
        remove=lambda record: without is not None and record.get("id") == without,
    )
    draft.write(state.state_path(draft.memory, name), text)
