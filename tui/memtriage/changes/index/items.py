"""MEMORY.md as pointers that can leave it one by one, each with the lines that belong to it."""

from dataclasses import dataclass, field
from pathlib import Path

from memtriage.changes.draft import Draft
from memtriage.changes.editing import carry, removal
from memtriage.changes.index import pointers
from memtriage.claude.places import Area
from memtriage.files.document import Document
from memtriage.markdown.blocks import Block, walk
from memtriage.markdown.plain import first_line
from memtriage.memory import parts
from memtriage.memory.model import Memory

OPEN_FOR = " — open for: "
MOST_NESTED = 30


@dataclass(eq=False)
class Item:
    rows: list[int]  # the pointer, those nested below it, and the remarks around it
    headings: tuple[Block, ...]  # above it, outermost first
    frame: set[int]  # rows that it shares with others: its context, and the head of its table
    titles: list[str] = field(default_factory=list)
    labels: tuple[str, ...] = ()  # the words of its context
    stays: bool = False  # The index itself must point at the bank.
    is_deep: bool = False  # It leads to a sub-index or a folder, and so uses up both hops.
    own: Document | None = None  # a sub-index that memtriage wrote, and can write again


def items_of(draft: Draft) -> list[Item]:
    memory, index = draft.memory, draft.document(draft.places.index)
    targets = pointers.targets_by_row(memory, index)
    spans = {s.start: s for s in pointers.pointer_spans(draft, index, list(memory.pointer_rows))}
    title = _title_heading(memory)
    lists_of_steps = {r: b.list_row or 0 for b in index.blocks if b.is_step for r in b.rows}
    items: list[Item] = []
    headings: tuple[Block, ...] = ()
    waiting: list[int] = []  # remarks that go with the next pointer
    introduction: list[int] = []
    frame: set[int] = set()  # the headings of those
    for section in memory.index_sections:
        heading = section.heading if section.heading is not title else None
        headings = tuple(h for h in headings if heading and h.level < heading.level)
        if parts.is_always(section):
            continue
        headings += (heading,) if heading else ()
        above = {row for each in headings for row in each.rows}
        frame |= above
        remarks = {r for b in section.blocks if b.kind not in ("comment", "ruler") for r in b.rows}
        table: set[int] = set()  # the head of the table that the pointer stands in
        first = len(items)  # the number of this section's first item
        taken = 0  # the row after the last pointer
        for row in section.rows:
            if row < taken:
                continue
            if row not in spans:
                if row in remarks:
                    waiting.append(row)
                continue
            if not index.lines[row].startswith("|"):
                table = set()
            elif row > 1 and not index.lines[row - 1].strip("|-: \r\n") and row - 2 in waiting:
                table = {row - 2, row - 1}
            waiting = [r for r in waiting if r not in table]
            if not heading and len(items) == first:
                # The introduction stays with the title, but not the pointer's own item or steps.
                outer = next((b.rows.start for b in index.blocks if row in b.rows), row)
                start = lists_of_steps.get(row, outer)
                introduction += [r for r in waiting if r < start]
                waiting = [r for r in waiting if r >= start]
            is_nested = row == taken and index.lines[row][0] in " \t"
            step_of = lists_of_steps.get(row)
            is_next_step = len(items) > first and step_of == lists_of_steps.get(taken - 1, -1)
            if not is_next_step and (not is_nested or len(items[-1].rows) > MOST_NESTED):
                labels = tuple(map(index.redact, carry.context_of(index, row).labels))
                items.append(Item([], headings, frame | above | table, labels=labels))
            items[-1].rows += [*waiting, *spans[row]]
            _describe(items[-1], memory, index.slice(spans[row]), targets.get(row, []))
            waiting, frame, taken = [], set(), spans[row].stop
        if len(items) > first:
            items[-1].rows += waiting
        if len(items) > first or not heading:
            waiting = []
    if items:
        items[-1].rows += waiting
        items[-1].frame |= frame
    if introduction:
        items.append(Item(introduction, (), set(), stays=True))
    starts = {block.rows.start for block in walk(index.blocks)}
    for item in items:
        item.frame |= _context_rows(index, {item.rows[0], *starts.intersection(item.rows)})
    return items


def _context_rows(index: Document, rows: set[int]) -> set[int]:
    """The rows of the lead-ins and parent items that stand above any of these rows."""
    contexts = [index.context_at(row) for row in rows]
    blocks = {block for context in contexts for block in (*context.lead_ins, *context.parents)}
    return {row for block in blocks for row in removal.own_rows(block)}


def _title_heading(memory: Memory) -> Block | None:
    first = next((section.heading for section in memory.index_sections if section.heading), None)
    return first if first and first.level == 1 else None


def _describe(item: Item, memory: Memory, line: str, paths: list[Path]) -> None:
    titles = []
    for path in paths:
        document, area = memory.documents.get(path), memory.area_of(path)
        if path == memory.places.bank or area is Area.BANK:
            item.stays = True
        elif not document:
            item.is_deep = True
        elif area is Area.MEMORY and memory.graph.is_sub_index(document):
            item.is_deep = True
            listed = [p for _, p in memory.graph.targets(document) if p in memory.documents]
            titles += [_title(memory, p) for p in listed if memory.area_of(p) is Area.MEMORY]
            if len(item.rows) == len(paths) == 1 and _is_own(memory, document, line):
                item.own = document
        elif area is Area.MEMORY:
            titles.append(_title(memory, path))
    line = memory.secrets.redact(line)
    item.titles += titles or [first_line(line, 40)]


def _title(memory: Memory, path: Path) -> str:
    entries = memory.entries_of(memory.documents[path])
    return entries[0].title if entries else path.stem


def _is_own(memory: Memory, document: Document, line: str) -> bool:
    return (
        OPEN_FOR in line
        and document.meta.get("role") == "sub-index"
        and document.path.parent == memory.places.memory
        and len(memory.graph.references_to(document.path)) == 1
    )
