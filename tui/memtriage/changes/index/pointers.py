"""Take pointers out of an index and put them in. A line is carried along, never made anew."""

import re
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from pathlib import Path

from memtriage.changes.draft import Draft
from memtriage.changes.editing import carry, removal, splice
from memtriage.changes.editing.relink import href, rebased
from memtriage.changes.index import surroundings
from memtriage.claude.places import Area
from memtriage.files.document import Document
from memtriage.files.sections import Section, sections
from memtriage.markdown.blocks import LIST_ITEM, walk
from memtriage.markdown.links import Link
from memtriage.markdown.plain import clip, phrase
from memtriage.markdown.render import labelled
from memtriage.memory import parts
from memtriage.secrets import redact

LABEL_WIDTH = 80
HOOK_WIDTH = 120


@dataclass(frozen=True)
class Pointer:
    """A line that stood in an index, and where."""

    file: Path
    line: str  # with the indented lines that continue it
    heading: str = ""
    above: str = ""  # the item or line before it, and a line end if a blank line came between
    left: str | None = None  # what stayed behind of a line that says more than this pointer
    over: tuple[str, ...] = ()  # its headings, captions and parent items, as written
    after: tuple[str, ...] = ()  # the headings and captions that came next
    twins: int = 0  # how many headings were written like the one that it took along, if several


def pointer_line(title: str, path: Path, hook: str, holder: Path) -> str:
    label = re.sub(r"([][\\])", r"\\\1", clip(title, LABEL_WIDTH))
    hook = phrase(redact(hook), HOOK_WIDTH)
    return f"- [{label}]({href(path, holder)})" + (f" — {hook}" if hook and hook != title else "")


def pointer_spans(draft: Draft, document: Document, rows: list[int]) -> list[range]:
    """Each pointer's row, with the indented rows below it that have no link of their own."""
    linked = {document.row_at(link.span[0]) for link, _ in draft.memory.graph.targets(document)}
    lines, spans = document.lines, []
    for row in sorted(rows):
        stop = row + 1
        while (
            stop < len(lines) and stop not in linked and _indent(lines[stop]) > _indent(lines[row])
        ):
            stop += 1
        spans.append(range(row, stop))
    return spans


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip()) if line.strip() else 0


def cut_pointers(draft: Draft, path: Path, *, mentions: bool = True) -> list[Pointer]:
    """Remove the lines that point to a file from every index. Those of MEMORY.md come first.

    A line that also leads elsewhere loses just the mention, or with `mentions` off, nothing.
    """
    memory = draft.memory
    rows: dict[Path, set[int]] = {}
    for reference in memory.graph.references_to(path):
        holder = reference.document
        if memory.area_of(holder.path) is Area.MEMORY and memory.graph.is_sub_index(holder):
            rows.setdefault(holder.path, set()).add(reference.row)
    cut: list[Pointer] = []
    for file in sorted(rows, key=lambda file: file != draft.places.index):
        found = [_cut(draft, file, row, path, mentions) for row in sorted(rows[file], reverse=True)]
        cut += [pointer for pointer in reversed(found) if pointer]
    return cut


def _cut(draft: Draft, file: Path, row: int, path: Path, mentions: bool) -> Pointer | None:
    document = draft.document(file)
    graph = draft.memory.graph
    start, end = document.span(range(row, row + 1))
    here = [
        (link, target) for link, target in graph.targets(document) if start <= link.span[0] < end
    ]
    line = document.text[start:end]
    heading = _heading_above(document, row)
    above = _line_above(document, row)
    is_own = all(target == path for _, target in here) and row in graph.pointer_rows(document)
    around = surroundings.near(document, row)
    [rows] = pointer_spans(draft, document, [row])
    nested = _nested_rows(around, row)
    # What is nested under a pointer moves with it within the indexes, but never into a state file.
    holds_more = bool(nested) and (mentions or nested.stop > rows.stop)
    if is_own and stands_alone(document, row) and not (holds_more or _is_a_step(around, row)):
        if mentions and len(rows) > 1:
            rest = phrase(document.redact(document.slice(rows[1:])), HOOK_WIDTH)
            draft.note(
                f"The pointer to {draft.places.name_of(path)} leaves with its words “{rest}”."
            )
        leaving = removal.with_emptied(around, rows)
        draft.write(file, splice.without_rows(document, leaving))
        over, after = surroundings.lines_over(around, row), surroundings.lines_after(around, row)
        twins = surroundings.namesakes(around, over) if leaving != rows else 0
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


