"""Put a pointer that was cut back where it stood."""

from dataclasses import replace
from itertools import pairwise

from memtriage.changes.draft import Draft
from memtriage.changes.editing import carry, splice
from memtriage.changes.index import surroundings
from memtriage.changes.index.adding import at_end_of
from memtriage.changes.index.pointers import Pointer, indent_of
from memtriage.files.document import Document
from memtriage.files.sections import Section, sections
from memtriage.markdown.blocks import LIST_ITEM
from memtriage.memory import parts


def put_back(draft: Draft, pointer: Pointer) -> bool:
    """Return a line to where it stood, if the agent would see it there."""
    memory = draft.memory
    document = memory.documents.get(pointer.file)
    route = memory.graph.route_to(pointer.file) if document is not memory.index else None
    if not document or not (document is memory.index or (route and route.loaded)):
        return False
    lines = [line.strip("\ufeff \t\r\n") for line in document.lines]
    if pointer.left is not None:
        if not pointer.left.strip() or pointer.left.strip() not in lines:
            return False
        row = lines.index(pointer.left.strip())
        text = splice.replaced(document, range(row, row + 1), pointer.line + "\n")
    elif rebuilt := surroundings.with_missing_context(
        document, pointer.line, pointer.over, pointer.after, pointer.twins
    ):
        row, text = rebuilt
    else:
        section = _section_of(document, pointer)
        if not section:
            return False
        row, text = _in_place(document, section, pointer)
    if document is memory.index and not memory.cutoff.loads(max(row - 1, document.body_row)):
        return False
    draft.must_load(pointer.line)
    draft.write(pointer.file, text)
    return True


def _section_of(document: Document, pointer: Pointer) -> Section | None:
    found = [section for section in sections(document, 3) if not parts.is_always(section)]
    named = [section for section in found if section.title == pointer.heading]
    for section, following in pairwise(found):
        is_title = not section.heading or section.heading.level == 1
        if section in named and is_title and following.title == carry.FLAT_HEADING:
            named = [following]  # "## Always" has come between the title and its list.
    if not named and not pointer.heading:
        named = [section for section in found if section.title == carry.FLAT_HEADING]
    elif not named and pointer.heading == carry.FLAT_HEADING:
        named = [s for s in found[:1] if not s.heading or s.heading.level == 1]

    def fit(section: Section) -> tuple[bool, bool, bool]:
        """Of two with one title, the one below the same headings, or that holds its neighbour."""
        text = document.slice(section.rows)
        outer = surroundings.lines_over(document, section.rows.start) if len(named) > 1 else ()
        is_below = surroundings.labels(outer) == surroundings.labels(pointer.over[: len(outer)])
        return is_below, pointer.above.strip() in text, ".md" not in text

    return max(named, key=fit, default=None)


def _in_place(document: Document, section: Section, pointer: Pointer) -> tuple[int, str]:
    lines = {row: document.slice(range(row, row + 1)).strip() for row in section.rows}
    is_divided = surroundings.first_divider(document, section.rows[1:]) is not None
    if pointer.above.strip() not in lines.values() and (is_divided or indent_of(pointer.line)):
        # At the end of the section, it would stand below another caption or parent.
        nearest = pointer.over[-1].rstrip().rpartition("\n")[2].strip() if pointer.over else ""
        nearest += "\n" if nearest and pointer.over[-1].endswith("\n") else ""
        pointer = replace(pointer, above=nearest)
    above, line = pointer.above.strip(), pointer.line
    row = next((row + 1 for row, text in lines.items() if above and text == above), None)
    while row is not None and row in lines and indent_of(document.lines[row]) > indent_of(line):
        row += 1
    if row is not None and above == pointer.above:
        return row, splice.with_lines(document, row, line)
    if row is None and (not above or above.startswith("#")):
        row = section.heading.rows.stop if section.heading else section.rows.start
    if row is None:
        return at_end_of(document, section, line)
    if lines.get(row) == "":
        row += 1
    is_loose = LIST_ITEM.match(above) or (
        lines.get(row + 1) == "" and LIST_ITEM.match(lines.get(row + 2, ""))
    )
    joins_list = LIST_ITEM.match(line) and LIST_ITEM.match(lines.get(row, "")) and not is_loose
    return row, (splice.with_lines if joins_list else splice.with_block)(document, row, line)
