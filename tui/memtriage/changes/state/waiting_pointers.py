"""Store the pointer of a memo that is archived or moved under "## Always", to put it back later."""

import os
import re
from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

from memtriage.changes.draft import Draft
from memtriage.changes.editing.relink import href
from memtriage.changes.editing.splice import with_spans
from memtriage.changes.index.pointers import Pointer
from memtriage.claude.places import Area
from memtriage.files.document import Document
from memtriage.markdown.links import Style, find_links
from memtriage.memory import state
from memtriage.secrets import REDACTED

POINTERS = "pointers"
_FLAT_HEADING = "## Memos"
_NOT_TEXT = re.compile(r"[\0\ud800-\udfff]")


def keep_pointers(draft: Draft, path: Path, former: Path, pointers: list[Pointer]) -> None:
    name = draft.places.name_of(path)
    redact = draft.memory.secrets.redact
    added = []
    for pointer in pointers:
        record: state.Record = {
            "id": name,
            "was": draft.places.name_of(former),
            "file": draft.places.name_of(pointer.file),
            "line": redact(pointer.line),
            "heading": redact(pointer.heading),
            "above": redact(pointer.above),
        }
        if pointer.left is not None:
            record["left"] = redact(pointer.left)
        over, after = list(map(redact, pointer.over)), list(map(redact, pointer.after))
        optional = {"over": over, "after": after, "twins": pointer.twins}
        added.append(record | {key: value for key, value in optional.items() if value})
    if any(redact(pointer.line) != pointer.line for pointer in pointers):
        draft.note(f"The pointer to {name} held a secret. It is kept with {REDACTED} in its place.")
    if added:
        draft.change_state(POINTERS, add=added, without=name)


def take_pointers(draft: Draft, path: Path) -> list[Pointer]:
    places, name = draft.places, draft.places.name_of(path)
    records = state.records(draft.memory, POINTERS, "id", "file", "line", "heading", "above")
    pointers = []
    for record in records:
        file = Path(os.path.normpath(places.memory / record["file"]))
        left = record["left"] if isinstance(record.get("left"), str) else None
        if (
            record["id"] == name
            and places.area_of(file) is Area.MEMORY
            and _leads_to(draft, record, path)
        ):
            twins = record["twins"] if isinstance(record.get("twins"), int) else 0
            over, after = _lines(record.get("over")), _lines(record.get("after"))
            line, heading, above = record["line"], record["heading"], record["above"]
            pointers.append(Pointer(file, line, heading, above, left, over, after, twins))
    if any(record["id"] == name for record in records):
        draft.change_state(POINTERS, without=name)
    return pointers


def _lines(value: object) -> tuple[str, ...]:
    lines = value if isinstance(value, list) else []
    return tuple(line for line in lines if isinstance(line, str) and not _NOT_TEXT.search(line))


def _leads_to(draft: Draft, record: state.Record, path: Path) -> bool:
    """Whether a stored line points to this memo. A cloned repository may hold any record."""
    if _NOT_TEXT.search(record["line"]):
        return False
    stems = {normalize("NFC", Path(name).stem) for name in (path, str(record.get("was")))}
    return any(
        Path(link.target).name.removesuffix(".md") in stems
        or draft.memory.graph.resolve(Document(path, ""), link) == path
        for link in find_links(record["line"])
    )


def _is_plain_name(name: str) -> bool:
    """Whether a stored name can be a visible file's. Hidden files are not read."""
    pieces = re.split(r"[/\\]", name)
    return not _NOT_TEXT.search(name) and all(
        piece and not piece.startswith(".") and len(piece.encode()) <= 255 for piece in pieces
    )


def keep_flat_heading(draft: Draft) -> None:
    """Remember that "## Memos" is not the user's own, so that it may go with "## Always"."""
    draft.change_state(POINTERS, add=[{"id": _FLAT_HEADING}], without=_FLAT_HEADING)


def take_flat_heading(draft: Draft) -> bool:
    is_recorded = any(r["id"] == _FLAT_HEADING for r in state.records(draft.memory, POINTERS, "id"))
    if is_recorded:
        draft.change_state(POINTERS, without=_FLAT_HEADING)
    return is_recorded


def former_path(draft: Draft, archived: Path) -> Path | None:
    places = draft.places
    records = state.records(draft.memory, POINTERS, "id", "was")
    names = [record["was"] for record in records if record["id"] == places.name_of(archived)]
    mirrored = places.memory.joinpath(*archived.relative_to(places.memory).parts[1:])
    # Ids are in NFC, and the file's own name may not be.
    other = [name for name in names if _is_plain_name(name) and name != places.name_of(mirrored)]
    paths = [*(places.memory / name for name in other), mirrored]
    possible = (path for path in paths if not any(folder.is_file() for folder in path.parents))
    return next((path for path in possible if places.area_of(path) is Area.MEMORY), None)


def aimed_at(pointer: Pointer, former: Path, path: Path) -> Pointer:
    """An old pointer for a memo that returns under another name, as its own was taken."""
    names = [normalize("NFC", name) for name in (former.name, former.stem)]
    edits = [
        (link.target_span, path.stem if link.style is Style.WIKI else href(path, pointer.file))
        for link in find_links(pointer.line)
        if former != path and Path(link.target).name in names
    ]
    return replace(pointer, line=with_spans(pointer.line, edits))
