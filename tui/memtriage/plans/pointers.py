"""Take pointers out of an index and put them in. A line is carried along, never made anew."""

import re
from dataclasses import dataclass
from pathlib import Path

from memtriage.memory import parts
from memtriage.memory.document import Document
from memtriage.memory.links import Link
from memtriage.memory.outline import Section, sections
from memtriage.memory.places import Area
from memtriage.plans import splice
from memtriage.plans.draft import Draft
from memtriage.plans.relink import href, rebased
from memtriage.text.plain import clip, plain
from memtriage.text.secrets import redact

OTHER_HEADING = "Other memos"
HOOK_WIDTH = 120
_BULLET = re.compile(r"\ufeff?\s*(?:[-*+]|\d+[.)]) ")


@dataclass(frozen=True)
class Pointer:
    """A line that stood in an index, and where."""

    file: Path
    line: str  # with the indented lines that continue it
    heading: str = ""
    above: str = ""  # the line before it
    left: str | None = None  # what stayed behind of a line that says more than this pointer


def pointer_line(title: str, path: Path, hook: str, holder: Path) -> str:
    label = re.sub(r"([][\\])", r"\\\1", clip(title, 80))
    hook = clip(plain(redact(hook)), HOOK_WIDTH)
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
    holders = dict.fromkeys(reference.document for reference in memory.graph.references_to(path))
    indexes = [
        document.path
        for document in holders
        if memory.area_of(document.path) is Area.MEMORY and memory.graph.is_sub_index(document)
    ]
    cut: list[Pointer] = []
    for file in sorted(indexes, key=lambda file: file != draft.places.index):
        document = draft.document(file)
        targets = draft.memory.graph.targets(document)
        rows = {document.row_at(link.span[0]) for link, target in targets if target == path}
        found = [_cut(draft, file, row, path, mentions) for row in sorted(rows, reverse=True)]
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
    heading = next((s.title for s in sections(document, 3) if row in s.rows), "")
    above = document.lines[row - 1].strip() if row else ""
    is_own = all(target == path for _, target in here) and row in graph.pointer_rows(document)
    if is_own and (_BULLET.match(line) or line.startswith(("|", "[")) or not above):
        [rows] = pointer_spans(draft, document, [row])
        draft.write(file, splice.without_rows(document, rows))
        return Pointer(file, _plain_ends(document.slice(rows)), heading, above)
    if not mentions:
        return None
    own = [link for link, target in here if target == path]
    draft.write(file, splice.with_spans(document.text, [_unmention(document, k) for k in own]))
    left = draft.document(file).slice(range(row, row + 1)) if line.strip() else ""
    return Pointer(file, _plain_ends(line), heading, above, _plain_ends(left))


def _plain_ends(text: str) -> str:
    return text.replace("\r\n", "\n").rstrip("\n")


def _unmention(document: Document, link: Link) -> tuple[tuple[int, int], str]:
    start, end = link.span
    if link.label and ".md" not in link.label:
        return link.span, link.label
    if comma := re.search(r"[,·;] ?$", document.text[max(start - 2, 0) : start]):
        return (start - len(comma[0]), end), ""
    return (start, end + 2 * document.text.startswith(", ", end)), ""


def line_for_index(draft: Draft, pointer: Pointer) -> str:
    """A carried line as an item of a list in MEMORY.md."""
    holder = Document(pointer.file, pointer.line)
    line = rebased(draft, holder, (0, len(pointer.line)), draft.places.index).lstrip()
    return line if _BULLET.match(line) else f"- {line.strip('| ')}"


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
        text = document.spliced(range(row, row + 1), pointer.line + "\n")
    else:
        section = next((s for s in sections(document, 3) if s.title == pointer.heading), None)
        if not section or parts.is_always(section):
            return False
        first = next((r for r in section.rows if _BULLET.match(document.lines[r])), None)
        row = next((r + 1 for r in section.rows if lines[r] == pointer.above and lines[r]), -1)
        if row < 0 and not pointer.above and first is not None:
            row = first
        if row >= 0:
            text = splice.with_lines(document, row, pointer.line)
        else:
            row, text = _at_end_of(document, section, pointer.line)
    if document is memory.index and not memory.cutoff.loads(max(row - 1, document.body_row)):
        return False
    draft.new_lines.add(pointer.line.partition("\n")[0].strip())
    draft.write(pointer.file, text)
    return True


def _at_end_of(document: Document, section: Section, line: str) -> tuple[int, str]:
    row = splice.end_of(document, section.rows)
    follows_item = row > 0 and (_BULLET.match(document.lines[row - 1]) or line.startswith("|"))
    return row, (splice.with_lines if follows_item else splice.with_block)(document, row, line)


def add_pointer(draft: Draft, line: str) -> None:
    """Put a line into the loaded part of MEMORY.md. Room is made when the draft is settled."""
    memory, path = draft.memory, draft.places.index
    index = draft.document(path)
    draft.new_lines.add(line.partition("\n")[0].strip())
    loaded = [row for row in memory.pointer_rows if memory.cutoff.loads(row)]
    last = max((row for row in loaded if row not in memory.always_rows), default=None)
    topics = [s for s in memory.index_sections if s.heading and s.heading.level > 1]
    other = next((s for s in topics if s.title == OTHER_HEADING), None)
    if other and memory.cutoff.loads(splice.end_of(index, other.rows) - 1):
        text = _at_end_of(index, other, line)[1]
    elif last is not None and not index.lines[last].startswith("|") and _is_flat(topics, last):
        while last + 1 in memory.pointer_rows and index.lines[last + 1][0].isspace():
            last += 1
        text = splice.with_lines(index, last + 1, line)
    elif topics or memory.cutoff.first_unloaded_row is not None:
        text = splice.with_block(
            index, _new_section_row(draft, last), f"## {OTHER_HEADING}\n\n{line}"
        )
    else:
        text = splice.appended(index, line)
    draft.write(path, text)


def _is_flat(topics: list[Section], row: int) -> bool:
    """Whether a row is in a list with no topic, where any pointer is at home."""
    return all(row not in section.rows or section.title == "Memos" for section in topics)


def _new_section_row(draft: Draft, last_pointer: int | None) -> int:
    memory = draft.memory
    if memory.cutoff.first_unloaded_row is None:
        return len(draft.document(draft.places.index).lines)
    starts = [
        section.rows.start
        for section in memory.index_sections
        if section.heading and section.heading.level <= 2 and not parts.is_always(section)
        if section.heading.level == 2 and memory.cutoff.loads(section.rows.start)
    ]
    later = [start for start in starts if start > (last_pointer or 0)]
    return (
        later[0] if later else starts[-1] if starts else memory.always_rows.stop or top_row(draft)
    )


def top_row(draft: Draft) -> int:
    """The first row of MEMORY.md below its frontmatter and title."""
    index = draft.document(draft.places.index)
    for section in draft.memory.index_sections:
        if section.heading and section.heading.level == 1:
            return section.heading.rows.stop
        if section.heading or section.blocks or draft.memory.pointer_rows & set(section.rows):
            break
    return index.body_row
