"""Move everything in archive/ to .archive/, with the links and pointers that name it."""

import os
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from unicodedata import normalize

from memtriage.base.errors import Refusal
from memtriage.changes.draft import Draft
from memtriage.changes.editing import relink
from memtriage.changes.editing.splice import Replacement, with_spans
from memtriage.changes.plan import Move
from memtriage.changes.state.waiting_pointers import POINTERS
from memtriage.claude.places import inside
from memtriage.files.document import Document
from memtriage.intents import HideArchive
from memtriage.markdown.links import Link, Style
from memtriage.memory import state


def hide_archive(draft: Draft, intent: HideArchive) -> str:
    places, documents = draft.places, draft.memory.documents
    targets = _targets(draft)
    if not targets:
        raise Refusal("There is nothing in archive/.")
    moved = {normalize("NFC", str(source)): target for source, target in targets.items()}
    moved[normalize("NFC", str(places.visible_archive))] = places.archive
    relinked = {
        path: with_spans(document.text, edits)
        for path, document in documents.items()
        if path.suffix != ".jsonl" and (edits := list(_link_edits(draft, document, moved)))
    }
    draft.write_all(dict(relinked))
    for source, target in targets.items():
        if source in documents:
            draft.rename(source, target)
        else:  # an attachment, or a memo that cannot be read
            draft.direct_steps.append(Move(source, target))
        if source.name != target.name:
            draft.note(
                f"{places.name_of(source)} becomes {places.name_of(target)}, as its name is taken."
            )
    _follow_pointers(draft)
    draft.vacated.append(places.visible_archive)
    return "Move archive/ to .archive/"


def _targets(draft: Draft) -> dict[Path, Path]:
    """The new path of each file. Files whose own name is free choose first."""
    places = draft.places
    present = [*_files_in(places.archive), *draft.memory.documents]
    taken = {_folded(path) for path in present if inside(path, places.archive)}
    sources = {*_files_in(places.visible_archive), *draft.memory.documents} - draft.memory.removed
    wanted = {
        source: places.archive / source.relative_to(places.visible_archive)
        for source in sorted(sources)
        if inside(source, places.visible_archive)
    }
    targets = {}
    for source, path in sorted(wanted.items(), key=lambda pair: _folded(pair[1]) in taken):
        names = (path.with_stem(f"{path.stem}-{n}") if n > 1 else path for n in count(1))
        targets[source] = next(n for n in names if _folded(n) not in taken and not n.is_dir())
        taken.add(_folded(targets[source]))
    return targets


def _files_in(folder: Path) -> Iterator[Path]:
    return (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)


def _folded(path: Path) -> str:
    return normalize("NFC", str(path)).casefold()


def _link_edits(draft: Draft, document: Document, moved: dict[str, Path]) -> Iterator[Replacement]:
    for link in document.links:
        source = draft.memory.graph.resolve(document, link)
        source = source or Path(os.path.normpath(document.path.parent / link.target))
        target = moved.get(normalize("NFC", str(source)))
        if target and not link.in_code:
            typed = document.text[slice(*link.target_span)]
            if (retyped := _retyped(draft, link, typed, source, target)) != typed:
                yield link.target_span, retyped


def _retyped(draft: Draft, link: Link, typed: str, source: Path, target: Path) -> str:
    """A link's target with the new names of the archive folder and of the file."""
    pieces = typed.rstrip("/").split("/")
    depth = len(target.relative_to(draft.places.memory).parts)
    if len(pieces) >= depth and pieces[-depth] == draft.places.visible_archive.name:
        pieces[-depth] = draft.places.archive.name
    if normalize("NFC", source.name) != normalize("NFC", target.name) and depth > 1:
        name = relink.href(target, target) if link.style is Style.MARKDOWN else target.name
        pieces[-1] = target.stem if link.style is Style.WIKI else name
    return "/".join(pieces) + ("/" if typed.endswith("/") else "")


def _follow_pointers(draft: Draft) -> None:
    prefix = f"{draft.places.visible_archive.name}/"
    waiting = [
        record
        for record in state.records(draft.memory, POINTERS, "id")
        if record["id"].startswith(prefix) and draft.new_ids.get(record["id"])
    ]
    if waiting:
        renamed = [record | {"id": draft.new_ids[record["id"]]} for record in waiting]
        names = {record["id"] for record in (*waiting, *renamed)}
        text = state.changed(
            draft.memory, POINTERS, add=renamed, remove=lambda r: str(r.get("id")) in names
        )
        draft.write(state.state_path(draft.memory, POINTERS), text)
