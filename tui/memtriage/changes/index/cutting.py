"""Take the pointers to a file out of the indexes, and record where each stood."""

import re
from pathlib import Path

from memtriage.changes.draft import Draft
from memtriage.changes.editing import removal, splice
from memtriage.changes.index import surroundings
from memtriage.changes.index.pointers import (
    HOOK_WIDTH,
    Pointer,
    indent_of,
    is_index,
    is_step,
    pointer_spans,
    stands_alone,
)
from memtriage.files.document import Document
from memtriage.files.sections import sections
from memtriage.markdown.blocks import walk
from memtriage.markdown.links import Link
from memtriage.markdown.plain import phrase


def cut_pointers(draft: Draft, path: Path, *, mentions: bool = True) -> list[Pointer]:
    """Remove the lines that point to a file from every index. Those of MEMORY.md come first.

    A line that also leads elsewhere loses just the mention, or with `mentions` off, nothing.
    """
    memory = draft.memory
    rows: dict[Path, set[int]] = {}
    for reference in memory.graph.references_to(path):
        if is_index(memory, reference.document):
            rows.setdefault(reference.document.path, set()).add(reference.row)
    cut: list[Pointer] = []
    for file in sorted(rows, key=lambda file: file != draft.places.index):
        found = [_cut(draft, file, row, path, mentions) for row in sorted(rows[file], reverse=True)]
        cut += [pointer for pointer in reversed(found) if pointer]
    return cut


def _cut(draft: Draft, file: Path, row: int, path: Path, mentions: bool) -> Pointer | None:
    document = draft.document(file)
    graph = draft.memory.graph
    line = document.slice(range(row, row + 1))
    here = [pair for pair in graph.targets(document) if document.row_at(pair[0].span[0]) == row]
    above = _line_above(document, row)
    is_own = all(target == path for _, target in here) and row in graph.pointer_rows(document)
    around = surroundings.thinned(document, row)
    heading = next((section.title for section in sections(around, 3) if row in section.rows), "")
    [rows] = pointer_spans(draft, document, [row])
    nested = _nested_rows(around, row)
    # What is nested under a pointer moves with it within the indexes, but never into a state file.
    holds_more = bool(nested) and (mentions or nested.stop > rows.stop)
    if is_own and stands_alone(document, row) and not (holds_more or is_step(around, row)):
        if mentions and len(rows) > 1:
            rest = phrase(document.redact(document.slice(rows[1:])), HOOK_WIDTH)
            draft.note(
                f"The pointer to {draft.places.name_of(path)} leaves with its words “{rest}”."
            )
        leaving = removal.with_emptied(around, rows)
        draft.write(file, splice.without_rows(document, leaving))
        over, after = surroundings.lines_over(around, row), surroundings.lines_after(around, row)
        twins = surroundings.count_same_headings(around, over) if leaving != rows else 0
        text = _plain_ends(document.slice(rows))
        return Pointer(file, text, heading, above, None, over, after, twins if twins > 1 else 0)
    if not mentions:
        return None
    own = [link for link, target in here if target == path]
    draft.write(file, splice.with_spans(document.text, [_unmention(document, k) for k in own]))
    left = draft.document(file).slice(range(row, row + 1))
    return Pointer(file, _plain_ends(line), heading, above, _plain_ends(left))


def _nested_rows(document: Document, row: int) -> range:
    """The rows of the blocks that are nested in the item which starts here."""
    items = (b for b in walk(document.blocks) if b.kind == "item" and b.rows.start == row)
    item = next(items, None)
    return range(removal.own_rows(item).stop, item.rows.stop) if item else range(0)


def _line_above(document: Document, row: int) -> str:
    lines = document.lines
    for above in reversed(range(document.body_row, row)):
        if lines[above].strip() and indent_of(lines[above]) <= indent_of(lines[row]):
            gap = "" if lines[row - 1].strip() else "\n"
            return document.slice(range(above, above + 1)).strip() + gap
    return ""


def _plain_ends(text: str) -> str:
    return text.replace("\r\n", "\n").rstrip("\n")


def _unmention(document: Document, link: Link) -> splice.Replacement:
    start, end = link.span
    if link.label and ".md" not in link.label:
        return link.span, link.label
    if comma := re.search(r"[,·;] ?$", document.text[max(start - 2, 0) : start]):
        return (start - len(comma[0]), end), ""
    if document.text.startswith(", ", end):
        return (start, end + 2), ""
    return link.span, re.sub(r"[-_]+", " ", Path(link.target).name.removesuffix(".md"))
