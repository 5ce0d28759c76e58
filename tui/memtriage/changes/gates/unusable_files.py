"""Refuse a change that needs a file which cannot be read, or which has conflict markers."""

import os
from pathlib import Path
from unicodedata import normalize

from memtriage.base.errors import Refusal
from memtriage.changes.plan import Move, MoveFolder, Plan, Write
from memtriage.claude.places import INDEX_NAME, Area, inside
from memtriage.files.conflict_markers import conflict_row
from memtriage.files.document import Document, Unreadable
from memtriage.memory.model import Memory

MAX_SEARCHED_BYTES = 20_000_000


def refuse_conflicted(memory: Memory, plan: Plan) -> None:
    for document in _needed_documents(memory, plan):
        if document.path.suffix != ".jsonl" and (row := conflict_row(document)) is not None:
            raise Refusal(
                f"{memory.places.name_of(document.path)} has the markers of an unresolved merge "
                f"conflict, from line {row + 1}. Resolve that in an editor first."
            )


def _needed_documents(memory: Memory, plan: Plan) -> list[Document]:
    """The files that the plan changes, moves or copies from, as they are now."""
    paths: list[Path | None] = []
    for step in plan.steps:
        if isinstance(step, Write):
            paths += [step.path, step.mode_from]
        elif isinstance(step, Move):
            paths.append(step.source)
        elif isinstance(step, MoveFolder):
            paths += [path for path in memory.documents if inside(path, step.source)]
    return [memory.documents[path] for path in paths if path and path in memory.documents]


def refuse_dead_pointers(memory: Memory, plan: Plan) -> None:
    """Refuse to move or delete a file that an unreadable file may link to."""
    leaving = [step.source for step in plan.steps if isinstance(step, Move)]
    leaving += [step.path for step in plan.steps if isinstance(step, Write) and step.after is None]
    leaving = [path for path in leaving if memory.area_of(path)]
    for holder, cause in memory.unreadable.items() if leaving else ():
        if holder not in leaving and _may_link_to(memory, holder, leaving):
            raise Unreadable(holder, f"{cause}, and this change may leave a link in it dead")


def _may_link_to(memory: Memory, holder: Path, paths: list[Path]) -> bool:
    if holder.name == INDEX_NAME and any(memory.area_of(path) is Area.MEMORY for path in paths):
        return True
    is_readable = os.path.isfile(holder) and os.access(holder, os.R_OK)
    if memory.places.escape_of(holder) or not is_readable:
        return False
    with holder.open("rb") as file:
        data = file.read(MAX_SEARCHED_BYTES)
    names = [normalize("NFC", name) for path in paths for name in (path.name, f"[[{path.stem}]]")]
    return any(
        name.encode(encoding, "replace") in data
        for name in names
        for encoding in ("utf-8", "utf-16-le", "utf-16-be")
    )