def _is_a_step(document: Document, row: int) -> bool:
    """Whether a row is a step of a procedure. A numbered list of mere links is no procedure."""
    steps = [block for block in walk(document.blocks) if block.is_step]
    own = next((step for step in steps if step.rows.start == row), None)
    if own is None:
        return False
    is_list_of_links = all(
        step.text.lstrip("*_").startswith("[") for step in steps if step.list_row == own.list_row
    )
    return not is_list_of_links or own not in document.blocks


def _line_above(document: Document, row: int) -> str:
    lines = document.lines
    for above in reversed(range(document.body_row, row)):
        if lines[above].strip() and _indent(lines[above]) <= _indent(lines[row]):
            gap = "" if lines[row - 1].strip() else "\n"
            return document.slice(range(above, above + 1)).strip() + gap
    return ""


def _heading_above(document: Document, row: int) -> str:
    return next((s.title for s in _sections(document) if row in s.rows), "")


def _sections(document: Document) -> list[Section]:
    """List items cannot be headings, and parsing them is most of the work in a long index."""
    lines = enumerate(document.lines)
    items = {row for row, line in lines if line.startswith(("- [", "* ["))}
    return sections(document, 3, items)


def stands_alone(document: Document, row: int) -> bool:
    """Whether a line can leave without tearing a paragraph."""
    line = document.slice(range(row, row + 1))
    around = document.lines[max(row - 1, 0) : row] + document.lines[row + 1 : row + 2]
    is_paragraph = all(not other.strip() or other.startswith("#") for other in around)
    return bool(LIST_ITEM.match(line)) or line.startswith(("|", "[")) or is_paragraph


def _plain_ends(text: str) -> str:
    return text.replace("\r\n", "\n").rstrip("\n")


def _unmention(document: Document, link: Link) -> tuple[tuple[int, int], str]:
    start, end = link.span
    if link.label and ".md" not in link.label:
        return link.span, link.label
    if comma := re.search(r"[,·;] ?$", document.text[max(start - 2, 0) : start]):
        return (start - len(comma[0]), end), ""
    if document.text.startswith(", ", end):
        return (start, end + 2), ""
    return link.span, re.sub(r"[-_]+", " ", Path(link.target).name.removesuffix(".md"))


def line_for_index(draft: Draft, pointer: Pointer) -> str:
    """A carried line as an item of a list in MEMORY.md, after the context that it had."""
    holder = Document(pointer.file, pointer.line)
    line = rebased(draft, holder, (0, len(pointer.line)), draft.places.index)
    line = re.sub(rf"(?m)^[ \t]{{0,{_indent(line)}}}", "", line)
    bullet = LIST_ITEM.match(line)
    words = line[bullet.end() :] if bullet else line.strip("| ")
    return (bullet[0] if bullet else "- ") + labelled(words, surroundings.labels(pointer.over))


