"""Take a part out of its file, and leave what the rest of the file needs."""

from pathlib import Path

from memtriage.base.errors import Refusal
from memtriage.changes.draft import Draft
from memtriage.changes.editing import definitions, imports, relink, removal, splice
from memtriage.changes.entries import subsections
from memtriage.files.document import Document
from memtriage.files.sections import enclosures
from memtriage.memory.entry import Entry


def remove_part(draft: Draft, entry: Entry, successor: Path | None, pointer: str = "") -> None:
    """Take a part out of its file. Links to it go to its successor; a pointer takes its place.

    What the rest of the file needs stays: the context of the blocks below, and definitions.
    So do the imports of a part that moves. A heading or a caption that is left empty goes.
    """
    _refuse_tearing(entry)
    if successor:
        relink.repoint(draft, relink.references(draft, entry), successor)
    entry = draft.find(entry)
    if pointer:
        draft.must_load(pointer)
    in_place = [pointer] if pointer else []
    if successor and (names := imports.imports_in(draft, entry)):
        in_place += imports.staying_lines(entry, names)
        holder = draft.places.name_of(entry.path)
        draft.note(f"The import of {', '.join(names)} stays in {holder}, and loads as before.")
    _write_rest(draft, entry, _without_part(entry, in_place))
    draft.new_ids[entry.id] = draft.places.name_of(successor) if successor else None


def _refuse_tearing(part: Entry) -> None:
    rows = part.rows or ()
    for each in enclosures(part.document):
        if (each.opening.start in rows) != (each.closing in rows):
            raise Refusal(
                f"{part.id} holds only one end of {part.document.redact(each.name)}, which spans "
                f"lines {each.rows.start + 1} to {each.rows.stop}. Edit the file first."
            )


def _without_part(part: Entry, in_place: list[str]) -> str:
    """The text of a part's file, with these lines and what the rest needs in the part's place."""
    assert part.rows is not None
    document, rows = part.document, part.rows
    heading = subsections.own_heading(part)
    opening = []
    if heading and (in_place or subsections.below(part, heading)):
        opening.append(document.slice(heading.rows))
    if in_place:
        first = document.lines[rows.start]
        margin = first[: len(first) - len(first.lstrip(" \t"))] if part.context.parents else ""
        opening.append("".join(f"{margin}{line}\n" for line in in_place))
    needed = removal.needed_below(
        document, range(heading.rows.stop, rows.stop) if opening and heading else rows
    )
    left = definitions.left_behind(document, rows)
    if not opening:
        rows = removal.with_emptied(document, rows)
    if not needed and removal.would_fall_under_caption(document, rows):
        needed = "---\n"
    # Next to other text, a definition or a ruler would be read as part of that.
    apart = "\n".join(filter(None, [left, needed]))
    closing = _set_apart(document, rows, apart, opens=not opening) if apart else ""
    staying = "\n".join(filter(None, [*opening, closing]))
    return document.spliced(rows, staying) if staying else splice.without_rows(document, rows)


def _set_apart(document: Document, rows: range, text: str, *, opens: bool) -> str:
    lines = document.lines
    above = opens and rows.start > 0 and lines[rows.start - 1].strip()
    below = rows.stop < len(lines) and lines[rows.stop].strip()
    return ("\n" if above else "") + text + ("\n" if below else "")


def remove_unused_definitions(draft: Draft, parts: list[Entry]) -> None:
    """After parts have moved: the definitions that only they used have gone with them."""
    for part in {part.path: part for part in parts if part.is_part}.values():
        now = draft.memory.documents.get(part.path)
        if now and (text := definitions.without_unused(part.document, now)) != now.text:
            _write_rest(draft, part, text)


def _write_rest(draft: Draft, part: Entry, text: str) -> None:
    # A rule file's title has gone along with its rules, and so have its `paths:`.
    blocks = Document(part.path, text).blocks if part.path.parent.name == "rules" else None
    is_empty = blocks is not None and [block.level for block in blocks] in ([], [1])
    draft.write(part.path, None if is_empty else text)
