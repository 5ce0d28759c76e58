"""Add pointers to the loaded part of MEMORY.md."""

import re
from itertools import accumulate

from memtriage.changes.draft import Draft
from memtriage.changes.editing import carry, splice
from memtriage.changes.index import surroundings
from memtriage.changes.index.pointers import (
    indent_of,
    is_step,
)
from memtriage.files.document import Document
from memtriage.files.sections import Section
from memtriage.markdown.blocks import LIST_ITEM
from memtriage.memory import parts


def add_pointers(draft: Draft, lines: list[str]) -> None:
    """If the lines push others past the cutoff, `settle` makes room afterwards."""
    line = "\n".join(lines)
    memory, path = draft.memory, draft.places.index
    index = draft.document(path)
    loaded = [row for row in memory.pointer_rows if memory.cutoff.loads(row)]
    last = max((row for row in loaded if row not in memory.always_rows), default=None)
    topics = [s for s in memory.index_sections if s.heading and s.heading.level > 1]
    other = next((s for s in topics if s.title == carry.OTHER_HEADING), None)
    if other and memory.cutoff.loads(splice.end_of(index, other.rows) - 1):
        text = at_end_of(index, other, line)[1]
    elif last is not None and _ends_flat_list(index, topics, last):
        items = (text for text in reversed(index.lines[: last + 1]) if not indent_of(text))
        lines = list(accumulate(lines, bulleted_like, initial=next(items, "")))[1:]
        line = "\n".join(lines)
        text = splice.with_lines(index, _outer_rows(index, last).stop, line)
    elif topics or memory.cutoff.first_unloaded_row is not None or _ends_under_caption(index):
        text = splice.with_block(
            index, _new_section_row(draft, last), f"## {carry.OTHER_HEADING}\n\n{line}"
        )
    else:
        text = splice.appended(index, line)
    for added in lines:
        draft.must_load(added)
    draft.write(path, text)


def bulleted_like(neighbour: str, line: str) -> str:
    """A line as the next item of a list. Another kind of bullet would start a new list."""
    theirs, own = LIST_ITEM.match(neighbour), LIST_ITEM.match(line)
    if not theirs or not own:
        return line
    bullet = re.sub(r"\d{1,9}", lambda number: str(int(number[0]) + 1), theirs[0])
    return bullet.lstrip("\ufeff \t") + line[own.end() :]


def at_end_of(document: Document, section: Section, line: str) -> tuple[int, str]:
    row = splice.end_of(document, section.rows)
    follows_item = row > 0 and (LIST_ITEM.match(document.lines[row - 1]) or line.startswith("|"))
    return row, (splice.with_lines if follows_item else splice.with_block)(document, row, line)


def _ends_flat_list(index: Document, topics: list[Section], row: int) -> bool:
    """Whether a row is in a list with no topic, where any pointer is at home."""
    if not (LIST_ITEM.match(index.lines[row]) or indent_of(index.lines[row])):
        return False
    around = surroundings.thinned(index, row)
    if surroundings.has_caption(around, row) or is_step(around, _outer_rows(index, row).start):
        return False
    return all(row not in section.rows or section.title == carry.FLAT_HEADING for section in topics)


def _outer_rows(index: Document, row: int) -> range:
    """The rows of the outermost block that holds a row."""
    blocks = surroundings.thinned(index, row).blocks
    return next((block.rows for block in blocks if row in block.rows), range(row, row + 1))


def _ends_under_caption(index: Document) -> bool:
    with_item = Document(index.path, splice.appended(index, "- item"))
    row = len(with_item.lines) - 1
    return surroundings.has_caption(surroundings.thinned(with_item, row), row)


def _new_section_row(draft: Draft, last_pointer: int | None) -> int:
    memory = draft.memory
    if memory.cutoff.first_unloaded_row is None:
        return len(draft.document(draft.places.index).lines)
    starts = [
        section.rows.start
        for section in memory.index_sections
        if section.heading and section.heading.level == 2 and not parts.is_always(section)
        if memory.cutoff.loads(section.rows.start)
    ]
    if not starts:
        return memory.always_rows.stop or top_row(draft)
    return next((start for start in starts if start > (last_pointer or 0)), starts[-1])


def top_row(draft: Draft) -> int:
    """The first row of MEMORY.md below its frontmatter and title."""
    index = draft.document(draft.places.index)
    for section in draft.memory.index_sections:
        if section.heading and section.heading.level == 1:
            return section.heading.rows.stop
        if section.heading or section.blocks or draft.memory.pointer_rows & set(section.rows):
            break
    return index.body_row