def put_back(draft: Draft, pointer: Pointer) -> bool:
    """Return a line to where it stood, if the agent would see it there."""
    memory = draft.memory
    document = memory.documents.get(pointer.file)
    route = memory.graph.routes.get(pointer.file) if document is not memory.index else None
    if not document or not (document is memory.index or (route and route.loaded)):
        return False
    lines = [line.strip("\ufeff \t\r\n") for line in document.lines]
    if pointer.left is not None:
        if not pointer.left.strip() or pointer.left.strip() not in lines:
            return False
        row = lines.index(pointer.left.strip())
        text = splice.replaced(document, range(row, row + 1), pointer.line + "\n")
    elif rebuilt := surroundings.rebuilt(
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
    draft.new_lines.add(pointer.line.partition("\n")[0].strip())
    draft.write(pointer.file, text)
    return True


def _section_of(document: Document, pointer: Pointer) -> Section | None:
    found = [section for section in _sections(document) if not parts.is_always(section)]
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
    if pointer.above.strip() not in lines.values() and (is_divided or _indent(pointer.line)):
        # At the end of the section, it would stand below another caption or parent.
        nearest = pointer.over[-1].rstrip().rpartition("\n")[2].strip() if pointer.over else ""
        nearest += "\n" if nearest and pointer.over[-1].endswith("\n") else ""
        pointer = replace(pointer, above=nearest)
    above, line = pointer.above.strip(), pointer.line
    row = next((row + 1 for row, text in lines.items() if above and text == above), None)
    while row is not None and row in lines and _indent(document.lines[row]) > _indent(line):
        row += 1
    if row is not None and above == pointer.above:
        return row, splice.with_lines(document, row, line)
    if row is None and (not above or above.startswith("#")):
        row = section.heading.rows.stop if section.heading else section.rows.start
    if row is None:
        return _at_end_of(document, section, line)
    row += lines.get(row) == ""
    is_loose = LIST_ITEM.match(above) or (
        lines.get(row + 1) == "" and LIST_ITEM.match(lines.get(row + 2, ""))
    )
    joins_list = LIST_ITEM.match(line) and LIST_ITEM.match(lines.get(row, "")) and not is_loose
    return row, (splice.with_lines if joins_list else splice.with_block)(document, row, line)


def bulleted_like(neighbour: str, line: str) -> str:
    """A line as the next item of a list. Another kind of bullet would start a new list."""
    theirs, own = LIST_ITEM.match(neighbour), LIST_ITEM.match(line)
    if not theirs or not own:
        return line
    bullet = re.sub(r"\d{1,9}", lambda number: str(int(number[0]) + 1), theirs[0])
    return bullet.lstrip("\ufeff \t") + line[own.end() :]


def _at_end_of(document: Document, section: Section, line: str) -> tuple[int, str]:
    row = splice.end_of(document, section.rows)
    follows_item = row > 0 and (LIST_ITEM.match(document.lines[row - 1]) or line.startswith("|"))
    return row, (splice.with_lines if follows_item else splice.with_block)(document, row, line)


def add_pointer(draft: Draft, line: str) -> None:
    """Put a line into the loaded part of MEMORY.md. Room is made when the draft is settled."""
    add_pointers(draft, [line])


def add_pointers(draft: Draft, lines: list[str]) -> None:
    line = "\n".join(lines)
    memory, path = draft.memory, draft.places.index
    index = draft.document(path)
    loaded = [row for row in memory.pointer_rows if memory.cutoff.loads(row)]
    last = max((row for row in loaded if row not in memory.always_rows), default=None)
    topics = [s for s in memory.index_sections if s.heading and s.heading.level > 1]
    other = next((s for s in topics if s.title == carry.OTHER_HEADING), None)
    if other and memory.cutoff.loads(splice.end_of(index, other.rows) - 1):
        text = _at_end_of(index, other, line)[1]
    elif last is not None and _ends_flat_list(index, topics, last):
        items = (text for text in reversed(index.lines[: last + 1]) if not _indent(text))
        lines = list(accumulate(lines, bulleted_like, initial=next(items, "")))[1:]
        line = "\n".join(lines)
        text = splice.with_lines(index, _outer_rows(index, last).stop, line)
    elif topics or memory.cutoff.first_unloaded_row is not None or _ends_under_caption(index):
        text = splice.with_block(
            index, _new_section_row(draft, last), f"## {carry.OTHER_HEADING}\n\n{line}"
        )
    else:
        text = splice.appended(index, line)
    draft.new_lines.update(added.partition("\n")[0].strip() for added in lines)
    draft.write(path, text)


def _ends_flat_list(index: Document, topics: list[Section], row: int) -> bool:
    """Whether a row is in a list with no topic, where any pointer is at home."""
    if not (LIST_ITEM.match(index.lines[row]) or _indent(index.lines[row])):
        return False
    around = surroundings.near(index, row)
    if surroundings.has_caption(around, row) or _is_a_step(around, _outer_rows(index, row).start):
        return False
    return all(row not in section.rows or section.title == carry.FLAT_HEADING for section in topics)


def _outer_rows(index: Document, row: int) -> range:
    """The rows of the outermost block that holds a row."""
    blocks = surroundings.near(index, row).blocks
    return next((block.rows for block in blocks if row in block.rows), range(row, row + 1))


def _ends_under_caption(index: Document) -> bool:
    with_item = Document(index.path, splice.appended(index, "- item"))
    row = len(with_item.lines) - 1
    return surroundings.has_caption(surroundings.near(with_item, row), row)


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
